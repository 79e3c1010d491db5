"""The words for services, needs, settings and guides, which every view shares."""

from cartographer.records.operations import Guide, Need, Service, Setting
from cartographer.wording import Wording


class RunningPhrases:
    """The wording of services, needs and settings.

    Its sentences are prose, in which backticks mark code.
    """

    def __init__(self, words: Wording) -> None:
        self._words = words

    def kind(self, service: Service) -> str:
        say = self._words.say
        kinds = {"client": say("client"), "service": say("service"), "worker": say("worker")}
        return kinds[service.kind]

    def calls(self, service: Service) -> str:
        """What it calls, with the protocols. Empty if it calls nothing."""
        others = []
        for name in service.uses:
            protocols = [call.via for call in service.calls if call.service == name and call.via]
            others.append(f"`{name}` ({', '.join(protocols)})" if protocols else f"`{name}`")
        joined = self._words.say(", ").join(others)
        return joined and self._words.say("Calls {names}.", names=joined)

    def necessity(self, need: Need) -> str:
        if need.optional:
            return self._words.say("optional")
        return self._words.say("built in") if need.embedded else self._words.say("required")

    def value(self, setting: Setting) -> str:
        """Whether it must be set, or else its default if that is known."""
        if setting.required:
            return self._words.say("required")
        if setting.default:
            return self._words.say("default `{value}`", value=setting.default.replace("`", "'"))
        return ""

    def topic(self, guide: Guide) -> str:
        say = self._words.say
        return {
            "contributing": say("Contributing"),
            "development": say("Development"),
            "architecture": say("Architecture"),
            "glossary": say("Glossary"),
            "agents": say("Notes for coding agents"),
        }[guide.kind]

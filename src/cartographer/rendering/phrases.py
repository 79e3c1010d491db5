"""What every format says about a map, worded once. All of it is prose, with code in backticks."""

from typing import NamedTuple

from cartographer.records.entities import Entity
from cartographer.records.graph import MODULE, Resolution
from cartographer.records.map import DataPath, EntryPoint, MapData, Passage, Requests, Skipped, Step
from cartographer.rendering.prose import short_name, symbol_name
from cartographer.wording import Wording

# An answer has to fit on a line or two.
_NAMES_IN_AN_ANSWER = 3
# A language with a smaller share of the lines does not describe the project.
_NOTABLE_SHARE = 0.05
# The languages whose names take more than a capital letter.
_LANGUAGE_NAMES = {
    "cpp": "C++",
    "csharp": "C#",
    "cobol": "COBOL",
    "coffeescript": "CoffeeScript",
    "cuda": "CUDA",
    "ejs": "EJS",
    "erb": "ERB",
    "fsharp": "F#",
    "gdscript": "GDScript",
    "html": "HTML",
    "jsp": "JSP",
    "javascript": "JavaScript",
    "objective-c": "Objective-C",
    "ocaml": "OCaml",
    "php": "PHP",
    "powershell": "PowerShell",
    "purescript": "PureScript",
    "sql": "SQL",
    "tsx": "TSX",
    "typescript": "TypeScript",
    "vhdl": "VHDL",
    "visual-basic": "Visual Basic",
}
_SECTION_OF = {"core_files": "core", "paths": "path", "first_changes": "change"}


class Answer(NamedTuple):
    section: str
    question: str
    text: str


class Phrases:
    """The sentences and labels that all formats share."""

    def __init__(self, data: MapData) -> None:
        self.words = words = Wording(data.language)
        self._data = data
        self.name = data.project.name or words.say("This repository")
        self.title = words.say("{name}: a map of the code", name=self.name)
        self.headings = {
            "setup": words.say("Get it running"),
            "services": words.say("The services"),
            "needs": words.say("What it needs"),
            "configuration": words.say("Configuration"),
            "start": words.say("Where it starts"),
            "core": words.say("The core files"),
            "types": words.say("Names to know"),
            "entities": words.say("What it stores"),
            "path": words.say("How data travels"),
            "change": words.say("Your first change"),
            "tables": words.say("Look it up"),
            "system": words.say("The parts of the system"),
            "areas": words.say("The areas"),
            "packages": words.say("The packages"),
            "history": words.say("What changes most"),
            "about": words.say("About this map"),
        }
        self.entry_kinds = {
            "program": words.say("Program"),
            "application": words.say("Application"),
            "routes": words.say("Routes"),
            "commands": words.say("Commands"),
            "worker": words.say("Worker"),
            "api": words.say("Public API"),
        }
        self.protocols = {
            "http": "HTTP",
            "rpc": "RPC",
            "queue": words.say("queue"),
            "event": words.say("event"),
            "socket": words.say("socket"),
        }
        self.purposes = {
            "needs": words.say("Start what it needs"),
            "configure": words.say("Configure"),
            "migrate": words.say("Prepare the database"),
            "install": words.say("Install"),
            "build": words.say("Build"),
            "test": words.say("Test"),
            "run": words.say("Run"),
        }

    def facts(self) -> list[str]:
        project = self._data.project
        total = sum(language.lines for language in project.languages)
        facts = [
            language_name(language.name)
            for language in project.languages
            if language.lines >= total * _NOTABLE_SHARE
        ]
        facts += [self.files(project.files), self.lines(project.lines)]
        if project.test_files:
            facts.append(self.words.count(project.test_files, "{n} test file", "{n} test files"))
        if project.focus:
            facts.append(self.words.say("only `{folder}` is mapped", folder=project.focus))
        return facts

    def answers(self) -> list[Answer]:
        say = self.words.say
        answers = [
            Answer("start", say("Where does it start?"), self._start()),
            Answer("core", say("Which files carry it?"), self._core()),
            Answer("path", say("How does data travel?"), self._path()),
            Answer("change", say("Where should my first change go?"), self._change()),
        ]
        mark = " " + say("Chosen by a model.")
        return [a._replace(text=a.text + mark) if self.chooser(a.section) else a for a in answers]

    def chooser(self, section: str) -> str:
        """Says that a model chose what leads a section. Empty where the ranking did."""
        say = self.words.say
        for choice in self._data.choices:
            if _SECTION_OF[choice.about] != section:
                continue
            who = say("A model ({model})", model=choice.model) if choice.model else say("A model")
            if choice.about == "paths":
                return say("{who} chose these from a shortlist, and gave them titles.", who=who)
            return say("{who} chose these from a shortlist.", who=who)
        return ""

    def files(self, count: int) -> str:
        return self.words.count(count, "{n} file", "{n} files")

    def lines(self, count: int) -> str:
        return self.words.count(count, "{n} line", "{n} lines")

    def fields(self, entity: Entity) -> str:
        """Empty if none is known."""
        count = len(entity.fields)
        return self.words.count(count, "{n} field", "{n} fields") if count else ""

    def commits(self, count: int) -> str:
        return self.words.count(count, "{n} commit", "{n} commits")

    def more(self, count: int) -> str:
        return self.words.say("and {n} more", n=f"{count:,}")

    def at_most(self, names: list[str], most: int) -> str:
        """The first names as one phrase, which counts any others."""
        others = len(names) - most
        return self._join([*names[:most], self.more(others)] if others > 0 else names)

    def skipped(self, group: Skipped, most: int) -> tuple[tuple[str, ...], str]:
        """The paths that a view has room for, and the words that count any others."""
        shown = group.examples[:most]
        return shown, self.more(group.count - len(shown)) if group.count > len(shown) else ""

    def entry_name(self, entry: EntryPoint) -> str:
        return entry.name or symbol_name(entry.file, entry.symbol)

    def path_title(self, path: DataPath) -> str:
        """With the route, command or topic, unless the title names that already."""
        address = path.address.replace("`", "'")
        return path.title if address in path.title else f"{path.title} · `{address}`"

    def arrival(self, path: DataPath, step: Step) -> str:
        """How execution gets to a step."""
        say = self.words.say
        if step.caller is None:
            return say("The path starts here.")
        source = path.steps[step.caller]
        caller = symbol_name(source.file, source.symbol)
        if step.via != "call":
            return self._crossing(step, caller)
        match step.rule:
            case "constructor":
                return say("`{caller}` creates this object.", caller=caller)
            case "override":
                return say("`{caller}` calls a method that this one implements.", caller=caller)
            case "callback":
                return say("`{caller}` is given this function, and calls it.", caller=caller)
            case "handed":
                return say("`{caller}` hands this to outside code, which calls it.", caller=caller)
            case "property":
                return say("`{caller}` reads this property.", caller=caller)
            case "operator":
                return say("`{caller}` runs this without naming it.", caller=caller)
            case _:
                return say("`{caller}` calls this.", caller=caller)

    def _crossing(self, step: Step, caller: str) -> str:
        say, names = self.words.say, {"caller": caller, "label": step.label}
        match step.via:
            case "http":
                return say("`{caller}` requests `{label}`, which this handles.", **names)
            case "rpc":
                return say("`{caller}` calls the remote procedure `{label}`.", **names)
            case "queue":
                return say("`{caller}` queues `{label}`, and this runs later.", **names)
            case "event":
                return say("`{caller}` announces `{label}`, which this listens for.", **names)
            case _:
                return say("`{caller}` reaches this over a socket, as `{label}`.", **names)

    def passages(self, about: str) -> list[Passage]:
        return [passage for passage in self._data.narration if passage.about == about]

    def byline(self, passage: Passage) -> str:
        if passage.model:
            return self.words.say("Written by a model, {model}", model=passage.model)
        return self.words.say("Written by a model")

    def coverage(self) -> list[str]:
        """How much of the code the map rests on."""
        say, coverage = self.words.say, self._data.coverage
        sentences = [say("cartographer made this map by reading the code, without running it.")]
        if share := _share(coverage.imports):
            sentences.append(say("{percent}% of {n} imports were followed.", **share))
        if share := _share(coverage.calls):
            sentences.append(say("{percent}% of {n} calls were followed.", **share))
        if self._data.requests:
            sentences.append(requests_sentence(self.words, self._data.requests))
        if coverage.has_base_path:
            sentences.append(say("Routes are shown without the prefix that a deployment may set."))
        roles = {
            "test": say("tests"),
            "example": say("examples"),
            "script": say("scripts"),
            "generated": say("generated code"),
            "vendored": say("vendored code"),
        }
        aside = [
            say("{role} ({files})", role=roles[role], files=self.files(count))
            for role, count in coverage.roles.items()
            if role in roles and count
        ]
        if aside:
            sentences.append(say("Not ranked: {roles}.", roles=self._join(aside)))
        return sentences

    def _start(self) -> str:
        if not self._data.entrypoints:
            return self.words.say("No entry point was found.")
        entry = self._data.entrypoints[0]
        if entry.symbol == MODULE:
            return self.words.say("At the top of `{file}`.", file=entry.file)
        return self.words.say("At `{name}`, in `{file}`.", name=entry.symbol, file=entry.file)

    def _core(self) -> str:
        files = [core.file for core in self._data.core_files]
        if not files:
            return self.words.say("No file stood out.")
        first = self._join([f"`{self._short(file)}`" for file in files[:_NAMES_IN_AN_ANSWER]])
        rest = len(files) - _NAMES_IN_AN_ANSWER
        if rest > 0:
            return self.words.say("{files} and {n} more.", files=first, n=rest)
        return self.words.say("{files}.", files=first)

    def _path(self) -> str:
        if not self._data.paths:
            return self.words.say("No path could be traced.")
        path = self._data.paths[0]
        # Steps after the one at which the data comes to rest may only tidy up.
        destination = path.steps[path.ending_step or -1]
        first, last = (
            self._short(step.file) if step.symbol == MODULE else symbol_name(step.file, step.symbol)
            for step in (path.steps[0], destination)
        )
        course = self.words.count(
            len(path.steps),
            "It stays within `{first}`.",
            "From `{first}` to `{last}`, in {n} steps.",
            first=first,
            last=last,
        )
        is_plain = path.address and "`" not in path.title
        return (
            self.words.say("{title}. {course}", title=path.title, course=course)
            if is_plain
            else course
        )

    def _change(self) -> str:
        if not self._data.first_changes:
            return self.words.say("No first change stood out.")
        change = self._data.first_changes[0]
        title, file = change.title.rstrip("."), self._short(change.file)
        return self.words.say("{title}, starting from `{file}`.", title=title, file=file)

    def _short(self, file: str) -> str:
        return short_name(file, [listing.file for listing in self._data.files])

    def _join(self, items: list[str]) -> str:
        return self.words.say(", ").join(items)


def language_name(name: str) -> str:
    return _LANGUAGE_NAMES.get(name, name[:1].upper() + name[1:])


def requests_sentence(words: Wording, requests: Requests) -> str:
    total = requests.matched + len(requests.unmatched)
    counts = {"matched": f"{requests.matched:,}", "total": f"{total:,}"}
    sentence = words.say(
        "{matched} of {total} outgoing requests were matched to a route.", **counts
    )
    if not requests.foreign:
        return sentence
    foreign = words.count(
        requests.foreign, "{n} more goes to another host.", "{n} more go to other hosts."
    )
    return f"{sentence} {foreign}"


def _share(resolution: Resolution) -> dict[str, object]:
    followed = resolution.inside + resolution.outside
    total = followed + resolution.unknown
    # Rounding down keeps 100% for a map that missed nothing.
    return {"percent": 100 * followed // total, "n": f"{total:,}"} if total else {}

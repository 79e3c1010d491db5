"""`explain` for an environment variable or a configuration key."""

from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.running.configuration import Configuration
from cartographer.analysis.running.needs import Needs
from cartographer.analysis.running.services import find_services
from cartographer.records.answers import ExplanationData, SettingUses, Use
from cartographer.records.map import Place

_LINES_AROUND = 2


def setting_meant(knowledge: Knowledge, target: str) -> str | None:
    """A symbol or a file of the same name comes first."""
    targets = knowledge.targets
    if targets.files_ending(target) or targets.own(targets.named(target)):
        return None
    return knowledge.codebase.shared(Configuration).named(target)


def explain_setting(knowledge: Knowledge, key: str) -> ExplanationData:
    codebase, words = knowledge.codebase, knowledge.words
    configuration = codebase.shared(Configuration)
    entries = knowledge.entries
    needs = Needs(codebase, find_services(codebase, entries), entries).described(words)
    setting, uses = configuration.completed(key, needs), configuration.uses[key]
    reads = [use for use in uses if use.origin == "code"]
    readers = dict.fromkeys(Use(r.file, codebase.symbols[r.symbol].name, r.line) for r in reads)
    deployed = [
        Place(deployment.file, variable.line)
        for deployment in codebase.graph.deployments
        for variable in deployment.environment
        if variable.name == key
    ]
    stated = [Place(use.file, use.line) for use in uses if use.origin != "code"]
    # The lines around one in a file of settings are other settings, which may be secrets.
    around = _LINES_AROUND if setting.file in codebase.files else 0
    return ExplanationData(
        file=setting.file,
        symbol=key,
        line=setting.line,
        end_line=setting.line,
        kind="property",
        role="source",
        summary=setting.summary,
        excerpt=excerpt(codebase, setting.file, setting.line, around, around),
        affected=tuple(dict.fromkeys(reader.file for reader in readers)),
        language=words.language,
        setting=SettingUses(
            setting,
            tuple(readers),
            tuple(dict.fromkeys([*stated, *deployed])),
            tuple(need.kind for need in needs if key in need.settings),
        ),
    )

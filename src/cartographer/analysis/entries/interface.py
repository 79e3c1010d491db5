"""Candidates that other code calls: a library's exported names."""

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entries.copies import current_exports
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.names import name_words, stem
from cartographer.analysis.overview import name_of_project
from cartographer.analysis.scoring import lexicon
from cartographer.records.graph import Symbol


def exported(codebase: Codebase) -> list[Entry]:
    """The names that the project exports, and those that code outside the focus uses."""
    project = codebase.shared(name_of_project)
    entries: dict[str, Entry] = {}
    for start, symbol in current_exports(codebase):
        is_data_shape = symbol.kind == "interface" and not codebase.members_of[symbol.id]
        can_run = symbol.kind != "module" and not is_data_shape
        if can_run:
            # A default export has no name of its own, and may be an anonymous function.
            file = stem(symbol.file)
            names = (start.name, file if is_namesake(file, project) else symbol.name, file)
            name = next((name for name in names if name not in ("", "default")), symbol.name)
            entries.setdefault(symbol.id, Entry(symbol, "api", name, start))
    if codebase.focus:
        for symbol in _top_level(codebase):
            if any(user not in codebase.subject for user in codebase.users_of[symbol.id]):
                entries.setdefault(symbol.id, Entry(symbol, "api", symbol.name, basis="used"))
    return list(entries.values())


def uncalled(codebase: Codebase) -> list[Entry]:
    """Where nothing declares an entry point, execution must start at what nothing else uses."""
    scripts = [
        Entry(symbol, "program", "", basis="uncalled")
        for symbol in codebase.subject_symbols
        if symbol.kind == "module"
        and any(call.rule != "decorator" for call in codebase.calls_from[symbol.id])
        and not codebase.imports_to[symbol.file]
    ]
    return scripts + [
        Entry(symbol, "api", symbol.name, basis="uncalled")
        for symbol in _top_level(codebase)
        if symbol.public and not codebase.users_of[symbol.id] and not codebase.calls_to[symbol.id]
    ]


def is_namesake(name: str, project: str) -> bool:
    """Whether a name is the project's own, apart from case, punctuation and any scope before it."""
    return "" != _letters(name) == _letters(project.rpartition("/")[2])


def is_aside(symbol: Symbol) -> bool:
    """Whether it is named like an error, a test aid or a tool."""
    return not lexicon("entry_points.asides").isdisjoint(name_words(symbol.id))


def last_part(name: str) -> str:
    return name.replace("::", ".").rpartition(".")[2]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _top_level(codebase: Codebase) -> list[Symbol]:
    return [
        symbol
        for symbol in codebase.subject_symbols
        if symbol.kind in ("function", *TYPES) and not symbol.owner
    ]

"""Chooses the entry points among the scored candidates."""

from collections.abc import Iterator, Sequence
from math import log

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.features import Candidate, find_candidates
from cartographer.analysis.entries.interface import is_namesake
from cartographer.analysis.entries.library import arranged
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.entries.programs import is_certain, is_incidental
from cartographer.analysis.entries.wrappers import delegates_of
from cartographer.analysis.names import folder_of
from cartographer.analysis.overview import name_of_project
from cartographer.analysis.scoring import Scorer, scorer
from cartographer.errors import SettingsError

_MOST_ENTRIES = 10
_MOST_EXPORTING_FILES = 5
# Scores are log-odds. A candidate that is this much less likely than the best is noise.
_PROGRAM_NOISE = log(50)
_NAME_NOISE = log(20)

_Scored = tuple[Entry, float]


def find_entries(codebase: Codebase, extra: Sequence[str] = ()) -> list[Entry]:
    """The entry points, best first, after the `extra` ones that the settings name."""
    found = select(codebase, find_candidates(codebase), scorer("entry_points"))
    named = [_named(codebase, target, found) for target in extra]
    distinct: dict[tuple[str, str], Entry] = {}
    for entry in (*named, *found):
        distinct.setdefault((entry.symbol.file, entry.symbol.name), entry)
    return list(distinct.values())[: max(_MOST_ENTRIES, len(named))]


def select(codebase: Codebase, candidates: Sequence[Candidate], weights: Scorer) -> list[Entry]:
    """The likely candidates, and whatever else is certain to be started."""
    scores = weights.rank({index: features for index, (_, features) in enumerate(candidates)})
    ranked = [(candidates[index][0], score) for index, score in scores.items()]
    ranked.sort(key=lambda pair: _is_side_tool(codebase, pair[0]))
    best = ranked[0][1] if ranked else 0
    programs = [(entry, score) for entry, score in ranked if entry.kind != "api"]
    if any(entry.is_declared for entry, _ in programs):
        programs[1:] = [pair for pair in programs[1:] if not is_incidental(pair[0])]
    programs = [
        (e, score) for e, score in programs if best - score <= _PROGRAM_NOISE or is_certain(e)
    ]
    names = list(_leading([(entry, score) for entry, score in ranked if entry.kind == "api"]))
    # A tool may be a library too, but what an application's packages export is for itself.
    is_application = any(entry.handlers for entry, _ in programs)
    likely = [(entry, score) for entry, score in names if best - score <= _NAME_NOISE]
    likely = likely or ([] if is_application else names[:1])
    chosen = sorted([*programs, *likely], key=lambda p: (_is_side_tool(codebase, p[0]), -p[1]))
    listed = arranged(codebase, [entry for entry, _ in chosen], [entry for entry, _ in names])
    listed[1:1] = delegates_of(codebase, listed[0]) if listed else ()
    return [entry for n, entry in enumerate(listed) if not _is_alias(codebase, entry, listed[:n])]


def _is_alias(codebase: Codebase, entry: Entry, listed: Sequence[Entry]) -> bool:
    """Whether it is a script, such as `__main__.py`, that only calls an earlier entry point."""
    called = {call.callee for call in codebase.calls_from[entry.symbol.id]}
    is_script = entry.symbol.kind == "module" and entry.origin == "convention"
    return is_script and bool(called) and called <= {each.symbol.id for each in listed}


def _is_side_tool(codebase: Codebase, entry: Entry) -> bool:
    """Whether only a subproject installs the command, and the README never speaks of it."""
    is_command = entry.is_declared and len(entry.name.split()) == 1 and not entry.handlers
    if not (entry.start and is_command) or folder_of(entry.start.file) in ("", codebase.focus):
        return False
    is_known = entry.is_launcher_activity or entry.name in codebase.shared(Mentions).readme
    return not (is_known or is_namesake(entry.name, codebase.shared(name_of_project)))


def _leading(names: Sequence[_Scored]) -> Iterator[_Scored]:
    """The best exported name of each of the best files, with the file's other names under it."""
    files = grouped(names, lambda pair: pair[0].symbol.file).values()
    # Presets and variants of one main export bear its name, and so do overloads.
    distinct = [same[0] for same in grouped(files, lambda file: file[0][0].name).values()]
    for file in distinct[:_MOST_EXPORTING_FILES]:
        best, *others = (same[0][0] for same in grouped(file, lambda p: p[0].name).values())
        yield replace(best, handlers=tuple(others)), file[0][1]


def _named(codebase: Codebase, target: str, found: Sequence[Entry]) -> Entry:
    path, _, name = target.partition("::")
    symbols = codebase.symbols_in[path.removeprefix("./")]
    symbol = next((symbol for symbol in symbols if not name or symbol.name == name), None)
    if symbol is None:
        raise SettingsError(f"the entry point {target!r} is not a file or symbol of the project")
    known = (entry for entry in found if entry.symbol is symbol)
    return next(known, Entry(symbol, "program", "", basis="settings"))

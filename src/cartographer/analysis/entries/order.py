"""Ranks entry points by how deliberately each is declared and how much code it reaches."""

from collections.abc import Iterator, Sequence

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.interface import (
    exported,
    is_namesake,
    principal,
    short_name,
    uncalled,
)
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.entries.programs import factories_of, find_programs
from cartographer.analysis.entries.trust import DECLARED, trusted_programs
from cartographer.analysis.entries.wrappers import engine_of, real_target
from cartographer.analysis.names import folder_of
from cartographer.analysis.overview import name_of_project
from cartographer.analysis.reach import Reach
from cartographer.errors import SettingsError

_MOST_ENTRIES = 10
# With this many routes, commands or tasks, a project is an application rather than a library.
_FEWEST_HANDLERS = 5

# How surely a library's names mark the way in, on the same scale as the trust in a program.
_EXPORTED = 0.3
_SHOWN = 4.0  # The README teaches the project as a library, whatever programs come with it.
_MAIN_PROGRAM_BONUS = 2.0
_SIDE_TOOL_DISCOUNT = 0.2
# A side tool may reach as much as the main program, but the rest of the code never calls it back.
_USERS_POWER = 0.15
# A second way to start the same code, such as `python -m pip` beside `pip`, tells little more.
_REPEAT_DISCOUNT = 0.4
# What is derived from an entry point comes soon after it.
_DERIVED_DISCOUNT = 0.9
# Reach counts only this much even when it is nil, as it is where the graph lacks a dynamic call.
_LEAST_REACH = 0.05
# Anything this far behind the best is noise.
_LEAST_SHARE_OF_BEST = 0.03

_Scored = tuple[Entry, float]


def find_entries(codebase: Codebase, extra: Sequence[str] = ()) -> list[Entry]:
    """The entry points, best first, after the `extra` ones that the settings name."""
    reach = codebase.shared(Reach)
    project = codebase.shared(name_of_project)
    programs = find_programs(codebase, reach)
    scored = [
        *_score_programs(codebase, reach, programs, project),
        *_score_interface(codebase, reach, programs, project),
    ]
    scored.sort(key=lambda pair: (-round(pair[1], 9), pair[0].symbol.id))
    found = [entry for entry, score in scored if score >= scored[0][1] * _LEAST_SHARE_OF_BEST]
    named = [_named(codebase, target, found) for target in extra]
    distinct: dict[tuple[str, str], Entry] = {}
    for entry in (*named, *found):
        if is_within(entry.symbol.file, codebase.focus):
            distinct.setdefault((entry.symbol.file, entry.symbol.name), entry)
    return list(distinct.values())[: max(_MOST_ENTRIES, len(named))]


def _score_programs(
    codebase: Codebase, reach: Reach, programs: Sequence[Entry], project: str
) -> Iterator[_Scored]:
    trusted = trusted_programs(codebase, reach, programs)
    declared = {entry.symbol.file for entry, trust in trusted if trust == DECLARED}
    main = _main_name(codebase, [entry.name for entry, _ in trusted if entry.name], project)
    scores = [
        trust
        * _breadth(reach, entry)
        * (1 + len(_users(codebase, entry.symbol.file))) ** _USERS_POWER
        * (_MAIN_PROGRAM_BONUS if entry.name == main else 1)
        * (_SIDE_TOOL_DISCOUNT if _is_side_tool(codebase, entry, project) else 1)
        for entry, trust in trusted
    ]
    best = max(scores, default=0)
    for (entry, trust), score in zip(trusted, scores, strict=True):
        derived = list(factories_of(codebase, entry))
        target = real_target(codebase, reach, entry)
        if score == best:
            target = target or engine_of(codebase, reach, entry)
        is_repeat = target is not None and target.symbol.file in declared
        if target and not is_repeat and (score == best or trust == DECLARED):
            derived.append(target)
        yield entry, score * (_REPEAT_DISCOUNT if is_repeat and trust < DECLARED else 1)
        yield from ((other, score * _DERIVED_DISCOUNT) for other in derived)


def _main_name(codebase: Codebase, names: Sequence[str], project: str) -> str | None:
    """The program that bears the project's name, unless the README types only others."""
    typed = codebase.shared(Mentions).times_typed_in_readme
    namesake = next((name for name in names if is_namesake(name, project)), None)
    if namesake is None or typed(namesake):
        return namesake
    return max([namesake, *names], key=typed)


def _is_side_tool(codebase: Codebase, entry: Entry, project: str) -> bool:
    """Whether only a subproject declares the command, and the README never speaks of it."""
    if not (entry.start and entry.is_declared and entry.name) or entry.handlers:
        return False
    is_own = folder_of(entry.start.file) in ("", codebase.focus) or is_namesake(entry.name, project)
    return not (is_own or codebase.shared(Mentions).is_in_readme(entry.name))


def _users(codebase: Codebase, file: str) -> set[str]:
    return {user for symbol in codebase.symbols_in[file] for user in codebase.users_of[symbol.id]}


def _score_interface(
    codebase: Codebase, reach: Reach, programs: Sequence[Entry], project: str
) -> Iterator[_Scored]:
    names = exported(codebase, project) or ([] if programs else uncalled(codebase))
    mentions = codebase.shared(Mentions)
    files = principal(codebase, names, reach, mentions, project)
    if not files:
        return
    best = files[0][0]
    is_shown = mentions.is_called_in_readme(short_name(best))
    score = (_SHOWN if is_shown else _EXPORTED) * max(_breadth(reach, e) for e, _ in files)
    handlers = sum(len(entry.handlers) for entry in programs)
    if handlers >= _FEWEST_HANDLERS and not is_shown:
        # What the packages of an application export is mostly meant for that application.
        if mentions.weight(short_name(best)):
            yield best, score
        return
    yield from ((entry, score * share) for entry, share in files)
    if target := real_target(codebase, reach, best):
        yield target, score * _DERIVED_DISCOUNT


def _breadth(reach: Reach, entry: Entry) -> float:
    return float((reach.share(entry.symbols) + _LEAST_REACH) ** 0.5)


def _named(codebase: Codebase, target: str, found: Sequence[Entry]) -> Entry:
    path, _, name = target.partition("::")
    symbols = codebase.symbols_in[path.removeprefix("./")]
    symbol = next((symbol for symbol in symbols if not name or symbol.name == name), None)
    if symbol is None:
        raise SettingsError(f"the entry point {target!r} is not a file or symbol of the project")
    known = (entry for entry in found if entry.symbol is symbol)
    return next(known, Entry(symbol, "program", "", basis="settings"))

"""Ranks entry points by how deliberately each is declared and how much code it reaches."""

import re
from collections.abc import Iterator, Sequence, Set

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
from cartographer.analysis.entries.wrappers import real_target
from cartographer.analysis.overview import packages_by_size
from cartographer.analysis.reach import Reach
from cartographer.errors import SettingsError

_MOST_ENTRIES = 10
# What the packages of a web application export is mostly meant for that application.
_MOST_API_BESIDE_ROUTES = 1

# How surely each kind of evidence marks a way in that the project's users take.
_DECLARED = 1.0  # By a manifest, or as an application that serves handlers.
_CONVENTIONAL = 0.5  # A `main` function, a server's callable or a file named to be run.
_EXPORTED = 0.3
_INCIDENTAL = 0.1  # Start-up code for a demonstration or for debugging, or a layer in between.
_SHOWN = 4.0  # The README teaches the project as a library, whatever programs come with it.
# A file that nothing imports, and that runs this much of the project, is no demonstration.
_MOST_OF_THE_CODE = 0.5
_NAMESAKE_BONUS = 2.0  # The program that bears the project's name is its main one.
# A second way to start the same code, such as `python -m pip` beside `pip`, tells little more.
_REPEAT_DISCOUNT = 0.4
# What is derived from an entry point comes soon after it.
_DERIVED_DISCOUNT = 0.9
# Reach counts only this much even when it is nil, as it is where the graph lacks a dynamic call.
_LEAST_REACH = 0.05
# Anything this far behind the best is noise.
_LEAST_SHARE_OF_BEST = 0.03

_NAMED_TO_RUN = re.compile(r"(?:^|/)_*(?:main|app|cli|run|serve|server|manage|index)_*\.\w+$", re.I)

_Scored = tuple[Entry, float]


def find_entries(codebase: Codebase, extra: Sequence[str] = ()) -> list[Entry]:
    """The entry points, best first, after the `extra` ones that the settings name."""
    reach = Reach(codebase)
    project = next((package.name for package in packages_by_size(codebase) if package.name), "")
    programs = find_programs(codebase, reach)
    names = exported(codebase) or ([] if programs else uncalled(codebase))
    has_routes = any(handler.kind == "routes" for entry in programs for handler in entry.handlers)
    interface = list(_score_interface(codebase, reach, names, project))
    scored = [
        *_score_programs(codebase, reach, programs, project),
        *(interface[:_MOST_API_BESIDE_ROUTES] if has_routes else interface),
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
    started = {entry.symbol.id for entry in programs}
    trusts = [_trust(entry, started) for entry in programs]
    declared = {e.symbol.file for e, t in zip(programs, trusts, strict=True) if t == _DECLARED}
    is_installed = any(entry.is_declared for entry in programs)
    for entry, trust in zip(programs, trusts, strict=True):
        # A project that declares its commands has said which of its files are meant to be run.
        if trust == _INCIDENTAL and is_installed:
            continue
        runs_it_all = reach.share(entry.symbols) >= _MOST_OF_THE_CODE
        if runs_it_all and not codebase.imports_to[entry.symbol.file]:
            trust = max(trust, _CONVENTIONAL)
        score = trust * _breadth(reach, entry)
        if is_namesake(entry.name, project):
            score *= _NAMESAKE_BONUS
        derived = list(factories_of(codebase, entry))
        target = real_target(codebase, reach, entry)
        if target and target.symbol.file not in declared:
            derived.append(target)
        elif target and trust < _DECLARED:
            score *= _REPEAT_DISCOUNT
        yield entry, score
        yield from ((other, score * _DERIVED_DISCOUNT) for other in derived)


def _score_interface(
    codebase: Codebase, reach: Reach, names: Sequence[Entry], project: str
) -> Iterator[_Scored]:
    mentions = Mentions(codebase)
    files = principal(names, reach, mentions, project)
    if not files:
        return
    best = files[0][0]
    trust = _SHOWN if mentions.is_called_in_readme(short_name(best)) else _EXPORTED
    score = trust * max(_breadth(reach, entry) for entry, _ in files)
    yield from ((entry, score * share) for entry, share in files)
    if target := real_target(codebase, reach, best):
        yield target, score * _DERIVED_DISCOUNT


def _trust(entry: Entry, started: Set[str]) -> float:
    assert entry.start
    if entry.is_declared or entry.handlers:
        return _DECLARED
    symbol = entry.symbol
    if entry.kind == "application":
        is_incidental = symbol.overrides in started or "middleware" in symbol.id.lower()
    else:
        # Any file may carry a main guard, so the file's name has to confirm it.
        is_incidental = "guard" in entry.start.detail and not _NAMED_TO_RUN.search(symbol.file)
    return _INCIDENTAL if is_incidental else _CONVENTIONAL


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

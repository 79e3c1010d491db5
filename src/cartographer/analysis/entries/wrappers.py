"""Sees through an entry point that only hands over to another file."""

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.edges import LIKELY
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Symbol

# A wrapper may set up logging and catch errors, but is short beside the code that it starts.
_LONGEST_WRAPPER = 60
_MOST_CALLEES = 2
# The target must account for nearly all that the wrapper reaches.
_LEAST_SHARE = 0.75
# A shorter function is a helper that the entry point uses.
_SHORTEST_TARGET = 20
# Wrappers wrap wrappers, but not without end.
_MOST_HOPS = 3


def real_target(codebase: Codebase, reach: Reach, entry: Entry) -> Entry | None:
    """The function that a program hands over to, or the base that does a small class's work."""
    target = None
    if entry.symbol.kind in TYPES:
        target = _larger_base(codebase, entry.symbol)
    elif entry.kind == "program":
        target = _delegate(codebase, reach, entry.symbol)
    if target is None or target.file == entry.symbol.file or not codebase.is_subject(target):
        return None
    return Entry(target, entry.kind, entry.name, basis="target", via=entry.symbol)


def engine_of(codebase: Codebase, reach: Reach, entry: Entry) -> Entry | None:
    """The one other file's function through which a program runs nearly all of its code."""
    main = entry.symbol
    inside, outside = {main.id}, {}
    waiting = [main]
    for caller in waiting:
        for callee in _callees(codebase, caller):
            if callee.file != main.file:
                outside[callee] = reach.share([callee])
            elif callee.id not in inside:
                inside.add(callee.id)
                waiting.append(callee)
    wide = [s for s, share in outside.items() if share > _LEAST_SHARE * reach.share([main])]
    if entry.kind != "program" or len(wide) != 1 or not codebase.is_subject(wide[0]):
        return None
    if codebase.own_lines[wide[0].id] < _SHORTEST_TARGET or wide[0].kind == "constructor":
        return None
    return Entry(wide[0], entry.kind, entry.name, basis="target", via=main)


def _callees(codebase: Codebase, caller: Symbol) -> list[Symbol]:
    weights = codebase.call_weights[caller.id]
    return [codebase.symbols[callee] for callee, weight in weights.items() if weight >= LIKELY]


def _delegate(codebase: Codebase, reach: Reach, wrapper: Symbol) -> Symbol | None:
    current = wrapper
    for _ in range(_MOST_HOPS):
        callees = _callees(codebase, current)
        if not callees or codebase.own_lines[current.id] > _LONGEST_WRAPPER:
            return None
        target = max(callees, key=lambda callee: reach.share([callee]))
        is_main = target.name.lower() == "main"
        does_the_work = reach.share([target]) >= _LEAST_SHARE * reach.share([current])
        if not is_main and not (does_the_work and len(callees) <= _MOST_CALLEES):
            return None
        is_substantial = is_main or codebase.own_lines[target.id] >= _SHORTEST_TARGET
        if target.file != wrapper.file and is_substantial:
            return target
        current = target
    return None


def _larger_base(codebase: Codebase, wrapper: Symbol) -> Symbol | None:
    bases = [codebase.symbols[base] for base in wrapper.bases]
    large = (base for base in bases if base.end_line - base.line > _LONGEST_WRAPPER)
    return next(large, None) if wrapper.end_line - wrapper.line <= _LONGEST_WRAPPER else None

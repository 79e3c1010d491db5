"""Puts a trace into words and excerpts."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt, summary
from cartographer.analysis.names import shown_name
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.titles import title_of
from cartographer.analysis.paths.trace import Trace, Visit, accesses_at
from cartographer.records.endpoints import UNKNOWN, Via
from cartographer.records.entities import Access
from cartographer.records.graph import Exit, Rule
from cartographer.records.map import DataPath, Place, Step
from cartographer.wording import Wording

_MOST_NAMES = 4


def describe_path(codebase: Codebase, trace: Trace, origin: Origin, words: Wording) -> DataPath:
    steps = tuple(_step(codebase, trace, visit) for visit in trace.visits)
    address = origin.address if origin.kind in ("route", "message") else ""
    path = partial(DataPath, title_of(codebase, origin, trace, words), steps, address=address)
    if trace.exit is None:
        return path(_ending_inside(codebase, trace, words))
    caller, line = codebase.symbols[trace.exit.caller], trace.exit.line
    ending = _ending_outside(trace.exit, shown_name(caller), words)
    ending += _tables(codebase, accesses_at(codebase, trace.exit), words)
    holder = [visit.symbol for visit in trace.visits].index(caller)
    return path(ending, excerpt(codebase, caller.file, line), line, ending_step=holder)


def _step(codebase: Codebase, trace: Trace, visit: Visit) -> Step:
    symbol = visit.symbol
    if visit.call is None or visit.caller is None:
        return Step(
            symbol.file,
            symbol.name,
            symbol.line,
            None,
            data=_listed(symbol.parameters),
            summary=summary(symbol),
            excerpt=excerpt(codebase, symbol.file, symbol.line, before=0, after=6),
        )
    call = visit.call
    site = Place(trace.visits[visit.caller].symbol.file, call.line)
    return Step(
        symbol.file,
        symbol.name,
        symbol.line,
        site,
        visit.caller,
        None if call.label else cast("Rule", call.rule),
        # What crosses a boundary is known by the names that its handler gives it.
        ("" if call.label else _listed(call.arguments)) or _listed(symbol.parameters),
        summary(symbol),
        excerpt(codebase, site.file, site.line),
        cast("Via", call.rule) if call.label else "call",
        call.label,
    )


def _listed(names: tuple[str, ...]) -> str:
    shown = [f"`{name}`" for name in names if name.strip("{}[]") != UNKNOWN]
    return ", ".join(shown[:_MOST_NAMES] + [UNKNOWN] * (len(shown) > _MOST_NAMES))


def _ending_outside(leaving: Exit, caller: str, words: Wording) -> str:
    names = {"caller": caller, "called": leaving.called}
    match leaving.kind:
        case "callback":
            return words.say(
                "`{caller}` calls `{called}`, which is chosen at run time, so the trace stops.",
                **names,
            )
        case "database" if not leaving.called:
            return words.say("`{caller}` reaches the database.", caller=caller)
        case "database":
            return words.say("`{caller}` reaches the database through `{called}`.", **names)
        case "network":
            return words.say("`{caller}` reaches the network through `{called}`.", **names)
        case "files":
            return words.say("`{caller}` reaches the file system through `{called}`.", **names)
        case "process":
            return words.say("`{caller}` starts another program through `{called}`.", **names)


def _tables(codebase: Codebase, accesses: Sequence[Access], words: Wording) -> str:
    entities = (codebase.graph.entities[each.entity] for each in accesses)
    tables = tuple(dict.fromkeys(entity.table or entity.name for entity in entities))
    if not tables:
        return ""
    if accesses[0].kind == "write":
        return " " + words.say("It writes to {tables}.", tables=_listed(tables))
    return " " + words.say("It reads from {tables}.", tables=_listed(tables))


def _ending_inside(codebase: Codebase, trace: Trace, words: Wording) -> str:
    last = trace.visits[-1].symbol
    shown = {visit.symbol.id for visit in trace.visits}
    if onward := {call.callee for call in codebase.calls_from.get(last.id, ())} - shown:
        return words.count(
            len(onward),
            "The trace stops at `{name}`, which calls {n} more function for the details.",
            "The trace stops at `{name}`, which calls {n} more functions for the details.",
            name=shown_name(last),
        )
    return words.say("No further call could be followed from `{name}`.", name=shown_name(last))

"""A trace, and where it leaves the repository: at an effect, or in the user's own code."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from msgspec import Struct

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.entities import Entities
from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.paths.wordlists import checks_access, has_word
from cartographer.analysis.scoring import lexicon
from cartographer.records.entities import Access
from cartographer.records.graph import Call, Exit, Symbol

# A write to an entity that weighs less than this says less than a write to an unknown one.
_MAIN_ENTITY = 0.5


class Visit(Struct, frozen=True):
    symbol: Symbol
    call: Call | None = None  # None for the first visit.
    caller: int | None = None  # The index of the visit that makes the call.


class Trace(Struct, frozen=True):
    visits: tuple[Visit, ...]  # In the order of running.
    exit: Exit | None = None  # The call at which the trace leaves the repository.


def find_exit(codebase: Codebase, visits: Sequence[Visit], *, is_request: bool) -> Exit | None:
    """The weightiest write or read, or else the last decisive exit, or else the last step's."""
    start = visits[0].symbol
    followed = {(visit.call.caller, visit.call.site) for visit in visits if visit.call}
    steps = [v.symbol for v in visits if checks_access(start) or not checks_access(v.symbol)]
    exits = [
        (leaving, step)
        for step in reversed(steps)
        for leaving in reversed(codebase.exits_from.get(step.id, ()))
        if leaving.guard != "failure" and (step.id, leaving.site) not in followed
    ]
    decisive = [leaving for leaving, step in exits if _is_decisive(leaving, step)]
    if stored := _stored(codebase, steps, decisive):
        return stored
    # Nearly every program touches files on its way, but a request does so to keep its data.
    ends = steps if is_request else steps[-1:]
    last = (
        leaving
        for leaving, step in exits
        if (step is steps[-1] and leaving.returned) or (step in ends and leaving.kind != "callback")
    )
    return next(chain(decisive, last), None)


def _stored(codebase: Codebase, steps: Sequence[Symbol], exits: Sequence[Exit]) -> Exit | None:
    """Of equals, the first write stores the data, and the last read makes the reply."""
    entities = codebase.shared(Entities)
    accesses = [entities.accesses_by.get(step.id, ()) for step in steps]
    writes = [each for own in accesses for each in own if each.kind == "write"]
    on_line = grouped(exits, attrgetter("caller", "line"))

    def merit(access: Access) -> tuple[float, bool]:
        return entities.weights.get(access.entity, 0), (access.symbol, access.line) in on_line

    main = max(writes or chain(*reversed(accesses)), key=merit, default=None)
    writers = {each.symbol for each in writes}
    unnamed = [each for each in exits if is_write(each) and each.caller not in writers]
    if unnamed and not (main and writes and merit(main)[0] >= _MAIN_ENTITY):
        return unnamed[-1]
    if main is None:
        return None
    plain = Exit(main.symbol, main.line, "database", called="")
    return max(on_line.get((main.symbol, main.line), [plain]), key=is_write)


def accesses_at(codebase: Codebase, leaving: Exit | None) -> Sequence[Access]:
    """The entities that an exit's line uses, or else its function. A write says the most."""
    if leaving is None or leaving.kind != "database":
        return []
    accesses = codebase.shared(Entities).accesses_by.get(leaving.caller, ())
    on_line = [each for each in accesses if each.line == leaving.line]
    writes = [each for each in on_line or accesses if each.kind == "write"]
    return writes or on_line or ([] if is_write(leaving) else accesses)


def _is_decisive(leaving: Exit, caller: Symbol) -> bool:
    """Whether an exit can be the point of a path, even if more steps run after it.

    Nearly every program touches files on its way, and calls many values. The value that takes over
    is named as a handler or is called by a dispatcher, and gets the data or yields the result.
    """
    if leaving.kind != "callback":
        return leaving.kind in ("database", "network")
    is_handler = not lexicon("steps.handlers").isdisjoint(name_words(leaving.called)[-1:])
    is_named = is_handler or has_word(short_name(caller), "steps.dispatchers")
    gets_data = any(each.partition(".")[0] in caller.parameters for each in leaving.arguments)
    return is_named and (leaving.returned or gets_data)


def is_write(leaving: Exit) -> bool:
    method = leaving.called.rpartition(".")[2]
    return leaving.kind == "database" and has_word(method, "steps.writes")

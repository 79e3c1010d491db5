"""A trace, and where it leaves the repository: at an effect, or in the user's own code."""

from collections.abc import Sequence

from msgspec import Struct

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.paths.wordlists import checks_access, has_word
from cartographer.analysis.scoring import lexicon
from cartographer.records.graph import Call, Exit, Symbol


class Visit(Struct, frozen=True):
    symbol: Symbol
    call: Call | None = None  # None for the first visit.
    caller: int | None = None  # The index of the visit that makes the call.


class Trace(Struct, frozen=True):
    visits: tuple[Visit, ...]  # In the order of running.
    exit: Exit | None = None  # The call at which the trace leaves the repository.


def find_exit(codebase: Codebase, visits: Sequence[Visit]) -> Exit | None:
    """The weightiest write or read, or else the last decisive exit, or else the last step's."""
    entities = codebase.shared(Entities)
    followed = {(visit.call.caller, visit.call.site) for visit in visits if visit.call}
    steps = [v.symbol for v in visits[::-1] if v is visits[0] or not checks_access(v.symbol)]
    exits = [
        (leaving, step)
        for step in steps
        for leaving in reversed(codebase.exits_from.get(step.id, ()))
        if leaving.guard != "failure" and (step.id, leaving.site) not in followed
    ]
    decisive = [leaving for leaving, step in exits if _is_decisive(leaving, step)]
    accesses = (each for step in steps for each in entities.accesses_by.get(step.id, ()))
    weigh = entities.weights.get
    main = max(accesses, key=lambda a: (a.kind == "write", weigh(a.entity, 0)), default=None)
    if main and (main.kind == "write" or not any(map(is_write, decisive))):
        own = (e for e in decisive if (e.caller, e.line) == (main.symbol, main.line))
        return max(own, key=is_write, default=Exit(main.symbol, main.line, "database", called=""))
    last = (e for e, step in exits if step is steps[0] and (e.kind != "callback" or e.returned))
    return max(decisive, key=is_write, default=None) or next(last, None)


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

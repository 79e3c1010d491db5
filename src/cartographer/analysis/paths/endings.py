"""Where a path leaves the repository: at an effect, or in the user's own code."""

from collections.abc import Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import name_words, short_name, word_set
from cartographer.records.graph import Exit, Symbol

# Nearly every program touches files on its way, so they say least about where it is going.
_EFFECTS = {"database": 1.0, "network": 1.0, "process": 0.6, "files": 0.3}
# Many values are called. The one that takes over is named as a handler or is called by a
# dispatcher, and it is given the caller's data or yields its result.
_HANDLER_WORDS = word_set("action callback controller endpoint handler listener view")
_DISPATCHER_WORDS = word_set("dispatch invoke")
# A request reads much on its way, but what it writes is its point.
_WRITES = word_set("add commit create flush insert persist save store update")
_UNNAMED_HANDLER = 0.3
_INCIDENTAL = 0.3

DECISIVE = 1.0
"""The worth of an exit that is the point of a path, even if more steps run after it."""
NOTABLE = 0.3
"""The worth of an exit that a path may end with, if its last step has it."""


def best_exit(
    codebase: Codebase, symbol: Symbol, followed: Sequence[int] = ()
) -> tuple[float, Exit | None]:
    """A function's most telling exit outside the sites `followed`, with its worth from 0 to 1."""
    exits = (e for e in reversed(codebase.exits_from.get(symbol.id, ())) if e.site not in followed)
    rated = ((_worth(leaving, symbol), leaving) for leaving in exits if leaving.guard != "failure")
    return max(rated, key=lambda pair: (pair[0], is_write(pair[1])), default=(0, None))


def is_write(leaving: Exit) -> bool:
    return leaving.kind == "database" and bool(
        word_set(leaving.called.rpartition(".")[2]) & _WRITES
    )


def _worth(leaving: Exit, caller: Symbol) -> float:
    if leaving.kind != "callback":
        return _EFFECTS[leaving.kind]
    is_handler = not _HANDLER_WORDS.isdisjoint(name_words(leaving.called)[-1:])
    is_named = is_handler or bool(word_set(short_name(caller)) & _DISPATCHER_WORDS)
    is_central = leaving.returned or (is_named and passes_on(leaving.arguments, caller))
    return (1 if is_named else _UNNAMED_HANDLER) * (1 if is_central else _INCIDENTAL)


def passes_on(arguments: Sequence[str], caller: Symbol) -> bool:
    """Whether the arguments hold something that the caller was given."""
    return any(argument.partition(".")[0] in caller.parameters for argument in arguments)

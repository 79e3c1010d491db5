"""Where a path leaves the repository: at an effect, or in the user's own code."""

from collections.abc import Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.paths.names import name_words, short_name, word_set
from cartographer.records.graph import Exit, Symbol

# Nearly every program touches files on its way, so they say least about where it is going.
_EFFECTS = {"database": 1.0, "network": 1.0, "process": 0.6, "files": 0.3}
# Many values are called. The one that takes over, or its caller, has a name like these, and it is
# given the caller's data or yields its result.
_HANDLER_WORDS = word_set(
    "action callback controller dispatch endpoint handler invoke listener view"
)
_UNNAMED_HANDLER = 0.3
_INCIDENTAL = 0.3

DECISIVE = 1.0
"""The worth of an exit that is the point of a path, even if more steps run after it."""


def best_exit(
    codebase: Codebase, symbol: Symbol, followed: Sequence[int] = ()
) -> tuple[float, Exit | None]:
    """A function's most telling exit outside the sites `followed`, with its worth from 0 to 1."""
    exits = (e for e in reversed(codebase.exits_from.get(symbol.id, ())) if e.site not in followed)
    rated = ((_worth(leaving, symbol), leaving) for leaving in exits if leaving.guard != "failure")
    return max(rated, key=lambda pair: pair[0], default=(0, None))


def _worth(leaving: Exit, caller: Symbol) -> float:
    if leaving.kind != "callback":
        return _EFFECTS[leaving.kind]
    is_named = not _HANDLER_WORDS.isdisjoint(
        name_words(leaving.called)[-1:] + name_words(short_name(caller))
    )
    is_central = leaving.returned or passes_on(leaving.arguments, caller)
    return (1 if is_named else _UNNAMED_HANDLER) * (1 if is_central else _INCIDENTAL)


def passes_on(arguments: Sequence[str], caller: Symbol) -> bool:
    """Whether the arguments hold something that the caller was given."""
    return any(argument.partition(".")[0] in caller.parameters for argument in arguments)

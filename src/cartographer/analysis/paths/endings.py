"""Where a path leaves the repository: at an effect, or in the user's own code."""

from collections.abc import Sequence

from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.paths.wordlists import has_word
from cartographer.analysis.scoring import lexicon
from cartographer.records.graph import Exit, Symbol


def is_decisive(leaving: Exit, caller: Symbol) -> bool:
    """Whether an exit can be the point of a path, even if more steps run after it.

    Nearly every program touches files on its way, and calls many values. The value that takes over
    is named as a handler or is called by a dispatcher, and gets the data or yields the result.
    """
    if leaving.kind != "callback":
        return leaving.kind in ("database", "network")
    is_handler = not lexicon("steps.handlers").isdisjoint(name_words(leaving.called)[-1:])
    is_named = is_handler or has_word(short_name(caller), "steps.dispatchers")
    return is_named and (leaving.returned or passes_on(leaving.arguments, caller))


def is_write(leaving: Exit) -> bool:
    return leaving.kind == "database" and has_word(
        leaving.called.rpartition(".")[2], "steps.writes"
    )


def passes_on(arguments: Sequence[str], caller: Symbol) -> bool:
    """Whether the arguments hold something that the caller was given."""
    return any(argument.partition(".")[0] in caller.parameters for argument in arguments)

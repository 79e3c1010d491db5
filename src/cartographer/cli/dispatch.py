"""A command line into the command that it names, and any error into one line."""

import os
from difflib import get_close_matches
from importlib import import_module

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.streams import emit, say
from cartographer.errors import CartographerError, UsageError

_FAILED = 1
_BAD_USAGE = 2
# The similarity of a five-letter word to itself with one letter wrong.
_MISSPELLING_SIMILARITY = 0.8


def dispatch(words: list[str]) -> int:
    module, program = "map", "cartographer"
    if words and words[0] in COMMANDS:
        module = words.pop(0)
        program += f" {module}"
    try:
        if module == "map" and words:
            _reject_misspelt_command(words[0])
        command: click.Command = import_module(f"{__package__}.{module}").command
        with command.make_context(program, words, help_option_names=["-h", "--help"]) as context:
            command.invoke(context)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.ClickException as error:
        say(f"cartographer: {error.format_message()}")
        return error.exit_code
    except CartographerError as error:
        say(f"cartographer: {error}")
        return _BAD_USAGE if isinstance(error, UsageError) else _FAILED
    except MemoryError:
        say("cartographer: out of memory; leave some folders out with --exclude")
        return _FAILED
    except BrokenPipeError:  # Click prints its help itself, to a reader that may have gone.
        emit("")
    except click.Abort:  # A prompt met Ctrl-C or the end of its input.
        raise KeyboardInterrupt from None
    return 0


def _reject_misspelt_command(word: str) -> None:
    """Suggest a command, since a misspelt one would be reported as a missing folder."""
    if word.isalpha() and not os.path.lexists(word):
        alike = [name for name in COMMANDS if abs(len(name) - len(word)) <= 1]
        if close := get_close_matches(word, alike, n=1, cutoff=_MISSPELLING_SIMILARITY):
            raise UsageError(f"{word} does not exist; did you mean the command {close[0]}?")

"""The `cartographer` command: each request becomes one call of the API."""

import sys
from collections.abc import Sequence
from importlib import import_module

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.streams import say
from cartographer.errors import CartographerError, UsageError

_FAILED = 1
_BAD_USAGE = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    module, program = "map", "cartographer"
    if words and words[0] in COMMANDS:
        module = words.pop(0)
        program += f" {module}"
    try:
        command: click.Command = import_module(f"{__name__}.{module}").command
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
    except (KeyboardInterrupt, click.Abort):
        return _INTERRUPTED
    return 0

"""`cartographer routes [FILTER]`."""

from typing import Any

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.querying import answer, query_options

_FILTER = " FILTER is an address, or words in a route's method, path, handler or file."


@click.command("routes", help=COMMANDS["routes"] + _FILTER)
@click.argument("words", metavar="[FILTER]", nargs=-1)
@query_options
def command(words: tuple[str, ...], **options: Any) -> None:
    answer(lambda index: index.routes(" ".join(words)), complete=True, **options)

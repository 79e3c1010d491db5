"""`cartographer trace FROM [TO]`."""

from typing import Any

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.querying import answer, query_options


@click.command(
    "trace", help=COMMANDS["trace"] + " Each is a file, FILE:LINE, FILE::SYMBOL or a name."
)
@click.argument("start", metavar="FROM")
@click.argument("end", metavar="[TO]", required=False)
@query_options
def command(start: str, end: str | None, **options: Any) -> None:
    answer(lambda index: index.trace(start, end), **options)

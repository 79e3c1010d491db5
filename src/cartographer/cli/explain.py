"""`cartographer explain TARGET`."""

from typing import Any

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.querying import answer, query_options


@click.command(
    "explain",
    help=COMMANDS["explain"]
    + " TARGET is a file, FILE:LINE, FILE::SYMBOL, a name, a route, an entity or a setting.",
)
@click.argument("target")
@query_options
def command(target: str, **options: Any) -> None:
    answer(lambda index: index.explain(target), **options)

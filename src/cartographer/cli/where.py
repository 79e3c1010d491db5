"""`cartographer where TASK`."""

import sys
from typing import Any

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.querying import answer, query_options
from cartographer.sources.content import decode


@click.command(help=COMMANDS["where"] + ' TASK may be a whole bug report; "-" reads it from stdin.')
@click.argument("task")
@click.option("-n", "--limit", metavar="N", default=5, help="The most places.  [default: 5]")
@query_options
def command(task: str, limit: int, **options: Any) -> None:
    if task == "-":
        task = decode(sys.stdin.buffer.read()) if sys.stdin else ""
    answer(lambda index: index.where(task, limit=limit), **options)

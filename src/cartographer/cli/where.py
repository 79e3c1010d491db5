"""`cartographer where TASK`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.model_options import explicit_model_options, report
from cartographer.cli.querying import answer, query_options
from cartographer.sources.content import decode

if TYPE_CHECKING:
    from cartographer.agent import Model


@click.command(
    "where", help=COMMANDS["where"] + ' TASK may be a whole bug report; "-" reads it from stdin.'
)
@click.argument("task")
@click.option("-n", "--limit", metavar="N", default=5, help="The most places.  [default: 5]")
@click.option("--history", is_flag=True, help="Also match the subjects of past commits.")
@query_options
@explicit_model_options
def command(task: str, limit: int, history: bool, model: "Model | None", **options: Any) -> None:
    if task == "-":
        task = decode(sys.stdin.buffer.read()) if sys.stdin else ""
    found = answer(
        lambda index: index.where(task, limit=limit, model=model or False, history=history),
        **options,
    )
    if found.usage:
        report(found.usage)

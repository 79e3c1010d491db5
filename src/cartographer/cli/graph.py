"""`cartographer graph`."""

from typing import Any

import click

import cartographer
from cartographer.cli.commands import COMMANDS
from cartographer.cli.options import index_options, repo_option
from cartographer.cli.progress import showing_progress
from cartographer.cli.streams import emit


@click.command("graph", help=COMMANDS["graph"])
@repo_option
@index_options
def command(repo: str, **options: Any) -> None:
    with showing_progress() as progress:
        text = cartographer.index_repo(repo, complete=True, progress=progress, **options).to_json()
    emit(text)

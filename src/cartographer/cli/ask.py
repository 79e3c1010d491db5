"""`cartographer ask QUESTION`."""

from typing import TYPE_CHECKING, Any

import click

import cartographer
from cartographer.cli.commands import COMMANDS
from cartographer.cli.model_options import model_options, report
from cartographer.cli.options import index_options, language_option, repo_option
from cartographer.cli.progress import showing_progress
from cartographer.cli.streams import emit
from cartographer.errors import CartographerError, UsageError

if TYPE_CHECKING:
    from cartographer.agent import Model


@click.command("ask", help=COMMANDS["ask"])
@click.argument("question")
@repo_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@language_option
@index_options
@model_options
def command(question: str, repo: str, as_json: bool, model: "Model | None", **options: Any) -> None:
    if not model:
        raise UsageError("ask needs a model: add --model NAME, or search without one using `where`")
    with showing_progress() as progress:
        index = cartographer.index_repo(repo, progress=progress, **options)
        answer = index.ask(question, model=model)
    if not model.dry_run and (as_json or not answer.problem):
        emit(answer.to_json() if as_json else answer.to_text())
    report(answer.usage)
    if answer.problem and not model.dry_run:
        raise CartographerError(f"no answer could be confirmed: {answer.problem}")

"""`cartographer diff [RANGE]`."""

from typing import Any

import click

import cartographer
from cartographer.cli.commands import COMMANDS
from cartographer.cli.options import index_options, language_option, repo_option
from cartographer.cli.progress import showing_progress
from cartographer.cli.streams import emit
from cartographer.errors import CartographerError, UsageError

_RANGE = """

RANGE is as for git: HEAD, main...HEAD, A..B, or A^! for one commit. By default, the working tree
is compared with its merge base on the default branch."""

# What each choice of --fail-on counts, which is the field of the same name.
_GATES = {
    "broken": "places that the change breaks",
    "cycles": "new import cycles",
    "untested": "changed functions that no test reaches",
}


@click.command("diff", help=COMMANDS["diff"] + _RANGE)
@click.argument("revisions", metavar="[RANGE]", required=False)
@repo_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--markdown", is_flag=True, help="Print Markdown for a pull request's comment.")
@click.option(
    "--fail-on",
    type=click.Choice(list(_GATES)),
    multiple=True,
    help="Exit with 1 if the diff has any of these. May be repeated.",
)
@click.option("--history", is_flag=True, help="Add untouched files that usually change too.")
@language_option
@index_options
def command(
    revisions: str | None,
    repo: str,
    as_json: bool,
    markdown: bool,
    fail_on: tuple[str, ...],
    **options: Any,
) -> None:
    if as_json and markdown:
        raise UsageError("choose one of --json and --markdown")
    with showing_progress() as progress:
        diff = cartographer.diff_repo(repo, revisions, progress=progress, **options)
    emit(diff.to_json() if as_json else diff.to_markdown() if markdown else diff.to_text())
    counts = {gate: len(getattr(diff, gate)) for gate in fail_on}
    if failures := [f"{_GATES[gate]}: {count:,}" for gate, count in counts.items() if count]:
        raise CartographerError("; ".join(failures))

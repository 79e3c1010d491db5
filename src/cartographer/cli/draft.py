"""`cartographer draft TASK`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import cartographer
from cartographer.cli.commands import COMMANDS
from cartographer.cli.model_options import model_options, report
from cartographer.cli.options import index_options, repo_option
from cartographer.cli.streams import emit, say
from cartographer.errors import OutputError, UsageError

if TYPE_CHECKING:
    from cartographer import Model, Proposal

_INDEX_OPTIONS = ("include", "exclude", "jobs", "cache")


@click.command("draft", help=COMMANDS["draft"] + " Your own files are never touched.")
@click.argument("task", required=False)
@repo_option
@click.option("--suggestion", metavar="N", type=int, help="Draft the map's Nth first change.")
@click.option("-o", "--output", metavar="FILE", type=Path, help="Write the patch to a file.")
@click.option(
    "--test",
    metavar="COMMAND",
    help="The shell command that runs the tests, and so the model's code, with your rights.",
)
@click.option("--yes", is_flag=True, help="Do not ask for confirmation. Needs --test.")
@click.option("--plan-only", is_flag=True, help="Print the plan, and run nothing.")
@click.option(
    "--skill", "skills", metavar="FILE", multiple=True, help="Add instructions from Markdown."
)
@click.option(
    "--test-timeout", metavar="SECONDS", type=float, help="For one run of tests.  [default: 600]"
)
@click.option("--max-steps", metavar="N", type=int, help="Turns of editing.  [default: 40]")
@index_options
@model_options
def command(
    task: str | None,
    repo: str,
    output: Path | None,
    yes: bool,
    plan_only: bool,
    model: "Model | None",
    **options: Any,
) -> None:
    if not model:
        raise UsageError("draft needs a model: add --model NAME")
    if yes and not options["test"]:
        raise UsageError("--yes needs --test COMMAND, so that nothing runs that you have not seen")
    if output:
        _validate_output(output)
    index = cartographer.index_repo(repo, **{name: options.pop(name) for name in _INDEX_OPTIONS})
    confirm = None if plan_only or model.dry_run else partial(_confirm, yes)
    draft = index.draft(task, model=model, confirm=confirm, log=say, **options)

    if plan_only and draft.proposal:
        emit(draft.proposal.to_text())
    elif not model.dry_run:
        _say_lines(draft.to_text())
    report(draft.usage)
    if draft.patch:
        _write_patch(draft.patch, output)
    if not (draft.succeeded or model.dry_run or (plan_only and draft.proposal)):
        raise click.exceptions.Exit(1)


def _confirm(yes: bool, proposal: "Proposal") -> bool:
    _say_lines(proposal.to_text())
    if yes:
        return True
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        say("There is no terminal to ask on. To go ahead, add --yes and --test COMMAND.")
        return False
    # Click's own prompt writes a space to stdout, where it would spoil the patch.
    click.echo("Go ahead? [y/N] ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _say_lines(text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        say(line)


def _validate_output(output: Path) -> None:
    """Refuse a bad destination before any token is spent."""
    if os.path.lexists(output) and not _is_replaceable(output):
        raise OutputError(f"{output} is not a drafted patch; remove it, or choose another name")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise OutputError(f"cannot write {output}: {output.parent} is not a writable folder")


def _is_replaceable(output: Path) -> bool:
    if output.is_symlink() or not output.is_file() or not os.access(output, os.R_OK | os.W_OK):
        return False
    return cartographer.Draft.is_own_output(output.read_bytes())


def _write_patch(patch: bytes, output: Path | None) -> None:
    try:
        if output:
            output.write_bytes(patch)
            say(f"Wrote {output}. Review it, then use `git apply`.")
        elif sys.stdout.isatty():
            emit(patch.decode(errors="replace"))
        else:
            click.echo(patch, nl=False)
    except OSError as error:
        raise OutputError(f"cannot write the patch: {error.strerror}") from error

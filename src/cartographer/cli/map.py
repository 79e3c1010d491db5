"""`cartographer [REPO]`, the command that runs when no other is named."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

import cartographer
from cartographer.cli.commands import COMMANDS
from cartographer.cli.model_options import model_options, report
from cartographer.cli.options import index_options, language_option
from cartographer.cli.progress import showing_progress
from cartographer.cli.streams import emit, say
from cartographer.errors import CartographerError, UsageError
from cartographer.wording.characters import printable

if TYPE_CHECKING:
    from cartographer.agent import Model

# Enough to see what kind of change made a map stale. Writing it again shows the rest.
_DIFFERENCES_SHOWN = 20


class _MainCommand(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Other commands (cartographer COMMAND --help)"):
            formatter.write_dl(list(COMMANDS.items()))


@click.command("cartographer", cls=_MainCommand)
@click.argument("repo", default=".")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="Write the map. The suffix picks the format: .html, .md, .json or .tour. May be repeated.",
)
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if an output is stale.")
@click.option("--if-stale", is_flag=True, help="Write only the outputs that --check would fail.")
@click.option("--force", is_flag=True, help="Replace a file that cartographer did not write.")
@click.option("--focus", metavar="DIR", help="Map one folder, still resolving its imports.")
@click.option("--task", metavar="TEXT", help="Turn the path and the first change toward a task.")
@click.option("--history", is_flag=True, help="Add what git knows about how the files change.")
@language_option
@click.option("--link", metavar="URL", default="", help="Link to source with {path} and {line}.")
@click.option("--budget", metavar="TOKENS", type=int, help="The most that Markdown may take.")
@index_options
@model_options
@click.version_option(cartographer.__version__, message="cartographer %(version)s")
def command(
    repo: str,
    outputs: Sequence[str],
    check: bool,
    if_stale: bool,
    force: bool,
    link: str,
    budget: int | None,
    model: "Model | None",
    **options: Any,
) -> None:
    """Map REPO, a folder or a git URL: where it starts, which files carry it, how data travels
    through it, and where a first change should go.

    With no -o, a terminal gets a summary and a pipe gets Markdown.
    """
    from cartographer.api.outputs import validate_outputs

    if (check or if_stale) and not outputs:
        flag = "--check" if check else "--if-stale"
        raise UsageError(f"{flag} needs the file to compare with: add -o FILE")
    validate_outputs(outputs, link=link, budget=budget, writing=not check, force=force)
    # A check compares facts, which no model can change.
    if if_stale and not check:
        current = cartographer.map_repo(repo, model=False, **options)
        if not (outputs := [output for output in outputs if current.check(output)]):
            return
    options["model"] = False if check or not model else model
    try:
        with showing_progress() as progress:
            onboarding = cartographer.map_repo(repo, progress=progress, **options)
    except cartographer.NarrationError as error:
        _deliver(error.map, outputs, link, budget, force)
        if error.map.usage and error.map.usage.calls:
            report(error.map.usage)
        raise

    if onboarding.coverage.notice:
        say(f"warning: {onboarding.coverage.notice}")
    if check:
        _check(onboarding, outputs)
    elif not (model and model.dry_run):
        _deliver(onboarding, outputs, link, budget, force)
    if onboarding.usage:
        _report_narration(onboarding, onboarding.usage)


def _report_narration(onboarding: "cartographer.Map", usage: "cartographer.Usage") -> None:
    for choice in onboarding.choices:
        if choice.journeys:
            say("To keep these paths in runs without a model, put this in cartographer.toml:")
            say(f"journeys = {json.dumps(choice.journeys, ensure_ascii=False)}")
    report(usage)
    if not usage.unsent and not onboarding.narration:
        raise CartographerError("the model wrote no passage that could be used")


def _deliver(
    onboarding: "cartographer.Map",
    outputs: Sequence[str],
    link: str,
    budget: int | None,
    force: bool,
) -> None:
    if outputs:
        for output in outputs:
            onboarding.write(output, link=link, budget=budget, force=force)
            if sys.stderr.isatty():
                say(f"Wrote {output}")
    elif sys.stdout.isatty() and budget is None and not onboarding.narration:
        from cartographer.cli.summary import print_summary

        print_summary(onboarding)
    else:
        emit(onboarding.to_markdown(link=link, budget=budget))


def _check(onboarding: "cartographer.Map", outputs: Sequence[str]) -> None:
    stale = {output: lines for output in outputs if (lines := onboarding.check(output))}
    for output, lines in stale.items():
        shown = lines[:_DIFFERENCES_SHOWN]
        if len(lines) > len(shown):
            shown.append(f"and {len(lines) - len(shown)} more")
        emit(f"{output} is stale:\n" + "".join(f"  {printable(line)}\n" for line in shown))
    if stale:
        raise CartographerError(f"to update {', '.join(stale)}, run again without --check")

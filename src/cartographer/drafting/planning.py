"""A task into a plan, for which the model may read the repository but change nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cartographer.agent import Agent, Goal, trim
from cartographer.drafting.job import Job, Project
from cartographer.drafting.reading import Reader, Span, merged
from cartographer.drafting.results import Plan
from cartographer.drafting.text import EditError
from cartographer.drafting.workspace import confined
from cartographer.errors import UsageError
from cartographer.records.answers import Match
from cartographer.toolbox import holds_credentials, one_line, read_only_tools

_MATERIAL_TOKENS = 3500
# Most of the budget is for the edits and their repair.
_BUDGET_SHARE = 0.25
_LINES_AROUND_A_MATCH = (5, 60)

_TASK = """\
Plan the smallest change to a repository that does the task completely, with a test for new \
behaviour. A person will confirm the plan, and then you will make the edits.
The material is the result of a search, which may have missed. Use the tools to read the code \
that you would change, and what calls it.
In "files", give each path to edit or create. In "steps", give one short sentence for each edit, \
in order. In "check", say which test will show that it works.

{briefing}"""


class Planned(NamedTuple):
    plan: Plan
    spans: Sequence[Span]  # The lines with which editing starts.


def make_plan(agent: Agent, project: Project, job: Job) -> Planned | str:
    """The plan, or else why there is none."""
    index = project.index(project.tree)
    reader = Reader(lambda: project.tree, lambda tree: index)
    places = index.where(job.task)
    findings = [f"Search results:\n{places.to_text(source=True)}"]
    for place in places.places[:1]:
        with suppress(UsageError):
            findings.append(index.explain(f"{place.file}:{place.line}").to_text())

    def material(room: int) -> str:
        return "\n".join(
            trim(each, min(room, _MATERIAL_TOKENS) // len(findings)) for each in findings
        )

    goal = Goal(
        task=_TASK.format(briefing=job.briefing),
        reply=Plan,
        material=material,
        tools=read_only_tools(reader, reader),
        check=lambda plan, seen: _plan_error(project, plan),
        tool_budget=int(agent.left * _BUDGET_SHARE),
        label="plan",
    )
    outcome = agent.run(goal)
    if not (plan := outcome.reply):
        return f"the model gave no usable plan ({one_line(outcome.problem).rstrip('.')})"
    files, steps = dict.fromkeys(map(one_line, plan.files)), map(one_line, plan.steps)
    existing = [path for path in files if path in project.tree and not holds_credentials(path)]
    spans = _starting_spans(existing, reader.spans_read, places.places)
    return Planned(Plan(tuple(files), tuple(steps), one_line(plan.check)), list(spans))


def _starting_spans(
    files: Sequence[str], read: Sequence[Span], matches: Sequence[Match]
) -> Iterator[Span]:
    """For each file, what planning read of it, or else where the search led, or else its top."""
    before, after = _LINES_AROUND_A_MATCH
    matched = [Span(each.file, max(1, each.line - before), each.line + after) for each in matches]
    for path in files:
        yield from merged(
            [span for span in read if span.path == path]
            or [span for span in matched if span.path == path]
            or [Span(path)]
        )


def _plan_error(project: Project, plan: Plan) -> str | None:
    if not plan.files or not plan.steps or not all(map(str.strip, plan.steps)):
        return "A plan needs at least one file, and at least one step."
    try:
        for path in plan.files:
            confined(project.tree.root, path)
    except EditError as error:
        return f"In the files: {error}."
    return None

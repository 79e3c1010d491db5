"""A task into a plan, for which the model may read the repository but change nothing."""

from contextlib import suppress

from cartographer.agent import Agent, Goal, trim
from cartographer.drafting.job import Job, Project
from cartographer.drafting.reading import Reader
from cartographer.drafting.results import Plan
from cartographer.drafting.text import EditError
from cartographer.drafting.workspace import confined
from cartographer.errors import UsageError
from cartographer.toolbox import one_line, read_only_tools

_MATERIAL_TOKENS = 3500
# Most of the budget is for the edits and their repair.
_BUDGET_SHARE = 0.25

_TASK = """\
Plan the smallest change to a repository that does the task completely, with a test for new \
behaviour. A person will confirm the plan, and then you will make the edits.
The material is the result of a search, which may have missed. Use the tools to read the code \
that you would change, and what calls it.
In "files", give each path to edit or create. In "steps", give one short sentence for each edit, \
in order. In "check", say which test will show that it works.

{briefing}"""


def make_plan(agent: Agent, project: Project, job: Job) -> tuple[Plan | None, str]:
    """The plan, or else why there is none."""
    index = project.index(project.tree)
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
        tools=read_only_tools(Reader(lambda: project.tree, lambda tree: index)),
        check=lambda plan, seen: _plan_error(project, plan),
        tool_budget=int(agent.left * _BUDGET_SHARE),
        label="plan",
    )
    outcome = agent.run(goal)
    if not (plan := outcome.reply):
        return None, f"the model gave no usable plan ({one_line(outcome.problem).rstrip('.')})"
    files, steps = dict.fromkeys(map(one_line, plan.files)), map(one_line, plan.steps)
    return Plan(tuple(files), tuple(steps), one_line(plan.check)), ""


def _plan_error(project: Project, plan: Plan) -> str | None:
    if not plan.files or not plan.steps or not all(map(str.strip, plan.steps)):
        return "A plan needs at least one file, and at least one step."
    try:
        for path in plan.files:
            confined(project.tree.root, path)
    except EditError as error:
        return f"In the files: {error}."
    return None

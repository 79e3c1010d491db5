"""Plan, confirm, edit, verify and hand over."""

import os
from collections.abc import Callable

from msgspec.structs import replace

from cartographer.agent import Agent
from cartographer.drafting.copying import scratch_copy
from cartographer.drafting.editing import Editor
from cartographer.drafting.job import Job, Project
from cartographer.drafting.patch import changes_of, patch_of
from cartographer.drafting.planning import Planned, make_plan
from cartographer.drafting.results import Draft, Proposal, Status
from cartographer.drafting.review import Review
from cartographer.drafting.suite import Suite
from cartographer.drafting.verdict import verdict
from cartographer.drafting.workspace import Workspace
from cartographer.errors import UsageError

# Each turn resends those before it. This pays for about thirty turns.
DRAFTING_TOKENS = 300_000

# The shell's exit codes for a program that it cannot start.
_CANNOT_START = (126, 127)


def draft(agent: Agent, project: Project, job: Job, confirm: Callable[[Proposal], bool]) -> Draft:
    job.log("Planning")
    planned = make_plan(agent, project, job)
    if isinstance(planned, str):
        return Draft(status="unplanned", reason=planned, usage=agent.usage)
    proposal = Proposal(job.task, planned.plan, job.test_command)
    if not confirm(proposal):
        reason = "the plan was not confirmed, so nothing was run"
        return Draft(status="planned", reason=reason, usage=agent.usage, proposal=proposal)
    if os.name != "posix":
        raise UsageError("draft runs tests with a POSIX shell; on Windows, use WSL")

    job.log("Copying the working tree")
    with scratch_copy(project.tree) as copy:
        workspace = Workspace(project, copy.root)
        suite = Suite(agent, job, copy, workspace)
        result = _edit_and_test(agent, project, job, planned, suite)
    agent.record("verdict", status=result.status, reason=result.reason)
    return result


def _edit_and_test(
    agent: Agent, project: Project, job: Job, planned: Planned, suite: Suite
) -> Draft:
    before, workspace = suite.before, suite.workspace
    if before.exit_code in _CANNOT_START:
        cause = before.output.rpartition("\n")[2]
        raise UsageError(f"the test command cannot be started: {cause}")
    if suite.escape:
        raise UsageError(suite.escape)

    ending = Editor(agent, project, job, planned, suite).run()
    revisions = workspace.revisions
    result = Draft(
        status="empty",
        reason=ending.cut_short or "the model changed nothing",
        usage=agent.usage,
        proposal=Proposal(job.task, planned.plan, job.test_command),
        before=before,
        account=ending.account,
    )
    if not revisions:
        return result
    after = suite.run()
    review = Review(project, workspace)
    status: Status
    if ending.cut_short:
        status, reason = "failing", f"the patch is partial, because {ending.cut_short}"
    else:
        status, reason = verdict(project, job, suite, review)
    return replace(
        result,
        status=status,
        reason=reason,
        after=after,
        patch=patch_of(revisions, project.tree.root, status),
        changes=changes_of(revisions),
        touched_tests=review.touched_tests(),
    )

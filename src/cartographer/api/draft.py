"""The call that drafts a change, and the services that the drafting stage is given."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cartographer.agent import Agent, ModelChoice, chosen_model
from cartographer.api.options import StrPath
from cartographer.api.pipeline import Pipeline
from cartographer.api.syntax_errors import added_syntax_error
from cartographer.drafting import Draft, Proposal
from cartographer.drafting.job import Indexed, Job, Project
from cartographer.drafting.workflow import DRAFTING_TOKENS, draft
from cartographer.errors import UsageError
from cartographer.records.map import FirstChange
from cartographer.sources.content import decode

# Long enough for most suites. A hanging test costs this much each time that it is run.
_TEST_SECONDS = 600
_STEPS = 40


def drafted(
    pipeline: Pipeline,
    index_of: Callable[[Pipeline], Indexed],
    task: str | None,
    model: ModelChoice,
    confirm: Callable[[Proposal], bool] | None,
    *,
    suggestion: int | None = None,
    test: str | None = None,
    skills: Sequence[StrPath] = (),
    test_timeout: float | None = None,
    max_steps: int | None = None,
    log: Callable[[str], None] | None = None,
) -> Draft:
    if not (chosen := chosen_model(model)):
        raise UsageError("draft needs a model: pass model=, or set CARTOGRAPHER_MODEL")
    for name, limit in (("test timeout", test_timeout), ("step limit", max_steps)):
        if limit is not None and not 0 < limit < float("inf"):
            raise UsageError(f"the {name} must be a number above 0, not {limit}")
    if (task is None) == (suggestion is None):
        raise UsageError("give either a task or the number of a suggestion")
    change = None if suggestion is None else _suggested(pipeline, suggestion)
    job = Job(
        task=_task_of(change) if change else task or "",
        test_command=_declared_test(pipeline, change) if test is None else test.strip(),
        skills=[_read_skill(file) for file in ([skills] if isinstance(skills, str) else skills)],
        test_timeout=test_timeout or _TEST_SECONDS,
        max_steps=max_steps or _STEPS,
        log=log or (lambda line: None),
    )
    if not job.task.strip():
        raise UsageError("the task is empty")
    if confirm and not job.test_command:
        raise UsageError("no test command is known; name one with --test")

    project = Project(
        tree=pipeline.tree,
        settings=pipeline.settings,
        index=lambda tree: index_of(pipeline.over(tree)),
        roles=lambda tree: pipeline.over(tree).knowledge.codebase.graph.files,
        check_syntax=added_syntax_error,
    )
    agent = Agent(chosen, pipeline.storage, DRAFTING_TOKENS, pipeline.redactor)
    with agent.billing():
        return draft(agent, project, job, confirm or (lambda proposal: False))


def _suggested(pipeline: Pipeline, number: int) -> FirstChange:
    changes = pipeline.map_data().first_changes
    if not 1 <= number <= len(changes):
        raise UsageError(f"there is no suggestion {number}: the map has {len(changes)}")
    return changes[number - 1]


def _task_of(change: FirstChange) -> str:
    moves = [
        f"- {move.text}" + (f" ({move.at.file}:{move.at.line})" if move.at else "")
        for move in change.moves
    ]
    return "\n".join([f"{change.title} ({change.file}:{change.line})", change.why, *moves])


def _declared_test(pipeline: Pipeline, change: FirstChange | None) -> str:
    """The whole suite's command if there is one, since a patch can break any test.

    It comes from a manifest. The map's test command may come from a document, so it is not run.
    """
    from cartographer.analysis.overview import manifest_test_command

    whole = manifest_test_command(pipeline.knowledge.codebase.focused_on(pipeline.settings.focus))
    return whole or (change.test_command if change else "")


def _read_skill(file: StrPath) -> str:
    try:
        text = decode(Path(file).read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    if not text.strip():
        raise UsageError(f"{file} holds no text")
    return text

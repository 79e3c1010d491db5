"""Writes a passage for each part of a map, the most valuable first, until the budget runs out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from math import ceil
from typing import Any, TypeVar

from msgspec import Struct, defstruct

from cartographer.agent import Agent, Goal, Outcome
from cartographer.narration.packing import pack
from cartographer.narration.prose import LONGEST_PASSAGE, Prose, checked, passage_of
from cartographer.narration.shortlist import (
    Part,
    change_part,
    files_part,
    overview_part,
    steps_part,
)
from cartographer.narration.subject import Subject
from cartographer.records.map import MapData, Passage
from cartographer.toolbox import Evidence

NARRATION_TOKENS = 30_000

# Steps or files in one request read better and share its instructions, but all are requested
# again when one of them changes.
_MOST_TOGETHER = 6
# In estimated tokens. With a smaller prompt than this, each gets its own request.
_ROOM_FOR_SEVERAL = 5000
_TOOL_STEPS = 2
# Tools are offered only while the budget has this much beyond what the parts to come will need.
_SPARE_FOR_TOOLS = 4000
# A request is sent only if the budget covers its worst case, so the last needs this much extra.
_RESERVE = 4000
# In estimated tokens for each passage. Less would show no line that could be cited.
_LEAST_MATERIAL = 200

_FAILED_CHECKS = "the model's replies failed their checks"

_Item = TypeVar("_Item")


def narrate(
    agent: Agent, subject: Subject, data: MapData, progress: Callable[[int, int], None]
) -> Iterator[Passage]:
    """The passages that pass their checks. Those given before a `ModelError` stay valid."""
    parts = _parts(agent, subject, data)
    missing_by_cause: dict[str, list[str]] = {}
    for number, part in enumerate(parts):
        progress(number, len(parts))
        spare = agent.left - _RESERVE - sum(each.tokens for each in parts[number:])
        narrator = _PartNarrator(agent, subject, part)
        outcome = narrator.run(spare)
        yield from narrator.passages()
        if (missing := narrator.missing()) and outcome.limit != "dry run":
            cause = outcome.problem if outcome.stopped else _FAILED_CHECKS
            missing_by_cause.setdefault(cause, []).extend(missing)
        if outcome.limit == "reasoning":
            # Each later part would spend its share of the budget in the same way.
            later = [about for each in parts[number + 1 :] for about in each.about.values()]
            missing_by_cause.setdefault(outcome.problem, []).extend(later)
            break
    for cause, topics in missing_by_cause.items():
        agent.warn(f"no narration for {_counted(topics)}: {cause}")


def _parts(agent: Agent, subject: Subject, data: MapData) -> list[Part]:
    codebase, notes = subject.codebase, subject.notes(agent)
    parts = [overview_part(data, notes)]
    together = _MOST_TOGETHER if agent.room >= _ROOM_FOR_SEVERAL else 1
    told: set[tuple[str, int]] = set()
    paths = []
    for number, path in enumerate(data.paths):
        # What an earlier path has told is not bought again.
        new = [at for at, step in enumerate(path.steps) if (step.file, step.line) not in told]
        told |= {(step.file, step.line) for step in path.steps}
        paths.append([steps_part(codebase, data, number, some) for some in _split(new, together)])
    parts += chain(*paths[:1])
    parts += [change_part(codebase, change, notes) for change in data.first_changes[:1]]
    parts += [files_part(codebase, some) for some in _split(data.core_files, together)]
    return [*parts, *chain(*paths[1:])]


def _split(items: Sequence[_Item], most: int) -> list[Sequence[_Item]]:
    """As few runs as possible of at most so many items, about equal in length."""
    runs = ceil(len(items) / most)
    return [items[len(items) * run // runs : len(items) * (run + 1) // runs] for run in range(runs)]


class _PartNarrator:
    """Narrates one part. Each passage is checked alone, so a bad one does not lose the rest."""

    def __init__(self, agent: Agent, subject: Subject, part: Part) -> None:
        self._agent = agent
        self._subject = subject
        self._part = part
        self._accepted: dict[str, Passage] = {}
        self._model = ""

    def run(self, spare: int) -> Outcome[Any]:
        agent = self._agent
        if self._part.is_simple and agent.model.cheap:
            self._model = agent.model.cheap
            outcome = agent.run(self._goal(spare, repairs=0), cheap=True)
            if outcome.reply or outcome.limit == "dry run":
                return outcome
        self._model = agent.model.name
        goals = [self._goal(spare, repairs=1)]
        if not self._part.is_simple:
            with_tools = self._goal(spare, repairs=1, has_tools=True)
            goals.insert(0 if spare >= _SPARE_FOR_TOOLS else 1, with_tools)
        # Prefer the variant with a stored reply, so that a changed budget costs nothing.
        return agent.run(next(filter(agent.has_stored_reply, goals), goals[0]))

    def passages(self) -> list[Passage]:
        return [self._accepted[field] for field in self._part.about if field in self._accepted]

    def missing(self) -> list[str]:
        return [about for field, about in self._part.about.items() if field not in self._accepted]

    def _goal(self, spare: int, *, repairs: int, has_tools: bool = False) -> Goal[Struct]:
        part = self._part
        advice = "\nUse a tool only if the material is not enough." if has_tools else ""
        return Goal(
            task=f"{part.task}\n{self._subject.rules}{advice}",
            reply=defstruct("Narration", [(field, Prose) for field in part.about]),
            material=lambda room: pack(part.blocks, min(room, part.tokens)),
            least_material=_LEAST_MATERIAL * len(part.about),
            tools=self._subject.tools if has_tools else (),
            check=self._check,
            steps=_TOOL_STEPS,
            repairs=repairs,
            tool_budget=max(spare, _SPARE_FOR_TOOLS) // _TOOL_STEPS,
            label=" ".join(part.about.values()),
        )

    def _check(self, reply: Struct, seen: str) -> str:
        evidence = Evidence(self._subject.codebase, seen)
        problems = []
        for field, about in self._part.about.items():
            prose = checked(self._agent, evidence, getattr(reply, field), LONGEST_PASSAGE)
            if isinstance(prose, str):
                if field not in self._accepted:
                    problems.append(f"In {field}: {prose}.")
            else:
                codebase = self._subject.codebase
                self._accepted.setdefault(field, passage_of(codebase, about, prose, self._model))
        return "\n".join(problems)


def _counted(topics: list[str]) -> str:
    return topics[0] if len(topics) == 1 else f"{len(topics)} parts"

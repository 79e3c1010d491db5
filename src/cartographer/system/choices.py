"""Backtracking search, so that code which reads one value can be run for every possible value.

A reader calls `choose` wherever the program offers several values. `explore` runs it again for
each combination. Within a run, a question always gets the same answer, so the method and the
address of one request come from the same caller, and a path and its handler from the same row.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct

_Option = TypeVar("_Option")
_Answer = TypeVar("_Answer", bound=Hashable)

# One wrapper may have thousands of callers, and one table thousands of rows. Each of those is a
# `wide` choice, and for each, only so many combinations of the other choices are tried.
_MOST_RUNS = 20_000
_MOST_RUNS_IN_BRANCH = 48
# Each option of an earlier choice repeats a wide one's runs, so it is cut off after this many.
_MOST_RUNS_BELOW = 1_000
# A question is dropped once this many of its options have given no new answer.
_MOST_REPEATS, _MOST_REPEATS_IF_WIDE = 8, 100
_STEPS_IN_RUN = 2_000
# A whole search ends once it has taken this many steps since its last new answer.
_STEPS_WITHOUT_ANSWER = 10_000
# One option is given up after this many steps without any.
_STEPS_PER_FRUITLESS_OPTION = 1_000
# All searches together get this many steps, and more for each search, so time stays linear.
_BASE_ALLOWANCE, _ALLOWANCE_PER_SEARCH = 2_000_000, 2_000

_ONLY_INSIDE = "values can be read only inside `explore`"


class _Fork(Struct):
    question: Hashable
    taken: int
    options: int
    wide: bool
    runs: int = 0  # How many have passed through it.
    began: int = 0  # How many steps the search had taken when it turned to this option.


class _Run(Struct):
    answers: dict[Hashable, Any]
    forks: list[_Fork]  # The last run's, which this one replays first.
    position: int = 0
    steps: int = 0


class Choices:
    """Runs a function once for each combination of the choices that it makes."""

    def __init__(self) -> None:
        self._run: _Run | None = None
        self._allowance = _BASE_ALLOWANCE

    def explore(self, read: Callable[[], _Answer], most: int = _MOST_RUNS) -> Iterator[_Answer]:
        """The distinct answers of `read` over all choices, given those already made."""
        outer = self._run
        self._allowance += 0 if outer else _ALLOWANCE_PER_SEARCH
        forks: list[_Fork] = []
        in_branch = steps = last_found = 0
        seen: set[_Answer] = set()
        # For each question, how often another option gave a known answer. None once one did not.
        repeats: dict[Hashable, int | None] = {}
        varied: Hashable = None
        for _ in range(most):
            run = self._run = _Run(dict(outer.answers) if outer else {}, forks)
            try:
                answer = read()
            finally:
                self._run = outer
                self._allowance -= run.steps
            steps += run.steps
            if answer not in seen:
                last_found = steps
                seen.add(answer)
                repeats[varied] = None
                yield answer
            elif (count := repeats.get(varied, 0)) is not None:
                repeats[varied] = count + 1
            in_branch += 1
            del forks[run.position :]
            if not forks:
                return
            _abandon_fruitless(forks, last_found, steps)
            for fork in forks:
                fork.runs += 1
            while forks and not _can_advance(forks[-1], in_branch, repeats):
                forks.pop()
            if not forks or self._allowance < 0 or steps - last_found > _STEPS_WITHOUT_ANSWER:
                return
            forks[-1].taken += 1
            forks[-1].began = steps
            varied = forks[-1].question
            in_branch = 0 if forks[-1].wide else in_branch

    def choose(
        self, question: Hashable, options: Sequence[_Option], *, wide: bool = False
    ) -> _Option:
        run = self._run
        assert run, _ONLY_INSIDE
        if question in run.answers:
            chosen: _Option = run.answers[question]
            return chosen
        taken = 0
        if len(options) > 1:
            if run.position == len(run.forks):
                run.forks.append(_Fork(question, 0, len(options), wide))
            taken = min(run.forks[run.position].taken, len(options) - 1)
            run.position += 1
        run.answers[question] = options[taken]
        return options[taken]

    def answer_to(self, question: Hashable) -> Any:
        """The option that this run has already chosen, or None."""
        assert self._run, _ONLY_INSIDE
        return self._run.answers.get(question)

    def spend(self) -> bool:
        """Count one step of work, and say whether this run may go on."""
        run = self._run
        assert run, _ONLY_INSIDE
        run.steps += 1
        return run.steps < _STEPS_IN_RUN


def _abandon_fruitless(forks: list[_Fork], last_found: int, steps: int) -> None:
    """Skip the choices below an option that only repeats the answers of the one before it."""
    for depth, fork in enumerate(forks):
        if fork.taken and last_found <= fork.began < steps - _STEPS_PER_FRUITLESS_OPTION:
            del forks[depth + 1 :]
            return


def _can_advance(fork: _Fork, runs_in_branch: int, repeats: Mapping[Hashable, int | None]) -> bool:
    if (repeats.get(fork.question) or 0) >= (_MOST_REPEATS_IF_WIDE if fork.wide else _MOST_REPEATS):
        return False
    has_room = runs_in_branch < _MOST_RUNS_IN_BRANCH and fork.runs < _MOST_RUNS_BELOW
    return fork.taken + 1 < fork.options and (fork.wide or has_room)

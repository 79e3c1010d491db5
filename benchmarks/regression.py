"""Fits a linear scorer to contests between candidates: a conditional logit with an L2 penalty."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cartographer.analysis.scoring import Features, Scorer

Metrics = dict[str, float]
Numbers = NDArray[np.float64]

MOST_ROUNDS = 30
SETTLED = 1e-4


class Contest(NamedTuple):
    """Each right candidate should beat all the wrong ones. Leave out those that are neither.

    For a yes-or-no decision, let each candidate meet `{}`, which scores 0.
    """

    right: Sequence[Features]
    wrong: Sequence[Features]
    weight: float = 1.0


class Trial(NamedTuple):
    """What one project teaches about a decision, and how well a scorer decides there."""

    contests: Sequence[Contest]
    judge: Callable[[Scorer], Metrics]  # Called for each fold and ablation, so keep it cheap.


class Table:
    """The contests of many projects as arrays. Each project weighs the same."""

    def __init__(self, projects: Sequence[Sequence[Contest]]) -> None:
        kept = [[each for each in own if each.right and each.wrong] for own in projects]
        contests = [each for own in kept for each in own]
        self.names = sorted({n for c in contests for row in (*c.right, *c.wrong) for n in row})
        self._right = self._matrix([row for each in contests for row in each.right])
        self._wrong = self._matrix([row for each in contests for row in each.wrong])
        numbers = np.arange(len(contests))
        self._right_contest = np.repeat(numbers, [len(each.right) for each in contests])
        self._wrong_contest = np.repeat(numbers, [len(each.wrong) for each in contests])
        self._starts = np.searchsorted(self._wrong_contest, numbers)
        totals = [sum(each.weight for each in own) for own in kept]
        shares = [
            each.weight / total / len(each.right)
            for own, total in zip(kept, totals, strict=True)
            for each in own
        ]
        owners = [index for index, own in enumerate(kept) for _ in own]
        self._share = np.array(shares)[self._right_contest]
        self._project = np.array(owners)[self._right_contest]

    def fit(self, projects: Sequence[int], names: Sequence[str], penalty: float) -> Scorer:
        """Newton's method on the given projects and features. The loss is convex."""
        share = self._share * np.isin(self._project, projects)
        free = np.isin(self.names, names)
        weights = np.zeros(len(self.names))

        def cost(weights: Numbers) -> float:
            return float(share @ self._losses(weights) + penalty * weights @ weights / 2)

        for _ in range(MOST_ROUNDS):
            slope, curvature = self._derivatives(weights, share)
            curvature += penalty * np.eye(len(weights))
            step = np.zeros_like(weights)
            step[free] = np.linalg.solve(
                curvature[free][:, free], (slope + penalty * weights)[free]
            )
            before = cost(weights)
            while cost(weights - step) > before and abs(step).max() > SETTLED:
                step /= 2
            weights -= step
            if abs(step).max() <= SETTLED:
                break
        fitted = dict(zip(self.names, weights, strict=True))
        return Scorer({name: round(float(fitted[name]), 2) for name in names})

    def loss(self, project: int, scorer: Scorer) -> float:
        """The mean negative log-likelihood of a project's right candidates."""
        weights = np.array([scorer.weights.get(name, 0.0) for name in self.names])
        return float((self._share * (self._project == project)) @ self._losses(weights))

    def _matrix(self, rows: Sequence[Features]) -> Numbers:
        return np.array([[row.get(name, 0) for name in self.names] for row in rows], dtype=float)

    def _fields(self, weights: Numbers) -> Numbers:
        """For each contest, the score of all its wrong candidates together."""
        return np.logaddexp.reduceat(self._wrong @ weights, self._starts)

    def _losses(self, weights: Numbers) -> Numbers:
        return np.logaddexp(0, self._fields(weights)[self._right_contest] - self._right @ weights)

    def _derivatives(self, weights: Numbers, share: Numbers) -> tuple[Numbers, Numbers]:
        odds = np.exp(self._wrong @ weights - self._fields(weights)[self._wrong_contest])
        rivals = np.add.reduceat(self._wrong * odds[:, None], self._starts)
        losing = -np.expm1(-self._losses(weights))
        gaps = rivals[self._right_contest] - self._right
        pull = np.bincount(self._right_contest, share * losing)
        curvature = (gaps.T * (share * losing * (1 - losing))) @ gaps
        curvature += (self._wrong.T * (odds * pull[self._wrong_contest])) @ self._wrong
        curvature -= (rivals.T * pull) @ rivals
        return (share * losing) @ gaps, curvature

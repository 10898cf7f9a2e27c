"""What a fit needs besides its features: the weights of its rows, a prior, and a penalty."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, Codes, Indices, as_sample_weight
from lcc_lib._solvers.problem import Problem
from lcc_lib._solvers.ridge import solve
from lcc_lib.learning.losses import Loss
from lcc_lib.learning.ridge import fit_ridge

FOLDS = 4
LEAST_PENALTY, MOST_PENALTY, PENALTIES = 0.01, 10, 7  # the values of λ·n that are tried


@contextmanager
def all_or_nothing(estimator: object) -> Iterator[None]:
    """A fit that raises, or is interrupted, leaves the estimator as it was."""
    before = dict(vars(estimator))
    try:
        yield
    except BaseException:
        vars(estimator).clear()
        vars(estimator).update(before)
        raise


def as_copies(sample_weight: ArrayLike | None, rows: int) -> Array:
    """How many examples each row stands for. Fractional weights are only relative."""
    weights = as_sample_weight(sample_weight, rows)
    return weights if (weights % 1 == 0).all() else weights / weights[weights > 0].mean()


def median(values: Array, weights: Array) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


@dataclass(frozen=True)
class Task:
    """One column of labels to be fitted, with a positive weight for each row."""

    y: Array
    weights: Array
    loss: Loss

    def unit(self) -> float:
        """λ weighs a squared label against a loss, so its unit is their typical ratio."""
        centre = median(self.y, self.weights)
        losses = self.loss(np.full(len(self.y), centre), self.y)
        squares = (self.y - centre) ** 2
        telling = (losses > 0) & (losses < np.inf) & (squares > 0)
        if self.loss.signed or not telling.any():
            return 1
        return median(losses[telling] / squares[telling], self.weights[telling])

    def best_constant(self) -> float:
        """The constant of least loss. Where there are several, it is the nearest to the median."""
        ones, shares = np.ones((len(self.y), 1)), self.weights / self.weights.sum()
        start = np.array([median(self.y, self.weights)])
        return solve(Problem(ones, self.y, shares, self.loss, 1e-10 * self.unit(), start)).weights[
            0
        ]

    def fit(self, features: Codes, lam: float, prior: Array, share: Array | float = 1) -> Array:
        """The ridge weights, when that `share` of each row is seen."""
        weights = share * self.weights
        return fit_ridge(
            features, self.y, self.loss, lam, prior=prior, sample_weight=weights
        ).weights


def cross_validate(
    X: Array, features: Codes, copies: Array, tasks: list[Task], priors: list[Array]
) -> float:
    """The one λ under which the tasks have the least loss on held-out examples."""
    keys = np.column_stack([*(task.y for task in tasks), X])
    order = np.lexsort(keys.T)
    distinct = 1 + np.count_nonzero(np.diff(keys[order], axis=0).any(axis=1))
    least, most = LEAST_PENALTY / copies.sum(), MOST_PENALTY / distinct
    lams = tasks[0].unit() * np.geomspace(least, most, PENALTIES)
    if copies.sum() < FOLDS:
        return float(lams[0])

    losses = np.zeros((PENALTIES, len(X)))
    for held in _folds(copies, order):
        rows = np.flatnonzero(held)
        for task, prior in zip(tasks, priors, strict=True):
            for i, lam in enumerate(lams):
                predictions = features[rows] @ task.fit(features, lam, prior, share=1 - held)
                losses[i, rows] += (held * task.weights)[rows] * task.loss(
                    predictions, task.y[rows]
                )
    # Each row's losses are compared among themselves, so that an outlier's cannot drown the rest.
    least_losses = np.where(np.isfinite(losses).any(axis=0), losses.min(axis=0), 0)
    return float(lams[(losses - least_losses).sum(axis=1).argmin()])


def _folds(copies: Array, order: Indices) -> Iterator[Array]:
    """The share of each row that a fold holds out, when the examples are dealt round in `order`."""
    ends = np.append(0, copies[order].cumsum())
    for fold in range(FOLDS):
        dealt = ends // FOLDS + (ends % FOLDS - fold).clip(0, 1)
        held = np.empty(len(copies))
        held[order] = np.diff(dealt) / copies[order]
        yield held.clip(0, 1)

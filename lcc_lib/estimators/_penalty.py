"""The choice of λ by cross-validation. Neither the order of the rows nor their units matter."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from lcc_lib._inputs import Array, Codes, Indices
from lcc_lib.estimators._fitting import Task

FOLDS = 4
FIRST, WIDEST = (-4, 2), (-8, 4)  # λ·n is 10^(k/2), for k in a range that may grow to the second


def cross_validate(
    X: Array, features: Codes, copies: Array, tasks: list[Task], priors: list[Array]
) -> float:
    """The one λ under which the tasks have the least loss on held-out examples."""
    keys = np.column_stack([*(task.y for task in tasks), X])
    order = np.lexsort(keys.T)
    changes = np.diff(keys[order], axis=0) != 0
    kinds = np.append(0, changes.any(axis=1).cumsum())  # equal rows are of one kind
    totals = np.bincount(kinds, copies[order])
    unit = tasks[0].unit() * np.median(totals) / totals.sum()

    # Copies of a row stay together, or it would be tested on itself. But where points often recur
    # with other labels, the table is a discrete one, and its copies are separate examples.
    points = 1 + changes[:, len(tasks) :].any(axis=1).sum()
    sizes = copies[order] if points <= 0.8 * len(totals) else copies[order] / totals[kinds]
    if sizes.sum() < FOLDS - 0.5:
        return float(unit * 10 ** (FIRST[0] / 2))
    folds = list(_folds(sizes, order))

    @cache
    def losses(k: int) -> Array:
        lam, found = unit * 10 ** (k / 2), np.zeros(len(X))
        for held in folds:
            rows = np.flatnonzero(held)
            for task, prior in zip(tasks, priors, strict=True):
                predictions = features[rows] @ task.fit(features, lam, prior, share=1 - held)
                found[rows] += (held * task.weights)[rows] * task.loss(predictions, task.y[rows])
        return found

    low, high = FIRST
    while True:
        best = low + _least(np.array([losses(k) for k in range(low, high + 1)]))
        if best == low > WIDEST[0]:
            low -= 1
        elif best == high < WIDEST[1]:
            high += 1
        else:
            return float(unit * 10 ** (best / 2))


def _folds(sizes: Array, order: Indices) -> Iterator[Array]:
    """The share of each row that a fold holds out, when the sizes are dealt round in `order`."""
    ends = np.append(0, sizes.cumsum())
    for fold in range(FOLDS):
        dealt = ends // FOLDS + (ends % FOLDS - fold).clip(0, 1)
        held = np.empty(len(sizes))
        held[order] = np.diff(dealt) / sizes
        yield held.clip(0, 1).round(6)


def _least(losses: Array) -> int:
    """The first row of least sum. Each column starts from zero, so that none drowns the rest."""
    floors = np.where(np.isfinite(losses).any(axis=0), losses.min(axis=0), 0)
    excess = (losses - floors).sum(axis=1)
    return int(np.argmax(excess <= excess.min() + 1e-9 * np.median(floors) * len(floors)))

"""The choice of λ by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from lcc_lib._inputs import Array, Codes
from lcc_lib._solvers.ridge.solve import solve
from lcc_lib.estimators._fitting import Task
from lcc_lib.estimators._validation import Fold

FIRST, WIDEST = (-4, 2), (-8, 4)  # λ·n is 10^(k/2), for k in a range that may grow to the second
TIE = 1e-3  # of a typical loss


@dataclass(frozen=True)
class Rehearsal:
    """A coding that one fold has learned: the features of its rows, and each task's prior."""

    fold: Fold
    anchors: Array
    seen: Array | Codes
    held: Codes
    priors: list[Array]

    def losses(self, tasks: list[Task], lam: float) -> Array:
        """The weighted loss of each row that is held out. If a solver fails, all are infinite."""
        rows, found = np.flatnonzero(self.fold.held), np.zeros(len(self.fold.held))
        for task, prior in zip(tasks, self.priors, strict=True):
            try:  # the fit will be tested, and so needs no certificate
                fit = solve(task.seen_with(self.fold.seen).problem(self.seen, lam, prior))
            except RuntimeError:
                return found + np.inf
            found[rows] += task.loss(self.held @ fit.weights, task.y[rows])
        return self.fold.held * found


def held_losses(rehearsals: list[Rehearsal], tasks: list[Task], lam: float) -> Array:
    return np.sum([each.losses(tasks, lam) for each in rehearsals], axis=0)


def best_lam(
    rehearsals: list[Rehearsal], tasks: list[Task], near: float | None
) -> tuple[float, Array]:
    """The one λ under which the tasks lose least, and its losses. A guess `near` it saves time."""
    unit = tasks[0].unit() / tasks[0].weights.sum()
    losses = cache(lambda k: held_losses(rehearsals, tasks, unit * 10 ** (k / 2)))
    if np.array_equal(*rehearsals[0].fold):  # too few rows to hold any out
        k = FIRST[0]
    elif near is None:
        k = _downhill(losses, *FIRST)
    else:
        k = round(2 * np.log10(near / unit))
        k = _downhill(losses, k, k)
    return float(unit * 10 ** (k / 2)), losses(k)


def _downhill(losses: Callable[[int], Array], low: int, high: int) -> int:
    """The best k in a range, which is widened until the best is not at an end."""
    while True:
        best = low + _least(np.array([losses(k) for k in range(low, high + 1)]))
        if best == low > WIDEST[0]:
            low -= 1
        elif best == high < WIDEST[1]:
            high += 1
        else:
            return best


def _least(losses: Array) -> int:
    """The last row of nearly least sum. Columns start from zero, so that none drowns the rest."""
    floors = np.where(np.isfinite(losses).any(axis=0), losses.min(axis=0), 0)
    excess = (losses - floors).sum(axis=1)
    tie = TIE * np.median(floors[floors > 0]) * np.count_nonzero(floors) if floors.any() else 0
    return int(np.flatnonzero(excess <= excess.min() + tie)[-1])

"""Ways to see the columns of a table. None depends on their units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lcc_lib._inputs import Array

# A wild value lies more than FENCE times the span of the others beyond them, tails aside.
TAIL, FENCE = 0.02, 2.001
KNOTS = 33  # of the ranks
GRAIN = 2.0**-24  # coordinates are rounded to this, so that a change of units breaks no tie


@dataclass(frozen=True)
class View:
    """An increasing map of each column: linear between its `knots`, and level beyond them."""

    knots: list[Array]
    values: list[Array]

    def __call__(self, X: Array) -> Array:
        seen = np.empty(X.shape)
        for j, (knots, values) in enumerate(zip(self.knots, self.values, strict=True)):
            seen[:, j] = np.interp(X[:, j], knots, values)
        return seen

    def centred(self, X: Array) -> Self:
        means = self(X).mean(axis=0)
        return replace(self, values=[each - means[j] for j, each in enumerate(self.values)])

    def standardised(self, X: Array) -> Self:
        deviations = self(X).std(axis=0)
        values = [
            each / deviations[j] if len(each) > 1 else 0 * each
            for j, each in enumerate(self.values)
        ]
        return replace(self, values=values).centred(X)


def rounded(values: Array) -> Array:
    return np.rint(values / GRAIN) * GRAIN


def indicators(X: Array) -> NDArray[np.bool_]:
    """The columns that have at most two values."""
    return ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)


def tame_range(values: Array) -> tuple[float, float]:
    """The least and the greatest of the values that are not wild. Copies of a value count once."""
    values = np.unique(values)
    tail = min(int(np.ceil(TAIL * len(values))), (len(values) - 1) // 2)
    low, high = values[tail], values[-1 - tail]
    # Of three values, each end is judged by the other two.
    below, above = high - low or values[-1] - low, high - low or high - values[0]
    tame = values[(low - FENCE * below <= values) & (values <= high + FENCE * above)]
    return tame[0], tame[-1]


def tame_deviation(values: Array) -> float:
    low, high = tame_range(values)
    return (high - low) * float(np.std((values.clip(low, high) - low) / (high - low or 1)))


def by_range(X: Array) -> View:
    """Each column runs from 0 to 1. Wild values are drawn in to within half of that range."""
    knots, values = [], []
    for column in X.T:
        low, high = tame_range(column)
        knots.append(np.unique([column.min(), low, high, column.max()]))
        values.append(((knots[-1] - low) / (high - low or 1)).clip(-0.5, 1.5))
    return View(knots, values)


def by_rank(X: Array) -> View:
    """A value becomes the share of its column that lies below it, with ties counted by half."""
    knots, values = [], []
    for column in np.sort(X, axis=0).T:
        knots.append(np.unique(column[np.linspace(0, len(X) - 1, KNOTS).astype(int)]))
        below, upto = (np.searchsorted(column, knots[-1], side) for side in ("left", "right"))
        values.append((below + upto) / (2 * len(X)))
    return View(knots, values)

"""How much a model's prediction changes when one column takes another of its values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from lcc_lib._inputs import Array
from lcc_lib._solvers.blocks import progress

PROBES = 400


@dataclass(frozen=True)
class Probes:
    """Some rows of a table, and for each of their cells a pair of values from the same column.

    One of a pair is drawn more often from the tails, so that a rare value is not missed. The
    `weights` undo that.
    """

    rows: Array
    pairs: Array
    weights: Array

    @classmethod
    def of(cls, X: Array, shares: Array, rng: np.random.Generator) -> Self:
        even = (np.arange(PROBES) + 0.5) / PROBES
        levels = np.array([rng.permutation(even), np.sin(np.pi * even / 2) ** 2])
        pairs = [np.quantile(x, levels, weights=shares, method="inverted_cdf") for x in X.T]
        rows = X[rng.choice(len(X), PROBES, p=shares / shares.sum())]
        return cls(rows, np.array(pairs), 1 / np.sum(1 / np.sqrt(levels * (1 - levels)), axis=0))

    def importances(self, predict: Callable[[Array], Array]) -> Array:
        """The mean squared change for each column, scaled to sum to one."""
        changes = []
        for j, pair in enumerate(progress(self.pairs, "columns")):
            rows = np.vstack([self.rows, self.rows])
            rows[:, j] = pair.ravel()
            changes.append(np.subtract(*np.split(predict(rows), 2)))
        sizes = np.abs(changes)
        squares = np.sum((sizes / (sizes.max() or 1)) ** 2, axis=2) @ self.weights
        squares += not squares.any()
        return squares / squares.sum()

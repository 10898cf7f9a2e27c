"""Which rows may test a fit: the one rule by which every estimator makes its choices.

A fit should be tested as it will be used, on rows that it has not seen. So twins are held out
together, and replicates may test one another; `_repeats` tells them apart.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lcc_lib._inputs import Array, Indices
from lcc_lib.estimators._repeats import distinct, repeats
from lcc_lib.estimators._views import rounded

FOLDS, ENOUGH = 4, 450  # a large table needs fewer folds to hold out enough rows
FEW_ROWS = 8


class Fold(NamedTuple):
    """The weight of each row in a fit, and in the test of that fit."""

    seen: Array
    held: Array


def held_rows(folds: list[Fold]) -> tuple[Indices, Array]:
    """The rows that are tested, fold after fold, and their weights."""
    held = np.array([fold.held for fold in folds])
    return held.nonzero()[1], held[held > 0]


@dataclass(frozen=True)
class Examples:
    """The distinct rows of a table, sorted by label.

    A row stands for `counts` separate examples, and has the weight `shares`, which is 1 for a
    typical example. Its `sizes` are the same counts, but with near-duplicates sharing one. Equal
    `points` mark the rows with equal `X`, and equal `units` those that are held out together.
    """

    X: Array
    y: Array
    shares: Array
    counts: Array
    sizes: Array
    points: Indices
    units: Indices

    @classmethod
    def of(cls, X: Array, y: Array, weights: Array, *, classes: bool) -> Self:
        rows, kinds = distinct(np.column_stack([y, X]))
        X, y, shares = X[rows], y[rows], np.bincount(kinds, weights).astype(float)
        counts, sizes, points, units = repeats(X, y, np.bincount(kinds), shares, classes)
        if classes:  # the only example of a class must be seen in every fold
            own = y.astype(int)
            counts = np.where(np.bincount(own, counts)[own] == 1, FOLDS, counts)
        return cls(X, y, _relative(shares, counts), counts, sizes, points, units)

    @property
    def size(self) -> float:
        return round(float(self.sizes.sum()), 6)

    def weighted(self, factors: Array) -> Self:
        return replace(self, shares=_relative(self.shares * factors, self.counts))

    def shuffled(self, rng: np.random.Generator) -> Self:
        """In random order, but with twins side by side, so that a sample has all or none."""
        order = np.argsort(rng.permutation(self.units.max() + 1)[self.units], kind="stable")
        return type(self)(**{name: column[order] for name, column in vars(self).items()})

    def folds(self) -> list[Fold]:
        """The examples are dealt round in the order of their units, and so of their labels."""
        if self._spares_none():
            return [Fold(self.shares, self.shares)]
        cards = np.empty(self.units.max() + 1)
        cards[self.units] = self.counts
        ends = np.append(0, cards.cumsum())
        # One heavy row must not make every choice.
        say = np.minimum(self.shares, self.counts * np.sqrt(len(self.X)))
        found = []
        for fold in range(min(FOLDS, math.ceil(FOLDS * ENOUGH / len(self.X)))):
            dealt = np.diff((ends + (fold + 1) % FOLDS) // FOLDS)
            part = (dealt / cards)[self.units]
            if 0 < part.sum() < len(part):
                found.append(Fold(self.shares * (1 - part), say * part))
        return found or [Fold(self.shares, self.shares)]

    def _spares_none(self) -> bool:
        """A few rows on a line or a grid, or one row for each value of a category."""
        n = len(self.X)
        if n <= FOLDS:
            return True
        if n <= FEW_ROWS and math.prod(len(np.unique(column)) for column in self.X.T) <= 2 * n:
            return True
        if self.points.max() + 1 < n or n > self.X.shape[1] + 1:
            return False
        return bool((np.median(self.X, axis=0) != self.X).sum(axis=1).max() == 1)

    def clearly_less(self, ours: Array, theirs: Array, errors: int = 1) -> bool:
        """Whether one column of weighted losses sums to less, by so many standard `errors`."""
        with np.errstate(invalid="ignore", over="ignore"):
            gains = np.where(ours == theirs, 0, theirs - ours)
            if not np.isfinite(gains).all():
                return bool(np.isinf(ours).sum() < np.isinf(theirs).sum())
        gains /= abs(gains).max() or 1
        variance = np.sum(np.bincount(self.units, gains / np.sqrt(self.counts)) ** 2)
        return bool(gains.sum() > 1.001 * errors * np.sqrt(variance))


def _relative(weights: Array, counts: Array) -> Array:
    """Rounded, so that weights in the same proportions come out the same to the last bit."""
    fractions, powers = np.frexp(weights / np.median(weights / counts))
    return np.ldexp(rounded(fractions), powers)

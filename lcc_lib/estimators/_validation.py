"""Which rows may test a fit: the one rule by which every estimator makes its choices.

A fit should be tested as it will be used, on rows that it has not seen. A row's twin, such as the
same patient entered again, would give its label away, so twins are held out together. But where new
rows will fall on the old points, as with six doses, the rows at a point are replicates, and may
test one another.

Only proportions are read, so nothing depends on the order of the rows, the units of a column, the
scale of the weights, or how many times over the whole table is given.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.twins import MOST_TWINS, twins
from lcc_lib.estimators._views import by_range, indicators, rounded
from lcc_lib.geometry.norms import EUCLIDEAN

FOLDS, ENOUGH = 4, 450  # a large table needs fewer folds to hold out enough rows
FEW_ROWS = 8  # on a line or a grid, so few rows can spare none; and nor can as few as the folds
COMMON = 1 / 20  # a group will recur if it has this share of the rows, or too many to be twins
CHANCE, OFTEN = 0.048, 4  # and so will a point that chance explains, if it has been seen so often
MOST_COPIES = 1000  # of the rarest row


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
        rows, kinds = _distinct(np.column_stack([y, X]))
        X, y, shares = X[rows], y[rows], np.bincount(kinds, weights).astype(float)
        firsts, points = _distinct(X)
        counts = _counts(np.column_stack([y, X]), np.bincount(kinds), shares, points)

        def common(groups: Indices) -> NDArray[np.bool_]:
            large = _totals(groups) >= np.clip(COMMON * len(X), 2, MOST_TWINS + 1)
            # Without most of a class, nothing could be learned of it.
            return large | classes & (2 * _totals(groups, y) > _totals(y))

        loose, close = twins(_places(X[firsts]), EUCLIDEAN)[:, points]
        groups = np.where(common(loose), close, loose)
        recurs = common(groups)
        recurs |= _by_chance(X, points, counts) & (_totals(points, of=counts) >= OFTEN)
        counts[~recurs] = 1
        sizes = np.where(recurs, counts, 1 / _totals(close))

        _, leaders, groups = np.unique(groups, return_index=True, return_inverse=True)
        own = np.where(recurs, np.arange(len(X)), -1)
        _, units = _distinct(np.column_stack([leaders[groups], own]))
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
        if len(self.X) > FEW_ROWS:
            return False
        cells = math.prod(len(np.unique(column)) for column in self.X.T)
        return len(self.X) <= FOLDS or cells <= 2 * len(self.X)

    def clearly_less(self, ours: Array, theirs: Array, errors: int = 1) -> bool:
        """Whether one column of weighted losses sums to less, by so many standard `errors`."""
        with np.errstate(invalid="ignore", over="ignore"):
            gains = np.where(ours == theirs, 0, theirs - ours)
            if not np.isfinite(gains).all():
                return bool(np.isinf(ours).sum() < np.isinf(theirs).sum())
        gains /= abs(gains).max() or 1
        variance = np.sum(np.bincount(self.units, gains / np.sqrt(self.counts)) ** 2)
        return bool(gains.sum() > 1.001 * errors * np.sqrt(variance))


def _distinct(table: Array) -> tuple[Indices, Indices]:
    """A row of each kind, in sorted order, and the kind of every row."""
    _, rows, kinds = np.unique(table, axis=0, return_index=True, return_inverse=True)
    return rows, kinds.ravel()


def _places(X: Array) -> Array:
    """Standardised, but for indicators, which would make twins of all the rows in a category."""
    places = by_range(X).standardised(X)(X)
    marks = indicators(X)
    places[:, marks] = (places[:, marks] > 0) / 4
    return rounded(places)


def _totals(*keys: Array | Indices, of: Array | None = None) -> Array:
    """For each row, the number of rows that have the same keys, or their sum `of` some values."""
    _, kinds = _distinct(np.column_stack(keys))
    return np.bincount(kinds, of)[kinds].astype(float)


def _by_chance(table: Array, kinds: Indices, counts: Array) -> NDArray[np.bool_]:
    """The rows that independent columns would give with at least `CHANCE` of their frequency.

    A cell of a grid is one, and so is a category. A patient, with ten measurements, is not.
    """
    shares = counts / counts.sum()
    logs = -np.log(np.bincount(kinds, shares)[kinds])
    for column in table.T:
        values = np.unique(column, return_inverse=True)[1]
        logs += np.log(np.bincount(values, shares)[values])
    return logs >= np.log(CHANCE)


def _counts(table: Array, copies: Indices, weights: Array, points: Indices) -> Array:
    """Copies of a row are separate examples only where chance explains them, label and all.

    Weights are taken for copies only in a table of frequencies: one that lists each row once, and
    some point with two labels. The counts are the least whole numbers in the right proportions.
    """
    tallied = copies.min() == copies.max() and points.max() + 1 < len(points)
    ratios = weights / weights.min() if tallied else copies / copies.min()
    kinds = np.unique(ratios)
    for least in range(1, MOST_COPIES + 1):
        if np.allclose(least * kinds, np.rint(least * kinds), rtol=1e-9, atol=0):
            break
    counts = np.rint(least * ratios).clip(max=1e12)
    return np.where(_by_chance(table, np.arange(len(table)), counts), counts, 1)


def _relative(weights: Array, counts: Array) -> Array:
    """Rounded, so that weights in the same proportions come out the same to the last bit."""
    fractions, powers = np.frexp(weights / np.median(weights / counts))
    return np.ldexp(rounded(fractions), powers)

"""Whether rows that are alike are separate examples, or one example seen again.

A row's twin, such as the same patient entered again, would give its label away. But where new rows
will fall on the old points, as with six doses, those points *recur*, and their rows are replicates.

Only proportions are read, so nothing depends on the order of the rows, the units of a column, the
scale of the weights, or whether the whole table is given twice. The one exception is a table that
repeats its points ten times or more, which is taken to list all that there are.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.twins import MOST_TWINS, twins
from lcc_lib.estimators._views import by_range, indicators, rounded
from lcc_lib.geometry.norms import EUCLIDEAN

COMMON = 1 / 20  # a group will recur if it has this share of the rows, or too many to be twins
CHANCE, OFTEN = 0.048, 4  # and so will a point that chance explains, if it has been seen so often
LISTED = 10  # and so will all the points, if nearly every row repeats its point so often
MOST_COPIES = 1000  # of the rarest row


class Repeats(NamedTuple):
    """Each is as in :class:`Examples`."""

    counts: Array
    sizes: Array
    points: Indices
    units: Indices


def repeats(X: Array, y: Array, copies: Indices, weights: Array, classes: bool) -> Repeats:
    """The rows are distinct. The table held so many `copies` of each, of total `weights`."""
    firsts, points = distinct(X)
    counts = _counts(X, y, copies, weights, points)

    def common(groups: Indices) -> NDArray[np.bool_]:
        large = _totals(groups) >= np.clip(COMMON * len(X), 2, MOST_TWINS + 1)
        # Without most of a class, nothing could be learned of it.
        return large | classes & (2 * _totals(groups, y) > _totals(y))

    loose, close = twins(_places(X[firsts]), EUCLIDEAN)[:, points]
    groups = np.where(common(loose), close, loose)
    recurs = common(groups)
    recurs |= _by_chance(X, points, counts) & (_totals(points, of=counts) >= OFTEN)
    counts[~recurs] = 1
    listed = _totals(points, of=copies) >= LISTED
    if np.average(listed, weights=copies) >= 0.9:  # a catalogue, whose items come up again
        counts = np.where(listed & ~recurs, copies, counts)
        recurs |= listed
    sizes = np.where(recurs, counts, 1 / _totals(close))

    _, leaders, groups = np.unique(groups, return_index=True, return_inverse=True)
    own = np.where(recurs, np.arange(len(X)), -1)
    return Repeats(counts, sizes, points, distinct(np.column_stack([leaders[groups], own]))[1])


def distinct(table: Array) -> tuple[Indices, Indices]:
    """A row of each kind, in sorted order, and the kind of every row."""
    _, rows, kinds = np.unique(table, axis=0, return_index=True, return_inverse=True)
    return rows, kinds.ravel()


def _places(X: Array) -> Array:
    """Standardised, but for indicators, which would make twins of all the rows in a category."""
    places = by_range(X).standardised(X)(X)
    marks = indicators(X)
    places[:, marks] = (places[:, marks] > 0) / 4
    return rounded(places)


def _totals(*keys: Array | Indices, of: Array | Indices | None = None) -> Array:
    """For each row, the number of rows that have the same keys, or their sum `of` some values."""
    _, kinds = distinct(np.column_stack(keys))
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


def _counts(X: Array, y: Array, copies: Indices, weights: Array, points: Indices) -> Array:
    """Copies of a row are separate examples only where chance explains them.

    It must explain their label too, unless they are many. Weights are taken for copies only in a
    table of frequencies: one that lists each row once, and some point with two labels. The counts
    are the least whole numbers in the right proportions.
    """
    tallied = copies.min() == copies.max() and points.max() + 1 < len(points)
    ratios = weights / weights.min() if tallied else copies / copies.min()
    kinds = np.unique(ratios)
    for least in range(1, MOST_COPIES + 1):
        if np.allclose(least * kinds, np.rint(least * kinds), rtol=1e-9, atol=0):
            break
    counts = np.rint(least * ratios).clip(max=1e12)
    for column in X.T:  # a measurement that is often unique does not repeat by chance
        seen = np.bincount(np.unique(column, return_inverse=True)[1], counts)
        if np.sum(seen == 1) > counts.sum() / 4:
            return np.ones(len(X))
    separate = _by_chance(np.column_stack([y, X]), np.arange(len(X)), counts)
    if not tallied:
        separate |= _by_chance(X, points, counts) & (counts >= OFTEN)
    return np.where(separate, counts, 1)

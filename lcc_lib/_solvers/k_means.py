"""A weighted k-means start, which depends neither on the order of the rows nor on the threads.

A row of weight k counts as k copies of it. scikit-learn's ``KMeans`` promises none
of this, and its OpenMP threads hang in a forked child.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.neighbors import Metric, nearest

SAMPLE = 4096  # the seeds come from this many rows, or from four for each if that is more
GREEDY, TRIALS = 256, 8  # each of the first so many seeds is the best of so many candidates
STEPS = 10


def k_means(X: Array, weights: Array, count: int, norm: Metric, rng: np.random.Generator) -> Array:
    """`count` centres, or fewer if there are no more distinct rows. `norm` is the Euclidean one."""
    order = np.lexsort(X.T)
    rows, copies = _thin(weights[order], max(SAMPLE, 4 * count))
    seeds = _seeds(X[order[rows]], copies, count, norm, rng)
    return lloyd(X, weights, seeds, lambda centres: nearest(X, centres, norm)[:, 0], STEPS)


def lloyd(
    X: Array, weights: Array, centres: Array, cells_of: Callable[[Array], Indices], steps: int
) -> Array:
    """Move each of the `centres`, in place, to the mean of its cell, at most `steps` times."""
    cells = np.full(len(X), -1)
    for _ in range(steps):
        before, cells = cells, cells_of(centres)
        if (cells == before).all():
            break
        members = sparse.csr_array((weights, (cells, np.arange(len(X)))), (len(centres), len(X)))
        masses = members.sum(axis=1)[:, None]
        centres += members @ (X - centres[cells]) / np.where(masses > 0, masses, 1)
    return centres


def _thin(weights: Array, size: int) -> tuple[Indices, Array]:
    """At most `size` rows, evenly spaced in cumulative weight, and their new weights."""
    if len(weights) <= size:
        return np.arange(len(weights)), weights
    rows, copies = np.unique(_at(weights, (np.arange(size) + 0.5) / size), return_counts=True)
    return rows, copies.astype(float)


def _at(weights: Array, fractions: Array) -> Indices:
    """The rows at which the running total of `weights` passes these fractions of the whole."""
    totals = np.cumsum(weights)
    return np.searchsorted(totals / totals[-1], fractions, side="right")


def _seeds(X: Array, weights: Array, count: int, norm: Metric, rng: np.random.Generator) -> Array:
    """k-means++: a row is drawn in proportion to its squared distance from the seeds so far."""
    from lcc_lib._solvers.distances import squared_distances

    X, seeds = np.ascontiguousarray(X), _at(weights, rng.random(1))
    squares = squared_distances(X[seeds], X)[0]
    while len(seeds) < count and (chances := weights * squares).any():
        if len(seeds) < GREEDY:
            drawn = _at(chances, rng.random(TRIALS))
            after = np.minimum(squares, squared_distances(X[drawn], X))
            totals = np.einsum("tn,n->t", after, weights)
            best = np.argmax(totals <= totals.min() * (1 + 1e-6))  # rounding must break no tie
            new, squares = drawn[[best]], after[best]
        else:  # one at a time, thousands of seeds would take longer than all the rest
            drawn = _at(chances, rng.random(min(len(seeds) // 4, count - len(seeds))))
            new = drawn[np.unique(X[drawn], axis=0, return_index=True)[1]]
            offsets = X - X[new[nearest(X, X[new], norm)[:, 0]]]
            squares = np.minimum(squares, np.einsum("nd,nd->n", offsets, offsets))
        seeds = np.append(seeds, new)
    return X[seeds]

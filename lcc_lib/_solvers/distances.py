"""Two jobs on squared distances, at which NumPy and SciPy take several times as long."""

import numpy as np

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.kernels import kernel


@kernel(reorder_sums=True)
def squared_distances(centres: Array, X: Array) -> Array:
    """A row for each of a few centres, and a column for each point."""
    squares = np.empty((len(centres), len(X)))
    for i in range(len(X)):
        for v in range(len(centres)):
            point, centre, total = X[i], centres[v], 0.0
            for j in range(len(point)):
                total += (point[j] - centre[j]) ** 2
            squares[v, i] = total
    return squares


@kernel(reorder_sums=True)
def nearest_few(X: Array, anchors: Array, k: int) -> tuple[Indices, Array]:
    """For each point, `k` anchors and their squared distances. Rounding may decide the last one."""
    near, squares = np.zeros((len(X), k), np.intp), np.zeros((len(X), k))
    products, halves, least = X @ anchors.T, (anchors**2).sum(axis=1) / 2, np.empty(k)
    for i in range(len(X)):
        least.fill(np.inf)
        found, row = near[i], products[i]
        for v in range(len(anchors)):
            score = halves[v] - row[v]
            if score < least[k - 1]:
                place = min(v, k - 1)
                while place and least[place - 1] > score:
                    least[place], found[place] = least[place - 1], found[place - 1]
                    place -= 1
                least[place], found[place] = score, v
        for a in range(k):
            point, anchor, total = X[i], anchors[found[a]], 0.0
            for j in range(len(point)):
                total += (point[j] - anchor[j]) ** 2
            squares[i, a] = total
    return near, squares

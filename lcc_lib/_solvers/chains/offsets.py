"""Products with the features γ_v(x)·(x − v), which are too many to store.

`users` holds the codes by columns, as the three arrays of a CSC matrix with sorted rows. Weights
have the shape (anchors, outputs, coordinates).
"""

import numpy as np

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.kernels import kernel

Users = tuple[Indices, Indices, Array]
BATCH = 128  # rows whose features are made at once, so that they stay in the cache


@kernel()
def block(users: Users, X: Array, anchor: Array, start: int, end: int) -> tuple[Indices, Array]:
    """Some of the rows that use an anchor, and their features there."""
    _, rows, codes = users
    own, weights = rows[start : min(end, start + BATCH)], codes[start:]
    features = np.empty((len(own), len(anchor)))
    for a in range(len(own)):
        point, weight, row = X[own[a]], weights[a], features[a]
        for k in range(len(anchor)):
            row[k] = weight * (point[k] - anchor[k])
    return own, features


@kernel(reorder_sums=True)
def predictions(users: Users, X: Array, anchors: Array, weights: Array) -> Array:
    """The features times the weights."""
    starts, found = users[0], np.zeros((len(X), weights.shape[1]))
    for v in range(len(anchors)):
        for start in range(starts[v], starts[v + 1], BATCH):
            own, features = block(users, X, anchors[v], start, starts[v + 1])
            parts = features @ weights[v].T
            for a in range(len(own)):
                for output in range(weights.shape[1]):
                    found[own[a], output] += parts[a, output]
    return found


@kernel(reorder_sums=True)
def combination(users: Users, X: Array, anchors: Array, factors: Array) -> Array:
    """The transposed features times `factors`, which has a row for each point."""
    starts, found = users[0], np.zeros((len(anchors), factors.shape[1], X.shape[1]))
    for v in range(len(anchors)):
        for start in range(starts[v], starts[v + 1], BATCH):
            own, features = block(users, X, anchors[v], start, starts[v + 1])
            found[v] += factors[own].T @ features
    return found


@kernel(reorder_sums=True)
def half_products(users: Users, X: Array, anchors: Array) -> Array:
    """One for each code: (x − v)·(y − v) is x·y less one of these for each of x and y."""
    starts, rows, _ = users
    halves = np.empty(len(rows))
    for v in range(len(anchors)):
        for a in range(starts[v], starts[v + 1]):
            point, anchor, total = X[rows[a]], anchors[v], 0.0
            for k in range(len(point)):
                total += (point[k] - anchor[k] / 2) * anchor[k]
            halves[a] = total
    return halves


@kernel(reorder_sums=True)
def inner_products(users: Users, X: Array, anchors: Array, products: Array) -> Array:
    """The lower triangle of the features times their transpose, written over that of XXᵀ.

    It finishes a row at a time, so that the sums stay in the cache. The codes of a popular anchor
    are written out with their zeros, since a loop with no indices is vectorised.
    """
    starts, rows, codes = users
    halves, popular = half_products(users, X, anchors), np.diff(starts) > len(X) / 4
    slots, dense = np.cumsum(popular) - 1, np.zeros((popular.sum(), 2, len(X)))
    for slot, u in enumerate(np.flatnonzero(popular)):
        for a in range(starts[u], starts[u + 1]):
            dense[slot, 0, rows[a]], dense[slot, 1, rows[a]] = codes[a], halves[a]

    places, row = starts[:-1].copy(), np.empty(len(X))  # each anchor's first user that is to come
    for i in range(len(X)):
        plain = products[i]
        row[: i + 1] = 0
        for v in range(len(anchors)):
            a = places[v]
            if a == starts[v + 1] or rows[a] != i:
                continue
            places[v] += 1
            code, half = codes[a], halves[a]
            if popular[v]:
                weights, shifts = dense[slots[v], 0], dense[slots[v], 1]
                for j in range(i + 1):
                    row[j] += code * weights[j] * (plain[j] - half - shifts[j])
            else:
                for b in range(np.uintp(starts[v]), np.uintp(a + 1)):
                    other = np.uintp(rows[b])
                    row[other] += code * codes[b] * (plain[other] - half - halves[b])
        for j in range(i + 1):
            plain[j] = row[j]
    return products


@kernel()
def scaled_part(gram: Array, rows: Indices, scales: Array, part: Array) -> None:
    """Put in `part` some increasing rows and columns of a lower triangle, each times its scale."""
    for a in range(len(rows)):
        source, target, scale = gram[rows[a]], part[a], scales[a]
        for b in range(a + 1):
            target[b] = scale * scales[b] * source[np.uintp(rows[b])]

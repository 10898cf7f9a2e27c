"""The weights on a point's neighbours that sum to one and reconstruct it best."""

import numpy as np

from lcc_lib._inputs import ROUNDING, Array, Codes, Indices
from lcc_lib._solvers.codes.rows import stack_rows, sum_exactly_to_one
from lcc_lib._solvers.kernels import kernel
from lcc_lib._solvers.neighbors import Metric, Search

GRAM_REG = 1e-6  # the Gram matrix loses a factor 1/reg of accuracy; below this, use the SVD
GRAM_ORDER = 256  # with more neighbours than this, and than coordinates, the SVD is also smaller
CACHED = 2**16  # numbers in half a MiB, which stay in the cache


def code_block(search: Search, reg: float, factor: Array | None, X: Array) -> Codes:
    """A row of offsets times `factor` has its Euclidean length. None stands for the identity."""
    columns, (k, d) = search(X), (search.k, X.shape[1])
    if reg >= GRAM_REG and k <= max(GRAM_ORDER, d):
        points = np.ascontiguousarray(X)  # one layout, so that numba compiles one version
        weights = _by_gram_matrix(points, search.anchors, columns, reg, factor)
    else:
        weights, step = np.empty(columns.shape), max(1, CACHED // (k * d))
        for rows in (slice(i, i + step) for i in range(0, len(X), step)):
            weights[rows] = _by_svd(X[rows], search.anchors[columns[rows]], reg, search.norm)
    return stack_rows(columns, sum_exactly_to_one(weights), len(search.anchors))


@kernel()
def _by_gram_matrix(
    X: Array, anchors: Array, columns: Indices, reg: float, factor: Array | None
) -> Array:
    (n, k), d = columns.shape, X.shape[1]
    weights, offsets, gram = np.ones((n, k)), np.empty((k, d)), np.empty((k, k))
    for i in range(n):
        # Offsets from x, never coordinates: this is what makes the codes shift invariant.
        for a in range(k):
            v = columns[i, a]
            for j in range(d):
                offsets[a, j] = anchors[v, j] - X[i, j]
        _fill_gram(offsets if factor is None else offsets @ factor, gram)
        _solve(gram, reg, weights[i])
        total = weights[i].sum()
        for a in range(k):
            weights[i, a] /= total
    return weights


@kernel(reorder_sums=True)
def _fill_gram(rows: Array, gram: Array) -> None:
    """The lower triangle, scaled to unit trace. Threads would queue for so small a call of BLAS."""
    trace = 0.0
    for a in range(len(rows)):
        for c in range(a + 1):
            total = 0.0
            for j in range(rows.shape[1]):
                total += rows[a, j] * rows[c, j]
            gram[a, c] = total
        trace += gram[a, a]
    if trace > 0:
        for a in range(len(rows)):
            for c in range(a + 1):
                gram[a, c] /= trace


@kernel(reorder_sums=True)
def _solve(gram: Array, reg: float, b: Array) -> None:
    """Overwrite `b` with (gram + reg·Id)⁻¹b, and `gram` with the Cholesky factor."""
    L = gram
    for a in range(len(b)):
        for c in range(a + 1):
            total = gram[a, c]
            for e in range(c):
                total -= L[a, e] * L[c, e]
            L[a, c] = total / L[c, c] if c < a else np.sqrt(total + reg)
        for c in range(a):
            b[a] -= L[a, c] * b[c]
        b[a] /= L[a, a]
    for a in range(len(b) - 1, -1, -1):
        b[a] /= L[a, a]
        for c in range(a):
            b[c] -= L[a, c] * b[a]


def _by_svd(X: Array, near: Array, reg: float, norm: Metric) -> Array:
    """Write γ = 1/k + z. With the anchors measured from their mean, the best z sums to zero."""
    _, k, d = near.shape
    edges = norm.coordinates(near - near[:, :1])
    offsets = norm.coordinates(near - X[:, None])
    U, s, Vt = np.linalg.svd(edges - edges.mean(axis=1, keepdims=True), full_matrices=False)
    # The offsets count too: weights beyond 1/ROUNDING could not sum to one.
    noise = ROUNDING * (_size(norm.coordinates(near)) + max(k, d) * (_size(edges) + _size(offsets)))
    real = s > noise
    gain = real * s / np.where(real, s**2 + reg * _size(offsets) ** 2, 1).clip(min=1e-300)
    z = np.einsum("nkr,nr->nk", U, gain * np.einsum("nrd,nd->nr", Vt, -offsets.mean(axis=1)))
    return 1 / k + (z - z.mean(axis=1, keepdims=True))


def _size(matrices: Array) -> Array:
    return np.linalg.norm(matrices, axis=(1, 2))[:, None]

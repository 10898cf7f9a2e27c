"""Codes that use the anchors nearest to each point."""

from functools import partial

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lcc_lib._inputs import (
    ROUNDING,
    Array,
    Codes,
    Indices,
    as_array,
    as_count,
    as_nonnegative,
    as_points_and_anchors,
    as_vector,
)
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.neighbors import Search, nearest, neighbor_search
from lcc_lib._solvers.rows import stack_rows, sum_exactly_to_one
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm

CACHED = 2**16  # numbers in half a MiB
GRAM_REG = 1e-6  # the Gram matrix loses a factor 1/reg of accuracy; below this, use the SVD


def hat_codes(x: ArrayLike, anchors: ArrayLike) -> Codes:
    """Code points on a line by the anchors on either side, as linear interpolation does.

    Both arguments are vectors or single columns. The anchors are distinct, in any order. Beyond
    the outermost anchor, all the weight is on that anchor.

    >>> hat_codes([0.25], [0, 1, 2]).toarray()
    array([[0.75, 0.25, 0.  ]])
    """
    x, anchors = _on_a_line(x, "x"), _on_a_line(anchors, "anchors")
    order = np.argsort(anchors)
    knots = anchors[order]
    if not np.diff(knots).all():
        raise ValueError("anchors must be distinct")
    right = np.searchsorted(knots, x).clip(max=len(knots) - 1)
    left = (right - 1).clip(min=0)
    width = np.where(right > left, knots[right] - knots[left], 1)
    t = (x - knots[left]).clip(0, width) / width * (right > left)
    rows = order[np.column_stack([left, right])], np.column_stack([1 - t, t])
    return stack_rows([rows], len(anchors))


def nearest_codes(X: ArrayLike, anchors: ArrayLike, *, norm: Norm = EUCLIDEAN) -> Codes:
    """Give each point the weight 1 on its nearest anchor.

    >>> nearest_codes([[0.25]], [[0], [1]]).toarray()
    array([[1., 0.]])
    """
    X, anchors = as_points_and_anchors(X, anchors)
    columns = nearest(X, anchors, as_norm(norm))
    return stack_rows([(columns, np.ones(columns.shape))], len(anchors))


def neighbor_codes(
    X: ArrayLike, anchors: ArrayLike, k: int, *, reg: float = 1e-3, norm: Norm = EUCLIDEAN
) -> Codes:
    """Reconstruct each point from its `k` nearest anchors, with weights that sum to one.

    The weights minimise ‖x − γ(x)‖² + `reg`·Σ‖v − x‖²·‖γ‖². With ``reg=0`` they are the exact
    minimiser of least norm, where a direction in which the anchors differ by no more than the
    rounding of their coordinates, or of their offsets from x, counts as no direction. Ties among
    neighbours are broken the same way on every run. `norm` is Euclidean or an A-norm.

    >>> neighbor_codes([[0.5, 1]], [[0, 0], [0, 0], [1, 0]], 3, reg=0).toarray()
    array([[0.25, 0.25, 0.5 ]])
    """
    X, anchors = as_points_and_anchors(X, anchors)
    k, reg = as_count(k, "k"), as_nonnegative(reg, "reg")
    if k > len(anchors):
        raise ValueError(f"k = {k} exceeds the number of anchors, {len(anchors)}")
    search = neighbor_search(anchors, k, as_norm(norm, inner_product=True))
    cost = search.cost + 16 * k
    return stack_rows(by_blocks(partial(_code_block, search, reg), X, cost=cost), len(anchors))


def _code_block(search: Search, reg: float, X: Array) -> tuple[Indices, Array]:
    columns = search(X)
    solve = _by_gram_matrix if reg >= GRAM_REG else _by_svd
    # The search likes long blocks. The offsets are quicker in short ones, which stay in the cache.
    step = max(1, CACHED // (search.k * (search.k + X.shape[1])))
    pieces = (slice(i, i + step) for i in range(0, len(X), step))
    weights = [solve(X[rows], search.anchors[columns[rows]], reg, search.norm) for rows in pieces]
    return columns, sum_exactly_to_one(np.concatenate(weights))


def _by_gram_matrix(X: Array, near: Array, reg: float, norm: Norm) -> Array:
    # Offsets from x, never coordinates: this is what makes the codes shift invariant.
    offsets = norm.coordinates(np.subtract(near, X[:, None], out=near))
    gram = offsets @ offsets.swapaxes(1, 2)
    trace = np.einsum("nkk->n", gram)
    gram /= np.where(trace > 0, trace, 1)[:, None, None]
    np.einsum("nkk->nk", gram)[:] += reg
    weights = np.linalg.solve(gram, np.ones(near.shape[1]))
    return weights / weights.sum(axis=1, keepdims=True)


def _by_svd(X: Array, near: Array, reg: float, norm: Norm) -> Array:
    """Write γ = 1/k + Nz, with N an orthonormal basis of the zero-sum vectors, and solve for z."""
    _, k, d = near.shape
    basis = scipy.linalg.helmert(k)
    edges = norm.coordinates(near - near[:, :1])
    offsets = norm.coordinates(near - X[:, None])
    U, s, Vt = np.linalg.svd(basis @ edges, full_matrices=False)
    # The offsets count too: weights beyond 1/ROUNDING could not sum to one.
    noise = ROUNDING * (_size(norm.coordinates(near)) + max(k, d) * (_size(edges) + _size(offsets)))
    real = s > noise
    gain = real * s / np.where(real, s**2 + reg * _size(offsets) ** 2, 1).clip(min=1e-300)
    z = np.einsum("nkr,nr->nk", U, gain * np.einsum("nrd,nd->nr", Vt, -offsets.mean(axis=1)))
    return 1 / k + z @ basis


def _size(matrices: Array) -> Array:
    return np.linalg.norm(matrices, axis=(1, 2))[:, None]


def _on_a_line(values: ArrayLike, name: str) -> Array:
    array = as_array(values, name)
    return as_vector(array[:, 0] if array.shape[1:] == (1,) else array, name)

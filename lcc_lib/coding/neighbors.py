"""Codes that use the anchors nearest to each point."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import (
    Array,
    Codes,
    as_array,
    as_count,
    as_nonnegative,
    as_points_and_anchors,
    as_vector,
    refuse_tiny,
)
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.codes.rows import stack_rows
from lcc_lib._solvers.neighbors import nearest, neighbor_search
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm


def hat_codes(x: ArrayLike, anchors: ArrayLike) -> Codes:
    """Code points on a line by the anchors on either side, as linear interpolation does.

    Beyond the outermost anchor, all the weight is on that anchor.

    Parameters
    ----------
    x : array of shape (n,) or (n, 1)
        The points.
    anchors : array of shape (K,) or (K, 1)
        The anchors, in any order.

    Returns
    -------
    codes : sparse array of shape (n, K)
        At most two weights for each point.

    Raises
    ------
    ValueError
        If two anchors are equal.

    References
    ----------
    They are the first example of :prf:ref:`def-coding`.

    Examples
    --------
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
    return stack_rows(*rows, len(anchors))


def nearest_codes(X: ArrayLike, anchors: ArrayLike, *, norm: Norm = EUCLIDEAN) -> Codes:
    """Give each point the weight 1 on its nearest anchor.

    Ties are broken the same way on every run.

    Parameters
    ----------
    X : array of shape (n, d)
        The points.
    anchors : array of shape (K, d)
        The anchors.
    norm : :class:`Norm`, default EUCLIDEAN
        The norm in which distance is measured.

    Returns
    -------
    codes : sparse array of shape (n, K)
        One weight for each point, so ``codes.indices`` lists the nearest anchors.

    Raises
    ------
    ValueError
        If `X` and `anchors` differ in their columns.

    References
    ----------
    They are the codes of :prf:ref:`prop-unlabelled`.

    Examples
    --------
    >>> nearest_codes([[0.25]], [[0], [1]]).toarray()
    array([[1., 0.]])
    """
    X, anchors = as_points_and_anchors(X, anchors)
    columns = nearest(X, anchors, as_norm(norm))
    return stack_rows(columns, np.ones(columns.shape), len(anchors))


def neighbor_codes(
    X: ArrayLike, anchors: ArrayLike, k: int, *, reg: float = 1e-3, norm: Norm = EUCLIDEAN
) -> Codes:
    """Reconstruct each point from its `k` nearest anchors, with weights that sum to one.

    The weights minimise ‖x − γ(x)‖² + `reg`·Σ‖v − x‖²·‖γ‖². Ties among neighbours are broken the
    same way on every run. The first call compiles a kernel, as that of :func:`sparse_codes` does.

    Parameters
    ----------
    X : array of shape (n, d)
        The points.
    anchors : array of shape (K, d)
        The anchors.
    k : int
        How many anchors each code uses.
    reg : float, default 0.001
        The penalty on long codes. With 0 the weights are the exact minimiser of least norm. A
        direction in which the anchors differ by no more than the rounding of their coordinates, or
        of their offsets from x, then counts as no direction.
    norm : :class:`Norm`, default EUCLIDEAN
        The Euclidean norm, or a :class:`QuadraticNorm`.

    Returns
    -------
    codes : sparse array of shape (n, K)
        At most `k` weights for each point.

    Raises
    ------
    ValueError
        If `k` exceeds the number of anchors, or `norm` has no inner product.

    References
    ----------
    They are derived in :numref:`Chapter %s <ch-codings>`, where `reg` is τ.

    Examples
    --------
    >>> neighbor_codes([[0.5, 1]], [[0, 0], [0, 0], [1, 0]], 3, reg=0).toarray()
    array([[0.25, 0.25, 0.5 ]])
    """
    X, anchors = as_points_and_anchors(X, anchors)
    refuse_tiny("X and anchors", X, anchors)
    k, reg = as_count(k, "k"), as_nonnegative(reg, "reg")
    if k > len(anchors):
        raise ValueError(f"k = {k} exceeds the number of anchors, {len(anchors)}")
    norm = as_norm(norm, inner_product=True)
    from lcc_lib._solvers.codes.affine import code_block

    search = neighbor_search(np.ascontiguousarray(anchors), k, norm)
    factor = None if norm == EUCLIDEAN else norm.coordinates(np.eye(X.shape[1]))
    job = partial(code_block, search, reg, factor)
    blocks = by_blocks(job, X, cost=search.cost + 8 * k, label="blocks of rows")
    return sparse.vstack(blocks, format="csr")


def _on_a_line(values: ArrayLike, name: str) -> Array:
    array = as_array(values, name)
    return as_vector(array[:, 0] if array.shape[1:] == (1,) else array, name)

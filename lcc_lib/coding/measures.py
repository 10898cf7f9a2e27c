"""How large a coding is, and how local."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import (
    ROUNDING,
    Array,
    Codes,
    CodesLike,
    as_codes,
    as_exponent,
    as_nonnegative,
    as_points_and_anchors,
)
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm


def coding_norm(codes: CodesLike) -> Array:
    """The Euclidean length ‖x‖_γ of each point's code.

    Parameters
    ----------
    codes : sparse or dense array of shape (n, K)
        The code of each point.

    Returns
    -------
    array of shape (n,)
        The lengths.

    References
    ----------
    It is the coding norm of :prf:ref:`def-coding`.

    Examples
    --------
    >>> coding_norm([[1, 0], [4, -3]])
    array([1., 5.])
    """
    return np.sqrt(as_codes(codes).power(2).sum(axis=1))


def localization(
    X: ArrayLike,
    anchors: ArrayLike,
    codes: CodesLike,
    alpha: float,
    beta: float,
    p: float,
    *,
    norm: Norm = EUCLIDEAN,
) -> Array:
    """The bound α·residual + β·spread on the linearization error at each point.

    Parameters
    ----------
    X : array of shape (n, d)
        The points, one in each row.
    anchors : array of shape (K, d)
        The anchors, one in each row.
    codes : sparse or dense array of shape (n, K)
        The code of each point.
    alpha, beta : float
        The smoothness constants, zero or more.
    p : float
        The smoothness exponent, in (0, 1].
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    array of shape (n,)
        The bounds. Their mean over a sample estimates the localization measure Q.

    Raises
    ------
    ValueError
        If the shapes do not agree, or `X` and `anchors` are tables with their columns in different
        orders.

    References
    ----------
    It is the right side of :prf:ref:`lem-linearization`, whose expectation is the Q of
    :prf:ref:`def-localization`.

    Examples
    --------
    >>> localization([[0.5]], [[0], [1]], [[0.5, 0.5]], alpha=1, beta=2, p=1)
    array([0.5])
    """
    alpha, beta = as_nonnegative(alpha, "alpha"), as_nonnegative(beta, "beta")
    residual, spread = localization_terms(X, anchors, codes, p, norm=norm)
    return alpha * residual + beta * spread


def localization_terms(
    X: ArrayLike, anchors: ArrayLike, codes: CodesLike, p: float = 1, *, norm: Norm = EUCLIDEAN
) -> tuple[Array, Array]:
    """The residual and the spread of each point.

    A row of `codes` that sums to one up to rounding is taken to sum to one. Other rows are measured
    as they stand, though no theorem applies to them.

    Parameters
    ----------
    X : array of shape (n, d)
        The points, one in each row.
    anchors : array of shape (K, d)
        The anchors, one in each row.
    codes : sparse or dense array of shape (n, K)
        The code of each point.
    p : float, default 1
        The smoothness exponent, in (0, 1].
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    residual : array of shape (n,)
        The distance ‖x − γ(x)‖ from each point to its reconstruction.
    spread : array of shape (n,)
        The sum over the anchors of ``|γ_v|·‖v − γ(x)‖^(1+p)``.

    Raises
    ------
    ValueError
        If the shapes do not agree, or `X` and `anchors` are tables with their columns in different
        orders.

    References
    ----------
    They are the two terms of :prf:ref:`lem-linearization`.

    Examples
    --------
    >>> localization_terms([[0.5]], [[0], [1]], [[0.5, 0.5]])
    (array([0.]), array([0.25]))
    """
    X, anchors = as_points_and_anchors(X, anchors)
    codes = as_codes(codes, (len(X), len(anchors)))
    job = partial(_terms, anchors, as_exponent(p), as_norm(norm))
    cost = int(np.diff(codes.indptr).max()) * X.shape[1]
    residual, spread = np.concatenate(by_blocks(job, X, codes, cost=cost), axis=1)
    return residual, spread


def _terms(anchors: Array, p: float, norm: Norm, X: Array, codes: Codes) -> Array:
    counts = np.diff(codes.indptr)
    point = np.repeat(np.arange(len(X)), counts)
    weigh = sparse.csr_array((codes.data, np.arange(codes.nnz), codes.indptr), (len(X), codes.nnz))
    defect = codes.sum(axis=1) - 1
    defect[abs(defect) <= counts * ROUNDING * abs(codes).sum(axis=1)] = 0
    # Everything is measured from x, so that no digits are lost far from the origin.
    offsets = anchors[codes.indices] - X[point]
    miss = weigh @ offsets + defect[:, None] * X
    return np.array([norm(miss), abs(weigh) @ norm(offsets - miss[point]) ** (1 + p)])

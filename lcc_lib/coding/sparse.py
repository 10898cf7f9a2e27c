"""Codes that choose their own anchors, by minimising a convex stand-in for Q."""

from numpy.typing import ArrayLike

from lcc_lib._inputs import Codes, as_nonnegative, as_points_and_anchors
from lcc_lib.coding.neighbors import neighbor_codes


def sparse_codes(X: ArrayLike, anchors: ArrayLike, mu: float) -> Codes:
    """Minimise ``‖x − γ(x)‖² + mu·Σ|γ_v|·‖v − x‖²`` over all anchors, with weights that sum to one.

    The first call compiles a kernel, which takes some seconds, and is cached if there is anywhere
    to write. Blocks of points run in parallel under ``joblib.parallel_config(n_jobs=...)``.

    Parameters
    ----------
    X : array of shape (n, d)
        The points.
    anchors : array of shape (K, d)
        The anchors.
    mu : float
        The weight μ ≥ 0 of locality. The larger it is, the fewer and nearer the anchors used. Below
        about 1e-5 many points need a slower method. With 0 the answer is the minimiser of least
        norm, which is not sparse.

    Returns
    -------
    codes : sparse array of shape (n, K)
        A row of weights for each point.

    Raises
    ------
    ValueError
        If `X` and `anchors` differ in their columns.

    Warns
    -----
    UserWarning
        If a duality gap cannot certify each objective to a relative 1e-9.

    References
    ----------
    They are the codes of :prf:ref:`def-coding-objective`, and meet the conditions of
    :prf:ref:`prop-code-certificate`.

    Examples
    --------
    >>> sparse_codes([[0.5]], [[0], [1], [5]], mu=0.1).toarray()
    array([[0.5, 0.5, 0. ]])
    """
    X, anchors = as_points_and_anchors(X, anchors)
    if (mu := as_nonnegative(mu, "mu")) == 0:
        return neighbor_codes(X, anchors, len(anchors), reg=0)
    from lcc_lib._solvers.codes.lasso import codes_and_objectives

    return codes_and_objectives(X, anchors, mu)[0]

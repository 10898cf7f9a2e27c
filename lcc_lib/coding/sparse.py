"""Codes that choose their own anchors, by minimising a convex stand-in for Q."""

import warnings
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import Array, Codes, as_nonnegative, as_points_and_anchors
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.rows import stack_rows, sum_exactly_to_one
from lcc_lib.coding.neighbors import neighbor_codes

ACCURACY = 1e-9  # of the objective, relative
GRAM_WIDTH = 8  # up to this many coordinates, scanning the anchors directly is as quick
GRAM_ANCHORS = 8192  # their Gram matrix takes 512 MiB


def sparse_codes(X: ArrayLike, anchors: ArrayLike, mu: float) -> Codes:
    """Minimise ``‖x − γ(x)‖² + mu·Σ|γ_v|·‖v − x‖²`` over all anchors, with weights that sum to one.

    The larger `mu`, the fewer and nearer the anchors used. With ``mu=0`` the answer is the
    minimiser of least norm, which is not sparse. The first call compiles a kernel, which takes
    some seconds and is then cached. Blocks of points run in parallel under
    ``joblib.parallel_config(n_jobs=...)``.

    For positive `mu`, a duality gap certifies each objective to a relative 1e-9, or there is a
    warning. Below about ``mu=1e-5`` many points need a slower method to get that far.

    >>> sparse_codes([[0.5]], [[0], [1], [5]], mu=0.1).toarray()
    array([[0.5, 0.5, 0. ]])
    """
    X, anchors = as_points_and_anchors(X, anchors, any_scale=True)
    if (mu := as_nonnegative(mu, "mu")) == 0:
        return neighbor_codes(X, anchors, len(anchors), reg=0)
    return codes_and_objectives(X, anchors, mu)[0]


def codes_and_objectives(X: Array, anchors: Array, mu: float) -> tuple[Codes, Array]:
    # Dividing by a power of two is exact, and keeps the squares of tiny data from vanishing.
    unit = np.ldexp(1.0, np.frexp(max(abs(anchors).max(), X.max(), -X.min()))[1])
    anchors = np.divide(anchors, unit, order="F")
    centre = np.median(anchors, axis=0)
    expand = X.shape[1] > GRAM_WIDTH and len(anchors) <= GRAM_ANCHORS
    centred = (anchors if expand else anchors[:0]) - centre
    job = partial(_code_block, anchors, mu, unit, centre, centred, centred @ centred.T)
    codes, objectives, gaps = zip(*by_blocks(job, X, cost=sum(anchors.shape)), strict=True)
    if len(doubtful := np.flatnonzero(~(np.concatenate(gaps) <= ACCURACY))):
        warnings.warn(
            f"rounding leaves {len(doubtful)} of the codes, first that of row {doubtful[0]}, not "
            f"certified as optimal to {ACCURACY:g}; mu = {mu:g} may be too small for these anchors",
            stacklevel=3,
        )
    return sparse.vstack(codes, format="csr"), np.concatenate(objectives)


def _code_block(
    anchors: Array, mu: float, unit: float, centre: Array, centred: Array, gram: Array, X: Array
) -> tuple[Codes, Array, Array]:
    from lcc_lib._solvers.active_set import code_rows
    from lcc_lib._solvers.polish import polish

    X = np.divide(X, unit, order="C")  # one layout, so that numba compiles one version
    Y = X - centre
    used, weights, costs, gaps = code_rows(X, anchors.T, mu, gram, Y @ centred.T, np.vecdot(Y, Y))
    for i in np.flatnonzero(~(abs(gaps) <= ACCURACY / 2)):
        for start in (weights[i], np.zeros_like(weights[i])):  # duplicates can clog the first
            own, gamma, costs[i], gaps[i] = polish(X[i], anchors, mu, used[i], start)
            if gaps[i] <= ACCURACY:
                break
        weights[i] = 0
        used[i, : len(own)], weights[i, : len(own)] = own, gamma
    width = np.flatnonzero(weights.any(axis=0))[-1] + 1
    rows = used[:, :width], sum_exactly_to_one(weights[:, :width])
    return stack_rows([rows], len(anchors)), costs * unit**2, gaps

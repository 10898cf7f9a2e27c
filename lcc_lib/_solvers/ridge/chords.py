"""Many fits that each lack one row, by Newton steps with the Hessian frozen at the whole fit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.ridge.hessian import DENSE_ORDER, Hessian
from lcc_lib._solvers.ridge.newton import ACCURACY
from lcc_lib._solvers.ridge.problem import Problem, Smooth

STEPS = 40


def left_out_predictions(whole: Problem[Smooth], w: Array) -> Array:
    """Each row's prediction once its term is dropped from `whole`, whose minimiser is `w`.

    NaN marks a row whose certificate was not reached.
    """
    n, width = whole.codes.shape
    if width > DENSE_ORDER:
        return np.full(n, np.nan)
    job = partial(_block, whole, w, Hessian(whole, whole.codes @ w).by_columns())
    return np.concatenate(
        by_blocks(job, np.arange(n), cost=16 * max(n, width), label="blocks of rows")
    )


@np.errstate(all="ignore")  # a column may diverge; it then stays NaN
def _block(
    whole: Problem[Smooth], w: Array, inverse: Callable[[Array], Array], rows: Indices
) -> Array:
    """W has a column of weights for each of the `rows` that is not finished."""
    codes = whole.codes[rows].T
    codes = codes if isinstance(codes, np.ndarray) else codes.toarray()
    # Sherman and Morrison's formula takes a row out of the inverse: it adds gain·pull·pullᵀ.
    curvature = whole.shares[rows] * whole.loss._curvature(w @ codes, whole.y[rows])
    pull = inverse(codes)
    gain = curvature / (1 - curvature * (codes * pull).sum(axis=0))

    predictions, live = np.full(len(rows), np.nan), np.arange(len(rows))
    W = np.repeat(w[:, None], len(rows), axis=1)
    for _ in range(STEPS):
        Z, left_out = whole.codes @ W, (rows[live], np.arange(len(live)))
        forces = whole.loss._slope(Z, whole.y[:, None])
        forces *= whole.shares[:, None]
        forces[left_out] = 0
        gradients = whole.codes.T @ forces + 2 * whole.lam * (W - whole.prior[:, None])
        radius = np.linalg.norm(gradients, axis=0) / (2 * whole.lam)
        done = np.isfinite(radius) & (radius <= ACCURACY * np.linalg.norm(W, axis=0))
        predictions[live[done]] = Z[left_out][done]
        live = live[~done]
        if not len(live):
            break
        gradients = gradients[:, ~done]
        correction = pull[:, live] * gain[live] * (pull[:, live] * gradients).sum(axis=0)
        W = W[:, ~done] - inverse(gradients) - correction
    return predictions

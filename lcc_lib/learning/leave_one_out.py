"""What each row's prediction would have been, had the row not been there."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import Array, CodesLike, Indices
from lcc_lib._solvers.blocks import by_blocks, each
from lcc_lib._solvers.newton import ACCURACY, DENSE_WIDTH, inverse_hessian
from lcc_lib.learning._problem import Problem, as_problem
from lcc_lib.learning.losses import Loss, SmoothLoss
from lcc_lib.learning.ridge import solve

CHORD_STEPS = 40


def leave_one_out(
    codes: CodesLike, y: ArrayLike, loss: Loss | str, lam: float, *, prior: ArrayLike | None = None
) -> Array:
    """Entry k is the prediction at row k of :func:`fit_ridge` on the other rows.

    Each of the fits is certified, with the same warning where one cannot be. The work grows as
    the square of the number of rows, and a loss that is not smooth costs a cvxpy solve for each.

    >>> leave_one_out([[1], [1]], [3, 6], "squared", 0.5)
    array([4., 2.])
    """
    problem = as_problem(codes, y, loss, lam, prior)
    n, width = problem.codes.shape
    if n < 2:
        raise ValueError("codes must have at least two rows, so that one can be left out")
    predictions, w = np.full(n, np.nan), problem.prior
    if isinstance(problem.loss, SmoothLoss):
        # The objective of the stability lemma: each of the others is this one less a term.
        whole = replace(problem, lam=problem.lam * (n - 1) / n)
        w = solve(whole).weights
        if width <= DENSE_WIDTH:
            inverse = inverse_hessian(whole, problem.loss._curvature(whole.codes @ w, whole.y))
            job = partial(_by_chords, whole, w, inverse)
            blocks = by_blocks(job, np.arange(n), cost=16 * max(n, width), label="blocks of rows")
            predictions = np.concatenate(blocks)
    if len(rest := np.flatnonzero(np.isnan(predictions))):
        refits = np.array(each(partial(_refit, problem, w), list(rest), "refits"))
        predictions[rest] = refits[:, 0]
        problem.warn_unless_certified(refits[:, 1].max(keepdims=True), refits[:, 2].max())
    return predictions


def _refit(problem: Problem, start: Array, k: int) -> tuple[float, float, float]:
    fit = solve(problem.on(np.arange(len(problem.y)) != k), start)
    return (problem.codes[[k]] @ fit.weights)[0], float(np.linalg.norm(fit.weights)), fit.radius


def _by_chords(whole: Problem, w: Array, inverse: Callable[[Array], Array], rows: Indices) -> Array:
    """Solve for many `rows` at once, a column each, by Newton steps with the Hessian frozen at `w`.

    Sherman and Morrison's formula takes each row out of the Hessian. NaN marks a row whose
    certificate was not reached.
    """
    loss: Any = whole.loss
    n, y = len(whole.y), whole.y[:, None]
    own = whole.codes[rows].T
    own = own.toarray() if sparse.issparse(own) else own
    pull, weight = inverse(own), loss._curvature(w @ own, whole.y[rows]) / n
    predictions, live = np.full(len(rows), np.nan), np.arange(len(rows))
    W = np.repeat(w[:, None], len(rows), axis=1)
    with np.errstate(all="ignore"):  # a column may diverge; it then stays NaN
        gain = weight / (1 - weight * (own * pull).sum(axis=0))
        for _ in range(CHORD_STEPS):
            Z, left_out = whole.codes @ W, (rows[live], np.arange(len(live)))
            slopes = loss._slope(Z, y)
            slopes[left_out] = 0
            G = whole.codes.T @ slopes / n + 2 * whole.lam * (W - whole.prior[:, None])
            radius = np.linalg.norm(G, axis=0) / (2 * whole.lam)
            done = np.isfinite(radius) & (radius <= ACCURACY * np.linalg.norm(W, axis=0))
            predictions[live[done]] = Z[left_out][done]
            live, W, G = live[~done], W[:, ~done], G[:, ~done]
            if not len(live):
                break
            W -= inverse(G) + pull[:, live] * gain[live] * (pull[:, live] * G).sum(axis=0)
    return predictions

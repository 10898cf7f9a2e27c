"""Newton's method, for losses with a continuous slope.

It never looks at the objective, in which one huge loss can hide every other. Slopes keep the digits
that values lose.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from scipy import sparse

from lcc_lib._inputs import ROUNDING, Array
from lcc_lib._solvers.problem import Problem, Smooth, Solution

DENSE_WIDTH = 2048  # above this many columns, conjugate gradients replace a factorisation
ACCURACY = 1e-11  # the radius at which to stop, relative to the length of the weights
STEPS = 500


class _Iterate:
    def __init__(self, problem: Problem[Smooth], w: Array) -> None:
        self.w = w
        self.z = problem.codes @ w
        self.slopes = problem.loss._slope(self.z, problem.y)
        self.gradient = problem.gradient(w, self.slopes)
        self.size = float(np.linalg.norm(self.gradient))


def minimise_smooth(problem: Problem[Smooth], start: Array) -> Solution:
    here = _Iterate(problem, start.copy())
    least, stalls, solve = np.inf, 0, None
    for _ in range(STEPS):
        if here.size <= 2 * problem.lam * ACCURACY * np.linalg.norm(here.w) or stalls == 2:
            break
        # An old factorisation will do, so long as each step gains about a digit.
        if solve is None or not here.size < least / 8 or len(start) > DENSE_WIDTH:
            solve = inverse_hessian(problem, here.z)
        least = min(least, here.size)
        before, here = here, _advance(problem, here, solve(-here.gradient))
        stalled = not here.size < least / 2 and _only_rounding_is_left(problem, before, here)
        stalls = stalls + 1 if stalled else 0
    # The slopes are those at the rounded predictions.
    return problem.certify(here.w, here.slopes, slacks=problem.prediction_error(here.w) ** 2)


def inverse_hessian(problem: Problem[Smooth], z: Array) -> Callable[[Array], Array]:
    """At the predictions `z`."""
    codes, weights = problem.codes, problem.shares * problem.loss._curvature(z, problem.y)
    if (width := codes.shape[1]) > DENSE_WIDTH:
        return _by_conjugate_gradients(problem, weights)
    if isinstance(codes, np.ndarray):
        hessian = codes.T * weights @ codes
    else:
        from lcc_lib._solvers.gram import weighted_gram

        starts, columns = codes.indptr.astype(np.intp), codes.indices.astype(np.intp, copy=False)
        hessian = weighted_gram(starts, columns, codes.data, weights, width)
    # A λ below the rounding of the rest would leave the matrix singular.
    hessian.flat[:: width + 1] += np.maximum(2 * problem.lam, width * ROUNDING * hessian.diagonal())
    factor = scipy.linalg.cho_factor(hessian.T, overwrite_a=True, check_finite=False)
    return partial(scipy.linalg.cho_solve, factor, check_finite=False)


def _by_conjugate_gradients(problem: Problem[Smooth], weights: Array) -> Callable[[Array], Array]:
    curved = np.flatnonzero(weights)  # of a classifier's rows, only those near the boundary
    codes, weights = problem.codes[curved], weights[curved]
    transposed, width = codes.T, codes.shape[1]
    hessian = scipy.sparse.linalg.LinearOperator(
        (width, width), lambda v: transposed @ (weights * (codes @ v)) + 2 * problem.lam * v
    )
    jacobi = sparse.diags_array(1 / ((codes**2).T @ weights + 2 * problem.lam))
    return lambda b: scipy.sparse.linalg.cg(hessian, b, rtol=1e-4, maxiter=2000, M=jacobi)[0]


def _advance(problem: Problem[Smooth], here: _Iterate, step: Array) -> _Iterate:
    """Take the whole step, or if that overshoots, the best fraction of it."""
    ahead = _Iterate(problem, here.w + step)
    if not 0 < -0.01 * here.gradient @ step < ahead.gradient @ step:
        return ahead
    move = problem.codes @ step

    def slope(t: float) -> float:
        slopes = problem.loss._slope(here.z + t * move, problem.y)
        penalty = 2 * problem.lam * (here.w + t * step - problem.prior) @ step
        return float(problem.shares * slopes @ move + penalty)

    if not slope(0) < 0 < slope(1):  # the overshoot was rounding
        return ahead
    fraction = scipy.optimize.brentq(slope, 0, 1, xtol=1e-300, rtol=1e-6, disp=False)
    return _Iterate(problem, here.w + fraction * step)


def _only_rounding_is_left(problem: Problem[Smooth], before: _Iterate, here: _Iterate) -> bool:
    if (abs(here.w - before.w) <= 16 * ROUNDING * abs(here.w)).all():
        return True
    slope_error = problem.loss._curvature(here.z, problem.y) * problem.prediction_error(here.w)
    return here.size <= problem.gradient_error(here.w, here.slopes, slope_error)

"""Newton's method, for losses with a continuous slope."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from lcc_lib._inputs import ROUNDING, Array
from lcc_lib.learning._problem import Problem, RidgeFit

DENSE_WIDTH = 2048  # above this many columns, conjugate gradients replace a factorisation
ACCURACY = 1e-11  # the radius at which to stop, relative to the length of the weights
STEPS = 500


def newton(problem: Problem, start: Array) -> RidgeFit:
    loss: Any = problem.loss

    def at(w: Array) -> tuple[Array, Array, Array, Array]:
        slopes = loss._slope(z := problem.codes @ w, problem.y)
        return w, z, slopes, problem.gradient(w, slopes)

    w, z, slopes, gradient = at(start.copy())
    least, lowest, stalls, solve = np.inf, np.inf, 0, None
    for _ in range(STEPS):
        size = float(np.linalg.norm(gradient))
        if size < least / 2:
            stalls = 0
        else:  # once rounding takes over, the objective stops improving too
            objective = problem.fit(w, slopes, 0).objective
            stalls = 0 if objective < lowest * (1 - 1e-14) else stalls + 1
            lowest = min(lowest, objective)
        if size <= 2 * problem.lam * ACCURACY * np.linalg.norm(w) or stalls == 2:
            break
        # An old factorisation will do, so long as each step gains about a digit.
        if solve is None or not size < least / 8 or len(w) > DENSE_WIDTH:
            solve = inverse_hessian(problem, loss._curvature(z, problem.y))
        least, step = min(least, size), solve(-gradient)
        ahead = at(w + step)
        if 0 < -0.01 * gradient @ step < ahead[-1] @ step:  # the whole step overshoots
            ahead = at(w + _step_length(problem, w, z, step) * step)
        w, z, slopes, gradient = ahead
    return problem.certify(w, slopes)


def inverse_hessian(problem: Problem, curvature: Array) -> Callable[[Array], Array]:
    codes, weights = problem.codes, curvature / len(problem.y)
    if (width := codes.shape[1]) > DENSE_WIDTH:
        diagonal, transposed = (codes**2).T @ weights + 2 * problem.lam, codes.T
        hessian = scipy.sparse.linalg.LinearOperator(
            (width, width), lambda v: transposed @ (weights * (codes @ v)) + 2 * problem.lam * v
        )
        jacobi = sparse.diags_array(1 / diagonal)
        return lambda b: scipy.sparse.linalg.cg(hessian, b, rtol=1e-4, maxiter=2000, M=jacobi)[0]
    if sparse.issparse(codes):
        from lcc_lib._solvers.gram import weighted_gram

        starts, columns = codes.indptr.astype(np.intp), codes.indices.astype(np.intp, copy=False)
        hessian = weighted_gram(starts, columns, codes.data, weights, width)
    else:
        hessian = codes.T * weights @ codes
    # A λ below the rounding of the rest would leave the matrix singular.
    hessian.flat[:: width + 1] += np.maximum(2 * problem.lam, width * ROUNDING * hessian.diagonal())
    factor = scipy.linalg.cho_factor(hessian.T, overwrite_a=True, check_finite=False)
    return partial(scipy.linalg.cho_solve, factor, check_finite=False)


def _step_length(problem: Problem, w: Array, z: Array, step: Array) -> float:
    """The best fraction of `step`. Slopes decide, since they keep digits that values lose."""
    loss: Any = problem.loss
    move = problem.codes @ step

    def slope(t: float) -> float:
        penalty = 2 * problem.lam * (w + t * step - problem.prior) @ step
        return float(loss._slope(z + t * move, problem.y) @ move / len(z) + penalty)

    if not slope(0) < 0 < slope(1):  # only rounding is left
        return 1
    return scipy.optimize.brentq(slope, 0, 1, xtol=1e-300, rtol=1e-6, disp=False)

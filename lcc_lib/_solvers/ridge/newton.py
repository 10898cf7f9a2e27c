"""Newton's method, for losses with a continuous slope.

It never looks at the objective, in which one huge loss can hide every other. Slopes keep the digits
that values lose.
"""

import numpy as np
import scipy

from lcc_lib._inputs import ROUNDING, Array
from lcc_lib._solvers.ridge.hessian import Hessian
from lcc_lib._solvers.ridge.problem import Problem, Smooth, Solution

ACCURACY = 1e-11  # the radius at which to stop, relative to the length of the weights
STEPS = 500


class _Iterate:
    def __init__(self, problem: Problem[Smooth], w: Array) -> None:
        self.w = w
        self.z = problem.codes @ w
        self.slopes = problem.loss._slope(self.z, problem.y)
        self.gradient = problem.gradient(w, self.slopes)
        self.size = float(np.linalg.norm(self.gradient))


def minimise_smooth(problem: Problem[Smooth], start: Array, steps: int | None = None) -> Solution:
    here = _Iterate(problem, start.copy())
    least, stalls, inverse = np.inf, 0, None
    for _ in range(steps or STEPS):
        if here.size <= 2 * problem.lam * ACCURACY * np.linalg.norm(here.w) or stalls == 2:
            break
        # An old factorisation will do, so long as each step gains about a digit.
        if inverse and here.size < least / 8:
            step = inverse(-here.gradient)
        else:
            step, inverse = Hessian(problem, here.z).solve(-here.gradient)
        least = min(least, here.size)
        before, here = here, _advance(problem, here, step)
        stalled = not here.size < least / 2 and _only_rounding_is_left(problem, before, here)
        stalls = stalls + 1 if stalled else 0
    # The slopes are those at the rounded predictions.
    return problem.certify(here.w, here.slopes, slacks=problem.prediction_error(here.w) ** 2)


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

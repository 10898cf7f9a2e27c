"""Losses written by the user, as cvxpy expressions.

The solver's own gap is no bound on badly scaled data, so the answer is certified from values of the
loss alone. By convexity, a slope that lies between the difference quotients over the steps −h and h
misses being a subgradient by at most h times its distance from a true one.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lcc_lib._inputs import ROUNDING, Array
from lcc_lib._solvers.ridge.problem import Modelled, Problem, Solution
from lcc_lib._solvers.ridge.smoothed import weights_and_slopes

TOLERANCES = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-11}
ROUGH = 1e-3  # a radius, relative to the length of the weights
STEPS = 8.0 ** -np.arange(24)  # the values of h that are tried, relative to the data


def minimise_modelled(problem: Problem[Modelled]) -> Solution:
    """By the conic solver, and where that fails or is rough, from the values of the loss."""
    try:
        found = _by_cones(problem)
    except RuntimeError as failure:
        if (rescued := _by_values(problem)) is None:
            raise failure
        return rescued
    if problem.radius(found.gap) <= ROUGH * np.linalg.norm(found.weights):
        return found
    other = _by_values(problem)
    return other if other and other.gap < found.gap else found


def _by_values(problem: Problem[Modelled]) -> Solution | None:
    try:
        return _certify(problem, *weights_and_slopes(problem))
    except FloatingPointError:
        return None


def _by_cones(problem: Problem[Modelled]) -> Solution:
    import cvxpy as cp

    n, width = problem.codes.shape
    counts = n * problem.shares
    shift, z = cp.Variable(width), cp.Variable(n)
    predicts = problem.codes @ (problem.prior + shift) == z
    losses = counts @ problem.loss._expression(z, problem.y)
    value = _by_clarabel(losses + n * problem.lam * cp.sum_squares(shift), predicts) / n
    found = _certify(problem, problem.prior + shift.value, predicts.dual_value / counts)
    # Rounding may put a prediction just outside the loss's domain. The gap is then infinite too.
    return found if np.isfinite(found.objective) else replace(found, objective=value)


def _by_clarabel(objective: Any, constraint: Any) -> float:
    """The least value. The variables and the constraint's dual get theirs, however inaccurate.

    ``Problem.solve`` would warn of inaccuracy, of which the caller's certificate is a better judge.
    """
    import cvxpy as cp

    program = cp.Problem(cp.Minimize(objective), [constraint])
    try:
        data, chain, inverse = program.get_problem_data(cp.CLARABEL, solver_opts=TOLERANCES)
        solved = chain.invert(chain.solve_via_data(program, data, solver_opts=TOLERANCES), inverse)
    except cp.SolverError as error:
        raise RuntimeError(f"the solver failed; try a larger lam, or rescale: {error}") from error
    if solved.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise RuntimeError(f"the solver failed; try a larger lam, or rescale: {solved.status}")
    with np.errstate(invalid="ignore"):  # at the edge of a domain
        program.unpack(solved)
    return float(solved.opt_val)


@np.errstate(all="ignore")  # a step may vanish, or leave the domain; it is then not chosen
def _certify(problem: Problem[Modelled], w: Array, duals: Array) -> Solution:
    """The tables have a row for each step, and a column for each example."""
    z, z_error = problem.codes @ w, problem.prediction_error(w)
    loss, size = problem.loss._at_labels(problem.y), abs(z) + abs(problem.y)
    h = np.maximum(np.outer(STEPS, np.maximum(size, 1)), z_error)
    left, left_error = _quotients(loss, z, -h, size)
    right, right_error = _quotients(loss, z, h, size)
    noise = _noise(left - left_error, right + right_error, h) / h
    left_error, right_error = left_error + noise, right_error + noise

    # Slopes from low to high are certainly between the true quotients. There may be none.
    low, high = left + left_error, right - right_error
    middle = (low + high) / 2
    slopes = duals.clip(np.minimum(low, middle), np.maximum(high, middle))
    errors = np.maximum(low - high, 0) / 2

    least, greatest = np.fmax.reduce(left - left_error), np.fmin.reduce(right + right_error)
    slacks = (h + z_error) * (np.maximum(slopes - least, greatest - slopes) + errors)

    # A long step has more slack, and a short one may move the slope, and so the gradient.
    moves = (abs(slopes - duals) + errors) * problem.code_unit
    costs = np.nan_to_num(slacks + moves**2 / (4 * problem.lam), nan=np.inf, posinf=np.inf)
    best = costs.argmin(axis=0), np.arange(len(z))
    if np.isinf(costs[best]).any():
        return Solution(w, duals, problem.objective(w), gap=np.inf)
    return problem.certify(w, slopes[best], slacks[best], errors[best])


def _quotients(
    loss: Callable[[Array], Array], z: Array, h: Array, size: Array
) -> tuple[Array, Array]:
    """With their errors, if the loss is computed to a few units in the last place of its inputs."""
    at_z, at_ends, steps = loss(z), np.array([loss(end) for end in z + h]), (z + h) - z
    quotients = (at_ends - at_z) / steps
    rounded = abs(at_z) + abs(at_ends) + abs(quotients) * (size + abs(h))
    return quotients, 2 * ROUNDING * rounded / abs(steps)


def _noise(left: Array, right: Array, h: Array) -> Array:
    """Terms that cancel leave more error than that. It shows as a left quotient above a right one.

    The steps may miss the worst of it by their own ratio, so a wide margin is added.
    """
    seen = [np.fmax.reduce((left[j] - right) / (1 / h[j] + 1 / h)) for j in range(len(h))]
    return 64 * np.fmax.reduce(seen, initial=0)

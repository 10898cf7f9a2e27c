"""Losses with kinks, and losses written by the user, through cvxpy and Clarabel."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from lcc_lib._inputs import Array
from lcc_lib.learning._problem import Problem, RidgeFit

TOLERANCES = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-11}
POLISHES = 4


def fit_expression(problem: Problem) -> RidgeFit:
    import cvxpy as cp

    loss: Any = problem.loss
    n, width = problem.codes.shape
    shift, z = cp.Variable(width), cp.Variable(n)
    predicts = problem.codes @ (problem.prior + shift) == z
    total = cp.sum(loss._expression(z, problem.y)) + n * problem.lam * cp.sum_squares(shift)
    value, gap = np.divide(_solve(total, [predicts]), n)
    w, slopes = problem.prior + shift.value, predicts.dual_value
    fit = problem.fit(w, slopes, gap)
    if np.isinf(fit.objective):  # rounding has put a prediction just outside the loss's domain
        return replace(fit, objective=float(value))
    # The solver meets its constraints only nearly, so its own value may flatter the weights.
    return problem.fit(w, slopes, gap + max(0, fit.objective - value))


def fit_kinked(problem: Problem) -> RidgeFit:
    import cvxpy as cp

    loss: Any = problem.loss
    n, width = problem.codes.shape
    left, right = loss._slopes(problem.y)
    # The loss is homogeneous about its kink, so the solver can be given data of size one.
    target = problem.y - problem.codes @ problem.prior
    unit, size = abs(target).max() or 1, abs(problem.codes).max() or 1
    shift, above = cp.Variable(width), cp.Variable(n, nonneg=True)
    miss = (problem.codes / size) @ shift - target / unit
    bends = miss <= above
    losses = cp.multiply(left, miss) + cp.multiply(right - left, above)
    _solve(cp.sum(losses) + n * problem.lam * unit / size**2 * cp.sum_squares(shift), [bends])

    fits = [_certify(problem, problem.prior + unit / size * shift.value, left + bends.dual_value)]
    for _ in range(POLISHES):
        fits.append(_polish(problem, fits[-1]))
        if fits[-1].gap <= 1e-15 * fits[-1].objective:
            break
    return min(fits, key=lambda fit: fit.gap)


def _certify(problem: Problem, w: Array, slopes: Array) -> RidgeFit:
    loss: Any = problem.loss
    left, right = loss._slopes(problem.y)
    slopes, miss = slopes.clip(left, right), problem.codes @ w - problem.y
    slack = np.maximum((left - slopes) * miss, (right - slopes) * miss)
    return problem.certify(w, slopes, slack.mean())


def _polish(problem: Problem, fit: RidgeFit) -> RidgeFit:
    """An interior-point method never lands on a kink. Guess which rows do, and put them there."""
    loss: Any = problem.loss
    left, right = loss._slopes(problem.y)
    stiffness = 2 * problem.lam * len(problem.y)
    size = abs(problem.codes).max() or 1
    guess = fit.slopes + stiffness / size**2 * (problem.codes @ fit.weights - problem.y)
    kinked = (left < guess) & (guess < right)
    slopes = np.where(kinked, fit.slopes, guess.clip(left, right))
    w = problem.prior - problem.codes.T @ slopes / stiffness
    rows = problem.codes[kinked]
    for _ in range(2 * kinked.any()):  # the second pass recovers digits lost to a small λ
        move = _least_norm(rows, problem.y[kinked] - rows @ w)
        slopes[kinked] -= stiffness * _least_norm(rows.T, move)
        w += move
    return _certify(problem, w, slopes)


def _least_norm(matrix: Any, b: Array) -> Array:
    steps = min(20 * min(matrix.shape), 2000)
    return scipy.sparse.linalg.lsqr(matrix, b, atol=1e-15, btol=1e-15, iter_lim=steps)[0]


def _solve(objective: Any, constraints: list[Any]) -> tuple[float, float]:
    """Give the variables their values, and return the solver's value and primal-dual gap."""
    import cvxpy as cp

    program = cp.Problem(cp.Minimize(objective), constraints)
    try:
        with warnings.catch_warnings(), np.errstate(invalid="ignore"):  # at the edge of a domain
            warnings.filterwarnings("ignore", "Solution may be inaccurate")  # the gap will tell
            data, chain, inverse = program.get_problem_data(cp.CLARABEL, solver_opts=TOLERANCES)
            solution = chain.solve_via_data(program, data, solver_opts=TOLERANCES)
            program.unpack_results(solution, chain, inverse)
    except cp.SolverError as error:
        raise RuntimeError(f"the solver failed; try a larger lam, or rescale: {error}") from error
    if program.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise RuntimeError(f"the solver failed; try a larger lam, or rescale: {program.status}")
    return program.solution.opt_val, abs(solution.obj_val - solution.obj_val_dual)

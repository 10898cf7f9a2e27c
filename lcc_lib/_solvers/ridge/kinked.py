"""Losses that are linear on either side of their label.

An interior-point method resolves about ten digits below its largest datum, and never lands on a
kink. So it is shown the labels at one scale at a time, and its answer is polished.
"""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from lcc_lib._inputs import Array, Codes
from lcc_lib._solvers.ridge.interior_point import minimise
from lcc_lib._solvers.ridge.problem import Kinked, Problem, Solution, typical
from lcc_lib._solvers.ridge.saddle import saddle

POLISHES, PASSES = 4, 3
DAMPING = 1e-12  # since the rows on their kinks may be dependent
RANGE = 1e4  # the ratio of sizes that one solve is trusted with


def minimise_kinked(problem: Problem[Kinked]) -> Solution:
    targets = problem.y - problem.codes @ problem.prior
    targets[abs(targets) <= problem.prediction_error(problem.prior)] = 0
    coarsest = min(abs(targets).max(), 2 * _reach(problem)) or 1
    finest = min(coarsest, RANGE * typical(targets))
    best = _solve_near(problem, problem.prior, finest)
    if finest == coarsest or problem.radius(best.gap) * problem.code_unit <= finest / RANGE**2:
        return best
    # The fit does follow some of the outliers. Place it roughly, and then ever more finely.
    w, steps = problem.prior, math.ceil(math.log(coarsest / finest, RANGE))
    for unit in [*np.geomspace(coarsest, finest, steps + 1), finest / RANGE]:
        closer = _solve_near(problem, w, unit)
        w, best = closer.weights, min(best, closer, key=lambda solution: solution.gap)
    return best


def _reach(problem: Problem[Kinked]) -> float:
    """The farthest that the minimiser's predictions can be from the prior's."""
    norms, steepest = np.sqrt(problem.squared_norms), np.abs(problem.loss._slopes(problem.y)).max()
    return float(norms.max() * steepest * (problem.shares @ norms)) / (2 * problem.lam)


def _solve_near(problem: Problem[Kinked], w: Array, unit: float) -> Solution:
    """The minimiser, if it moves no prediction of `w` by as much as `unit`.

    A label farther off than that pulls no harder for its distance, so it is brought in.
    """
    n = len(problem.y)
    left, right = problem.loss._slopes(problem.y)
    counts, stride = n * _shares(problem), unit / problem.code_unit
    targets = (problem.y - problem.codes @ w).clip(-unit, unit) / unit

    # The weights are w + stride·shift, and the objective is multiplied by n/unit.
    price = 2 * n * problem.lam / problem.code_unit
    shift, forces = minimise(
        problem.codes / problem.code_unit,
        targets,
        low=counts * left,
        high=counts * right,
        ridge=price * stride,
        pull=price * (w - problem.prior),
    )
    tried = [_certify(problem, w + stride * shift, forces / counts)]
    for _ in range(POLISHES):
        tried.append(_polish(problem, tried[-1]))
        if tried[-1].gap <= problem.shares @ problem.prediction_error(tried[-1].weights):
            break
    return min(tried, key=lambda solution: solution.gap)


def _polish(problem: Problem[Kinked], rough: Solution) -> Solution:
    """Guess which rows belong on their kinks, and put them there."""
    left, right = problem.loss._slopes(problem.y)
    wanted = rough.slopes + _slope_per_miss(problem) * (problem.codes @ rough.weights - problem.y)
    on_kink = (left < wanted) & (wanted < right)
    slopes = np.where(on_kink, rough.slopes, wanted.clip(left, right))
    w = problem.prior - problem.codes.T @ (problem.shares * slopes) / (2 * problem.lam)
    if on_kink.any():
        rows = problem.codes[on_kink]
        least_norm = _least_norm(rows)
        for _ in range(PASSES):  # the later ones recover digits lost to damping, or to a small λ
            move, pulls = least_norm(problem.y[on_kink] - rows @ w)
            slopes[on_kink] -= 2 * problem.lam * pulls / _shares(problem)[on_kink]
            w += move
            w[abs(w) <= 10 * DAMPING * abs(move)] = 0  # the damping alone kept it from zero
    return _certify(problem, w, slopes)


def _shares(problem: Problem[Kinked]) -> Array:
    """Fit to divide by. The certificate uses the true ones."""
    return np.maximum(problem.shares, 1e-100)


def _slope_per_miss(problem: Problem[Kinked]) -> Array:
    """The change in each row's slope that would, by itself, move its prediction by about 1."""
    return 2 * problem.lam / _shares(problem) / problem.code_unit**2


def _least_norm(rows: Array | Codes) -> Callable[[Array], tuple[Array, Array]]:
    """Given b: nearly the shortest x with rows @ x = b, and the shortest s with s @ rows = x."""
    lengths, zeros = np.sqrt((rows**2).sum(axis=1)), np.zeros(rows.shape[0])
    lengths[lengths == 0] = 1
    transposed = rows.T / lengths
    solve = saddle(transposed.T, np.ones(rows.shape[1]))(zeros + DAMPING)

    def solutions(b: Array) -> tuple[Array, Array]:
        x, s = solve(np.zeros(rows.shape[1]), b / lengths)[0], zeros
        for _ in range(2):
            s = s + solve(x - transposed @ s, zeros)[1]
        return transposed @ s, s / lengths

    return solutions


def _certify(problem: Problem[Kinked], w: Array, slopes: Array) -> Solution:
    left, right = problem.loss._slopes(problem.y)
    misses = problem.codes @ w - problem.y
    # The slack multiplies a slope's error by the miss, so a far row's slope is made exact.
    far = _slope_per_miss(problem) * abs(misses) > right - left
    slopes = np.where(far, np.where(misses < 0, left, right), slopes.clip(left, right))
    # At a kink the miss is all rounding, and it is also all of the gap.
    close = abs(misses) <= 1e7 * problem.prediction_error(w)
    misses[close] = _exact_misses(sparse.csr_array(problem.codes[close]), w, problem.y[close])
    misses += np.sign(misses) * np.spacing(abs(problem.y)) / 2 * close  # as the objective rounds
    slacks = np.maximum((left - slopes) * misses, (right - slopes) * misses)
    return problem.certify(w, slopes, slacks)


def _exact_misses(codes: Codes, w: Array, y: Array) -> list[float]:
    """``codes @ w - y``, rounded once."""
    parts = np.column_stack([a * b for a in _halves(codes.data) for b in _halves(w[codes.indices])])
    rows = zip(pairwise(codes.indptr), y, strict=True)
    return [math.fsum([*parts[i:j].ravel().tolist(), -label]) for (i, j), label in rows]


def _halves(values: Array) -> tuple[Array, Array]:
    """Veltkamp's split into two numbers of 26 bits, whose products are exact."""
    scaled = values * (2**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high

"""How well a class of functions can follow random signs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import as_count, as_flag, as_points, as_rng
from lcc_lib._solvers.blocks import BLOCK, progress
from lcc_lib._solvers.signs import mean_largest_sum
from lcc_lib.simulate import FALSE_ALARM

POINT_LIMIT = 30
WORK_LIMIT = 2**37  # functions times sign vectors: a few minutes


def rademacher_average(values: ArrayLike, *, absolute: bool) -> float:
    """The mean over all signs σ of the largest mean(σᵢ·f(xᵢ)), taken in size if `absolute`.

    `values` has a row for each function and a column for each of the n sample points. The limits
    are n ≤ 30, and 2³⁷ for the number of functions times 2ⁿ.

    >>> [rademacher_average([[1, 1, 1, 1]], absolute=a) for a in (True, False)]
    [0.375, 0.0]
    """
    values, absolute = as_points(values, "values"), as_flag(absolute, "absolute")
    count, n = values.shape
    if n > POINT_LIMIT or count * 2**n > WORK_LIMIT:
        raise ValueError(
            f"values has {count:,} functions on {n} points; the limit for exact enumeration is "
            f"{POINT_LIMIT} points, and 2^37 for functions × 2^points. Use estimate_rademacher"
        )
    return mean_largest_sum(values, absolute) / n


@dataclass(frozen=True)
class RademacherEstimate:
    """A ``mean`` over random signs, with its ``stderr``.

    By McDiarmid's inequality, the chance that the true average is more than ``margin`` away from
    the mean is at most 10⁻⁶.
    """

    mean: float
    stderr: float
    margin: float


def estimate_rademacher(
    values: ArrayLike, *, absolute: bool, draws: int, rng: np.random.Generator | int
) -> RademacherEstimate:
    """Estimate :func:`rademacher_average` from `draws` random sign vectors, at any size."""
    values, absolute = as_points(values, "values"), as_flag(absolute, "absolute")
    draws = as_count(draws, "draws", least=2)
    rng = as_rng(rng)
    n = values.shape[1]
    step = max(1, BLOCK // max(values.shape))
    best = np.empty(draws)
    for i in progress(range(0, draws, step), "draws"):
        sums = rng.choice([-1.0, 1.0], (min(step, draws - i), n)) @ values.T / n
        best[i : i + step] = (abs(sums) if absolute else sums).max(axis=1)
    reach = np.hypot.reduce(abs(values).max(axis=0)) / n  # squares could underflow
    return RademacherEstimate(
        mean=float(best.mean()),
        stderr=float(np.hypot.reduce(best - best.mean()) / np.sqrt(draws * (draws - 1.0))),
        margin=float(reach * np.sqrt(2 * np.log(2 / FALSE_ALARM) / draws)),
    )

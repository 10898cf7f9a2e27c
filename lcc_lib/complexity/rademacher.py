"""How well a class of functions can follow random signs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import as_count, as_flag, as_points, as_rng
from lcc_lib._solvers.blocks import BLOCK, progress
from lcc_lib._solvers.complexity.signs import mean_largest_sum
from lcc_lib.simulate import FALSE_ALARM

POINT_LIMIT = 30
WORK_LIMIT = 2**37  # functions times sign vectors: a few minutes


def rademacher_average(values: ArrayLike, *, absolute: bool) -> float:
    """The exact Rademacher average of a finite class.

    It is the mean over all signs σ of the largest mean(σᵢ·f(xᵢ)), taken in size if `absolute`.

    Parameters
    ----------
    values : array of shape (N, n)
        A row for each function, and a column for each sample point.
    absolute : bool
        True for the two-sided average, and False for the one-sided.

    Returns
    -------
    float
        The average.

    Raises
    ------
    ValueError
        If n exceeds 30, or N·2ⁿ exceeds 2³⁷. Then use :func:`estimate_rademacher`.

    References
    ----------
    It gives both averages of :prf:ref:`def-rademacher`.

    Examples
    --------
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
    """A Rademacher average estimated from random signs.

    Attributes
    ----------
    mean : float
        The mean over the draws.
    stderr : float
        Its standard error.
    margin : float
        By McDiarmid's inequality, the mean is farther than this from the true average with
        probability at most 10⁻⁶.

    References
    ----------
    It estimates an average of :prf:ref:`def-rademacher`.

    Examples
    --------
    >>> estimate = estimate_rademacher([[1, 1, 1, 1]], absolute=True, draws=1000, rng=0)
    >>> abs(estimate.mean - 0.375) < estimate.margin
    True
    """

    mean: float
    stderr: float
    margin: float


def estimate_rademacher(
    values: ArrayLike, *, absolute: bool, draws: int, rng: np.random.Generator | int
) -> RademacherEstimate:
    """An estimate of :func:`rademacher_average` from random signs, at any size.

    Parameters
    ----------
    values : array of shape (N, n)
        A row for each function, and a column for each sample point.
    absolute : bool
        True for the two-sided average, and False for the one-sided.
    draws : int
        The number of sign vectors, at least 2.
    rng : numpy.random.Generator or int
        The source of randomness, or a seed.

    Returns
    -------
    :class:`RademacherEstimate`
        The estimate, and how far it may be out.

    References
    ----------
    It estimates either average of :prf:ref:`def-rademacher`.

    Examples
    --------
    >>> estimate_rademacher([[1], [-1]], absolute=False, draws=10, rng=0).mean
    1.0
    """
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

"""Upper bounds on Rademacher averages, and the risk bound that follows from one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import as_flag, as_nonnegative, as_points, as_size
from lcc_lib._solvers.scales import Profile, least_area, least_sum


@dataclass(frozen=True)
class ScaleBound:
    """A bound's ``value``, and the scale ``eps`` in (0, 1] at which it was taken."""

    value: float
    eps: float


def finite_class_bound(values: ArrayLike, *, absolute: bool) -> float:
    """Massart's bound r·√(2·log N / n), with 2N for N if `absolute`.

    N is the number of distinct rows of `values`, and r their largest root mean square.
    """
    values, absolute = as_points(values, "values"), as_flag(absolute, "absolute")
    count, n = np.unique(values, axis=0).shape
    length = np.hypot.reduce(values, axis=1).max()  # squares could underflow
    return float(length * np.sqrt(2 * np.log(2 * count if absolute else count)) / n)


def single_scale_bound(log_covering: Callable[[float], float], n: float) -> ScaleBound:
    """The least ε + √(2·log 2N(ε) / n): a bound on the two-sided average, if ``|f| ≤ 1``.

    `log_covering` maps one scale in (0, 1] to log N in d₁, or an upper bound on it. It never
    increases, and may jump or be infinite. The value is a true bound, within 0.1% of the infimum.

    >>> round(single_scale_bound(lambda eps: np.log(np.ceil(1 / eps)), 100).value, 4)
    0.3195
    """
    profile, n = Profile(log_covering), as_size(n, "n")
    value, eps = least_sum(profile, lambda logs: np.sqrt(2 * (logs + np.log(2)) / n))
    return ScaleBound(value, eps)


def chaining_bound(
    log_covering: Callable[[float], float], n: float, *, absolute: bool
) -> ScaleBound:
    """The least 4ε + 12·∫ √(log N(t) / n) dt, from ε to 1: a bound on the average, if ``|f| ≤ 1``.

    With `absolute` it has 2N for N, and bounds the two-sided average. `log_covering` is as for
    :func:`single_scale_bound`, but in d₂, and the accuracy is the same. Where the best scale
    would underflow, ``eps`` is a larger one that does as well.
    """
    profile, n = Profile(log_covering), as_size(n, "n")
    doubling = np.log(2) if as_flag(absolute, "absolute") else 0
    value, eps = least_area(profile, lambda logs: 12 * np.sqrt((logs + doubling) / n), cap=4)
    return ScaleBound(value, eps)


def contraction_bound(average: float, lipschitz: float, *, absolute: bool) -> float:
    """A bound on the average of a class after Lipschitz maps, given its `average` before.

    With `absolute` both averages are two-sided, and the maps must send 0 to 0.
    """
    average, L = as_nonnegative(average, "average"), as_nonnegative(lipschitz, "lipschitz")
    return 2 * L * average if as_flag(absolute, "absolute") else L * average


def erm_bound(average: float, lipschitz: float) -> float:
    """A bound on the expected excess risk of empirical risk minimisation within a class.

    `average` bounds the expected one-sided average of the class, and `lipschitz` is the loss's B.
    """
    return 2 * contraction_bound(average, lipschitz, absolute=False)

"""Classes whose Rademacher averages are known exactly.

The linear and Lipschitz classes are infinite, with explicit covers. Both are symmetric, so their
one-sided and two-sided averages agree.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import scipy

from lcc_lib._inputs import Array, as_count, as_positive, as_size, as_whole

CORNER_LIMIT = 16
TOSS_LIMIT = 10**7


@dataclass(frozen=True)
class LinearClass:
    """The functions a·x for a in the cube [−1, 1]ᵈ, on points with ‖x‖₁ ≤ 1.

    The sample goes round the `d` coordinate vectors in turn.
    """

    d: int

    def __post_init__(self) -> None:
        as_count(self.d, "d")

    def log_covering(self, eps: float) -> float:
        """The logarithm of ⌈1/ε⌉ᵈ, which bounds the covering number in d₁ and d₂ on any sample."""
        return self.d * math.log(_cells(eps))

    def average(self, n: float) -> float:
        """The exact Rademacher average on `n` points.

        >>> round(LinearClass(1).average(4), 12)
        0.375
        """
        n = as_whole(n, "n")
        rounds, extra = divmod(n, int(self.d))
        return (extra * _walk(rounds + 1) + (self.d - extra) * _walk(rounds)) / n

    def chained_bound(self, n: float) -> float:
        """12·I·√(d/n), which bounds both averages on any `n` points. I is the entropy integral.

        >>> round(LinearClass(1).chained_bound(144), 4)
        1.0743
        """
        return 12 * _entropy_integral() * math.sqrt(self.d / as_size(n, "n"))

    def corners(self, n: int) -> Array:
        """The values of the 2ᵈ extreme functions, which have the same average. For d ≤ 16."""
        return _sign_vectors(self.d, "d")[:, np.arange(as_count(n, "n")) % self.d]


@dataclass(frozen=True)
class LipschitzClass:
    """The 1-Lipschitz functions on [0, 1] with f(0) = 0. The sample is 1/n, 2/n, …, 1."""

    def log_covering(self, eps: float) -> float:
        """(⌈1/ε⌉ − 1)·log 2, which bounds log N in d₁ and d₂ on any sample."""
        return (_cells(eps) - 1) * math.log(2)

    def average(self, n: float) -> float:
        """The exact Rademacher average on `n` points."""
        n = as_whole(n, "n")
        return (2 * n + 2 - n % 2) / (3 * n) * _walk(n) / n

    def corners(self, n: int) -> Array:
        """The values of the 2ⁿ zigzags, which have the same average. For n ≤ 16."""
        return _sign_vectors(as_count(n, "n"), "n").cumsum(axis=1) / n


def random_class_average(N: float, n: float) -> float:
    """The exact mean one-sided average of `N` functions whose values are independent signs.

    `N` may be written as 1e100. The limit on `n` is 10⁷.

    >>> random_class_average(2, 1)
    0.5
    """
    N, n = as_size(N, "N"), as_whole(n, "n")
    if n > TOSS_LIMIT:
        raise ValueError(f"n = {n:,} exceeds the limit of {TOSS_LIMIT:,}")
    # Whatever the signs, each function agrees with a binomial number of them.
    one_exceeds = scipy.stats.binom.sf(np.arange(n), n, 1 / 2)
    best_exceeds = -np.expm1(scipy.special.xlog1py(N, -one_exceeds))
    return float(2 * best_exceeds.mean() - 1)


@cache
def _entropy_integral() -> float:
    """∫₀¹ √log⌈1/t⌉ dt, to six digits: the first 10⁵ steps exactly, and then √log(1/t)."""
    k = np.arange(2.0, 10**5 + 1)
    rest = math.gamma(3 / 2) * scipy.special.gammaincc(3 / 2, math.log(k[-1]))
    return float(np.sum(np.sqrt(np.log(k)) / (k * (k - 1))) + rest)


def _cells(eps: float) -> float:
    """⌈1/ε⌉, without rounding's one too many at ε = 1/49, or one too few just below 1/5."""
    k = float(np.ceil(1 / as_positive(eps, "eps")))
    return k - 1 if k > 1 and 1 / (k - 1) <= eps else k + (1 / k > eps)


def _walk(steps: int) -> float:
    """The mean distance from home of a simple random walk."""
    return float(2 * scipy.special.poch(float((steps + 1) // 2), 1 / 2) / math.sqrt(math.pi))


def _sign_vectors(length: int, name: str) -> Array:
    if length > CORNER_LIMIT:
        raise ValueError(f"{name} = {length} exceeds the limit for corners, {CORNER_LIMIT}")
    return np.array(list(product([-1.0, 1.0], repeat=length)))

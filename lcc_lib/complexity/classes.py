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

    The sample goes round the coordinate vectors in turn. The class is symmetric, so its one-sided
    and two-sided averages agree.

    Parameters
    ----------
    d : int
        The number of coordinates.

    References
    ----------
    It is the class of :prf:ref:`prop-linear-class`.

    Examples
    --------
    >>> round(LinearClass(1).average(4), 12)
    0.375
    """

    d: int

    def __post_init__(self) -> None:
        as_count(self.d, "d")

    def log_covering(self, eps: float) -> float:
        """The logarithm of ⌈1/ε⌉ᵈ.

        Parameters
        ----------
        eps : float
            The scale, above zero.

        Returns
        -------
        float
            A bound on log N in d₁ and d₂, on any sample.
        """
        return self.d * math.log(_cells(eps))

    def average(self, n: float) -> float:
        """The exact Rademacher average.

        Parameters
        ----------
        n : int or float
            The sample size, a whole number that may be written as 1e6.

        Returns
        -------
        float
            The average on the class's own sample.
        """
        n = as_whole(n, "n")
        rounds, extra = divmod(n, int(self.d))
        return (extra * _walk(rounds + 1) + (self.d - extra) * _walk(rounds)) / n

    def chained_bound(self, n: float) -> float:
        """The bound 12·I·√(d/n), where I is the entropy integral.

        Parameters
        ----------
        n : int or float
            The sample size, at least 1.

        Returns
        -------
        float
            A bound on both averages, on any sample.

        References
        ----------
        It is the right side of :prf:ref:`prop-linear-chained`.

        Examples
        --------
        >>> round(LinearClass(1).chained_bound(144), 4)
        1.0743
        """
        return 12 * _entropy_integral() * math.sqrt(self.d / as_size(n, "n"))

    def corners(self, n: int) -> Array:
        """The extreme functions, which have the same average as the whole class.

        Parameters
        ----------
        n : int
            The sample size.

        Returns
        -------
        array of shape (2ᵈ, n)
            Their values on the sample.

        Raises
        ------
        ValueError
            If d exceeds 16.
        """
        return _sign_vectors(self.d, "d")[:, np.arange(as_count(n, "n")) % self.d]


@dataclass(frozen=True)
class LipschitzClass:
    """The 1-Lipschitz functions on [0, 1] with f(0) = 0.

    The sample is 1/n, 2/n, …, 1. The class is symmetric, so its one-sided and two-sided averages
    agree.

    References
    ----------
    It is the class of :prf:ref:`prop-lipschitz-class`.

    Examples
    --------
    >>> round(LipschitzClass().average(2), 12)
    0.5
    """

    def log_covering(self, eps: float) -> float:
        """The number (⌈1/ε⌉ − 1)·log 2.

        Parameters
        ----------
        eps : float
            The scale, above zero.

        Returns
        -------
        float
            A bound on log N in d₁ and d₂, on any sample.
        """
        return (_cells(eps) - 1) * math.log(2)

    def average(self, n: float) -> float:
        """The exact Rademacher average.

        Parameters
        ----------
        n : int or float
            The sample size, a whole number that may be written as 1e6.

        Returns
        -------
        float
            The average on the class's own sample.
        """
        n = as_whole(n, "n")
        return (2 * n + 2 - n % 2) / (3 * n) * _walk(n) / n

    def corners(self, n: int) -> Array:
        """The zigzags, which have the same average as the whole class.

        Parameters
        ----------
        n : int
            The sample size.

        Returns
        -------
        array of shape (2ⁿ, n)
            Their values on the sample.

        Raises
        ------
        ValueError
            If `n` exceeds 16.
        """
        return _sign_vectors(as_count(n, "n"), "n").cumsum(axis=1) / n


def random_class_average(N: float, n: float) -> float:
    """The exact mean one-sided average of functions whose values are independent signs.

    Parameters
    ----------
    N : int or float
        The number of functions, which may be written as 1e100.
    n : int or float
        The sample size, a whole number that may be written as 1e6.

    Returns
    -------
    float
        The Rademacher average, in expectation over the class.

    Raises
    ------
    ValueError
        If `n` exceeds 10⁷.

    References
    ----------
    It shows how nearly :prf:ref:`lem-massart` is attained.

    Examples
    --------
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

"""Random numbers, independent replications, and what their average proves."""

import hashlib
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, as_array, as_count, as_rng, refuse_masked
from lcc_lib._solvers.blocks import each
from lcc_lib._solvers.lengths import lengths

__all__ = ["Estimate", "replicate", "seeded_rng"]

FALSE_ALARM = 1e-6  # the chance that a confidence bound is wrong


def seeded_rng(name: str = "") -> np.random.Generator:
    """A generator seeded by the environment variable ``LCC_SEED``, which defaults to 0.

    A cell that draws from a stream of its own draws the same numbers whenever it is run.

    Parameters
    ----------
    name : str, default ""
        The name of the stream. Different names give independent streams.

    Returns
    -------
    numpy.random.Generator
        A new generator, at the start of that stream.

    Raises
    ------
    ValueError
        If `name` is not a string, or ``LCC_SEED`` is not a non-negative integer.

    References
    ----------
    :ref:`sec-running` shows how to change the seed of the whole book.

    Examples
    --------
    >>> seeded_rng("signs").random() == seeded_rng("signs").random()
    True
    """
    if not isinstance(name, str):
        raise ValueError(f"name must be a string, not {name!r}; the seed comes from LCC_SEED")
    seed = os.environ.get("LCC_SEED") or "0"
    if not seed.isdecimal():
        raise ValueError(f"LCC_SEED must be a non-negative integer, not {seed!r}")
    return np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=_key(name)))


def _key(name: str) -> tuple[int, ...]:
    """Hashed, so that no name's stream is one that another's has spawned for its replications."""
    return tuple(hashlib.sha256(name.encode()).digest()) if name else ()


def replicate(
    trial: Callable[[np.random.Generator], ArrayLike], repeats: int, rng: np.random.Generator | int
) -> Array:
    """The results of independent calls of a random trial.

    The calls run wherever ``joblib.parallel_config`` says. Each gets a generator of its own, so the
    results do not depend on the number of workers.

    Parameters
    ----------
    trial : callable
        Maps a generator to a number, or to an array that always has one shape.
    repeats : int
        The number of calls.
    rng : numpy.random.Generator or int
        The source of randomness, or a seed.

    Returns
    -------
    array of shape (repeats, ...)
        The results, ready for :class:`Estimate`.

    Raises
    ------
    ValueError
        If the results differ in shape, or have masked entries.

    References
    ----------
    :ref:`sec-large-jobs` runs it on several workers.

    Examples
    --------
    >>> replicate(lambda rng: rng.normal(size=2), 5, seeded_rng()).shape
    (5, 2)
    """
    streams = as_rng(rng).spawn(as_count(repeats, "repeats"))
    results = each(trial, streams, "replications")
    refuse_masked(results, "the result of trial")
    return np.array(results, dtype=np.float64)


class Estimate:
    """What independent replications say of their expectation.

    Its confidence bounds assume no normality, and each is wrong with probability at most 10⁻⁶.
    :meth:`lower` and :meth:`upper` rest on Markov's inequality for the product of the replications,
    whose expectation is μ to the power of their number. They suit a few values that lie close
    together, far from the floor or ceiling. Otherwise use :meth:`interval`.

    Parameters
    ----------
    values : array of shape (repeats, ...)
        The replications, along the first axis.

    Attributes
    ----------
    values : array of shape (repeats, ...)
        A copy of them.
    mean, stderr : float or array
        Their mean along that axis, and its standard error.

    Raises
    ------
    ValueError
        If there are fewer than two replications, or a value is masked or not finite.

    References
    ----------
    It carries the simulated risks of :numref:`Chapter %s <ch-generalization>`.

    Examples
    --------
    >>> float(Estimate([2.0] * 6).lower().round(9))
    0.2
    """

    def __init__(self, values: ArrayLike) -> None:
        self.values = as_array(values, "values").copy()
        if self.values.ndim == 0 or len(self.values) < 2:
            raise ValueError("values must hold at least two replications")
        self.mean = self.values.mean(axis=0)
        n = len(self.values)
        deviations = np.moveaxis(self.values - self.mean, 0, -1)
        self.stderr: Any = lengths(deviations) / np.sqrt(n * (n - 1.0))  # std would underflow

    def __repr__(self) -> str:
        return f"Estimate(mean={self.mean}, stderr={self.stderr})"

    def lower(self, floor: ArrayLike = 0) -> Any:
        """A lower confidence bound on the expectation.

        Parameters
        ----------
        floor : float or array, default 0
            A value that the variable can never be below.

        Returns
        -------
        float or array
            The bound, in the shape of ``mean``.

        Raises
        ------
        ValueError
            If a value lies below `floor`.
        """
        floor = self._limit(floor, "floor")
        return floor + _mean_at_least(self.values - floor, "below floor")

    def upper(self, ceiling: ArrayLike) -> Any:
        """An upper confidence bound on the expectation.

        Parameters
        ----------
        ceiling : float or array
            A value that the variable can never be above.

        Returns
        -------
        float or array
            The bound, in the shape of ``mean``.

        Raises
        ------
        ValueError
            If a value lies above `ceiling`.
        """
        ceiling = self._limit(ceiling, "ceiling")
        return ceiling - _mean_at_least(ceiling - self.values, "above ceiling")

    def interval(self, floor: ArrayLike, ceiling: ArrayLike) -> tuple[Any, Any]:
        """A confidence interval for the expectation.

        It closes in on the mean as the replications multiply, even if many lie on a limit.

        Parameters
        ----------
        floor, ceiling : float or array
            Limits that the variable can never pass. One may be infinite, and then so is that end of
            the interval: with no ceiling, a rare huge value could hide from any sample.

        Returns
        -------
        low, high : float or array
            The ends, in the shape of ``mean``.

        Raises
        ------
        ValueError
            If a value lies outside the limits.

        Examples
        --------
        >>> low, high = Estimate([0] * 7000 + [1] * 3000).interval(0, 1)
        >>> print(f"{low:.2f} {high:.2f}")
        0.27 0.33
        """
        return self._end(floor, "floor", inwards=1), self._end(ceiling, "ceiling", inwards=-1)

    def _end(self, given: ArrayLike, name: str, inwards: int) -> Any:
        refuse_masked(given, name)
        unlimited = np.asarray(given) == -inwards * np.inf
        limit = self._limit(np.where(unlimited, 0, np.asarray(given, dtype=object)), name)
        distances = np.where(unlimited, 0, inwards * (self.values - limit))
        if (distances < 0).any():
            raise ValueError(f"one of the values lies {'below' if inwards > 0 else 'above'} {name}")
        end = limit + inwards * np.apply_along_axis(_mean_by_betting, 0, distances)
        return np.where(unlimited, -inwards * np.inf, end)[()]

    def _limit(self, given: ArrayLike, name: str) -> Array:
        limit, shape = as_array(given, name), self.mean.shape
        if limit.ndim > len(shape):  # it would be matched with the replications
            raise ValueError(f"{name} has shape {limit.shape}, but the mean has shape {shape}")
        return limit


def _mean_at_least(values: Array, fault: str) -> Any:
    if (values < 0).any():
        raise ValueError(f"one of the values lies {fault}")
    with np.errstate(divide="ignore"):
        return np.exp((np.log(values).sum(axis=0) + np.log(FALSE_ALARM)) / len(values))


def _mean_by_betting(values: Array) -> float:
    """A lower bound on the mean of non-negative values, wrong half as often as ``FALSE_ALARM``.

    A gambler stakes a fixed share of their wealth on each value, and is paid value/m for each unit.
    If m is the mean the game is fair, so by Markov's inequality they end k times richer with
    probability at most 1/k. We rule out every m at which they do. Not knowing the best share,
    they divide their wealth among several, whose odds double from about 1/n to n.
    """
    mean, depth = values.mean(), len(values).bit_length()
    if mean == 0:
        return 0.0
    relative, counts = np.unique(values / mean, return_counts=True)
    shares = 1 / (1 + 2.0 ** np.arange(-depth, depth + 1))

    def surplus(log_m: float) -> float:
        payouts = relative * np.exp(-log_m)
        wealths = [counts @ np.log(1 - share + share * payouts) for share in shares]
        return scipy.special.logsumexp(wealths) - np.log(len(shares) * 2 / FALSE_ALARM)

    tiny = -100  # a bound below e⁻¹⁰⁰ of the mean is as good as zero
    if surplus(tiny) <= 0:
        return 0.0
    return float(mean * np.exp(scipy.optimize.brentq(surplus, tiny, 0)))

"""The risk of the ridge fit, averaged over training samples: exactly, or by simulation."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations
from numbers import Rational
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lcc_lib._inputs import CodesLike, Indices, as_codes, as_count, as_rng, as_vector
from lcc_lib._solvers.blocks import each
from lcc_lib.learning._problem import as_problem
from lcc_lib.learning.losses import Loss, as_loss
from lcc_lib.learning.ridge import fit_ridge
from lcc_lib.simulate import Estimate, replicate

SAMPLE_LIMIT = 100_000


def expectation(
    statistic: Callable[[Indices], Any], probabilities: Sequence[Any] | ArrayLike, n: int
) -> Any:
    """The exact expectation of a statistic, over samples from a finite law.

    Parameters
    ----------
    statistic : callable
        Given how often each atom was drawn, as integers of shape (atoms,), it returns a number or
        an array.
    probabilities : array of shape (atoms,)
        The law. Fractions stay exact, if `statistic` takes the ``int`` of each count: NumPy's
        integers overflow.
    n : int
        The size of a sample.

    Returns
    -------
    expectation : number or array
        Of the kind that `statistic` returns.

    Raises
    ------
    ValueError
        If the probabilities do not sum to one, or there are over 100,000 distinct samples.

    References
    ----------
    It evaluates the expectations in the proof of :prf:ref:`thm-erm`.

    Examples
    --------
    >>> expectation(lambda counts: int(counts[0]) ** 2, [Fraction(1, 2)] * 2, 3)
    Fraction(3, 1)
    """
    given: Any = probabilities
    law, n = as_vector(given, "probabilities"), as_count(n, "n")
    exact = all(isinstance(p, Rational) for p in given)
    total = sum(given) if exact else law.sum()
    if law.min() < 0 or abs(total - 1) > (0 if exact else 1e-6):
        raise ValueError(f"probabilities must be non-negative and sum to 1; the sum is {total}")
    atoms = np.flatnonzero(law)
    places, bars = n + len(atoms) - 1, len(atoms) - 1
    if scipy.special.comb(places, bars) > SAMPLE_LIMIT:
        raise ValueError(
            f"n = {n} draws from {len(atoms)} atoms give more than the limit of {SAMPLE_LIMIT:,} "
            "distinct samples; use simulate_risk or replicate"
        )

    def term(cuts: tuple[int, ...]) -> Any:
        counts = np.zeros(len(law), dtype=np.intp)
        counts[atoms] = np.diff([-1, *cuts, places]) - 1
        if exact:
            powers = (
                Fraction(given[i]) ** int(counts[i]) / math.factorial(counts[i]) for i in atoms
            )
            return math.factorial(n) * math.prod(powers) * statistic(counts)
        logs = counts[atoms] * np.log(law[atoms] / law.sum())
        ways = math.lgamma(n + 1) - scipy.special.gammaln(counts + 1).sum()
        return math.exp(ways + logs.sum()) * statistic(counts)

    return sum(each(term, list(combinations(range(places), bars)), "samples"))


def expected_risk(
    codes: CodesLike,
    y: ArrayLike,
    probabilities: ArrayLike,
    loss: Loss | str,
    lam: float,
    n: int,
    *,
    prior: ArrayLike | None = None,
) -> float:
    """The exact expected risk of :func:`fit_ridge`, on samples from a finite law.

    Parameters
    ----------
    codes : array or sparse array of shape (atoms, K)
        The code of each possible example.
    y : array of shape (atoms,)
        Its label.
    probabilities : array of shape (atoms,)
        Its probability.
    loss : :class:`Loss` or str
        The loss, or its name in lower case.
    lam : float
        The strength λ > 0 of the penalty.
    n : int
        The size of a training sample.
    prior : array of shape (K,), optional
        The weights that the penalty favours. By default, zeros.

    Returns
    -------
    risk : float
        The risk of the fit, averaged over all samples.

    Raises
    ------
    ValueError
        If the probabilities do not sum to one, or there are over 100,000 distinct samples.

    References
    ----------
    It is the expected risk that :prf:ref:`thm-generalization` bounds.

    Examples
    --------
    >>> round(expected_risk([[1], [1]], [-1, 1], [0.5, 0.5], "squared", 1, n=1), 9)
    1.25
    """
    law = as_problem(codes, y, loss, lam, prior)
    chances = as_vector(probabilities, "probabilities", len(law.y))

    def risk(counts: Indices) -> float:
        w = fit_ridge(law.codes, law.y, loss, lam, prior=prior, sample_weight=counts).weights
        return float(chances[chances > 0] @ law.loss(law.codes @ w, law.y)[chances > 0])

    return expectation(risk, chances, n)


def simulate_risk(
    draw: Callable[[int, np.random.Generator], tuple[CodesLike, ArrayLike]],
    loss: Loss | str,
    lam: float,
    n: int,
    *,
    repeats: int,
    rng: np.random.Generator | int,
    prior: ArrayLike | None = None,
    test_size: int = 2000,
) -> Estimate:
    """Estimate the expected risk of :func:`fit_ridge`, on samples from any law.

    Each replication fits one sample, and is scored on another.

    Parameters
    ----------
    draw : callable
        ``draw(size, rng)`` returns the codes, of shape (size, K), and labels of a fresh sample.
    loss : :class:`Loss` or str
        The loss, or its name in lower case.
    lam : float
        The strength λ > 0 of the penalty.
    n : int
        The size of a training sample.
    repeats : int
        The number of replications, at least 2.
    rng : Generator or int
        The source of randomness, or a seed.
    prior : array of shape (K,), optional
        The weights that the penalty favours. By default, zeros.
    test_size : int, default 2000
        The size of the sample on which a fit is scored.

    Returns
    -------
    :class:`Estimate`
        The mean loss in each replication, and confidence bounds on its expectation.

    Raises
    ------
    ValueError
        If `draw` returns a sample of another size.

    References
    ----------
    It estimates the expected risk that :prf:ref:`thm-generalization` bounds.

    Examples
    --------
    >>> def draw(size, rng):
    ...     return np.ones((size, 1)), rng.choice([-1, 1], size)
    >>> print(simulate_risk(draw, "squared", 1, n=100, repeats=10, rng=0).mean.round(1))
    1.0
    """
    phi, n, test_size = as_loss(loss), as_count(n, "n"), as_count(test_size, "test_size")

    def sample(size: int, rng: np.random.Generator) -> tuple[CodesLike, ArrayLike]:
        codes, y = draw(size, rng)
        return codes, as_vector(y, "the y from draw", size)

    def trial(rng: np.random.Generator) -> float:
        w = fit_ridge(*sample(n, rng), phi, lam, prior=prior).weights
        codes, y = sample(test_size, rng)
        return float(phi(as_codes(codes) @ w, y).mean())

    return Estimate(replicate(trial, as_count(repeats, "repeats", least=2), as_rng(rng)))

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

from lcc_lib._inputs import CodesLike, Indices, as_codes, as_count, as_vector
from lcc_lib._solvers.blocks import each
from lcc_lib.learning._problem import as_problem
from lcc_lib.learning.losses import Loss, as_loss
from lcc_lib.learning.ridge import fit_ridge
from lcc_lib.simulate import Estimate, replicate

SAMPLE_LIMIT = 100_000


def expectation(
    statistic: Callable[[Indices], Any], probabilities: Sequence[Any] | ArrayLike, n: int
) -> Any:
    """The expectation of `statistic` over samples of size `n` from a finite law.

    `statistic` is given the number of times that each atom was drawn. Fractions stay exact,
    if it takes the ``int`` of each count: NumPy's integers overflow. More than 100,000 distinct
    samples are refused.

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
    """The exact expected risk of :func:`fit_ridge` on `n` draws from a finite law.

    The law gives the probability ``probabilities[i]`` to the pair ``codes[i]``, ``y[i]``. The limit
    is that of :func:`expectation`.

    >>> round(expected_risk([[1], [1]], [-1, 1], [0.5, 0.5], "squared", 1, n=1), 9)
    1.25
    """
    law = as_problem(codes, y, loss, lam, prior)
    chances = as_vector(probabilities, "probabilities", len(law.y))

    def risk(counts: Indices) -> float:
        sample = law.on(np.repeat(np.arange(len(counts)), counts))
        w = fit_ridge(sample.codes, sample.y, loss, lam, prior=prior).weights
        return float(chances[chances > 0] @ law.loss(law.codes @ w, law.y)[chances > 0])

    return expectation(risk, chances, n)


def simulate_risk(
    draw: Callable[[int, np.random.Generator], tuple[CodesLike, ArrayLike]],
    loss: Loss | str,
    lam: float,
    n: int,
    *,
    repeats: int,
    rng: np.random.Generator,
    prior: ArrayLike | None = None,
    test_size: int = 2000,
) -> Estimate:
    """Estimate the expected risk of :func:`fit_ridge` on `n` draws from any law.

    ``draw(size, rng)`` returns the codes and labels of a fresh sample. Each replication fits one
    sample and is scored on another, of `test_size` rows.
    """
    phi, n, test_size = as_loss(loss), as_count(n, "n"), as_count(test_size, "test_size")

    def sample(size: int, rng: np.random.Generator) -> tuple[CodesLike, ArrayLike]:
        codes, y = draw(size, rng)
        return codes, as_vector(y, "the y from draw", size)

    def trial(rng: np.random.Generator) -> float:
        w = fit_ridge(*sample(n, rng), phi, lam, prior=prior).weights
        codes, y = sample(test_size, rng)
        return float(phi(as_codes(codes) @ w, y).mean())

    return Estimate(replicate(trial, as_count(repeats, "repeats", least=2), rng))

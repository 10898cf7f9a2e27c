"""Anchors learned from unlabelled points."""

import warnings
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lcc_lib._inputs import (
    Array,
    Codes,
    as_count,
    as_points,
    as_positive,
    as_rng,
    refuse_tiny,
)
from lcc_lib._solvers.blocks import progress
from lcc_lib._solvers.k_means import k_means
from lcc_lib.geometry.norms import EUCLIDEAN

ANCHOR_LIMIT = 16_384  # the anchor step factorises a dense matrix of this order, 2 GiB
BATCH, MOMENTUM, DAMPING = 2500, 0.7, 0.1  # of a sweep


@dataclass(frozen=True, eq=False)
class LearnedAnchors:
    """What :func:`learn_anchors` returns.

    Attributes
    ----------
    anchors : array of shape (K, d)
        The anchors.
    codes : sparse array of shape (n, K)
        The sparse codes of the points on them.
    objectives : array
        The mean objective at the k-means start, after the sweeps if there were any, and after each
        round.

    References
    ----------
    By :prf:ref:`prop-alternation`, the objectives never rise.

    Examples
    --------
    >>> learned = learn_anchors([[0], [1], [10], [11]], 2, mu=0.1, rounds=3, rng=0)
    >>> learned.codes.shape, len(learned.objectives)
    ((4, 2), 4)
    """

    anchors: Array
    codes: Codes
    objectives: Array


def learn_anchors(
    X: ArrayLike,
    n_anchors: int,
    mu: float,
    *,
    rounds: int = 10,
    sweeps: int = 0,
    rng: np.random.Generator | int,
) -> LearnedAnchors:
    """Lower the mean objective of :func:`sparse_codes`, by turns in the anchors and the codes.

    It starts from k-means++. An anchor that no point uses moves to the worst-coded point.

    Parameters
    ----------
    X : array of shape (n, d)
        The points.
    n_anchors : int
        How many anchors to learn, at most 16,384.
    mu : float
        The weight μ > 0 of locality.
    rounds : int, default 10
        Each round finds the best anchors for the present codes, and codes the points again.
    sweeps : int, default 0
        Passes through the points, made before the rounds, that move the anchors after every batch
        of a few thousand. A sweep takes as long as a round, and on 10,000 points or more it lowers
        the objective much further. Their result is kept only if it improves on k-means.
    rng : Generator or int
        The source of randomness, or a seed.

    Returns
    -------
    :class:`LearnedAnchors`
        The anchors, the codes of `X`, and the objectives.

    Raises
    ------
    ValueError
        If `n_anchors` is past its limit.

    Warns
    -----
    UserWarning
        If it returns fewer anchors than were asked for, as when `X` has too few distinct rows.

    References
    ----------
    A round is the two steps of :prf:ref:`prop-alternation`.

    Examples
    --------
    >>> learned = learn_anchors([[0], [1], [10], [11]], 2, mu=100, rng=0)
    >>> np.sort(learned.anchors, axis=0)
    array([[ 0.5],
           [10.5]])
    """
    X = as_points(X, "X")
    learned = learn_weighted(X, np.ones(len(X)), n_anchors, mu, rounds, sweeps, as_rng(rng))
    warn_if_short(learned.anchors, n_anchors)
    return learned


def warn_if_short(anchors: Array, wanted: int) -> None:
    if len(anchors) < wanted:
        warnings.warn(
            f"only {len(anchors)} of the {wanted} anchors are used, and the rest were "
            "dropped; X may have too few distinct rows",
            stacklevel=3,
        )


def learn_weighted(
    X: Array,
    weights: Array,
    n_anchors: int,
    mu: float,
    rounds: int,
    sweeps: int,
    rng: np.random.Generator,
) -> LearnedAnchors:
    """:func:`learn_anchors` with a positive weight for each point, and without its warning."""
    refuse_tiny("X", X)
    rounds, sweeps = as_count(rounds, "rounds", least=0), as_count(sweeps, "sweeps", least=0)
    if as_count(n_anchors, "n_anchors") > ANCHOR_LIMIT:
        raise ValueError(f"n_anchors = {n_anchors:,} exceeds the limit of {ANCHOR_LIMIT:,}")
    mu = as_positive(mu, "mu")

    best = _Coded(X, weights, k_means(X, weights, n_anchors, EUCLIDEAN, rng), mu)
    objectives = [best.objective]
    if sweeps:
        best = best.or_better(_sweep(X, weights, best.anchors, mu, sweeps, rng))
        objectives.append(best.objective)
    for _ in progress(range(rounds), "rounds"):
        best = best.or_better(best.next_anchors())  # it can fail only by rounding
        objectives.append(best.objective)
    kept = best.usage > 0
    return LearnedAnchors(best.anchors[kept], best.codes[:, kept], np.array(objectives))


class _Coded:
    """Weighted points, with their sparse codes on some anchors."""

    def __init__(self, X: Array, weights: Array, anchors: Array, mu: float) -> None:
        from lcc_lib._solvers.codes.lasso import codes_and_objectives

        self.X, self.weights = X, weights
        self.anchors, self.mu = anchors, mu
        self.codes, self.costs = codes_and_objectives(X, anchors, mu)
        self.objective = float(np.average(self.costs, weights=weights))
        self.usage = abs(self.codes).T @ weights

    def or_better(self, anchors: Array) -> "_Coded":
        tried = _Coded(self.X, self.weights, anchors, self.mu)
        return tried if tried.objective <= self.objective else self

    def next_anchors(self) -> Array:
        anchors = self.anchors + self.step()
        if len(idle := np.flatnonzero(self.usage == 0)):
            worst = np.unique(-self.costs, return_index=True)[1][: len(idle)]  # no point twice
            anchors[idle[: len(worst)]] = self.X[worst]
        return anchors

    def step(self, damping: float = 0) -> Array:
        """The move to the best anchors for these codes: the objective is a quadratic in them."""
        centre = np.median(self.anchors, axis=0)
        X, V = self.X - centre, self.anchors - centre
        weighted = self.codes.multiply(self.weights[:, None]).T.tocsr()
        force = self.mu * (abs(weighted) @ X - self.usage[:, None] * V)
        X -= self.codes @ V
        force += weighted @ X

        system = (weighted @ self.codes).toarray()
        diagonal = np.einsum("vv->v", system)
        diagonal += self.mu * self.usage
        diagonal += damping * diagonal.mean() + (self.usage == 0)
        return scipy.linalg.cho_solve(scipy.linalg.cho_factor(system.T, overwrite_a=True), force)


def _sweep(
    X: Array, weights: Array, anchors: Array, mu: float, sweeps: int, rng: np.random.Generator
) -> Array:
    """Damped steps on random batches, with momentum. In the second half they shrink to nothing."""
    pieces = max(1, len(X) // max(BATCH, 2 * len(anchors)))
    batches = [b for _ in range(sweeps) for b in np.array_split(rng.permutation(len(X)), pieces)]
    velocity = np.zeros_like(anchors)
    for i, rows in enumerate(progress(batches, "batches")):
        step = _Coded(X[rows], weights[rows], anchors, mu).step(DAMPING)
        velocity = MOMENTUM * velocity + min(1, 2 * (1 - i / len(batches))) * step
        anchors = anchors + velocity
    return anchors

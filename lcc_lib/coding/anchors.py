"""Anchors learned from unlabelled points."""

import warnings
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from lcc_lib._inputs import Array, Codes, as_count, as_points, as_positive, as_rng
from lcc_lib._solvers.blocks import progress
from lcc_lib.coding.sparse import codes_and_objectives

ANCHOR_LIMIT = 16_384  # the anchor step factorises a dense matrix of this order, 2 GiB
BATCH, MOMENTUM = 2500, 0.7


@dataclass(frozen=True, eq=False)
class LearnedAnchors:
    """The ``anchors``, the ``codes`` of the points on them, and the mean ``objectives``.

    The first objective is that of the k-means start. One follows for the sweeps, if there were
    any, and one for each round.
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
    rng: np.random.Generator,
) -> LearnedAnchors:
    """Lower the mean objective of :func:`sparse_codes`, by turns in the anchors and the codes.

    It starts from k-means. Each round finds the best anchors for the present codes, and codes
    again, so the objective never rises. An anchor that no point uses moves to the worst-coded
    point. Any that are unused at the end, as when `X` has too few distinct rows, are dropped with
    a warning. `mu` must be positive, and `n_anchors` at most 16,384.

    On large data, ask for some `sweeps` before the rounds. A sweep costs about as much as a round,
    but moves the anchors after every batch of points, and gets much further. Their result is kept
    only if it improves on k-means.
    """
    X, mu, rng = as_points(X, "X"), as_positive(mu, "mu"), as_rng(rng)
    rounds, sweeps = as_count(rounds, "rounds", least=0), as_count(sweeps, "sweeps", least=0)
    if as_count(n_anchors, "n_anchors") > ANCHOR_LIMIT:
        raise ValueError(f"n_anchors = {n_anchors:,} exceeds the limit of {ANCHOR_LIMIT:,}")
    anchors = _k_means(X, min(n_anchors, len(X)), rng)
    codes, costs = codes_and_objectives(X, anchors, mu)
    objectives = [costs.mean()]
    for step in progress(range(-1 if sweeps else 0, rounds), "rounds"):
        if step < 0:
            tried = _sweep(X, anchors, mu, sweeps, rng)
        else:
            tried, idle = anchors + _step(X, anchors, codes, mu), _unused(codes)
            tried[idle] = X[np.argsort(-costs, kind="stable")[: idle.sum()]]
        new_codes, new_costs = codes_and_objectives(X, tried, mu)
        if new_costs.mean() <= objectives[-1]:  # a round can fail only by rounding
            anchors, codes, costs = tried, new_codes, new_costs
        objectives.append(costs.mean())

    if (kept := ~_unused(codes)).sum() < n_anchors:
        warnings.warn(
            f"only {kept.sum()} of the {n_anchors} anchors are used, and the rest were dropped; "
            "X may have too few distinct rows",
            stacklevel=2,
        )
    return LearnedAnchors(anchors[kept], codes[:, kept], np.array(objectives))


def _k_means(X: Array, count: int, rng: np.random.Generator) -> Array:
    from sklearn.cluster import KMeans

    # The usual k-means++ start would take longer than all the rounds, for thousands of anchors.
    k_means = KMeans(count, init="random", n_init=1, max_iter=10, random_state=rng.integers(2**31))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Number of distinct clusters")  # we warn at the end
        return k_means.fit(X).cluster_centers_


def _unused(codes: Codes) -> NDArray[np.bool_]:
    return abs(codes).sum(axis=0) == 0


def _step(X: Array, anchors: Array, codes: Codes, mu: float, damping: float = 0) -> Array:
    """The move to the best anchors for these codes: the objective is a quadratic in them."""
    system, centre = (codes.T @ codes).toarray(), anchors.mean(axis=0)
    diagonal = np.einsum("vv->v", system)
    diagonal += mu * abs(codes).sum(axis=0)
    force = (codes + mu * abs(codes)).T @ (X - centre) - system @ (anchors - centre)
    diagonal += damping * diagonal.mean() + _unused(codes)
    return scipy.linalg.cho_solve(scipy.linalg.cho_factor(system.T, overwrite_a=True), force)


def _sweep(X: Array, anchors: Array, mu: float, sweeps: int, rng: np.random.Generator) -> Array:
    """Damped steps on random batches, with momentum. In the second half they shrink to nothing."""
    pieces = max(1, len(X) // max(BATCH, 2 * len(anchors)))
    batches = [b for _ in range(sweeps) for b in np.array_split(rng.permutation(len(X)), pieces)]
    velocity = np.zeros_like(anchors)
    for i, rows in enumerate(progress(batches, "batches")):
        codes, _ = codes_and_objectives(X[rows], anchors, mu)
        rate = min(1, 2 * (1 - i / len(batches)))
        velocity = MOMENTUM * velocity + rate * _step(X[rows], anchors, codes, mu, damping=0.1)
        anchors = anchors + velocity
    return anchors

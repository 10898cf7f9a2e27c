"""From least-squares scores to probabilities.

Least squares cannot tell a chance of 1 in 100 from one of 1 in 1,000, and logistic regression
cannot follow a curve. So the log-odds are a blend of both, with an offset for each class, and the
rows that neither has seen decide the blend.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax

from lcc_lib._inputs import Array
from lcc_lib._solvers.chains.softmax import log_loss, minimise
from lcc_lib.estimators._validation import Examples, Fold, held_rows
from lcc_lib.estimators._views import View, by_range, indicators, rounded

LOWEST, HIGHEST = -2, 4  # the penalty of the logistic regression is 10^k, for k in this range
BEND = 0.3  # a score counts by its logarithm, once it is above this much of its class's share


@dataclass(frozen=True)
class Odds:
    """Given points and their scores, it gives log-odds, with a column for each class."""

    view: View
    slopes: Array  # of the logistic regression; the last row is its intercept
    shares: Array
    blend: Array
    offsets: Array
    size: float

    @classmethod
    def learn(cls, examples: Examples, Y: Array, folds: list[Fold], scores: Array) -> Self:
        """`Y` has an indicator for each class, and `scores` are those of the held rows."""
        view = by_range(examples.X).standardised(examples.X)
        slopes, linear = _logistic(_with_ones(rounded(view(examples.X))), Y, examples.shares, folds)
        shares = np.average(Y, axis=0, weights=examples.shares)
        rows, weights = held_rows(folds)
        opinions, truth = _opinions(linear, scores, shares), weights[:, None] * Y[rows]
        # Only proportions are read, and those of a table of categories may hide its size.
        size = max(examples.size, 100 if indicators(examples.X).all() else 0)
        blend, offsets = _blend(opinions, truth, shares, size)
        return cls(view, slopes, shares, blend, offsets, size)

    def __call__(self, X: Array, scores: Array) -> Array:
        linear = _with_ones(self.view(X)) @ self.slopes
        odds = _opinions(linear, scores, self.shares) @ self.blend + self.offsets
        # A table of this size cannot rule out what happens once in so many rows.
        return np.logaddexp(log_softmax(odds, axis=1), np.log(self.shares / self.size))


def _with_ones(places: Array) -> Array:
    return np.column_stack([places, np.ones(len(places))])


def _opinions(linear: Array, scores: Array, shares: Array) -> Array:
    """Three for each row and class, all zero where nothing is known but the shares."""
    logs = np.arcsinh(scores / (BEND * shares)) - np.arcsinh(1 / BEND)
    return np.stack([linear - np.log(shares), 4 * (scores - shares), logs], axis=-1)


def _logistic(places: Array, Y: Array, shares: Array, folds: list[Fold]) -> tuple[Array, Array]:
    """The coefficients for all the rows, and the scores that the held rows got without them."""
    prior = np.zeros((places.shape[1], Y.shape[1]))
    prior[-1] = np.log(np.average(Y, axis=0, weights=shares))
    rows, weights = held_rows(folds)

    def fit(seen: Array, k: int, start: Array) -> Array:
        points, truth = places[seen > 0], (seen[:, None] * Y)[seen > 0]
        penalties = np.append(np.full(len(prior) - 1, 10.0**k), 0.01)[:, None]

        def objective(w: Array) -> tuple[float, Array]:
            value, pulls = log_loss(points @ w, truth)
            back = penalties * (w - prior)
            return value + float(np.vdot(back, w - prior)) / 2, points.T @ pulls + back

        return minimise(objective, start)

    best, fits = (np.inf, HIGHEST, prior, prior), [prior] * len(folds)
    for k in range(HIGHEST, LOWEST - 1, -1):
        fits = [fit(fold.seen, k, start) for fold, start in zip(folds, fits, strict=True)]
        scores = np.vstack([places[f.held > 0] @ w for f, w in zip(folds, fits, strict=True)])
        loss, _ = log_loss(scores, weights[:, None] * Y[rows])
        if loss > 1.02 * best[0]:
            break
        if loss < best[0]:
            best = loss, k, fits[0], scores
    _, k, start, scores = best
    return fit(shares, k, start), scores


def _blend(opinions: Array, truth: Array, shares: Array, size: float) -> tuple[Array, Array]:
    """The weight of each opinion, and offsets with which each class's mean chance is its share.

    One example's worth of doubt, in a table of this `size`, keeps them finite.
    """
    found = truth.sum(axis=0)
    truth = truth * shares / np.where(found > 0, found, 1)
    truth /= truth.sum()
    truth += (truth.sum(axis=1, keepdims=True) * shares - truth) / size
    missing, kinds = shares - truth.sum(axis=0), opinions.shape[-1]

    def objective(parameters: Array) -> tuple[float, Array]:
        blend, offsets = np.split(parameters, [kinds])
        value, pulls = log_loss(opinions @ blend + offsets, truth)
        slopes = np.tensordot(pulls, opinions, axes=2), pulls.sum(axis=0) - missing
        return size * (value - missing @ offsets), size * np.concatenate(slopes)

    start = np.append(np.full(kinds, 0.3), np.log(shares))
    bounds = [(0, None)] * kinds + [(None, None)] * len(shares)
    blend, offsets = np.split(minimise(objective, start, bounds=bounds), [kinds])
    return blend, offsets

"""Fit a chain, learn a norm from its slopes, and start again in that norm.

Each fold learns norms of its own, so the rows that test a chain reach its norm only through the
choice of the penalty.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from lcc_lib._inputs import Array
from lcc_lib._solvers.chains.least_squares import DIRECT, Ridge, best_penalty
from lcc_lib._solvers.chains.levels import Levels
from lcc_lib._solvers.chains.linear import PENALTIES, LinearPath
from lcc_lib.estimators._validation import Examples, Fold, held_rows
from lcc_lib.estimators._views import View, by_range, by_rank, rounded

LADDER = [3**j for j in range(8)]  # the default numbers of anchors
POWER, DIRECTIONS = 0.7, 64  # of the norm that is learned
ROOM = 2**25  # numbers in the preconditioner, which has a square matrix for each anchor
STOP = 0.99  # a series of rounds ends when its error falls by less than this factor
TREES, FOREST_ROWS = 24, 8000


@dataclass(frozen=True)
class Fitted:
    """A fitted chain, whose levels live in the coordinates ``view(X) @ basis``."""

    view: View
    basis: Array
    levels: Levels
    weights: Array

    def __call__(self, X: Array) -> Array:
        return self.levels.features(self.view(X) @ self.basis).times(self.weights)


@dataclass(frozen=True)
class Linear:
    view: View
    slopes: Array
    intercepts: Array

    def __call__(self, X: Array) -> Array:
        return self.view(X) @ self.slopes + self.intercepts


@dataclass(frozen=True)
class Round:
    """A fit for each fold, and their `scores` on the held rows. `refit` puts those rows back.

    Each of the `slopes` is a root of the mean outer product of a fit's slopes, in the `view`.
    """

    view: View
    scores: Array
    slopes: list[Array]
    refit: Callable[[], Sequence[Fitted | Linear]]


def default_counts(examples: Examples) -> list[int]:
    """Levels are added while an anchor has two examples, and some point is not yet an anchor."""
    most = min(max(9, examples.size / 2), 3 * examples.points.max() + 2)
    return [count for count in LADDER if count <= most]


@dataclass(frozen=True)
class Course:
    """What all the rounds share. The examples come in random order, and `Y` is centred."""

    examples: Examples
    Y: Array
    folds: list[Fold]
    counts: list[int]
    rng: np.random.Generator

    def rounds(self, number: int) -> Iterator[Round]:
        """So many from the ranges, half as many from two other starts, and a linear fit."""
        X = self.examples.X
        ranges = by_range(X).centred(X)
        yield from self._series(ranges, self._plain_bases(ranges), number)
        if number > 1:
            standard, ranks = ranges.standardised(X), by_rank(X).standardised(X)
            places = rounded(ranks(X))
            stretches = [_along_columns(self._importances(places, fold)) for fold in self.folds]
            yield from self._series(standard, stretches, number // 2)
            yield from self._series(ranks, stretches, number // 2, turning=False)
            yield self._linear(standard)

    def _series(
        self, view: View, bases: list[Array], number: int, turning: bool = True
    ) -> Iterator[Round]:
        """Each round learns the next one's norm, which unless `turning` only stretches columns."""
        places, k, least = rounded(view(self.examples.X)), 0, np.inf
        for _ in range(number):
            last, k = self._round(view, places, bases, self.counts, k)
            yield last
            if (error := self._error(last.scores)) > STOP * least:
                return
            least = error
            if turning:
                bases = [learned_basis(slopes) for slopes in last.slopes]
            else:
                bases = [_along_columns(np.vecdot(each, each) ** POWER) for each in last.slopes]

    def _linear(self, view: View) -> Round:
        """It finds what no distance shows, such as the difference of two nearly equal columns."""
        places = rounded(view(self.examples.X))
        basis = _span(places)
        places = places @ basis
        paths = [LinearPath(places, self.Y, fold.seen) for fold in self.folds]
        held = [places[fold.held > 0] for fold in self.folds]

        def scores(penalty: float) -> Array:
            return np.vstack(
                [p.predict(rows, penalty) for p, rows in zip(paths, held, strict=True)]
            )

        errors = np.array([self._error(scores(penalty)) for penalty in PENALTIES])
        penalty = PENALTIES[errors <= 1.001 * errors.min()][-1]

        def refit() -> list[Linear]:
            slopes, intercepts = LinearPath(places, self.Y, self.examples.shares).fit(penalty)
            return [Linear(view, basis @ slopes, intercepts)]

        return Round(view, scores(penalty), [basis @ p.fit(penalty)[0] for p in paths], refit)

    def _error(self, scores: Array) -> float:
        rows, shares = held_rows(self.folds)
        misses = scores - self.Y[rows]
        return float(shares @ np.vecdot(misses, misses))

    def _plain_bases(self, view: View) -> list[Array]:
        places = rounded(view(self.examples.X))
        (n, d), basis = places.shape, _span(places)
        bases, block = [basis] * len(self.folds), (basis.shape[1] + 1) ** 2
        if n > DIRECT and d > DIRECTIONS and sum(self.counts) * block > ROOM:
            coarse = [count for count in LADDER if 1.5 * count * block <= ROOM]
            first, _ = self._round(view, places, bases, coarse, 0)
            return [learned_basis(slopes) for slopes in first.slopes]
        return bases

    def _importances(self, places: Array, fold: Fold) -> Array:
        """A forest tries one column at a time, and so finds a few useful ones among many."""
        rows, varying = np.flatnonzero(fold.seen)[:FOREST_ROWS], np.flatnonzero(places.any(axis=0))
        forest = ExtraTreesRegressor(
            TREES, min_samples_leaf=3, max_features=1 / 3, random_state=self.rng.integers(2**31)
        )
        labels = self.Y[rows] if self.Y.shape[1] > 1 else self.Y[rows, 0]
        gains = np.zeros(places.shape[1])
        if len(varying):
            for tree in forest.fit(places[rows][:, varying], labels, fold.seen[rows]):
                gains[varying] += tree.tree_.compute_feature_importances(normalize=False).clip(0)
        if gains.max() <= 1e-12:  # no split helped
            gains[varying] = 1
        return gains

    def _round(
        self, view: View, places: Array, bases: list[Array], counts: list[int], start: int
    ) -> tuple[Round, int]:
        """With the k of its penalty 10^(k/2), which is sought from `start`."""
        distinct = np.unique(self.examples.points, return_index=True)[1]
        ridges, layouts = [], []
        for basis, fold in zip(bases, self.folds, strict=True):
            basis = basis / (np.linalg.norm(places @ basis) / np.sqrt(len(places)) or 1)
            sites = self.rng.permutation(distinct)
            levels, features = Levels.learn(places @ basis, sites, counts)
            layouts.append((basis, levels))
            ridges.append(
                Ridge(features, features.head(DIRECT).inner_products(), self.Y, fold.seen)
            )
        k, factors = best_penalty(ridges, [fold.held for fold in self.folds], start)

        chains, scores, slopes = [], [], []
        for (basis, levels), ridge, own, fold in zip(
            layouts, ridges, factors, self.folds, strict=True
        ):
            weights = ridge.weights(k, own)
            chains.append(Fitted(view, basis, levels, weights))
            scores.append(ridge.features.times(weights)[fold.held > 0])
            values, vectors = np.linalg.eigh(ridge.sample.slope_moments(weights))
            slopes.append(_principal(basis @ (vectors * np.sqrt(values.clip(0)))))
        refit = partial(self._refit, chains, [ridge.gram for ridge in ridges], k)
        return Round(view, np.vstack(scores), slopes, refit), k

    def _refit(self, chains: list[Fitted], grams: list[Array], k: int) -> list[Fitted]:
        found = []
        for chain, gram in zip(chains, grams, strict=True):
            features = chain.levels.features(rounded(chain.view(self.examples.X)) @ chain.basis)
            ridge = Ridge(features, gram, self.Y, self.examples.shares)
            found.append(replace(chain, weights=ridge.refit(k, chain.weights)))
        return found


def _span(places: Array) -> Array:
    """A wide table needs no more coordinates than it has rows."""
    n, d = places.shape
    return np.linalg.qr(places[:DIRECT].T).Q if d > min(n, DIRECT) else np.eye(d)


def _principal(root: Array) -> Array:
    """A root of nearly the same matrix, with orthogonal columns, the longest first."""
    directions, lengths, _ = np.linalg.svd(root, full_matrices=False)
    return (directions * lengths)[:, :DIRECTIONS]


def learned_basis(slopes: Array) -> Array:
    """A root of Ω^POWER, given one of Ω."""
    root = _principal(slopes)
    lengths = np.linalg.norm(root, axis=0)
    if lengths[0] == 0:
        return root[:, :1]
    kept = lengths > 1e-6 * lengths[0]  # the rest are rounding
    return root[:, kept] / lengths[kept] * (lengths[kept] / lengths[0]) ** POWER


def _along_columns(importances: Array) -> Array:
    """A basis that keeps the columns that matter most, and stretches each by a root of that."""
    kept = np.argsort(-importances, kind="stable")[:DIRECTIONS]
    basis = np.zeros((len(importances), len(kept)))
    basis[kept, np.arange(len(kept))] = np.sqrt(importances[kept])
    return basis

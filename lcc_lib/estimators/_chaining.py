"""What the chained estimators share: everything between a table and columns of scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import nnls
from sklearn.utils.validation import check_is_fitted

from lcc_lib._inputs import Array, as_count
from lcc_lib._solvers.blocks import by_blocks, progress
from lcc_lib.estimators._base import Estimator
from lcc_lib.estimators._importances import Probes
from lcc_lib.estimators._rounds import Course, Round, default_counts, learned_basis
from lcc_lib.estimators._validation import Examples, Fold, held_rows
from lcc_lib.estimators._version_2 import migrated
from lcc_lib.estimators._views import rounded, tame_deviation
from lcc_lib.geometry.norms import QuadraticNorm

EVENNESS = 20  # the pull towards equal votes is worth so many held rows
LEAST_VOTE = 0.06


class Chaining(Estimator):
    _importances: Array | None

    def __init__(self, levels: Sequence[int] | None, rounds: int, random_state: Any) -> None:
        self.levels = levels
        self.rounds = rounds
        self.random_state = random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrated(state) if "_box" in state else state)

    @property
    def norm_(self) -> QuadraticNorm:
        check_is_fitted(self, "components_")
        A = self.components_.T @ self.components_
        # The directions that were dropped have no length, which a norm does not allow.
        used = A.diagonal() > 0
        floor = np.where(used, A.diagonal(), A.diagonal()[used].min(initial=1))
        return QuadraticNorm(A + 1e-9 * np.diag(floor))

    @property
    def feature_importances_(self) -> Array:
        check_is_fitted(self, "_probes", msg="Fit this %(name)s to measure its importances.")
        if self._importances is None:
            self._importances = self._probes.importances(self._response)
        return self._importances

    def _response(self, X: Array) -> Array:
        return self._scores(X)

    def _chain(
        self, examples: Examples, Y: Array, folds: list[Fold], rng: np.random.Generator
    ) -> Array:
        """Fit the columns of `Y`, and return the scores of the held rows, fold after fold."""
        number = as_count(self.rounds, "rounds")
        counts = self._counts() or default_counts(examples)
        self._mean = np.average(Y, axis=0, weights=examples.shares).clip(Y.min(0), Y.max(0))
        unit = abs(Y - self._mean).max() or 1
        course = Course(examples, rounded((Y - self._mean) / unit), folds, counts, rng)
        rounds = list(progress(course.rounds(number), "rounds"))

        rows, weights = held_rows(folds)
        votes = _votes([each.scores for each in rounds], course.Y[rows], weights)
        elected = [(vote, each) for vote, each in zip(votes, rounds, strict=True) if vote]
        refits = [(vote, each.refit()) for vote, each in elected]
        self._chains = [fit for _, fits in refits for fit in fits]
        self._votes = [unit * vote / len(fits) for vote, fits in refits for _ in fits]
        self.levels_ = [min(count, int(examples.points.max()) + 1) for count in counts]
        self.components_ = _components(examples.X, elected or [(1, rounds[0])])
        self._probes = Probes.of(examples.X, examples.shares, rng)
        self._importances = None
        return self._mean + unit * np.tensordot(votes, [each.scores for each in rounds], axes=1)

    def _counts(self) -> list[int] | None:
        if self.levels is None:
            return None
        given: Any = self.levels
        if np.ndim(given) != 1 or len(given) == 0:
            raise ValueError(f"levels must be a list of numbers of anchors, not {given!r}")
        return [as_count(count, "levels") for count in given]

    def _scores(self, X: Array) -> Array:
        def block(points: Array) -> Array:
            scores = np.tile(self._mean, (len(points), 1))
            for vote, chain in zip(self._votes, self._chains, strict=True):
                scores += vote * chain(points)
            return scores

        return np.vstack(by_blocks(block, X, cost=128, label="predictions"))


def _components(X: Array, elected: list[tuple[float, Round]]) -> Array:
    """Pool the slopes of the fits, each taken over one standard deviation of its column."""
    parts = []
    for vote, each in elected:
        deviations = each.view(X).std(axis=0)[:, None]
        parts += [np.sqrt(vote) * deviations * slopes for slopes in each.slopes]
    units = np.array([tame_deviation(column) or np.inf for column in X.T])
    return learned_basis(np.hstack(parts)).T / units


def _votes(scores: list[Array], Y: Array, weights: Array) -> Array:
    """The average of the rounds that misses the held rows least. What is left goes to the mean."""
    roots = np.sqrt(weights)[:, None]
    misses = np.column_stack([(roots * (each - Y)).ravel() for each in [*scores, 0 * Y]])
    sizes = np.linalg.norm(misses, axis=0)
    pull = np.sqrt(EVENNESS / len(Y)) * np.eye(len(sizes))
    pull[-1, -1] = 0
    system = np.vstack([misses / max(sizes.min(), 1e-12), pull, np.ones(len(sizes))])
    # The last equation fixes only the scale, which is then put right.
    votes = nnls(system, np.append(np.zeros(len(system) - 1), 1))[0]
    votes[:-1][votes[:-1] < LEAST_VOTE * votes.sum()] = 0
    return votes[:-1] / votes.sum()

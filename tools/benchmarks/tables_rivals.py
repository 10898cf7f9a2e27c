"""The two rivals in the benchmark on tables that scikit-learn does not supply."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.metrics import euclidean_distances

ROUNDS, POWER = 4, 0.7  # as the chained estimators have them


class Ranged(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Divide by its range each column with at most so many `values`, and keep the total variance.

    On standardised columns, two values undoes the stretching of rare categories, and no limit
    undoes that of pixels that are nearly always blank.
    """

    def __init__(self, values: float = 0) -> None:
        self.values = values

    def fit(self, X: Any, y: Any = None) -> Self:
        few = [1 < len(np.unique(column)) <= self.values for column in X.T]
        scales = np.where(few, np.ptp(X, axis=0), 1)
        self.scales_ = scales * np.sqrt((X / scales).var(axis=0).sum() / X.var(axis=0).sum())
        return self

    def transform(self, X: Any) -> Any:
        return X / self.scales_


class FeatureMachine:
    """Kernel ridge regression in a norm learned from its slopes, after Radhakrishnan et al. (2022).

    The kernel is exp(−distance/width). It chooses its penalty by leave-one-out, and averages its
    rounds in inverse proportion to that error.
    """

    def __init__(self, regression: bool) -> None:
        self.regression = regression

    def fit(self, X: Any, y: Any) -> Self:
        self.classes = np.unique(y)
        Y = y[:, None] if self.regression else 1.0 * (y[:, None] == self.classes)
        self.X, self.mean, self.rounds = X, Y.mean(axis=0), []
        basis = np.eye(X.shape[1])
        for _ in range(ROUNDS):
            distances = euclidean_distances(X @ basis)
            width = 2 * np.median(distances)
            basis, distances = basis / width, distances / width
            error, weights = best_ridge(np.exp(-distances), Y - self.mean)
            self.rounds.append((1 / error, basis, weights))
            values, vectors = np.linalg.eigh(slope_moments(X, basis, distances, weights))
            basis = vectors * (values.clip(0) / values.max()) ** (POWER / 2)
        return self

    def predict(self, X: Any) -> Any:
        parts = [
            np.exp(-euclidean_distances(X @ basis, self.X @ basis)) @ weights
            for _, basis, weights in self.rounds
        ]
        scores = self.mean + np.average(parts, axis=0, weights=[each[0] for each in self.rounds])
        return scores[:, 0] if self.regression else self.classes[scores.argmax(axis=1)]


def best_ridge(kernel: Any, Y: Any) -> tuple[float, Any]:
    """The least leave-one-out error over many penalties, and the weights that have it."""
    values, vectors = np.linalg.eigh(kernel)
    squares, parts, trials = vectors**2, vectors.T @ Y, []
    for penalty in len(Y) * np.logspace(-12, 0, 25):
        inverse = 1 / (values.clip(0) + penalty)
        weights = vectors @ (inverse[:, None] * parts)
        trials.append((float(np.mean((weights / (squares @ inverse)[:, None]) ** 2)), weights))
    return min(trials, key=lambda trial: trial[0])


def slope_moments(X: Any, basis: Any, distances: Any, weights: Any) -> Any:
    """The sum of the outer products of the fit's gradients. A row's own cusp is left out."""
    pulls = np.exp(-distances) / np.where(distances > 1e-6, distances, np.inf)
    points, moments = X @ basis, 0
    for column in weights.T:
        gradients = pulls @ (column[:, None] * points) - (pulls @ column)[:, None] * points
        moments += gradients.T @ gradients
    return basis @ moments @ basis.T

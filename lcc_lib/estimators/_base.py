"""How every estimator takes its data, its randomness and its pickles."""

import inspect
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from lcc_lib._inputs import Array, Indices, as_array, as_sample_weight, as_vector, refuse_masked
from lcc_lib.estimators._fitting import as_classes
from lcc_lib.estimators._validation import Examples


class Estimator(BaseEstimator):
    random_state: Any

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle takes its default."""
        parameters = inspect.signature(type(self)).parameters.values()
        defaults = {
            each.name: each.default for each in parameters if each.default is not each.empty
        }
        super().__setstate__(defaults | state)

    def _numbers(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Examples:
        points, labels, weights = self._rows(X, y, sample_weight, numeric=True)
        return Examples.of(points, labels, weights, classes=False)

    def _classes(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, class_weight: Any
    ) -> Examples:
        """Their labels are places in `classes_`, which this sets."""
        points, labels, weights = self._rows(X, y, sample_weight, numeric=False)
        self.classes_, numbers, factors = as_classes(labels, weights, class_weight)
        examples = Examples.of(points, numbers.astype(float), weights, classes=True)
        return examples.weighted(factors[examples.y.astype(int)])

    def _rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, numeric: bool
    ) -> tuple[Array, Any, Array]:
        """The points, labels and weights of the rows that have any weight."""
        refuse_masked(X, "X")
        refuse_masked(y, "y")
        points, labels = validate_data(self, X, y, dtype=np.float64, y_numeric=numeric)
        weights = as_sample_weight(sample_weight, len(points))
        kept = slice(None) if weights.all() else weights > 0
        points, labels, rows = points[kept], labels[kept], np.flatnonzero(weights)
        if numeric:
            labels = _refuse_nat(as_vector(labels, "y"), "y", rows)
        return _refuse_nat(as_array(points, "X"), "X", rows), labels, weights[kept]

    def _points(self, X: ArrayLike, *, reset: bool = False) -> Array:
        refuse_masked(X, "X")
        return _refuse_nat(validate_data(self, X, dtype=np.float64, reset=reset), "X")

    def _new_points(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._points(X)

    def _rng(self) -> np.random.Generator:
        if isinstance(self.random_state, np.random.Generator):
            return self.random_state
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))


class Scored:
    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Judge the predictions: by R² for numbers, and by the share that are right for classes.

        Parameters
        ----------
        X : array of shape (n, d)
            The points.
        y : array of shape (n,)
            Their true labels.
        sample_weight : array of shape (n,), optional
            How much each row counts.

        Returns
        -------
        score : float
            At best it is 1.
        """
        refuse_masked(y, "y")
        refuse_masked(sample_weight, "sample_weight")
        return super().score(X, y, sample_weight)  # type: ignore[misc]


def _refuse_nat(values: Array, name: str, rows: Indices | None = None) -> Array:
    """scikit-learn reads dates as numbers, and a missing one as the least 64-bit integer.

    `rows` says where the values stood in the caller's table.
    """
    if len(missing := np.argwhere(values == -(2.0**63))):
        if rows is not None:
            missing[:, 0] = rows[missing[:, 0]]
        raise ValueError(
            f"{name} has a missing date or time (NaT) at {missing[0].tolist()}; fill it, or drop it"
        )
    return values

"""What a fit needs besides its features: its labels, the weights of its rows, and a prior."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from lcc_lib._inputs import Array, Codes, Indices, as_vector
from lcc_lib._solvers.ridge.problem import Problem, typical
from lcc_lib._solvers.ridge.solve import solve
from lcc_lib.learning._problem import warn_unless_certified
from lcc_lib.learning.losses import Loss


@contextmanager
def all_or_nothing(estimator: object) -> Iterator[None]:
    """A fit that raises, or is interrupted, leaves the estimator as it was."""
    before = dict(vars(estimator))
    try:
        yield
    except BaseException:
        vars(estimator).clear()
        vars(estimator).update(before)
        raise


def as_classes(labels: Any, weights: Array, class_weight: Any) -> tuple[Any, Indices, Array]:
    """The sorted classes, the number of each row's class, and the factor of each class's losses."""
    check_classification_targets(labels)
    classes, numbers = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y must hold two classes, but has only one class: {labels[0]}")
    if class_weight == "balanced":
        factors = 1 / np.bincount(numbers, weights / weights.max())
    else:
        factors = compute_class_weight(class_weight, classes=classes, y=labels)
    if as_vector(factors, "class_weight").min() <= 0:
        raise ValueError(f"class_weight must be positive, not {class_weight}")
    return classes, numbers, factors


def median(values: Array, weights: Array) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


@dataclass(frozen=True)
class Task:
    """One column of labels to be fitted, with a positive weight for each row."""

    y: Array
    weights: Array
    loss: Loss

    def unit(self) -> float:
        """λ weighs a squared label against a loss, so its unit is their typical ratio."""
        centre = median(self.y, self.weights)
        losses = self.loss(np.full(len(self.y), centre), self.y)
        squares = (self.y - centre) ** 2
        telling = (losses > 0) & (losses < np.inf) & (squares > 0)
        if self.loss.signed or not telling.any():
            return 1
        return median(losses[telling] / squares[telling], self.weights[telling])

    def best_constant(self) -> float:
        """The constant of least loss. Where there are several, it is the nearest to the median."""
        start = median(self.y, self.weights)
        ones, prior = np.ones((len(self.y), 1)), np.array([start])
        best = solve(self.problem(ones, 1e-10 * self.unit(), prior)).weights[0]
        return start if abs(best - start) <= 1e-12 * typical(self.y - start) else float(best)

    def seen_with(self, weights: Array) -> "Task":
        """The task on the rows that have any of these `weights`."""
        return Task(self.y[weights > 0], weights[weights > 0], self.loss)

    def problem(self, features: Array | Codes, lam: float, prior: Array) -> Problem[Loss]:
        return Problem(features, self.y, self.weights / self.weights.sum(), self.loss, lam, prior)

    def fit(self, features: Array | Codes, lam: float, prior: Array) -> Array:
        problem = self.problem(features, lam, prior)
        found = solve(problem)
        length = float(np.linalg.norm(found.weights))
        warn_unless_certified(problem, length, problem.radius(found.gap))
        return found.weights

"""Least log loss, for scores that are linear in some parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from lcc_lib._inputs import Array

STEPS = 60  # of L-BFGS


def log_loss(scores: Array, truth: Array) -> tuple[float, Array]:
    """Its sum, and its slope in each score. A row of `truth` holds the weight of each class."""
    scores = scores - scores.max(axis=1, keepdims=True)
    odds = np.exp(scores)
    totals, weights = odds.sum(axis=1, keepdims=True), truth.sum(axis=1, keepdims=True)
    value = np.vdot(weights, np.log(totals)) - np.vdot(truth, scores)
    return float(value), odds * (weights / totals) - truth


def minimise(
    objective: Callable[[Array], tuple[float, Array]], start: Array, **options: Any
) -> Array:
    """`objective` gives its value and its gradient, and may take a matrix."""

    def flat(parameters: Array) -> tuple[float, Array]:
        value, gradient = objective(parameters.reshape(start.shape))
        return value, gradient.ravel()

    found = scipy.optimize.minimize(
        flat, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}, **options
    )
    return found.x.reshape(start.shape)

"""Small cases that several chapters use."""

from itertools import product
from typing import Any

import numpy as np

from lcc_lib import coding_norm, localization_terms, rademacher_average

ANCHORS = np.array([[0.2, 1.5], [1.7, -0.4], [-0.9, 0.3]])
POINTS = np.array([[0.5, 0.25], [2.0, 1.0], [-1.0, -0.7], [0.1, 0.9]])
CODES = np.array([[0.7, 0.6, -0.3], [0.4, 1.1, -0.5], [-0.6, 0.2, 1.4], [0.5, 0.1, 0.4]])
CLASS = np.array([[0.9, -0.2, 0.4], [-0.3, 0.8, 0.5], [0.1, 0.6, -0.7], [0.6, 0.5, 0.3]])


def signs(n: int) -> Any:
    return np.array(list(product([-1, 1], repeat=n)))


def one_sided(F: Any) -> float:
    return rademacher_average(F, absolute=False)


def two_sided(F: Any) -> float:
    return rademacher_average(F, absolute=True)


def averages(F: Any) -> dict[str, float]:
    return {
        r"\mathfrak{R}^{+}(\mathcal{F})": one_sided(F),
        r"\mathfrak{R}^{\pm}(\mathcal{F})": two_sided(F),
    }


def measures(X: Any, anchors: Any, codes: Any, p: float) -> tuple[Any, Any, Any]:
    """The residual, the spread and the coding norm of each point."""
    return *localization_terms(X, anchors, codes, p), coding_norm(codes)


def mean_walk(steps: int) -> float:
    """E|S_k|, by listing every walk."""
    return float(abs(signs(steps).sum(axis=1)).mean())

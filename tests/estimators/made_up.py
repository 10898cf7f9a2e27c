"""Made-up tables whose truth is known, and the default estimators that are fitted to them."""

from functools import partial

import numpy as np

import lcc_lib as lcc

Regressor = partial(lcc.ChainedRegressor, random_state=0)
Classifier = partial(lcc.ChainedClassifier, random_state=0)


def smooth(n, d, rng):
    """Points, their noisy labels, and the truth. Only three columns matter."""
    X = rng.normal(size=(n, d))
    truth = np.sin(2 * X[:, 0]) + X[:, 1] ** 2 / 2 + X[:, 2] / 2
    return X, truth + 0.3 * rng.normal(size=n), truth


def error(found, truth):
    return np.sqrt(np.mean((found - truth) ** 2))

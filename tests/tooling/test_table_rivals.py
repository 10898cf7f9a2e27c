"""The rivals that the benchmark on tables writes for itself must be as strong as it says."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist

from tools.benchmarks.tables_rivals import FeatureMachine, Ranged, best_ridge, slope_moments


def test_ranged_gives_rare_and_common_categories_one_range(rng):
    X = np.column_stack([np.arange(100) < 2, np.arange(100) < 50, rng.normal(size=100)])
    X = X / X.std(axis=0)
    assert_allclose(Ranged(0).fit_transform(X), X)
    found = Ranged(2).fit_transform(X)
    assert_allclose(np.ptp(found[:, 0]), np.ptp(found[:, 1]))
    assert_allclose(found.var(axis=0).sum(), 3)


def test_the_penalty_has_the_least_error_of_real_refits(rng):
    X = rng.normal(size=(20, 2))
    kernel, y = np.exp(-cdist(X, X)), X[:, 0] + rng.normal(size=20)

    def miss(i, penalty):
        rest = np.arange(20) != i
        weights = np.linalg.solve(kernel[rest][:, rest] + penalty * np.eye(19), y[rest])
        return y[i] - kernel[i, rest] @ weights

    errors = [np.mean([miss(i, p) ** 2 for i in range(20)]) for p in 20 * np.logspace(-12, 0, 25)]
    assert_allclose(best_ridge(kernel, y[:, None])[0], min(errors))


def test_the_slopes_are_those_of_the_fit(rng):
    X, basis, weights = rng.normal(size=(8, 3)), rng.normal(size=(3, 3)), rng.normal(size=(8, 2))

    def fit_without(x, i):
        bumps = np.exp(-np.linalg.norm((X - x) @ basis, axis=1))
        return np.delete(bumps, i) @ np.delete(weights, i, axis=0)

    gradients = np.vstack([approx_fprime(x, fit_without, 1e-8, i) for i, x in enumerate(X)])
    found = slope_moments(X, basis, cdist(X @ basis, X @ basis), weights)
    assert_allclose(found, gradients.T @ gradients, atol=1e-5)


def test_the_machine_finds_the_column_that_matters(rng):
    X, new = rng.normal(size=(2, 200, 10))
    predicted = FeatureMachine(regression=True).fit(X, np.sin(2 * X[:, 3])).predict(new)
    assert np.std(predicted - np.sin(2 * new[:, 3])) < np.std(np.sin(2 * new[:, 3])) / 3
    named = FeatureMachine(regression=False).fit(X, np.where(X[:, 3] > 0, "a", "b")).predict(new)
    assert np.mean(named == np.where(new[:, 3] > 0, "a", "b")) > 0.9

"""What the estimators at one scale choose for themselves: μ, and whether unlabelled rows help."""

from functools import partial

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lcc_lib as lcc
from lcc_lib.estimators import _penalty

pytestmark = pytest.mark.filterwarnings("error")

Regressor = partial(lcc.LCCRegressor, random_state=0)


def test_a_faint_peak_gets_a_small_mu(rng):
    peaks = np.exp(-100 * (np.linspace(0, 1, 50) - [[0.2], [0.4], [0.6], [0.8]]) ** 2)
    heights = rng.uniform(size=(600, 4)) * [1, 1, 1, 0.1]
    X, y = heights @ peaks + 0.005 * rng.normal(size=(600, 50)), heights[:, 3]
    chosen, given = (Regressor(mu=mu).fit(X[:300], y[:300]) for mu in (None, 0.1))
    assert chosen.mu_ < given.mu_ == 0.1
    assert given.score(X[300:], y[300:]) < 0.5 < 0.98 < chosen.score(X[300:], y[300:])


def test_columns_of_noise_get_a_large_mu(rng):
    X = np.hstack([rng.uniform(-1, 1, (600, 2)), 0.05 * rng.normal(size=(600, 20))])
    y = np.sin(5 * X[:, 0]) * np.cos(4 * X[:, 1]) + 0.1 * rng.normal(size=600)
    model = Regressor().fit(X[:300], y[:300])
    assert model.mu_ > 0.1
    assert model.score(X[300:], y[300:]) > 0.75


def test_mu_stops_short_of_dense_codes(rng):
    """The label is linear, so that denser codes would fit it better."""
    X = rng.normal(size=(400, 80))
    model = Regressor(rounds=1).fit(X, X.sum(axis=1))
    assert lcc.sparse_codes(X, model.anchors_, model.mu_).nnz < 32 * 400
    assert lcc.sparse_codes(X, model.anchors_, model.mu_ / 10).nnz > 32 * 400


def test_unlabelled_rows_that_a_pipeline_has_not_scaled(rng):
    X, more, new = rng.uniform([0, 1000], [100, 5000], (3, 300, 2))
    y = np.sin(X[:, 0] / 20) + (X[:, 1] / 3000) ** 2
    pipeline = make_pipeline(StandardScaler(), Regressor())
    without = pipeline.fit(X, y).predict(new)
    assert_array_equal(pipeline.fit(X, y, lccregressor__unlabelled=more).predict(new), without)
    assert not pipeline[-1].unlabelled_used_


def test_unlabelled_rows_in_a_cube_do_no_harm(rng):
    for _ in range(8):
        X = rng.uniform(-1, 1, (2560, 4))
        y = X[:, 0] + X[:, 1] ** 2 + X[:, 2] * X[:, 3]
        without, with_them = (
            Regressor().fit(X[:60], y[:60], more).score(X[1560:], y[1560:])
            for more in (None, X[60:1560])
        )
        assert with_them > without - 0.01


def test_unlabelled_rows_are_kept_where_they_help(rng):
    """It takes many rows to find a circle under the noise of 400 columns."""
    angles, X = rng.uniform(0, 2 * np.pi, 1600), 0.1 * rng.normal(size=(1600, 400))
    X[:, :2] += np.column_stack([np.cos(angles), np.sin(angles)])
    y, make = np.sin(2 * angles), partial(Regressor, 20, mu=1, rounds=2)
    without, with_them = (make().fit(X[:120], y[:120], more) for more in (None, X[120:1100]))
    assert with_them.unlabelled_used_
    assert with_them.score(X[1100:], y[1100:]) > without.score(X[1100:], y[1100:]) + 0.05


@pytest.mark.parametrize(
    ("expression", "unit", "mu"),
    [
        (lambda z, y: cp.exp(z - y) - (z - y) - 1, 1, None),
        (lambda z, y: cp.abs(z - y) ** 1.5, 1e4, 0.1),
        (lambda z, y: (z - y) ** 4, 100, 0.1),
    ],
    ids=["linex", "power 1.5", "quartic"],
)
def test_a_written_loss_on_labels_far_from_one(rng, expression, unit, mu):
    x = rng.uniform(0, 7, (300, 1))
    truth = unit * (10 + 2 * np.sin(x[:, 0]))
    model = Regressor(12, mu=mu, rounds=1, loss=lcc.ConvexLoss(expression))
    assert model.fit(x, truth + 0.3 * unit * rng.normal(size=300)).score(x, truth) > 0.98


def test_a_solve_that_fails_does_not_end_the_search(rng, monkeypatch):
    x, solve = rng.uniform(0, 7, (100, 1)), _penalty.solve
    least = 5 * Regressor().fit(x, np.sin(x[:, 0])).lam_

    def fragile(problem):
        if problem.lam < least:
            raise RuntimeError("the solver failed")
        return solve(problem)

    monkeypatch.setattr(_penalty, "solve", fragile)
    assert least <= Regressor().fit(x, np.sin(x[:, 0])).lam_ < 4 * least

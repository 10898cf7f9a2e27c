"""Replicates must be fitted, but no row may be tested on its twin, or on a norm that saw it."""

from itertools import product

import numpy as np
import pytest
from estimators.made_up import Classifier, Regressor, error, smooth
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")


def test_six_doses_with_five_replicates(rng):
    doses = np.repeat([0, 5, 10, 25, 50, 100], 5)
    y = 100 * doses / (doses + 2) + 3 * rng.normal(size=30)
    model = Regressor().fit(doses[:, None], y)
    assert_allclose(model.predict([[0], [42]]), [0, 95], atol=5)
    curve = model.predict(np.linspace(0, 100, 100_001)[:, None])
    assert abs(np.diff(curve)).max() < 0.1
    assert curve[10_000:].min() > 75


@pytest.mark.parametrize("noise", [0, 1])
def test_a_single_column_of_zeros_and_ones(rng, noise):
    x = np.arange(100)[:, None] % 2
    model = Regressor().fit(x, 3 * x[:, 0] + noise * rng.normal(size=100))
    assert_allclose(model.predict([[0], [1]]), [0, 3], atol=0.01 + 0.45 * noise)


def test_between_the_points_of_a_grid(rng):
    def truth(X):
        return 2.6 * X[:, 1] * X[:, 0] / (X[:, 0] + 3)

    X = np.repeat(list(product([0, 1, 3, 10, 30], [20, 30, 40])), 4, axis=0)
    y, new = truth(X) + 3 * rng.normal(size=60), rng.uniform([0, 20], [30, 40], (500, 2))
    ours, ridge = (error(m.fit(X, y).predict(new), truth(new)) for m in (Regressor(), RidgeCV()))
    assert ours < ridge / 2


def test_a_gap(rng):
    days = np.append(rng.uniform(0, 60, 150), rng.uniform(300, 360, 150))[:, None]
    model = Regressor().fit(days, np.sin(days[:, 0] / 10) + 0.1 * rng.normal(size=300))
    assert error(model.predict(days), np.sin(days[:, 0] / 10)) < 0.05
    # Predictions are clipped to the labels' range, which must not be all that keeps them sane.
    assert abs(model._scores(np.linspace(60, 300, 500)[:, None])).max() < 1.3


@pytest.mark.parametrize(("heavier", "misread"), [(0.1, 0), (0, 10)])
def test_patients_who_were_entered_twice(rng, heavier, misread):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    twice = np.vstack([X[:250], X[:250] + heavier * np.eye(10)[2]])
    labels = np.tile(y[:250], 2) + misread * rng.normal(size=500)
    ours, ridge = (m.fit(twice, labels).score(X[250:], y[250:]) for m in (Regressor(), RidgeCV()))
    assert ours > ridge - 0.05 > 0.4


def test_twins_do_not_lower_the_penalty_at_one_scale():
    X, y = load_diabetes(return_X_y=True)
    X, model = scale(X), lcc.LCCRegressor(random_state=0)
    once = model.fit(X[:250], y[:250]).score(X[250:], y[250:])
    model.fit(np.vstack([X[:250] + 0.01 * j for j in range(4)]), np.tile(y[:250], 4))
    assert model.score(X[250:], y[250:]) > once - 0.05 > 0.35


def test_three_visits_a_person(rng):
    people = rng.normal(size=(3200, 5))
    ill = rng.random(3200) < expit(people[:, 0])
    X = np.repeat(people[:200], 3, axis=0) + 0.01 * rng.normal(size=(600, 5))
    ours, logistic = (
        log_loss(ill[200:], model.fit(X, ill[:200].repeat(3)).predict_proba(people[200:]))
        for model in (Classifier(), LogisticRegression())
    )
    assert ours < 1.05 * logistic < np.log(2)


def test_a_survey_with_weights_or_appended_to_itself(rng):
    X, new = rng.integers(1, 6, (2, 600, 4))
    y = X[:, 0] / 2 + rng.normal(size=600)
    plain = Regressor().fit(X, y).predict(new)
    assert error(plain, new[:, 0] / 2) < 0.2
    assert_allclose(Regressor().fit(X, y, sample_weight=np.full(600, 1.3)).predict(new), plain)
    assert_allclose(Regressor().fit(np.vstack([X, X]), np.tile(y, 2)).predict(new), plain)


def test_sixteen_rows_with_large_weights(rng):
    (X, y, _), (new, _, truth) = smooth(16, 3, rng), smooth(500, 3, rng)
    found = Regressor().fit(X, y, sample_weight=np.full(16, 100)).predict(new)
    assert_allclose(found, Regressor().fit(X, y).predict(new))
    assert error(found, truth) < 1.1 * error(y.mean(), truth)


def test_a_wide_table_of_noise_is_not_fitted(rng):
    X, new = rng.normal(size=(2, 300, 150))
    assert Regressor().fit(X, rng.normal(size=300)).predict(new).std() < 0.15


def test_a_wide_table_of_coin_flips_gives_no_confidence(rng):
    X, new = rng.normal(size=(2, 200, 200))
    chances = Classifier().fit(X, rng.integers(2, size=200)).predict_proba(new)
    assert chances.max(axis=1).mean() < 0.6


@pytest.mark.parametrize("kind", ["even", "random", "a few popular", "described"])
def test_a_price_for_each_product(rng, kind):
    chances = 1 / np.arange(1, 26) ** (1.5 if kind == "a few popular" else 0)
    sold = np.arange(500) % 25 if kind == "even" else rng.choice(25, 500, p=chances / chances.sum())
    X = rng.normal(size=(25, 4)) if kind == "described" else np.eye(25)
    prices = rng.normal(size=25)
    assert Regressor().fit(X[sold], prices[sold]).score(X[sold], prices[sold]) > 0.9


def test_a_resampled_table_of_noise_is_no_catalogue(rng):
    X, y, drawn = rng.normal(size=(200, 4)), rng.normal(size=200), rng.integers(200, size=400)
    assert Regressor().fit(X[drawn], y[drawn]).predict(rng.normal(size=(500, 4))).std() < 0.3


def test_one_example_of_each_class(rng):
    centres = rng.normal(size=(10, 8))
    model = Classifier().fit(centres, np.arange(10))
    assert model.score(centres + 0.2 * rng.normal(size=(10, 8)), np.arange(10)) == 1


def test_one_row_for_each_category(rng):
    prices = rng.normal(size=10)
    assert Regressor().fit(np.eye(10), prices).score(np.eye(10), prices) > 0.99


def test_a_rare_class_that_was_oversampled(rng):
    x = rng.normal(size=(5400, 1))
    y = rng.random(5400) < expit(x[:, 0] - 3)
    rows = np.append(np.flatnonzero(~y[:400]), rng.choice(np.flatnonzero(y[:400]), 370))
    even = 1 / np.bincount(y)[1 * y[400:]]
    ours, logistic = (
        log_loss(y[400:], model.fit(x[rows], y[rows]).predict_proba(x[400:]), sample_weight=even)
        for model in (Classifier(), LogisticRegression())
    )
    assert ours < 1.15 * logistic

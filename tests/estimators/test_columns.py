"""Columns that are wild, skewed, useless, or in awkward units."""

import numpy as np
import pandas as pd
import pytest
from estimators.made_up import Regressor, error, smooth
from sklearn.ensemble import HistGradientBoostingRegressor as Boosting

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")


def test_one_cell_of_999(rng):
    X, new = rng.uniform(-1, 1, (2, 300, 2))
    y, truth = (np.sin(3 * each[:, 0]) + each[:, 1] ** 2 for each in (X, new))
    X[0, 0] = 999
    assert Regressor().fit(X, y).score(new, truth) > 0.99


def test_one_cell_of_minus_9999(rng):
    (X, y, _), (new, _, truth) = smooth(400, 6, rng), smooth(2000, 6, rng)
    clean = error(Regressor().fit(X, y).predict(new), truth)
    X[0, 0] = -9999
    assert error(Regressor().fit(X, y).predict(new), truth) < 1.2 * clean < 0.45


def test_skewed_columns(rng):
    (X, y, _), (new, _, truth) = smooth(400, 6, rng), smooth(2000, 6, rng)
    ours, boosting = (
        error(model.fit(np.exp(1.5 * X), y).predict(np.exp(1.5 * new)), truth)
        for model in (Regressor(), Boosting())
    )
    assert ours < 1.1 * boosting


def test_three_useful_columns_among_a_hundred(rng):
    (X, y, _), (new, _, truth) = smooth(600, 100, rng), smooth(2000, 100, rng)
    model = Regressor().fit(X, y)
    assert model.score(new, truth) > 0.85
    assert set(model.feature_importances_.argsort()[-3:]) == {0, 1, 2}


def test_the_lot_matters_most_though_it_is_in_square_feet(rng):
    lot, rooms, age = rng.uniform([2000, 1, 0], [20_000, 6, 80], (300, 3)).T
    price = 20 * lot + 20_000 * rooms + 10_000 * rng.normal(size=300)
    found = Regressor().fit(np.column_stack([lot, rooms, age]), price).feature_importances_
    variances = np.var([20 * lot, 20_000 * rooms, 0 * age], axis=1)
    np.testing.assert_allclose(found, variances / variances.sum(), atol=0.03)


@pytest.mark.parametrize("make", [Regressor, lcc.LCCRegressor, lcc.LocalCoordinateCoder])
def test_a_missing_date(make):
    table, y = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=12)}), np.arange(12)
    model = make().fit(table, y)
    table.loc[7, "day"] = pd.NaT
    for call in (lambda X: make().fit(X, y), getattr(model, "predict", None) or model.transform):
        with pytest.raises(ValueError, match=r"missing date .* at \[7, 0\]"):
            call(table)


def test_a_label_that_rules_the_fit_is_named(rng):
    X, y, _ = smooth(60, 3, rng)
    Regressor(rounds=1).fit(X, np.exp(y / 2))
    y[5] = -9999
    with pytest.warns(UserWarning, match="the label -9999 "):
        Regressor(rounds=1).fit(X, y)


def test_the_difference_of_two_nearly_equal_columns(rng):
    start, stay = rng.uniform(0, 365, 1300), rng.exponential(size=1300)
    X = np.column_stack([start, start + stay, rng.normal(size=(1300, 3))])
    model = Regressor().fit(X[:300], stay[:300] + 0.3 * rng.normal(size=300))
    assert model.score(X[300:], stay[300:]) > 0.9


def test_a_skewed_column_and_a_step_get_their_fair_importance(rng):
    X = rng.normal(size=(500, 3))
    y = X[:, 0] + np.sign(X[:, 1]) + X[:, 2]
    X[:, 0] = np.exp(1.5 * X[:, 0])
    np.testing.assert_allclose(Regressor().fit(X, y).feature_importances_, 1 / 3, atol=0.1)


def test_a_rare_flag_gets_its_importance(rng):
    X = rng.normal(size=(1000, 3))
    X[:, 0] = np.arange(1000) % 250 == 0
    found = Regressor().fit(X, 16 * X[:, 0] + X[:, 1]).feature_importances_
    np.testing.assert_allclose(found, [0.5, 0.5, 0], atol=0.1)

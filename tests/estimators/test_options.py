"""Weights, probabilities and dense output, as scikit-learn's users expect them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.datasets import load_diabetes
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import recall_score
from sklearn.pipeline import make_pipeline

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")


def rare_positives(n, rng):
    """About 6% are positive, and nowhere are they the majority."""
    X = rng.uniform(-1, 1, (n, 2))
    chance = 0.25 * expit(8 * (X[:, 0] - 0.5))
    return X, rng.random(n) < chance, chance


def test_balanced_weights_find_a_rare_class(rng):
    (X, y, _), (new, truth, _) = rare_positives(1500, rng), rare_positives(1500, rng)
    plain, balanced, by_hand = (
        lcc.LCCClassifier(20, class_weight=weights, random_state=0).fit(X, y).predict(new)
        for weights in (None, "balanced", {False: y.mean(), True: 1 - y.mean()})
    )
    assert recall_score(truth, plain) < 0.1 < 0.7 < recall_score(truth, balanced)
    assert recall_score(~truth, ~balanced) > 0.6
    assert_array_equal(by_hand, balanced)


def test_probabilities_follow_the_truth(rng):
    (X, y, _), (new, _, chance) = rare_positives(1500, rng), rare_positives(1500, rng)
    model = lcc.LCCClassifier(loss="logistic", random_state=0).fit(X, y)
    found = model.predict_proba(new)[:, 1]
    assert_allclose(found, expit(model.decision_function(new)))
    assert found.mean() == pytest.approx(chance.mean(), abs=0.02)
    assert np.mean((found - chance) ** 2) < chance.var() / 2
    assert not hasattr(lcc.LCCClassifier(), "predict_proba")


def test_probabilities_of_several_classes(rng):
    X = rng.uniform(0, 3, (150, 1))
    model = lcc.LCCClassifier(loss="logistic", random_state=0).fit(X, X[:, 0].astype(int))
    assert_allclose(model.predict_proba([[0.3], [1.5], [2.7]]), np.eye(3), atol=0.1)


@pytest.mark.parametrize("factor", [1e-3, 1e20])
def test_a_regressor_s_weights_are_relative_and_zero_drops_a_row(factor, rng):
    X, weights = rng.normal(size=(60, 2)), rng.random(60)
    y, model = np.sin(X[:, 0]), lcc.LCCRegressor(n_tangents=1, random_state=0)
    expected = model.fit(X, y, sample_weight=weights).predict(X)
    assert not np.allclose(model.fit(X, y).predict(X), expected, atol=1e-3)
    model.fit([*X, [9, 9]], [*y, 1e6], sample_weight=[*weights * factor, 0])
    assert_allclose(model.predict(X), expected, atol=1e-9)


@pytest.mark.parametrize("weights", [10, np.arange(300) % 5 + 1, np.arange(300) + 50])
def test_whole_weights_do_not_leak_into_the_choice_of_lam(weights):
    X, y = load_diabetes(return_X_y=True)
    model = lcc.LCCRegressor(mu=0.1, random_state=0)
    plain = model.fit(X[:300], y[:300]).lam_
    model.fit(X[:300], y[:300], sample_weight=np.broadcast_to(weights, 300))
    assert model.lam_ > plain / 4


def test_one_heavy_row_does_not_flatten_the_rest():
    x = np.linspace(0, 6, 200)[:, None]
    model = lcc.LCCRegressor(random_state=0)
    model.fit(x, np.sin(x[:, 0]), sample_weight=[1e6 + 0.5, *[1] * 199])
    assert model.score(x, np.sin(x[:, 0])) > 0.99


def test_tables_with_few_distinct_rows(rng):
    X = rng.integers(2, size=(3000, 4))
    parity = X.sum(axis=1) % 2
    assert lcc.LCCRegressor(random_state=0).fit(X, parity).score(X, parity) > 0.999
    chance = 0.2 + 0.6 * parity
    model = lcc.LCCClassifier(loss="logistic", random_state=0).fit(X, rng.random(3000) < chance)
    assert_allclose(model.predict_proba(X)[:, 1], chance, atol=0.12)  # four standard errors


@pytest.mark.parametrize("weights", ["even", {0: -1}, {0: 0}, {0: np.nan}])
def test_bad_class_weights(weights):
    with pytest.raises(ValueError, match="class_weight"):
        lcc.LCCClassifier(class_weight=weights).fit([[0], [1]], [0, 1])


def test_dense_and_pandas_output(rng):
    X = rng.normal(size=(100, 2))
    coder = lcc.LocalCoordinateCoder(6, sparse_output=False, random_state=0)
    expected = lcc.LocalCoordinateCoder(6, random_state=0).fit_transform(X).toarray()
    assert_array_equal(coder.fit_transform(X), expected, strict=True)
    table = coder.set_output(transform="pandas").fit_transform(X)
    assert list(table) == list(coder.get_feature_names_out())
    assert_array_equal(table, expected)
    boosted = make_pipeline(coder, HistGradientBoostingRegressor(max_iter=30))
    assert boosted.fit(X, X[:, 0]).score(X, X[:, 0]) > 0.7

"""Tables on which a fit could go wrong in silence."""

import pickle

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import scale

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")
X = np.linspace(0, 6, 200)[:, None]
Y = np.sin(X[:, 0])


def replaced(array, row, value):
    array = array.copy()
    array[row] = value
    return array


@pytest.mark.parametrize("lam", [1e-4, None])
@pytest.mark.parametrize("outlier", [99999, -1e30])
@pytest.mark.parametrize(("loss", "error"), [("absolute", 0.002), ("huber", 0.01)])
def test_one_wild_label_does_not_spoil_a_robust_fit(loss, error, outlier, lam):
    """Under Huber's loss the penalty shrinks the fit by up to 1%, with or without the outlier."""
    model = lcc.LCCRegressor(loss=loss, lam=lam, random_state=0)
    model.fit(X, replaced(Y, 100, outlier))
    assert np.median(abs(model.predict(X) - Y)) < error


@pytest.mark.parametrize(
    ("loss", "constant"),
    [
        ("squared", 22),
        ("absolute", 3),
        ("huber", 3),
        (lcc.Pinball(0.7), 4),
        (lcc.ConvexLoss(lambda p, y: cp.maximum(p - y, 2 * (y - p))), 4),
    ],
)
def test_the_prior_is_the_best_constant(loss, constant):
    model = lcc.LCCRegressor(loss=loss, lam=1e6, random_state=0).fit(X[:5], [1, 2, 3, 4, 100])
    assert_allclose(model.predict(X), constant, rtol=1e-5)


@settings(max_examples=8)
@given(st.integers(3, 99), st.sampled_from([1, 3, 15]), st.sampled_from([0, 1]), st.integers(0, 99))
def test_one_far_point_does_not_spoil_the_others(digits, width, m, seed):
    points = X * np.random.default_rng(seed).uniform(1, 2, width)
    model = lcc.LCCRegressor(n_tangents=m, random_state=seed)
    assert model.fit(replaced(points, 0, 10.0**digits), Y).score(points[1:], Y[1:]) > 0.999


def test_unlabelled_rows_do_not_make_the_default_worse():
    points, y = load_diabetes(return_X_y=True)

    def score(unlabelled):
        models = (lcc.LCCRegressor(random_state=seed) for seed in range(5))
        fits = (model.fit(points[:60], y[:60], unlabelled) for model in models)
        return np.mean([fit.score(points[300:], y[300:]) for fit in fits])

    assert score(points[60:300]) >= score(None) > 0.25


@pytest.mark.parametrize("lam", [1e-9, None])
def test_the_classifier_reaches_the_least_objective(lam):
    points, y = load_breast_cancer(return_X_y=True)
    model = lcc.LCCClassifier(lam=lam, random_state=0).fit(points := scale(points), y)
    assert model.lam_ == (lam or 1 / (2 * len(y)))
    codes, w = lcc.sparse_codes(points, model.anchors_, 0.1), cp.Variable(len(model.anchors_))
    losses = cp.sum_squares(cp.pos(1 - cp.multiply(2 * y - 1, codes @ w))) / len(y)
    objective = (losses + model.lam_ * cp.sum_squares(w)) / model.lam_**0.5
    least = cp.Problem(cp.Minimize(objective)).solve(cp.CLARABEL)
    w.value = model.coef_[0]
    assert objective.value == pytest.approx(least, rel=1e-6)


@pytest.mark.parametrize("kind", [lcc.LCCRegressor, lcc.LCCClassifier])
def test_a_fit_that_raises_changes_nothing(kind, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    fitted, fresh = kind(random_state=0).fit(X, Y > 0), kind()
    before = fitted.predict(X)
    monkeypatch.setattr("lcc_lib.estimators._fitting.Task.fit", interrupt)
    for model in (fitted, fresh):
        with pytest.raises(KeyboardInterrupt):
            model.fit(np.hstack([X, -X]), Y < 0)
    assert_array_equal(fitted.predict(X), before)
    with pytest.raises(NotFittedError):
        fresh.predict(X)


def test_masked_entries_are_refused():
    points, y = np.ma.masked_less(X, 1), np.ma.masked_less(Y, 0)
    model = lcc.LCCRegressor(random_state=0).fit(np.ma.array(X), Y)
    for call in [
        lambda: model.fit(points, Y),
        lambda: model.fit(X, y),
        lambda: model.fit(X, Y, unlabelled=points),
        lambda: model.fit(X, Y, sample_weight=y),
        lambda: model.score(X, y),
        lambda: lcc.ChainedClassifier(rounds=1).fit(X, Y > 0).score(X, y > 0.5),
        lambda: model.predict(list(points)),
        lambda: lcc.LocalCoordinateCoder().fit(points),
    ]:
        with pytest.raises(ValueError, match="masked entries"):
            call()


def test_a_model_with_a_written_loss_is_stored_and_cloned():
    loaves = lcc.ConvexLoss(lambda z, y: 3 * cp.pos(y - z - 0.1) + cp.pos(z - y - 0.1))
    baker = lcc.LCCRegressor(10, loss=loaves, lam=1e-3, random_state=0).fit(X, Y)
    again = pickle.loads(pickle.dumps(baker))
    assert_array_equal(again.predict(X), baker.predict(X))
    assert_allclose(clone(again).fit(X, Y).predict(X), baker.predict(X))

import pickle

import numpy as np
import pytest
from estimators.made_up import Classifier, Regressor
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from lcc_lib.estimators import _rounds

pytestmark = pytest.mark.filterwarnings("error")

BOTH = Regressor, Classifier
X, NEW = np.random.default_rng(0).uniform(-1, 1, (2, 120, 2))


def wave(points):
    return np.sin(3 * points[:, 0]) + points[:, 1] ** 2


def ring(points):
    return np.where(np.hypot(*points.T) < 0.8, "inside", "outside")


@pytest.mark.filterwarnings("default")
@parametrize_with_checks([make(rounds=2) for make in BOTH])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("shift", "scale"), [(1e6, 1), (0, 1e-90), (0, 1e90)])
def test_any_units(shift, scale):
    found = Regressor().fit(X * scale + shift, wave(X) * scale + shift).predict(NEW * scale + shift)
    plain = Regressor().fit(X, wave(X))
    assert plain.score(NEW, wave(NEW)) > 0.98
    assert_allclose((found - shift) / scale, plain.predict(NEW), atol=1e-5)  # single precision


def test_columns_of_noise_have_no_importance(rng):
    model = Regressor().fit(np.hstack([X, 1e-3 * rng.normal(size=(len(X), 20))]), wave(X))
    assert model.feature_importances_[2:].sum() < 0.05


def test_importances_are_measured_afresh_after_a_fit():
    model = Classifier(rounds=2)
    for column in (0, 1):
        assert model.fit(X, X[:, column] > 0).feature_importances_[column] > 0.95


def test_the_norm_finds_the_direction_that_matters(rng):
    points, direction = rng.normal(size=(600, 8)), np.array([0.6, 0.8, 0, 0, 0, 0, 0, 0])
    y = np.sin(2 * points @ direction)
    once, model = (Regressor(rounds=r).fit(points[:300], y[:300]) for r in (1, 4))
    first = model.components_[0]
    assert abs(first @ direction) > 0.99 * np.linalg.norm(first)
    assert once.score(points[300:], y[300:]) < 0.8 < 0.95 < model.score(points[300:], y[300:])
    lengths = np.linalg.norm(points @ model.components_.T, axis=1)
    assert_allclose(model.norm_(points), lengths, atol=1e-3)


def test_one_level_of_one_anchor_is_linear():
    model = Regressor([1], rounds=1).fit(X, wave(X))
    ends = model.predict(0.5 * NEW) + model.predict(-0.5 * NEW)
    assert_allclose(ends / 2, model.predict([[0, 0]])[0])
    assert model.levels_ == [1]
    assert Regressor().fit(X, wave(X)).levels_ == [1, 3, 9, 27]


def test_it_does_not_extrapolate():
    model = Regressor().fit(X, X[:, 0])
    assert_allclose(model.predict([[1e300, 0]]), X[:, 0].max(), atol=1e-3)


def test_probabilities_are_near_the_true_ones(rng):
    points = rng.uniform(-1, 1, (3600, 3))
    chances = 1 / (1 + np.exp(-3 * np.sin(3 * points[:, 0])))
    y = rng.random(len(points)) < chances
    found = Classifier().fit(points[:600], y[:600]).predict_proba(points[600:])
    assert log_loss(y[600:], found) < log_loss(y[600:], chances[600:]) + 0.03


def test_labels_that_are_noise_give_no_confidence(rng):
    points, y = rng.normal(size=(1200, 30)), rng.integers(2, size=1200)
    found = Classifier().fit(points[:200], y[:200]).predict_proba(points[200:])
    assert log_loss(y[200:], found) < np.log(2) + 0.05
    numbers = Regressor().fit(points[:200], y[:200])
    assert numbers.score(points[200:], y[200:]) > -0.25


def test_balanced_weights_find_a_rare_class(rng):
    y = np.arange(2400) % 20 == 0
    points = rng.normal(size=(2400, 2)) + 1.2 * y[:, None]
    plain, balanced = (
        Classifier(class_weight=weight).fit(points[:600], y[:600]).predict(points[600:])[y[600:]]
        for weight in (None, "balanced")
    )
    assert plain.mean() < 0.4 < 0.6 < balanced.mean()


@pytest.mark.parametrize("flipped", [0, 0.2])
def test_a_table_of_few_distinct_rows(rng, flipped):
    corners = rng.integers(2, size=(800, 2))
    parity = corners.sum(axis=1) % 2
    model = Classifier().fit(corners, parity ^ (rng.random(800) < flipped))
    assert_allclose(model.predict_proba(corners)[np.arange(800), parity], 1 - flipped, atol=0.1)


def test_many_classes(rng):
    labels = np.repeat([f"class {i}" for i in range(25)], 8)
    points = np.repeat(np.eye(25), 8, axis=0) + 0.01 * rng.normal(size=(200, 25))
    assert_array_equal(Classifier().fit(points, labels).predict(points), labels)


def test_constant_columns_and_labels():
    padded = Regressor().fit(np.insert(X, 2, 0.1, axis=1), wave(X))
    found = padded.predict(np.insert(NEW, 2, 7, axis=1))
    assert_allclose(found, Regressor().fit(X, wave(X)).predict(NEW), atol=1e-9)
    assert padded.norm_([0, 0, 1]) < 1e-4 * padded.norm_([0, 1, 0])
    assert_allclose(Regressor().fit(X * 0 + 0.1, wave(X)).predict(NEW), wave(X).mean())
    assert_allclose(Regressor().fit(X, np.full(len(X), 0.1)).predict(NEW), 0.1)
    assert_allclose(Regressor().fit([[1, 2]], [3]).predict(NEW), 3)


def test_more_columns_than_rows(rng):
    hidden = rng.uniform(-1, 1, (160, 2))
    points = hidden @ rng.normal(size=(2, 3000))
    model = Regressor().fit(points[:120], wave(hidden[:120]))
    assert model.score(points[120:], wave(hidden[120:])) > 0.95


def test_rows_beyond_the_exact_fit_still_help(rng):
    points = rng.uniform(-1, 1, (7000, 4))
    y = wave(points) * points[:, 2] + points[:, 3]
    fewer, more = (Regressor(rounds=1).fit(points[:n], y[:n]) for n in (2000, 6000))
    misses = [np.std(model.predict(points[6000:]) - y[6000:]) for model in (fewer, more)]
    assert misses[1] < 0.8 * misses[0]


def test_a_large_wide_table_keeps_the_column_that_matters(rng, monkeypatch):
    monkeypatch.setattr(_rounds, "ROOM", 2**17)
    points = rng.normal(size=(2100, 80))
    model = Regressor([1, 9, 27], rounds=1).fit(points, np.tanh(points[:, 70]))
    assert len(model.components_) <= 64
    assert abs(model.components_[0]).argmax() == 70


def test_data_frames_and_pickles():
    pd = pytest.importorskip("pandas")
    table, new = (pd.DataFrame(points, columns=["a", "b"]) for points in (X, NEW))
    model = pickle.loads(
        pickle.dumps(Classifier().fit(table, pd.Series(ring(X), dtype="category")))
    )
    assert_array_equal(model.predict_proba(new), Classifier().fit(X, ring(X)).predict_proba(NEW))
    assert model.score(new, ring(NEW)) > 0.85


BAD = [("rounds", 0), ("levels", 8), ("levels", []), ("levels", [1, 0]), ("levels", [2.5])]


@pytest.mark.parametrize("make", BOTH)
@pytest.mark.parametrize(("name", "value"), BAD)
def test_a_bad_parameter_leaves_the_model_as_it_was(make, name, value):
    model = make(rounds=1).fit(X, X[:, 0] > 0)
    before = model.predict(NEW)
    with pytest.raises(ValueError, match=f"^{name} "):
        model.set_params(**{name: value}).fit(X[:, :1], X[:, 1] > 0)
    assert_array_equal(model.predict(NEW), before)

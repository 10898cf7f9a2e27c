import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")

ALL = [
    partial(kind, random_state=0)
    for kind in (lcc.LocalCoordinateCoder, lcc.LCCRegressor, lcc.LCCClassifier)
]
Coder, Regressor, Classifier = ALL
X, NEW = np.random.default_rng(0).uniform(-1, 1, (2, 120, 2))


def wave(points):
    return np.sin(3 * points[:, 0]) + points[:, 1] ** 2


def ring(points):
    return np.where(np.hypot(*points.T) < 0.8, "inside", "outside")


@pytest.mark.filterwarnings("default")
@parametrize_with_checks(
    [make(rounds=1) for make in ALL]
    + [make(n_tangents=2, mu=0.1, rounds=1) for make in ALL]
    + [Classifier(loss="logistic", rounds=1, lam=1e-3), Coder(sparse_output=False, rounds=1)]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("loss", "m"), [("squared", 0), ("squared", 2), ("absolute", 0)])
@pytest.mark.parametrize(("shift", "scale"), [(1e6, 1), (0, 1e-8), (0, 1e8)])
def test_regression_in_any_units(loss, m, shift, scale):
    make = partial(Regressor, n_tangents=m, mu=None if m else 0.1, loss=loss, rounds=2)
    found = make().fit(X * scale + shift, wave(X) * scale + shift).predict(NEW * scale + shift)
    assert_allclose((found - shift) / scale, make().fit(X, wave(X)).predict(NEW), atol=1e-6)


def test_on_small_labels_the_huber_loss_is_the_squared_loss():
    y = 1e-8 * wave(X)
    huber, squared = (Regressor(loss=loss).fit(X, y) for loss in ("huber", "squared"))
    assert_allclose(huber.coef_, squared.coef_)


def test_tangents_improve_a_smooth_fit():
    plain, sloped = (Regressor(n_tangents=m).fit(X, wave(X)).score(NEW, wave(NEW)) for m in (0, 2))
    assert 0.9 < plain < sloped


@pytest.mark.parametrize("m", [0, 2])
@pytest.mark.parametrize(("shift", "scale"), [(1e6, 1), (0, 1e-8), (0, 1e8)])
def test_classification_in_any_units(m, shift, scale):
    plain = Classifier(n_tangents=m).fit(X, ring(X))
    moved = Classifier(n_tangents=m).fit(X * scale + shift, ring(X))
    assert plain.score(NEW, ring(NEW)) > 0.85
    found = moved.decision_function(NEW * scale + shift)
    assert_allclose(found, plain.decision_function(NEW), atol=1e-6)


def test_the_coder_reports_the_terms_of_q():
    coder = Coder(9, n_tangents=5).fit(X)
    features = coder.transform(X)
    assert features.shape[1] == len(coder.get_feature_names_out()) == 9 * 3
    assert_allclose(features[:, :9].toarray(), lcc.sparse_codes(X, coder.anchors_, 0.1).toarray())
    Q = lcc.localization(X, coder.anchors_, features[:, :9], 2, 3, 1).mean()
    assert_allclose(2 * coder.residual_ + 3 * coder.spread_, Q)
    assert_allclose(coder.squared_norm_, np.sum(features[:, :9].data ** 2) / len(X))


@pytest.mark.parametrize("weights", [None, np.arange(len(X)) % 3])
def test_fit_transform_is_fit_and_then_transform(weights):
    coder = Coder(9, n_tangents=2, sparse_output=False)
    assert_allclose(coder.fit_transform(X, sample_weight=weights), coder.transform(X), atol=1e-12)


def test_features_are_not_validated_or_coded_again(monkeypatch):
    monkeypatch.setattr("lcc_lib.learning._problem.as_codes", None)
    assert Regressor().fit(X, wave(X)).score(NEW, wave(NEW)) > 0.9
    monkeypatch.setattr("lcc_lib.estimators._coding.sparse_codes", None)
    assert Coder(9).fit_transform(X).shape == (len(X), 9)


def test_roots_replace_the_codes_in_both_kinds_of_feature():
    coder = Coder(9, n_tangents=2, roots=True).fit(X)
    roots = np.sqrt(lcc.sparse_codes(NEW, coder.anchors_, 0.1).toarray().clip(0))
    slopes = lcc.tangent_features(NEW, coder.anchors_, roots, coder.tangents_).toarray()
    assert_allclose(coder.transform(NEW).toarray(), np.hstack([roots, slopes]))
    model = Classifier(9, n_tangents=2, roots=True).fit(X, ring(X))
    assert_allclose(model.decision_function(NEW), coder.transform(NEW) @ model.coef_[0])
    assert Classifier(roots=True, loss="logistic").fit(X, ring(X)).score(NEW, ring(NEW)) > 0.85


@pytest.mark.parametrize("steps", [[Classifier()], [Coder(), LinearSVC(random_state=0)]])
def test_grid_search_over_a_pipeline_and_pickling(steps):
    pipeline = make_pipeline(StandardScaler(), *steps)
    name = f"{pipeline.steps[1][0]}__n_anchors"
    search = GridSearchCV(pipeline, {name: [2, 16]}, cv=2).fit(X, ring(X))
    assert search.best_params_ == {name: 16}
    copy = pickle.loads(pickle.dumps(search))
    assert_array_equal(copy.decision_function(NEW), search.decision_function(NEW))


def test_labels_whose_squares_underflow_are_refused():
    with pytest.raises(ValueError, match=r"^y must be rescaled"):
        Regressor().fit(X, 1e-170 * wave(X))


def test_data_frames():
    pd = pytest.importorskip("pandas")
    table, new = (pd.DataFrame(points, columns=["a", "b"]) for points in (X, NEW))
    model = Classifier().fit(table, pd.Series(ring(X), dtype="category"), unlabelled=new)
    assert_array_equal(model.predict(new), Classifier().fit(X, ring(X), NEW).predict(NEW))
    with pytest.raises(ValueError, match=r"(?s)^unlabelled .*same order"):
        model.fit(table, ring(X), unlabelled=new[["b", "a"]])


def test_many_classes(rng):
    labels = np.repeat([f"class {i}" for i in range(25)], 8)
    points = np.repeat(np.eye(25), 8, axis=0) + 0.01 * rng.normal(size=(200, 25))
    assert_array_equal(Classifier().fit(points, labels).predict(points), labels)


def test_one_class():
    with pytest.raises(ValueError, match="only one class"):
        Classifier().fit(X, ["a"] * len(X))


@pytest.mark.parametrize("make", [Regressor, Classifier])
def test_bad_unlabelled_points(make):
    y = X[:20, 0] > 0
    for bad in ([[0, np.nan]], [[1, 2, 3]]):
        with pytest.raises(ValueError, match=r"^unlabelled "):
            make().fit(X[:20], y, unlabelled=bad)


@pytest.mark.parametrize("m", [0, 2])
@pytest.mark.parametrize("n", [2, 3, 5])
def test_very_few_rows(n, m):
    y = np.arange(n) % 2
    assert Classifier(n_tangents=m).fit(X[:n], y).score(X[:n], y) == 1
    model = Regressor(n_tangents=m, loss="absolute").fit(X[:3], [0, 1e8, 2e8])
    assert_allclose(model.predict(X[:3]) / 1e8, [0, 1, 2], atol=0.1)


@pytest.mark.parametrize("jitter", [0, 1e-9])
def test_tangents_when_the_points_sit_on_the_anchors(jitter):
    grid = np.round(X * 2) / 2.1 + jitter * NEW
    assert Regressor(n_tangents=2).fit(grid, wave(grid)).score(NEW, wave(NEW)) > 0.8


def test_constant_columns_and_labels():
    plain = Regressor(n_tangents=2).fit(X, wave(X)).predict(NEW)
    padded = Regressor(n_tangents=3).fit(np.insert(X, 2, 0.1, axis=1), wave(X))
    assert_allclose(padded.predict(np.insert(NEW, 2, 0.1, axis=1)), plain, atol=1e-9)
    assert_allclose(Regressor(n_tangents=2).fit(X * 0 + 0.1, wave(X)).predict(NEW), wave(X).mean())
    assert_allclose(Regressor(loss="absolute").fit(X, np.full(len(X), 0.1)).predict(NEW), 0.1)
    assert_allclose(Regressor(n_tangents=2).fit([[1, 2]], [3]).predict(NEW), 3)


def test_asking_for_too_many_anchors_warns():
    with pytest.warns(UserWarning, match="only 5 of the 9 anchors"):
        Coder(9).fit(X[:5])


BAD = [
    ("roots", 1),
    ("n_anchors", 0),
    ("n_anchors", 2.5),
    ("n_tangents", -1),
    ("mu", 0),
    ("rounds", -1),
]


@pytest.mark.parametrize(("name", "value"), [*BAD, ("tangent_scale", 0), ("lam", 0), ("loss", "l")])
def test_bad_parameters(name, value):
    for make in ALL:
        if name in make().get_params():
            with pytest.raises(ValueError, match=f"^{name} "):
                make(**{name: value}).fit(X, X[:, 0] > 0)

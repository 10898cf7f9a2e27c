"""What was pickled by a released version still loads and answers as it did."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted
from stored.cases import NEW, X, ours, outputs

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def stored(kind):
    files = [Path(__file__).with_name(f"version_{number}.pickle") for number in (1, 2)]
    return {
        f"{file.stem}: {name}": entry
        for file in files
        for name, entry in pickle.loads(file.read_bytes())[kind].items()
    }


OBJECTS, ESTIMATORS = stored("objects"), stored("estimators")

every_object = pytest.mark.parametrize("name", OBJECTS)
every_estimator = pytest.mark.parametrize("name", ESTIMATORS)
in_both_states = pytest.mark.parametrize("fitted", [True, False], ids=["fitted", "unfitted"])


def load(name, fitted=True):
    return pickle.loads(OBJECTS[name]["pickle"] if fitted else ESTIMATORS[name]["unfitted"])


def assert_answers(thing, expected):
    found = outputs(thing)
    for key, value in expected.items():
        now = found[key] if key in found else np.asarray(getattr(thing, key))
        assert now.shape == value.shape, key
        if value.dtype.kind == "f":
            np.testing.assert_allclose(now, value, rtol=1e-9, atol=1e-12, err_msg=key)
        else:
            np.testing.assert_array_equal(now, value, err_msg=key)


@every_object
def test_it_answers_as_it_did(name):
    assert OBJECTS[name]["outputs"]
    assert_answers(load(name), OBJECTS[name]["outputs"])


@every_object
def test_it_can_be_stored_again(name):
    assert_answers(pickle.loads(pickle.dumps(load(name))), OBJECTS[name]["outputs"])


@every_estimator
@in_both_states
def test_an_estimator_keeps_its_parameters_and_takes_the_defaults_of_newer_ones(name, fitted):
    estimator, then = load(name, fitted), ESTIMATORS[name]["settings"]
    for each in estimator, clone(estimator), pickle.loads(pickle.dumps(estimator)):
        assert {key: each.get_params()[key] for key in then} == pytest.approx(then, nan_ok=True)
    for key, default in type(ours(estimator))().get_params().items():
        if key not in ESTIMATORS[name]["parameters"]:
            assert ours(estimator).get_params()[key] == default


@every_estimator
@in_both_states
def test_an_estimator_can_be_shown(name, fitted):
    estimator = load(name, fitted)
    assert "random_state=0" in repr(estimator)
    assert type(ours(estimator)).__name__ in estimator._repr_html_()


@every_estimator
def test_an_estimator_knows_whether_it_was_fitted(name):
    check_is_fitted(load(name))
    for unfitted in load(name, fitted=False), clone(load(name)):
        with pytest.raises(NotFittedError):
            check_is_fitted(unfitted)


@every_estimator
def test_a_refit_forgets_the_old_model(name):
    """The labels are reversed, so that anything left over from the old fit gives a wrong answer."""
    y = ESTIMATORS[name]["y"]
    points, labels = X + 0.5, None if y is None else y[::-1]
    fresh = clone(load(name)).fit(points, labels)
    if y is not None:
        assert fresh.score(points, labels) > 0.9
    elif not fresh.roots:
        np.testing.assert_allclose(fresh.transform(NEW)[:, :8].sum(axis=1), 1)
    for fitted in True, False:
        assert_answers(load(name, fitted).fit(points, labels), outputs(fresh))

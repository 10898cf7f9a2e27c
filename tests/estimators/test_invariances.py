"""Ways of writing down the same table must give the same model."""

from functools import partial

import numpy as np
import pytest
from estimators.made_up import Classifier, Regressor
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")

CHAINED = [partial(Regressor, rounds=2), partial(Classifier, rounds=2)]
ONE_SCALE = [
    partial(lcc.LCCRegressor, rounds=1, random_state=0),
    partial(lcc.LCCClassifier, rounds=1, random_state=0),
    partial(lcc.LCCClassifier, rounds=1, loss="logistic", random_state=0),
]
chained = pytest.mark.parametrize("make", CHAINED)
every = pytest.mark.parametrize("make", CHAINED + ONE_SCALE)
few = settings(max_examples=6)
SINGLE = 1e-4  # the chains are solved in single precision


@st.composite
def tables(draw):
    """Measured or in a few steps, with a label of three values, and with or without weights."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n, step = draw(st.sampled_from([50, 12, 90])), draw(st.sampled_from([1e-3, 1]))
    X = step * np.round(rng.normal(size=(n, 3)) / step)
    y = np.argsort(np.argsort(X[:, 0] + X[:, 1] ** 2 + rng.normal(size=n))) * 3 // n
    return X, y, rng.uniform(0.5, 2, n) if draw(st.booleans()) else np.ones(n)


def answers(make, X, y, weights, units=lambda X: X):
    model = make().fit(units(X), y, sample_weight=weights)
    new = units(np.random.default_rng(0).normal(size=(30, 3)))
    found = getattr(model, "decision_function", model.predict)(new)
    assert np.ptp(found) > 0 or len(X) < 50
    return np.append(found, getattr(model, "feature_importances_", []))


@chained
@few
@given(tables(), st.lists(st.floats(-9, 9), min_size=3, max_size=3), st.floats(-100, 100))
def test_the_units_of_each_column(make, table, powers, shift):
    found = answers(make, *table, units=lambda X: (X + shift) * 10 ** np.array(powers))
    assert_allclose(found, answers(make, *table), atol=SINGLE)


@every
@few
@given(tables(), st.sampled_from([1.3, 1e-9, 100, 1e15]), st.integers(2, 5), st.integers(0, 99))
def test_the_scale_of_the_weights_and_the_copies_and_order_of_the_rows(
    make, table, factor, times, seed
):
    (X, y, weights), expected = table, answers(make, *table)
    order = np.random.default_rng(seed).permutation(len(X))
    for change, written in {
        "scaled": (X, y, factor * weights),
        "copied": (np.repeat(part, times, axis=0) for part in table),
        "shuffled": (part[order] for part in table),
    }.items():
        assert_allclose(answers(make, *written), expected, atol=1e-9, err_msg=change)


@every
def test_uneven_weights_do_count(make, rng):
    X = rng.normal(size=(90, 3))
    y = (X[:, 0] + rng.normal(size=90) > 0).astype(int)
    low, high = (answers(make, X, y, 1 + 4.0 * (y == own))[:30].mean() for own in (0, 1))
    assert high > low + 0.25

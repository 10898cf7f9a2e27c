"""Which rows are held out together, and which test one another."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lcc_lib.estimators._validation import Examples


def examples(X, y):
    return Examples.of(X, y, np.ones(len(y)), classes=False)


@given(st.integers(0, 999), st.integers(2, 8), st.sampled_from([0, 1e-9, 1e-3]), st.integers(3, 12))
def test_a_person_is_never_on_both_sides_of_a_fold(seed, visits, jitter, d):
    rng = np.random.default_rng(seed)
    people = np.repeat(np.arange(60), visits)
    X = rng.normal(size=(60, d))[people] + jitter * rng.normal(size=(len(people), d))
    found = examples(X, people + rng.random(len(people)))
    for seen, held in found.folds():
        assert 0.1 < np.mean(held > 0) < 0.4
        assert not set(found.y[seen > 0] // 1) & set(found.y[held > 0] // 1)
    assert 55 < found.size < 66


def test_replicates_of_a_dose_are_on_both_sides_of_every_fold(rng):
    doses = np.repeat([0.0, 5, 10, 25, 50, 100], 5)
    found = examples(doses[:, None], doses + rng.normal(size=30))
    assert found.size == 30
    for seen, held in found.folds():
        assert set(found.X[seen > 0, 0]) == set(found.X[held > 0, 0]) == set(doses)


@pytest.mark.parametrize(("n", "folds"), [(30, 4), (400, 4), (1000, 2), (3000, 1)])
def test_no_row_is_tested_twice_and_a_large_table_needs_fewer_folds(rng, n, folds):
    found = examples(rng.normal(size=(n, 5)), rng.normal(size=n)).folds()
    tested = sum(fold.held for fold in found)
    assert len(found) == folds and tested.max() == 1
    assert_allclose(tested.mean(), folds / 4, atol=0.03)


def test_a_gain_is_clear_only_beside_its_noise(rng):
    found, noise = examples(rng.normal(size=(100, 5)), rng.normal(size=100)), rng.normal(size=100)
    theirs, noise = np.full(100, 10.0), noise - noise.mean()
    assert found.clearly_less(theirs + noise - 0.5, theirs)
    assert not found.clearly_less(theirs + noise - 0.02, theirs)
    assert found.clearly_less(theirs, theirs + np.inf)

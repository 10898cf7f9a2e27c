import warnings

import numpy as np
import pytest
from geometry.cases import grid_points
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

from lcc_lib import Torus, learn_anchors, sparse_codes


def mean_objective(X, anchors, codes, mu):
    penalty = np.sum(abs(codes.toarray()) * cdist(X, anchors, "sqeuclidean"))
    return (np.sum((X - codes @ anchors) ** 2) + mu * penalty) / len(X)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("d", [2, 12])
@pytest.mark.parametrize("mu", [1e-3, 0.1, 1])
def test_the_objective_falls_and_belongs_to_the_result(d, mu, rng):
    X = rng.normal(size=(150, d))
    X.flags.writeable = False
    found = learn_anchors(X, 10, mu, rounds=6, rng=rng)
    assert (found.anchors.shape, found.objectives.shape) == ((10, d), (7,))
    assert (np.diff(found.objectives) <= 0).all()
    assert found.objectives[-1] < found.objectives[0]
    for codes in (found.codes, sparse_codes(X, found.anchors, mu)):
        assert_allclose(mean_objective(X, found.anchors, codes, mu), found.objectives[-1], 1e-9)


@given(grid_points(12), st.integers(1, 14), st.integers(0, 3))
def test_every_anchor_is_used_or_dropped_with_a_warning(X, count, rounds):
    with warnings.catch_warnings(record=True, action="always") as caught:
        found = learn_anchors(X, count, 0.1, rounds=rounds, rng=np.random.default_rng(0))
    assert len(caught) == (len(found.anchors) < count)
    assert np.isfinite(found.anchors).all()
    assert abs(found.codes).sum(axis=0).all()
    assert_array_equal(found.codes.sum(axis=1), 1)
    assert (np.diff(found.objectives) <= 0).all()


def test_more_anchors_than_distinct_points(rng):
    with pytest.warns(UserWarning, match="only 2 of the 3 anchors"):
        found = learn_anchors([[0], [0], [1], [1]], 3, 0.1, rng=rng)
    assert_allclose(np.sort(found.anchors.ravel()), [0, 1], atol=1e-15)


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e6, 1), (0, 1e-8), (0, 1e8)])
def test_anchors_move_with_the_data(shift, scale, rng):
    X = rng.normal(size=(100, 3))
    plain = learn_anchors(X, 8, 0.1, rng=np.random.default_rng(1))
    moved = learn_anchors(X * scale + shift, 8, 0.1, rng=np.random.default_rng(1))
    assert_allclose((moved.anchors - shift) / scale, plain.anchors, rtol=0, atol=1e-7)


@pytest.mark.parametrize(
    "bad",
    [{"X": [[np.nan]]}, {"n_anchors": 0}, {"n_anchors": 10**6}, {"mu": 0}, {"rounds": -1}],
    ids=str,
)
def test_bad_input(bad, rng):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} "):
        learn_anchors(**{"X": [[0]], "n_anchors": 1, "mu": 1} | bad, rng=rng)


def test_sweeps_get_further_than_as_many_rounds(rng):
    X = Torus().sample(10_000, rng)
    rounds = learn_anchors(X, 20, 0.1, rounds=8, rng=1).objectives
    sweeps = learn_anchors(X, 20, 0.1, rounds=0, sweeps=8, rng=1).objectives
    assert len(sweeps) == 2 and sweeps[0] == rounds[0]
    assert sweeps[1] < rounds[-1] < rounds[0]


def test_sweeps_that_do_harm_are_discarded(rng, monkeypatch):
    monkeypatch.setattr("lcc_lib.coding.anchors._sweep", lambda X, _, V, *rest: V + 9)
    X = Torus().sample(200, rng)
    start, swept = (learn_anchors(X, 5, 0.1, rounds=0, sweeps=s, rng=1) for s in (0, 1))
    assert (swept.anchors == start.anchors).all()


@pytest.mark.parametrize("seed", range(4))
def test_no_cluster_is_left_without_an_anchor(seed):
    X, _, centres = make_blobs(3000, 20, centers=30, random_state=0, return_centers=True)
    found = learn_anchors(X, 30, 0.1, rounds=1, rng=seed)
    assert len(set(cdist(found.anchors, centres).argmin(axis=1))) == 30
    assert found.objectives[-1] < 22


def test_hundreds_of_seeds_are_distinct_and_spread_over_a_thinned_sample(rng):
    X = np.repeat(rng.random((2000, 2)), 3, axis=0)
    found = learn_anchors(X, 400, 0.1, rounds=0, rng=rng).anchors
    assert len(np.unique(found, axis=0)) == 400
    assert cdist(X, found).min(axis=1).max() < 0.06  # a square grid would have 0.035


def test_data_whose_squares_underflow_are_refused():
    with pytest.raises(ValueError, match=r"^X must be rescaled"):
        learn_anchors([[0], [1e-170]], 2, 0.1, rng=0)

import numpy as np
import pytest
from geometry.cases import NORMS, distances, grid_points
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from lcc_lib import EUCLIDEAN, LpNorm
from lcc_lib._solvers.neighbors import neighbor_search


@given(grid_points(5), grid_points(12), st.integers(1, 12), st.sampled_from(NORMS))
def test_ties_give_a_nearest_set_and_always_the_same(X, anchors, k, norm):
    X, anchors, k = X.astype(float), anchors.astype(float), min(k, len(anchors))
    found, table = neighbor_search(anchors, k, norm)(X), distances(X, anchors, norm)
    assert (np.diff(found) > 0).all()
    assert_allclose(np.sort(np.take_along_axis(table, found, 1)), np.sort(table)[:, :k], rtol=1e-12)
    assert_array_equal(found[::-1], neighbor_search(anchors, k, norm)(X[::-1]))


@pytest.mark.parametrize("d", [2, 13, 300])
@pytest.mark.parametrize("gap", [0, 1e6, 1e9])
def test_two_distant_clusters_against_cdist(d, gap, rng):
    X, anchors = rng.normal(size=(2, 60, d))
    X[::2] += gap
    anchors[::2] += gap
    expected = np.sort(distances(X, anchors).argsort()[:, :4])
    assert_array_equal(neighbor_search(anchors, 4, EUCLIDEAN)(X), expected)


def test_high_orders_neither_underflow_nor_overflow():
    anchors = np.array([[0], [1], [1e6]])
    assert neighbor_search(anchors, 1, LpNorm(100))(np.array([[0.1], [0.9]])).tolist() == [[0], [1]]
    assert neighbor_search(anchors[:2], 1, LpNorm(100))(np.array([[1e5]])).tolist() == [[1]]


@pytest.mark.parametrize("d", [2, 13])
@pytest.mark.parametrize("scale", [1e-160, 1e-170, 1e-300])
def test_distances_whose_squares_underflow(d, scale, rng):
    X, anchors = rng.normal(size=(2, 30, d))
    found = neighbor_search(scale * anchors, 2, EUCLIDEAN)(scale * X)
    assert_array_equal(found, np.sort(distances(X, anchors).argsort()[:, :2]))

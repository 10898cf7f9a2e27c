import numpy as np
import pytest
from geometry.cases import grid_points
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from lcc_lib import local_tangents, tangent_features


def at_the_origin(X, m):
    return local_tangents(X, np.zeros((1, X.shape[1])), np.ones((len(X), 1)), m)[0]


@pytest.mark.parametrize(("n", "d"), [(30, 4), (5, 12)])
@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_tangents_against_an_svd(n, d, scale, rng):
    X, anchors, codes = rng.normal(size=(n, d)), rng.normal(size=(3, d)), rng.normal(size=(n, 3))
    for v, found in enumerate(local_tangents(X * scale, anchors * scale, codes, 3)):
        expected = np.linalg.svd((X - anchors[v]) * abs(codes[:, [v]]) ** 0.5)[2][:3]
        expected *= np.sign(expected[range(3), abs(expected).argmax(axis=1)])[:, None]
        assert_allclose(found, expected, atol=1e-12)


@given(grid_points(6))
def test_there_are_as_many_directions_as_the_rank(X):
    found = at_the_origin(X, 3)
    assert_allclose(found @ found.T, np.diag(np.arange(3) < np.linalg.matrix_rank(X)), atol=1e-14)


@pytest.mark.parametrize("m", [1, 2, 3])
def test_tied_variances(m):
    for d in range(4, 60):
        found = at_the_origin(np.eye(d) - 1 / d, m)
        assert_allclose(found @ found.T, np.eye(m), atol=1e-13)


def test_faint_directions_are_orthonormal_too(rng):
    found = at_the_origin(rng.normal(size=(3, 3)) * [1, 1e-4, 1e-5] @ rng.normal(size=(3, 9)), 3)
    assert_allclose(found @ found.T, np.eye(3), atol=1e-14)


def test_no_direction_comes_from_rounding_or_from_no_points():
    assert not local_tangents([[0.1 + 0.2, 1]], [[0.3, 1], [5, 5]], [[1, 0]], 2).any()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
@pytest.mark.parametrize("density", [0, 0.5])
def test_features_against_the_definition(form, density, rng):
    X, anchors = rng.integers(99, size=(2, 6, 3))
    tangents, codes = rng.normal(size=(6, 2, 3)), rng.normal(size=(6, 6))
    codes *= rng.random((6, 6)) < density
    codes[0] = codes[:, -1] = 0
    found = tangent_features(X + 1e9, anchors + 1e9, form(codes), tangents)
    expected = np.einsum("nv,nvd,vjd->nvj", codes, X[:, None] - anchors, tangents)
    assert_allclose(found.toarray(), expected.reshape(6, 12), rtol=1e-12)
    assert isinstance(found, sparse.csr_array)
    assert_array_equal(np.diff(found.indptr), 2 * np.count_nonzero(codes, axis=1))


@pytest.mark.parametrize(
    ("function", "codes", "last", "message"),
    [
        (local_tangents, [[1]], 3, "m = 3 exceeds"),
        (local_tangents, [[1]], 0, "m .*at least 1"),
        (local_tangents, [[1, 0]], 1, "codes must have a row"),
        (tangent_features, [[np.nan]], [[[1, 0]]], "codes .*finite"),
        (tangent_features, [[1]], [[1, 0]], "tangents .*shape"),
        (tangent_features, [[1]], [[[1, 0, 0]]], "tangents .*shape"),
        (tangent_features, [[1]], np.empty((1, 0, 2)), "tangents .*shape"),
    ],
)
def test_bad_input(function, codes, last, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        function([[1, 2]], [[0, 0]], codes, last)


def test_each_anchor_has_its_own_scale(rng):
    cloud, scales = rng.normal(size=(9, 3)), [1e-300, 1e-170, 1e-160, 1, 1e90]
    X = np.vstack([cloud * scale for scale in scales])
    found = local_tangents(X, np.zeros((5, 3)), np.eye(5).repeat(9, axis=0), 2)
    cosines = found @ np.linalg.svd(cloud)[2][:2].T
    assert_allclose(abs(cosines), [np.eye(2)] * 5, atol=1e-12)


def test_tiny_data():
    X, anchors = np.array([[3e-170, 4e-170]]), [[0, 0]]
    tangents = local_tangents(X, anchors, [[1]], 1)
    assert_allclose(tangents, [[[0.6, 0.8]]])
    assert_allclose(tangent_features(X, anchors, [[1]], tangents).toarray(), [[5e-170]])

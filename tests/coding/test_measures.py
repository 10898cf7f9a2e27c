import numpy as np
import pytest
from geometry.cases import NORMS, distances
from numpy.testing import assert_allclose
from scipy import sparse

from lcc_lib import coding_norm, localization, localization_terms


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_against_the_definitions(norm, form, rng):
    X, anchors = rng.normal(size=(8, 3)), rng.normal(size=(5, 3))
    codes = rng.normal(size=(8, 5)) * (rng.random((8, 5)) < 0.7)
    codes[:4, 0] += 1 - codes[:4].sum(axis=1)  # the other rows do not sum to one
    codes[-1] = 0
    residual = distances(codes @ anchors, X, norm).diagonal()
    spread = (abs(codes) * distances(codes @ anchors, anchors, norm) ** 1.37).sum(axis=1)
    assert_allclose(
        localization_terms(X, anchors, form(codes), 0.37, norm=norm), [residual, spread]
    )
    found = localization(X, anchors, form(codes), 1.3, 2.9, 0.37, norm=norm)
    assert_allclose(found, 1.3 * residual + 2.9 * spread)
    assert_allclose(coding_norm(form(codes)), np.linalg.norm(codes, axis=1))


def test_no_digits_are_lost_far_from_the_origin():
    X, anchors, codes = np.array([[0.25]]), np.array([[0], [1], [2]]), [[0.7, 0.2, 0.1]]
    assert_allclose(
        localization_terms(X + 1e12, anchors + 1e12, codes), [[0.15], [0.44]], rtol=1e-12
    )


def test_entries_stored_twice_are_summed_in_a_copy():
    codes = sparse.csr_array(([3.0, -2.0], [0, 0], [0, 2]), shape=(1, 2))
    assert coding_norm(codes).tolist() == [1]
    assert codes.data.tolist() == [3, -2]


def test_codes_with_no_entries():
    assert_allclose(localization_terms([[3, 4]], [[1, 1]], [[0]]), [[5], [0]])


def test_codes_of_the_wrong_shape():
    with pytest.raises(ValueError, match=r"^codes must have a row for each point"):
        localization_terms([[0]], [[0], [1]], [[1], [0]])


@pytest.mark.parametrize("norm", NORMS)
def test_tiny_data(norm, rng):
    X, anchors, codes = rng.normal(size=(3, 3, 3))
    residual, spread = localization_terms(X, anchors, codes, 0.5, norm=norm)
    tiny = localization_terms(X * 1e-170, anchors * 1e-170, codes, 0.5, norm=norm)
    assert_allclose(tiny, [residual * 1e-170, spread * 1e-255], rtol=1e-12)

import numpy as np
import pytest
from geometry.cases import NORMS, A, distances
from numpy.testing import assert_allclose

from lcc_lib import LpNorm, QuadraticNorm


@pytest.mark.parametrize("norm", NORMS)
class TestLaws:
    def test_agrees_with_scipy(self, norm, rng):
        x, y = rng.normal(size=(2, 20, 3))
        assert_allclose(norm(x[:, None] - y), distances(x, y, norm), rtol=1e-12)

    def test_axioms(self, norm, rng):
        x, y = rng.normal(size=(2, 200, 3))
        assert norm([0, 0, 0]) == 0
        assert (norm(x + y) <= (norm(x) + norm(y)) * (1 + 1e-12)).all()
        for scale in (-2.7, 1e-80, 1e80):
            assert_allclose(norm(scale * x), abs(scale) * norm(x), rtol=1e-12)

    def test_dual_bounds_the_pairing_and_is_attained(self, norm, rng):
        a, x = np.array([0.7, -1.9, 1.2]), rng.normal(size=(200, 3))
        assert (x @ a <= norm.dual(a) * norm(x) * (1 + 1e-12)).all()
        if isinstance(norm, QuadraticNorm):
            best = np.linalg.solve(A, a)
        elif norm.order == 1:
            best = np.array([0, -1, 0])
        else:
            best = np.sign(a) * abs(a) ** (1 / (norm.order - 1))
        assert_allclose(norm.dual(a), a @ best / norm(best), rtol=1e-12)
        assert_allclose(norm.dual.dual(x), norm(x), rtol=1e-12)

    def test_small_integers_do_not_wrap(self, norm):
        assert norm(np.int8([-128, 100, 3])) == norm([-128.0, 100.0, 3.0])

    @pytest.mark.parametrize("x", [3, [], [0, np.nan, 0]])
    def test_refuses_what_is_not_a_vector(self, norm, x):
        with pytest.raises(ValueError, match=r"^x must"):
            norm(x)


@pytest.mark.parametrize("order", [0.5, np.nan, "2"])
def test_bad_order(order):
    with pytest.raises(ValueError, match=r"^order must"):
        LpNorm(order)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, 0]], "square"),
        ([[2, 1], [0, 2]], "not symmetric"),
        ([[1, 2], [2, 1]], "positive definite"),
        ([[1, 0], [0, 0]], "positive definite"),
        (np.outer([0.1, 0.7], [0.1, 0.7]), "positive definite"),
        ([[np.inf]], "finite"),
    ],
)
def test_bad_matrix(matrix, cause):
    with pytest.raises(ValueError, match=f"^A .*{cause}"):
        QuadraticNorm(matrix)


def test_a_badly_scaled_matrix_is_still_a_norm():
    assert_allclose(QuadraticNorm(np.diag([1e-20, 1e20]))([3e10, 4e-10]), 5)


@pytest.mark.parametrize("norm", NORMS)
def test_each_row_has_its_own_scale(norm, rng):
    x, scales = rng.normal(size=(5, 3)), np.array([1e-300, 1e-170, 1e-160, 1, 1e90])
    expected = distances(x, np.zeros((1, 3)), norm)[:, 0] * scales
    assert_allclose(norm(x * scales[:, None]), expected, rtol=1e-12)

import numpy as np
import pytest
from geometry.cases import INNER_PRODUCTS, distances, grid_points
from hypothesis import given
from numpy.testing import assert_allclose

import lcc_lib as lcc


@pytest.mark.parametrize("norm", INNER_PRODUCTS)
@pytest.mark.parametrize("p", [0.4, 1])
@pytest.mark.parametrize("kind", ["tangent", "simplex"])
@pytest.mark.parametrize(
    "manifold",
    [lcc.Circle().embedded(3, np.random.default_rng(0)), lcc.Sphere(), lcc.Torus(1, 0.4)],
)
def test_the_theorems_hold(manifold, kind, p, norm, rng):
    X, eps, m = manifold.sample(500, rng), 0.6, manifold.dim
    centres = X[lcc.epsilon_net(X, eps, norm=norm)]
    tangents, c = manifold.tangents(centres), manifold.curvature_constant(p, norm=norm)
    if kind == "tangent":
        coding = lcc.tangent_coding(centres, tangents, eps, norm=norm)
        bounds = lcc.tangent_bounds(eps, m, c, p, sharp=True)
    else:
        coding = lcc.simplex_coding(X, centres, tangents, eps, norm=norm)
        bounds = lcc.simplex_bounds(eps, m, c, p)
        assert not distances(coding.anchors, X).min(axis=1).any()
        assert abs(coding(X)).max() <= 1 + 1e-9
    codes = coding(X)
    residual, spread = lcc.localization_terms(X, coding.anchors, codes, p, norm=norm)
    assert len(coding.anchors) <= (m + 1) * len(centres)
    assert_allclose(codes.sum(axis=1), 1, rtol=1e-14)
    lcc.check_le(residual, bounds.residual)
    lcc.check_le(spread, bounds.spread)
    lcc.check_le(lcc.coding_norm(codes) ** 2, bounds.squared_norm)


@pytest.mark.parametrize("norm", INNER_PRODUCTS)
def test_tangent_codes_project_onto_the_plane(norm, rng):
    A, centre = getattr(norm, "A", np.eye(3)), rng.normal(size=(1, 3))
    T, X = rng.normal(size=(2, 3)), rng.normal(size=(9, 3))
    coding = lcc.tangent_coding(centre, [T], 0.3, norm=norm)
    steps = coding.anchors[1:] - centre
    assert_allclose(steps @ A @ steps.T, 0.09 * np.eye(2), atol=1e-14)
    assert_allclose(steps[0], 0.3 * T[0] / norm(T[0]))
    projection = centre + (X - centre) @ A @ T.T @ np.linalg.solve(T @ A @ T.T, T)
    assert_allclose(coding(X) @ coding.anchors, projection, atol=1e-12)


@pytest.mark.parametrize("m", [1, 2, 5])
def test_the_sharp_bounds_are_attained(m):
    coding = lcc.tangent_coding(np.zeros((1, m)), [np.eye(m)], 0.3)
    x, bounds = np.full((1, m), -0.3 / m**0.5), lcc.tangent_bounds(0.3, m, 0, 0.4, sharp=True)
    assert_allclose(lcc.localization_terms(x, coding.anchors, coding(x), 0.4)[1], bounds.spread)
    assert_allclose(lcc.coding_norm(coding(x)) ** 2, bounds.squared_norm)


@given(grid_points(9))
def test_simplices_reconstruct_flat_and_degenerate_sets(points):
    coding = lcc.simplex_coding(points, points[:1], [np.eye(3)], 7)
    assert len(coding.anchors) == np.linalg.matrix_rank(points - points[0]) + 1
    assert abs(coding(points)).max() <= 1 + 1e-9
    assert_allclose(coding(points) @ coding.anchors, points, atol=1e-12)


@pytest.mark.parametrize("eps", np.arange(1, 10) / 10)
def test_a_far_centre_does_not_open_the_balls(eps):
    points = np.array([[-1e6 - 0.1], [0], [eps]])
    coding = lcc.simplex_coding(points, points[:2], [[[1]], [[1]]], eps)
    assert_allclose(coding(points).toarray(), np.eye(3), atol=1e-15)


def test_errors():
    with pytest.raises(ValueError, match=r"^tangents must have shape"):
        lcc.tangent_coding([[0, 0]], [[1, 0]], 1)
    with pytest.raises(ValueError, match=r"^tangents must be linearly independent"):
        lcc.tangent_coding([[0, 0]], [[[1, 1], [2, 2]]], 1)
    with pytest.raises(ValueError, match=r"^points has no row within eps of centre 0"):
        lcc.simplex_coding([[5]], [[0]], [[[1]]], 1)
    with pytest.raises(ValueError, match=r"^X .*width"):
        lcc.tangent_coding([[0]], [[[1]]], 1)([[0, 0]])


@pytest.mark.parametrize("norm", INNER_PRODUCTS)
@pytest.mark.parametrize("power", [-1000, -565, -536, 300])
def test_codes_depend_neither_on_the_scale_nor_on_an_outlier(norm, power, rng):
    X = lcc.Sphere().sample(80, rng)
    net = lcc.epsilon_net(X, 0.9, norm=norm)
    tangents = lcc.Sphere().tangents(X[net])

    def codes(scale):
        points = np.vstack([X * scale, np.full(3, max(1, 1e6 * scale))])
        patches = points[net], tangents * scale, 0.9 * scale
        tangent = lcc.tangent_coding(*patches, norm=norm)
        simplex = lcc.simplex_coding(points, *patches, norm=norm)
        return np.hstack([coding(points).toarray()[:-1] for coding in (tangent, simplex)])

    assert_allclose(codes(2.0**power), codes(1), atol=1e-12)

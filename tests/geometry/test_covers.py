from itertools import combinations

import numpy as np
import pytest
from geometry.cases import NORMS, distances, grid_points
from hypothesis import given
from hypothesis import strategies as st

from lcc_lib import LpNorm, covering_number, epsilon_net, minimal_cover

RADII = st.sampled_from([0.5, 1.3, 2.1, 3.3, 4.7])  # no distance on the grid is one of these


@given(grid_points(8), RADII, st.sampled_from(NORMS))
def test_minimal_cover_against_brute_force(points, eps, norm):
    within, n = distances(points, points, norm) <= eps, len(points)
    subsets = (list(s) for size in range(1, n + 1) for s in combinations(range(n), size))
    fewest = len(next(s for s in subsets if within[s].any(axis=0).all()))
    assert within[minimal_cover(points, eps, norm=norm)].any(axis=0).all()
    assert covering_number(points, eps, norm=norm) == fewest
    assert fewest <= len(epsilon_net(points, eps, norm=norm))
    assert fewest >= len(epsilon_net(points, 2.001 * eps, norm=norm))


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e8, 1), (0, 1e-8), (0, 1e7)])
def test_net_is_the_greedy_one(norm, shift, scale, rng):
    points, eps = rng.normal(size=(100, 3)) * scale + shift, 1.1 * scale
    far, greedy = distances(points / scale, points / scale, norm) > 1.1, []
    for i in range(len(points)):
        if far[i, greedy].all():
            greedy.append(i)
    assert epsilon_net(points, eps, norm=norm).tolist() == greedy


@pytest.mark.parametrize("order", [1, 2, 3, 500, np.inf])
@pytest.mark.parametrize("cover", [epsilon_net, minimal_cover])
def test_balls_are_closed_even_beside_a_far_point(cover, order):
    points, norm = [[-1e6 - 0.1], [0], [0.3]], LpNorm(order)
    assert len(cover(points, 0.3, norm=norm)) == 2
    assert len(cover(points, np.nextafter(0.3, 0), norm=norm)) == 3


def test_the_limit_counts_distinct_points():
    assert covering_number(np.arange(1000)[:, None] % 3, 1) == 1
    with pytest.raises(ValueError, match=r"limit.*600.*epsilon_net"):
        covering_number(np.arange(601)[:, None], 1)


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("scale", [1e-155, 3e-162, 1e-170, 1e-215, 1e-300])
@pytest.mark.parametrize("outliers", [0, 1])
def test_tiny_points_have_the_covers_of_their_enlargement(norm, scale, outliers, rng):
    points = rng.normal(size=(30, 3))
    tiny = np.vstack([points * scale, np.full((outliers, 3), 1e20)])
    net = epsilon_net(points, 1.1, norm=norm).tolist()
    assert epsilon_net(tiny, 1.1 * scale, norm=norm).tolist() == net + [30] * outliers
    fewest = covering_number(points, 1.1, norm=norm)
    assert covering_number(tiny, 1.1 * scale, norm=norm) == fewest + outliers

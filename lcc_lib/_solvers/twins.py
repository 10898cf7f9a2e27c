"""Groups of points that are nearer to one another than to any other point."""

import numpy as np

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.neighbors import Metric, nearest, neighbor_search

GAPS = 1.1, 10  # the nearest stranger is this many times as far as the farthest twin
MOST_TWINS = 15  # in a group
CELL = 4000  # points are compared within cells of about this many


def twins(points: Array, norm: Metric) -> Indices:
    """For each of the `GAPS`, a number for each point, which it shares with its twins.

    Each member of a group must see a gap after just the same members. Independent points often
    make pairs with the first gap, and seldom with the second. The points must be distinct, and
    `norm` is the Euclidean one.
    """
    cells = nearest(points, points[::CELL], norm)[:, 0]
    groups = np.tile(np.arange(len(points)), (len(GAPS), 1))
    for rows in np.split(np.argsort(cells, kind="stable"), np.bincount(cells).cumsum()[:-1]):
        if (reach := min(MOST_TWINS, len(rows) // 2)) > 1:
            near, distances = _neighbours(points[rows], reach + 1, norm)
            groups[:, rows] = [rows[_leaders(near, distances, gap)] for gap in GAPS]
    return groups


def _neighbours(points: Array, k: int, norm: Metric) -> tuple[Indices, Array]:
    search = neighbor_search(points, k, norm)

    def block(some: Array) -> tuple[Indices, Array]:
        near = search(some)
        distances = norm(some[:, None] - points[near])
        order = np.argsort(distances, axis=1, kind="stable")
        return np.take_along_axis(near, order, 1), np.take_along_axis(distances, order, 1)

    found = by_blocks(block, points, cost=search.cost + search.k * points.shape[1])
    near, distances = map(np.concatenate, zip(*found, strict=True))
    return near, distances


def _leaders(near: Indices, distances: Array, gap: float) -> Indices:
    """The first member of each point's largest group."""
    gaps = distances[:, 1:] > gap * distances[:, :-1]
    firsts, leaders = np.minimum.accumulate(near, axis=1), np.arange(len(near))
    for size in range(2, near.shape[1]):
        rows = np.flatnonzero(gaps[:, size - 1])
        members, first = near[rows, :size], firsts[:, size - 1]
        agreed = (gaps[members, size - 1] & (first[members] == first[rows, None])).all(axis=1)
        leaders[rows[agreed]] = first[rows[agreed]]
    return leaders

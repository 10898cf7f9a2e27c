"""A simplex among given points that no exchange of one corner enlarges."""

import numpy as np

from lcc_lib._inputs import Array
from lcc_lib._solvers.lengths import lengths


def large_simplex(points: Array, noise: float) -> tuple[list[int], Array]:
    """The rows that are corners, and the map from offsets from the first to weights on the rest.

    A direction in which the points vary by no more than `noise` gets no corner.
    """
    corners = _greedy_corners(points, noise)
    seen = set()
    while True:
        offsets = points - points[corners[0]]
        inverse = np.linalg.pinv(offsets[corners[1:]].T, rtol=0)
        weights = offsets @ inverse.T
        # Putting a point in place of a corner multiplies the volume by its weight on that corner.
        gains = abs(np.column_stack([1 - weights.sum(axis=1), weights]))
        if gains.max() <= 1 + 1e-12 or tuple(corners) in seen:  # only rounding can cause a cycle
            return corners, inverse
        seen.add(tuple(corners))
        point, corner = np.unravel_index(gains.argmax(), gains.shape)
        corners[corner] = int(point)


def _greedy_corners(points: Array, noise: float) -> list[int]:
    """The first point, and then each time the farthest from the span of the corners so far."""
    corners = [0]
    off_span = points - points[0]
    for _ in range(points.shape[1]):
        heights = lengths(off_span)
        farthest = int(heights.argmax())
        if heights[farthest] <= noise:
            break
        corners.append(farthest)
        direction = off_span[farthest] / heights[farthest]
        off_span = off_span - np.outer(off_span @ direction, direction)
    return corners

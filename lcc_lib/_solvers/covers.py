"""Closed balls at any scale, and the fewest of them that cover a set."""

from collections.abc import Callable

import numpy as np
import scipy

from lcc_lib._inputs import SMALLEST, Array, Indices
from lcc_lib._solvers.neighbors import Metric, balls


def closed_balls(points: Array, eps: float, norm: Metric) -> Callable[[Array], Indices]:
    """The map from a centre to the indices of the points within `eps` of it, in no set order."""
    if eps >= SMALLEST:
        return balls(points, eps, norm)
    # The tree squares its radius, so it is given one whose square keeps its digits.
    wider_ball = balls(points, SMALLEST, norm)

    def ball(centre: Array) -> Indices:
        near = wider_ball(centre)
        return near[norm(points[near] - centre) <= eps]

    return ball


def fewest_sets(sets: list[Indices], n: int) -> Indices:
    """Which of the `sets` make a smallest cover of 0, …, n − 1, by integer programming."""
    holds = np.zeros((n, len(sets)))
    for column, members in enumerate(sets):
        holds[members, column] = 1
    solution = scipy.optimize.milp(
        np.ones(len(sets)),
        constraints=scipy.optimize.LinearConstraint(holds, lb=1),
        integrality=np.ones(len(sets)),
        bounds=(0, 1),
        options={"mip_rel_gap": 0},
    )
    if not solution.success:
        raise RuntimeError(f"the integer program for the cover failed: {solution.message}")
    return np.flatnonzero(solution.x > 0.5)

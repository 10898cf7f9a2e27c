"""Nets and covers of a finite set. Centres are among the points, and balls are closed."""

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Indices, as_points, as_positive
from lcc_lib._solvers.covers import closed_balls, fewest_sets
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm

EXACT_COVER_LIMIT = 600


def epsilon_net(points: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN) -> Indices:
    """Indices of a cover whose centres are more than `eps` apart.

    The net is greedy: a point becomes a centre unless an earlier centre covers it. Its size lies
    between the covering numbers at `eps` and at `eps`/2.

    >>> epsilon_net([[0], [1], [2], [3], [4]], 1)
    array([0, 2, 4])
    """
    points = as_points(points, "points")
    ball = closed_balls(points, as_positive(eps, "eps"), as_norm(norm))
    covered = np.zeros(len(points), dtype=bool)
    centres = []
    i = 0
    while not covered[i]:
        centres.append(i)
        covered[ball(points[i])] = True
        i += int(covered[i:].argmin())
    return np.array(centres, dtype=np.intp)


def minimal_cover(points: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN) -> Indices:
    """Indices of a cover with as few centres as possible, by integer programming.

    The problem is NP-hard. More than 600 distinct points are refused, and a few hundred with no
    structure can take minutes.

    >>> minimal_cover([[0], [1], [2]], 1)
    array([1])
    """
    points = as_points(points, "points")
    eps = as_positive(eps, "eps")
    norm = as_norm(norm)
    distinct = np.sort(np.unique(points, axis=0, return_index=True)[1])
    if (n := len(distinct)) > EXACT_COVER_LIMIT:
        raise ValueError(
            f"points has {n:,} distinct rows, and the limit for an exact cover is "
            f"{EXACT_COVER_LIMIT}; len(epsilon_net(points, eps)) is an upper bound"
        )
    ball = closed_balls(points[distinct], eps, norm)
    return distinct[fewest_sets([ball(centre) for centre in points[distinct]], n)]


def covering_number(points: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN) -> int:
    """The size of a :func:`minimal_cover`.

    >>> covering_number([[0], [1], [2], [3], [4]], 1)
    2
    """
    return len(minimal_cover(points, eps, norm=norm))

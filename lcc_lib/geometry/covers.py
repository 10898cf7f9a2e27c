"""Nets and covers of a finite set. Centres are among the points, and balls are closed."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lcc_lib._inputs import Indices, as_points, as_positive
from lcc_lib._solvers.neighbors import balls
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm

EXACT_COVER_LIMIT = 600


def epsilon_net(points: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN) -> Indices:
    """A cover whose centres are more than `eps` apart.

    The net is greedy: a point becomes a centre unless an earlier centre covers it. Its size lies
    between the covering numbers at `eps` and at `eps`/2.

    Parameters
    ----------
    points : array of shape (n, d)
        The points, one in each row.
    eps : float
        The radius of the balls, above zero.
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    centres : array of int
        The row numbers of the centres, in increasing order.

    References
    ----------
    It is the net of :prf:ref:`def-cover`, and :prf:ref:`lem-nets` bounds its size.

    Examples
    --------
    >>> epsilon_net([[0], [1], [2], [3], [4]], 1)
    array([0, 2, 4])
    """
    points = as_points(points, "points")
    ball = balls(points, as_positive(eps, "eps"), as_norm(norm))
    covered = np.zeros(len(points), dtype=bool)
    centres = []
    i = 0
    while not covered[i]:
        centres.append(i)
        covered[ball(points[i])] = True
        i += int(covered[i:].argmin())
    return np.array(centres, dtype=np.intp)


def minimal_cover(points: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN) -> Indices:
    """A cover with as few centres as possible, chosen among the points.

    The problem is NP-hard, and a few hundred points with no structure can take minutes.

    Parameters
    ----------
    points : array of shape (n, d)
        The points, one in each row.
    eps : float
        The radius of the balls, above zero.
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    centres : array of int
        The row numbers of the centres, in increasing order.

    Raises
    ------
    ValueError
        If there are more than 600 distinct points.

    References
    ----------
    It is a smallest cover in the sense of :prf:ref:`def-cover`.

    Examples
    --------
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
    ball = balls(points[distinct], eps, norm)
    return distinct[_fewest_sets([ball(centre) for centre in points[distinct]], n)]


def covering_number(points: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN) -> int:
    """The size of a :func:`minimal_cover`.

    Parameters
    ----------
    points : array of shape (n, d)
        The points, one in each row.
    eps : float
        The radius of the balls, above zero.
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    int
        The fewest closed balls, centred on points, that hold them all.

    Raises
    ------
    ValueError
        If there are more than 600 distinct points.

    References
    ----------
    It is the covering number of :prf:ref:`def-cover`.

    Examples
    --------
    >>> covering_number([[0], [1], [2], [3], [4]], 1)
    2
    """
    return len(minimal_cover(points, eps, norm=norm))


def _fewest_sets(sets: list[Indices], n: int) -> Indices:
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

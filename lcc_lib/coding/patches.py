"""Codings of a manifold that are affine on the patch around each centre of a cover."""

from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import (
    ROUNDING,
    Array,
    Codes,
    Indices,
    as_array,
    as_points,
    as_positive,
    refuse_reordered,
)
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.codes.frames import gram_schmidt
from lcc_lib._solvers.codes.rows import stack_rows
from lcc_lib._solvers.codes.simplex import large_simplex
from lcc_lib._solvers.neighbors import Search, balls, neighbor_search
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, QuadraticNorm, as_norm


@dataclass(frozen=True, eq=False)
class PatchCoding:
    """A coding that is affine near each of k centres. Call it on points to get their codes.

    :func:`tangent_coding` and :func:`simplex_coding` make one. A point x whose nearest centre is
    number i uses the m + 1 anchors ``corners[i]``. The last m of them get the weights
    ``duals[i] @ (x - v)``, where v is the first, and v gets the rest.

    Attributes
    ----------
    anchors : array of shape (K, d)
        The anchors, one in each row.
    centres : array of shape (k, d)
        The centres of a cover.
    corners : array of int, of shape (k, m + 1)
        The row numbers of the anchors of each patch.
    duals : array of shape (k, m, d)
        The maps from offsets to weights.
    norm : :class:`Norm`
        The norm in which a centre is nearest.

    References
    ----------
    Both codings of :numref:`Chapter %s <ch-manifold-coding>` have this form.

    Examples
    --------
    >>> tangent_coding([[0], [5]], [[[1]], [[1]]], eps=1)([[5.25]]).toarray()
    array([[0.  , 0.  , 0.75, 0.25]])
    """

    anchors: Array
    centres: Array
    corners: Indices
    duals: Array
    norm: Norm
    _columns: tuple[object, ...] = field(default=(), repr=False, kw_only=True)

    def __call__(self, X: ArrayLike) -> Codes:
        """The code of each point.

        Parameters
        ----------
        X : array of shape (n, d)
            The points, one in each row.

        Returns
        -------
        codes : sparse array of shape (n, K)
            Each row sums to one, and has at most m + 1 entries.

        Raises
        ------
        ValueError
            If `X` differs from the centres in width, or in the order of its named columns.
        """
        refuse_reordered("X and centres", X, SimpleNamespace(columns=self._columns))
        X = as_points(X, "X", self.centres.shape[1])
        search = neighbor_search(self.centres, 1, self.norm)
        cost = max(search.cost, self.duals[0].size)
        blocks = by_blocks(partial(self._code_block, search), X, cost=cost)
        columns, weights = map(np.concatenate, zip(*blocks, strict=True))
        return stack_rows(columns, weights, len(self.anchors))

    def _code_block(self, search: Search, X: Array) -> tuple[Indices, Array]:
        patch = search(X)[:, 0]
        corners = self.corners[patch]
        t = np.einsum("nmd,nd->nm", self.duals[patch], X - self.anchors[corners[:, 0]])
        return corners, np.column_stack([1 - t.sum(axis=1), t])


def tangent_coding(
    centres: ArrayLike, tangents: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN
) -> PatchCoding:
    """The coding whose anchors are the centres, and m steps of length `eps` from each.

    The steps are the `tangents`, made orthogonal in `norm` in their given order. The anchors come
    patch by patch, centre first. The theorem's bounds hold within `eps` of a centre.

    Parameters
    ----------
    centres : array of shape (k, d)
        The centres of a cover.
    tangents : array of shape (k, m, d)
        Vectors that span the tangent plane at each centre.
    eps : float
        The radius of the balls, above zero.
    norm : :class:`Norm`, default EUCLIDEAN
        The Euclidean norm, or a :class:`QuadraticNorm`.

    Returns
    -------
    :class:`PatchCoding`
        A coding with k·(m + 1) anchors.

    Raises
    ------
    ValueError
        If the tangents have the wrong shape or are linearly dependent, or `norm` is of another
        kind.

    References
    ----------
    It is the coding of :prf:ref:`thm-manifold-coding`.

    Examples
    --------
    >>> coding = tangent_coding([[1, 0]], [[[0, 1]]], eps=0.5)
    >>> coding([[0.96, 0.28]]).toarray()
    array([[0.44, 0.56]])
    """
    columns = _column_names(centres)
    centres, eps = as_points(centres, "centres").copy(), as_positive(eps, "eps")
    frames, readers = _orthonormal(tangents, centres, norm)
    n, m, d = frames.shape
    anchors = np.concatenate([centres[:, None], centres[:, None] + eps * frames], axis=1)
    corners = np.arange(n * (m + 1)).reshape(n, m + 1)
    return PatchCoding(
        anchors.reshape(-1, d), centres, corners, readers / eps, norm, _columns=columns
    )


def simplex_coding(
    points: ArrayLike,
    centres: ArrayLike,
    tangents: ArrayLike,
    eps: float,
    *,
    norm: Norm = EUCLIDEAN,
) -> PatchCoding:
    """The coding whose anchors are among `points`: a large simplex in each ball of radius `eps`.

    No exchange of one corner for another point of the ball enlarges the simplex's shadow on the
    tangent plane, so the weights lie in [−1, 1]. That guarantee covers the rows of `points` within
    `eps` of a centre, and no others.

    Parameters
    ----------
    points : array of shape (n, d)
        Points of the manifold.
    centres : array of shape (k, d)
        The centres of a cover.
    tangents : array of shape (k, m, d)
        Vectors that span the tangent plane at each centre.
    eps : float
        The radius of the balls, above zero.
    norm : :class:`Norm`, default EUCLIDEAN
        The Euclidean norm, or a :class:`QuadraticNorm`.

    Returns
    -------
    :class:`PatchCoding`
        A coding with at most k·(m + 1) anchors.

    Raises
    ------
    ValueError
        If a ball holds no point, if `points` and `centres` differ in width or in the order of their
        named columns, or as for :func:`tangent_coding`.

    References
    ----------
    It is the coding of :prf:ref:`thm-simplex-coding`.

    Examples
    --------
    >>> simplex_coding([[0], [1], [2]], [[1]], [[[1]]], eps=1)([[0.5]]).toarray()
    array([[0.75, 0.25]])
    """
    refuse_reordered("points and centres", points, centres)
    columns = _column_names(centres) or _column_names(points)
    centres, eps = as_points(centres, "centres").copy(), as_positive(eps, "eps")
    points = as_points(points, "points", centres.shape[1])
    frames, readers = _orthonormal(tangents, centres, norm)
    n, m, _ = frames.shape
    corners = np.empty((n, m + 1), dtype=np.intp)
    duals = np.zeros_like(readers)
    within_eps = balls(points, eps * (1 + 1e-12), norm)
    for i, centre in enumerate(centres):
        ball = np.sort(within_eps(centre))
        if len(ball) == 0:
            raise ValueError(f"points has no row within eps of centre {i}")
        shadows = (points[ball] - centre) @ readers[i].T
        noise = 8 * ROUNDING * float((abs(centre) + eps) @ abs(readers[i]).sum(axis=0))
        chosen, inverse = large_simplex(shadows, noise)
        # A flat patch has fewer corners. Its last is repeated, with no weight.
        corners[i] = ball[np.pad(chosen, (0, m + 1 - len(chosen)), mode="edge")]
        duals[i, : len(inverse)] = inverse @ readers[i]
    used, places = np.unique(corners, return_inverse=True)
    corners = places.reshape(n, m + 1)
    return PatchCoding(points[used], centres, corners, duals, norm, _columns=columns)


def _column_names(table: object) -> tuple[object, ...]:
    return tuple(getattr(table, "columns", ()))


def _orthonormal(tangents: ArrayLike, centres: Array, norm: Norm) -> tuple[Array, Array]:
    """Frames e that are orthonormal in the norm, and the rows Ae that read coordinates in them."""
    tangents, norm = as_array(tangents, "tangents"), as_norm(norm, inner_product=True)
    n, d = centres.shape
    if tangents.ndim != 3 or tangents.shape[::2] != (n, d) or not 1 <= tangents.shape[1] <= d:
        raise ValueError(
            f"tangents must have shape ({n}, m, {d}) with 1 ≤ m ≤ {d}, not {tangents.shape}"
        )
    frames = gram_schmidt(tangents, norm)
    readers = frames @ norm.A if isinstance(norm, QuadraticNorm) else frames
    return frames, readers

"""Codings of a manifold that are affine on the patch around each centre of a cover."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import ROUNDING, Array, Codes, Indices, as_array, as_points, as_positive
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.neighbors import Search, balls, neighbor_search
from lcc_lib._solvers.rows import stack_rows
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm


@dataclass(frozen=True, eq=False)
class PatchCoding:
    """A coding: call it on points to get their codes on ``anchors``.

    A point x whose nearest centre is number i uses the m + 1 anchors ``corners[i]``. The last m
    of them get the weights ``duals[i] @ (x - v)``, where v is the first, and v gets the rest.
    """

    anchors: Array
    centres: Array
    corners: Indices
    duals: Array
    norm: Norm

    def __call__(self, X: ArrayLike) -> Codes:
        X = as_points(X, "X", self.centres.shape[1])
        search = neighbor_search(self.centres, 1, self.norm)
        cost = max(search.cost, self.duals[0].size)
        blocks = by_blocks(partial(self._code_block, search), X, cost=cost)
        return stack_rows(blocks, len(self.anchors))

    def _code_block(self, search: Search, X: Array) -> tuple[Indices, Array]:
        patch = search(X)[:, 0]
        corners = self.corners[patch]
        t = np.einsum("nmd,nd->nm", self.duals[patch], X - self.anchors[corners[:, 0]])
        return corners, np.column_stack([1 - t.sum(axis=1), t])


def tangent_coding(
    centres: ArrayLike, tangents: ArrayLike, eps: float, *, norm: Norm = EUCLIDEAN
) -> PatchCoding:
    """The coding whose anchors are the centres, and m steps of length `eps` from each.

    `tangents` has shape (centres, m, d) and spans each tangent plane. The steps are its vectors,
    made orthogonal in `norm` (Euclidean or an A-norm) in their given order. The anchors come
    patch by patch, centre first. The theorem's bounds hold within `eps` of a centre.

    >>> coding = tangent_coding([[1, 0]], [[[0, 1]]], eps=0.5)
    >>> coding.anchors
    array([[1. , 0. ],
           [1. , 0.5]])
    >>> coding([[0.96, 0.28]]).toarray()
    array([[0.44, 0.56]])
    """
    centres, eps = as_points(centres, "centres").copy(), as_positive(eps, "eps")
    frames, readers = _orthonormal(tangents, centres, norm)
    n, m, d = frames.shape
    anchors = np.concatenate([centres[:, None], centres[:, None] + eps * frames], axis=1)
    corners = np.arange(n * (m + 1)).reshape(n, m + 1)
    return PatchCoding(anchors.reshape(-1, d), centres, corners, readers / eps, norm)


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
    `eps` of a centre, and no others. The other arguments are as for :func:`tangent_coding`.
    """
    centres, eps = as_points(centres, "centres").copy(), as_positive(eps, "eps")
    points = as_points(points, "points", centres.shape[1])
    frames, readers = _orthonormal(tangents, centres, norm)
    n, m, _ = frames.shape
    corners, duals = np.empty((n, m + 1), dtype=np.intp), np.zeros_like(readers)
    within_eps = balls(points, eps * (1 + 1e-12), norm)
    for i, centre in enumerate(centres):
        if not len(ball := np.sort(within_eps(centre))):
            raise ValueError(f"points has no row within eps of centre {i}")
        shadows = (points[ball] - centre) @ readers[i].T
        noise = 8 * ROUNDING * float((abs(centre) + eps) @ abs(readers[i]).sum(axis=0))
        chosen, inverse = _large_simplex(shadows, noise)
        corners[i] = ball[np.pad(chosen, (0, m + 1 - len(chosen)), mode="edge")]
        duals[i, : len(inverse)] = inverse @ readers[i]
    used, columns = np.unique(corners, return_inverse=True)
    return PatchCoding(points[used], centres, columns.reshape(n, m + 1), duals, norm)


def _orthonormal(tangents: ArrayLike, centres: Array, norm: Norm) -> tuple[Array, Array]:
    """Gram–Schmidt in the norm: the frames e, and the rows Ae that read coordinates in them."""
    tangents, norm = as_array(tangents, "tangents"), as_norm(norm, inner_product=True)
    n, d = centres.shape
    if tangents.ndim != 3 or tangents.shape[::2] != (n, d) or not 1 <= tangents.shape[1] <= d:
        raise ValueError(
            f"tangents must have shape ({n}, m, {d}) with 1 ≤ m ≤ {d}, not {tangents.shape}"
        )
    R: Array = np.linalg.qr(norm.coordinates(tangents).swapaxes(1, 2)).R
    diagonal = np.einsum("nmm->nm", R)
    if (abs(diagonal) <= 1e-7 * norm(tangents)).any():
        raise ValueError("tangents must be linearly independent at each centre")
    frames = np.sign(diagonal)[:, :, None] * np.linalg.solve(R.swapaxes(1, 2), tangents)
    return frames, (frames @ norm.A if hasattr(norm, "A") else frames)


def _large_simplex(shadows: Array, noise: float) -> tuple[list[int], Array]:
    """Corners that no single exchange improves, and the map from offsets to their weights."""
    chosen, rest = [0], shadows - shadows[0]
    # Start with the point farthest from the span so far, until none stands out from the rounding.
    while len(chosen) <= shadows.shape[1] and (heights := EUCLIDEAN(rest)).max() > noise:
        chosen.append(int(heights.argmax()))
        direction = rest[chosen[-1]] / heights.max()
        rest = rest - np.outer(rest @ direction, direction)
    # Putting a point in place of a corner multiplies the volume by its weight on that corner.
    seen = set()
    while True:
        inverse = np.linalg.pinv((shadows[chosen[1:]] - shadows[chosen[0]]).T, rtol=0)
        t = (shadows - shadows[chosen[0]]) @ inverse.T
        sizes = abs(np.column_stack([1 - t.sum(axis=1), t]))
        point, corner = np.unravel_index(sizes.argmax(), sizes.shape)
        if sizes.max() <= 1 + 1e-12 or tuple(chosen) in seen:  # only rounding can cause a cycle
            return chosen, inverse
        seen.add(tuple(chosen))
        chosen[corner] = int(point)

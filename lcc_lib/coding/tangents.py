"""Tangent planes estimated from the data, and features that use them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import (
    ROUNDING,
    Array,
    Codes,
    CodesLike,
    as_array,
    as_codes,
    as_count,
    as_points_and_anchors,
)
from lcc_lib._solvers.blocks import progress
from lcc_lib._solvers.codes.frames import principal_directions
from lcc_lib._solvers.lengths import lengths


def local_tangents(X: ArrayLike, anchors: ArrayLike, codes: CodesLike, m: int) -> Array:
    """The principal directions of the offsets x − v at each anchor, weighted by ``|γ_v(x)|``.

    Parameters
    ----------
    X : array of shape (n, d)
        The points, one in each row.
    anchors : array of shape (K, d)
        The anchors, one in each row.
    codes : sparse or dense array of shape (n, K)
        The code of each point.
    m : int
        The number of directions at each anchor, at most d.

    Returns
    -------
    tangents : array of shape (K, m, d)
        Orthonormal directions, the main one first. Where the offsets span fewer than m directions,
        the rest are zero.

    Raises
    ------
    ValueError
        If `m` exceeds d, the shapes do not agree, or `X` and `anchors` are tables with their
        columns in different orders.

    References
    ----------
    They stand in for the true tangent planes in :numref:`Chapter %s <ch-anchors>`.

    Examples
    --------
    >>> local_tangents([[1, 0], [3, 0]], [[2, 0]], [[1], [1]], m=2).tolist()
    [[[1.0, 0.0], [0.0, 0.0]]]
    """
    X, anchors = as_points_and_anchors(X, anchors)
    users = as_codes(codes, (len(X), len(anchors))).tocsc()
    m = as_count(m, "m")
    if m > X.shape[1]:
        raise ValueError(f"m = {m} exceeds the number of coordinates, {X.shape[1]}")
    tangents = np.zeros((len(anchors), m, X.shape[1]))
    for v in progress(np.flatnonzero(np.diff(users.indptr)).tolist(), "tangents"):
        own = slice(*users.indptr[v : v + 2])
        weights = abs(users.data[own])
        offsets = (X[users.indices[own]] - anchors[v]) * np.sqrt(weights[:, None])
        noise = 16 * ROUNDING * lengths(anchors[v]) * np.sqrt(weights.sum())  # of the coordinates
        found = principal_directions(offsets, m, noise)
        tangents[v, : len(found)] = found
    return tangents


def tangent_features(
    X: ArrayLike, anchors: ArrayLike, codes: CodesLike, tangents: ArrayLike
) -> Codes:
    """The products γ_v(x)·(x − v)·e, for each of the `tangents` e at each anchor v.

    A linear model on codes and these features has a slope at each anchor, as well as a value.

    Parameters
    ----------
    X : array of shape (n, d)
        The points, one in each row.
    anchors : array of shape (K, d)
        The anchors, one in each row.
    codes : sparse or dense array of shape (n, K)
        The code of each point.
    tangents : array of shape (K, m, d)
        Directions at each anchor, such as those of :func:`local_tangents`.

    Returns
    -------
    features : sparse array of shape (n, K·m)
        Column ``v * m + j`` belongs to the jth tangent at v. A row has m entries for each anchor
        that its code uses.

    Raises
    ------
    ValueError
        If the shapes do not agree, or `X` and `anchors` are tables with their columns in different
        orders.

    References
    ----------
    They give the fits with slopes of :numref:`Chapter %s <ch-anchors>`.

    Examples
    --------
    >>> tangent_features([[3, 1]], [[2, 0], [9, 9]], [[1, 0]], [[[1, 0]], [[0, 1]]]).toarray()
    array([[1., 0.]])
    """
    X, anchors = as_points_and_anchors(X, anchors)
    codes, tangents = as_codes(codes, (len(X), len(anchors))), as_array(tangents, "tangents")
    if tangents.ndim != 3 or tangents.shape[::2] != anchors.shape or not tangents.size:
        raise ValueError(
            f"tangents must have shape ({len(anchors)}, m, {X.shape[1]}), not {tangents.shape}"
        )
    m = tangents.shape[1]
    point = np.repeat(np.arange(len(X)), np.diff(codes.indptr))
    order = np.argsort(codes.indices, kind="stable")
    ends = np.bincount(codes.indices, minlength=len(anchors)).cumsum()
    values = np.empty((codes.nnz, 1, m))
    for v, own in enumerate(np.split(order, ends[:-1])):
        values[own, 0] = (X[point[own]] - anchors[v]) @ tangents[v].T * codes.data[own, None]
    shape = len(X), len(anchors) * m
    return sparse.bsr_array((values, codes.indices, codes.indptr), shape).tocsr()

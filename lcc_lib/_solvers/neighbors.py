"""Which points are near, right even where distances are tiny beside coordinates."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import scipy

from lcc_lib._inputs import ROUNDING, SMALLEST, Array, Indices
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.lengths import lengths

TREE_WIDTH = 12  # above this many coordinates a matrix product beats a k-d tree


class Metric(Protocol):
    """The ℓ_p norm with p = ``order``, after a linear change of ``coordinates``."""

    @property
    def order(self) -> float: ...

    def coordinates(self, x: Array) -> Array: ...

    def __call__(self, x: Array) -> Array: ...


class Search:
    """Finds the `k` nearest anchors of a block of points. Ties fall the same way on every run.

    This one measures every distance. ``cost`` is the scratch that it needs for each point.
    """

    def __init__(self, anchors: Array, k: int, norm: Metric) -> None:
        self.anchors = anchors
        self.k = k
        self.norm = norm
        self.mapped = norm.coordinates(anchors)
        self.cost = anchors.size

    def __call__(self, X: Array) -> Indices:
        """One row of anchor indices for each point, in increasing order."""
        return np.sort(self.query(self.norm.coordinates(X)), axis=1)

    def query(self, X: Array) -> Indices:
        distances = lengths(X[:, None] - self.mapped, self.norm.order)
        return np.argsort(distances, axis=1, kind="stable")[:, : self.k]


class TreeSearch(Search):
    def __init__(self, anchors: Array, k: int, norm: Metric) -> None:
        super().__init__(anchors, k, norm)
        self.cost = k + anchors.shape[1]

    @cached_property
    def tree(self) -> Any:
        return scipy.spatial.KDTree(self.mapped)

    def query(self, X: Array) -> Indices:
        distances, found = self.tree.query(X, self.k, p=self.norm.order)
        nearest: Indices = found.reshape(-1, self.k)
        if (nearest == len(self.anchors)).any():
            raise ValueError(f"distances from X to the anchors overflow in norm {self.norm}")
        # The tree compares squares, which may have vanished though the point is on no anchor.
        close = np.flatnonzero(distances.reshape(-1, self.k)[:, -1] < SMALLEST)
        for i in close[(self.mapped[nearest[close]] != X[close, None]).any(axis=(1, 2))]:
            nearest[i] = super().query(X[[i]])[0]
        return nearest


class ProductSearch(TreeSearch):
    """Ranks by ‖v‖² − 2x·v, and asks the tree where rounding could have changed the answer."""

    def __init__(self, anchors: Array, k: int, norm: Metric) -> None:
        super().__init__(anchors, k, norm)
        self.cost = sum(anchors.shape)
        self.centre = np.median(self.mapped, axis=0)
        centred = self.mapped - self.centre
        self.squares = np.vecdot(centred, centred)
        self.doubled = -2 * centred

    def query(self, X: Array) -> Indices:
        centred = X - self.centre
        scores = centred @ self.doubled.T
        scores += self.squares
        if self.k == 1:  # as in k-means; a partition takes several times as long
            nearest = scores.argmin(axis=1, keepdims=True)
        else:
            nearest = np.argpartition(scores, self.k, axis=1)[:, : self.k]
        last_in = np.take_along_axis(scores, nearest, axis=1).max(axis=1)
        np.put_along_axis(scores, nearest, np.inf, axis=1)
        first_out = scores.min(axis=1)

        # An anchor in contention is about as near as the first one left out, which bounds ‖v‖.
        squares = np.vecdot(centred, centred)
        reach = 2 * np.sqrt(squares) + np.sqrt(abs(first_out + squares))
        error = 4 * (X.shape[1] + 4) * ROUNDING * reach**2 + SMALLEST**2
        if (doubtful := first_out - last_in <= error).any():
            nearest[doubtful] = super().query(X[doubtful])
        return nearest


def neighbor_search(anchors: Array, k: int, norm: Metric) -> Search:
    """The quickest search that is safe in this norm."""
    if 2 < norm.order < np.inf:  # a tree raises distances to this power, which can overflow
        return Search(anchors, k, norm)
    if norm.order == 2 and anchors.shape[1] > TREE_WIDTH and k < len(anchors):
        return ProductSearch(anchors, k, norm)
    return TreeSearch(anchors, k, norm)


def nearest(X: Array, anchors: Array, norm: Metric, k: int = 1) -> Indices:
    """The `k` nearest anchors of each of any number of points."""
    search = neighbor_search(anchors, k, norm)
    return np.concatenate(by_blocks(search, X, cost=search.cost))


def balls(points: Array, eps: float, norm: Metric) -> Callable[[Array], Indices]:
    """The map from a centre to the indices of the points within `eps` of it, in no set order."""
    searched = norm.coordinates(points - points[0])
    tree = scipy.spatial.KDTree(searched, leafsize=32, balanced_tree=False)
    # The tree rounds differently from the norm, so it only proposes; the norm decides.
    radius = eps * (1 + 1e-9) + 1e-14 * abs(searched).max() + SMALLEST
    order = norm.order if norm.order <= 2 else np.inf  # high powers overflow; a cube holds the ball

    def ball(centre: Array) -> Indices:
        proposed = tree.query_ball_point(norm.coordinates(centre - points[0]), radius, p=order)
        near = np.array(proposed, dtype=np.intp)
        return near[norm(points[near] - centre) <= eps]

    return ball

"""Anchors at several scales, and the features that they give to a point."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np
import scipy
from scipy import sparse

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.k_means import lloyd

NEIGHBOURS = 16
CORE = 4  # see `Levels._weights`, as for the next three
MARGIN, FAINT, FADE = 0.25, 0.01, 12
VALUE = 0.45  # ε, as a share of the typical distance from a point to the anchors that it uses
TINY = 1e-100
STEPS = 2  # of k-means
ROWS_EACH, FEWEST_ROWS = 16, 1000  # from which a level's anchors are learned


@dataclass(frozen=True)
class Features:
    """The features γ_v(x)·(ε_v, x − v) of some points, as products with them.

    Points have gained a first coordinate 0, and anchors a first coordinate −ε_v, so that an offset
    x − v holds the constant as well. Weights have the shape (anchors, outputs, coordinates).
    """

    X: Array
    anchors: Array
    codes: sparse.csc_array

    def __getitem__(self, rows: Indices | slice) -> Self:
        return type(self)(self.X[rows], self.anchors, self.codes[rows].sorted_indices())

    def head(self, rows: int) -> Self:
        return self if len(self.X) <= rows else self[:rows]

    def times(self, weights: Array) -> Array:
        from lcc_lib._solvers.chains.offsets import predictions

        return predictions(*self._arrays(), np.ascontiguousarray(weights))

    def transposed_times(self, factors: Array) -> Array:
        from lcc_lib._solvers.chains.offsets import combination

        return combination(*self._arrays(), np.ascontiguousarray(factors))

    def inner_products(self) -> Array:
        """Their Gram matrix, in the lower triangle."""
        from lcc_lib._solvers.chains.offsets import inner_products

        return inner_products(*self._arrays(), scipy.linalg.blas.dsyrk(1, self.X).T)

    def moments(self, shares: Array) -> Array:
        """For each anchor, the weighted sum of the outer products of its own features."""
        found = np.empty((*self.anchors.shape, self.X.shape[1]))
        for v, (start, end) in enumerate(pairwise(self.codes.indptr)):
            rows, codes = self.codes.indices[start:end], self.codes.data[start:end]
            block = self.X[rows]
            block -= self.anchors[v]
            block *= (codes * np.sqrt(shares[rows]))[:, None]
            found[v] = block.T @ block
        return found

    def slope_moments(self, weights: Array) -> Array:
        """The outer products of the slopes Σ γ_v(x)·w_v, summed over outputs, and averaged."""
        slopes = self.codes @ weights[..., 1:].reshape(len(weights), -1)
        slopes = slopes.reshape(-1, self.X.shape[1] - 1)
        return slopes.T @ slopes / len(self.X)

    def _arrays(self) -> tuple[tuple[Indices, Indices, Array], Array, Array]:
        starts, rows = (
            np.asarray(self.codes.indptr, np.intp),
            np.asarray(self.codes.indices, np.intp),
        )
        return (starts, rows, self.codes.data), self.X, self.anchors


@dataclass(frozen=True)
class Levels:
    """Each level's anchors, its radius ε, and the mean squared distance to its nearest anchor."""

    anchors: list[Array]
    radii: list[float]
    cores: list[float]

    @classmethod
    def learn(cls, X: Array, sites: Indices, counts: list[int]) -> tuple[Self, Features]:
        """The levels, and the features of `X`. `sites` lists its distinct rows in random order."""
        anchors = [_anchors(X, sites, count) for count in counts]
        found = [_neighbours(X, level) for level in anchors]
        radii = [
            _radius(_room(squares, level), squares)
            for level, (_, squares) in zip(anchors, found, strict=True)
        ]
        levels = cls(anchors, radii, [float(squares[:, 0].mean()) for _, squares in found])
        return levels, levels._features(X, found)

    def features(self, X: Array) -> Features:
        return self._features(X, [_neighbours(X, level) for level in self.anchors])

    def _features(self, X: Array, neighbours: list[tuple[Indices, Array]]) -> Features:
        sizes = [len(level) for level in self.anchors]
        columns = np.hstack([near + sum(sizes[:j]) for j, (near, _) in enumerate(neighbours)])
        weights = np.hstack(
            [self._weights(squares, j) for j, (_, squares) in enumerate(neighbours)]
        )
        starts = np.arange(0, columns.size + 1, columns.shape[1])
        codes = sparse.csr_array((weights.ravel(), columns.ravel(), starts), (len(X), sum(sizes)))
        codes.eliminate_zeros()
        points = np.column_stack([np.zeros(len(X)), X])
        anchors = np.column_stack([-np.repeat(self.radii, sizes), np.vstack(self.anchors)])
        return Features(np.ascontiguousarray(points), np.ascontiguousarray(anchors), codes.tocsc())

    def _weights(self, squares: Array, level: int) -> Array:
        """Continuous weights, from the squared distances to the nearest anchors.

        Where the points sit on the anchors, the core is small, and a point gives nearly all its
        weight to its own. Smoother weights would have to swing wildly to tell close points apart.
        The squares of the weights sum to about one, but fade far from the anchors, so that no slope
        is followed across a gap.
        """
        if len(self.anchors[level]) == 1:
            return np.ones_like(squares)
        room = _room(squares, self.anchors[level])
        weights = room / (squares + CORE * self.cores[level] + 1e-5 * (room + squares) + TINY)
        weights /= np.sqrt(np.vecdot(weights, weights) + FAINT**2)[:, None]
        far = np.vecdot(weights**2, squares) / (FADE * self.radii[level] ** 2 + TINY)
        return weights / (1 + far[:, None])


def _anchors(X: Array, sites: Indices, count: int) -> Array:
    """At most `count` anchors, by k-means from the first `sites`."""
    sample = X[sites[: max(FEWEST_ROWS, ROWS_EACH * count)]]

    def cells(centres: Array) -> Indices:
        return _neighbours(sample, centres, 1)[0][:, 0]

    return lloyd(sample, np.ones(len(sample)), sample[:count].copy(), cells, STEPS)


def _neighbours(X: Array, anchors: Array, k: int = NEIGHBOURS + 1) -> tuple[Indices, Array]:
    """The nearest anchors of each point, in order, and their squared distances."""
    from lcc_lib._solvers.distances import nearest_few

    job = partial(nearest_few, anchors=np.ascontiguousarray(anchors), k=min(k, len(anchors)))
    near, squares = zip(*by_blocks(job, np.ascontiguousarray(X), cost=len(anchors)), strict=True)
    return np.vstack(near), np.vstack(squares)


def _room(squares: Array, anchors: Array) -> Array:
    """r² − ‖x − v‖², which falls to zero as an anchor leaves the nearest few.

    r reaches to the first anchor that is left out or, if none is, a little beyond the last.
    """
    margin = MARGIN * anchors.var(axis=0).sum() if len(anchors) <= NEIGHBOURS else 0
    return squares.max(axis=1, keepdims=True) + margin - squares


def _radius(room: Array, squares: Array) -> float:
    shares = room**2 + TINY
    return VALUE * float(np.sqrt(np.mean(np.vecdot(shares, squares) / shares.sum(axis=1))))

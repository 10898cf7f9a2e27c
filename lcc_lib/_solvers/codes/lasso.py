"""Sparse codes for any number of points: the kernel on blocks, and a polish where it needs one."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lcc_lib._inputs import Array, Codes
from lcc_lib._solvers.blocks import by_blocks
from lcc_lib._solvers.codes.active_set import CANCELLATION, Results, code_rows
from lcc_lib._solvers.codes.polish import polish
from lcc_lib._solvers.codes.rows import stack_rows, sum_exactly_to_one

ACCURACY = 1e-9  # of the objective, relative
GRAM_WIDTH = 8  # up to this many coordinates, scanning the anchors directly is as quick
GRAM_ANCHORS = 8192  # their Gram matrix takes 512 MiB


def codes_and_objectives(X: Array, anchors: Array, mu: float) -> tuple[Codes, Array]:
    coder = _Coder(anchors, mu, largest=max(abs(anchors).max(), X.max(), -X.min()))
    blocks = by_blocks(coder, X, cost=coder.cost, label="blocks of rows")
    codes, objectives, gaps = zip(*blocks, strict=True)
    if len(doubtful := np.flatnonzero(~(np.concatenate(gaps) <= ACCURACY))):
        warnings.warn(
            f"rounding leaves {len(doubtful)} of the codes, first that of row {doubtful[0]}, not "
            f"certified as optimal to {ACCURACY:g}; mu = {mu:g} may be too small for these anchors",
            stacklevel=3,
        )
    return sparse.vstack(codes, format="csr"), np.concatenate(objectives)


class _Coder:
    """What all the blocks share."""

    def __init__(self, anchors: Array, mu: float, largest: float) -> None:
        K, d = anchors.shape
        self.mu = mu
        # Dividing by a power of two is exact, and keeps the squares of tiny data from vanishing.
        self.unit = np.ldexp(1.0, np.frexp(largest)[1])
        self.anchors = np.divide(anchors, self.unit, order="F")
        self.centre = np.median(self.anchors, axis=0)
        in_gram = K if d > GRAM_WIDTH and K <= GRAM_ANCHORS else 0
        self.centred = self.anchors[:in_gram] - self.centre
        self.gram = self.centred @ self.centred.T
        # A scan needs no scratch, but blocks that are too long would leave workers idle.
        self.cost = 4 * d + in_gram + K // 32

    def __call__(self, X: Array) -> tuple[Codes, Array, Array]:
        X = np.divide(X, self.unit, order="C")  # one layout, so that numba compiles one version
        n, room = len(X), min(len(self.anchors), X.shape[1] + 3)
        results = Results(
            np.zeros((n, room), np.intp), np.zeros((n, room)), np.empty(n), np.empty(n)
        )
        expansion, row = self._expand(X), 0
        while row < n:
            row = code_rows(X, self.anchors.T, self.mu, self.gram, *expansion, results, row)
        for i in np.flatnonzero(~(abs(results.gaps) <= ACCURACY / 2)).tolist():
            self._polish(X[i], results, i)
        width = np.flatnonzero(results.weights.any(axis=0))[-1] + 1
        rows = results.used[:, :width], sum_exactly_to_one(results.weights[:, :width])
        codes = stack_rows(*rows, len(self.anchors))
        return codes, results.objectives * self.unit**2, results.gaps

    def _expand(self, X: Array) -> tuple[Array, NDArray[np.bool_]]:
        """Each x·v − x·x/2 about the centre, and the rows for which that loses few digits."""
        centred = X - self.centre
        squares = np.vecdot(centred, centred)
        shifts = centred @ self.centred.T
        shifts -= squares[:, None] / 2
        nearest = -2 * (shifts - self.gram.diagonal() / 2).max(axis=1, initial=-np.inf)
        return shifts, squares + nearest < CANCELLATION * min(self.mu, 1) * nearest

    def _polish(self, x: Array, results: Results, i: int) -> None:
        used, weights = results.used[i], results.weights[i]
        found = polish(x, self.anchors, self.mu, used, weights)
        if not found.gap <= ACCURACY:  # duplicates can clog the kernel's code, so start afresh
            found = polish(x, self.anchors, self.mu, used, np.zeros_like(weights))
        weights.fill(0)
        used[: len(found.used)], weights[: len(found.used)] = found.used, found.gamma
        results.objectives[i], results.gaps[i] = found.objective, found.gap

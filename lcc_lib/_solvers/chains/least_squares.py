"""Ridge regression on :class:`Features`: minimise Σ shares·(y − prediction)² + penalty·‖w‖².

The rows must come in random order, since the first of them serve as a sample.
"""

import warnings
from collections.abc import Sequence

import numpy as np
import scipy

from lcc_lib._inputs import Array
from lcc_lib._solvers.chains.levels import Features

DIRECT = 2000  # rows: up to here the fit is exact, and beyond it so many choose the penalty
LOWEST, HIGHEST = -16, 12  # the penalty is 10^(k/2), for k in this range
REACH, DEPTH = 2, 6  # one factorisation serves so many values of k each way, by so many solves
# A sample has far fewer rows than weights, and bears a penalty too small for the whole table.
SLACK = 0.03
SINGLE = 3e-7  # beside the trace, a penalty above this drowns the rounding of single precision
TOLERANCE, MOST_STEPS = 0.05, 300
TOUCH_UP = 0.25  # the tolerance of a fit that starts from one to most of the same rows


class Ridge:
    """Fits to the labels `Y`, in which a row of share zero takes no part.

    `gram` holds the inner products of the sample.
    """

    def __init__(self, features: Features, gram: Array, Y: Array, shares: Array) -> None:
        self.features, self.gram, self.Y, self.shares = features, gram, Y, shares
        self.sample = features.head(DIRECT)
        self.rows = np.flatnonzero(shares[:DIRECT])

    def factors(self, centre: int, ks: Sequence[int]) -> list[Array]:
        """For each k, the multiples of the sample's features that add up to its weights.

        They are exact at the `centre`. Its factorisation, applied again and again to the labels,
        spans a small space that nearly holds the solutions for nearby penalties: to a few parts in
        a thousand at the next k, and in a hundred at the one after.
        """
        from lcc_lib._solvers.chains.offsets import scaled_part

        roots = np.sqrt(self.shares[self.rows])[:, None]
        trace = self.shares[self.rows] @ self.gram.diagonal()[self.rows]
        precision = np.float32 if 10 ** (centre / 2) > SINGLE * trace else np.float64
        system = np.zeros((len(roots), len(roots)), precision)
        scaled_part(self.gram, self.rows, roots[:, 0], system)
        # A ridge below the rounding of the rest would leave the matrix singular.
        diagonal = np.einsum("ii->i", system)
        diagonal += np.maximum(10 ** (centre / 2), 1e-11 * diagonal)
        upper = scipy.linalg.cholesky(system.T, overwrite_a=True, check_finite=False)

        powers = [(roots * self.Y[self.rows]).astype(precision)]
        for _ in range(1 if list(ks) == [centre] else DEPTH):
            solved = scipy.linalg.cho_solve((upper, False), powers[-1], check_finite=False)
            powers.append(solved / (abs(solved).max() or 1))
        space = np.linalg.qr(np.hstack(powers[1:])).Q
        _, lengths, turn = np.linalg.svd(upper @ space, full_matrices=False)
        space = space @ turn.T
        parts, found = space.T @ powers[0], np.zeros((len(ks), len(self.gram), self.Y.shape[1]))
        for factors, k in zip(found, ks, strict=True):
            values = lengths**2 + 10 ** (k / 2) - 10 ** (centre / 2)
            factors[self.rows] = roots * (space @ (parts / values.clip(10 ** (k / 2))[:, None]))
        return list(found)

    def weights(self, k: int, factors: Array) -> Array:
        """The fit to all the rows, given the `factors` of the fit to the sample."""
        w = self.sample.transposed_times(factors)
        if len(self.Y) > DIRECT:
            w += correction(self.features, self.Y, self.shares, 10 ** (k / 2), w, TOLERANCE)
        return w

    def refit(self, k: int, near: Array) -> Array:
        """The same, given weights that were fitted to most of the rows."""
        if len(self.Y) <= DIRECT:
            return self.weights(k, *self.factors(k, [k]))
        return near + correction(self.features, self.Y, self.shares, 10 ** (k / 2), near, TOUCH_UP)


def best_penalty(
    ridges: Sequence[Ridge], held: Sequence[Array], start: int
) -> tuple[int, list[Array]]:
    """The k, downhill from `start`, of least error on the `held` rows, and each ridge's factors."""
    centres: list[int] = []
    k = start
    while True:
        centres.append(centre := k)
        ks = range(max(LOWEST, centre - REACH), min(HIGHEST, centre + REACH) + 1)
        tried = [ridge.factors(centre, ks) for ridge in ridges]
        errors = sum(map(_errors, ridges, held, tried), np.zeros(len(ks)))
        errors[ks.index(centre)] *= 0.9999  # where it makes no difference, stay
        best = int(errors.argmin())
        if len(ridges[0].Y) > DIRECT:
            best = int(np.flatnonzero(errors <= (1 + SLACK) * errors[best])[-1])
        if abs((k := ks[best]) - centre) < REACH or k in centres:
            return k, [factors[best] for factors in tried]


def _errors(ridge: Ridge, held: Array, tried: list[Array]) -> Array:
    rows = np.flatnonzero(held[:DIRECT])
    predictions = scipy.linalg.blas.dsymm(1, ridge.gram.T, np.hstack(tried))[rows]
    misses = predictions.reshape(len(rows), len(tried), ridge.Y.shape[1]) - ridge.Y[rows, None]
    return held[rows] @ np.vecdot(misses, misses)


def correction(
    features: Features, Y: Array, shares: Array, penalty: float, w: Array, rtol: float
) -> Array:
    """The step from `w` to the fit, by conjugate gradients.

    They work in coordinates in which each anchor's own system is the identity.
    """
    if not shares.all():
        rows = np.flatnonzero(shares)
        features, Y, shares = features[rows], Y[rows], shares[rows]
    roots = features.moments(shares)
    for moments in roots:  # in place, since they are the largest array of all
        moments[np.diag_indices_from(moments)] += np.maximum(penalty, 1e-11 * moments.diagonal())
        moments[:] = scipy.linalg.lapack.dtrtri(np.linalg.cholesky(moments), lower=True)[0]
    shares = shares[:, None]
    downhill = features.transposed_times(shares * (Y - features.times(w))) - penalty * w
    target = downhill @ roots.mT

    def product(z: Array) -> Array:
        step = z.reshape(target.shape) @ roots
        change = features.transposed_times(shares * features.times(step)) + penalty * step
        return (change @ roots.mT).ravel()

    system = scipy.sparse.linalg.LinearOperator((target.size, target.size), product, dtype=float)
    z, unfinished = scipy.sparse.linalg.cg(system, target.ravel(), rtol=rtol, maxiter=MOST_STEPS)
    if unfinished:
        warnings.warn(
            f"conjugate gradients did not converge in {MOST_STEPS} steps, so a chain is fitted "
            "only roughly; check the predictions on rows that you have held out",
            stacklevel=2,
        )
    return z.reshape(target.shape) @ roots

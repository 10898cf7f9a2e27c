"""Linear systems in the Hessian Gᵀ·diag(weights)·G + 2λ·Id of a smooth ridge problem."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from scipy import sparse

from lcc_lib._inputs import ROUNDING, Array, Codes
from lcc_lib._solvers.ridge.problem import Problem, Smooth

Inverse = Callable[[Array], Array]
QUICK_ORDER = 400  # a matrix of this order is factorised without a thought
DENSE_ORDER = 2048  # and one above this, never
ITERATIONS = 2000


class Hessian:
    """At the predictions `z`."""

    def __init__(self, problem: Problem[Smooth], z: Array) -> None:
        self.codes, self.lam = problem.codes, problem.lam
        self.weights = problem.shares * problem.loss._curvature(z, problem.y)
        if self.codes.shape[1] > QUICK_ORDER and not self.weights.all():
            curved = np.flatnonzero(self.weights)  # in a classifier, those near the boundary
            self.codes, self.weights = self.codes[curved], self.weights[curved]

    def solve(self, b: Array) -> tuple[Array, Inverse | None]:
        """The solution, and the inverse if it came to a factorisation.

        Conjugate gradients get about as long as that would take.
        """
        rows, width = self.codes.shape
        order = min(rows, width)
        if order > DENSE_ORDER:
            return self._iterate(b, ITERATIONS)[0], None
        if (affordable := order**3 // (200 * (self.codes.size + 20_000))) > 30:
            found, converged = self._iterate(b, affordable)
            if converged:
                return found, None
        factorised = self._by_rows() if max(rows, QUICK_ORDER) < width else self.by_columns()
        return factorised(b), factorised

    def by_columns(self) -> Inverse:
        """The inverse, which takes a matrix as well as a vector."""
        return inverse(gram_matrix(self.codes, self.weights), 2 * self.lam)

    def _by_rows(self) -> Inverse:
        """The inverse by Woodbury's formula, for fewer rows than columns."""
        rows = sparse.diags_array(np.sqrt(self.weights)) @ sparse.csr_array(self.codes)
        inner = inverse((rows @ rows.T).toarray(), 2 * self.lam)
        return lambda b: (b - rows.T @ inner(rows @ b)) / (2 * self.lam)

    def _iterate(self, b: Array, steps: int) -> tuple[Array, bool]:
        codes, transposed, weights = self.codes, self.codes.T, self.weights
        hessian = scipy.sparse.linalg.LinearOperator(
            (len(b), len(b)), lambda v: transposed @ (weights * (codes @ v)) + 2 * self.lam * v
        )
        jacobi = sparse.diags_array(1 / ((codes**2).T @ weights + 2 * self.lam))
        found, unfinished = scipy.sparse.linalg.cg(hessian, b, rtol=1e-4, maxiter=steps, M=jacobi)
        return found, not unfinished


def gram_matrix(codes: Array | Codes, weights: Array) -> Array:
    """Gᵀ·diag(weights)·G, of which only the lower triangle can be relied on."""
    if isinstance(codes, np.ndarray):
        return codes.T * weights @ codes
    from lcc_lib._solvers.ridge.gram import weighted_gram

    starts, columns = codes.indptr.astype(np.intp), codes.indices.astype(np.intp, copy=False)
    return weighted_gram(starts, columns, codes.data, weights, codes.shape[1])


def inverse(gram: Array, ridge: Array | float) -> Inverse:
    """Of gram + ridge·Id, from the lower triangle, which is overwritten."""
    # A ridge below the rounding of the rest would leave the matrix singular.
    gram.flat[:: len(gram) + 1] += np.maximum(ridge, len(gram) * ROUNDING * gram.diagonal())
    factor = scipy.linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return partial(scipy.linalg.cho_solve, factor, check_finite=False)

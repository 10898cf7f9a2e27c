"""The system  ridge·x + Aᵀs = a,  A·x − slack·s = b,  for one A and ridge, and many slacks."""

from collections.abc import Callable

import numpy as np
import qdldl
from scipy import sparse

from lcc_lib._inputs import Array, Codes
from lcc_lib._solvers.ridge.hessian import gram_matrix, inverse
from lcc_lib._solvers.ridge.problem import SMALL

Solver = Callable[[Array, Array], tuple[Array, Array]]  # from a and b to x and s
FULL = 0.1  # a matrix with this share of its entries is quicker to treat as dense


def saddle(codes: Array | Codes, ridge: Array) -> Callable[[Array], Solver]:
    """`ridge` has an entry for each column. Given a slack for each row, the result factorises."""
    n, width = codes.shape
    codes = sparse.csr_array(codes)
    if codes.nnz > max(SMALL, FULL * n * width):
        return _densely(codes.toarray(), ridge)

    # The upper triangle, by columns: the ridge, and then each row of A with its slack beneath it.
    ends = codes.indptr[1:]
    data = np.append(ridge, np.insert(codes.data, ends, -1))
    rows = np.append(np.arange(width), np.insert(codes.indices, ends, width + np.arange(n)))
    starts = np.append(np.arange(width), width + codes.indptr + np.arange(n + 1))
    matrix = sparse.csc_matrix((data, rows, starts), (width + n, width + n))
    factor = qdldl.Solver(matrix, upper=True)  # it finds an order with little fill
    square = min(n, width) ** 2
    if square > SMALL and factor.factors()[0].nnz - codes.nnz > FULL * square:
        return _densely(codes, ridge)

    def solve(a: Array, b: Array) -> tuple[Array, Array]:
        both = factor.solve(np.concatenate([a, b]))
        return both[:width], both[width:]

    def factorise(slack: Array) -> Solver:
        matrix.data[starts[width + 1 :] - 1] = -slack
        factor.update(matrix, upper=True)
        return solve

    return factorise


def _densely(codes: Array | Codes, ridge: Array) -> Callable[[Array], Solver]:
    """Eliminate the longer of x and s."""

    def by_columns(slack: Array) -> Solver:
        solve = inverse(gram_matrix(codes, 1 / slack), ridge)
        return lambda a, b: (x := solve(a + codes.T @ (b / slack)), (codes @ x - b) / slack)

    if codes.shape[1] <= codes.shape[0]:
        return by_columns
    transposed = codes.T if isinstance(codes, np.ndarray) else codes.T.tocsr()
    gram = gram_matrix(transposed, 1 / ridge)

    def by_rows(slack: Array) -> Solver:
        solve = inverse(gram.copy(), slack)
        return lambda a, b: ((a - codes.T @ (s := solve(codes @ (a / ridge) - b))) / ridge, s)

    return by_rows

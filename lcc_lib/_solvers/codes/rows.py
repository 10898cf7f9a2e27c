"""Sparse codes from rows that each use the same number of anchors."""

import numpy as np
from scipy import sparse

from lcc_lib._inputs import Array, Codes, Indices


def stack_rows(columns: Indices, weights: Array, n_anchors: int) -> Codes:
    """Each of `columns` and `weights` has one row for a point."""
    n, k = columns.shape
    # Several of scikit-learn's linear models take only 32-bit indices.
    index = sparse.get_index_dtype(maxval=max(n * k, n_anchors))
    starts, columns = np.arange(0, n * k + 1, k, dtype=index), columns.astype(index)
    codes = sparse.csr_array((weights.flatten(), columns.ravel(), starts), shape=(n, n_anchors))
    codes.sum_duplicates()
    codes.eliminate_zeros()
    return codes


def sum_exactly_to_one(weights: Array) -> Array:
    """Round each row to a grid on which sums are exact, and mend its sum on the largest weight.

    A sum that misses one by δ moves γ(x) by δ‖x‖, which is not small far from the origin.
    """
    grid = np.spacing(2 * abs(weights).sum(axis=1, keepdims=True))
    weights = np.rint(weights / grid) * grid
    weights[np.arange(len(weights)), abs(weights).argmax(axis=1)] += 1 - weights.sum(axis=1)
    return weights

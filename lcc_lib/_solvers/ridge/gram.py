"""A weighted Gram matrix, for which SciPy takes several times as long as this loop."""

import numpy as np

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.kernels import kernel


@kernel()
def weighted_gram(
    starts: Indices, columns: Indices, data: Array, weights: Array, width: int
) -> Array:
    """The lower triangle of Gᵀ·diag(weights)·G, for a CSR matrix G with sorted columns."""
    gram = np.zeros((width, width))
    for i in np.flatnonzero(weights):
        own, values = columns[starts[i] : starts[i + 1]], data[starts[i] : starts[i + 1]]
        for a in range(len(own)):
            row, weight = np.uintp(own[a]), weights[i] * values[a]
            for b in range(a + 1):
                gram[row, np.uintp(own[b])] += weight * values[b]
    return gram

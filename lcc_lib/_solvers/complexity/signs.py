"""Go through every vector of signs, in bounded memory.

A signed sum is a + b, one term from each part of the columns, and −b is as likely as b. So the
largest ``|a + b|`` is distributed as a Chebyshev distance, which scipy computes quickly.
"""

from functools import partial

import numpy as np
import scipy

from lcc_lib._inputs import Array, Indices
from lcc_lib._solvers.blocks import BLOCK, by_blocks


def mean_largest_sum(values: Array, absolute: bool) -> float:
    """The mean over all signs of the largest signed sum of a row, taken in size if `absolute`."""
    rows, n = values.shape
    split = min(n // 2, max(0, int(np.log2(4 * BLOCK / rows))))
    if absolute:
        lift = 0.0
        patterns = np.arange(2 ** (n - split - 1))  # σ and −σ agree
    else:
        values = values - values[0]  # a common shift changes nothing
        lift = abs(values).sum(axis=1).max()
        patterns = np.arange(2 ** (n - split))
    head_sums = _signed_sums(values[:, :split], np.arange(2**split))
    job = partial(_total, values[:, split:], head_sums, lift)
    totals = by_blocks(job, patterns, cost=max(rows, 2**split, n))
    return max(0.0, float(np.sum(totals)) / (len(patterns) * 2**split))


def _signed_sums(values: Array, patterns: Indices) -> Array:
    """The signed sum of each row, for the sign vectors whose bits are the `patterns`."""
    bits = (patterns[:, None] >> np.arange(values.shape[1])) & 1
    return (1 - 2.0 * bits) @ values.T


def _total(tail: Array, head_sums: Array, lift: float, patterns: Indices) -> float:
    """The `lift` makes every sum positive, so that the absolute value in the distance is idle."""
    tail_sums = _signed_sums(tail, patterns) + lift
    distances = scipy.spatial.distance.cdist(tail_sums, head_sums, "chebyshev")
    return float((distances - lift).sum())

"""The ℓ_p lengths of vectors, with no overflow or underflow on the way."""

import numpy as np

from lcc_lib._inputs import SMALLEST, Array


def lengths(vectors: Array, order: float = 2) -> Array:
    """Along the last axis."""
    if order in (1, np.inf):
        return np.linalg.norm(vectors, order, axis=-1)
    if order != 2:
        return _in_their_own_units(vectors, order)
    found = np.asarray(np.linalg.norm(vectors, axis=-1))
    if vectors[tiny := found < SMALLEST].any():
        found[tiny] = _in_their_own_units(vectors[tiny], order)
    return found[()]


def _in_their_own_units(vectors: Array, order: float) -> Array:
    """Powers are safe when the largest entry is 1."""
    top = abs(vectors).max(axis=-1, keepdims=True)
    return top[..., 0] * np.linalg.norm(vectors / np.where(top > 0, top, 1), order, axis=-1)

"""Orthonormal frames: from given vectors, or from the principal directions of a cloud."""

import numpy as np
import scipy

from lcc_lib._inputs import Array
from lcc_lib._solvers.lengths import lengths
from lcc_lib._solvers.neighbors import Metric

DEPENDENT = 1e-7  # a vector at a smaller angle than this to a span lies in it
FLAT = 1e-12  # a variance this far below the largest is rounding, and gives no direction


def gram_schmidt(tangents: Array, norm: Metric) -> Array:
    """Make each of a stack of frames orthonormal in the norm, taking its rows in order."""
    triangles: Array = np.linalg.qr(norm.coordinates(tangents).swapaxes(1, 2)).R
    heights = np.einsum("nmm->nm", triangles)
    if (abs(heights) <= DEPENDENT * norm(tangents)).any():
        raise ValueError("tangents must be linearly independent at each centre")
    return np.sign(heights)[:, :, None] * np.linalg.solve(triangles.swapaxes(1, 2), tangents)


def principal_directions(rows: Array, m: int, noise: float) -> Array:
    """At most `m` right singular vectors, largest first, whose singular values exceed `noise`.

    They come from the smaller Gram matrix, which is several times quicker than an SVD.
    """
    size = float(lengths(rows.ravel()))
    if size <= noise:
        return np.empty((0, rows.shape[1]))
    # In these units no square vanishes, and dividing by a power of two rounds nothing.
    unit = 2.0 ** np.frexp(size)[1]
    rows = rows / unit
    wide = len(rows) < rows.shape[1]
    variances, vectors = _top_eigenpairs(rows @ rows.T if wide else rows.T @ rows, m)
    vectors = vectors[variances > max(FLAT * variances[0], (noise / unit) ** 2)]
    directions = np.linalg.qr((vectors @ rows).T).Q.T if wide else vectors
    # Each sign is fixed by the largest entry, so that it does not depend on rounding.
    largest = directions[np.arange(len(directions)), abs(directions).argmax(axis=1)]
    return directions * np.sign(largest)[:, None] + 0.0  # adding zero turns −0 into 0


def _top_eigenpairs(gram: Array, m: int) -> tuple[Array, Array]:
    """The `m` largest eigenvalues, in decreasing order, and their vectors as rows."""
    m = min(m, len(gram))
    values, vectors = scipy.linalg.eigh(gram, subset_by_index=(len(gram) - m, len(gram) - 1))
    if len(values) < m:  # LAPACK can lose some of a subset when they are tied
        values, vectors = np.linalg.eigh(gram)
    return values[::-1][:m], vectors.T[::-1][:m]

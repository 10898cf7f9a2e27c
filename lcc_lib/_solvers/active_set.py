"""The kernel of ``sparse_codes``: an active-set method, compiled by numba.

With offsets z_v = v − x and D_v = ‖z_v‖², it minimises ‖r‖² + μ·Σ|γ_v|·D_v, where r = Σγ_v·z_v
and Σγ_v = 1. A code is optimal when some ν has 2z_v·r + μ·D_v·sign(γ_v) = ν at the anchors in use,
and |2z_v·r − ν| ≤ μ·D_v at the others. Start from the nearest anchor. Admit the anchor that breaks
its condition most, and move towards the best code with the signs held fixed, dropping each anchor
whose weight reaches zero. Repeat until no condition is broken. Most steps look only at a short list
of likely anchors; all are scanned when the list has nothing more to offer.

The anchors in use are described by the Cholesky factor L of z_a·z_b + ρ. The constant ρ adds
nothing that matters while Σγ = 1, and makes the matrix definite for affinely independent anchors.
Such products lose digits when anchors are nearly dependent, so each code comes with a duality gap,
and the few whose gap is too wide go on to `_polish`.
"""

from typing import Any

import numba
import numpy as np

from lcc_lib._inputs import ROUNDING, Array, Indices

TOLERANCE = 1e-10  # on the conditions, which bounds the relative error of the objective
CANCELLATION = 1e5  # how much larger than the objective the terms of an expanded product may be
SHORT_LIST = 12  # how many of the worst offenders are kept from a scan of all the anchors
STALLS = 30  # steps without progress after which only rounding is left

OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy"}  # a NaN shows in the gap
compiled: Any = numba.njit(**OPTIONS)  # no fastmath: it could undo the offsets
vectorised: Any = numba.njit(**OPTIONS, fastmath={"reassoc", "contract"})


@compiled
def code_rows(
    X: Array, columns: Array, mu: float, gram: Array, products: Array, squares: Array
) -> tuple[Indices, Array, Array, Array]:
    """Each row's anchors and weights, padded with zeros, its objective and its relative gap.

    The anchors are `columns`. `gram`, `products` and `squares` hold v·v′, x·v and x·x about some
    centre, or are empty. They make a scan cheap in high dimension, and are used where they lose few
    digits. `products` is overwritten.
    """
    (n, d), K = X.shape, columns.shape[1]
    room = min(K, d + 3)
    used, weights = np.zeros((n, room), np.intp), np.zeros((n, room))
    objectives, gaps = np.empty(n), np.empty(n)
    L, D = np.empty((room, room)), np.empty(K)
    lengths = np.array([gram[v, v] for v in range(len(gram))])
    for i in range(n):
        shift = products[i]
        for v in range(len(shift)):
            shift[v] -= squares[i] / 2  # z_u·z_v = gram[u, v] − shift[u] − shift[v]
            D[v] = lengths[v] - 2 * shift[v]
        least = D[_argmin(D)] if len(shift) else 0.0
        if not squares[i] + least < CANCELLATION * min(mu, 1) * least:
            shift = shift[:0]
            D.fill(0)
            for j in range(d):
                column, own = columns[j], X[i, j]
                for v in range(K):
                    D[v] += (column[v] - own) ** 2
        objectives[i], gaps[i] = _code(X[i], columns, mu, gram, shift, D, L, used[i], weights[i])
    return used, weights, objectives, gaps


@compiled
def _code(
    x: Array,
    columns: Array,
    mu: float,
    gram: Array,
    shift: Array,
    D: Array,
    L: Array,
    used: Indices,
    gamma: Array,
) -> tuple[float, float]:
    K, room = len(D), len(used)
    used[0], gamma[0], size = _argmin(D), 1, 1
    rho = D[used[0]]
    if rho == 0:
        return 0.0, 0.0
    L[0, 0] = np.sqrt(2 * rho)
    sign, pull, work = np.ones(room), np.empty(K), np.empty((2, room))
    # The short list holds the offenders first, and then the anchors in use.
    listed, offences = np.empty(SHORT_LIST + room, np.uintp), np.empty(SHORT_LIST)
    best, stalls, count, allowed = np.inf, 0, 0, mu * (1 + TOLERANCE)
    while True:
        everyone = count == 0
        for a in range(size):
            listed[count + a] = used[a]
        among = listed[: 0 if everyone else count + size]
        _scan(x, columns, gram, shift, used, gamma, size, among, pull)
        square, penalty, total = 0.0, 0.0, 0.0
        for a in range(size):
            square += gamma[a] * pull[used[a]]
            penalty += mu * abs(gamma[a]) * D[used[a]]
            total += gamma[a]
        nu, objective, worst = 2 * square + penalty, square + penalty, allowed
        best, stalls = min(best, objective), 0 if objective < best else stalls + 1
        for a in range(size):
            worst = max(worst, abs(2 * pull[used[a]] - nu) / D[used[a]])
            pull[used[a]] = nu / 2  # an anchor in use cannot be admitted again

        offences.fill(allowed)
        found = 0
        for i in range(K if everyone else count):
            v = np.uintp(i) if everyone else listed[i]
            if abs(2 * pull[v] - nu) > offences[SHORT_LIST - 1] * D[v]:
                offence, place = abs(2 * pull[v] - nu) / D[v], min(found, SHORT_LIST - 1)
                while place and offences[place - 1] < offence:
                    listed[place], offences[place] = listed[place - 1], offences[place - 1]
                    place -= 1
                listed[place], offences[place], found = v, offence, min(found + 1, SHORT_LIST)
        if everyone and (not found or stalls >= STALLS or size == room):
            gamma[size:].fill(0)
            t = mu / max(worst, offences[0])  # t·r and t·ν break no condition: a lower bound
            return objective, 1 - t * (nu - t * square) / objective + 2 * abs(total - 1)
        if not found or (stalls and not everyone) or size == room:
            count = 0
            continue

        new, count = np.intp(listed[0]), found - 1
        listed[0] = listed[count]
        row = L[size, :size]
        for a in range(size):
            row[a] = _inner(x, columns, gram, shift, used[a], new) + rho
        _forward(L, row)
        # A dependent anchor gets a tiny pivot. The step is then huge, and drops another anchor.
        pivot = max(D[new] + rho - _dot(row, row), 16 * ROUNDING * (D[new] + rho))
        L[size, size] = np.sqrt(pivot)
        used[size], gamma[size], sign[size] = new, 0, np.sign(nu - 2 * pull[new])
        size = _descend(mu, D, L, used, gamma, sign, size + 1, work)


@compiled
def _descend(
    mu: float, D: Array, L: Array, used: Indices, gamma: Array, sign: Array, size: int, work: Array
) -> int:
    """Go to the best code on the anchors in use, with their signs. Return how many remain."""
    while True:
        ones, target = work[0, :size], work[1, :size]
        for a in range(size):
            ones[a], target[a] = 1, -mu / 2 * sign[a] * D[used[a]]
        _forward(L, ones)
        _forward(L, target)
        multiplier = (1 - _dot(ones, target)) / _dot(ones, ones)
        for a in range(size):
            target[a] += multiplier * ones[a]
        for a in range(size - 1, -1, -1):
            target[a] = solved = target[a] / L[a, a]
            for b in range(a):
                target[b] -= solved * L[a, b]

        step, blocked = 1.0, -1
        for a in range(size):
            if sign[a] * target[a] < 0 and gamma[a] / (gamma[a] - target[a]) < step:
                step, blocked = max(0, gamma[a] / (gamma[a] - target[a])), a
        for a in range(size):
            gamma[a] += step * (target[a] - gamma[a])
        if blocked < 0:
            return size
        size -= 1
        for a in range(blocked, size):
            used[a], gamma[a], sign[a] = used[a + 1], gamma[a + 1], sign[a + 1]
            for b in range(a + 2):
                L[a, b] = L[a + 1, b]
        for a in range(blocked, size):  # rotations make L triangular again
            length = np.hypot(L[a, a], L[a, a + 1])
            c, s = L[a, a] / length, L[a, a + 1] / length
            for b in range(a, size):
                L[b, a], L[b, a + 1] = c * L[b, a] + s * L[b, a + 1], c * L[b, a + 1] - s * L[b, a]


@compiled
def _scan(
    x: Array,
    columns: Array,
    gram: Array,
    shift: Array,
    used: Indices,
    gamma: Array,
    size: int,
    among: Indices,
    pull: Array,
) -> None:
    """Fill `pull` with z_v·r for the anchors `among`, or for all if none is named."""
    K, common = len(pull), 0.0
    if len(shift):
        for a in range(size):
            common += gamma[a] * shift[used[a]]
    for v in among:
        pull[v] = -shift[v] - common if len(shift) else 0.0
    for v in range(0 if len(among) else K):
        pull[v] = -shift[v] - common if len(shift) else 0.0
    # Either way, the rest is a weighted sum of rows: of the Gram matrix, or of the offsets.
    for j in range(size if len(shift) else len(x)):
        if len(shift):
            row, origin, weight = gram[used[j]], 0.0, gamma[j]
        else:
            row, origin, weight = columns[j], x[j], 0.0
            for a in range(size):
                weight += gamma[a] * (row[used[a]] - origin)
        for v in among:
            pull[v] += weight * (row[v] - origin)
        for v in range(0 if len(among) else K):
            pull[v] += weight * (row[v] - origin)


@compiled
def _inner(x: Array, columns: Array, gram: Array, shift: Array, u: int, v: int) -> float:
    """z_u·z_v."""
    if len(shift):
        return gram[u, v] - shift[u] - shift[v]
    total = 0.0
    for j in range(len(x)):
        total += (columns[j, u] - x[j]) * (columns[j, v] - x[j])
    return total


@compiled
def _argmin(values: Array) -> int:
    """Several times quicker than numba's own, which looks out for NaN."""
    place, least = 0, values[0]
    for v in range(len(values)):
        if values[v] < least:
            place, least = v, values[v]
    return place


@vectorised
def _forward(L: Array, b: Array) -> None:
    """Overwrite `b` with L⁻¹b."""
    for a in range(len(b)):
        total = b[a]
        for c in range(a):
            total -= L[a, c] * b[c]
        b[a] = total / L[a, a]


@vectorised
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total

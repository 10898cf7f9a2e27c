"""The kernel of ``sparse_codes``: an active-set method, compiled by numba.

With offsets z_v = v − x and D_v = ‖z_v‖², it minimises ‖r‖² + μ·Σ|γ_v|·D_v, where r = Σγ_v·z_v
and Σγ_v = 1. A code is optimal when some θ has θ − 2z_v·r = μ·D_v·sign(γ_v) at the anchors in use,
and the *offence* |θ − 2z_v·r|/D_v is at most μ at the others. Start from the nearest anchor. Admit
the worst offender, and move towards the best code with the signs held fixed, dropping each anchor
whose weight reaches zero. Repeat until there is no offender. Most steps look only at a short list
of offenders; all the anchors are scanned when the list has nothing more to offer.

The anchors in use are described by the Cholesky factor L of z_a·z_b + ρ. The constant ρ adds
nothing that matters while Σγ = 1, and makes the matrix definite for affinely independent anchors.
Such products lose digits when anchors are nearly dependent, so each code comes with a duality gap,
and the few whose gap is too wide go on to ``polish``.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lcc_lib._inputs import ROUNDING, Array, Indices
from lcc_lib._solvers.kernels import kernel

TOLERANCE = 1e-10  # on the conditions, which bounds the relative error of the objective
CANCELLATION = 1e5  # how much larger than the objective the terms of an expanded product may be
SHORT_LIST = 12  # how many of the worst offenders are kept from a scan of all the anchors
STALLS = 30  # scans without progress after which only rounding is left
WORK = 2**27  # multiplications after which Python gets a turn, and can see Ctrl-C


class Offsets(NamedTuple):
    """The offsets of one point `x` from the anchors, which are the `columns`.

    If `expanded`, then z_u·z_v is taken to be gram[u, v] − shift[u] − shift[v]. That is quicker in
    high dimension, and less accurate.
    """

    x: Array
    columns: Array
    D: Array
    expanded: bool
    gram: Array
    shift: Array


class Code(NamedTuple):
    """The anchors in use. Only the leading entries count, and their number is passed as `size`."""

    used: Indices
    gamma: Array
    sign: Array
    L: Array
    ones: Array  # these two are scratch for `_aim`
    target: Array


class Scan(NamedTuple):
    """Each anchor's z_v·r, and the short list of offenders, with the worst first."""

    pull: Array
    listed: NDArray[np.uintp]  # unsigned, so that numba does not test for negative indices
    offences: Array


class Results(NamedTuple):
    """Each row's anchors and weights, padded with zeros, its objective and its relative gap."""

    used: Indices
    weights: Array
    objectives: Array
    gaps: Array


@kernel()
def code_rows(
    X: Array,
    columns: Array,
    mu: float,
    gram: Array,
    shifts: Array,
    expandable: NDArray[np.bool_],
    results: Results,
    start: int,
) -> int:
    """Fill in `results` from the row `start`, for a while. Return the first row that is left."""
    K, room = columns.shape[1], results.used.shape[1]
    D, L, scratch = np.empty(K), np.empty((room, room)), np.empty((3, room))
    scan = Scan(np.empty(K), np.empty(SHORT_LIST + room, np.uintp), np.empty(SHORT_LIST))
    lengths = np.array([gram[v, v] for v in range(len(gram))])
    work = 0
    for i in range(start, len(X)):
        if work > WORK:
            return i
        z = Offsets(X[i], columns, D, expandable[i], gram, shifts[i])
        _measure(z, lengths)
        code = Code(results.used[i], results.weights[i], scratch[0], L, scratch[1], scratch[2])
        results.objectives[i], results.gaps[i], steps = _minimise(z, mu, code, scan)
        work += steps * (K + room) * min(steps, room)
    return len(X)


@kernel()
def _measure(z: Offsets, lengths: Array) -> None:
    """Fill in D."""
    D = z.D
    if z.expanded:
        for v in range(len(D)):
            D[v] = lengths[v] - 2 * z.shift[v]
        return
    D.fill(0)
    for j in range(len(z.x)):
        column, origin = z.columns[j], z.x[j]
        for v in range(len(D)):
            D[v] += (column[v] - origin) ** 2


@kernel()
def _minimise(z: Offsets, mu: float, code: Code, scan: Scan) -> tuple[float, float, int]:
    """Leave the best weights in `code`. Return their objective, their gap, and the steps taken."""
    nearest = _argmin(z.D)
    rho = z.D[nearest]
    code.used[0] = nearest
    code.gamma[0] = code.sign[0] = 1
    if rho == 0:
        return 0.0, 0.0, 1
    code.L[0, 0] = np.sqrt(2 * rho)
    size = steps = 1
    best, stalls = np.inf, 0
    while True:
        _pull(z, code, size, range(len(z.D)), scan.pull)
        square, objective = _objective(z, mu, code, size, scan.pull)
        theta = objective + square
        worst = _excuse(z, code, size, theta, scan.pull)
        count = _rank(z, mu, theta, range(len(z.D)), scan)
        stalls = 0 if objective < best else stalls + 1
        if count == 0 or stalls == STALLS or size == len(code.used):
            code.gamma[size:].fill(0)
            t = mu / max(worst, scan.offences[0])  # t·r and t·θ give no offence: a lower bound
            gap = 1 - t * (theta - t * square) / objective + 2 * abs(code.gamma[:size].sum() - 1)
            return objective, gap, steps

        best = min(best, objective)
        before = best
        while count and size < len(code.used):
            steps += 1
            new = int(np.intp(scan.listed[0]))
            _admit(z, code, size, new, np.sign(theta - 2 * scan.pull[new]), rho)
            size = _descend(z.D, mu, code, size + 1)

            # Next come the rest of the list. The objective needs the anchors in use too.
            count -= 1
            scan.listed[0] = scan.listed[count]
            for a in range(size):
                scan.listed[count + a] = code.used[a]
            if count == 0:
                break
            _pull(z, code, size, scan.listed[: count + size], scan.pull)
            square, objective = _objective(z, mu, code, size, scan.pull)
            if not objective < before:
                break
            before, theta = objective, objective + square
            count = _rank(z, mu, theta, scan.listed[:count], scan)


@kernel(inline=True)
def _pull(z: Offsets, code: Code, size: int, among: Iterable[int], pull: Array) -> None:
    """Fill `pull` with z_v·r, for the anchors `among`."""
    if z.expanded:
        common = 0.0
        for a in range(size):
            common += code.gamma[a] * z.shift[code.used[a]]
        for v in among:
            pull[v] = -z.shift[v] - common
        for a in range(size):
            row, weight = z.gram[code.used[a]], code.gamma[a]
            for v in among:
                pull[v] += weight * row[v]
    else:
        for v in among:
            pull[v] = 0
        for j in range(len(z.x)):
            column, origin = z.columns[j], z.x[j]
            r = 0.0
            for a in range(size):
                r += code.gamma[a] * (column[code.used[a]] - origin)
            for v in among:
                pull[v] += r * (column[v] - origin)


@kernel(inline=True)
def _objective(z: Offsets, mu: float, code: Code, size: int, pull: Array) -> tuple[float, float]:
    """‖r‖², and the whole objective."""
    square = penalty = 0.0
    for a in range(size):
        square += code.gamma[a] * pull[code.used[a]]
        penalty += mu * abs(code.gamma[a]) * z.D[code.used[a]]
    return square, square + penalty


@kernel(inline=True)
def _excuse(z: Offsets, code: Code, size: int, theta: float, pull: Array) -> float:
    """Clear the anchors in use, which cannot be admitted again. Return their worst offence."""
    worst = 0.0
    for v in code.used[:size]:
        worst = max(worst, abs(theta - 2 * pull[v]) / z.D[v])
        pull[v] = theta / 2
    return worst


@kernel(inline=True)
def _rank(z: Offsets, mu: float, theta: float, among: Iterable[int], scan: Scan) -> int:
    """List the worst offenders, by insertion, and return their number. `among` may be the list."""
    pull, listed, offences = scan
    offences.fill(mu * (1 + TOLERANCE))
    count, threshold = 0, offences[0]
    for v in among:
        if abs(theta - 2 * pull[v]) > threshold * z.D[v]:
            offence = abs(theta - 2 * pull[v]) / z.D[v]
            place = min(count, SHORT_LIST - 1)
            while place and offences[place - 1] < offence:
                listed[place] = listed[place - 1]
                offences[place] = offences[place - 1]
                place -= 1
            listed[place] = v
            offences[place] = offence
            count, threshold = min(count + 1, SHORT_LIST), offences[SHORT_LIST - 1]
    return count


@kernel(inline=True)
def _admit(z: Offsets, code: Code, size: int, new: int, sign: float, rho: float) -> None:
    """Put an anchor in the place `size`, with no weight."""
    row = code.L[size, :size]
    for a in range(size):
        row[a] = _inner(z, code.used[a], new) + rho
    _forward(code.L, row)
    # A dependent anchor gets a tiny pivot. The step is then huge, and drops another anchor.
    diagonal = z.D[new] + rho
    code.L[size, size] = np.sqrt(max(diagonal - _dot(row, row), 16 * ROUNDING * diagonal))
    code.used[size] = new
    code.gamma[size] = 0
    code.sign[size] = sign


@kernel()
def _descend(D: Array, mu: float, code: Code, size: int) -> int:
    """Go to the best code on the anchors in use, with their signs. Return how many remain."""
    gamma, target = code.gamma, code.target
    while True:
        _aim(D, mu, code, size)
        step, blocked = 1.0, size
        for a in range(size):
            if code.sign[a] * target[a] < 0 and gamma[a] / (gamma[a] - target[a]) < step:
                step, blocked = max(0, gamma[a] / (gamma[a] - target[a])), a
        for a in range(size):
            gamma[a] += step * (target[a] - gamma[a])
        if blocked == size:
            return size
        size -= 1
        _drop(code, size, blocked)


@kernel(inline=True)
def _aim(D: Array, mu: float, code: Code, size: int) -> None:
    """Set the target to the best weights, supposing that each keeps its sign."""
    L, ones, target = code.L, code.ones[:size], code.target[:size]
    for a in range(size):
        ones[a] = 1
        target[a] = -mu / 2 * code.sign[a] * D[code.used[a]]
    _forward(L, ones)
    _forward(L, target)
    multiplier = (1 - _dot(ones, target)) / _dot(ones, ones)
    for a in range(size):
        target[a] += multiplier * ones[a]
    for a in range(size - 1, -1, -1):
        target[a] = solved = target[a] / L[a, a]
        for b in range(a):
            target[b] -= solved * L[a, b]


@kernel(inline=True)
def _drop(code: Code, remaining: int, place: int) -> None:
    """Close up over `place`, and make L triangular again by rotations."""
    L = code.L
    for a in range(place, remaining):
        code.used[a] = code.used[a + 1]
        code.gamma[a] = code.gamma[a + 1]
        code.sign[a] = code.sign[a + 1]
        for b in range(a + 2):
            L[a, b] = L[a + 1, b]
    for a in range(place, remaining):
        length = np.hypot(L[a, a], L[a, a + 1])
        c, s = L[a, a] / length, L[a, a + 1] / length
        for b in range(a, remaining):
            L[b, a], L[b, a + 1] = c * L[b, a] + s * L[b, a + 1], c * L[b, a + 1] - s * L[b, a]


@kernel(inline=True)
def _inner(z: Offsets, u: int, v: int) -> float:
    """z_u·z_v."""
    if z.expanded:
        return z.gram[u, v] - z.shift[u] - z.shift[v]
    total = 0.0
    for j in range(len(z.x)):
        total += (z.columns[j, u] - z.x[j]) * (z.columns[j, v] - z.x[j])
    return total


@kernel()
def _argmin(values: Array) -> int:
    """Several times quicker than numba's own, which looks out for NaN."""
    place, least = 0, values[0]
    for v in range(len(values)):
        if values[v] < least:
            place, least = v, values[v]
    return place


@kernel(reorder_sums=True)
def _forward(L: Array, b: Array) -> None:
    """Overwrite `b` with L⁻¹b."""
    for a in range(len(b)):
        total = b[a]
        for c in range(a):
            total -= L[a, c] * b[c]
        b[a] = total / L[a, a]


@kernel(reorder_sums=True)
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total

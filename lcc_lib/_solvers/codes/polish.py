"""The method of ``active_set`` again, slowly and stably, for the codes that it cannot certify.

It works with the edges from the nearest anchor in use to the others, and factorises them by QR.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from lcc_lib._inputs import ROUNDING, Array, Indices
from lcc_lib._solvers.codes.active_set import STALLS, TOLERANCE


@dataclass(frozen=True)
class Polished:
    used: Indices
    gamma: Array
    objective: float
    gap: float  # relative to the objective


@np.errstate(all="ignore")
def polish(x: Array, anchors: Array, mu: float, used: Indices, gamma: Array) -> Polished:
    """A better code than `gamma`. If that is no code at all, it starts from the nearest anchor."""
    D, room = np.vecdot(anchors - x, anchors - x), len(used)
    if not abs(gamma.sum() - 1) < 1e-3:
        used, gamma = D.argmin(keepdims=True), np.ones(1)
    used, gamma = used[gamma != 0], gamma[gamma != 0]
    sign = np.zeros(len(anchors))
    sign[used] = np.sign(gamma)

    best_code, best = (used, gamma), np.inf
    lower, stalls = 0.0, 0
    while stalls < STALLS:
        order = D[used].argsort(kind="stable")
        used, gamma = used[order], gamma[order]
        edges, z = anchors - anchors[used[0]], anchors[used[0]] - x
        prices = mu * sign[used] * D[used]
        target, r = _aim(z, edges[used[1:]], prices, D[used[1:]])
        if (sign[used] * target < 0).any():
            used, gamma = _until_blocked(used, gamma, target, sign[used])
            continue

        gamma = target
        objective = np.sum((z + gamma @ edges[used]) ** 2) + gamma @ prices
        stalls += 1
        if objective < best:
            best_code, best = (used, gamma), objective
            stalls = 0
        offences = (prices[0] - 2 * edges @ r) / (mu * D)  # signed, and in units of μ
        t = 1 / abs(offences).max()
        lower = max(lower, t * (2 * z @ r + prices[0] - t * r @ r))

        offences[used] = 0
        new = abs(offences).argmax()
        if lower >= (1 - TOLERANCE) * best or abs(offences[new]) <= 1 or len(used) == room:
            break
        used, gamma = np.append(used, new), np.append(gamma, 0)
        sign[new] = np.sign(offences[new])
    return Polished(*best_code, objective=best, gap=1 - lower / best)


def _aim(z: Array, edges: Array, prices: Array, D: Array) -> tuple[Array, Array]:
    """The best weights if each keeps its sign, and their residual vector."""
    ridge = np.diag(ROUNDING * np.sqrt(D))  # gives dependent anchors a tiny pivot
    Q, R = np.linalg.qr(np.vstack([edges.T, ridge]))
    r = np.append(z, np.zeros(len(ridge)))
    push = solve_triangular(R, (prices[1:] - prices[0]) / 2, trans="T", check_finite=False)
    others = -solve_triangular(R, r @ Q + push, check_finite=False)
    for _ in range(2):  # unlike a sum of offsets, projecting twice keeps a small r accurate
        r -= Q @ (r @ Q + push)
    return np.append(1 - others.sum(), others), r[: len(z)]


def _until_blocked(
    used: Indices, gamma: Array, target: Array, sign: Array
) -> tuple[Indices, Array]:
    """Move towards `target` until a weight reaches zero, and drop its anchor."""
    crossing = np.flatnonzero(sign * target < 0)
    steps = gamma[crossing] / (gamma - target)[crossing]
    gamma = sign * np.maximum(0, sign * (gamma + steps.min() * (target - gamma)))
    first = crossing[steps.argmin()]
    return np.delete(used, first), np.delete(gamma, first)

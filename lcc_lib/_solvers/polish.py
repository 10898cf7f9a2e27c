"""The method of ``_active_set`` again, slowly and stably, for the codes that it cannot certify."""

import numpy as np
from scipy.linalg import solve_triangular

from lcc_lib._inputs import ROUNDING, Array, Indices
from lcc_lib._solvers.active_set import STALLS, TOLERANCE


@np.errstate(all="ignore")
def polish(
    x: Array, anchors: Array, mu: float, used: Indices, gamma: Array
) -> tuple[Indices, Array, float, float]:
    """A better code than `gamma`, by QR on differences of anchors, with its objective and gap.

    If `gamma` is no code at all, it starts from the nearest anchor.
    """
    D, room = np.vecdot(anchors - x, anchors - x), len(used)
    if not abs(gamma.sum() - 1) < 1e-3:
        used, gamma = D.argmin(keepdims=True), np.ones(1)
    used, gamma = used[gamma != 0], gamma[gamma != 0]
    sign, best, lower, stalls = np.sign(gamma), (used, gamma, np.inf), 0.0, 0
    while stalls < STALLS:
        order = D[used].argsort(kind="stable")  # the nearest is the origin of the edges
        used, gamma, sign = used[order], gamma[order], sign[order]
        edges, z = anchors - anchors[used[0]], anchors[used[0]] - x
        costs = mu * sign * D[used]
        # A ridge the size of the rounding gives dependent anchors a tiny pivot.
        ridge = np.diag(ROUNDING * np.sqrt(D[used[1:]]))
        Q, R = np.linalg.qr(np.vstack([edges[used[1:]].T, ridge]))
        r = np.append(z, np.zeros(len(ridge)))
        push = solve_triangular(R, (costs[1:] - costs[0]) / 2, trans="T", check_finite=False)
        target = -solve_triangular(R, r @ Q + push, check_finite=False)
        target = np.append(1 - target.sum(), target)
        if len(blocked := np.flatnonzero(sign * target < 0)):
            steps = gamma[blocked] / (gamma - target)[blocked]
            gamma = sign * np.maximum(0, sign * (gamma + steps.min() * (target - gamma)))
            used, gamma, sign = (np.delete(a, blocked[steps.argmin()]) for a in (used, gamma, sign))
            continue
        for _ in range(2):  # unlike a sum of offsets, projecting twice keeps a small r accurate
            r -= Q @ (r @ Q + push)
        r, gamma = r[: len(x)], target
        objective = np.sum((z + gamma @ edges[used]) ** 2) + gamma @ costs
        best, stalls = ((used, gamma, objective), 0) if objective < best[2] else (best, stalls + 1)
        offences = (costs[0] - 2 * edges @ r) / (mu * D)
        t = 1 / abs(offences).max()
        lower = max(lower, t * (2 * z @ r + costs[0] - t * r @ r))
        if lower >= (1 - TOLERANCE) * best[2]:
            break
        offences[used] = 0
        if abs(offences[new := abs(offences).argmax()]) <= 1 or len(used) == room:
            break
        used, gamma = np.append(used, new), np.append(gamma, 0)
        sign = np.append(sign, np.sign(offences[new]))
    return *best, 1 - lower / best[2]

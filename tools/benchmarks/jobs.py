"""Each job, done by the library and by the tool that a reader would otherwise use."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import cvxpy as cp
import numpy as np
import spams
from numpy.testing import assert_allclose, assert_array_equal, assert_array_less
from scipy import ndimage
from scipy.sparse import hstack
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold._locally_linear import barycenter_weights
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import lcc_lib as lcc

rng = np.random.default_rng(0)
SMOOTH = ["logistic", "squared", "huber"]
LOSSES = {
    "absolute": lambda z, y: cp.abs(z - y),
    "logistic": lambda z, y: cp.logistic(-cp.multiply(y, z)),
    "squared": lambda z, y: cp.square(z - y),
    "huber": lambda z, y: cp.huber(z - y) / 2,
}


@dataclass(frozen=True)
class Job:
    name: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], object]  # raises unless the two answers match
    fraction: float = 1  # of the work on which the peer is timed


def images(count: int) -> Any:
    """Stand-ins for MNIST: scikit-learn's digits, enlarged to 28 × 28 and bent at random."""
    small, grid, bent = load_digits().images, np.mgrid[-1.5:8.5:28j, -1.5:8.5:28j], []
    for image in small[rng.integers(len(small), size=count)]:
        warp = ndimage.gaussian_filter(rng.normal(size=grid.shape), (0, 4, 4)) * 5
        bent.append((ndimage.map_coordinates(image, grid + warp, order=1) - 4).clip(0).ravel())
    return normalize(np.array(bent))


def labelled_codes(n: int, anchors: int, loss: str) -> tuple[Any, Any]:
    X = lcc.Sphere().sample(n, rng)
    y = np.sin(4 * X[:, 0]) + 0.5 * rng.normal(size=n)
    codes = lcc.neighbor_codes(X, lcc.Sphere().sample(anchors, rng), 5)
    return codes, np.sign(y) if loss == "logistic" else y


def neighbors(points: Any, k: int) -> Job:
    anchors, X = points[:512], points[512:]

    def theirs() -> Any:
        near = NearestNeighbors(n_neighbors=k).fit(anchors).kneighbors(X, return_distance=False)
        return near, barycenter_weights(X, anchors, near)

    def agree(codes: Any, answer: Any) -> None:
        assert_allclose(np.take_along_axis(codes.toarray(), answer[0], 1), answer[1], atol=1e-8)

    name = f"`neighbor_codes`, d = {X.shape[1]}, k = {k}"
    return Job(name, "scikit-learn", lambda: lcc.neighbor_codes(X, anchors, k), theirs, agree)


def sparse(pool: Any, size: int, mu: float = 0.1) -> Job:
    anchors, X = pool[:size], pool[-2000:]

    def theirs() -> Any:
        """SPAMS has no constraint, so one heavy extra coordinate asks for a sum of one."""
        centre = anchors.mean(axis=0)
        points, atoms = (np.c_[A - centre, np.full(len(A), 100)].T for A in (X, anchors))
        prices = (2 - 2 * X @ anchors.T).T  # the images have unit length
        arrays = map(np.asfortranarray, (points, atoms, prices))
        return spams.lassoWeighted(*arrays, lambda1=mu / 2, mode=spams.PENALTY, numThreads=1).T

    def agree(*answers: Any) -> None:
        prices, objectives = mu * cdist(X, anchors, "sqeuclidean"), []
        for answer in answers:
            G = answer.toarray() / answer.toarray().sum(axis=1, keepdims=True)
            objectives.append(((X - G @ anchors) ** 2).sum(axis=1) + (abs(G) * prices).sum(axis=1))
        assert_array_less(objectives[0], objectives[1] * (1 + 1e-9))
        assert_allclose(objectives[0], objectives[1], rtol=1e-6)

    name = f"`sparse_codes`, {size:,} anchors"
    return Job(name, "SPAMS", lambda: lcc.sparse_codes(X, anchors, mu), theirs, agree)


def by_cvxpy(codes: Any, y: Any, loss: str, lam: float) -> Any:
    w = cp.Variable(codes.shape[1])
    total = cp.sum(LOSSES[loss](codes @ w, y)) + len(y) * lam * cp.sum_squares(w)
    with warnings.catch_warnings(action="ignore"):  # of inaccuracy; the answers are compared
        cp.Problem(cp.Minimize(total)).solve(solver=cp.CLARABEL)
    return w.value


def ridge(codes: Any, y: Any, loss: str, shape: str = "", lam: float = 1e-4) -> Job:
    return Job(
        f"`fit_ridge`, {loss}" + f", {shape}" * bool(shape),
        "cvxpy",
        lambda: lcc.fit_ridge(codes, y, loss, lam).weights,
        lambda: by_cvxpy(codes, y, loss, lam),
        lambda a, b: assert_allclose(a, b, atol=1e-3),
    )


def chained_codes(n: int) -> tuple[Any, Any]:
    """Four levels of nets with their offsets, and labels of which half are exact."""
    X, levels = lcc.Sphere(3, radius=1 / 2).sample(n, rng), []
    for eps in 0.5 ** np.arange(4):
        anchors = X[lcc.epsilon_net(X, eps)]
        cells = lcc.nearest_codes(X, anchors)
        offsets = np.column_stack([np.full(n, eps), X - cells @ anchors])
        levels += [cells.multiply(column[:, None]) for column in offsets.T]
    noise = rng.choice([-1, 1], n) * (X[:, 1] > 0)
    return hstack(levels, format="csr"), np.sin(3 * X[:, 0] + 2 * X[:, 1]) + noise


def left_out(loss: str, lam: float = 1e-3, refits: int = 20) -> Job:
    codes, y = labelled_codes(1000, 64, loss)
    others = [np.arange(len(y)) != k for k in range(refits)]
    return Job(
        f"`leave_one_out`, {loss}",
        "cvxpy",
        lambda: lcc.leave_one_out(codes, y, loss, lam),
        lambda: [(codes[~rows] @ by_cvxpy(codes[rows], y[rows], loss, lam))[0] for rows in others],
        lambda a, b: assert_allclose(a[:refits], b, atol=1e-3),
        refits / len(y),
    )


def rademacher() -> Job:
    values = rng.uniform(-1, 1, size=(100, 20))
    return Job(
        "`rademacher_average`",
        "a loop",
        lambda: lcc.rademacher_average(values, absolute=True),
        lambda: np.mean([abs(values @ s).max() for s in product((-1.0, 1.0), repeat=20)]) / 20,
        lambda a, b: assert_allclose(a, b, rtol=1e-12),
    )


def net(eps: float = 0.05, steps: int = 150) -> Job:
    points = lcc.Sphere().sample(10**6, rng)

    def theirs() -> list[int]:
        covered, centres = np.zeros(len(points), dtype=bool), []
        for _ in range(steps):  # every step costs the same
            centres.append(int(covered.argmin()))
            covered |= np.linalg.norm(points - points[centres[-1]], axis=1) <= eps
        return centres

    return Job(
        "`epsilon_net`",
        "a loop",
        lambda: lcc.epsilon_net(points, eps),
        theirs,
        lambda a, b: assert_array_equal(a[:steps], b),
        steps / len(lcc.epsilon_net(points, eps)),
    )


def jobs() -> Iterator[Job]:
    sphere, pool = lcc.Sphere().sample(512 + 20_000, rng), images(4096 + 2000)
    yield from (neighbors(sphere, 5), neighbors(sphere, 20), neighbors(pool, 20))
    yield from (sparse(pool, 512), sparse(pool, 4096))
    yield from (ridge(*labelled_codes(100_000, 1000, loss), loss) for loss in SMOOTH)
    yield ridge(*labelled_codes(20_000, 200, "absolute"), "absolute", "tall")
    yield ridge(*chained_codes(3000), "absolute", "wide")
    yield from map(left_out, SMOOTH)
    yield from (rademacher(), net())

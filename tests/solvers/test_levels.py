"""The features that are never stored, and the fits on them, against the stored matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lcc_lib._solvers.chains import least_squares
from lcc_lib._solvers.chains.least_squares import Ridge, best_penalty, correction
from lcc_lib._solvers.chains.levels import Levels
from lcc_lib._solvers.chains.linear import LinearPath


def learned(X, counts):
    return Levels.learn(X, np.arange(len(X)), counts)


def stored(levels, X):
    """A row for each point, and a block for each anchor, written as the definition reads."""
    blocks = []
    for j, (anchors, radius) in enumerate(zip(levels.anchors, levels.radii, strict=True)):
        squares = ((X[:, None] - anchors) ** 2).sum(axis=2)
        near, codes = np.argsort(squares, axis=1)[:, :17], np.zeros(squares.shape)
        weights = levels._weights(np.take_along_axis(squares, near, 1), j)
        np.put_along_axis(codes, near, weights, 1)
        for v, code in zip(anchors, codes.T, strict=True):
            blocks.append(code[:, None] * np.column_stack([np.full(len(X), radius), X - v]))
    return np.stack(blocks, axis=1)


def ridge(matrix, Y, shares, penalty):
    weighted = matrix.T * shares
    return np.linalg.solve(weighted @ matrix + penalty * np.eye(matrix.shape[1]), weighted @ Y)


@given(
    st.integers(0, 999), st.sampled_from([3, 10, 40, 150]), st.integers(1, 14), st.integers(1, 3)
)
def test_products(seed, n, d, outputs):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    levels, features = learned(X, [1, 3, 20])
    F = stored(levels, X)
    w, factors = rng.normal(size=(F.shape[1], outputs, d + 1)), rng.normal(size=(n, outputs))
    close = {"atol": 1e-9, "rtol": 1e-9}
    assert_allclose(features.times(w), np.einsum("nvk,vok->no", F, w), **close)
    assert_allclose(levels.features(X).times(w), features.times(w), **close)
    assert_allclose(
        features.transposed_times(factors), np.einsum("nvk,no->vok", F, factors), **close
    )
    gram = np.einsum("nvk,mvk->nm", F, F)
    assert_allclose(np.tril(features.inner_products()), np.tril(gram), **close)
    shares = rng.random(n)
    assert_allclose(features.moments(shares), np.einsum("n,nvk,nvl->vkl", shares, F, F), **close)
    slopes = np.einsum("nv,vok->nok", features.codes.toarray(), w[..., 1:])
    assert_allclose(
        features.slope_moments(w), np.einsum("nok,nol->kl", slopes, slopes) / n, **close
    )


@pytest.mark.parametrize("count", [2, 3, 9, 17, 40])
def test_the_weights_make_no_jumps(rng, count):
    """A step ten times as short changes them about ten times less."""
    levels, _ = learned(rng.normal(size=(100, 2)), [count])
    paths = (np.linspace([-3, -2], [3, 2.5], steps) for steps in (2000, 20_000))
    long, short = (abs(np.diff(levels.features(p).codes.toarray(), axis=0)).max() for p in paths)
    assert 0 < short < long / 5


@pytest.fixture
def problem(rng):
    """A quarter of the rows are held out."""
    X = rng.normal(size=(60, 3))
    levels, features = learned(X, [1, 3, 9])
    Y, held = np.sin(2 * X[:, :2]) + 0.3 * rng.normal(size=(60, 2)), np.arange(60) % 4 == 0
    solver = Ridge(features, features.inner_products(), Y, rng.uniform(0.2, 3, 60) * ~held)
    F = stored(levels, X).reshape(60, -1)
    return solver, lambda k: F @ ridge(F, Y, solver.shares, 10 ** (k / 2)), 1.0 * held


@pytest.mark.parametrize("k", [-10, -3, 0, 3])
def test_the_direct_solver_in_both_precisions(problem, k):
    solver, fitted, _ = problem
    found = solver.features.times(solver.weights(k, *solver.factors(k, [k])))
    assert_allclose(found, fitted(k), atol=1e-3)


@pytest.mark.parametrize("k", [-6, 0, 3])
def test_the_iterative_solver(problem, k):
    solver, fitted, _ = problem
    start = solver.features.transposed_times(solver.Y)
    step = correction(solver.features, solver.Y, solver.shares, 10 ** (k / 2), start, rtol=1e-12)
    assert_allclose(solver.features.times(start + step), fitted(k), atol=1e-6)


def test_one_factorisation_serves_the_nearby_penalties(problem):
    """Each fit misses by a small part of its distance from the fit at the centre."""
    solver, fitted, _ = problem
    for k, factors in zip([-2, -1, 1, 2], solver.factors(0, [-2, -1, 1, 2]), strict=True):
        miss = solver.features.times(solver.weights(k, factors)) - fitted(k)
        share = 0.02 if abs(k) == 1 else 0.2
        assert np.linalg.norm(miss) < share * np.linalg.norm(fitted(k) - fitted(0))


@pytest.mark.parametrize("start", [-5, 0, 4])
def test_the_walk_goes_downhill_to_a_local_minimum(problem, start):
    solver, fitted, held = problem
    k, _ = best_penalty([solver], [held], start)
    errors = [held @ ((fitted(j) - solver.Y) ** 2).sum(axis=1) for j in (k, k - 1, k + 1, start)]
    assert errors[0] == min(errors)


def test_conjugate_gradients_say_when_they_stop_short(problem, monkeypatch):
    solver, _, _ = problem
    monkeypatch.setattr(least_squares, "MOST_STEPS", 2)
    start = solver.features.transposed_times(solver.Y)
    with pytest.warns(UserWarning, match="did not converge in 2 steps"):
        correction(solver.features, solver.Y, solver.shares, 1, start, rtol=1e-9)


@pytest.mark.parametrize("penalty", [1e-6, 1])
def test_the_linear_path(rng, penalty):
    X, Y, shares = rng.normal(size=(20, 4)), rng.normal(size=(20, 2)), rng.random(20)
    F = np.column_stack([X, np.full(20, 1e4)])  # so large a column is all but free
    expected = F @ ridge(F, Y, shares / shares.sum(), penalty)
    assert_allclose(LinearPath(X, Y, shares).predict(X, penalty), expected, atol=1e-6)

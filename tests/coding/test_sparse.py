import tracemalloc
import warnings

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from geometry.cases import grid_points
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from lcc_lib import sparse_codes
from lcc_lib._solvers.codes.lasso import codes_and_objectives

pytestmark = pytest.mark.filterwarnings("error")


def objective(x, anchors, mu, gamma):
    offsets, gamma = anchors.astype(np.longdouble) - x, gamma.astype(np.longdouble)
    gamma /= gamma.sum()
    return float(np.sum((gamma @ offsets) ** 2) + mu * abs(gamma) @ np.sum(offsets**2, axis=1))


def oracle(x, anchors, mu):
    """The objective of cvxpy's code. The second solve is scaled by the result of the first."""
    D = np.sum((anchors - x) ** 2, axis=1)
    if not D.all():
        return 0
    best, scale, u = D.min() * (1 + mu), np.sqrt(D.min() / D), cp.Variable(len(D))
    for _ in range(2):
        cost = cp.sum_squares((anchors - x).T * (scale / best**0.5) @ u)
        cost += mu * D * scale / best @ cp.abs(u)
        with warnings.catch_warnings(action="ignore"):
            problem = cp.Problem(cp.Minimize(cost), [scale @ u == 1])
            problem.solve("CLARABEL", tol_gap_abs=1e-13, tol_gap_rel=1e-13, tol_feas=1e-13)
        best = min(best, objective(x, anchors, mu, u.value * scale))
    return best


def assert_optimal(x, anchors, mu):
    (gamma,) = sparse_codes([x], anchors, mu).toarray()
    assert gamma.sum() == 1
    assert objective(x, anchors, mu, gamma) <= oracle(x, anchors, mu) * (1 + 1e-9)


KINDS = {
    "plain": lambda x, A: (x, A),
    "grid": lambda x, A: (np.rint(x) + 0.5, np.rint(A)),
    "duplicates": lambda x, A: (x, A[np.arange(len(A)) // 3]),
    "near duplicates": lambda x, A: (x, A[np.arange(len(A)) // 3] + 1e-11 * A),
    "tight clumps": lambda x, A: (x, A[np.arange(len(A)) % 4] + 1e-4 * A),
    "by an anchor": lambda x, A: (A[0] + 1e-7 * x, A),
    "far clusters": lambda x, A: (x, A + 1e6 * (np.arange(len(A)) % 3 > 0)[:, None]),
    "far point": lambda x, A: (1e5 * x, A),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(9, 1), (130, 5), (100, 12), (12, 100)], ids=str)
def test_against_cvxpy(kind, shape, rng):
    for mu in (1e-10, 1e-6, 0.1, 1e6):
        assert_optimal(*KINDS[kind](rng.normal(size=shape[1]), rng.normal(size=shape)), mu)


@given(grid_points(12), grid_points(1), st.sampled_from([1e-8, 0.01, 1]), st.sampled_from([1, 4]))
def test_ties_on_a_grid(anchors, X, mu, copies):
    assert_optimal(np.tile(X[0] / 2, copies), np.tile(anchors, copies), mu)


@pytest.mark.parametrize("shape", [(20, 2), (300, 3), (300, 30)], ids=str)
def test_ordinary_data_needs_no_polish(shape, rng, monkeypatch):
    monkeypatch.setattr("lcc_lib._solvers.codes.lasso.polish", None)
    X, anchors = rng.normal(size=(50, shape[1])), rng.normal(size=shape)
    codes, costs = codes_and_objectives(X, anchors, 0.01)
    expected = [objective(x, anchors, 0.01, g) for x, g in zip(X, codes.toarray(), strict=True)]
    assert_allclose(costs, expected, rtol=1e-9)
    assert np.diff(codes.indptr).max() <= shape[1] + 1


def test_many_duplicates_are_certified(rng):
    X, anchors = rng.normal(size=(300, 5)), np.tile(rng.normal(size=(40, 5)), (3, 1))
    found, distinct = (codes_and_objectives(X, A, 1e-6)[1] for A in (anchors, anchors[:40]))
    assert_allclose(found, distinct, rtol=1e-9)


@pytest.mark.parametrize("mu", [5e-324, 1e-300, 1e-30])
def test_a_code_that_cannot_be_certified_warns(mu, rng):
    X, anchors = rng.normal(size=(10, 3)), np.tile(rng.normal(size=(20, 3)), (2, 1))
    with pytest.warns(UserWarning, match="not certified"):
        assert_array_equal(sparse_codes(X, anchors, mu).sum(axis=1), 1)


def test_a_large_mu_magnifies_no_rounding_far_from_the_centre(rng):
    anchors = rng.normal(size=(9, 20)) * 1e4
    anchors[1] = anchors[0] + np.eye(20)[0]
    assert_optimal(anchors[0] + (0.5 + 1e-8) * np.eye(20)[0], anchors, 1e6)


def test_without_a_penalty_the_code_has_least_norm():
    assert_allclose(sparse_codes([[0.25]], [[0], [1]], 0).toarray(), [[0.75, 0.25]])
    codes = sparse_codes([[0.5, 1]], [[0, 0], [0, 0], [1, 0]], 0)
    assert_allclose(codes.toarray(), [[0.25, 0.25, 0.5]])


@pytest.mark.parametrize("mu", [0, 0.1])
def test_far_from_the_origin(mu):
    codes = sparse_codes([[1e9 + 0.25]], [[1e9], [1e9 + 1]], mu)
    assert_allclose(codes.toarray(), [[0.75 + mu / 4, 0.25 - mu / 4]], rtol=1e-14)


@pytest.mark.parametrize("mu", [0, 0.1])
@pytest.mark.parametrize("d", [3, 300])
@pytest.mark.parametrize(("shift", "scale"), [(1e6, 1), (1e8, 1), (0, 1e-8), (0, 1e8)])
def test_shifts_and_scales(mu, d, shift, scale, rng):
    X, anchors = rng.integers(-999, 999, (2, 20, d)) / 1024  # which shift without rounding
    moved = sparse_codes(X * scale + shift, anchors * scale + shift, mu)
    assert_allclose(moved.toarray(), sparse_codes(X, anchors, mu).toarray(), rtol=0, atol=1e-11)


def test_data_whose_squares_underflow():
    assert_allclose(sparse_codes([[1e-200]], [[0], [4e-200]], 0.1).toarray(), [[0.775, 0.225]])


@pytest.mark.parametrize("d", [2, 40])
@pytest.mark.parametrize("far", [1, 30])
def test_far_anchors_change_nothing(d, far, rng):
    X, near = rng.normal(size=(2, 15, d))
    codes = sparse_codes(X, np.vstack([near, rng.normal(size=(far, d)) + 1e6]), 0.1)
    alone = np.pad(sparse_codes(X, near, 0.1).toarray(), [(0, 0), (0, far)])
    assert_allclose(codes.toarray(), alone, rtol=0, atol=1e-11)


@pytest.mark.parametrize("d", [2, 40])
def test_on_an_anchor_and_with_one_anchor(d, rng):
    X = rng.normal(size=(7, d))
    assert_array_equal(sparse_codes(X, X, 0.1).toarray(), np.eye(7))
    for mu in (0, 1e-10, 0.1, 1e300):
        assert_array_equal(sparse_codes(X, X[:1], mu).toarray(), np.ones((7, 1)))


@pytest.mark.parametrize("convert", [np.uint8, np.float32, np.asfortranarray, np.ndarray.tolist])
def test_images_match_their_float64_copy(convert, rng):
    images = rng.integers(256, size=(2, 10, 16)).astype(float)
    images.flags.writeable = False
    found = sparse_codes(*map(convert, images), 0.1)
    assert isinstance(found, sparse.csr_array)
    assert_array_equal(found.toarray(), sparse_codes(*images, 0.1).toarray(), strict=True)


def test_memory_is_bounded_by_a_block(rng):
    X, anchors = rng.random((3000, 2)), rng.random((4096, 2))
    sparse_codes(X[:1], anchors, 1)  # compile first
    tracemalloc.start()
    try:
        sparse_codes(X, anchors, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 16 * 2**20  # all the distances would take 94 MiB


def test_blocks_and_threads_do_not_change_the_answer(rng, monkeypatch):
    X, anchors = rng.normal(size=(2, 23, 10))
    whole = sparse_codes(X, anchors, 0.1).toarray()
    monkeypatch.setattr("lcc_lib._solvers.blocks.BLOCK", 100)
    with parallel_config(n_jobs=2):
        assert_allclose(sparse_codes(X, anchors, 0.1).toarray(), whole, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"X": [[np.nan]]}, "X .*finite"),
        ({"anchors": [[np.inf]]}, "anchors .*finite"),
        ({"X": np.empty((0, 1))}, "X .*no rows"),
        ({"anchors": np.empty((0, 1))}, "anchors .*no rows"),
        ({"X": [[0, 1]]}, "X and anchors .*width"),
        ({"mu": -1}, "mu .*non-negative"),
        ({"mu": np.nan}, "mu .*finite"),
    ],
)
def test_bad_input(bad, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        sparse_codes(**{"X": [[0]], "anchors": [[1]], "mu": 1} | bad)


def test_without_a_penalty_memory_is_linear_in_the_anchors(rng):
    anchors = rng.normal(size=(30_000, 2))
    sparse_codes([[0, 0]], anchors[:3], 0)  # import first
    tracemalloc.start()
    try:
        (gamma,) = sparse_codes([[1, 2]], anchors, 0).toarray()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 32 * anchors.nbytes
    assert_allclose(
        gamma, np.linalg.pinv(np.c_[anchors, np.ones(30_000)].T) @ [1, 2, 1], atol=1e-12
    )


def test_tables_are_not_matched_by_place_against_their_names():
    frame = pd.DataFrame({"a": [0.0, 1.0], "b": [5.0, 9.0]})
    with pytest.raises(ValueError, match=r"^X and anchors .*same order"):
        sparse_codes(frame[["b", "a"]], frame, 0.1)
    assert_array_equal(sparse_codes(frame, pd.DataFrame(frame.values), 0.1).toarray(), np.eye(2))

"""The fit agrees with cvxpy, and its certificate is true."""

import subprocess
import sys
from unittest import mock

import cvxpy as cp
import numpy as np
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from learning.cases import LOSSES, SMOOTH, draw, objective, oracle, values
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lcc_lib as lcc
from lcc_lib._solvers.ridge import interior_point, kinked, modelled, newton, problem

pytestmark = pytest.mark.filterwarnings("error:the weights are not certified")
SEPARABLE = [[1, 0], [0.5, 0.5], [0, 1]], [1, 1, -1]


@pytest.mark.parametrize("name", LOSSES)
@settings(max_examples=8)
@given(
    n=st.integers(1, 30),
    width=st.integers(1, 8),
    lam=st.sampled_from([0.01, 0.3, 10]),
    seed=st.integers(0, 999),
)
def test_against_cvxpy(name, n, width, lam, seed):
    codes, y, prior = draw(name, n, width, np.random.default_rng(seed))
    fit = lcc.fit_ridge(codes, y, LOSSES[name][0], lam, prior=prior)
    best, z = oracle(name, codes, y, lam, prior), codes @ fit.weights
    assert_allclose(fit.weights, best, atol=1e-5)
    assert fit.objective == pytest.approx(objective(name, codes, y, lam, prior, fit.weights))
    assert fit.objective - fit.gap <= objective(name, codes, y, lam, prior, best) + 1e-14
    assert 0 <= fit.gap < 1e-10
    assert_allclose(2 * lam * (fit.weights - prior), -codes.T @ fit.slopes / n, atol=1e-9)
    for step in [-1, -1e-3, 1e-3, 1]:
        assert (values(name, z + step, y) >= values(name, z, y) + step * fit.slopes - 1e-9).all()


@pytest.mark.parametrize("name", [name for name in LOSSES if name != "tube"])
def test_a_solver_stopped_early_warns_and_its_certificate_holds(name, rng, monkeypatch):
    codes, y, prior = draw(name, 30, 4, rng)
    best = oracle(name, codes, y, 1, prior)
    monkeypatch.setattr(newton, "STEPS", 0)
    monkeypatch.setattr(kinked, "POLISHES", 0)
    monkeypatch.setattr(interior_point, "STEPS", 1)
    with pytest.warns(UserWarning, match="not certified"):
        fit = lcc.fit_ridge(codes, y, LOSSES[name][0], 1, prior=prior)
    assert 1e-6 < fit.objective - objective(name, codes, y, 1, prior, best) <= fit.gap
    assert np.linalg.norm(fit.weights - best) <= fit.radius == pytest.approx(fit.gap**0.5)


@pytest.mark.parametrize(
    ("loss", "weights", "atol"), [("hinge", [3, -1], 1e-9), ("logistic", [63.4, -21.4], 0.05)]
)
def test_separable_labels_and_a_tiny_lam(loss, weights, atol):
    assert_allclose(lcc.fit_ridge(*SEPARABLE, loss, 1e-12).weights, weights, atol=atol)


@pytest.mark.parametrize("name", LOSSES)
def test_sparse_arithmetic_unused_anchors_and_untouched_inputs(name, rng, monkeypatch):
    codes, y, prior = draw(name, 20, 5, rng)
    codes[:, 2] = 0
    matrix = sparse.csr_array(codes)
    for array in (codes, y, prior, matrix.data):
        array.flags.writeable = False
    dense = lcc.fit_ridge(codes, y, LOSSES[name][0], 0.1, prior=prior)
    monkeypatch.setattr(problem, "SMALL", 0)
    fit = lcc.fit_ridge(matrix, y, LOSSES[name][0], 0.1, prior=prior)
    assert_allclose(fit.weights, dense.weights, atol=1e-9)
    assert fit.weights[2] == pytest.approx(prior[2], abs=1e-12)
    assert_array_equal(matrix.toarray(), codes)


@pytest.mark.parametrize("name", LOSSES)
def test_codes_of_zeros_give_a_copy_of_the_prior(name):
    prior = np.array([2.0, -3.0])
    fit = lcc.fit_ridge(np.zeros((2, 2)), [1, -1], LOSSES[name][0], 1, prior=prior)
    assert_allclose(fit.weights, prior)
    assert not np.shares_memory(fit.weights, prior)


@pytest.mark.parametrize("name", SMOOTH)
@pytest.mark.parametrize("n", [4, 40], ids=["dense", "sparse"])
def test_wide_codes_are_never_factorised_by_columns(name, n, rng):
    codes, y, prior = draw(name, n, 3000, rng)
    basis = np.linalg.qr(codes.T)[0]  # the weights leave the prior only along the rows
    narrow = lcc.fit_ridge(codes @ basis, y, name, 0.5, prior=prior @ basis).weights
    with mock.patch("scipy.linalg.cho_factor", wraps=scipy.linalg.cho_factor) as factor:
        wide = lcc.fit_ridge(codes, y, name, 0.5, prior=prior).weights
    assert all(len(call.args[0]) <= n for call in factor.mock_calls)
    assert_allclose(wide, prior + basis @ (narrow - prior @ basis), atol=1e-8)


@pytest.mark.parametrize("scale", [1e-8, 1e8])
@pytest.mark.parametrize("shape", [(30, 5), (8, 12)])
@pytest.mark.parametrize("name", [name for name in LOSSES if name != "tube"])
def test_the_units_do_not_matter(name, shape, scale, rng):
    (codes, y, prior), loss = draw(name, *shape, rng), LOSSES[name][0]
    w = lcc.fit_ridge(codes, y, loss, 0.1, prior=prior).weights
    fit = lcc.fit_ridge(codes * scale, y, loss, 0.1 * scale**2, prior=prior / scale)
    assert_allclose(fit.weights * scale, w, atol=1e-9)
    if degree := {"absolute": 1, "median": 1, "quantile": 1, "squared": 2}.get(name):
        fit = lcc.fit_ridge(
            codes, y * scale, loss, 0.1 * scale ** (degree - 2), prior=prior * scale
        )
        assert_allclose(fit.weights / scale, w, atol=1e-9)


def test_the_gap_of_an_expression_holds_for_tiny_labels(rng):
    codes, y, _ = draw("absolute", 30, 5, rng)
    best = lcc.fit_ridge(codes, y * 1e-8, "absolute", 1e7)
    with pytest.warns(UserWarning, match="not certified"):
        fit = lcc.fit_ridge(codes, y * 1e-8, lcc.ConvexLoss(LOSSES["absolute"][1]), 1e7)
    assert np.linalg.norm(fit.weights - best.weights) <= fit.radius + best.radius


@pytest.mark.parametrize("function", [lcc.fit_ridge, lcc.leave_one_out])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [0, 1, 1]}, "±1"),
        ({"y": [0, 1, 1], "loss": "logistic"}, "±1"),
        ({"y": [1, 1]}, "^y must have 3"),
        ({"y": [1, 1, np.nan]}, "^y must be finite"),
        ({"lam": 0}, "^lam must be positive"),
        ({"lam": -1}, "^lam must be positive"),
        ({"prior": [1]}, "^prior must have 2"),
        ({"loss": "hinged"}, "^loss must be .* hinge"),
    ],
)
def test_bad_input(function, change, message):
    with pytest.raises(ValueError, match=message):
        function(**{"codes": SEPARABLE[0], "y": SEPARABLE[1], "loss": "hinge", "lam": 1} | change)


def test_a_solver_that_fails(monkeypatch):
    cramped = lcc.ConvexLoss(lambda p, y: cp.inv_pos(p - y))  # its values are no help at z = 0
    solve = "cvxpy.reductions.solvers.solving_chain.SolvingChain.solve_via_data"
    with (
        mock.patch(solve, side_effect=cp.SolverError("broken")),
        pytest.raises(RuntimeError, match=r"^the solver failed.*broken"),
    ):
        lcc.fit_ridge(*SEPARABLE, cramped, 1)
    monkeypatch.setattr(modelled, "TOLERANCES", {"max_iter": 1})
    with pytest.raises(RuntimeError, match=r"^the solver failed.*user_limit"):
        lcc.fit_ridge(*SEPARABLE, cramped, 1)


def test_a_written_loss_is_fitted_from_its_values_when_the_solver_fails(rng, monkeypatch):
    codes, y, prior = draw("tube", 30, 4, rng)
    best = oracle("tube", codes, y, 1, prior)
    monkeypatch.setattr(modelled, "TOLERANCES", {"max_iter": 1})
    fit = lcc.fit_ridge(codes, y, LOSSES["tube"][0], 1, prior=prior)
    assert np.linalg.norm(fit.weights - best) <= fit.radius < 0.01


LARGE = """
import numpy as np, lcc_lib as lcc
rng = np.random.default_rng(0)
X = rng.random((10**5, 2))
codes = lcc.neighbor_codes(X, rng.random((1000, 2)), 5)
y = np.sign(np.sin(9 * X[:, 0]) + rng.normal(size=len(X)))
assert lcc.fit_ridge(codes, y, "logistic", 1e-5).radius < 1e-6
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_large_fit_stays_sparse():
    peak = 1024 * int(subprocess.check_output([sys.executable, "-c", LARGE]))
    assert peak < 8 * 10**5 * 1000 < 2**30  # less than the dense codes alone

"""Outliers, mixed scales and tiny penalties get the right fit, or a warning and a true radius."""

import copy
import pickle
import threading
import warnings
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning.cases import LOSSES, draw, objective, oracle
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import brentq

import lcc_lib as lcc

pytestmark = pytest.mark.filterwarnings("error")
WRITTEN_ABSOLUTE = lcc.ConvexLoss(lambda p, y: cp.abs(p - y))
ROBUST = ["absolute", "huber", "quantile"]


@pytest.mark.parametrize("outlier", [1e6, 1e12, 1e100])
@pytest.mark.parametrize("lam", [1e-3, 1e-8])
def test_one_wild_label_leaves_the_median(outlier, lam):
    codes, y = np.ones((5, 1)), [1, 2, 3, 4, outlier]
    assert_allclose(lcc.fit_ridge(codes, y, "absolute", lam).weights, [3])
    assert_allclose(lcc.leave_one_out(codes, y, "absolute", 1e-3), [3, 3, 2, 2, 2])


@pytest.mark.parametrize("name", ROBUST)
@settings(max_examples=10)
@given(seed=st.integers(0, 999), digits=st.integers(5, 99), lam=st.sampled_from([1e-3, 1]))
def test_a_far_label_pulls_no_harder_for_its_distance(name, seed, digits, lam):
    codes, y, prior = draw(name, 20, 4, np.random.default_rng(seed))
    near, far = (
        lcc.fit_ridge(codes, [size, -size, *y[2:]], LOSSES[name][0], lam, prior=prior)
        for size in (1e4, 10.0**digits)
    )
    assert_allclose(far.weights, near.weights, atol=1e-8)


@pytest.mark.parametrize("name", ["absolute", "huber"])
def test_a_fit_that_follows_labels_of_two_sizes(name):
    codes = np.repeat(np.eye(2), [5, 3], axis=0)
    y = [1, 2, 3, 4, 5, 1e9 - 1, 1e9, 1e9 + 1]
    with warnings.catch_warnings(action="ignore"):  # at this λ, rounding alone gives a wide radius
        fit = lcc.fit_ridge(codes, y, name, 1e-16)
    assert_allclose(fit.weights, [3, 1e9], rtol=1e-12)


def exact_gap(row, label, lam, w):
    """For the absolute loss on one example, whose minimiser is a multiple of its code."""
    row, w = ([Fraction(entry) for entry in vector] for vector in (row, w))
    label, lam, square = Fraction(label), Fraction(lam), sum(entry**2 for entry in row)
    multiple = min(label / square, 1 / (2 * lam))

    def objective(w):
        miss = sum(a * b for a, b in zip(row, w, strict=True)) - label
        return abs(miss) + lam * sum(entry**2 for entry in w)

    return objective(w) - objective([multiple * entry for entry in row])


def assert_true_certificate(row, label, loss, lam):
    with warnings.catch_warnings(record=True, action="always") as caught:
        fit = lcc.fit_ridge([row], [label], loss, lam)
    best = np.multiply(row, min(label / np.dot(row, row), 1 / (2 * lam)))
    assert exact_gap(row, label, lam, fit.weights) <= fit.gap
    assert np.linalg.norm(fit.weights - best) <= fit.radius
    assert caught or np.linalg.norm(fit.weights - best) <= 1e-3 * label / max(row)


@pytest.mark.parametrize("loss", ["absolute", WRITTEN_ABSOLUTE], ids=["named", "written"])
@pytest.mark.parametrize(("row", "label"), [([1, 2, 3], 1e6), ([3], 1e8)])
def test_the_gap_counts_rounding_and_distrusts_the_solver(loss, row, label):
    assert_true_certificate(row, label, loss, 1e-12)


@pytest.mark.parametrize("loss", ["absolute", WRITTEN_ABSOLUTE], ids=["named", "written"])
@settings(max_examples=25)
@given(seed=st.integers(0, 999))
def test_the_gap_is_true_at_mixed_scales(loss, seed):
    rng = np.random.default_rng(seed)
    row, label, lam = (10 ** rng.uniform(*powers) for powers in [(-3, 3, 3), (-6, 6), (-10, 2)])
    assert_true_certificate(row, label, loss, lam)


@settings(max_examples=25)
@given(seed=st.integers(0, 999))
def test_the_radius_of_a_smooth_fit_is_true_at_mixed_scales(seed):
    rng = np.random.default_rng(seed)
    codes = rng.normal(size=(6, 1)) * 10 ** rng.uniform(-4, 4, (6, 1))
    y, lam = rng.normal(size=6) * 10 ** rng.uniform(-8, 8, 6), 10 ** rng.uniform(-12, 2)
    with warnings.catch_warnings(action="ignore"):
        fit = lcc.fit_ridge(codes, y, "squared", lam)
    g, y = (np.array([Fraction(entry) for entry in array.flat]) for array in (codes, y))
    best = (g @ y) / (g @ g + 6 * Fraction(lam))
    assert abs(Fraction(fit.weights[0]) - best) <= fit.radius


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_labels_whose_squares_underflow_are_refused(loss):
    with pytest.raises(ValueError, match=r"^y must be rescaled.*1e-150"):
        lcc.fit_ridge([[1]], [1e-170], loss, 1)
    with pytest.raises(ValueError, match=r"^codes must be rescaled"):
        lcc.fit_ridge([[1e-170]], [1], loss, 1)
    assert_allclose(lcc.fit_ridge([[1]], [2e-140], "squared", 1).weights, [1e-140])


def test_masked_labels_are_refused():
    with pytest.raises(ValueError, match=r"^y has masked"):
        lcc.fit_ridge(np.ones((4, 1)), np.ma.masked_equal([1, 2, -9999, 3.0], -9999), "huber", 1)


@pytest.mark.parametrize("name", LOSSES)
def test_a_weight_counts_as_so_many_copies(name, rng):
    (codes, y, prior), counts = draw(name, 12, 3, rng), np.arange(12) % 4
    loss, rows = LOSSES[name][0], np.repeat(np.arange(12), counts)
    copied = lcc.fit_ridge(codes[rows], y[rows], loss, 0.1, prior=prior)
    fit = lcc.fit_ridge(codes, y, loss, 0.1, prior=prior, sample_weight=counts / 7)
    assert_allclose([*fit.weights, fit.objective], [*copied.weights, copied.objective], atol=1e-8)
    pull = codes.T @ (counts * fit.slopes) / counts.sum()
    assert_allclose(0.2 * (fit.weights - prior), -pull, atol=1e-8)


@pytest.mark.parametrize("weights", [[0, 0], [1, -1], [1], [1, np.nan]])
def test_bad_sample_weights(weights):
    with pytest.raises(ValueError, match=r"^sample_weight must"):
        lcc.fit_ridge([[1], [1]], [1, 2], "squared", 1, sample_weight=weights)


@pytest.mark.parametrize("function", [lcc.fit_ridge, lcc.leave_one_out])
def test_a_loss_that_has_only_values_is_pointed_to_convex_loss(function):
    class Quartic(lcc.Loss):
        def _value(self, z, y):
            return (z - y) ** 4

    class Called(lcc.Loss):
        def __call__(self, z, y):
            return (z - y) ** 4

    for kind in (Quartic, Called):
        with pytest.raises(ValueError, match=rf"{kind.__name__} .*ConvexLoss"):
            function([[1], [1]], [1, 2], kind(), 1)


@pytest.mark.parametrize("lam", [0.1, 1e-5])
@pytest.mark.parametrize("factor", [1, 1000])
def test_a_loss_whose_terms_cancel(factor, lam, rng):
    linex = lcc.ConvexLoss(lambda p, y: factor * (cp.exp(p - y) - (p - y) - 1))
    y = np.append(rng.normal(size=30) / 10, 0)
    with warnings.catch_warnings(action="ignore"):  # the radius is tested below
        fit = lcc.fit_ridge(np.ones((31, 1)), y, linex, factor * lam)
    best = brentq(lambda w: np.expm1(w - y).mean() + 2 * lam * w, -1, 1, xtol=1e-15)
    assert abs(fit.weights[0] - best) <= fit.radius
    assert fit.gap < 1e-10 * factor


@pytest.mark.parametrize("lam", [1e-3, 1e-9])
@pytest.mark.parametrize("shape", [(150, 900), (1500, 600)])
def test_large_sparse_fits_against_the_normal_equations(shape, lam, rng):
    """Between them they are solved by conjugate gradients, by rows and by columns."""
    codes = rng.normal(size=shape) * (rng.random(shape) < 0.01)
    y, n = rng.normal(size=shape[0]), shape[0]
    U, s, Vt = np.linalg.svd(codes, full_matrices=False)
    best = Vt.T @ (s / (s**2 + n * lam) * (U.T @ y))
    assert_allclose(lcc.fit_ridge(codes, y, "squared", lam).weights, best, atol=1e-6)


@pytest.mark.parametrize("name", ["absolute", "hinge", "quantile"])
@pytest.mark.parametrize("density", [0.005, 0.06, 0.5], ids=["sparse", "filling in", "dense"])
@pytest.mark.parametrize("shape", [(200, 500), (500, 200)])
def test_large_kinked_fits_against_cvxpy(shape, density, name, rng):
    """Between them they take every way of factorising the interior-point method's systems."""
    codes, y, prior = draw(name, *shape, rng)
    codes *= rng.random(shape) < density
    fit = lcc.fit_ridge(codes, y, LOSSES[name][0], 1e-3, prior=prior)
    assert_allclose(fit.weights, oracle(name, sparse.csr_array(codes), y, 1e-3, prior), atol=1e-4)
    assert fit.radius < 1e-5


@given(seed=st.integers(0, 999), lam=st.sampled_from([1e-6, 1e-3, 1]))
def test_many_more_rows_on_their_kinks_than_there_are_weights(seed, lam):
    """Repeated rows and exact labels leave the slopes far from unique."""
    rng = np.random.default_rng(seed)
    codes, _, truth = draw("absolute", 20, 6, rng)
    codes = codes[rng.integers(20, size=150)]
    y = codes @ truth + rng.normal(size=150) * (rng.random(150) < 0.2)
    fit = lcc.fit_ridge(codes, y, "absolute", lam)
    best = oracle("absolute", codes, y, lam, 0 * truth)
    assert fit.objective <= objective("absolute", codes, y, lam, 0 * truth, best) + 1e-13
    assert fit.gap < 1e-13


@pytest.mark.parametrize("name", ["absolute", "hinge"])
@pytest.mark.parametrize("size", [1e4, 1e8])
def test_one_large_column_does_not_drown_the_others(name, size, rng):
    codes = rng.normal(size=(200, 4))
    y = codes.sum(axis=1) + rng.normal(size=200) / 10
    y, units = np.sign(y) if name == "hinge" else y, np.array([size, 1, 1, 1])
    v = cp.Variable(4)
    total = cp.sum(LOSSES[name][1](codes @ v, y)) / 200 + 1e-3 * cp.sum_squares(v / units)
    with warnings.catch_warnings(action="ignore"):  # the large column's rounding widens the radius
        fit = lcc.fit_ridge(codes * units, y, name, 1e-3)
    assert fit.objective == pytest.approx(cp.Problem(cp.Minimize(total)).solve(cp.CLARABEL), 1e-6)


def test_weights_that_fade_to_nothing(rng):
    (codes, y, _), weights = draw("absolute", 200, 4, rng), np.exp(-(np.linspace(0, 28, 200) ** 2))
    fit, cut = (
        lcc.fit_ridge(codes, y, "absolute", 0.01, sample_weight=weights * (weights > least))
        for least in (0, 1e-20)
    )
    assert_allclose(fit.weights, cut.weights, atol=1e-9)


@pytest.mark.parametrize("n", [1, 2, 5])
def test_a_domain_that_is_stated_on_a_matrix(n):
    barrier = lcc.ConvexLoss(
        lambda p, y: cp.sum(cp.inv_pos(cp.vstack([p - y + 5, y - p + 5])), axis=0)
    )
    assert_allclose(barrier([9, *[1] * (n - 1)], 1), [np.inf, *[0.4] * (n - 1)])
    fit = lcc.fit_ridge(np.ones((n, 1)), np.ones(n), barrier, 1, prior=[1])
    assert abs(fit.weights[0] - 1) <= fit.radius < 1e-3


def test_a_lambda_is_stored_and_any_expression_is_copied():
    scale = 3
    loss = pickle.loads(pickle.dumps(lcc.ConvexLoss(lambda p, y: scale * cp.abs(p - y), 3)))
    assert (loss([2], 0).item(), loss.lipschitz) == (6, 3)
    lock = threading.Lock()
    assert copy.deepcopy(lcc.ConvexLoss(lambda p, y: lock and cp.abs(p - y)))([2], 0) == 2

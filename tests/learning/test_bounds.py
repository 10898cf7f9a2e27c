from dataclasses import astuple

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learning.cases import LOSSES, draw
from numpy.testing import assert_allclose

import lcc_lib as lcc

SETTING = {"lam": 0.25, "n": 7, "values": [4, -1], "squared_norm": 5, "Q": 11}


def test_stability_constants():
    bound = lcc.stability_bound([[3, -4], [0, 2]], [-3, 0.5], lam=0.25, n=7)
    assert_allclose(bound, [150 / 7, 4 / 7])


@pytest.mark.parametrize(
    ("loss", "lam", "y", "slope"), [("absolute", 0.5, [2, 0.5], 0.5), ("hinge", 1, [1, 1], -1)]
)
def test_stability_is_attained(loss, lam, y, slope):
    codes = [[1], [1]]
    both, without = lcc.fit_ridge(codes, y, loss, lam / 2), lcc.leave_one_out(codes, y, loss, lam)
    bound = lcc.stability_bound(codes, both.slopes, lam, 1)
    assert_allclose([abs(both.weights[0] - without[1]), bound[1]], 0.5, rtol=1e-5)
    assert both.slopes[1] == pytest.approx(slope, rel=1e-5)


@settings(max_examples=15)
@given(name=st.sampled_from(list(LOSSES)), n=st.integers(1, 6), seed=st.integers(0, 999))
def test_stability_holds(name, n, seed):
    (codes, y, prior), loss = draw(name, n + 1, 3, np.random.default_rng(seed)), LOSSES[name][0]
    fit = lcc.fit_ridge(codes, y, loss, 0.3 * n / (n + 1), prior=prior)
    moves = abs(codes @ fit.weights - lcc.leave_one_out(codes, y, loss, 0.3, prior=prior))
    assert (moves <= lcc.stability_bound(codes, fit.slopes, 0.3, n) + 1e-7).all()


@pytest.mark.parametrize(
    ("loss", "options", "terms"),
    [
        (3, {}, (17 / 4, 90 / 7, 33)),
        (3, {"prior": [1, 1]}, (13 / 4, 90 / 7, 33)),
        (3, {"convex": False}, (17 / 4, 180 / 7, 33)),
        ("pinball", {}, (17 / 4, 5 / 14, 5.5)),
        (lcc.ConvexLoss(lambda p, y: cp.abs(p - y), lipschitz=2), {}, (17 / 4, 40 / 7, 22)),
    ],
)
def test_generalization_constants(loss, options, terms):
    bound = lcc.generalization_bound(loss, **SETTING, **options)
    assert_allclose([*astuple(bound), bound.total], [*terms, sum(terms)])


@pytest.mark.parametrize("loss", ["squared", lcc.Squared(), LOSSES["tube"][0]])
def test_a_loss_without_a_lipschitz_constant(loss):
    with pytest.raises(ValueError, match=r"^loss must be Lipschitz"):
        lcc.generalization_bound(loss, **SETTING)


@pytest.mark.parametrize(
    ("name", "value"),
    {"loss": 0, "lam": 0, "n": 0.5, "squared_norm": -1, "Q": -1, "prior": [1], "convex": 0}.items(),
)
def test_bad_input(name, value):
    with pytest.raises(ValueError, match=f"^{name}.* must"):
        lcc.generalization_bound(**{"loss": 1} | SETTING | {name: value})


@pytest.mark.parametrize("n", [1e6, 1e70])
def test_a_sample_size_may_be_a_float(n):
    bound = lcc.generalization_bound(3, **SETTING | {"n": n})
    assert_allclose(bound.estimation, 90 / n)
    assert_allclose(lcc.stability_bound([[3, -4]], [-3], lam=0.25, n=n), [150 / n])

"""Exact and estimated averages, against a plain loop over the signs."""

import math
import tracemalloc
from fractions import Fraction
from itertools import product
from operator import mul

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose

import lcc_lib as lcc

NAMES = lcc.rademacher_average.__globals__  # pytest may import the module again for its doctests
both_forms = pytest.mark.parametrize("absolute", [False, True])


def by_loop(values, absolute):
    rows, total = [[*map(Fraction, row)] for row in values.tolist()], 0
    for signs in product([-1, 1], repeat=(n := values.shape[1])):
        sums = [sum(map(mul, signs, row)) for row in rows]
        total += max(map(abs, sums) if absolute else sums)
    return float(total / (n * 2**n))


@both_forms
@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(-9, 9)))
def test_average_agrees_with_a_loop(absolute, values):
    average = lcc.rademacher_average(values, absolute=absolute)
    assert_allclose(average, by_loop(values, absolute), rtol=1e-13)


@both_forms
@pytest.mark.parametrize(
    ("scale", "shift"),
    [(1e-200, 0), (1e99, 0), (1, 1e15), ([1e-30, 1, 1e30, 1, 1], 0), ([[1e30], [1], [1e-30]], 0)],
)
def test_average_at_wildly_different_scales(absolute, scale, shift, rng):
    values = rng.normal(size=(3, 5)) * scale + shift
    average = lcc.rademacher_average(values, absolute=absolute)
    assert_allclose(average, by_loop(values, absolute), rtol=1e-13)


@both_forms
@pytest.mark.parametrize("shape", [(1, 1), (500, 1), (300, 4), (30, 6), (3, 9)])
def test_many_functions_and_many_blocks(absolute, shape, rng, monkeypatch):
    monkeypatch.setattr("lcc_lib._solvers.blocks.BLOCK", 25)
    monkeypatch.setitem(NAMES["mean_largest_sum"].__globals__, "BLOCK", 25)
    values = rng.normal(size=shape)
    average = lcc.rademacher_average(values, absolute=absolute)
    assert_allclose(average, by_loop(values, absolute), rtol=1e-13)


def test_the_constant_function():
    assert lcc.rademacher_average([[1] * 4], absolute=True) == 3 / 8
    assert lcc.rademacher_average([[1] * 4], absolute=False) == 0


@both_forms
@pytest.mark.parametrize("shape", [(2, 25), (2**14, 12)])
def test_memory_is_a_few_blocks(absolute, shape, rng):
    values = rng.normal(size=shape)
    tracemalloc.start()
    try:
        lcc.rademacher_average(values, absolute=absolute)
        lcc.estimate_rademacher(values, absolute=absolute, draws=2000, rng=rng)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 64 * 2**20  # all the signed sums would take 512 MiB


@both_forms
@pytest.mark.parametrize(("count", "n"), [(128, 30), (2**12, 25)])
def test_past_the_limit_is_refused_before_any_work(absolute, count, n, monkeypatch):
    def start(*_):
        raise InterruptedError

    monkeypatch.setitem(NAMES, "mean_largest_sum", start)
    with pytest.raises(InterruptedError):
        lcc.rademacher_average(np.ones((count, n)), absolute=absolute)
    for shape in [(count + 1, n), (1, 31), (1, 10**5)]:
        with pytest.raises(ValueError, match=r"limit.*30 points.*2\^37.*estimate_rademacher"):
            lcc.rademacher_average(np.ones(shape), absolute=absolute)


@both_forms
def test_estimate_is_within_its_margin(absolute, rng, monkeypatch):
    monkeypatch.setitem(NAMES, "BLOCK", 5000)  # the last block is short
    values = rng.random((4, 7))
    estimate, again = (
        lcc.estimate_rademacher(values, absolute=absolute, draws=10**5, rng=1) for _ in range(2)
    )
    assert estimate == again
    assert abs(estimate.mean - by_loop(values, absolute)) < estimate.margin < 0.01


@pytest.mark.parametrize("scale", [1, 1e-200, 1e99])
def test_stderr_and_margin(scale, rng):
    values = scale * np.array([[3, 0], [0, -4]])
    estimate = lcc.estimate_rademacher(values, absolute=False, draws=50, rng=rng)
    assert_allclose(estimate.margin, scale * 2.5 * math.sqrt(2 * math.log(2e6) / 50), rtol=1e-13)
    coin = lcc.estimate_rademacher([[scale]], absolute=False, draws=50, rng=rng)
    assert_allclose(coin.stderr, scale * math.sqrt((1 - (coin.mean / scale) ** 2) / 49), rtol=1e-13)


def test_estimate_for_the_zero_function(rng):
    estimate = lcc.estimate_rademacher([[0, 0]], absolute=True, draws=2, rng=rng)
    assert estimate == lcc.RademacherEstimate(0, 0, 0)


def test_a_contraction_can_raise_the_two_sided_average():
    values = np.array([[1, -1, 0], [0, 1, -1], [-1, 0, 1]])
    before, after = (lcc.rademacher_average(v, absolute=True) for v in (values, abs(values)))
    assert_allclose(after / before, 4 / 3, rtol=1e-13)

import os
import subprocess
import sys

import numpy as np
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binom

from lcc_lib import Estimate, replicate, seeded_rng


@pytest.mark.parametrize(("text", "seed"), [(None, 0), ("", 0), ("7", 7)])
def test_the_environment_sets_the_seed(text, seed, monkeypatch):
    monkeypatch.delenv("LCC_SEED", raising=False)
    if text is not None:
        monkeypatch.setenv("LCC_SEED", text)
    assert seeded_rng().random() == np.random.default_rng(seed).random()


@pytest.mark.parametrize("text", ["-1", "1.5", "seven"])
def test_bad_seed(text, monkeypatch):
    monkeypatch.setenv("LCC_SEED", text)
    with pytest.raises(ValueError, match=r"^LCC_SEED must"):
        seeded_rng()


def test_replications_differ_but_do_not_depend_on_the_workers():
    def trial(rng):
        return rng.random(), os.getpid()

    rng = np.random.default_rng(3)
    alone, later = replicate(trial, 6, rng), replicate(trial, 6, rng)
    with parallel_config("loky", n_jobs=2):
        shared = replicate(trial, 6, np.random.default_rng(3))
    assert os.getpid() not in shared[:, 1]
    assert_array_equal(shared[:, 0], alone[:, 0])
    assert len({*alone[:, 0], *later[:, 0]}) == 12


def test_estimate_reference_values():
    values = np.array([[2.0, 1], [5, 4], [17, 4]])
    estimate = Estimate(values)
    values[:] = 0
    assert_allclose(estimate.mean, [8, 3])
    assert_allclose(estimate.stderr, [21**0.5, 1])
    assert_allclose(estimate.lower(1), [1.04, 1])
    assert_allclose(estimate.upper([18, 5]), [18 - 208 ** (1 / 3) / 100, 5 - 4 ** (1 / 3) / 100])


def test_the_bounds_are_wrong_no_more_often_than_stated(rng, monkeypatch):
    monkeypatch.setattr("lcc_lib.simulate.FALSE_ALARM", 0.3)
    estimate = Estimate(rng.random((2, 10**4)) < 0.52)
    assert 0.25 < np.mean(estimate.lower() > 0.52) < 0.3  # 0.52², so nearly sharp
    assert 0.2 < np.mean(estimate.upper(1) < 0.52) < 0.3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Estimate([1]), "at least two"),
        (lambda: Estimate([1, np.nan]), "finite"),
        (lambda: Estimate([1, -1]).lower(), "below floor"),
        (lambda: Estimate([1, 3]).upper(2), "above ceiling"),
        (lambda: Estimate([1, 3]).lower([0, 2]), "^floor has shape"),
        (lambda: Estimate([1, 3]).upper([2, 4]), "^ceiling has shape"),
        (lambda: replicate(float, 0, seeded_rng()), "^repeats must"),
        (lambda: replicate(float, 2, None), "^rng must"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


# tqdm reads the environment on import, so this needs a new process. Its clock is a counter.
RUNS = """
import itertools, tqdm.std, lcc_lib as lcc
tqdm.std.time = lambda: 0
lcc.expectation(sum, [0.5, 0.5], 5)
tqdm.std.time = itertools.count().__next__
lcc.replicate(lambda rng: 0, 9, 0)
lcc.leave_one_out([[1]] * 600, [1] * 600, "squared", 1)
"""


@pytest.mark.parametrize("hidden", [False, True])
def test_only_long_runs_show_progress(hidden, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    if hidden:
        monkeypatch.setenv("TQDM_DISABLE", "1")
    shown = subprocess.run([sys.executable, "-c", RUNS], capture_output=True, check=True).stderr
    assert b"samples" not in shown
    assert [b"replications" in shown, b"blocks of rows" in shown] == [not hidden] * 2


def test_an_interval_is_tight_with_many_replications():
    rng = np.random.default_rng(0)
    low, high = Estimate(rng.uniform(size=10**5) < 0.3).interval(0, 1)
    assert 0.29 < low < 0.3 < high < 0.31
    low, high = Estimate(rng.exponential(size=10**5)).interval(0, np.inf)
    assert 0.97 < low < 1
    assert high == np.inf


@pytest.mark.parametrize("n", [2, 7, 60])
def test_an_interval_misses_a_coin_at_most_once_in_a_million(n):
    heads = np.arange(n + 1)
    low, high = Estimate(np.arange(n)[:, None] < heads).interval(0, 1)
    # A miss is likeliest when the truth lies just outside one of the intervals.
    for p in np.concatenate([low * (1 - 1e-9), high + 1e-9]).clip(0, 1):
        assert binom.pmf(heads, n, p)[(p < low) | (p > high)].sum() <= 1e-6


def test_an_interval_takes_limits_for_each_column():
    values = np.random.default_rng(0).uniform(size=200)
    low, high = Estimate(values).interval(0, 1)
    both = Estimate(np.column_stack([values, 5 - 3 * values, values]))
    lows, highs = both.interval([0, 2, -np.inf], [1, 5, 1])
    assert lows == pytest.approx([low, 5 - 3 * high, -np.inf])
    assert highs == pytest.approx([high, 5 - 3 * low, high])


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ((1.5, 3), "below floor"),
        ((0, 1.5), "above ceiling"),
        ((np.inf, np.inf), "^floor must be finite"),
        ((0, np.nan), "^ceiling must be finite"),
        (([0, 0], 3), "^floor has shape"),
    ],
)
def test_an_interval_refuses_false_limits(limits, message):
    with pytest.raises(ValueError, match=message):
        Estimate([1, 2]).interval(*limits)


def test_named_streams_differ_from_each_other_and_follow_the_seed(monkeypatch):
    def draws():
        streams = [seeded_rng(name) for name in ["", "a", "aa", "b", "\0"]]
        spawned = [child for stream in streams for child in stream.spawn(100)]
        return [stream.random() for stream in [*streams, *spawned]]

    monkeypatch.setenv("LCC_SEED", "0")
    first = draws()
    assert draws() == first
    monkeypatch.setenv("LCC_SEED", "1")
    assert len({*first, *draws()}) == 2 * len(first)


def test_a_number_is_not_a_name():
    with pytest.raises(ValueError, match="LCC_SEED"):
        seeded_rng(3)


def test_masked_values_and_limits_are_refused():
    masked = np.ma.masked_equal([1, -9999.0], -9999)
    estimate = Estimate(np.ones((3, 2)))
    for call in (
        Estimate,
        estimate.lower,
        lambda floor: estimate.interval(floor, 2),
        lambda result: replicate(lambda rng: result, 2, 0),
    ):
        with pytest.raises(ValueError, match="has masked entries"):
            call(masked)


def test_each_column_of_an_estimate_has_its_own_scale(rng):
    values, scales = rng.uniform(size=200), np.array([1e-170, 1e-160, 1, 1e90])
    plain, scaled = Estimate(values), Estimate(np.outer(values, scales))
    assert_allclose(scaled.stderr, values.std(ddof=1) / 200**0.5 * scales)
    assert_allclose(scaled.lower(), plain.lower() * scales)
    assert_allclose(scaled.upper(scales), plain.upper(1) * scales)
    assert_allclose(scaled.interval(0, scales), np.outer(plain.interval(0, 1), scales))

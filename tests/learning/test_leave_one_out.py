import numpy as np
import pytest
from learning.cases import LOSSES, SMOOTH, draw
from numpy.testing import assert_allclose

import lcc_lib as lcc
from lcc_lib._solvers.ridge import chords, newton, problem
from lcc_lib.learning import leave_one_out

pytestmark = pytest.mark.filterwarnings("error:the weights are not certified")


def compare(name, shape, lam, rng):
    (codes, y, prior), loss = draw(name, *shape, rng), LOSSES[name][0]
    for array in (codes, y, prior):
        array.flags.writeable = False
    fits = (
        lcc.fit_ridge(np.delete(codes, k, 0), np.delete(y, k), loss, lam, prior=prior)
        for k in range(len(y))
    )
    expected = [row @ fit.weights for row, fit in zip(codes, fits, strict=True)]
    assert_allclose(lcc.leave_one_out(codes, y, loss, lam, prior=prior), expected, atol=1e-7)


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize(("shape", "lam"), [((2, 1), 1), ((9, 3), 0.1), ((5, 7), 1e-6)])
def test_against_refits(name, shape, lam, rng):
    compare(name, shape, lam, rng)


@pytest.mark.parametrize("name", SMOOTH)
def test_wide_codes_and_a_tiny_lam(name, rng):
    compare(name, (4, 2100), 0.1, rng)
    compare(name, (12, 3), 1e-10, rng)


@pytest.mark.parametrize("name", SMOOTH)
def test_smooth_losses_need_no_refits_even_in_sparse_blocks(name, rng, monkeypatch):
    monkeypatch.setattr(leave_one_out, "_refit", None)
    monkeypatch.setattr(problem, "SMALL", 0)
    monkeypatch.setattr("lcc_lib._solvers.blocks.BLOCK", 16 * 30 * 7)
    compare(name, (30, 4), 0.3, rng)


def test_an_uncertified_refit_warns(rng, monkeypatch):
    monkeypatch.setattr(newton, "STEPS", 1)
    monkeypatch.setattr(chords, "STEPS", 1)
    with pytest.warns(UserWarning, match="not certified"):
        lcc.leave_one_out(*draw("logistic", 9, 3, rng)[:2], "logistic", 0.1)


def test_one_row():
    with pytest.raises(ValueError, match="at least two rows"):
        lcc.leave_one_out([[1]], [1], "squared", 1)

"""Bad input is refused by name, and good input is left as it was."""

import math
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lcc_lib as lcc

ON_VALUES = [
    lambda values: lcc.chain_of_nets(values, 2).links(2).tolist(),
    *(
        partial(call, absolute=absolute)
        for call in (
            lcc.rademacher_average,
            lcc.finite_class_bound,
            partial(lcc.estimate_rademacher, draws=9, rng=0),
        )
        for absolute in (False, True)
    ),
]


@pytest.mark.parametrize("call", ON_VALUES)
def test_values(call, rng):
    values = rng.uniform(-1, 1, (5, 4)).astype(np.float32).astype(float)
    values.setflags(write=False)
    assert call(values) == call(values.tolist()) == call(values.astype(np.float32))
    for bad in ([], [[]], [1, 0], [[math.nan]], [[math.inf]], [[1], [1, 0]]):
        with pytest.raises(ValueError, match="values"):
            call(bad)


def test_a_chain_keeps_its_own_values():
    values = np.eye(2)
    chain = lcc.chain_of_nets(values, 1)
    values[:] = 0
    assert_array_equal(chain.approximation(1), np.eye(2))


@pytest.mark.parametrize(
    "bound", [lcc.single_scale_bound, partial(lcc.chaining_bound, absolute=True)]
)
def test_bad_covering_numbers_and_sizes(bound):
    for bad in (3, lambda t: math.nan, lambda t: -1, lambda t: None, lambda t: [1, 2], lambda t: t):
        with pytest.raises(ValueError, match="log_covering"):
            bound(bad, 100)
    for bad in (0, math.nan, math.inf):
        with pytest.raises(ValueError, match="n must"):
            bound(lambda t: 1, bad)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lcc.rademacher_average([[1]], absolute="no"), "absolute"),
        (lambda: lcc.estimate_rademacher([[1]], absolute=True, draws=1, rng=0), "draws"),
        (lambda: lcc.estimate_rademacher([[1]], absolute=True, draws=2, rng=None), "rng"),
        (lambda: lcc.contraction_bound(-1, 1, absolute=True), "average"),
        (lambda: lcc.erm_bound(1, math.inf), "lipschitz"),
        (lambda: lcc.chain_of_nets([[-1.5]], 1), "values must lie"),
        (lambda: lcc.chain_of_nets([[1]], 0), "depth"),
        (lambda: lcc.chain_of_nets([[1]], 53), "depth.*52"),
        (lambda: lcc.chain_of_nets([[1]], 1).links(0), "j must"),
        (lambda: lcc.chain_of_nets([[1]], 1).links(2), "j = 2"),
        (lambda: lcc.LinearClass(0), "d must"),
        (lambda: lcc.LinearClass(1).average(0), "n must"),
        (lambda: lcc.LinearClass(1).log_covering(0), "eps"),
        (lambda: lcc.LinearClass(17).corners(1), "d = 17.*16"),
        (lambda: lcc.LipschitzClass().corners(17), "n = 17.*16"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("call", ON_VALUES)
def test_masked_values(call):
    with pytest.raises(ValueError, match=r"^values has masked"):
        call(np.ma.masked_equal([[1, 0], [0.5, -1]], 0.5))


@pytest.mark.parametrize(
    "call",
    [
        partial(lcc.finite_class_bound, [[1]], absolute="no"),
        partial(lcc.estimate_rademacher, [[1]], absolute="no", draws=2, rng=0),
        partial(lcc.chaining_bound, lambda t: 1, 9, absolute="no"),
        partial(lcc.contraction_bound, 1, 1, absolute="no"),
        partial(lcc.chain_of_nets, [[1]], 1, exact="no"),
    ],
)
def test_a_word_is_not_a_flag(call):
    with pytest.raises(ValueError, match="must be True or False"):
        call()


@pytest.mark.parametrize(
    "average",
    [
        lcc.LinearClass(3).average,
        lcc.LipschitzClass().average,
        partial(lcc.random_class_average, 5),
    ],
)
def test_a_whole_sample_size_may_be_a_float(average):
    assert average(1e3) == average(1000)
    with pytest.raises(ValueError, match=r"^n must be an integer"):
        average(2.5)


def test_a_masked_covering_number():
    with pytest.raises(ValueError, match=r"^log_covering.* has masked"):
        lcc.single_scale_bound(lambda t: np.ma.log(0.0), 100)


@pytest.mark.parametrize("exact", [False, True])
def test_a_chain_of_tiny_values(exact):
    chain = lcc.chain_of_nets([[1e-170, 0], [0, 3e-170], [1, 1]], 52, exact=exact)
    assert [len(net) for net in chain.nets.values()] == [2] * 52
    assert_array_equal(chain.nearest[52] == 2, [False, False, True])

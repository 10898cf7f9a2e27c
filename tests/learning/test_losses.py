import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lcc_lib as lcc


@pytest.mark.parametrize(
    ("loss", "expected", "B"),
    [
        (lcc.Absolute(), [1001, 0.5, 2], 1),
        (lcc.Hinge(), [1001, 0.5, 0], 1),
        (lcc.Huber(), [1000.5, 0.125, 1.5], 1),
        (lcc.Logistic(), [1000, np.log1p(np.exp(-0.5)), np.log1p(np.exp(-3))], 1),
        (lcc.Pinball(0.25), [250.25, 0.125, 1.5], 0.75),
        (lcc.Pinball(1), [1001, 0.5, 0], 1),
        (lcc.Squared(), [1001**2, 0.25, 4], None),
        (lcc.ConvexLoss(lambda p, y: 3 * cp.abs(p - y), lipschitz=3), [3003, 1.5, 6], 3),
    ],
)
def test_values_and_lipschitz_constants(loss, expected, B):
    assert_allclose(loss([[-1000, 0.5, 3]], 1), [expected])
    assert loss.lipschitz == B
    with pytest.raises(ValueError, match=r"^predictions has shape"):
        loss([1, 1], [[1], [1]])


@pytest.mark.parametrize("tau", [-0.1, 1.1, np.nan, "half"])
def test_bad_tau(tau):
    with pytest.raises(ValueError, match=r"^tau must"):
        lcc.Pinball(tau)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (lambda p, y: -cp.abs(p - y), "must be convex"),
        (lambda p, y: cp.sum_squares(p - y), "one entry for each"),
        (lambda p, y: y, "must be a cvxpy expression"),
        (lambda p, y: cp.abs(p - cp.Variable(2)), "no cvxpy variable other"),
        ("absolute", "must be a function"),
    ],
)
def test_bad_expression(expression, message):
    with pytest.raises(ValueError, match=message):
        lcc.fit_ridge([[1], [2]], [0, 1], lcc.ConvexLoss(expression), 1)


@pytest.mark.parametrize(
    ("atom", "at_two"), [(cp.inv_pos, 0.5), (lambda p: p**3, 8), (lambda p: -cp.log(p / 2), 0)]
)
def test_the_loss_is_infinite_outside_its_domain(atom, at_two):
    assert_allclose(lcc.ConvexLoss(lambda p, y: atom(p))([-1, 2], 0), [np.inf, at_two])


def test_fits_with_a_restricted_domain():
    barrier = lcc.ConvexLoss(lambda p, y: -cp.log(p))
    assert_allclose(lcc.fit_ridge([[1]], [0], barrier, 0.125).weights, [2], rtol=1e-5)
    with pytest.raises(RuntimeError, match=r"^the solver failed"):
        lcc.fit_ridge([[1], [-1]], [0, 0], lcc.ConvexLoss(lambda p, y: (p - 1) ** 1.5), 1)
    with pytest.warns(UserWarning, match="not certified"):
        edge = lcc.fit_ridge([[1], [1]], [1, 1], lcc.ConvexLoss(lambda p, y: p**1.5 + p + 3), 1)
    assert_allclose([*edge.weights, edge.objective], [0, 3], atol=1e-9)


def test_an_expression_cannot_modify_the_labels():
    y = np.array([1.0, 2.0])
    loss = lcc.ConvexLoss(lambda p, y: cp.square(p - np.negative(y, out=y)))
    assert_allclose(lcc.fit_ridge([[1], [1]], y, loss, 0.5).weights, [-1])
    assert_array_equal(y, [1, 2])

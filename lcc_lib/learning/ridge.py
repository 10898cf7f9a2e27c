"""The estimator: a linear model on codes, pulled towards a prior."""

from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, CodesLike
from lcc_lib._solvers.conic import fit_expression, fit_kinked
from lcc_lib._solvers.newton import newton
from lcc_lib.learning._problem import Problem, RidgeFit, as_problem
from lcc_lib.learning.losses import KinkedLoss, Loss, SmoothLoss


def fit_ridge(
    codes: CodesLike, y: ArrayLike, loss: Loss | str, lam: float, *, prior: ArrayLike | None = None
) -> RidgeFit:
    """Minimise mean φ(codes @ w, y) + `lam`·‖w − `prior`‖², and certify the answer.

    `loss` is a loss object, or its name in lower case. Smooth losses use Newton's method, and the
    others cvxpy. It warns if the certificate cannot place the minimiser within a thousandth of the
    size of the weights (or labels, if larger), and raises ``RuntimeError`` if the solver fails.

    >>> fit_ridge([[1, 0]], [3], "squared", 0.5, prior=[0, 7]).weights
    array([2., 7.])
    """
    problem = as_problem(codes, y, loss, lam, prior)
    fit = solve(problem)
    problem.warn_unless_certified(fit.weights, fit.radius)
    return fit


def solve(problem: Problem, start: Array | None = None) -> RidgeFit:
    """Pass the problem to the method for its loss. Only Newton's can use a `start`."""
    if isinstance(problem.loss, SmoothLoss):
        return newton(problem, problem.prior if start is None else start)
    return fit_kinked(problem) if isinstance(problem.loss, KinkedLoss) else fit_expression(problem)

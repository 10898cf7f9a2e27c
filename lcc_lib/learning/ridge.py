"""The estimator: a linear model on codes, pulled towards a prior."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import CodesLike, as_sample_weight
from lcc_lib._solvers.ridge.solve import solve
from lcc_lib.learning._problem import RidgeFit, as_problem, warn_unless_certified
from lcc_lib.learning.losses import Loss


def fit_ridge(
    codes: CodesLike,
    y: ArrayLike,
    loss: Loss | str,
    lam: float,
    *,
    prior: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> RidgeFit:
    """Minimise mean φ(codes @ w, y) + `lam`·‖w − `prior`‖², and certify the answer.

    Smooth losses use Newton's method, those with a kink an interior-point method, and a
    :class:`ConvexLoss` cvxpy.

    Parameters
    ----------
    codes : array or sparse array of shape (n, K)
        The code of each example, or any other features.
    y : array of shape (n,)
        The labels.
    loss : :class:`Loss` or str
        The loss φ, or its name in lower case.
    lam : float
        The strength λ > 0 of the penalty.
    prior : array of shape (K,), optional
        The weights that the penalty favours. By default, zeros.
    sample_weight : array of shape (n,), optional
        Makes the mean a weighted one. A row of weight zero is left out, and gets the slope 0.

    Returns
    -------
    :class:`RidgeFit`
        The weights and their certificate.

    Raises
    ------
    ValueError
        If the loss needs the labels ±1 and `y` holds another, or is a subclass of :class:`Loss`
        that the library cannot minimise.
    RuntimeError
        If cvxpy's solver fails.

    Warns
    -----
    UserWarning
        If the certificate cannot place the minimiser within a thousandth of the length of the
        weights, or of a typical label if that is larger.

    References
    ----------
    It is the ridge fit of :prf:ref:`def-ridge`.

    Examples
    --------
    >>> fit_ridge([[1, 0]], [3], "squared", 0.5, prior=[0, 7]).weights
    array([2., 7.])
    """
    problem = as_problem(codes, y, loss, lam, prior)
    slopes, rows = np.zeros(len(problem.y)), np.arange(len(problem.y))
    if sample_weight is not None:
        weights = as_sample_weight(sample_weight, len(rows))
        rows = np.flatnonzero(weights)
        problem = replace(problem, shares=weights).on(rows)
    solution = solve(problem)
    w, radius = solution.weights, problem.radius(solution.gap)
    warn_unless_certified(problem, float(np.linalg.norm(w)), radius)
    slopes[rows] = solution.slopes
    return RidgeFit(w, solution.objective, solution.gap, slopes, radius)

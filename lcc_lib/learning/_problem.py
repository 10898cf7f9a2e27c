"""The ridge problem as a caller states it, and the answer as a caller gets it."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, CodesLike, as_codes, as_positive, as_vector, refuse_tiny
from lcc_lib._solvers.ridge.problem import Problem, dense_if_small, typical
from lcc_lib.learning.losses import Loss, as_loss

CERTIFIED = 1e-3  # the largest radius that passes in silence, relative to the problem's scale


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """What :func:`fit_ridge` returns: the weights, and a certificate that they are nearly optimal.

    Attributes
    ----------
    weights : array of shape (K,)
        The fitted coefficients w.
    objective : float
        The objective at ``weights``.
    gap : float
        A bound on the excess of that objective over the minimum. It allows for rounding.
    slopes : array of shape (n,)
        Subgradients sᵢ of the loss with 2λ(w − prior) = −mean(sᵢ·codeᵢ), both up to the gap.
    radius : float
        √(gap/λ), a bound on the distance from ``weights`` to the minimiser.

    References
    ----------
    :prf:ref:`lem-certificate` gives the slopes, and turns the gap into a radius.

    Examples
    --------
    >>> from lcc_lib import fit_ridge
    >>> fit = fit_ridge([[1]], [2], "absolute", lam=0.5)
    >>> fit.weights, fit.slopes, fit.radius < 1e-12
    (array([1.]), array([-1.]), True)
    """

    weights: Array
    objective: float
    gap: float
    slopes: Array
    radius: float


def as_problem(
    codes: CodesLike, y: ArrayLike, loss: Loss | str, lam: float, prior: ArrayLike | None
) -> Problem[Loss]:
    matrix, loss = as_codes(codes), as_loss(loss)
    n, width = matrix.shape
    y = loss.labels(as_vector(y, "y", n))
    prior = np.zeros(width) if prior is None else as_vector(prior, "prior", width)
    refuse_tiny("codes", matrix.data)
    refuse_tiny("y", y, prior)
    return Problem(
        codes=dense_if_small(matrix),
        y=y,
        shares=np.full(n, 1 / n),
        loss=loss,
        lam=as_positive(lam, "lam"),
        prior=prior,
    )


def warn_unless_certified(problem: Problem[Loss], length: float, radius: float) -> None:
    """An error is judged against the `length` of the weights, or what a typical label needs."""
    if radius <= CERTIFIED * max(length, float(np.linalg.norm(problem.prior))):
        return
    if not radius <= CERTIFIED * typical(problem.y) / problem.code_unit:
        warnings.warn(
            f"the weights are not certified: the minimiser may be {radius:.2g} away. "
            f"lam = {problem.lam:g} may be too small for the scale of the data",
            stacklevel=3,
        )

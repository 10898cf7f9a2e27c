"""What each row's prediction would have been, had the row not been there."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, CodesLike
from lcc_lib._solvers.blocks import each
from lcc_lib._solvers.ridge.chords import left_out_predictions
from lcc_lib._solvers.ridge.problem import Problem, is_smooth
from lcc_lib._solvers.ridge.solve import solve
from lcc_lib.learning._problem import as_problem, warn_unless_certified
from lcc_lib.learning.losses import Loss


def leave_one_out(
    codes: CodesLike, y: ArrayLike, loss: Loss | str, lam: float, *, prior: ArrayLike | None = None
) -> Array:
    """The prediction at each row of :func:`fit_ridge` on the other rows.

    The work grows as the square of the number of rows, and a loss that is not smooth costs a whole
    fit for each.

    Parameters
    ----------
    codes : array or sparse array of shape (n, K)
        The code of each example.
    y : array of shape (n,)
        The labels.
    loss : :class:`Loss` or str
        The loss, or its name in lower case.
    lam : float
        The strength λ > 0 of the penalty, in each fit to n − 1 rows.
    prior : array of shape (K,), optional
        The weights that the penalty favours. By default, zeros.

    Returns
    -------
    predictions : array of shape (n,)
        Entry k comes from the fit that lacks row k.

    Raises
    ------
    ValueError
        If there is only one row, and wherever :func:`fit_ridge` raises it.
    RuntimeError
        If cvxpy's solver fails.

    Warns
    -----
    UserWarning
        If one of the fits cannot be certified.

    References
    ----------
    :prf:ref:`lem-stability` bounds their distance from the predictions of the whole fit.

    Examples
    --------
    >>> leave_one_out([[1], [1]], [3, 6], "squared", 0.5)
    array([4., 2.])
    """
    problem = as_problem(codes, y, loss, lam, prior)
    if (n := len(problem.y)) < 2:
        raise ValueError("codes must have at least two rows, so that one can be left out")
    # The objective of the stability lemma: each of the others is this one less a term.
    whole = replace(problem, lam=problem.lam * (n - 1) / n)
    predictions, start = np.full(n, np.nan), problem.prior
    if is_smooth(whole):
        start = solve(whole).weights
        predictions = left_out_predictions(whole, start)
    if rest := np.flatnonzero(np.isnan(predictions)).tolist():
        refits = each(partial(_refit, problem, start), rest, "refits")
        predictions[rest], lengths, radii = np.transpose(refits)
        warn_unless_certified(problem, lengths.max(), radii.max())
    return predictions


def _refit(problem: Problem[Loss], start: Array, k: int) -> tuple[float, float, float]:
    """The prediction at row `k`, the length of the weights, and their radius."""
    fit = solve(problem.on(np.arange(len(problem.y)) != k), start)
    prediction = (problem.codes[[k]] @ fit.weights)[0]
    return prediction, float(np.linalg.norm(fit.weights)), problem.radius(fit.gap)

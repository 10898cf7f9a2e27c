"""Passes a ridge problem to the method for its loss."""

from lcc_lib._inputs import Array
from lcc_lib._solvers.ridge.kinked import minimise_kinked
from lcc_lib._solvers.ridge.modelled import minimise_modelled
from lcc_lib._solvers.ridge.newton import minimise_smooth
from lcc_lib._solvers.ridge.problem import (
    Convex,
    Problem,
    Solution,
    is_kinked,
    is_modelled,
    is_smooth,
)


def solve(problem: Problem[Convex], start: Array | None = None) -> Solution:
    """Only Newton's method can use a `start`."""
    if is_smooth(problem):
        return minimise_smooth(problem, problem.prior if start is None else start)
    if is_kinked(problem):
        return minimise_kinked(problem)
    if is_modelled(problem):
        return minimise_modelled(problem)
    raise ValueError(
        f"loss must be one of the library's to be fitted, and {type(problem.loss).__name__} is "
        "not; write yours as a ConvexLoss"
    )

"""One call of Clarabel, through cvxpy."""

from typing import Any

import numpy as np

TOLERANCES = {"tol_gap_abs": 1e-12, "tol_gap_rel": 1e-12, "tol_feas": 1e-11}


def minimise(objective: Any, constraint: Any) -> float:
    """The least value. The variables and the constraint's dual get theirs, however inaccurate.

    ``Problem.solve`` would warn of inaccuracy, of which the caller's certificate is a better judge.
    """
    import cvxpy as cp

    program = cp.Problem(cp.Minimize(objective), [constraint])
    try:
        data, chain, inverse = program.get_problem_data(cp.CLARABEL, solver_opts=TOLERANCES)
        solved = chain.invert(chain.solve_via_data(program, data, solver_opts=TOLERANCES), inverse)
    except cp.SolverError as error:
        raise RuntimeError(f"the solver failed; try a larger lam, or rescale: {error}") from error
    if solved.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise RuntimeError(f"the solver failed; try a larger lam, or rescale: {solved.status}")
    with np.errstate(invalid="ignore"):  # at the edge of a domain
        program.unpack(solved)
    return float(solved.opt_val)

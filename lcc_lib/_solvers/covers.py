"""A smallest cover by given sets."""

import numpy as np
import scipy

from lcc_lib._inputs import Indices


def fewest_sets(sets: list[Indices], n: int) -> Indices:
    """Which of the `sets` make a smallest cover of 0, …, n − 1, by integer programming."""
    holds = np.zeros((n, len(sets)))
    for column, members in enumerate(sets):
        holds[members, column] = 1
    solution = scipy.optimize.milp(
        np.ones(len(sets)),
        constraints=scipy.optimize.LinearConstraint(holds, lb=1),
        integrality=np.ones(len(sets)),
        bounds=(0, 1),
        options={"mip_rel_gap": 0},
    )
    if not solution.success:
        raise RuntimeError(f"the integer program for the cover failed: {solution.message}")
    return np.flatnonzero(solution.x > 0.5)

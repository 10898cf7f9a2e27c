"""Newton's method for a loss of which only values are known, by averaging it over a window.

The average of a convex loss over z ± h is convex, and its slope is a difference quotient. Nothing
here depends on the units of the loss, whereas a conic solver fails once they are far from 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lcc_lib._inputs import Array
from lcc_lib._solvers.ridge.newton import minimise_smooth
from lcc_lib._solvers.ridge.problem import Modelled, Problem, typical

WINDOWS = 8.0 ** -np.arange(1, 8)  # the values of h, relative to a typical miss of the prior
STEPS = 12  # for each of them


@dataclass(frozen=True)
class _Averaged:
    """It belongs to one vector of labels, and so ignores `y`."""

    loss: Callable[[Array], Array]
    h: float

    def _value(self, z: Array, y: Array) -> Array:
        return self.loss(z)

    def _slope(self, z: Array, y: Array) -> Array:
        rises = self.loss(z + self.h) - self.loss(z - self.h)
        if not np.isfinite(rises).all():
            raise FloatingPointError("a window leaves the domain of the loss")
        return rises / (2 * self.h)

    def _curvature(self, z: Array, y: Array) -> Array:
        """Averaged once more, since the loss may have none."""
        bends = self.loss(z + self.h) - 2 * self.loss(z) + self.loss(z - self.h)
        return bends.clip(0) / self.h**2


@np.errstate(all="raise", under="ignore")
def weights_and_slopes(problem: Problem[Modelled]) -> tuple[Array, Array]:
    """Nearly those of the minimiser. It raises ``FloatingPointError`` at the edge of a domain."""
    w, loss = problem.prior, problem.loss._at_labels(problem.y)
    for h in WINDOWS * typical(problem.y - problem.codes @ w):
        averaged = Problem(
            problem.codes, problem.y, problem.shares, _Averaged(loss, h), problem.lam, problem.prior
        )
        found = minimise_smooth(averaged, w, STEPS)
        w = found.weights
    return w, found.slopes

"""Mehrotra's interior-point method, for a ridge problem whose loss is linear on either side of 0.

The loss of a miss r is the largest value of s·r over the slopes low ≤ s ≤ high. The method moves
the weights and the slopes together, and keeps every slope strictly inside its range.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lcc_lib._inputs import SMALLEST, Array, Codes
from lcc_lib._solvers.ridge.saddle import Solver, saddle

TOLERANCE = 1e-14  # the duality gap at which to stop, relative to the loss of a miss of 1
STEPS = 100
NEARLY = 0.995  # a step goes at most this much of the way to the boundary
DAMPING = 1e-11  # keeps the linear systems regular; it shortens steps, and does not move their goal
SLIP = 1e-6  # a step may leave the linear equations this much worse
SIDES = np.array([[1.0], [-1.0]])  # the low end of a slope's range, and the high end


class _Point(NamedTuple):
    """Or a step between two. `room` and `parts` have a row for each of the `SIDES`."""

    x: Array
    slopes: Array
    room: Array  # from each slope to the ends of its range
    parts: Array  # the negative and the positive part of each miss

    def moved(self, step: "_Point", t: float) -> "_Point":
        return _Point(*(here + t * change for here, change in zip(self, step, strict=True)))

    def reach(self, step: "_Point") -> float:
        """The multiple of `step`, up to about 1, at which a positive entry would vanish."""
        return 1 / max(-(step.room / self.room).min(), -(step.parts / self.parts).min(), NEARLY)

    @property
    def gap(self) -> float:
        return float(np.vdot(self.room, self.parts))


@np.errstate(all="ignore")
def minimise(
    codes: Array | Codes, targets: Array, low: Array, high: Array, ridge: float, pull: Array
) -> tuple[Array, Array]:
    """Minimise Σ loss(codes @ x − targets) + ridge·‖x‖²/2 + pull·x. Return x and the slopes.

    The entries of `codes` and `targets` should be at most 1 in size.
    """
    transposed, half = codes.T, (high - low) / 2

    def residuals(at: _Point) -> tuple[Array, Array, float]:
        """The gradient, the misses, and how far the linear equations are from holding."""
        gradient, misses = ridge * at.x + pull + transposed @ at.slopes, codes @ at.x - targets
        unmet = abs(gradient).max() / half.sum() + abs(misses + at.parts[0] - at.parts[1]).max()
        return gradient, misses, unmet

    parts = 1 + (SIDES * targets).clip(0)
    here = _Point(np.zeros(len(pull)), low + half, np.array([half, half]), parts)
    (gradient, misses, unmet), damping = residuals(here), DAMPING
    factorise = _damped(codes, ridge, damping)
    for _ in range(STEPS):
        if here.gap <= TOLERANCE * half.sum() or damping > 1:
            break
        solve = factorise((here.parts / here.room).sum(axis=0))
        towards = _newton(here, solve, gradient, misses)

        # A step straight for the goal shows how far to trust it, and how the path bends.
        guess = towards(0)
        shrink = here.moved(guess, min(1, here.reach(guess))).gap / here.gap
        step = towards(shrink**3 * here.gap * half / (2 * half.sum()) - guess.room * guess.parts)
        ahead = here.moved(step, NEARLY * here.reach(step))
        if (found := residuals(ahead))[-1] <= unmet + SLIP:
            here, (gradient, misses, unmet) = ahead, found
        else:  # rounding has spoilt the factorisation
            factorise = _damped(codes, ridge, damping := 100 * damping)
    return here.x, here.slopes


def _damped(codes: Array | Codes, ridge: float, damping: float) -> Callable[[Array], Solver]:
    """Each column and each row is damped in its own units, so that no small one is drowned."""
    squares = codes**2
    columns = np.maximum(squares.sum(axis=0), SMALLEST**2)
    factorise, rows = saddle(codes, ridge + damping * columns), squares @ (1 / columns)
    return lambda slack: factorise(slack + damping * rows)


def _newton(
    here: _Point, solve: Solver, gradient: Array, misses: Array
) -> Callable[[Array | float], _Point]:
    """The step after which the gradient is zero, and room·parts has the given products."""

    def towards(products: Array | float) -> _Point:
        parts = products / here.room
        x, slopes = solve(-gradient, parts[1] - parts[0] - misses)
        room = SIDES * slopes
        return _Point(x, slopes, room, parts - here.parts * (1 + room / here.room))

    return towards

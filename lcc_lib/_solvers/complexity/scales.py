"""Minimise over scales, given only a function that never increases. It may jump, or blow up at 0.

Monotonicity alone brackets the function between the scales tried, so the answers are upper bounds
that come with a guaranteed distance from the infimum, as no quadrature rule's would.
"""

import math
from collections.abc import Callable
from numbers import Real

import numpy as np

from lcc_lib._inputs import Array, refuse_masked

FINEST = 1e-300
Height = Callable[[Array], Array]


class Profile:
    """What is known of log N: its ``logs`` at increasing ``scales`` from 0 to 1."""

    def __init__(self, log_covering: Callable[[float], float]) -> None:
        if not callable(log_covering):
            raise ValueError(f"log_covering must be a function of the scale, not {log_covering!r}")
        self.log_covering = log_covering
        self.scales = np.array([0.0, 1.0])
        self.logs = np.array([math.inf, self._at(1.0)])

    def _at(self, scale: float) -> float:
        given = self.log_covering(scale)
        refuse_masked(given, f"log_covering({scale:g})")
        value = np.asarray(given).tolist()
        if not (isinstance(value, Real) and float(value) >= 0):
            raise ValueError(f"log_covering({scale:g}) must be a number ≥ 0, not {value!r}")
        return float(value)

    def split(self, wanted: Array) -> bool:
        """Put a new scale inside each wanted interval that has room. Say if there was one."""
        low, high = self.scales[:-1], self.scales[1:]
        middle = np.where(low > 0, np.sqrt(low) * np.sqrt(high), high / 16)
        places = np.flatnonzero(wanted & (np.maximum(low, FINEST) < middle) & (middle < high))
        self.logs = np.insert(self.logs, places + 1, [*map(self._at, middle[places].tolist())])
        self.scales = np.insert(self.scales, places + 1, middle[places])
        if (rises := self.logs[1:] > self.logs[:-1] * (1 + 1e-12)).any():
            raise ValueError(
                f"log_covering must never increase, but does near {self.scales[1:][rises][0]:g}"
            )
        return len(places) > 0


def least_sum(profile: Profile, height: Height) -> tuple[float, float]:
    """The least ε + height(log N(ε)), within 0.001%, and its ε."""
    while True:
        scales, heights = profile.scales, height(profile.logs)
        best = 1 + int(np.argmin((scales + heights)[1:]))
        value = scales[best] + heights[best]
        if not profile.split(scales[:-1] + heights[1:] < value * (1 - 1e-5)):
            return float(value), float(scales[best])


def least_area(profile: Profile, height: Height, cap: float) -> tuple[float, float]:
    """The least cap·ε + ∫ height(log N) from ε to 1, within 0.05%, and its ε.

    It is the area under min(cap, height), since ε should stop where the height reaches the cap.
    """
    while True:
        widths = np.diff(profile.scales)
        heights = np.minimum(cap, height(profile.logs))
        area = widths @ heights[:-1]
        # On each interval the height lies between its values at the two ends.
        errors = widths * (heights[:-1] - heights[1:])
        allowed = 5e-4 * area
        if errors.sum() <= allowed or not profile.split(errors > allowed / len(errors)):
            return float(area), float(np.append(profile.scales[heights < cap], 1)[0])

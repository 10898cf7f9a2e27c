"""The empirical metrics d₁ and d₂, as norms that the nets and covers of geometry accept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array
from lcc_lib.geometry.norms import LpNorm, Norm


@dataclass(frozen=True)
class EmpiricalNorm(Norm):
    """The ℓ_p norm of a function's values, divided by their number to the given `power`.

    >>> float(D1([3, -4, 0, 0])), float(D2([3, -4, 0, 0]))
    (1.75, 2.5)
    """

    order: float
    power: float

    def __call__(self, x: ArrayLike) -> Array:
        # Dividing last keeps a distance such as 3/10 from rounding out of its closed ball.
        # So does sqrt, which is correctly rounded, as a power of ½ is not.
        length, n = LpNorm(self.order)(x), np.shape(x)[-1]
        return length / (np.sqrt(n) if self.power == 1 / 2 else n**self.power)

    def coordinates(self, x: Array) -> Array:
        return x / x.shape[-1] ** self.power

    @property
    def dual(self) -> "EmpiricalNorm":
        return EmpiricalNorm(LpNorm(self.order).dual.order, -self.power)


D1 = EmpiricalNorm(1, 1)
"""The mean absolute value of a function on a sample: d₁ of :prf:ref:`def-empirical-metrics`."""

D2 = EmpiricalNorm(2, 1 / 2)
"""The root mean square of a function on a sample: d₂ of :prf:ref:`def-empirical-metrics`."""

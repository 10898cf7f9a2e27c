"""What the theorems promise of a coding built on an ε-cover of an m-dimensional manifold."""

from dataclasses import dataclass
from math import sqrt

from lcc_lib._inputs import as_count, as_exponent, as_flag, as_nonnegative, as_positive


@dataclass(frozen=True)
class CodingBounds:
    """Upper bounds, at every point of the manifold, on the residual, the spread and ‖x‖²_γ."""

    residual: float
    spread: float
    squared_norm: float

    def localization(self, alpha: float, beta: float) -> float:
        """The bound on Q that follows."""
        alpha, beta = as_nonnegative(alpha, "alpha"), as_nonnegative(beta, "beta")
        return alpha * self.residual + beta * self.spread


def tangent_bounds(
    eps: float, m: int, c: float, p: float = 1, *, sharp: bool = False
) -> CodingBounds:
    """Bounds for :func:`tangent_coding`, where `c` is the curvature constant c_p.

    The spread has the constant of Yu, Zhang and Gong, or with `sharp` the best possible one.

    >>> tangent_bounds(eps=1, m=4, c=0.5, sharp=True)
    CodingBounds(residual=0.5, spread=9.0, squared_norm=10.0)
    """
    eps, m, c, p = _arguments(eps, m, c, p)
    distance = sqrt(2 + 2 / sqrt(m)) if as_flag(sharp, "sharp") else 2
    return CodingBounds(
        residual=c * eps ** (1 + p),
        spread=(1 + sqrt(m) + sqrt(m) * distance ** (1 + p)) * eps ** (1 + p),
        squared_norm=1 + (1 + sqrt(m)) ** 2,
    )


def simplex_bounds(eps: float, m: int, c: float, p: float = 1) -> CodingBounds:
    """Bounds for :func:`simplex_coding`, where `c` is the curvature constant c_p."""
    eps, m, c, p = _arguments(eps, m, c, p)
    delta = min(1, c * eps**p)
    return CodingBounds(
        residual=(m + 2) * c * eps ** (1 + p),
        spread=(m + 1) * (4 + ((m + 2) * delta) ** 2) ** ((1 + p) / 2) * eps ** (1 + p),
        squared_norm=m + 1,
    )


def _arguments(eps: float, m: int, c: float, p: float) -> tuple[float, int, float, float]:
    return as_positive(eps, "eps"), as_count(m, "m"), as_nonnegative(c, "c"), as_exponent(p)

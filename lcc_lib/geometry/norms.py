"""Norms. Each is an ℓ_p norm after a linear change of coordinates, so one tree searches all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import ROUNDING, Array, as_array, as_points
from lcc_lib._solvers.lengths import lengths


class Norm(ABC):
    """A norm on ℝᵈ. Called on an array, it gives the lengths along the last axis."""

    order: float

    def __call__(self, x: ArrayLike) -> Array:
        x = as_array(x, "x")
        if x.ndim == 0 or x.shape[-1] == 0:
            raise ValueError(f"x must have coordinates on its last axis, but has shape {x.shape}")
        return lengths(self.coordinates(x), self.order)

    @abstractmethod
    def coordinates(self, x: Array) -> Array:
        """The coordinates in which this is the ℓ_p norm with p = ``order``."""

    @property
    @abstractmethod
    def dual(self) -> "Norm":
        """The norm ‖a‖* = max of a·x over ‖x‖ ≤ 1."""


@dataclass(frozen=True)
class LpNorm(Norm):
    """The ℓ_p norm, for 1 ≤ p = `order` ≤ ∞.

    >>> float(LpNorm(1)([3, -4])), float(LpNorm(1).dual([3, -4]))
    (7.0, 4.0)
    """

    order: float

    def __post_init__(self) -> None:
        if not (isinstance(self.order, Real) and self.order >= 1):
            raise ValueError(f"order must be a number of at least 1, not {self.order!r}")

    def coordinates(self, x: Array) -> Array:
        return x

    @property
    def dual(self) -> "LpNorm":
        return LpNorm(np.inf if self.order == 1 else 1 / (1 - 1 / self.order))


class QuadraticNorm(Norm):
    """The A-norm √(xᵀAx), for a symmetric positive definite matrix `A`.

    >>> float(QuadraticNorm([[9, 0], [0, 4]])([1, 2]))
    5.0
    """

    order = 2

    def __init__(self, A: ArrayLike) -> None:
        A = as_points(A, "A")
        if A.shape[0] != A.shape[1]:
            raise ValueError(f"A must be square, but has shape {A.shape}")
        scales = np.sqrt(abs(A.diagonal()))
        if (abs(A - A.T) > np.sqrt(ROUNDING) * np.outer(scales, scales)).any():
            raise ValueError("A must be symmetric and positive definite, but is not symmetric")
        self.A = (A + A.T) / 2
        try:
            self._factor = np.linalg.cholesky(self.A)
        except np.linalg.LinAlgError:
            raise ValueError("A must be positive definite, but has an eigenvalue ≤ 0") from None
        # Rounding can carry a singular matrix through the factorisation.
        if np.linalg.matrix_rank(self.A / np.outer(scales, scales), hermitian=True) < len(A):
            raise ValueError("A must be positive definite, but is singular to working precision")

    def coordinates(self, x: Array) -> Array:
        if x.shape[-1] != len(self.A):
            raise ValueError(f"norm is on {len(self.A)} coordinates, but points have {x.shape[-1]}")
        return x @ self._factor

    @property
    def dual(self) -> "QuadraticNorm":
        inverse = np.linalg.inv(self._factor)
        return QuadraticNorm(inverse.T @ inverse)


EUCLIDEAN = LpNorm(2)
"""The Euclidean norm, ``LpNorm(2)``: the default wherever a norm is an argument."""


def as_norm(norm: object, *, inner_product: bool = False) -> Norm:
    """Refuse what is not a norm, or not one with an inner product where one is needed."""
    if not isinstance(norm, Norm):
        raise ValueError(f"norm must be an LpNorm or a QuadraticNorm, not {norm!r}")
    if inner_product and not (norm == EUCLIDEAN or isinstance(norm, QuadraticNorm)):
        raise ValueError(f"norm must be Euclidean or a QuadraticNorm, not {norm}")
    return norm

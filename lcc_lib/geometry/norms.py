"""Norms. Each is an ℓ_p norm after a linear change of coordinates, so one tree searches all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import ROUNDING, Array, as_array, as_points
from lcc_lib._solvers.lengths import lengths


class Norm(ABC):
    """A norm on ℝᵈ. Called on an array, it gives the lengths along the last axis.

    A subclass gives ``order``, :meth:`coordinates` and :attr:`dual`.

    Attributes
    ----------
    order : float
        The p for which this is an ℓ_p norm, after a linear change of coordinates.

    References
    ----------
    Smoothness, in :prf:ref:`def-smooth`, is measured in a norm.

    Examples
    --------
    >>> isinstance(EUCLIDEAN, Norm), float(EUCLIDEAN([3, 4]))
    (True, 5.0)
    """

    order: float

    def __call__(self, x: ArrayLike) -> Array:
        """The length of each vector.

        Parameters
        ----------
        x : array of shape (..., d)
            Vectors, along the last axis.

        Returns
        -------
        array of shape (...)
            Their lengths.
        """
        x = as_array(x, "x")
        if x.ndim == 0 or x.shape[-1] == 0:
            raise ValueError(f"x must have coordinates on its last axis, but has shape {x.shape}")
        return lengths(self.coordinates(x), self.order)

    @abstractmethod
    def coordinates(self, x: Array) -> Array:
        """The coordinates in which this is the ℓ_p norm with p = ``order``. The map is linear.

        Parameters
        ----------
        x : ndarray of shape (..., d)
            Vectors, along the last axis.

        Returns
        -------
        array of shape (..., d)
            Their new coordinates.
        """

    @property
    @abstractmethod
    def dual(self) -> "Norm":
        """The norm ‖a‖* = max of a·x over ‖x‖ ≤ 1."""


@dataclass(frozen=True)
class LpNorm(Norm):
    """The ℓ_p norm.

    Parameters
    ----------
    order : float
        The exponent p, from 1 to ``np.inf``.

    Raises
    ------
    ValueError
        If `order` is below 1.

    References
    ----------
    The constants of :prf:ref:`lem-test-functions` depend on its dual.

    Examples
    --------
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
    """The A-norm √(xᵀAx).

    Parameters
    ----------
    A : array of shape (d, d)
        A symmetric positive definite matrix.

    Attributes
    ----------
    A : array of shape (d, d)
        A copy of the matrix, made exactly symmetric.

    Raises
    ------
    ValueError
        If `A` is not square, not symmetric, or not positive definite to working precision.

    References
    ----------
    :prf:ref:`thm-manifold-coding` holds in such a norm.

    Examples
    --------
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

"""The ridge problem, what a solver may ask of its loss, and the duality gap of an answer.

For any slopes sᵢ, the objective at w exceeds its minimum by at most the mean slack of the sᵢ as
subgradients, plus ‖gradient‖²/(4λ) with the gradient formed from them. Every term of that sum is
enlarged here by a bound on its rounding error, so the gap is a true bound.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lcc_lib._inputs import ROUNDING, Array, Codes

UNDERFLOW = float(np.finfo(np.float64).smallest_normal)
SMALL = 2**14  # up to this many entries, dense arithmetic is quicker than sparse


class Convex(Protocol):
    def _value(self, z: Array, y: Array) -> Array: ...


class Smooth(Convex, Protocol):
    """It has a continuous slope, and a curvature of at most 2."""

    def _slope(self, z: Array, y: Array) -> Array: ...

    def _curvature(self, z: Array, y: Array) -> Array: ...


class Kinked(Convex, Protocol):
    """It is zero at z = y, and linear on either side."""

    def _slopes(self, y: Array) -> tuple[Array, Array]: ...


class Modelled(Convex, Protocol):
    """It is a cvxpy expression."""

    def _expression(self, z: Any, y: Array) -> Any: ...

    def _at_labels(self, y: Array) -> Callable[[Array], Array]: ...


Loss = TypeVar("Loss", bound=Convex, covariant=True)


@dataclass(frozen=True, eq=False)
class Solution:
    weights: Array
    slopes: Array
    objective: float
    gap: float


@dataclass(frozen=True, eq=False)
class Problem(Generic[Loss]):
    """Minimise Σ shares·φ(codes @ w, y) + lam·‖w − prior‖². The shares are positive, with sum 1."""

    codes: Array | Codes
    y: Array
    shares: Array
    loss: Loss
    lam: float
    prior: Array

    def on(self, rows: ArrayLike) -> Self:
        picked = np.asarray(rows)
        shares = self.shares[picked] / self.shares[picked].sum()
        return replace(self, codes=self.codes[picked], y=self.y[picked], shares=shares)

    @cached_property
    def sizes(self) -> Array | Codes:
        codes = self.codes
        if isinstance(codes, np.ndarray):
            return abs(codes)
        # abs(codes) would copy the indices too.
        return sparse.csr_array((abs(codes.data), codes.indices, codes.indptr), codes.shape)

    @cached_property
    def code_unit(self) -> float:
        return float(self.sizes.max()) or 1

    @cached_property
    def squared_norms(self) -> Array:
        return (self.codes**2).sum(axis=1)

    def objective(self, w: Array) -> float:
        losses = self.loss._value(self.codes @ w, self.y)
        return float(self.shares @ losses + self.lam * np.sum((w - self.prior) ** 2))

    def gradient(self, w: Array, slopes: Array) -> Array:
        return self._transposed @ (self.shares * slopes) + 2 * self.lam * (w - self.prior)

    def radius(self, gap: float) -> float:
        return float(np.sqrt(gap) / np.sqrt(self.lam))

    def prediction_error(self, w: Array) -> Array:
        """The most by which rounding can change each entry of ``codes @ w``."""
        return self._terms[1] * ROUNDING * (self.sizes @ abs(w))

    def gradient_error(self, w: Array, slopes: Array, slope_error: Array | float = 0) -> float:
        """The most by which rounding, and an error in each slope, can move the gradient."""
        errors = (self._terms[0] + 4) * ROUNDING * abs(slopes) + slope_error
        in_penalty = 4 * ROUNDING * self.lam * abs(w - self.prior)
        return float(np.linalg.norm(self.sizes.T @ (self.shares * errors) + in_penalty))

    def certify(
        self, w: Array, slopes: Array, slacks: Array, slope_error: Array | float = 0
    ) -> Solution:
        """Within `slope_error` of each slope is one that fails as a subgradient by its slack."""
        size = np.linalg.norm(self.gradient(w, slopes))
        size += self.gradient_error(w, slopes, slope_error)
        with np.errstate(over="ignore"):
            gap = self.shares @ slacks + size**2 / (4 * self.lam)
        gap += self.lam * (8 * ROUNDING) ** 2 * (w @ w)  # so that the radius is a usable tolerance
        return Solution(w, slopes, self.objective(w), float(gap * (1 + 1e-6) + UNDERFLOW))

    @cached_property
    def _transposed(self) -> Any:
        return self.codes.T

    @cached_property
    def _terms(self) -> tuple[int, int]:
        """The most terms in a sum down a column, and in one along a row."""
        if isinstance(self.codes, np.ndarray):
            return int((self.codes != 0).sum(axis=0).max()), self.codes.shape[1]
        return np.bincount(self.codes.indices).max(initial=0), np.diff(self.codes.indptr).max()


def dense_if_small(codes: Codes) -> Array | Codes:
    return codes.toarray() if codes.shape[0] * codes.shape[1] <= SMALL else codes


def is_smooth(problem: Problem[Convex]) -> TypeGuard[Problem[Smooth]]:
    return hasattr(problem.loss, "_curvature")


def is_kinked(problem: Problem[Convex]) -> TypeGuard[Problem[Kinked]]:
    return hasattr(problem.loss, "_slopes")


def is_modelled(problem: Problem[Convex]) -> TypeGuard[Problem[Modelled]]:
    return hasattr(problem.loss, "_expression")


def typical(values: Array) -> float:
    """The lower median of the sizes that are not zero, which no outlier can move far."""
    sizes = abs(values[values != 0])
    return float(np.partition(sizes, middle := (len(sizes) - 1) // 2)[middle]) if len(sizes) else 1

"""Test functions whose smoothness constants are known by proof."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import (
    Array,
    as_exponent,
    as_nonnegative,
    as_number,
    as_points,
    as_positive,
    as_vector,
)
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, as_norm


@dataclass(frozen=True)
class SmoothFunction:
    """An (`alpha`, `beta`, `p`)-smooth function, called on points in rows."""

    value: Callable[[Array], Array]
    gradient: Callable[[Array], Array]
    alpha: float
    beta: float
    p: float

    def __post_init__(self) -> None:
        as_nonnegative(self.alpha, "alpha")
        as_nonnegative(self.beta, "beta")
        as_exponent(self.p)

    def __call__(self, X: ArrayLike) -> Array:
        return self.value(as_points(X, "X"))

    def with_exponent(self, p: float) -> "SmoothFunction":
        """The same function, with the constants that follow for a smaller exponent."""
        if (share := as_exponent(p) / self.p) > 1:
            raise ValueError(f"p can only be lowered, but {p} is above {self.p}")
        return replace(self, beta=(2 * self.alpha) ** (1 - share) * self.beta**share, p=p)


def linear_function(a: ArrayLike, *, norm: Norm = EUCLIDEAN) -> SmoothFunction:
    """The function a·x."""
    return _ridge(a, norm, lambda t: t, np.ones_like, beta=0, p=1)


def sine_wave(a: ArrayLike, *, phase: float = 0, norm: Norm = EUCLIDEAN) -> SmoothFunction:
    """The function sin(a·x + phase).

    >>> f = sine_wave([3, 4])
    >>> f.alpha, f.beta, f.p
    (5.0, 12.5, 1)
    """
    b = as_number(phase, "phase")
    return _ridge(a, norm, lambda t: np.sin(t + b), lambda t: np.cos(t + b), beta=1 / 2, p=1)


def crease(a: ArrayLike, p: float, *, norm: Norm = EUCLIDEAN) -> SmoothFunction:
    """The function ``|t|**(1+p) / (1+p)`` of t = a·x, continued linearly outside [−1, 1].

    It is smooth with exponent `p` and with no larger one.
    """
    p = as_exponent(p)

    def slope(t: Array) -> Array:
        return np.sign(t) * np.minimum(abs(t), 1) ** p

    def height(t: Array) -> Array:
        return np.minimum(abs(t), 1) ** (1 + p) / (1 + p) + np.maximum(abs(t) - 1, 0)

    return _ridge(a, norm, height, slope, beta=2 ** (1 - p) / (1 + p), p=p)


def bowl(radius: float) -> SmoothFunction:
    """The Euclidean ‖x‖² within `radius` of the origin, continued outside as a cone."""
    radius = as_positive(radius, "radius")

    def value(X: Array) -> Array:
        r = EUCLIDEAN(X)
        return np.where(r <= radius, r**2, radius * (2 * r - radius))

    def gradient(X: Array) -> Array:
        X = as_points(X, "X")
        return 2 * X * (radius / np.maximum(EUCLIDEAN(X), radius))[:, None]

    return SmoothFunction(value, gradient, alpha=2 * radius, beta=1, p=1)


def _ridge(
    a: ArrayLike,
    norm: Norm,
    height: Callable[[Array], Array],
    slope: Callable[[Array], Array],
    beta: float,
    p: float,
) -> SmoothFunction:
    """h(a·x), for a (1, beta, p)-smooth function h of one variable."""
    direction = as_vector(a, "a").copy()
    size = float(as_norm(norm).dual(direction))

    def along(X: Array) -> Array:
        return as_points(X, "X", len(direction)) @ direction

    return SmoothFunction(
        value=lambda X: height(along(X)),
        gradient=lambda X: np.outer(slope(along(X)), direction),
        alpha=size,
        beta=beta * size ** (1 + p),
        p=p,
    )

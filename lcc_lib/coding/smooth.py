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
    """A function with its smoothness constants. Call it on points to get its values.

    The constants are taken on trust. The arguments are kept as attributes.

    Parameters
    ----------
    value : callable
        Maps points of shape (n, d) to values of shape (n,).
    gradient : callable
        Maps points of shape (n, d) to gradients of shape (n, d).
    alpha, beta : float
        The smoothness constants, zero or more.
    p : float
        The smoothness exponent, in (0, 1].

    References
    ----------
    It is an (α, β, p)-smooth function, as in :prf:ref:`def-smooth`.

    Examples
    --------
    >>> f = SmoothFunction(lambda X: X.sum(axis=1), np.ones_like, alpha=1, beta=0, p=1)
    >>> f([[2], [3]])
    array([2., 3.])
    """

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
        """The value at each point.

        Parameters
        ----------
        X : array of shape (n, d)
            The points, one in each row.

        Returns
        -------
        array of shape (n,)
            The values.
        """
        return self.value(as_points(X, "X"))

    def with_exponent(self, p: float) -> "SmoothFunction":
        """The same function, with the constants that follow for a smaller exponent.

        Parameters
        ----------
        p : float
            The new exponent, above zero.

        Returns
        -------
        :class:`SmoothFunction`
            The function, with its constants.

        Raises
        ------
        ValueError
            If `p` is above the present exponent.

        References
        ----------
        From the exponent 1, it is the second part of :prf:ref:`lem-test-functions`.
        """
        if (share := as_exponent(p) / self.p) > 1:
            raise ValueError(f"p can only be lowered, but {p} is above {self.p}")
        return replace(self, beta=(2 * self.alpha) ** (1 - share) * self.beta**share, p=p)


def linear_function(a: ArrayLike, *, norm: Norm = EUCLIDEAN) -> SmoothFunction:
    """The function a·x, for which α is the dual norm of a, and β = 0.

    Parameters
    ----------
    a : array of shape (d,)
        The direction in which the function varies.
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    :class:`SmoothFunction`
        The function, with its constants.

    References
    ----------
    Its constants come from :prf:ref:`lem-test-functions`.

    Examples
    --------
    >>> linear_function([3, 4])([[1, 1]])
    array([7.])
    """
    return _ridge(a, norm, lambda t: t, np.ones_like, beta=0, p=1)


def sine_wave(a: ArrayLike, *, phase: float = 0, norm: Norm = EUCLIDEAN) -> SmoothFunction:
    """The function sin(a·x + phase), which is smooth with exponent 1.

    Parameters
    ----------
    a : array of shape (d,)
        The direction in which the function varies.
    phase : float, default 0
        The phase, in radians.
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    :class:`SmoothFunction`
        The function, with its constants.

    References
    ----------
    Its constants come from :prf:ref:`lem-test-functions`.

    Examples
    --------
    >>> f = sine_wave([3, 4])
    >>> f.alpha, f.beta, f.p
    (5.0, 12.5, 1)
    """
    b = as_number(phase, "phase")
    return _ridge(a, norm, lambda t: np.sin(t + b), lambda t: np.cos(t + b), beta=1 / 2, p=1)


def crease(a: ArrayLike, p: float, *, norm: Norm = EUCLIDEAN) -> SmoothFunction:
    """The function ``|t|**(1+p) / (1+p)`` of t = a·x, continued linearly outside [−1, 1].

    It is smooth with exponent `p` and, unless a is zero, with no larger one.

    Parameters
    ----------
    a : array of shape (d,)
        The direction in which the function varies.
    p : float
        The smoothness exponent, in (0, 1].
    norm : :class:`Norm`, default EUCLIDEAN
        The norm that measures distances.

    Returns
    -------
    :class:`SmoothFunction`
        The function, with its constants.

    References
    ----------
    Its constants come from :prf:ref:`lem-test-functions`.

    Examples
    --------
    >>> crease([1], p=1)([[-1], [0], [2]])
    array([0.5, 0. , 1.5])
    """
    p = as_exponent(p)

    def slope(t: Array) -> Array:
        return np.sign(t) * np.minimum(abs(t), 1) ** p

    def height(t: Array) -> Array:
        return np.minimum(abs(t), 1) ** (1 + p) / (1 + p) + np.maximum(abs(t) - 1, 0)

    return _ridge(a, norm, height, slope, beta=2 ** (1 - p) / (1 + p), p=p)


def bowl(radius: float) -> SmoothFunction:
    """The Euclidean ‖x‖² near the origin, continued outside as a cone.

    Parameters
    ----------
    radius : float
        Where the cone begins, above zero.

    Returns
    -------
    :class:`SmoothFunction`
        The function, with α = 2·radius, β = 1 and p = 1.

    References
    ----------
    It is a test function for :prf:ref:`lem-linearization`.

    Examples
    --------
    >>> bowl(1)([[0.5, 0], [3, 4]])
    array([0.25, 9.  ])
    """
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

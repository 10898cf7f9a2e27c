"""Manifolds that can be sampled, with their tangent planes and their proven constants."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, as_array, as_count, as_exponent, as_points, as_positive, as_rng
from lcc_lib.geometry.norms import EUCLIDEAN, Norm, QuadraticNorm, as_norm


class Manifold(ABC):
    """A compact manifold that can be sampled.

    A subclass gives ``dim``, ``ambient_dim``, :meth:`sample` and :meth:`tangents`, and sets ``c1``
    if a proof gives it.

    Attributes
    ----------
    dim : int
        The intrinsic dimension m.
    ambient_dim : int
        The number d of coordinates.
    c1 : float or None
        The Euclidean curvature constant for p = 1, if one is proven.

    References
    ----------
    It is the manifold of :prf:ref:`def-manifold`.

    Examples
    --------
    >>> Circle().embedded(5, rng=0).sample(3, rng=1).shape
    (3, 5)
    """

    dim: int
    ambient_dim: int
    c1: float | None = None

    @abstractmethod
    def sample(self, n: int, rng: np.random.Generator | int) -> Array:
        """Independent points, uniform in length or area.

        Parameters
        ----------
        n : int
            How many to draw.
        rng : numpy.random.Generator or int
            The source of randomness, or a seed.

        Returns
        -------
        array of shape (n, d)
            The points.
        """

    @abstractmethod
    def tangents(self, points: ArrayLike) -> Array:
        """An orthonormal frame of the tangent plane at each point.

        Parameters
        ----------
        points : array of shape (n, d)
            Points of the manifold.

        Returns
        -------
        array of shape (n, m, d)
            The frames, each with a vector in each row.
        """

    def curvature_constant(self, p: float = 1, *, norm: Norm = EUCLIDEAN) -> float:
        """A proven c_p: x′ lies within c_p‖x′ − x‖^(1+p) of the tangent plane at x.

        Parameters
        ----------
        p : float, default 1
            The smoothness exponent, in (0, 1].
        norm : :class:`Norm`, default EUCLIDEAN
            The Euclidean norm, or a :class:`QuadraticNorm`.

        Returns
        -------
        float
            The constant, which need not be the least.

        Raises
        ------
        ValueError
            If ``c1`` is None, or `norm` is of another kind or on another space.

        References
        ----------
        It is the constant of :prf:ref:`prop-curvature`.

        Examples
        --------
        >>> Sphere(radius=2).curvature_constant()
        0.25
        """
        p, norm = as_exponent(p), as_norm(norm, inner_product=True)
        if self.c1 is None:
            raise ValueError(f"no curvature constant is proven for this {type(self).__name__}")
        norm(np.zeros(self.ambient_dim))  # refuses a norm on another space
        spectrum = np.linalg.eigvalsh(norm.A) if isinstance(norm, QuadraticNorm) else np.ones(1)
        return float(self.c1**p * spectrum[-1] ** 0.5 / spectrum[0] ** ((1 + p) / 2))

    def embedded(self, ambient_dim: int, rng: np.random.Generator | int) -> "Embedded":
        """The same manifold, turned at random in a larger space.

        Parameters
        ----------
        ambient_dim : int
            The new number of coordinates, no fewer than the present one.
        rng : numpy.random.Generator or int
            The source of randomness, or a seed.

        Returns
        -------
        :class:`Manifold`
            A rigid copy. Its point for x is ``x @ frame``, where its ``frame`` has orthonormal
            rows.
        """
        return Embedded(self, ambient_dim, rng)

    def _points(self, points: ArrayLike) -> Array:
        return as_points(points, "points", self.ambient_dim)


class Embedded(Manifold):
    """A rigid copy of `base` in a larger space. The orthonormal rows of ``frame`` place it."""

    def __init__(self, base: Manifold, ambient_dim: int, rng: np.random.Generator | int) -> None:
        self.base = base
        self.dim = base.dim
        self.c1 = base.c1
        self.ambient_dim = as_count(ambient_dim, "ambient_dim", least=base.ambient_dim)
        directions = _generator(rng).normal(size=(ambient_dim, base.ambient_dim))
        self.frame = np.linalg.qr(directions).Q.T

    def sample(self, n: int, rng: np.random.Generator | int) -> Array:
        return self.base.sample(n, _generator(rng)) @ self.frame

    def tangents(self, points: ArrayLike) -> Array:
        return self.base.tangents(self._points(points) @ self.frame.T) @ self.frame


class Sphere(Manifold):
    """The sphere about the origin of a space with one dimension more than its own.

    Parameters
    ----------
    dim : int, default 2
        The intrinsic dimension.
    radius : float, default 1
        The radius, above zero.

    References
    ----------
    :prf:ref:`prop-curvature` gives its curvature constant.

    Examples
    --------
    >>> Sphere(4).sample(10, rng=0).shape
    (10, 5)
    """

    def __init__(self, dim: int = 2, *, radius: float = 1) -> None:
        self.dim, self.radius = as_count(dim, "dim"), as_positive(radius, "radius")
        self.ambient_dim, self.c1 = self.dim + 1, 1 / (2 * self.radius)

    def sample(self, n: int, rng: np.random.Generator | int) -> Array:
        directions = _generator(rng).normal(size=(as_count(n, "n"), self.ambient_dim))
        return self.radius * _unit(directions)

    def tangents(self, points: ArrayLike) -> Array:
        normals = _unit(self._points(points))
        return np.linalg.qr(normals[:, :, None], mode="complete")[0].swapaxes(1, 2)[:, 1:]


class Circle(Sphere):
    """The circle about the origin of the plane.

    Parameters
    ----------
    radius : float, default 1
        The radius, above zero.

    References
    ----------
    :prf:ref:`prop-circle-cover` counts its covers.

    Examples
    --------
    >>> Circle(radius=2).at([0])
    array([[2., 0.]])
    """

    def __init__(self, *, radius: float = 1) -> None:
        super().__init__(1, radius=radius)

    def at(self, angles: ArrayLike) -> Array:
        """The points at the given angles.

        Parameters
        ----------
        angles : float or array
            Angles in radians, anticlockwise from the first axis.

        Returns
        -------
        array of shape (..., 2)
            A point for each angle.
        """
        angles = as_array(angles, "angles")
        return self.radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)

    def covering_number(self, eps: float) -> int:
        """The covering number of the whole circle, in the Euclidean norm.

        Parameters
        ----------
        eps : float
            The radius of the balls, above zero.

        Returns
        -------
        int
            The fewest closed balls, centred on the circle, that cover it.

        References
        ----------
        It is the count of :prf:ref:`prop-circle-cover`.

        Examples
        --------
        >>> [Circle().covering_number(eps) for eps in (2, 1, 0.1)]
        [1, 3, 32]
        """
        half = min(1, as_positive(eps, "eps") / (2 * self.radius))
        k = math.ceil(math.pi / (2 * math.asin(half)))
        # At a threshold the ceiling can be one too many, so try k − 1 balls directly.
        return k - 1 if k > 1 and math.sin(math.pi / (2 * (k - 1))) <= half else k


class Torus(Manifold):
    """The points of ℝ³ at distance `r` from a horizontal circle of radius `R`.

    Parameters
    ----------
    R : float, default 2
        The radius of the core circle.
    r : float, default 1
        The radius of the tube.

    Raises
    ------
    ValueError
        Unless 0 < `r` < `R`.

    References
    ----------
    :prf:ref:`prop-curvature` gives its curvature constant.

    Examples
    --------
    >>> Torus(3, 1).at(0, 0)
    array([4., 0., 0.])
    """

    dim, ambient_dim = 2, 3

    def __init__(self, R: float = 2, r: float = 1) -> None:
        self.R, self.r = as_positive(R, "R"), as_positive(r, "r")
        if r >= R:
            raise ValueError(f"r must be less than R, but r = {r} and R = {R}")
        self.c1 = 1 / (2 * min(self.r, self.R - self.r))

    def at(self, around: ArrayLike, across: ArrayLike) -> Array:
        """The points at the given pairs of angles.

        Parameters
        ----------
        around, across : float or array
            Radians around the axis, and across the tube from its outer rim. They are broadcast
            together.

        Returns
        -------
        array of shape (..., 3)
            A point for each pair.
        """
        a, b = np.broadcast_arrays(as_array(around, "around"), as_array(across, "across"))
        radius = self.R + self.r * np.cos(b)
        return np.stack([radius * np.cos(a), radius * np.sin(a), self.r * np.sin(b)], axis=-1)

    def sample(self, n: int, rng: np.random.Generator | int) -> Array:
        rng = _generator(rng)
        across = _draw(lambda b: self.R + self.r * np.cos(b), -np.pi, np.pi, 2 * self.R, n, rng)
        return self.at(rng.uniform(0, 2 * np.pi, n), across)

    def tangents(self, points: ArrayLike) -> Array:
        points = self._points(points)
        outward = _unit(points * [1, 1, 0])
        around = np.cross([0, 0, 1], outward)
        return np.stack([around, np.cross(_unit(points - self.R * outward), around)], axis=1)


class SwissRoll(Manifold):
    """The sheet (t cos t, h, t sin t) for 3π/2 ≤ t ≤ 9π/2 and 0 ≤ h ≤ 21.

    No curvature constant is proven for it.

    References
    ----------
    Anchors are learned on it in :numref:`Chapter %s <ch-anchors>`.

    Examples
    --------
    >>> SwissRoll().sample(10, rng=0).shape
    (10, 3)
    """

    dim, ambient_dim = 2, 3

    def sample(self, n: int, rng: np.random.Generator | int) -> Array:
        rng = _generator(rng)
        end = 4.5 * np.pi
        t = _draw(lambda t: np.hypot(1, t), 1.5 * np.pi, end, math.hypot(1, end), n, rng)
        return np.column_stack([t * np.cos(t), rng.uniform(0, 21, n), t * np.sin(t)])

    def parameters(self, points: ArrayLike) -> Array:
        """Where points lie on the sheet.

        Parameters
        ----------
        points : array of shape (n, 3)
            Points of the sheet.

        Returns
        -------
        array of shape (n, 2)
            The columns t and h.
        """
        x, h, z = self._points(points).T
        return np.column_stack([np.hypot(x, z), h])

    def tangents(self, points: ArrayLike) -> Array:
        t = self.parameters(points)[:, 0]
        along = np.column_stack([np.cos(t) - t * np.sin(t), 0 * t, np.sin(t) + t * np.cos(t)])
        return np.stack([_unit(along), np.broadcast_to([0, 1, 0], along.shape)], axis=1)


def _generator(rng: object) -> np.random.Generator:
    """Sampling needs only ``normal`` and ``uniform``, which NumPy's legacy sources have too."""
    if isinstance(rng, np.random.RandomState) or rng is np.random:
        return cast(np.random.Generator, rng)
    return as_rng(rng)


def _unit(vectors: Array) -> Array:
    lengths = EUCLIDEAN(vectors)[:, None]
    if not lengths.all():
        raise ValueError("points must lie on the manifold, but one is at a centre of it")
    return vectors / lengths


def _draw(
    density: Callable[[Array], Array],
    low: float,
    high: float,
    ceiling: float,
    n: int,
    rng: np.random.Generator,
) -> Array:
    """Rejection sampling from an unnormalised density that stays below `ceiling`."""
    kept = np.empty(0)
    while len(kept) < as_count(n, "n"):
        t = rng.uniform(low, high, n)
        kept = np.append(kept, t[rng.uniform(0, ceiling, n) < density(t)])
    return kept[:n]

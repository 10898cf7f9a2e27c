"""The chain of ever finer covers that leads to each function of a finite class."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lcc_lib._inputs import Array, Indices, as_count, as_flag, as_points
from lcc_lib._solvers.neighbors import nearest
from lcc_lib.complexity.metrics import D2
from lcc_lib.geometry.covers import epsilon_net, minimal_cover
from lcc_lib.geometry.norms import EUCLIDEAN

DEPTH_LIMIT = 52  # a finer scale than this is below the rounding of the values


@dataclass(frozen=True, eq=False)
class Chain:
    """Covers in d₂ of a finite class, at the scales 2⁻ʲ for j = 1, …, ``depth``.

    :func:`chain_of_nets` makes one.

    Attributes
    ----------
    values : array of shape (N, n)
        A row for each function, and a column for each sample point.
    nets : dict of int to array
        For each level j, the row numbers of its centres.
    nearest : dict of int to array of shape (N,)
        For each level j, the row number of each function's nearest centre.

    References
    ----------
    It is the chain in the proof of :prf:ref:`thm-chaining`.

    Examples
    --------
    >>> chain_of_nets([[0], [0.3], [0.6]], 2).approximation(1).ravel()
    array([0.3, 0.3, 0.3])
    """

    values: Array
    nets: dict[int, Indices]
    nearest: dict[int, Indices]

    @property
    def depth(self) -> int:
        """The number of levels."""
        return len(self.nets)

    def approximation(self, j: int) -> Array:
        """Each function's stand-in at one level.

        Parameters
        ----------
        j : int
            The level, from 0 to ``depth``. At level 0 the stand-in is the zero function.

        Returns
        -------
        array of shape (N, n)
            The values of each function's nearest centre.
        """
        if as_count(j, "j", least=0) > self.depth:
            raise ValueError(f"j = {j} exceeds the depth of the chain, {self.depth}")
        return self.values[self.nearest[j]] if j else np.zeros_like(self.values)

    def links(self, j: int) -> Array:
        """The distinct steps from level `j` − 1 to level `j`.

        Parameters
        ----------
        j : int
            The level, from 1 to ``depth``.

        Returns
        -------
        array with n columns
            A difference of stand-ins in each row.
        """
        return np.unique(self.approximation(as_count(j, "j")) - self.approximation(j - 1), axis=0)


def chain_of_nets(values: ArrayLike, depth: int, *, exact: bool = True) -> Chain:
    """The ever finer covers that lead to each function of a finite class.

    Parameters
    ----------
    values : array of shape (N, n)
        A row for each function, and a column for each sample point.
    depth : int
        The number of levels, from 1 to 52.
    exact : bool, default True
        Whether the covers are smallest ones, or greedy nets.

    Returns
    -------
    :class:`Chain`
        The covers, and each function's path through them.

    Raises
    ------
    ValueError
        If a value lies outside [−1, 1], or if `exact` and there are more than 600 distinct
        functions.

    References
    ----------
    It builds the chain in the proof of :prf:ref:`thm-chaining`.

    Examples
    --------
    >>> chain_of_nets([[0], [0.3], [0.6]], 2).nets
    {1: array([1]), 2: array([0, 1, 2])}
    """
    values = as_points(values, "values").copy()
    if abs(values).max() > 1:
        raise ValueError(f"values must lie in [-1, 1], but one has size {abs(values).max():g}")
    if as_count(depth, "depth") > DEPTH_LIMIT:
        raise ValueError(f"depth = {depth} exceeds the limit of {DEPTH_LIMIT}")
    cover = minimal_cover if as_flag(exact, "exact") else epsilon_net
    nets = {j: cover(values, 2.0**-j, norm=D2) for j in range(1, depth + 1)}
    # The Euclidean norm ranks as d₂ does, without its rounding.
    closest = {j: net[nearest(values, values[net], EUCLIDEAN)[:, 0]] for j, net in nets.items()}
    return Chain(values, nets, closest)

"""What the theorems promise of a coding built on an ε-cover of an m-dimensional manifold."""

from dataclasses import dataclass
from math import sqrt

from lcc_lib._inputs import as_count, as_exponent, as_flag, as_nonnegative, as_positive


@dataclass(frozen=True)
class CodingBounds:
    """Upper bounds that a coding obeys at every point of the manifold.

    Attributes
    ----------
    residual : float
        The bound on ‖x − γ(x)‖.
    spread : float
        The bound on the spread, as in :func:`localization_terms`.
    squared_norm : float
        The bound on the square of the coding norm.

    References
    ----------
    They are the right sides in :prf:ref:`thm-manifold-coding` and :prf:ref:`thm-simplex-coding`.

    Examples
    --------
    >>> CodingBounds(residual=0.5, spread=9, squared_norm=10).localization(alpha=2, beta=1)
    10.0
    """

    residual: float
    spread: float
    squared_norm: float

    def localization(self, alpha: float, beta: float) -> float:
        """The bound that follows on the localization measure Q.

        Parameters
        ----------
        alpha, beta : float
            The smoothness constants, zero or more.

        Returns
        -------
        float
            α·residual + β·spread.
        """
        alpha, beta = as_nonnegative(alpha, "alpha"), as_nonnegative(beta, "beta")
        return alpha * self.residual + beta * self.spread


def tangent_bounds(
    eps: float, m: int, c: float, p: float = 1, *, sharp: bool = False
) -> CodingBounds:
    """What :func:`tangent_coding` achieves on an ε-cover of a manifold.

    Parameters
    ----------
    eps : float
        The radius of the balls, above zero.
    m : int
        The dimension of the manifold.
    c : float
        Its curvature constant c_p.
    p : float, default 1
        The smoothness exponent, in (0, 1].
    sharp : bool, default False
        Whether the spread has the best possible constant, in place of that of Yu, Zhang and Gong.

    Returns
    -------
    :class:`CodingBounds`
        The three bounds.

    References
    ----------
    They are those of :prf:ref:`thm-manifold-coding`, or with `sharp` of
    :prf:ref:`prop-sharp-spread`.

    Examples
    --------
    >>> tangent_bounds(eps=1, m=4, c=0.5, sharp=True)
    CodingBounds(residual=0.5, spread=9.0, squared_norm=10.0)
    """
    eps, m, c, p = _arguments(eps, m, c, p)
    sharp = as_flag(bool(sharp) if sharp in (0, 1) else sharp, "sharp")
    distance = sqrt(2 + 2 / sqrt(m)) if sharp else 2
    return CodingBounds(
        residual=c * eps ** (1 + p),
        spread=(1 + sqrt(m) + sqrt(m) * distance ** (1 + p)) * eps ** (1 + p),
        squared_norm=1 + (1 + sqrt(m)) ** 2,
    )


def simplex_bounds(eps: float, m: int, c: float, p: float = 1) -> CodingBounds:
    """What :func:`simplex_coding` achieves on an ε-cover of a manifold.

    Parameters
    ----------
    eps : float
        The radius of the balls, above zero.
    m : int
        The dimension of the manifold.
    c : float
        Its curvature constant c_p.
    p : float, default 1
        The smoothness exponent, in (0, 1].

    Returns
    -------
    :class:`CodingBounds`
        The three bounds.

    References
    ----------
    They are those of :prf:ref:`thm-simplex-coding`.

    Examples
    --------
    >>> simplex_bounds(eps=1, m=2, c=0.5)
    CodingBounds(residual=2.0, spread=24.0, squared_norm=3)
    """
    eps, m, c, p = _arguments(eps, m, c, p)
    delta = min(1, c * eps**p)
    return CodingBounds(
        residual=(m + 2) * c * eps ** (1 + p),
        spread=(m + 1) * (4 + ((m + 2) * delta) ** 2) ** ((1 + p) / 2) * eps ** (1 + p),
        squared_norm=m + 1,
    )


def _arguments(eps: float, m: int, c: float, p: float) -> tuple[float, int, float, float]:
    return as_positive(eps, "eps"), as_count(m, "m"), as_nonnegative(c, "c"), as_exponent(p)

"""Checks: a comparison of numbers, tied to the result that it supports.

A check that holds prints one line, with the number of cases and how close the closest came. One
that fails raises ``AssertionError``. The two sides have one shape, or one of them is a scalar. NaN
fails, and so does an empty array. Where both sides hold only integers or fractions, the
arithmetic is exact; pass ``rtol=0`` to demand an exact match.
"""

import traceback
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from lcc_lib._inputs import as_nonnegative, refuse_masked
from lcc_lib._passed import Passed, heading, in_words
from lcc_lib.derivations import ladder

__all__ = ["check_eq", "check_le", "check_lt"]


class _Failure(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of a traceback: the message, and the check's own line."""
        frames = traceback.extract_tb(self.__traceback__)
        lines = [frame.line for frame in frames if frame.filename != __file__]
        return [f"AssertionError: {self}", *(f"    at {line}" for line in lines[-1:])]


def check_le(
    left: Any,
    right: Any,
    words: str = "",
    *,
    claim: str | None = None,
    rtol: float = 1e-9,
    atol: float = 0,
    hardest: bool | str = False,
) -> None:
    """Assert ``left <= right`` in every entry, and print the closest case.

    The tolerance is ``atol + rtol * max(|left|, |right|)``.

    Parameters
    ----------
    left, right : number or array
        The two sides. They have one shape, or one is a scalar.
    words : str, optional
        What is compared, as a statement that the check makes true. It is printed.
    claim : str, optional
        The label of the result that is checked. It begins the printed line.
    rtol : float, default 1e-9
        The tolerance, relative to the larger side in size.
    atol : float, default 0
        A further, absolute tolerance.
    hardest : bool or str, default False
        Marks the hardest known case of a whole bound, whose ratio is the bound's sharpness. Give
        True, or a name if the claim has several parts.

    Raises
    ------
    AssertionError
        If an entry fails or is NaN, or the sides are empty or differ in shape.
    ValueError
        If a side has masked or complex entries, two pandas objects have the same labels in
        different orders, or a tolerance is negative.

    References
    ----------
    :ref:`sec-checked` says what a check proves.

    Examples
    --------
    >>> check_le([1, 3], 4, claim="lem-example")
    ✓ lem-example: ≤ in 2 cases; closest 3 ≤ 4 (ratio 0.75)
    >>> check_le(3, 4, "the error is within its bound")
    ✓ the error is within its bound: 3 ≤ 4 (ratio 0.75)
    >>> check_le(4, 4, claim="lem-example", hardest="upper bound")
    ✓ lem-example, hardest case (upper bound): ≤ in 1 case; closest 4 ≤ 4 (attained)
    """
    __tracebackhide__ = True
    if not isinstance(hardest, bool | str):
        raise ValueError(f"hardest must be True, False or a name, not {hardest!r}")
    _check(left, "≤", right, claim, hardest, words, rtol, atol)


def check_eq(
    left: Any,
    right: Any,
    words: str = "",
    *,
    claim: str | None = None,
    rtol: float = 1e-9,
    atol: float = 0,
) -> None:
    """Assert ``left == right`` in every entry, and print the largest difference.

    The tolerance is ``atol + rtol * max(|left|, |right|)``.

    Parameters
    ----------
    left, right : number or array
        The two sides. They have one shape, or one is a scalar.
    words : str, optional
        What is compared, as a statement that the check makes true. It is printed.
    claim : str, optional
        The label of the result that is checked. It begins the printed line.
    rtol : float, default 1e-9
        The tolerance, relative to the larger side in size.
    atol : float, default 0
        A further, absolute tolerance.

    Raises
    ------
    AssertionError
        If an entry fails or is NaN, or the sides are empty or differ in shape.
    ValueError
        If a side has masked or complex entries, two pandas objects have the same labels in
        different orders, or a tolerance is negative.

    References
    ----------
    :ref:`sec-checked` says what a check proves.

    Examples
    --------
    >>> check_eq(0.1 + 0.2, 0.3)
    ✓ = in 1 case; largest difference 5.6e-17
    """
    __tracebackhide__ = True
    _check(left, "=", right, claim, False, words, rtol, atol)


def check_lt(
    left: Any, right: Any, words: str = "", *, claim: str | None = None, rtol: float = 1e-9
) -> None:
    """Assert ``left < right`` by more than the tolerance, as a counterexample must.

    Parameters
    ----------
    left, right : number or array
        The two sides. They have one shape, or one is a scalar.
    words : str, optional
        What is compared, as a statement that the check makes true. It is printed.
    claim : str, optional
        The label of the result that is checked. It begins the printed line.
    rtol : float, default 1e-9
        The tolerance, relative to the larger side in size.

    Raises
    ------
    AssertionError
        If an entry fails or is NaN, or the sides are empty or differ in shape.
    ValueError
        If a side has masked or complex entries, two pandas objects have the same labels in
        different orders, or a tolerance is negative.

    References
    ----------
    :ref:`sec-checked` says what a check proves.

    Examples
    --------
    >>> check_lt(Fraction(1, 25), Fraction(128, 3125))
    ✓ < in 1 case; closest 0.04 < 0.04096 (ratio 0.977)
    """
    __tracebackhide__ = True
    _check(left, "<", right, claim, False, words, rtol, 0)


def _check(
    left: Any,
    relation: str,
    right: Any,
    claim: str | None,
    hardest: bool | str,
    words: str,
    rtol: float,
    atol: float,
) -> None:
    __tracebackhide__ = True
    if not isinstance(words, str):
        raise ValueError(f"words must be text, not {words!r}; give a tolerance as rtol or atol")
    label = str(claim) if claim else None
    part = "" if hardest is True else hardest or None
    prefix = heading(label, part)
    relative: Any = as_nonnegative(rtol, "rtol")
    absolute: Any = as_nonnegative(atol, "atol")
    left, right, shape = _sides(left, right, prefix)
    if left.dtype == object:
        relative, absolute = Fraction(relative), Fraction(absolute)

    with np.errstate(invalid="ignore", over="ignore"):
        excess = np.where(left == right, 0, left - right)
    size = np.maximum(abs(left), abs(right))
    size = np.where(size == np.inf, 0, size)  # infinity earns no tolerance
    slack = absolute + relative * size
    if relation == "=":
        excess = abs(excess)
    failed = excess >= -slack if relation == "<" else excess > slack

    # Against zero, every case is relatively as far as any other, and only the excess can rank them.
    against_zero = not (left.any() and right.any())
    nearness = 0 * size if against_zero else excess / np.where(size == 0, 1, size)

    if failed.any():
        worst = _first(failed, nearness, excess)
        a, b = left[worst], right[worst]
        if left.dtype != object:  # an exact number is shown whole
            digits = ladder.telling(a, b, least=6)
            a, b = ladder.show(a, digits), ladder.show(b, digits)
        raise _Failure(
            f"{prefix}left {relation} right fails in {failed.sum():,} of {in_words(left.size)}; "
            f"worst{_place(worst, shape)}: left = {a}, right = {b}"
            + f"; so it is false that {words}"
            * bool(words)
        )
    ratio, attained = None, False
    if relation == "=":
        detail = f"largest difference {_float(excess.max()):.2g}" if excess.any() else "exactly"
    else:
        # A case with zero on both sides says nothing about how tight a bound is.
        telling = against_zero | (size > absolute) | (abs(excess) == np.inf)
        closest = _first(telling, nearness, excess)
        a, b = _float(left[closest]), _float(right[closest])
        level = abs(excess[closest]) <= slack[closest]
        attained = bool(hardest and level)
        if level and f"{a + 0:.4g}" != f"{b + 0:.4g}":  # printed, they might look out of order
            detail = f"the sides agree to within {_float(abs(excess[closest])):.1g}"
        else:
            digits = 4 if level else ladder.telling(a, b, least=4)
            detail = f"{a + 0:.{digits}g} {relation} {b + 0:.{digits}g}"
        if attained:
            detail += " (attained)"
        elif 0 <= a < np.inf and b > absolute and not against_zero:
            ratio = a / b
            detail += f" (ratio {ratio:.{3 if level else ladder.telling(ratio, 1, least=3)}g})"
    Passed(label, part, relation, left.size, detail, ratio, attained, words).announce()


def _first(*keys: Any) -> int:
    """The case with the largest first key. Each later key breaks the ties that remain."""
    cases = np.arange(len(keys[0]))
    for key in keys:
        cases = cases[key[cases] == key[cases].max()]
    return int(cases[0])


def _sides(left: Any, right: Any, prefix: str) -> tuple[Any, Any, tuple[int, ...]]:
    """Both sides, flat and of one length, as fractions if that loses nothing."""
    __tracebackhide__ = True
    sides = [_as_side(left, f"{prefix}left"), _as_side(right, f"{prefix}right")]
    shapes = [side.shape for side in sides]
    if all(shapes) and shapes[0] != shapes[1]:
        raise _Failure(f"{prefix}the sides have shapes {shapes[0]} and {shapes[1]}")
    if any(side.size == 0 for side in sides):
        raise _Failure(f"{prefix}there are no cases to check")
    _refuse_shuffled(left, right, prefix)
    shape = max(shapes, key=len)
    exact = all(isinstance(entry, Rational) for side in sides for entry in side.flat)
    for i, name in enumerate(["left", "right"]):
        side = np.broadcast_to(sides[i], shape).ravel()
        if exact:
            sides[i] = np.array([Fraction(int(x.numerator), int(x.denominator)) for x in side])
            continue
        try:
            sides[i] = side.astype(float, casting="unsafe" if side.dtype == object else "same_kind")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{prefix}{name} must hold real numbers: {error}") from None
        if (nan := np.isnan(sides[i])).any():
            raise _Failure(f"{prefix}{name} is NaN{_place(int(nan.argmax()), shape)}")
    return sides[0], sides[1], shape


def _refuse_shuffled(left: Any, right: Any, prefix: str) -> None:
    """Entries are paired by place, which is not what the labels of two pandas objects may say."""
    for ours, theirs in zip(getattr(left, "axes", []), getattr(right, "axes", []), strict=False):
        if not ours.equals(theirs) and set(ours) == set(theirs):
            raise ValueError(f"{prefix}the sides have their labels in different orders; sort them")


def _as_side(given: Any, name: str) -> Any:
    refuse_masked(given, name)
    side = np.asarray(given.toarray() if hasattr(given, "toarray") else given)
    if isinstance(given, list | tuple) and side.dtype == float:
        return np.array(given, dtype=object)  # NumPy rounds some lists of large integers
    return side


def _float(number: Any) -> float:
    """For display only: an exact number may lie beyond the range of floats."""
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


def _place(index: int, shape: tuple[int, ...]) -> str:
    return f" at {[int(i) for i in np.unravel_index(index, shape)]}" if shape else ""

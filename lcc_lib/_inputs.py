"""Validation at the door: arguments become float64 arrays, or errors that name them."""

import sys
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Codes: TypeAlias = sparse.csr_array
CodesLike: TypeAlias = ArrayLike | sparse.sparray | sparse.spmatrix

ROUNDING = float(np.finfo(np.float64).eps)
LARGEST = 1e100  # so that sums of squares cannot overflow
SMALLEST = 1e-150  # so that squares cannot vanish


def as_array(values: ArrayLike, name: str) -> Array:
    """Finite real numbers, in any shape."""
    if sparse.issparse(values):
        raise ValueError(f"{name} must be a dense array, not a sparse one")
    refuse_masked(values, name)
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    largest = np.maximum(array.max(initial=0), -array.min(initial=0))
    if not np.isfinite(largest):
        raise ValueError(f"{name} must be finite, but contains NaN or inf")
    if largest > LARGEST:
        raise ValueError(f"{name} has an entry of size {largest:.3g}; the limit is {LARGEST:g}")
    return array


def refuse_masked(values: object, name: str) -> None:
    """NumPy would drop the mask in silence, and use the values under it."""
    if isinstance(values, list | tuple):
        if not set(map(type, values)) <= {int, float, str}:
            for item in values:
                refuse_masked(item, name)
    elif isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError(f"{name} has masked entries; fill them, or drop them")


def refuse_tiny(name: str, *arrays: Array) -> None:
    """For data that will be squared. Zero is exact, and tiny entries beside others do no harm."""
    if any(abs(array.flat[0]) >= SMALLEST for array in arrays if array.size):
        return
    largest = max(max(array.max(initial=0), -array.min(initial=0)) for array in arrays)
    if 0 < largest < SMALLEST:
        raise ValueError(
            f"{name} must be rescaled: the largest entry has size {largest:.3g}, and the limit is "
            f"{SMALLEST:g}"
        )


def refuse_reordered(name: str, *tables: object) -> None:
    """Columns are matched by place, so two tables may not have one name in different places."""
    places: dict[object, int] = {}
    for table in tables:
        columns = list(getattr(table, "columns", []))
        own = {column: place for place, column in enumerate(columns)}
        if any(places.get(column, place) != place for column, place in own.items()):
            raise ValueError(f"{name} must have their columns in the same order")
        places |= own


def as_vector(values: ArrayLike, name: str, length: int | None = None) -> Array:
    """A one-dimensional array that is not empty."""
    vector = as_array(values, name)
    if vector.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but has shape {vector.shape}")
    if length is not None and len(vector) != length:
        raise ValueError(f"{name} must have {length} entries, but has {len(vector)}")
    if len(vector) == 0:
        raise ValueError(f"{name} is empty")
    return vector


def as_points(values: ArrayLike, name: str, width: int | None = None) -> Array:
    """A matrix with one point in each row."""
    points = as_array(values, name)
    _require_matrix(points.shape, name)
    if width is not None and points.shape[1] != width:
        raise ValueError(f"{name} has {points.shape[1]} columns, but its width must be {width}")
    return points


def as_points_and_anchors(X: ArrayLike, anchors: ArrayLike) -> tuple[Array, Array]:
    """Two matrices with the same columns."""
    refuse_reordered("X and anchors", X, anchors)
    X, anchors = as_points(X, "X"), as_points(anchors, "anchors")
    if X.shape[1] != anchors.shape[1]:
        raise ValueError(
            f"X and anchors must have the same width, but have {X.shape[1]} and "
            f"{anchors.shape[1]} columns"
        )
    return X, anchors


def as_sample_weight(values: ArrayLike | None, rows: int) -> Array:
    """A weight for each row, and by default ones."""
    if values is None:
        return np.ones(rows)
    weights = as_vector(values, "sample_weight", rows)
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weight, and not all can be zero")
    return weights


def as_codes(codes: CodesLike, shape: tuple[int, int] | None = None) -> Codes:
    """A private sparse copy, with each entry stored once."""
    given: Any = codes if sparse.issparse(codes) else as_array(codes, "codes")
    _require_matrix(given.shape, "codes")
    if shape is not None and given.shape != shape:
        raise ValueError(
            f"codes must have a row for each point and a column for each anchor, {shape}, "
            f"but has shape {given.shape}"
        )
    matrix = sparse.csr_array(given, copy=True)
    matrix.data = as_array(matrix.data, "codes")
    matrix.sum_duplicates()
    return matrix


def _require_matrix(shape: tuple[int, ...], name: str) -> None:
    if shape[:1] == (0,):
        raise ValueError(f"{name} is empty: it has no rows")
    if len(shape) != 2:
        raise ValueError(f"{name} must be two-dimensional, with points as rows; got shape {shape}")
    if shape[1] == 0:
        raise ValueError(f"{name} is empty: it has no columns")


def as_number(value: object, name: str) -> float:
    """A finite real number."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        refuse_masked(value, name)
        value = value.item()
    number: Any = value
    if not isinstance(value, Real) or not abs(number) <= sys.float_info.max:
        raise ValueError(f"{name} must be a finite real number, not {value!r}")
    return float(value)


def as_positive(value: object, name: str) -> float:
    """A finite number above zero."""
    if (number := as_number(value, name)) <= 0:
        raise ValueError(f"{name} must be positive, not {value}")
    return number


def as_nonnegative(value: object, name: str) -> float:
    """A finite number, zero allowed."""
    if (number := as_number(value, name)) < 0:
        raise ValueError(f"{name} must be non-negative, not {value}")
    return number


def as_exponent(p: object) -> float:
    """A smoothness exponent."""
    if not 0 < (number := as_number(p, "p")) <= 1:
        raise ValueError(f"p must lie in (0, 1], not {p}")
    return number


def as_count(value: object, name: str, least: int = 1) -> int:
    """A whole number, `least` or more."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def as_flag(value: object, name: str) -> bool:
    """True or False, and nothing that merely behaves like one."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def as_rng(rng: object) -> np.random.Generator:
    """A generator, or a new one from a seed."""
    if isinstance(rng, np.random.Generator):
        return rng
    if isinstance(rng, Integral) and int(rng) >= 0:
        return np.random.default_rng(int(rng))
    raise ValueError(f"rng must be a numpy.random.Generator or a non-negative seed, not {rng!r}")


def as_size(value: object, name: str) -> float:
    """A sample size that enters only a formula, and so may be written as 1e70."""
    if (number := as_number(value, name)) < 1:
        raise ValueError(f"{name} must be at least 1, not {value}")
    return number


def as_whole(value: object, name: str) -> int:
    """A sample size whose formula holds only for whole numbers. It may be written as 1e6."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    return as_count(value, name)

"""Integers, axes and shapes as C takes them, with errors that name the argument."""

import contextlib
import operator
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex

from cladist._errors import ArgumentError, Error, NumberOverflowError, OperandError, OutOfRangeError
from cladist._native import ffi, lib
from cladist.array._place import INT64_MAX, INT64_MIN

Integers = SupportsIndex | Sequence[SupportsIndex]


@contextlib.contextmanager
def numpy_errors() -> Iterator[None]:
    """Where NumPy checks an argument for us, make its error a `cladist.Error` too."""
    try:
        yield
    except Error:
        raise
    except OverflowError as error:
        raise NumberOverflowError(str(error)) from None
    except TypeError as error:
        raise OperandError(str(error)) from None
    except ValueError as error:
        raise ArgumentError(str(error)) from None


def integer(value: Any, what: str) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise OperandError(f"{what} must be an integer, not {value!r:.80}") from None
    if not INT64_MIN <= number <= INT64_MAX:
        raise ArgumentError(f"{what} is {number}, which does not fit a 64-bit integer")
    return number


def real(value: Any, what: str) -> float:
    if not hasattr(value, "__float__"):
        raise OperandError(f"{what} must be a real number, not {value!r:.80}")
    return float(value)


def integers(values: Any, what: str) -> list[int]:
    """Accept one integer or a sequence of them."""
    several = isinstance(values, tuple | list | range) or getattr(values, "ndim", 0) > 0
    return [integer(value, what) for value in (values if several else [values])]


def lengths(shape: Integers) -> tuple[int, list[int]]:
    """Return the rank and the shape."""
    found = integers(shape, "a length in the shape")
    return len(found), found


def one_axis(axis: Any) -> int:
    """Accept what fits a C int. The library compares it with the rank."""
    number = integer(axis, "an axis")
    if abs(number) >= 2**31:
        raise OutOfRangeError(f"axis {number} is out of range: {lib.CLD_MAX_RANK} axes is the most")
    return number


def axis_list(axes: Integers) -> list[int]:
    return [one_axis(axis) for axis in integers(axes, "an axis")]


def counted_axes(axes: Integers | None) -> tuple[int, Any]:
    """Return the count and the array, which is NULL for all axes."""
    if axes is None:
        return 0, ffi.NULL
    found = axis_list(axes)
    return len(found), ffi.new("int[]", found)


def axis_from_front(axis: Any, rank: int) -> int:
    number = integer(axis, "an axis")
    if not -rank <= number < rank:
        raise OutOfRangeError(f"axis {number} is out of range for a tensor of rank {rank}")
    return number % rank

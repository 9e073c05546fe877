"""Checks of users' arguments that C's types would hide."""

import difflib
import numbers
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist._errors import ArgumentError

PathLike = str | os.PathLike[str]


def whole(value: object, what: str) -> int:
    """Accept an integer, also one written as 1e6."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        if value != value or not -(2**63) <= value < 2**63:  # type: ignore[operator]
            raise ArgumentError(f"{what} is {value}, which does not fit a 64-bit integer")
        if value % 1 == 0:
            return int(value)  # type: ignore[call-overload,no-any-return]
    raise ArgumentError(f"{what} must be a whole number, not {value!r}")


def numeric(value: object, what: str) -> NDArray[Any]:
    """Accept a number or a rectangular array of them."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ArgumentError(f"{what} has rows of different lengths") from None
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"{what} must be a number or an array of numbers, not {value!r:.80}")
    return array


def suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), 1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def file_path(given: PathLike | None, what: str) -> bytes | None:
    """Make it absolute, since the program may change its folder while it searches."""
    if given is None:
        return None
    if not isinstance(given, str | os.PathLike) or b"\0" in os.fsencode(given):
        raise ArgumentError(f"{what} is the path of a file, not {given!r:.80}")
    return os.path.join(os.getcwdb(), os.fsencode(given))

"""Functions of the array API standard that older versions of NumPy lack."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cladist._compiler.infer.registry import recipe, twins


def _standard(function: Callable[..., Any]) -> Callable[..., Any]:
    name = function.__name__.removeprefix("_")
    twins[name] = function
    return recipe(function, getattr(np, name, function))(function)


def _from(start: Any, totals: Any, axis: Any) -> Any:
    lines = np.moveaxis(totals, axis, 0)
    first = np.full((1, *lines.shape[1:]), start)
    return np.moveaxis(np.concatenate((first, lines)), 0, axis)


@_standard
def _cumulative_sum(
    x: Any, /, axis: Any = 0, dtype: Any = None, *, include_initial: Any = False
) -> Any:
    totals = np.cumsum(x, axis, dtype)
    return _from(0, totals, axis) if include_initial else totals


@_standard
def _cumulative_prod(
    x: Any, /, axis: Any = 0, dtype: Any = None, *, include_initial: Any = False
) -> Any:
    totals = np.cumprod(x, axis, dtype)
    return _from(1, totals, axis) if include_initial else totals


@_standard
def _astype(x: Any, dtype: Any, /) -> Any:
    return np.array(x, dtype)


@_standard
def _vecdot(x1: Any, x2: Any, /, axis: Any = -1) -> Any:
    return np.sum(np.moveaxis(x1, axis, -1) * np.moveaxis(x2, axis, -1), -1)

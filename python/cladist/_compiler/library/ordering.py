"""Sorting and searching."""

import math
from typing import Any

import numpy as np

from cladist._compiler.infer import arrays
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import primitive, recipe
from cladist._compiler.infer.values import Host, Value
from cladist._compiler.library.collections import listed
from cladist._compiler.library.elementary import each_element
from cladist._compiler.library.primitives import (
    along,
    blank,
    by_lines,
    fixed,
    holds_numbers,
    same_length,
    tabulate,
)

# Tokuda's increments for Shellsort, which sorts in place with one comparison in its code.
_GAPS = [math.ceil((9 * 2.25**k - 4) / 5) for k in range(24)]
_TURNS_PER_GAP = 4  # A larger gap moves too few items to pay.


@primitive
def _gaps_for(cx: Context, items: Value) -> Value:
    capacity = arrays.sequence(cx, items).shape[0].high
    return Host([gap for gap in _GAPS if gap == 1 or gap * _TURNS_PER_GAP < capacity][::-1], "gaps")


def _shellsort(items: Any, is_before: Any) -> Any:
    for gap in _gaps_for(items):
        for i in range(gap, len(items)):
            item, j = items[i], i
            while j >= gap and is_before(item, items[j - gap]):
                items[j] = items[j - gap]
                j -= gap
            items[j] = item
    return items


def _order(keys: Any, is_before: Any) -> Any:
    """Return the positions in sorted order. Ties keep theirs, so the sort is stable."""

    def goes_first(i: Any, j: Any) -> Any:
        a, b = keys[i], keys[j]
        return not is_before(b, a) if i < j else is_before(a, b)

    return _shellsort(np.arange(len(keys)), goes_first)


def _is_less(a: Any, b: Any) -> Any:
    """NumPy puts NaN last."""
    return a < b or (b != b and a == a)


@recipe(sorted)
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    def is_before(a: Any, b: Any) -> Any:
        return b < a if reverse else a < b

    copied = list(listed(items))
    if key is None and holds_numbers(copied):
        return _shellsort(copied, is_before)
    keys = copied if key is None else [key(item) for item in copied]
    return [copied[at] for at in _order(keys, is_before)]


@recipe(list.sort)
def _sort_list(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    items[:] = sorted(items, key=key, reverse=reverse)


@recipe(np.sort)
def _sort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    return by_lines(lambda line: _shellsort(line.copy(), _is_less), a, axis)


@recipe(np.ndarray.sort)
def _sort_in_place(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    a[...] = np.sort(a, axis)


@recipe(np.argsort, np.ndarray.argsort)
def _argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    return by_lines(lambda line: _order(line, _is_less), a, axis)


@recipe(np.quantile)
def _quantile(a: Any, q: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    def interpolate(values: Any, level: Any) -> Any:
        last = len(values) - 1
        if last < 0 or np.isnan(values[last]):
            return math.nan
        at = level * last
        below = int(at)
        low, high = values[below], values[below + (at > below)]
        return low if low == high else low + (high - low) * (at - below)

    def at_level(level: Any) -> Any:
        return along(lambda part: interpolate(np.sort(part, None), level), reals, axis, keepdims)

    reals, levels = np.asarray(a, float), np.asarray(q, float)
    if not np.all((levels >= 0) & (levels <= 1)):
        raise ValueError("a quantile lies from 0 to 1, and a percentile from 0 to 100")
    if np.ndim(levels) == 0:
        return at_level(levels)
    if axis is None and not keepdims:
        ordered = np.sort(reals, None)
        return each_element(lambda level: interpolate(ordered, level), levels)
    return np.array([at_level(level) for level in levels])


@recipe(np.percentile)
def _percentile(a: Any, q: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return np.quantile(a, np.divide(q, 100), axis, keepdims=keepdims)


@recipe(np.median)
def _median(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return np.quantile(a, 0.5, axis, keepdims=keepdims)


@recipe(np.flatnonzero)
def _flatnonzero(a: Any) -> Any:
    places, count = blank(np.size(a)), 0
    for at, value in enumerate(np.ravel(a)):
        if value:
            places[count] = at
            count = min(count, len(places) - 1) + 1
    return np.array(places[:count], int)


@recipe(np.unravel_index)
def _unravel_index(indices: Any, shape: Any) -> Any:
    if len(shape) == 1:
        return (indices,)
    return (*_unravel_index(indices // shape[-1], shape[:-1]), indices % shape[-1])


@recipe(np.nonzero, np.ndarray.nonzero)
def _nonzero(a: Any) -> Any:
    return np.unravel_index(np.flatnonzero(a), np.shape(a))


@recipe(np.unique)
def _unique(ar: Any) -> Any:
    values = np.sort(ar, None)
    return values[tabulate(len(values), lambda i: i == 0 or _is_less(values[i - 1], values[i]))]


@recipe(np.searchsorted, np.ndarray.searchsorted)
def _searchsorted(a: Any, v: Any, side: Any = "left") -> Any:
    def bisect(value: Any) -> Any:
        low, high = 0, len(keys)
        while low < high:
            middle = (low + high) // 2
            if (
                _is_less(keys[middle], value)
                if fixed(side) == "left"
                else not _is_less(value, keys[middle])
            ):
                low = middle + 1
            else:
                high = middle
        return low

    keys = np.array(a)
    return each_element(bisect, v)


@recipe(np.interp)
def _interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    def interpolate(at: Any) -> Any:
        above = np.searchsorted(knots, at, "right")
        if at != at:
            return math.nan
        if above == 0:
            return values[0] if left is None else float(left)
        if above >= len(knots):
            return values[-1] if right is None or at == knots[-1] else float(right)
        slope = (values[above] - values[above - 1]) / (knots[above] - knots[above - 1])
        return slope * (at - knots[above - 1]) + values[above - 1]

    knots, values = np.array(xp, float), np.array(fp, float)
    same_length(len(knots), len(values), "the lengths of xp and fp must agree")
    return each_element(interpolate, x)

"""NumPy's reductions and running totals."""

import math
from typing import Any

import numpy as np

from cladist._compiler.infer.registry import recipe
from cladist._compiler.library.primitives import (
    along,
    blank,
    by_lines,
    first,
    fixed,
    pinned,
    position,
    refuse,
    same_length,
)


def _typed(a: Any, dtype: Any) -> Any:
    """Return an array to add up: bools count as integers."""
    a = np.asarray(a, dtype)
    return a.astype(int) if np.asarray(a).dtype.kind == "b" else a


def _total(a: Any) -> Any:
    total = 0.0 if a.dtype.kind == "f" else 0
    for value in a.flat:
        total += value
    return total


@recipe(np.sum, np.ndarray.sum)
def _sum(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: Any = False) -> Any:
    return along(_total, np.asarray(a, dtype), axis, keepdims)


@recipe(np.nansum)
def _nansum(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return np.sum(np.where(np.isnan(a), False, a), axis, keepdims=keepdims)


@recipe(np.count_nonzero)
def _count_nonzero(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return np.sum(np.asarray(a, bool), axis, keepdims=keepdims)


def _product(a: Any) -> Any:
    return math.prod(a.flat, start=1.0 if a.dtype.kind == "f" else 1)


@recipe(np.prod, np.ndarray.prod)
def _prod(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: Any = False) -> Any:
    return along(_product, np.asarray(a, dtype), axis, keepdims)


def _average(a: Any) -> Any:
    return _total(a) / float(a.size)


@recipe(np.mean, np.ndarray.mean)
def _mean(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return along(_average, np.asarray(a, float), axis, keepdims)


@recipe(np.average)
def _weighted_average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(a, axis)
    if np.ndim(weights) < np.ndim(a):
        return np.moveaxis(a, axis, -1) @ weights / np.sum(weights, dtype=float)
    return np.sum(np.multiply(a, weights), axis) / np.sum(weights, axis, float)


@recipe(np.var, np.ndarray.var)
def _var(
    a: Any, axis: Any = None, *, ddof: Any = 0, correction: Any = 0, keepdims: Any = False
) -> Any:
    def variance(part: Any) -> Any:
        return _total((part - _average(part)) ** 2) / max(float(part.size - ddof - correction), 0.0)

    return along(variance, np.asarray(a, float), axis, keepdims)


@recipe(np.std, np.ndarray.std)
def _std(
    a: Any, axis: Any = None, *, ddof: Any = 0, correction: Any = 0, keepdims: Any = False
) -> Any:
    return np.sqrt(np.var(a, axis, ddof=ddof + correction, keepdims=keepdims))


@recipe(np.min, np.amin, np.ndarray.min)
def _min(a: Any, axis: Any = None, *, keepdims: Any = False, initial: Any = None) -> Any:
    def smallest(part: Any) -> Any:
        least = first(part) if initial is None else initial
        for value in part.flat:
            least = np.minimum(least, value)
        return least

    return along(smallest, a, axis, keepdims)


@recipe(np.max, np.amax, np.ndarray.max)
def _max(a: Any, axis: Any = None, *, keepdims: Any = False, initial: Any = None) -> Any:
    def largest(part: Any) -> Any:
        most = first(part) if initial is None else initial
        for value in part.flat:
            most = np.maximum(most, value)
        return most

    return along(largest, a, axis, keepdims)


@recipe(np.ptp)
def _ptp(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return np.max(a, axis, keepdims=keepdims) - np.min(a, axis, keepdims=keepdims)


def _place_of_best(a: Any, is_max: Any) -> Any:
    """As in NumPy, the first NaN wins."""
    place, best = 0, first(a)
    for at, value in enumerate(a.ravel()):
        if (value > best if is_max else value < best) or (value != value and best == best):
            place, best = at, value
    return place


@recipe(np.argmin, np.ndarray.argmin)
def _argmin(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return along(lambda part: _place_of_best(part, False), a, axis, keepdims)


@recipe(np.argmax, np.ndarray.argmax)
def _argmax(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return along(lambda part: _place_of_best(part, True), a, axis, keepdims)


@recipe(np.any, np.ndarray.any)
def _any(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return along(lambda part: any(part.flat), a, axis, keepdims)


@recipe(np.all, np.ndarray.all)
def _all(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return along(lambda part: all(part.flat), a, axis, keepdims)


@recipe(np.allclose)
def _allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    return bool(np.all(np.isclose(a, b, rtol, atol)))


@recipe(np.array_equal)
def _array_equal(a1: Any, a2: Any) -> Any:
    return np.shape(a1) == np.shape(a2) and bool(np.all(np.equal(a1, a2)))


@recipe(np.isin)
def _isin(element: Any, test_elements: Any) -> Any:
    return np.equal(np.expand_dims(element, -1), np.ravel(test_elements)).any(-1)


def _running(combine: Any, a: Any, axis: Any) -> Any:
    def run(line: Any) -> Any:
        totals, total = blank(len(line)), None
        for at, value in enumerate(line):
            total = totals[at] = value if total is None else combine(total, value)
        return totals

    return by_lines(run, a, axis)


@recipe(np.cumsum, np.ndarray.cumsum)
def _cumsum(a: Any, axis: Any = None, dtype: Any = None) -> Any:
    return _running(np.add, _typed(a, dtype), axis)


@recipe(np.cumprod, np.ndarray.cumprod)
def _cumprod(a: Any, axis: Any = None, dtype: Any = None) -> Any:
    return _running(np.multiply, _typed(a, dtype), axis)


def _widened(ufunc: Any, a: Any) -> Any:
    return _typed(a, None) if ufunc is np.add or ufunc is np.multiply else a


@recipe(np.ufunc.accumulate)
def _accumulate(ufunc: Any, array: Any, axis: Any = 0) -> Any:
    return _running(ufunc, _widened(ufunc, array), axis)


@recipe(np.ufunc.reduce)
def _reduce(ufunc: Any, array: Any, axis: Any = 0, *, keepdims: Any = False) -> Any:
    def fold(part: Any) -> Any:
        if ufunc.identity is not None and part.size == 0:
            return ufunc.identity
        result = first(part)
        for value in part.ravel()[1:]:
            result = ufunc(result, value)
        return result

    return along(fold, _widened(ufunc, array), axis, keepdims)


@recipe(np.ufunc.outer)
def _outer(ufunc: Any, a: Any, b: Any, /) -> Any:
    return ufunc(np.reshape(a, np.shape(a) + (1,) * np.ndim(b)), b)


@recipe(np.ufunc.at)
def _at(ufunc: Any, a: Any, indices: Any, b: Any, /) -> Any:
    values = np.full(np.shape(indices) + a.shape[1:], b)
    for index, value in zip(np.array(indices), values, strict=True):
        at = position(index, a)
        a[at] = ufunc(a[at], value)


@recipe(np.bincount)
def _bincount(x: Any, /, weights: Any = None, minlength: Any = 0) -> Any:
    if np.min(x, initial=0) < 0:
        raise ValueError("np.bincount() takes no negative numbers")
    counts = np.zeros(
        max(np.max(x, initial=-1) + 1, pinned(minlength)), int if weights is None else float
    )
    if weights is not None:
        same_length(len(x), len(weights), "the lengths of the bins and the weights must agree")
    for at, value in enumerate(x):
        counts[int(value)] += 1 if weights is None else weights[at]
    return counts


@recipe(np.linalg.norm)
def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    sizes, ord = np.abs(np.asarray(x, float)), fixed(ord)
    is_vector = sizes.ndim == 1 or isinstance(axis, int)
    if ord is None or ord == ("fro" if not is_vector else 2):
        return np.sqrt(np.sum(sizes**2, axis, keepdims=keepdims))
    if not is_vector:
        refuse("of the norms of a matrix, only Frobenius's is supported")
    if ord == math.inf:
        return sizes.max(axis, keepdims=keepdims, initial=0.0)
    if ord == -math.inf:
        return sizes.min(axis, keepdims=keepdims)
    if ord == 0:
        return np.sum(sizes != 0, axis, float, keepdims=keepdims)
    return np.sum(sizes**ord, axis, keepdims=keepdims) ** (1 / ord)

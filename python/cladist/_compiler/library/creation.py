"""Making and converting NumPy arrays. Integers of any width compute in 64 bits."""

from typing import Any

import numpy as np

from cladist._compiler.infer import arrays, host, scalars
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import lazy
from cladist._compiler.infer.registry import intrinsic, recipe
from cladist._compiler.infer.values import NONE, Index, Value, is_none, is_number
from cladist._compiler.ir import Kind
from cladist._compiler.library.primitives import tabulate

_KINDS = {"b": Kind.BOOL, "i": Kind.INT, "u": Kind.INT, "f": Kind.REAL}


def _kind(cx: Context, dtype: Value) -> Kind:
    given = host.constant(cx, dtype, "a dtype")
    try:
        return _KINDS[np.dtype(given).kind]
    except (KeyError, TypeError):
        cx.refuse(f"the dtype {given!r} is not supported: use bool, int or float")


@intrinsic(np.array, np.copy, np.ndarray.copy, np.ndarray.astype)
def _array(cx: Context, object: Value, dtype: Value = NONE, *, copy: Value = NONE) -> Value:
    source = arrays.ndarray(cx, object)
    kind = None if is_none(dtype) else _kind(cx, dtype)

    def get(index: Index) -> Value:
        element = source.get(index)
        return element if kind is None else scalars.cast(cx, element, kind, is_numpy=True)

    return lazy(cx, source.shape, get) if source.rank else get(())


@intrinsic(np.asarray, np.asanyarray, np.ascontiguousarray)
def _asarray(cx: Context, a: Value, dtype: Value = NONE) -> Value:
    array = arrays.ndarray(cx, a)
    is_same = is_none(dtype) or _kind(cx, dtype) is arrays.kind_of(cx, array)
    return array if is_same and array.rank else _array(cx, array, dtype)


def _add_scalar_types() -> None:
    def add(cls: type[Any]) -> None:
        intrinsic(cls)(lambda cx, value: cx.call(np.array, value, cls))

    for code in "?" + np.typecodes["AllInteger"] + "fd":
        add(np.dtype(code).type)


_add_scalar_types()


@intrinsic(np.full, is_eager=True)
def _full(cx: Context, shape: Value, fill_value: Value, dtype: Value = NONE) -> Value:
    lengths = arrays.lengths(cx, shape)
    return lazy(cx, lengths, arrays.broadcast_to(cx, _array(cx, fill_value, dtype), lengths))


@recipe(np.zeros, np.empty, is_eager=True)
def _zeros(shape: Any, dtype: Any = float) -> Any:
    return np.full(shape, 0, float if dtype is None else dtype)


@recipe(np.ones, is_eager=True)
def _ones(shape: Any, dtype: Any = float) -> Any:
    return np.full(shape, 1, float if dtype is None else dtype)


@recipe(np.full_like, is_eager=True)
def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return np.full(np.shape(a), fill_value, np.asarray(a).dtype if dtype is None else dtype)


@recipe(np.zeros_like, np.empty_like, is_eager=True)
def _zeros_like(a: Any, dtype: Any = None) -> Any:
    return np.full_like(a, 0, dtype)


@recipe(np.ones_like, is_eager=True)
def _ones_like(a: Any, dtype: Any = None) -> Any:
    return np.full_like(a, 1, dtype)


@recipe(np.ndarray.fill)
def _fill(a: Any, value: Any) -> Any:
    a[...] = value


@recipe(np.fromiter)
def _fromiter(iter: Any, dtype: Any, count: Any = -1) -> Any:
    items = list(iter)
    return np.array(items if count < 0 else items[:count], dtype)


@intrinsic(np.arange, is_eager=True)
def _arange(cx: Context, *bounds: Value, dtype: Value = NONE) -> Value:
    if all(is_number(b) and scalars.number(cx, b).expr.kind is not Kind.REAL for b in bounds):
        source = arrays.sequence(cx, cx.call(range, *bounds))
        return _array(
            cx, lazy(cx, source.shape, lambda at: arrays.as_numpy_scalar(cx, source.get(at))), dtype
        )
    found = host.apply(cx, np.arange, bounds, {"dtype": dtype})
    return found or cx.refuse(
        "np.arange() of floats needs bounds that all candidates share: use np.linspace()"
    )


@recipe(np.linspace)
def _linspace(start: Any, stop: Any, num: Any = 50, endpoint: Any = True) -> Any:
    steps = num - 1 if endpoint else num
    step = (stop - start) / max(steps, 1)
    return tabulate(num, lambda i: float(stop if 0 < steps == i else i * step + start))

"""Rearranging and joining NumPy arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import (
    arrays,
    attributes,
    host,
    indexing,
    iteration,
    operators,
    scalars,
)
from cladist._compiler.infer.branches import choose
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import lazy
from cladist._compiler.infer.registry import intrinsic, primitive, recipe
from cladist._compiler.infer.values import NONE, Array, Index, Items, Value, is_none
from cladist._compiler.ir import Expr
from cladist._compiler.library.primitives import fixed, position, refuse, tabulate


def _add_attributes() -> None:
    def add(name: str) -> None:
        intrinsic(getattr(np, name))(lambda cx, a: attributes.get(cx, arrays.ndarray(cx, a), name))

    for name in "shape", "size", "ndim":
        add(name)


_add_attributes()


def _axis(cx: Context, axis: Value, rank: int) -> int:
    return arrays.axis_of(cx, host.constant(cx, axis, "an axis"), rank)


@intrinsic(np.reshape, np.ndarray.reshape)
def _reshape(cx: Context, a: Value, *shape: Value) -> Value:
    array = arrays.ndarray(cx, a)
    size = arrays.count_of(array.shape)
    wanted = list(arrays.shape_of(cx, shape[0] if len(shape) == 1 else Items(shape)))
    message = f"the shape {arrays.show(array.shape)} cannot become {arrays.show(tuple(wanted))}"
    for at, length in enumerate(wanted):
        if length.high < 0:
            rest = arrays.count_of(wanted[:at] + wanted[at + 1 :])
            arrays.require_shapes(cx, ir.compare(">", rest, 0), message)
            wanted[at] = cx.code.let(ir.quotient(size, rest))
    for length in wanted:
        arrays.require_shapes(cx, ir.compare(">=", length, 0), message)
    arrays.require_shapes(cx, ir.compare("==", arrays.count_of(wanted), size), message)
    return arrays.reshape(cx, array, tuple(ir.narrow(n, 0, n.high) for n in wanted))


@intrinsic(np.ravel, np.ndarray.ravel)
def _ravel(cx: Context, a: Value) -> Value:
    array = arrays.ndarray(cx, a)
    return arrays.reshape(cx, array, (cx.code.let(arrays.count_of(array.shape)),))


@recipe(np.ndarray.flatten)
def _flatten(a: Any) -> Any:
    return a.ravel().copy()


@intrinsic(np.transpose, np.ndarray.transpose)
def _transpose(cx: Context, a: Value, *axes: Value) -> Value:
    array = arrays.ndarray(cx, a)
    given = host.constant(cx, axes[0] if len(axes) == 1 else Items(axes), "the axes")
    order = [arrays.axis_of(cx, axis, array.rank) for axis in given or range(array.rank)[::-1]]
    if sorted(order) != list(range(array.rank)):
        cx.refuse(f"{given} is not an order of {array.rank} axes")
    return arrays.transpose(array, order)


@intrinsic(np.moveaxis)
def _moveaxis(cx: Context, a: Value, source: Value, destination: Value) -> Value:
    array = arrays.ndarray(cx, a)
    order = list(range(array.rank))
    order.insert(_axis(cx, destination, array.rank), order.pop(_axis(cx, source, array.rank)))
    return arrays.transpose(array, order)


@intrinsic(np.swapaxes, np.ndarray.swapaxes)
def _swapaxes(cx: Context, a: Value, axis1: Value, axis2: Value) -> Value:
    array = arrays.ndarray(cx, a)
    i, j = _axis(cx, axis1, array.rank), _axis(cx, axis2, array.rank)
    return arrays.transpose(array, [{i: j, j: i}.get(axis, axis) for axis in range(array.rank)])


@recipe(np.expand_dims)
def _expand_dims(a: Any, axis: Any) -> Any:
    return np.moveaxis(np.asarray(a)[None], 0, axis)


@intrinsic(np.squeeze, np.ndarray.squeeze)
def _squeeze(cx: Context, a: Value) -> Value:
    array = arrays.ndarray(cx, a)
    if any(length.low <= 1 <= length.high and length.low < length.high for length in array.shape):
        cx.refuse("np.squeeze() needs a shape that is known in advance: index the axis with 0")
    squeezed = arrays.reshape(cx, array, tuple(n for n in array.shape if n.low != 1))
    return squeezed if squeezed.rank else squeezed.get(())


@recipe(np.atleast_1d)
def _atleast_1d(a: Any) -> Any:
    return np.asarray(a) if np.ndim(a) else np.array([a])


@recipe(np.atleast_2d)
def _atleast_2d(a: Any) -> Any:
    return np.asarray(a) if np.ndim(a) > 1 else np.atleast_1d(a)[None]


def _remap(
    cx: Context, array: Array, axis: int, length: Expr, source: Callable[[Expr], Expr]
) -> Array:
    """Copy an array, taking each position on an axis from another."""
    own = array.shape

    def get(index: Index) -> Value:
        at = ir.narrow(source(index[axis]), 0, own[axis].high - 1)
        return array.get((*index[:axis], at, *index[axis + 1 :]))

    return lazy(cx, (*own[:axis], length, *own[axis + 1 :]), get)


@intrinsic(np.roll)
def _roll(cx: Context, a: Value, shift: Value, axis: Value = NONE) -> Value:
    array = arrays.ndarray(cx, a)
    if not arrays.is_scalar(axis):
        for one, along in zip(*(iteration.unpack(cx, v) for v in (shift, axis)), strict=False):
            a = _roll(cx, a, one, along)
        return a
    if is_none(axis) and array.rank != 1:
        rolled = arrays.ndarray(cx, _roll(cx, _ravel(cx, array), shift))
        return arrays.reshape(cx, rolled, array.shape)
    chosen = 0 if is_none(axis) else _axis(cx, axis, array.rank)
    length = array.shape[chosen]
    modulus = cx.wrap(ir.most(length, ir.ONE))
    by = scalars.whole(cx, operators.binary(cx, "%", shift, modulus), "a shift")
    return _remap(
        cx,
        array,
        chosen,
        length,
        lambda at: ir.select(ir.compare("<", at, by), at + (length - by), at - by),
    )


@recipe(np.flip)
def _flip(m: Any, axis: Any = None) -> Any:
    if axis is None:
        return np.ravel(m)[::-1].reshape(np.shape(m))
    return np.moveaxis(np.moveaxis(m, axis, 0)[::-1], 0, axis)


@intrinsic(np.repeat, np.ndarray.repeat)
def _repeat(cx: Context, a: Value, repeats: Value, axis: Value = NONE) -> Value:
    array = arrays.ndarray(cx, _ravel(cx, a) if is_none(axis) else a)
    chosen = 0 if is_none(axis) else _axis(cx, axis, array.rank)
    (times,) = arrays.lengths(cx, Items((repeats,)))
    return _remap(cx, array, chosen, array.shape[chosen] * times, lambda at: ir.quotient(at, times))


@intrinsic(np.tile)
def _tile(cx: Context, A: Value, reps: Value) -> Value:
    array, counts = arrays.ndarray(cx, A), arrays.lengths(cx, reps)
    array = arrays.reshape(cx, array, (ir.ONE,) * (len(counts) - array.rank) + array.shape)
    for axis, times in enumerate(counts, array.rank - len(counts)):
        length = array.shape[axis]
        array = _remap(cx, array, axis, length * times, lambda at, n=length: ir.remainder(at, n))  # type: ignore[misc]
    return array


@primitive
def _join(cx: Context, first: Value, second: Value, along: Value) -> Value:
    a, b = arrays.ndarray(cx, first), arrays.ndarray(cx, second)
    message = f"arrays of the shapes {arrays.show(a.shape)} and {arrays.show(b.shape)} do not join"
    arrays.require_shapes(cx, ir.Const(a.rank == b.rank > 0), message)
    axis, own, other = _axis(cx, along, a.rank), a.shape, b.shape
    for at in set(range(a.rank)) - {axis}:
        arrays.require_shapes(cx, ir.compare("==", own[at], other[at]), message)
    kinds = [arrays.kind_of(cx, side) for side in (a, b)]

    def get(index: Index) -> Value:
        def part(side: Array, at: Expr, length: Expr) -> Value:
            if length.high == 0:
                cx.fail(IndexError, "the array is empty")
            found = side.get((*index[:axis], ir.narrow(at, 0, length.high - 1), *index[axis + 1 :]))
            return found if None in kinds else scalars.cast(cx, found, max(kinds), True)  # type: ignore[type-var,arg-type]

        at, split = index[axis], own[axis]
        return choose(
            cx,
            ir.compare("<", at, split),
            lambda: part(a, at, split),
            lambda: part(b, at - split, other[axis]),
        )

    return lazy(cx, (*own[:axis], own[axis] + other[axis], *own[axis + 1 :]), get)


@primitive
def _each_part(cx: Context, parts: Value) -> Value:
    return Items(tuple(iteration.unpack(cx, parts)))


@recipe(np.concatenate)
def _concatenate(arrays: Any, axis: Any = 0) -> Any:
    parts = [np.ravel(part) if axis is None else part for part in _each_part(arrays)]
    joined = np.array(parts[0])
    for part in parts[1:]:
        joined = _join(joined, part, axis or 0)
    return joined


@recipe(np.append)
def _append(arr: Any, values: Any, axis: Any = None) -> Any:
    return np.concatenate((arr, values), axis)


@recipe(np.stack)
def _stack(arrays: Any, axis: Any = 0) -> Any:
    return np.moveaxis(np.array(arrays), 0, axis)


@recipe(np.hstack)
def _hstack(tup: Any) -> Any:
    parts = [np.atleast_1d(part) for part in _each_part(tup)]
    return np.concatenate(parts, 0 if parts[0].ndim == 1 else 1)


@recipe(np.vstack)
def _vstack(tup: Any) -> Any:
    return np.concatenate([np.atleast_2d(part) for part in _each_part(tup)])


@recipe(np.column_stack)
def _column_stack(tup: Any) -> Any:
    return np.concatenate([p if np.ndim(p) > 1 else np.atleast_2d(p).T for p in _each_part(tup)], 1)


@recipe(np.split)
def _split(ary: Any, indices_or_sections: Any) -> Any:
    if np.ndim(indices_or_sections) == 0:
        return list(_each_part(ary.reshape(indices_or_sections, -1, *ary.shape[1:])))
    cuts = (None, *indices_or_sections, None)
    return [ary[start:stop] for start, stop in zip(cuts, cuts[1:])]  # noqa: B905, RUF007


@recipe(np.pad)
def _pad(array: Any, pad_width: Any, *, constant_values: Any = 0) -> Any:
    array = np.asarray(array)
    widths = np.broadcast_to(fixed(pad_width), (array.ndim, 2))
    shape = [length + sum(ends) for length, ends in zip(array.shape, widths, strict=True)]
    inner = [slice(n, n + length) for length, (n, _) in zip(array.shape, widths, strict=True)]
    padded = np.full(shape, constant_values, array.dtype)
    padded[tuple(inner)] = array
    return padded


@recipe(np.delete)
def _delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    rows = np.ravel(arr) if axis is None else np.moveaxis(arr, axis, 0)
    if np.ndim(obj):
        refuse("np.delete() is supported for one index: use a mask")
    at = position(obj, rows)
    return np.moveaxis(rows[tabulate(len(rows) - 1, lambda i: i + (i >= at))], 0, axis or 0)


@recipe(np.insert)
def _insert(arr: Any, obj: Any, values: Any) -> Any:
    items = np.ravel(arr)
    if not -len(items) <= obj <= len(items):
        raise IndexError("an index is out of range")
    return np.concatenate((items[:obj], np.atleast_1d(values).astype(items.dtype), items[obj:]))


@recipe(np.diff)
def _diff(a: Any, n: Any = 1, axis: Any = -1, prepend: Any = None, append: Any = None) -> Any:
    a = np.moveaxis(a, axis, 0)
    if prepend is not None:
        a = np.concatenate((_border(prepend, a, axis), a))
    if append is not None:
        a = np.concatenate((a, _border(append, a, axis)))
    if fixed(n) > 0:
        a = _diff(a[1:] != a[:-1] if a.dtype.kind == "b" else a[1:] - a[:-1], n - 1, 0)
    return np.moveaxis(a, 0, axis)


def _border(values: Any, a: Any, axis: Any) -> Any:
    return np.moveaxis(values, axis, 0) if np.ndim(values) else np.full((1, *a.shape[1:]), values)


@primitive
def _checked(cx: Context, array: Value, index: Value) -> Value:
    cx.is_trusted = False
    return indexing.get(cx, array, index)


@recipe(np.take, np.ndarray.take)
def _take(a: Any, indices: Any, axis: Any = None) -> Any:
    if axis is None:
        return _checked(np.ravel(a), indices)
    return _checked(np.asarray(a), (slice(None),) * (fixed(axis) % np.ndim(a)) + (indices,))


@recipe(np.ix_)
def _ix(rows: Any, columns: Any, /) -> Any:
    if np.asarray(rows).dtype.kind == "b":
        rows = np.flatnonzero(rows)
    if np.asarray(columns).dtype.kind == "b":
        columns = np.flatnonzero(columns)
    return np.asarray(rows)[:, None], np.asarray(columns)[None, :]


@recipe(np.diagonal, np.ndarray.diagonal)
def _diagonal(a: Any) -> Any:
    a = np.asarray(a)
    if a.ndim != 2:
        refuse("a diagonal needs an array of two dimensions")
    return tabulate(min(a.shape), lambda i: a[i, i])


@recipe(np.diag)
def _diag(v: Any) -> Any:
    v = np.asarray(v)
    if v.ndim == 2:
        return np.diagonal(v)
    return tabulate((len(v), len(v)), lambda i, j: v[i] if i == j else False)


@recipe(np.fill_diagonal)
def _fill_diagonal(a: Any, val: Any) -> Any:
    for i in range(min(a.shape)):
        a[i, i] = val


@recipe(np.triu)
def _triu(m: Any, k: Any = 0) -> Any:
    rows, columns = np.shape(m)[-2:]
    return np.where(tabulate((rows, columns), lambda i, j: j - i >= k), m, False)


@recipe(np.tril)
def _tril(m: Any, k: Any = 0) -> Any:
    rows, columns = np.shape(m)[-2:]
    return np.where(tabulate((rows, columns), lambda i, j: j - i <= k), m, False)

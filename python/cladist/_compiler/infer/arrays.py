"""Any sequence as an array: conversions, views and broadcasting."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import containers, data, host, scalars, storage
from cladist._compiler.infer.branches import switch
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import is_lazy, lazy, sample
from cladist._compiler.infer.values import (
    Array,
    Host,
    Index,
    Items,
    Members,
    Number,
    Pick,
    Shape,
    Stream,
    Table,
    Value,
    describe,
    is_ndarray,
    is_number,
    python_type,
)
from cladist._compiler.ir import Expr, Kind

_LONGEST_SWITCH = 4  # More numbers than this are indexed in memory.


def append(cx: Context, target: Array, value: Value) -> None:
    assert target.resize is not None
    assert target.put is not None
    at = target.shape[0]
    target.resize(ir.ONE)
    target.put((at,), value)


def _of_items(cx: Context, value: Items) -> Array:
    items = value.items
    made = host.apply(cx, tuple, [value]) if host.is_constant(value) else None
    # Lists inside it that are written to, or that exist only on the device, need it in memory.
    has_lists = any(python_type(item) is list for item in items)
    if value.owner is not None and has_lists and not isinstance(made, Host):
        cx.mark(value.owner)
    if isinstance(made, Host):
        array = containers.as_array(cx, made)
        assert array is not None
    elif len(items) <= _LONGEST_SWITCH or not all(map(is_number, items)):
        array = Array(
            lambda: (ir.Const(len(items)),),
            1,
            lambda i: switch(cx, i[0], len(items), items.__getitem__),
        )
    else:
        held = storage.hold(cx, cx.site("items"), Items(items, list))
        assert isinstance(held, Array)
        array = Array(held.measure, 1, held.get)
    array.flavor = list if value.flavor is list else tuple
    if (owner := value.owner) is not None:
        array.put, array.resize = lambda *_: cx.mark(owner), lambda _: cx.mark(owner)
    return array


def as_sequence(cx: Context, value: Value) -> Array | None:
    """Return something that can be indexed, or None for what cannot be looped over."""
    value = scalars.solid(cx, value)
    match value:
        case Array():
            return value
        case Items():
            return _of_items(cx, value)
        case Host() | Pick():
            return containers.as_array(cx, value)
        case Table():
            return containers.as_array(cx, Host(value.keys))
        case Stream():
            collected = storage.blank(cx, (ir.ZERO,))
            value.produce(lambda item: append(cx, collected, item), ir.Sharing.NEVER)
            return collected
    return None


def sequence(cx: Context, value: Value) -> Array:
    advice = ", whose order is arbitrary: use sorted()" if isinstance(value, Members) else ""
    return as_sequence(cx, value) or cx.refuse(
        f"a sequence is needed here, not {describe(value)}{advice}"
    )


def view(base: Array, shape: Shape, locate: Callable[[Index], Index]) -> Array:
    put = base.put
    array = Array(lambda: shape, len(shape), lambda index: base.get(locate(index)))
    array.put = put and (lambda index, value: put(locate(index), value))
    array.memory, array.element, array.label = base.memory, base.element, base.label
    return array


def row(array: Array, at: Expr) -> Value:
    if array.rank == 1:
        return array.get((at,))
    return view(array, array.shape[1:], lambda index: (at, *index))


def is_scalar(value: Value) -> bool:
    """Whether NumPy would take it as one element."""
    if isinstance(value, Host | Pick):
        return not (isinstance(value.example, list | tuple | range) or is_ndarray(value))
    return not isinstance(value, Array | Items | Stream)


def as_numpy_scalar(cx: Context, value: Value) -> Value:
    if not is_number(value):
        return value
    return cx.wrap(scalars.number(cx, value).expr, is_numpy=True)


def ndarray(cx: Context, value: Value) -> Array:
    """Do what np.asarray does. A scalar gives rank 0."""
    value = scalars.solid(cx, value)
    if isinstance(value, Array) and value.flavor is np.ndarray:
        return value
    if is_scalar(value):
        return Array(lambda: (), 0, lambda _: as_numpy_scalar(cx, value))
    if isinstance(value, Stream):
        cx.refuse("NumPy does not loop over a generator: write a list, in [ and ]")
    if host.is_constant(value):
        converted = host.apply(cx, np.asarray, [value], is_part=True)
        assert converted is not None
        return sequence(cx, converted)

    outer = sequence(cx, value)
    first = sample(cx, outer)
    inner: Shape = ()
    if first is not None and not is_scalar(first):
        with cx.code.into([]):
            inner = ndarray(cx, first).shape
        if not all(isinstance(length, ir.Const) for length in inner):
            cx.refuse("the rows of an array must all have one length that is known in advance")

    def element(index: Index) -> Value:
        return ndarray(cx, outer.get(index[:1])).get(index[1:])

    if isinstance(value, Items) and not inner and all(map(is_number, value.items)):
        kind = max(scalars.number(cx, item).expr.kind for item in value.items)
        return lazy(cx, outer.shape, lambda index: scalars.cast(cx, element(index), kind, True))
    return lazy(cx, outer.shape + inner, element)


def kind_of(cx: Context, array: Array) -> Kind | None:
    """Return the elements' kind, or None if they are not numbers. Like NumPy's, [] holds floats."""
    first = sample(cx, array)
    if first is None:
        return Kind.REAL
    return scalars.number(cx, first).expr.kind if is_number(first) else None


def count_of(shape: Sequence[Expr]) -> Expr:
    return math.prod(shape, start=ir.lift(1))


def show(shape: Shape) -> str:
    lengths = [str(n.value) if isinstance(n, ir.Const) else "?" for n in shape]
    return f"({', '.join(lengths)}{',' * (len(shape) == 1)})"


def require_shapes(cx: Context, holds: Expr, message: str) -> None:
    """Refuse at once what is wrong for every candidate, and check the rest as it runs."""
    if isinstance(holds, ir.Const) and not holds.value:
        cx.refuse(message)
    cx.check(holds, ValueError, message)


def broadcast_shapes(cx: Context, *shapes: Shape) -> Shape:
    message = f"the shapes {' and '.join(show(s) for s in shapes if s)} do not broadcast"
    result = []
    for axis in range(-max(map(len, shapes)), 0):
        joined: Expr = ir.ONE
        for length in (shape[axis] for shape in shapes if len(shape) >= -axis):
            if ir.meaning(length).key == ir.meaning(joined).key:
                continue
            is_one = [ir.compare("==", side, 1) for side in (joined, length)]
            require_shapes(
                cx, ir.either(ir.compare("==", joined, length), ir.either(*is_one)), message
            )
            if isinstance(length, ir.Const) and length.value != 1:
                joined = length
            else:
                joined = cx.code.let(ir.select(is_one[0], length, joined))
        result.append(joined)
    return tuple(result)


def broadcaster(own: Shape, shape: Shape) -> Callable[[Index], Index]:
    """Return the way from an index in `shape` to one in `own`, which broadcasts to it."""

    def locate(index: Index) -> Index:
        skipped = len(shape) - len(own)
        return tuple(
            at
            if length.key == full.key
            else ir.narrow(ir.select(ir.compare("==", length, 1), ir.ZERO, at), 0, length.high - 1)
            for length, full, at in zip(own, shape[skipped:], index[skipped:], strict=True)
        )

    return locate


def broadcast_to(cx: Context, value: Value, shape: Shape) -> Callable[[Index], Value]:
    array = ndarray(cx, value)
    own = array.shape
    extra = max(len(own) - len(shape), 0)
    message = f"an array of the shape {show(own)} does not fit the shape {show(shape)}"
    for length, full in zip(own[::-1], shape[::-1] + (ir.ONE,) * extra, strict=False):
        require_shapes(
            cx, ir.either(ir.compare("==", length, full), ir.compare("==", length, 1)), message
        )
    locate = broadcaster(own[extra:], shape)
    return lambda index: array.get((ir.ZERO,) * extra + locate(index))


def elementwise(cx: Context, function: Callable[..., Value], *values: Value) -> Value:
    """Apply a function of scalars, broadcasting as NumPy does."""
    arrays = [ndarray(cx, value) for value in values]
    shapes = [array.shape for array in arrays]
    shape = broadcast_shapes(cx, *shapes)
    locators = [broadcaster(own, shape) for own in shapes]

    def compute(index: Index) -> Value:
        elements = (
            array.get(locate(index)) if array.rank else value
            for array, locate, value in zip(arrays, locators, values, strict=True)
        )
        return as_numpy_scalar(cx, function(*elements))

    if not shape:
        return compute(())
    result = lazy(cx, shape, compute)
    masks = [array.masked for array in arrays if array.rank]
    if (mask := masks[0]) and is_lazy(result) and all(m and m[0] is mask[0] for m in masks):
        fulls = (a.masked[2] if a.masked else v for a, v in zip(arrays, values, strict=True))
        result.masked = *mask[:2], ndarray(cx, elementwise(cx, function, *fulls))
    return result


def unravel(at: Expr, shape: Shape) -> Index:
    index: list[Expr] = []
    for length in shape[:0:-1]:
        index.append(ir.remainder(at, length))
        at = ir.quotient(at, length)
    return (ir.narrow(at, 0, shape[0].high - 1), *index[::-1]) if shape else ()


def reshape(cx: Context, array: Array, shape: Shape) -> Array:
    own = array.shape
    if [length.key for length in own] == [length.key for length in shape]:
        return array
    return view(array, shape, lambda index: unravel(cx.code.let(data.offset(shape, index)), own))


def transpose(array: Array, axes: Sequence[int]) -> Array:
    own = array.shape
    shape = tuple(own[axis] for axis in axes)
    return view(array, shape, lambda index: tuple(index[axes.index(a)] for a in range(len(axes))))


def axis_of(cx: Context, axis: Any, rank: int) -> int:
    if not isinstance(axis, int | np.integer) or not -rank <= axis < rank:
        cx.refuse(f"the axis {axis} does not exist in an array of {rank} dimensions")
    return int(axis) % rank


def shape_of(cx: Context, value: Value) -> Shape:
    """Read the argument of a call such as np.zeros."""
    parts: Sequence[Value] = [value]
    if isinstance(value, Items):
        parts = value.items
    elif not is_number(value):
        parts = [Host(length) for length in host.constant(cx, value, "a shape")]
    return tuple(scalars.size(cx, part, "a length") for part in parts)


def lengths(cx: Context, value: Value) -> Shape:
    shape = shape_of(cx, value)
    for length in shape:
        cx.check(ir.compare(">=", length, 0), ValueError, "a length is negative")
    return tuple(ir.narrow(length, 0, length.high) for length in shape)


def single(cx: Context, value: Value) -> Number:
    """Return a number, which may be the one element of an array."""
    value = scalars.solid(cx, value)
    if isinstance(value, Array) and value.flavor is np.ndarray:
        shape = value.shape
        require_shapes(
            cx,
            ir.compare("==", count_of(shape), 1),
            f"one number is needed here, not an array of the shape {show(shape)}: reduce it, as "
            "with sum(), any() or all()",
        )
        value = value.get((ir.ZERO,) * value.rank)
    return scalars.number(cx, value)

"""Subscripts, read and written: of sequences, NumPy arrays and dicts."""

import operator
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, containers, data, host, records, scalars, storage
from cladist._compiler.infer.branches import choose
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import is_lazy, lazy
from cladist._compiler.infer.values import (
    Array,
    Host,
    Index,
    Items,
    Maybe,
    Number,
    Pick,
    Shape,
    Slice,
    Table,
    Value,
    describe,
    is_none,
    is_number,
)
from cladist._compiler.ir import Expr, Kind

_MOST_INDICES = 64
_WIDEST_KEY_RANGE = 1024  # Numbers that range further are searched for among the keys.


def position(cx: Context, index: Value, length: Expr) -> Expr:
    at = cx.code.let(scalars.whole(cx, index, "an index"))
    if cx.is_trusted and not isinstance(at, ir.Const):
        return ir.narrow(at, 0, length.high - 1)
    is_inside = ir.both(ir.compare(">=", at, ir.ZERO - length), ir.compare("<", at, length))
    extent = f" for a length of {length.value}" if isinstance(length, ir.Const) else ""
    cx.check(is_inside, IndexError, f"an index is out of range{extent}")
    at = ir.narrow(at, -length.high, length.high - 1)
    wrapped = ir.select(ir.compare("<", at, 0), at + length, at)
    return cx.code.let(ir.narrow(wrapped, 0, length.high - 1))


def _as_slice(index: Value) -> Value:
    if isinstance(index, Host) and isinstance(index.example, slice):
        return Slice(Host(index.value.start), Host(index.value.stop), Host(index.value.step))
    return index


def _stretch(cx: Context, piece: Slice, length: Expr) -> tuple[Expr, Callable[[Expr], Expr]]:
    """Return a slice's length, and the way from its positions to the whole's."""
    step = 1 if is_none(piece.step) else host.constant(cx, piece.step, "a slice's step")
    if step == 0:
        cx.fail(ValueError, "a slice's step is zero")
    ends = (ir.ZERO, length) if step > 0 else (ir.Const(-1), length - 1)

    def clamp(bound: Value, default: Expr) -> Expr:
        if is_none(bound):
            return default
        at = cx.code.let(scalars.size(cx, bound, "a slice's bound"))
        from_end = ir.most(ir.narrow(at, ir.INT_MIN, -1) + length, ends[0])
        from_start = ir.least(ir.narrow(at, 0, ir.INT_MAX), ends[1])
        return cx.code.let(ir.select(ir.compare("<", at, 0), from_end, from_start))

    start, stop = clamp(piece.start, ends[step < 0]), clamp(piece.stop, ends[step > 0])
    count = containers.span_length(start, stop, int(step))
    return cx.code.let(count), lambda at: ir.narrow(start + at * int(step), 0, length.high - 1)


def _components(cx: Context, index: Value) -> Sequence[Value]:
    if isinstance(index, Host | Pick):
        index = containers.as_items(cx, index, _MOST_INDICES) or index
    parts = index.items if isinstance(index, Items) and index.flavor is not list else [index]
    return [_as_slice(scalars.solid(cx, part)) for part in parts]


def _is_ellipsis(part: Value) -> bool:
    return isinstance(part, Host) and part.example is ...


def _expand(cx: Context, array: Array, index: Value) -> list[Value]:
    """Give each axis one component, beside the Nones. A mask becomes its positions."""
    parts: list[Value] = []
    masks: list[tuple[int, Array]] = []
    for part in _components(cx, index):
        if not (isinstance(part, Slice) or arrays.is_scalar(part)):
            indices = arrays.ndarray(cx, part)
            if arrays.kind_of(cx, indices) is Kind.BOOL:
                masks.append((len(parts), indices))
                found = cx.call(np.nonzero, part)
                parts += [get(cx, found, Host(axis)) for axis in range(indices.rank)]
                continue
        parts.append(part)
    used = sum(not (is_none(part) or _is_ellipsis(part)) for part in parts)
    if used > array.rank:
        cx.refuse(f"there are {used} indices for an array of {array.rank} dimensions")
    gap = next((at for at, part in enumerate(parts) if _is_ellipsis(part)), len(parts))
    for at, mask in masks:
        axis = sum(not (is_none(p) or _is_ellipsis(p)) for p in parts[:at])
        axis += array.rank - used if at > gap else 0
        for length, wanted in zip(mask.shape, array.shape[axis:], strict=False):
            message = f"a mask of the shape {arrays.show(mask.shape)} does not fit the array"
            arrays.require_shapes(cx, ir.compare("==", length, wanted), message)
    everything = Slice(Host(None), Host(None), Host(None))
    return parts[:gap] + [everything] * (array.rank - used) + parts[gap + 1 :]


def _select(cx: Context, array: Array, index: Value) -> tuple[Array, bool]:
    """Return a view of the elements that an index means, and whether NumPy would copy them."""
    parts = _expand(cx, array, index)
    lengths = iter(array.shape)
    shape: list[Expr] = []
    # Each axis of the array gets its position from the plain and the advanced part of an index.
    locators: list[Callable[[Index, Index], Expr]] = []
    pickers = {
        at: arrays.ndarray(cx, p)
        for at, p in enumerate(parts)
        if not (isinstance(p, Slice) or arrays.is_scalar(p))
    }
    picked = arrays.broadcast_shapes(cx, (), *(picker.shape for picker in pickers.values()))
    advanced = [
        at for at, part in enumerate(parts) if not (isinstance(part, Slice) or is_none(part))
    ]
    are_adjacent = bool(pickers) and advanced[-1] - advanced[0] == len(advanced) - 1
    insert_at = advanced[0] if are_adjacent else 0

    def add(part: Value, picker: Array | None, length: Expr) -> None:
        if picker is not None:
            locate = arrays.broadcaster(picker.shape, picked)
            locators.append(lambda _, chosen: position(cx, picker.get(locate(chosen)), length))
        elif isinstance(part, Slice):
            count, spread = _stretch(cx, part, length)
            axis = len(shape)
            shape.append(count)
            locators.append(lambda plain, _: spread(plain[axis]))
        else:
            if scalars.number(cx, part).expr.kind is Kind.BOOL:
                cx.refuse("NumPy takes a single bool as a mask, not as 0 or 1: use int()")
            fixed = position(cx, part, length)
            locators.append(lambda *_: fixed)

    for at, part in enumerate(parts):
        shape.append(ir.ONE) if is_none(part) else add(part, pickers.get(at), next(lengths))

    def locate(index: Index) -> Index:
        end = insert_at + len(picked)
        return tuple(
            each(index[:insert_at] + index[end:], index[insert_at:end]) for each in locators
        )

    return arrays.view(array, (*shape[:insert_at], *picked, *shape[insert_at:]), locate), bool(
        pickers
    )


def _numbers_in(keys: Any) -> list[Any]:
    found = set()
    for key in keys:
        found |= set(_numbers_in(key)) if isinstance(key, tuple) else {key}
    return sorted(key for key in found if isinstance(key, int | float | np.number) and key == key)


def finite(cx: Context, key: Value, container: Host | Pick) -> Value:
    """Turn the numbers in a key into picks, so that the host can look up every case."""
    key = scalars.solid(cx, key)
    if isinstance(key, Items):
        return Items(tuple(finite(cx, part, container) for part in key.items), key.flavor)
    if not isinstance(key, Number):
        return key
    expr = scalars.number(cx, key).expr
    if expr.high - expr.low < _WIDEST_KEY_RANGE:
        cases = cx.remember(("range", expr.type), None, lambda: range(expr.low, expr.high + 1))
        return Pick(cases, ir.convert(expr, Kind.INT) - expr.low)
    held = container.value if isinstance(container, Host) else container.objects
    every = [held] if isinstance(container, Host) else held
    keys = cx.remember(
        ("keys", id(held)), held, lambda: _numbers_in(k for one in every for k in one)
    )
    cases = cx.remember(("cases", id(held)), held, lambda: [*keys, "of this candidate"])
    if not keys:
        return Pick(cases, ir.ZERO)
    table = Host(keys, "keys", is_fixed=False)
    at = ir.narrow(
        scalars.whole(cx, cx.call(np.searchsorted, table, key), "an index"), 0, len(keys)
    )
    found = get(cx, table, cx.wrap(ir.least(at, ir.Const(len(keys) - 1))))
    is_found = scalars.number(cx, scalars.compare(cx, "==", found, key)).expr
    return Pick(cases, cx.code.let(ir.select(is_found, at, ir.Const(len(keys)))))


def is_keyed(value: Value) -> bool:
    if not isinstance(value, Host | Pick):
        return False
    return isinstance(value.example, Mapping | Set)


def slots(cx: Context, table: Table) -> Host:
    """Return a dict that gives each key's position among the values."""
    keys = table.keys
    return Host(cx.remember(("slots", keys), None, lambda: {k: at for at, k in enumerate(keys)}))


def get(cx: Context, container: Value, index: Value) -> Value:
    container, index = scalars.solid(cx, container), _as_slice(index)
    if isinstance(index, Maybe) and is_keyed(container):
        some, none = index.value, index.absent
        return choose(
            cx, index.is_present, lambda: get(cx, container, some), lambda: get(cx, container, none)
        )
    if isinstance(container, Table):
        return get(cx, container.values, get(cx, slots(cx, container), index))
    if isinstance(container, Host | Pick):
        if is_keyed(container):
            index = finite(cx, index, container)
        first = container.example
        is_copy = isinstance(index, Slice) or (
            isinstance(first, np.ndarray) and first.dtype != object
        )
        found = host.apply(cx, operator.getitem, [container, index], is_part=not is_copy)
        if found is not None:
            return found
        if is_keyed(container):
            cx.refuse(f"{describe(index)} cannot be a key: use numbers, strings or tuples of them")
    if found := records.special(cx, "getitem", container, index):
        return found
    if isinstance(container, Items) and host.is_constant(index):
        at = host.constant(cx, index, "an index")
        if isinstance(at, slice):
            part = container.items[at]
            return storage.new_list(cx, part) if container.flavor is list else Items(part)
        is_data = (
            isinstance(index, Host) and not index.is_fixed and all(map(is_number, container.items))
        )
        if (
            isinstance(at, int | np.integer)
            and -len(container.items) <= at < len(container.items)
            and not is_data
        ):
            return container.items[at]

    array = arrays.as_sequence(cx, container) or cx.refuse(f"{describe(container)} has no elements")
    if array.flavor is np.ndarray:
        selected, is_copy = _select(cx, array, index)
        if selected.rank == 0:
            return selected.get(())
        if not is_copy:
            return selected
        copy = lazy(cx, selected.shape, selected.get)
        if array.rank == 1 and not isinstance(index, Items) and is_lazy(copy):
            flags = arrays.ndarray(cx, index)
            if arrays.kind_of(cx, flags) is Kind.BOOL:
                copy.masked = (
                    index,
                    lazy(cx, flags.shape, flags.get),
                    lazy(cx, array.shape, array.get),
                )
        return copy
    if isinstance(index, Slice):
        count, spread = _stretch(cx, index, array.shape[0])
        flavor = list if array.flavor is list else tuple
        return lazy(cx, (count,), lambda at: array.get((spread(at[0]),)), flavor)
    if not arrays.is_scalar(scalars.solid(cx, index)):
        cx.refuse(f"{describe(container)} takes one index at a time: convert it with np.array()")
    return array.get((position(cx, index, array.shape[0]),))


def source_for(cx: Context, value: Value, shape: Shape) -> Callable[[Index], Value]:
    """Return the elements to write. As a lazy array, they are held if they overlap the target."""
    source = arrays.broadcast_to(cx, value, shape)
    return source if arrays.is_scalar(value) else lazy(cx, shape, source).get


def _fill(cx: Context, target: Array, value: Value) -> None:
    """Do `target[...] = value`."""
    put, shape = target.put, target.shape
    if put is None:
        cx.refuse(f"{describe(target)} cannot be changed")
    source = source_for(cx, value, shape)
    storage.each_index(cx, shape, lambda index: put(index, source(index)))


def put(cx: Context, container: Value, index: Value, value: Value) -> None:
    container, index = scalars.solid(cx, container), _as_slice(index)
    if isinstance(container, Table):
        if not container.keys or (
            host.is_constant(index) and host.constant(cx, index, "") not in container.keys
        ):
            cx.refuse("a dict cannot gain keys: make it with all of them, as by dict.fromkeys()")
        return put(cx, container.values, get(cx, slots(cx, container), index), value)
    if isinstance(container, Host | Pick) and is_keyed(container):
        return data.demand_copy(cx, container)
    array = arrays.as_sequence(cx, container)
    if array is None or array.put is None:
        cx.refuse(f"{describe(container)} cannot be changed: make a list or an array")
    if array.flavor is np.ndarray:
        return _fill(cx, _select(cx, array, index)[0], value)
    if not isinstance(index, Slice):
        return array.put((position(cx, index, array.shape[0]),), value)
    count, spread = _stretch(cx, index, array.shape[0])
    source, write = arrays.sequence(cx, value), array.put
    message = "a slice of a list can only be replaced by as many items"
    arrays.require_shapes(cx, ir.compare("==", source.shape[0], count), message)
    items = lazy(cx, (count,), lambda at: arrays.row(source, at[0]), tuple)
    storage.each_index(cx, (count,), lambda at: write((spread(at[0]),), items.get(at)))

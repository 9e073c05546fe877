"""Opens host lists, tuples, dicts and arrays, so that the device can index them."""

import itertools
import operator
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from cladist.compiler import ir
from cladist.compiler.infer import data, host
from cladist.compiler.infer.context import Context
from cladist.compiler.infer.values import Array, Host, Index, Items, Pick, Value, is_ndarray
from cladist.compiler.ir import Expr


def span_length(start: Expr, stop: Expr, step: int) -> Expr:
    gap = stop - start if step > 0 else start - stop
    return ir.quotient(ir.most(gap + (abs(step) - 1), ir.ZERO), ir.Const(abs(step)))


def span_bounds(start: Expr, stop: Expr, step: int) -> tuple[int, int]:
    """Return the least and the greatest value that a range can give."""
    return (start.low, stop.high - 1) if step > 0 else (stop.low + 1, start.high)


def span(cx: Context, start: Expr, stop: Expr, step: int) -> Array:
    """Make a range."""
    start, stop = cx.code.let(start), cx.code.let(stop)
    shape = (cx.code.let(span_length(start, stop, step)),)
    low, high = span_bounds(start, stop, step)

    def get(index: Index) -> Value:
        return cx.wrap(ir.narrow(start + index[0] * step, low, high))

    return Array(lambda: shape, 1, get, flavor=range, span=(start, stop, step))


def _is_container(thing: object) -> bool:
    return isinstance(thing, Collection) and getattr(thing, "ndim", 1) > 0


def _flavor(thing: object) -> type[Any]:
    if isinstance(thing, np.ndarray):
        return np.ndarray if thing.ndim == 1 else list
    return list if isinstance(thing, list) else tuple


def _flatten(rows: Sequence[Any]) -> tuple[list[Any], list[int], list[int]] | None:
    if not all(map(_is_container, rows)):
        return None
    lengths = list(map(len, rows))
    return [*itertools.chain(*rows)], [*itertools.accumulate(lengths, initial=0)][:-1], lengths


def as_array(cx: Context, value: Host | Pick) -> Array | None:
    """Return a view of a container, or None if it is not one. Rows may differ in length."""
    if isinstance(value, Host):
        thing = value.value
        if isinstance(thing, range):
            return span(cx, ir.Const(thing.start), ir.Const(thing.stop), thing.step)
        if isinstance(thing, np.ndarray) and thing.ndim > 0:
            return data.host_array(cx, value)
        if is_ndarray(value) and np.ndim(thing) == 1:
            converted = host.apply(cx, np.asarray, [value], is_part=True)
            return as_array(cx, converted) if isinstance(converted, Host) else None
        key, row = id(thing), ir.lift(0)
        rows: Sequence[Any] = [thing]
    else:
        key, rows, row = id(value.objects), value.objects, value.index
    flattened = cx.remember(
        ("rows", key, isinstance(value, Host)), (value, rows), lambda: _flatten(rows)
    )
    if flattened is None:
        return None
    flat, starts, lengths = flattened
    shape = (data.look_up(cx, lengths, row, "length", is_fixed=True),)

    def get(index: Index) -> Value:
        if not flat:
            cx.fail(IndexError, "the sequence is empty")
        is_even = isinstance(shape[0], ir.Const)
        start = row * shape[0] if is_even else data.look_up(cx, starts, row, "start", True)
        at = ir.narrow(start + index[0], 0, len(flat) - 1)
        return data.pick(cx, Pick(flat, at, value.name, value.is_fixed, value.owner))

    def change(*_: object) -> None:
        data.demand_copy(cx, value)

    flavor = _flavor(rows[0])
    if flavor is tuple:
        return Array(lambda: shape, 1, get, flavor=tuple)
    return Array(lambda: shape, 1, get, change, flavor, cx.hazards.unplaced(value.owner), change)


def as_items(cx: Context, value: Host | Pick, longest: int) -> Items | None:
    """Return the fields of a tuple, or of tuples that are all alike."""
    objects = [value.value] if isinstance(value, Host) else value.objects
    first = objects[0]
    if not isinstance(first, tuple) or len(first) > longest:
        return None
    if any(type(other) is not type(first) or len(other) != len(first) for other in objects):
        return None
    parts = (
        host.apply(cx, operator.getitem, [value, Host(i)], is_part=True) for i in range(len(first))
    )
    fields = getattr(first, "_fields", ())
    return Items(
        tuple(part for part in parts if part), type(first) if fields else tuple, None, fields
    )

"""Opens host lists, tuples, dicts and arrays, so that the device can index them."""

import itertools
import operator
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import data, host
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import Array, Host, Index, Items, Pick, Value, is_ndarray
from cladist._compiler.ir import Expr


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


def _flatten_one(row: Any) -> tuple[list[Any], list[int], list[int]] | None:
    return _flatten([row])


def as_array(cx: Context, value: Host | Pick) -> Array | None:
    """Return a view of a container, or None if it is not one. Rows may differ in length."""
    if isinstance(value, Host):
        thing = value.example
        if isinstance(thing, range):
            thing = value.value
            return span(cx, ir.Const(thing.start), ir.Const(thing.stop), thing.step)
        if isinstance(thing, np.ndarray) and thing.ndim > 0:
            return data.host_array(cx, value)
        if is_ndarray(value) and np.ndim(thing) == 1:
            converted = host.apply(cx, np.asarray, [value], is_part=True)
            return as_array(cx, converted) if isinstance(converted, Host) else None
        row = ir.lift(0)
        flattened, origin = cx.derive(_flatten_one, thing, value.origin)
    else:
        row = value.index
        flattened, origin = cx.derive(_flatten, value.held, value.origin)
    if flattened is None:
        return None
    flat, starts, lengths = flattened
    trail = cx.unit.trail
    trail.rely_on(origin, operator.getitem, 2)
    origin = trail.choices(trail.derive(origin, operator.getitem, 0))
    shape = (data.look_up(cx, lengths, row, "length", is_fixed=True),)

    def get(index: Index) -> Value:
        if not flat:
            cx.fail(IndexError, "the sequence is empty")
        is_even = isinstance(shape[0], ir.Const)
        start = row * shape[0] if is_even else data.look_up(cx, starts, row, "start", True)
        at = ir.narrow(start + index[0], 0, len(flat) - 1)
        return data.pick(cx, Pick(flat, at, value.name, value.is_fixed, value.owner, origin))

    def change(*_: object) -> None:
        data.demand_copy(cx, value)

    flavor = _flavor(value.example)
    if flavor is tuple:
        return Array(lambda: shape, 1, get, flavor=tuple)
    return Array(lambda: shape, 1, get, change, flavor, cx.hazards.unplaced(value.owner), change)


def _width(tuples: Sequence[Any]) -> int | None:
    """Return their length, if they are all alike."""
    cls, length = type(tuples[0]), len(tuples[0])
    return length if all(type(each) is cls and len(each) == length for each in tuples) else None


def as_items(cx: Context, value: Host | Pick, longest: int) -> Items | None:
    """Return the fields of a tuple, or of tuples that are all alike."""
    first = value.example
    if not isinstance(first, tuple):
        return None
    cx.unit.trail.rely_on(value.origin, len if isinstance(value, Host) else _width)
    width = len(first) if isinstance(value, Host) else _width(value.held)
    if width is None or width > longest:
        return None
    parts = (
        host.apply(cx, operator.getitem, [value, Host(i)], is_part=True) for i in range(len(first))
    )
    fields = getattr(first, "_fields", ())
    return Items(
        tuple(part for part in parts if part), type(first) if fields else tuple, None, fields
    )

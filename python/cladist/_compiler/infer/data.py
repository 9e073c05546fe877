"""Host numbers on their way to the device.

Unless it is fixed, a number's type says only whether it fits 32 bits, so that new values leave the
source as it was.
"""

from collections.abc import Sequence
from dataclasses import replace
from operator import getitem
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist._compiler import ir
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import (
    NONE,
    Array,
    Host,
    Index,
    Maybe,
    Number,
    Pick,
    Shape,
    Value,
)
from cladist._compiler.ir import Expr
from cladist._genes import is_plain_number


def _type_of(cx: Context, array: NDArray[Any], is_fixed: bool) -> ir.Type:
    if array.dtype.kind == "f":
        return ir.REAL
    low, high = (int(array.min()), int(array.max())) if array.size else (0, 0)
    if low < ir.INT_MIN or high > ir.INT_MAX:
        cx.refuse("this integer does not fit 64 bits: write it as a float")
    exact = ir.Type(ir.Kind.BOOL if array.dtype.kind == "b" else ir.Kind.INT, low, high)
    if is_fixed:
        return exact
    return ir.BOOL if array.dtype.kind == "b" else ir.INT32 if exact.is_narrow else ir.INT


def _width(values: Any) -> tuple[bool, bool]:
    """Return all that `_type_of` takes from integers that are not fixed."""
    array = np.asarray(values)
    low, high = (int(array.min()), int(array.max())) if array.size else (0, 0)
    return low >= ir.INT_MIN and high <= ir.INT_MAX, ir.integer(low, high).is_narrow


def _buffer(cx: Context, host: Host, name: str, size: int | None) -> ir.Buffer:
    array = np.asarray(host.example)
    if array.dtype.kind != "f":
        array = np.asarray(host.value) if host.is_fixed else array
        cx.unit.trail.rely_on(host.origin, _width)
    type = _type_of(cx, array, host.is_fixed)
    return ir.Buffer(host.name or name, type, size, ir.Home.DATA, array, origin=host.origin)


def upload(cx: Context, host: Host) -> Expr:
    """Return the expression for one host number."""
    if host.uploaded is None and host.is_fixed:
        array = np.asarray(host.value)
        is_real = _type_of(cx, array, is_fixed=True).kind is ir.Kind.REAL
        host.uploaded = ir.Const(float(array) if is_real else array.item())
    elif host.uploaded is None:
        host.uploaded = ir.Load(_buffer(cx, host, "given", None))
    return host.uploaded


def _load(cx: Context, host: Host, at: Expr) -> Expr:
    """Return an element of an array of numbers."""
    array = host.example
    buffer = cx.remember(
        ("table", id(array), host.is_fixed), array, lambda: _buffer(cx, host, "table", array.size)
    )
    if buffer.type.low == buffer.type.high:
        return ir.make("", buffer.type)
    return ir.Load(buffer, at)


def offset(shape: Sequence[Expr], index: Index) -> Expr:
    """Return an element's position in row-major order."""
    at: Expr = ir.ZERO
    for length, position in zip(shape, index, strict=True):
        at = at * length + position
    return at


def constants(shape: Sequence[int]) -> Shape:
    return tuple(map(ir.Const, shape))


def host_array(cx: Context, host: Host, row: Expr | None = None) -> Array:
    """View a NumPy array on the device, or with `row` one of its subarrays."""
    array = host.example
    if isinstance(array, np.ma.MaskedArray | np.matrix):
        cx.refuse(f"{type(array).__name__} is not supported: pass a plain NumPy array")
    if array.dtype.kind == "c":
        cx.refuse(f"{host.name or 'this'} is complex: keep the real and imaginary parts apart")
    whole = constants(array.shape)
    first = () if row is None else (row,)

    def get(index: Index) -> Value:
        at = offset(whole, first + index)
        if array.dtype.kind in "biuf":
            return cx.wrap(_load(cx, host, at), is_numpy=True)
        objects = cx.remember(("flat", id(host.value)), array, lambda: list(array.flat))
        return pick(cx, Pick(objects, at, host.name, host.is_fixed))

    shape = whole[len(first) :]
    memory = cx.hazards.unplaced(host.owner)
    return Array(lambda: shape, len(shape), get, lambda *_: demand_copy(cx, host), memory=memory)


def demand_copy(cx: Context, value: Host | Pick) -> None:
    """Handle a write to a host object."""
    if value.owner is None:
        cx.refuse(
            f"{value.name or 'this'} is shared by all candidates, so it cannot be changed: "
            "change a copy of it"
        )
    cx.mark(value.owner)


def _pack(objects: Sequence[Any]) -> tuple[NDArray[Any] | None, bool]:
    """Return the objects as one array if they allow it, and whether they are NumPy's."""
    types = set(map(type, objects))
    if all(map(is_plain_number, types)):
        array = np.array(objects)
        is_float = any(issubclass(kind, float | np.floating) for kind in types)
        if is_float or array.dtype.kind != "f":
            array = array.astype(float) if is_float else array
        else:  # NumPy makes floats of integers that are too large.
            array = np.array(objects, object)
        return array, any(issubclass(kind, np.generic) for kind in types)
    if types == {np.ndarray} and len({item.shape for item in objects}) == 1:
        return np.stack(objects), True
    return None, False


def _some(objects: Sequence[Any]) -> tuple[list[bool], list[Any]] | None:
    """Split numbers that are mixed with None into which are there, and what they are."""
    numbers = [item for item in objects if item is not None]
    if not numbers or not all(is_plain_number(type(item)) for item in numbers):
        return None
    return [item is not None for item in objects], [numbers[0] if i is None else i for i in objects]


def pick(cx: Context, chosen: Pick) -> Value:
    """Turn a choice among host objects into a number or an array, if that is what they all are."""
    trail, held, index = cx.unit.trail, chosen.held, cx.code.let(chosen.index)
    how = chosen.name, chosen.is_fixed, chosen.owner
    if isinstance(index, ir.Const) and 0 <= index.value < len(held):
        origin = trail.derive(chosen.origin, getitem, index.value)
        return Host(held[index.value], *how, origin=origin)
    (array, is_numpy), packed = cx.derive(_pack, held, chosen.origin)
    trail.rely_on(packed, getitem, 1)
    table = Host(array, *how, origin=trail.derive(packed, getitem, 0))
    if array is None:
        split, origin = cx.derive(_some, held, chosen.origin)
        if split is None:
            return replace(chosen, index=index)
        trail.rely_on(origin, getitem, 0)
        is_present = look_up(cx, split[0], index, "is_present", chosen.is_fixed)
        numbers = trail.choices(trail.derive(origin, getitem, 1))
        return Maybe(is_present, pick(cx, replace(chosen, held=split[1], origin=numbers)), NONE)
    if array.ndim > 1:
        return host_array(cx, table, index)
    return cx.wrap(_load(cx, table, index), is_numpy)


def look_up(cx: Context, numbers: Sequence[Any], index: Expr, name: str, is_fixed: bool) -> Expr:
    found = pick(cx, Pick(numbers, index, name, is_fixed))
    assert isinstance(found, Host | Number)
    return upload(cx, found) if isinstance(found, Host) else found.expr

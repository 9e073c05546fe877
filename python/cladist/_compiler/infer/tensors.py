"""Tensors among data and globals. They are on the device already, so the host never looks inside.

Each becomes an array over a member of `env` as soon as an expression gives it, and so never meets
the functions that `host` runs.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import data
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import Array, Host, Index, Items, Pick, Table, Value
from cladist._tensors import has_tensor, is_tensor

if TYPE_CHECKING:
    from cladist.array import Tensor


def type_of(dtype: np.dtype[Any]) -> ir.Type:
    """Return the type that holds every value of the dtype, or for uint64 its lower half."""
    if dtype.kind in "fb":
        return ir.REAL if dtype.kind == "f" else ir.BOOL
    return ir.integer(int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def _buffer(cx: Context, tensor: "Tensor", name: str) -> ir.Buffer:
    member = f"env->tensor_{len(cx.unit.tensors)}"
    buffer = ir.Buffer(member, type_of(tensor.dtype), tensor.size, ir.Home.DATA)
    if buffer.type.kind is ir.Kind.INT:
        low, high = int(np.iinfo(tensor.dtype).min), int(np.iinfo(tensor.dtype).max)
        if cx.unit.takes_snapshots and tensor.size:
            low, high = int(tensor.min()), int(tensor.max())
            buffer.type = ir.INT32 if ir.integer(low, high).is_narrow else ir.INT
        if high > ir.INT_MAX:
            cx.refuse(f"{name or 'this'} may not fit int64: convert it to that, or to floats")
        buffer.magnitude = max(-low, high)
    cx.unit.tensors[buffer] = cx.unit.reads.objects[id(tensor)] = tensor
    return buffer


def _array(cx: Context, host: Host) -> Value:
    tensor = host.value
    buffer = cx.remember(("tensor", id(tensor)), tensor, lambda: _buffer(cx, tensor, host.name))
    shape = data.constants(tensor.shape)

    def get(index: Index) -> Value:
        return cx.wrap(ir.Load(buffer, data.offset(shape, index)), is_numpy=True)

    if not shape:
        return get(())
    shared = Host(None, host.name)
    array = Array(lambda: shape, len(shape), get, lambda *_: data.demand_copy(cx, shared))
    return cx.cache.setdefault(("tensor", id(tensor)), array)  # type: ignore[no-any-return]


def _holds_tensor(cx: Context, container: Any) -> bool:
    return bool(
        cx.remember(("has tensor", id(container)), container, lambda: has_tensor(container))
    )


def opened(cx: Context, value: Value) -> Value:
    """Return what stands for a tensor, or for a container of some. Anything else stays as it is."""
    if isinstance(value, Pick) and _holds_tensor(cx, value.held):
        cx.refuse("a device cannot choose among tensors: stack them into one, and index that")
    if not isinstance(value, Host):
        return value
    thing = value.example
    if is_tensor(thing):
        return _array(cx, value)
    if not isinstance(thing, list | tuple | dict) or not _holds_tensor(cx, thing):
        return value
    parts = value.value.values() if isinstance(thing, dict) else value.value
    items = tuple(opened(cx, Host(part, value.name, is_fixed=False)) for part in parts)
    if isinstance(thing, dict):
        return Table(tuple(thing), Items(items))
    fields = getattr(thing, "_fields", ())
    return Items(items, type(thing) if fields else tuple, None, fields)

"""Attributes of any value."""

import math
from collections.abc import Callable
from dataclasses import replace
from types import BuiltinMethodType, FunctionType, ModuleType

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, scalars, storage
from cladist._compiler.infer.branches import when
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import (
    Array,
    Host,
    Index,
    Items,
    Method,
    Pick,
    Stream,
    Value,
    describe,
    is_number,
    python_type,
    scalar_type,
)

# A reduction over this many elements is shared out over a work group.
_SHARED_FROM = 8192


def _flat(cx: Context, array: Array) -> Stream:
    _, flags, full = array.masked or (None, None, array)
    shape = full.shape

    def produce(body: Callable[[Value], None], sharing: ir.Sharing) -> None:
        def visit(index: Index) -> None:
            is_kept = ir.TRUE if flags is None else scalars.number(cx, flags.get(index)).expr
            when(cx, is_kept, lambda: body(full.get(index)))

        if sharing:
            with cx.count(arrays.count_of(shape), sharing) as at:
                visit(arrays.unravel(at, shape))
        else:
            storage.each_index(cx, shape, visit)

    is_long = arrays.count_of(shape).low >= _SHARED_FROM
    return Stream(produce, ir.Sharing.IF_USEFUL if is_long else ir.Sharing.NEVER)


def _of_ndarray(cx: Context, array: Array, name: str) -> Value | None:
    match name:
        case "shape":
            return Items(tuple(map(cx.wrap, array.shape)))
        case "size":
            return cx.wrap(arrays.count_of(array.shape))
        case "ndim":
            return Host(array.rank)
        case "T":
            return arrays.transpose(array, range(array.rank)[::-1])
        case "flat":
            return _flat(cx, array)
        case "dtype":
            kind = arrays.kind_of(cx, array)
            return Host(np.dtype(object if kind is None else scalar_type(kind, is_numpy=True)))
    return None


def get(cx: Context, value: Value, name: str) -> Value:
    value = scalars.solid(cx, value)
    cls = python_type(value)
    if isinstance(value, Host | Pick) and not (name == "flat" and cls is np.ndarray):
        first = value.example
        is_module = isinstance(first, ModuleType)
        if not (is_module or isinstance(first, type)) and isinstance(
            getattr(first, name, None), BuiltinMethodType
        ):
            if getattr(first, name).__self__ is first:
                return Method(value, name)
        is_constant = first is math or first is np
        is_shape = cls is np.ndarray and name in ("shape", "size", "ndim", "dtype")
        owner = replace(value, name=name, is_fixed=is_constant) if is_module else value
        found = host.apply(
            cx, getattr, [owner, Host(name)], is_part=True, is_shape=is_shape or is_constant
        )
        assert found is not None
        if isinstance(found, Host | Pick) and cls is not np.ndarray:
            found.name = name
        return found
    if isinstance(value, Items) and value.fields:
        if name in value.fields:
            return value.items[value.fields.index(name)]
        member = getattr(cls, name, None)
        if isinstance(member, property):
            return cx.call(member.fget, value)
        if member is not None and not isinstance(member, FunctionType):
            cx.unit.reads.calls[id(cls), name] = cls, member, lambda: getattr(cls, name, None)
            origin = cx.unit.trail.attribute(cx.unit.trail.known(cls), name)
            return Host(member, name, is_fixed=False, origin=origin)
    if cls is np.ndarray or (is_number(value) and issubclass(cls, np.generic)):
        if found := _of_ndarray(cx, arrays.ndarray(cx, value), name):
            return found
    if not hasattr(cls, name) and name != "item":
        cx.refuse(f"{describe(value)} has no attribute {name!r}")
    return Method(value, name)

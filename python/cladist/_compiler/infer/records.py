"""Users' classes: named tuples and dataclasses made on the device, and special methods."""

import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from cladist._compiler.infer import purity
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import Host, Items, Value, python_type

_ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "@": "matmul", "<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor",
}  # fmt: skip
# Each operator's method on its left operand, and on its right.
_BINARY = {symbol: (name, f"r{name}") for symbol, name in _ARITHMETIC.items()} | {
    "<": ("lt", "gt"), "<=": ("le", "ge"), ">": ("gt", "lt"), ">=": ("ge", "le"),
    "==": ("eq", "eq"), "!=": ("ne", "ne"),
}  # fmt: skip
UNARY = {"+": "pos", "-": "neg", "~": "invert", "abs": "abs"}


def is_record(cls: type[Any]) -> bool:
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


def _defaults(cls: type[Any]) -> list[object]:
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    made = {
        f.name: f.default_factory for f in fields if f.default_factory is not dataclasses.MISSING
    }
    return [made.get(p.name, p.default) for p in inspect.signature(cls).parameters.values()]


def construct(
    cx: Context, cls: type[Any], args: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    for name in "__new__", "__init__", "__post_init__":
        if purity.written_method(cls, name):
            cx.refuse(
                f"{cls.__name__} has its own {name}, which a device cannot run: use a function"
            )
    try:
        given = inspect.signature(cls).bind(*args, **keywords)
    except TypeError as error:
        cx.refuse(f"{cls.__name__}(): {error}")
    if len(given.arguments) < len(given.signature.parameters):
        cx.unit.trail.rely_on(cx.unit.trail.known(cls), _defaults)
    given.apply_defaults()
    fields = given.arguments
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.default_factory is not dataclasses.MISSING:
            if not isinstance(fields.get(field.name), Value):
                fields[field.name] = cx.call(field.default_factory)
    items = (v if isinstance(v, Value) else Host(v, k, is_fixed=False) for k, v in fields.items())
    return Items(tuple(items), cls, None, tuple(fields))


def special(cx: Context, name: str, receiver: Value, *args: Value) -> Value | None:
    """Call a method such as `__add__`, if the receiver's class has one in Python."""
    method = purity.written_method(python_type(receiver), f"__{name}__")
    return None if method is None else cx.call(method, receiver, *args)


def operate(cx: Context, symbol: str, left: Value, right: Value) -> Value | None:
    own, reflected = _BINARY[symbol]
    return special(cx, own, left, right) or special(cx, reflected, right, left)


def compared_fields(cx: Context, value: Value) -> Value:
    """Return the tuple by which a dataclass compares. Anything else stays as it is."""
    cls = python_type(value)
    if not dataclasses.is_dataclass(cls):
        return value
    if cls.__eq__ is object.__eq__:
        cx.refuse(f"{cls.__name__} compares by identity, which a device lacks: compare its fields")
    names = [field.name for field in dataclasses.fields(cls) if field.compare]
    return Items(tuple(cx.call(getattr, value, name) for name in names))

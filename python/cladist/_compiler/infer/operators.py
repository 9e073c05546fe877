"""Python's operators, on any values."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, containers, host, indexing, records, scalars, storage
from cladist._compiler.infer.branches import choose
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import lazy
from cladist._compiler.infer.values import (
    Array,
    Host,
    Index,
    Items,
    Maybe,
    Members,
    Number,
    Pick,
    Table,
    Value,
    describe,
    is_ndarray,
    is_none,
    is_number,
    python_type,
)
from cladist._compiler.ir import Expr, Kind

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&",
    ast.BitOr: "|", ast.BitXor: "^", ast.UAdd: "+", ast.USub: "-", ast.Invert: "~",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
BINARY: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": operator.pow, "@": operator.matmul,
    "<<": operator.lshift, ">>": operator.rshift, "&": operator.and_, "|": operator.or_,
    "^": operator.xor,
}  # fmt: skip
UNARY: dict[str, Callable[..., Any]] = {
    "+": operator.pos, "-": operator.neg, "~": operator.invert, "abs": abs,
}  # fmt: skip
_LONGEST_UNROLLED = 16


def _is_sequence(value: Value) -> bool:
    return issubclass(python_type(value), list | tuple)


def _is_set(value: Value) -> bool:
    return issubclass(python_type(value), set | frozenset)


def _is_numpy_number(value: Value) -> bool:
    return issubclass(python_type(value), np.generic)


def truth(cx: Context, value: Value) -> Expr:
    if isinstance(value, Maybe) and is_none(value.absent):
        inner = value.value
        found = choose(cx, value.is_present, lambda: cx.wrap(truth(cx, inner)), lambda: Host(False))
        return scalars.number(cx, found).expr
    value = scalars.solid(cx, value)
    value = value.listed if isinstance(value, Members) else value
    if isinstance(value, Items) and value.fields:
        own = records.special(cx, "bool", value) or records.special(cx, "len", value)
        return ir.TRUE if own is None else truth(cx, own)
    if isinstance(value, Items | Table):
        return ir.Const(bool(value.items if isinstance(value, Items) else value.keys))
    if isinstance(value, Array) and value.flavor is not np.ndarray:
        return ir.compare(">", value.shape[0], 0)
    if isinstance(value, Host) and (value.example is None or callable(value.example)):
        return ir.Const(value.example is not None)
    if not (isinstance(value, Array) or is_number(value)):
        value = host.apply(cx, bool, [value]) or Host(True)
    return cx.code.refine(ir.convert(arrays.single(cx, value).expr, Kind.BOOL))


def _unrolled(cx: Context, value: Value) -> Items | None:
    if isinstance(value, Host | Pick):
        return containers.as_items(cx, value, _LONGEST_UNROLLED)
    return value if isinstance(value, Items) else None


def _concatenate(cx: Context, left: Value, right: Value) -> Value:
    flavor = list if issubclass(python_type(left), list) else tuple
    if not issubclass(python_type(right), flavor):
        cx.refuse(f"{describe(right)} cannot be added to {describe(left)}")
    a, b = _unrolled(cx, left), _unrolled(cx, right)
    if a is not None and b is not None:
        items = a.items + b.items
        return storage.new_list(cx, items) if flavor is list else Items(items)
    first, second = arrays.sequence(cx, left), arrays.sequence(cx, right)
    split, rest = first.shape[0], second.shape[0]

    def compute(index: Index) -> Value:
        (at,) = index
        return choose(
            cx,
            ir.compare("<", at, split),
            lambda: first.get((ir.narrow(at, 0, split.high - 1),)),
            lambda: second.get((ir.narrow(at - split, 0, rest.high - 1),)),
        )

    return lazy(cx, (split + rest,), compute, flavor)


def _repeat(cx: Context, items: Value, times: Value) -> Value:
    array = arrays.sequence(cx, items)
    length, count = array.shape[0], ir.most(scalars.size(cx, times, "a count"), ir.ZERO)
    if (
        isinstance(items, Items)
        and items.flavor is tuple
        and count.low == count.high < _LONGEST_UNROLLED
    ):
        return Items(items.items * count.low)
    flavor = list if array.flavor is list else tuple
    return lazy(cx, (length * count,), lambda at: array.get((ir.remainder(at[0], length),)), flavor)


def binary(cx: Context, name: str, left: Value, right: Value) -> Value:
    left, right = scalars.solid(cx, left), scalars.solid(cx, right)
    if not host.is_constant(Items((left, right))) and (
        found := records.operate(cx, name, left, right)
    ):
        return found
    has_array = is_ndarray(left) or is_ndarray(right)
    if name == "*" and not has_array and python_type(left) is not python_type(right):
        # Before the host can, so that [0] * n needs no upload.
        for items, times in (left, right), (right, left):
            if _is_sequence(items) and is_number(times):
                if scalars.number(cx, times).expr.kind is not Kind.REAL:
                    return _repeat(cx, items, times)
    if found := host.apply(
        cx, BINARY[name], [left, right], has_fallback=is_number(left) and is_number(right)
    ):
        return found
    if name == "@":
        return cx.call(np.matmul, left, right)
    if has_array or any(
        _is_numpy_number(a) and _is_sequence(b) for a, b in [(left, right), (right, left)]
    ):
        return arrays.elementwise(cx, lambda a, b: binary(cx, name, a, b), left, right)
    if name == "+" and _is_sequence(left):
        return _concatenate(cx, left, right)
    return scalars.binary(cx, name, left, right)


def unary(cx: Context, name: str, value: Value) -> Value:
    value = scalars.solid(cx, value)
    if found := host.apply(cx, UNARY[name], [value]) or records.special(
        cx, records.UNARY[name], value
    ):
        return found
    if is_ndarray(value):
        return arrays.elementwise(cx, lambda element: unary(cx, name, element), value)
    return scalars.unary(cx, name, value)


def in_place(cx: Context, name: str, target: Value, value: Value) -> Value:
    """Do an augmented assignment. An array or a list changes, and is returned itself."""
    target = scalars.solid(cx, target)
    if name in ("+", "*") and issubclass(python_type(target), list):
        cx.call(list.extend if name == "+" else list.__imul__, target, value)
        return target
    if not is_ndarray(target) or name == "@":
        return binary(cx, name, target, value)
    array = arrays.ndarray(cx, target)
    shape, kind, put = array.shape, arrays.kind_of(cx, array), array.put
    assert put is not None
    source = indexing.source_for(cx, value, shape)

    def update(index: Index) -> None:
        operand = value if arrays.is_scalar(value) else source(index)
        result = binary(cx, name, array.get(index), operand)
        if kind is not None and scalars.number(cx, result).expr.kind > kind:
            cx.refuse(f"NumPy cannot put the result of {name}= into this array: make it of floats")
        put(index, result)

    storage.each_index(cx, shape, update)
    return target


def _is(cx: Context, left: Value, right: Value) -> Value:
    if is_none(left):
        left, right = right, left
    if isinstance(left, Maybe) and is_none(left.absent) and is_none(right):
        inner = truth(cx, _is(cx, left.value, right))
        return cx.wrap(ir.either(ir.negate(left.is_present), inner))
    left, right = scalars.solid(cx, left), scalars.solid(cx, right)
    if is_none(right) and not isinstance(left, Pick):
        return Host(is_none(left))
    if isinstance(left, Host | Pick) and isinstance(right, Host | Pick):
        found = host.apply(cx, operator.is_, [left, right], is_shape=not is_number(left))
        assert found is not None
        return found
    if isinstance(right, Host) and isinstance(right.example, bool) and python_type(left) is bool:
        return scalars.compare(cx, "==", left, right)
    if isinstance(right, Host) and python_type(left) is not type(right.example):
        return Host(False)
    cx.refuse("'is' can only test for None here: use ==")


def _contains(cx: Context, item: Value, container: Value) -> Value:
    container = scalars.solid(cx, container)
    if isinstance(container, Members):
        container = container.listed
    if isinstance(container, Table):
        container = indexing.slots(cx, container)
    if isinstance(container, Host | Pick) and indexing.is_keyed(container):
        item = indexing.finite(cx, item, container)
    return host.apply(cx, operator.contains, [container, item]) or cx.call(
        operator.contains, container, item
    )


def _compare_sequences(cx: Context, name: str, left: Value, right: Value) -> Value:
    a, b = _unrolled(cx, left), _unrolled(cx, right)
    if a is None or b is None:
        return cx.call(list.__lt__, left, right, ir.COMPARISONS[name])
    result: Expr = ir.Const(ir.COMPARISONS[name](len(a.items), len(b.items)))
    for x, y in reversed(list(zip(a.items, b.items, strict=False))):
        is_equal = truth(cx, compare(cx, "==", x, y))
        decides = (
            ir.Const(name == "!=") if name in ("==", "!=") else truth(cx, compare(cx, name, x, y))
        )
        result = ir.select(is_equal, result, decides)
    return cx.wrap(result)


def _are_distinct_words(objects: Sequence[Any]) -> bool:
    return len({item for item in objects if isinstance(item, str)}) == len(objects)


def compare(cx: Context, name: str, left: Value, right: Value) -> Value:
    if name in ("is not", "not in"):
        return negation(cx, compare(cx, "is" if name == "is not" else "in", left, right))
    if name == "is":
        return _is(cx, left, right)
    if name == "in":
        return _contains(cx, left, right)
    for maybe, other in (left, right), (right, left):
        if name in ("==", "!=") and isinstance(maybe, Maybe) and is_none(maybe.absent):
            return choose(
                cx,
                maybe.is_present,
                lambda: compare(cx, name, maybe.value, other),  # noqa: B023
                lambda: compare(cx, name, maybe.absent, other),  # noqa: B023
            )
    left, right = scalars.solid(cx, left), scalars.solid(cx, right)
    if name in ("==", "!=") and isinstance(left, Pick) and isinstance(right, Pick):
        words = left.objects
        if words is right.objects and cx.remember(
            ("words", id(words)), words, lambda: _are_distinct_words(words)
        ):
            return cx.wrap(ir.compare(name, left.index, right.index))
    are_sequences = _is_sequence(left) and _is_sequence(right)
    if found := host.apply(cx, ir.COMPARISONS[name], [left, right], has_fallback=are_sequences):
        return found
    if found := records.operate(cx, name, left, right):
        return found
    if name == "!=" and (found := records.operate(cx, "==", left, right)):
        return negation(cx, found)
    if _is_set(left) and _is_set(right):
        return cx.call(set.__eq__, left, right, name)
    if name in ("==", "!=") and python_type(left) is python_type(right) is range:
        return _compare_sequences(cx, name, left, right)
    if python_type(left) is python_type(right):
        left, right = records.compared_fields(cx, left), records.compared_fields(cx, right)
        are_sequences = _is_sequence(left)
    if is_ndarray(left) or is_ndarray(right):
        return arrays.elementwise(cx, lambda a, b: compare(cx, name, a, b), left, right)
    if are_sequences and issubclass(python_type(left), list) == issubclass(
        python_type(right), list
    ):
        return _compare_sequences(cx, name, left, right)
    if name in ("==", "!=") and not (is_number(left) and is_number(right)):
        for number, other in (left, right), (right, left):
            if isinstance(number, Number) and scalars.is_numeric_pick(other):
                return scalars.compare(cx, name, left, right)
            if isinstance(number, Number) and isinstance(other, Pick):
                cx.refuse("a number cannot be compared with values of mixed types: separate them")
        if not (isinstance(left, Table) or isinstance(right, Table)):
            return Host(name == "!=")
    return scalars.compare(cx, name, left, right)


def negation(cx: Context, value: Value) -> Value:
    if isinstance(value, Host) and (found := host.apply(cx, operator.not_, [value])):
        return found
    return cx.wrap(ir.negate(truth(cx, value)))

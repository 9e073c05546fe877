"""The methods of lists, tuples, sets and dicts."""

import copy
import operator
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, indexing, iteration, storage
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import intrinsic, primitive, recipe
from cladist._compiler.infer.values import Array, Host, Items, Members, Table, Value, describe
from cladist._compiler.library.primitives import first, position


def _resizable(cx: Context, items: Value) -> Array:
    array = arrays.sequence(cx, items)
    if array.resize is None:
        cx.refuse(f"the length of {describe(items)} cannot change: use a list")
    return array


@intrinsic(list.append)
def _append(cx: Context, items: Value, item: Value, /) -> None:
    arrays.append(cx, _resizable(cx, items), item)


@primitive
def _shorten(cx: Context, items: Value, is_cleared: Value) -> None:
    array = _resizable(cx, items)
    assert array.resize is not None
    assert isinstance(is_cleared, Host)
    array.resize(ir.ZERO - array.shape[0] if is_cleared.value else ir.Const(-1))


@recipe(list.extend)
def _extend(items: Any, more: Any, /) -> Any:
    for item in list(more):
        items.append(item)


@recipe(list.__imul__)
def _multiply(items: Any, times: Any, /) -> Any:
    length = len(items)
    if times < 1:
        items.clear()
    for i in range(length * (times - 1)):
        items.append(items[i])


@recipe(list.pop)
def _pop(items: Any, index: Any = -1, /) -> Any:
    at = position(index, items)
    item = items[at]
    for i in range(at + 1, len(items)):
        items[i - 1] = items[i]
    _shorten(items, False)
    return item


@recipe(list.insert)
def _insert(items: Any, index: Any, item: Any, /) -> Any:
    at = max(index + len(items), 0) if index < 0 else min(index, len(items))
    items.append(item)
    for i in range(len(items) - 1, at, -1):
        items[i] = items[i - 1]
    items[at] = item


@recipe(list.remove)
def _remove(items: Any, item: Any, /) -> Any:
    items.pop(items.index(item))


@recipe(list.clear)
def _clear(items: Any, /) -> Any:
    _shorten(items, True)


@recipe(list.reverse)
def _reverse(items: Any, /) -> Any:
    for i in range(len(items) // 2):
        j = len(items) - 1 - i
        items[i], items[j] = items[j], items[i]


@recipe(list.index, tuple.index)
def _index(items: Any, wanted: Any, /) -> Any:
    for at, item in enumerate(items):
        if item == wanted:
            return at
    raise ValueError("the item is not in the list")


@recipe(list.count, tuple.count)
def _count(items: Any, wanted: Any, /) -> Any:
    return sum(1 for item in items if item == wanted)


@recipe(operator.contains)
def _contains(items: Any, wanted: Any, /) -> Any:
    if isinstance(items, np.ndarray):
        return bool((items == wanted).any())
    return any(item == wanted for item in items)


@recipe(list.__lt__)
def _compare(left: Any, right: Any, test: Any) -> Any:
    for a, b in zip(left, right):  # noqa: B905
        if a != b:
            return bool(test(a, b))
    return test(len(left), len(right))


@primitive
def _new_set(cx: Context) -> Value:
    return Members(storage.blank(cx, (ir.ZERO,)))


@primitive
def listed(cx: Context, items: Value) -> Value:
    """Return a set's members in any order. Anything else stays as it is."""
    return items.listed if isinstance(items, Members) else items


@recipe(set.add)
def _add(members: Any, item: Any, /) -> Any:
    if item not in members:
        listed(members).append(item)


@recipe(set.__eq__)
def _compare_sets(left: Any, right: Any, how: Any) -> Any:
    shared = sum(1 for item in listed(left) if item in right)
    is_within, is_around = shared == len(left), shared == len(right)
    if how in ("==", "!="):
        return (is_within and is_around) == (how == "==")
    if how in ("<", "<="):
        return is_within and (how == "<=" or not is_around)
    return is_around and (how == ">=" or not is_within)


@recipe(set)
def _set(items: Any = (), /) -> Any:
    members = _new_set()
    for item in listed(items):
        members.add(item)
    return members


@recipe(dict.get)
def _get(table: Any, key: Any, default: Any = None, /) -> Any:
    return table[key] if key in table else default  # noqa: SIM401


@intrinsic(dict, dict.copy)
def _dict(cx: Context, source: Value = Items(()), /, **named: Value) -> Value:  # noqa: B008
    is_table = isinstance(source, Table) or indexing.is_keyed(source)
    pairs = cx.call(_items, source) if is_table else source
    entries = [iteration.unpack(cx, pair, 2) for pair in iteration.unpack(cx, pairs)]
    merged = {host.constant(cx, key, "a new dict's key"): value for key, value in entries} | named
    return Table(tuple(merged), storage.new_list(cx, list(merged.values())))


@intrinsic(dict.keys)
def _keys(cx: Context, table: Table, /) -> Value:
    return Items(tuple(map(Host, table.keys)))


@intrinsic(dict.values)
def _values(cx: Context, table: Table, /) -> Value:
    return table.values


@recipe(dict.items)
def _items(table: Any, /) -> Any:
    return zip(table.keys(), table.values())  # noqa: B905


@intrinsic(dict.fromkeys, is_eager=True)
def _fromkeys(cx: Context, keys: Value, value: Value = Host(None), /) -> Value:  # noqa: B008
    names = tuple(dict.fromkeys(host.constant(cx, keys, "a new dict's keys")))
    return Table(names, storage.new_list(cx, [value] * len(names)))


@recipe(copy.copy)
def _copy(x: Any) -> Any:
    return x.copy() if isinstance(x, list | dict | np.ndarray) else x


@recipe(copy.deepcopy)
def _deepcopy(x: Any) -> Any:
    if isinstance(x, dict):
        return {key: _deepcopy(x[key]) for key in x}
    return [_deepcopy(item) for item in x] if isinstance(x, list) else _copy(x)


@recipe(np.ndarray.item)
def _item(a: Any, /) -> Any:
    if np.size(a) != 1:
        raise ValueError("item() needs an array of one element")
    return as_python(first(a))


@primitive
def as_python(cx: Context, value: Value) -> Value:
    return cx.wrap(arrays.single(cx, value).expr)


@recipe(np.ndarray.tolist)
def _tolist(a: Any, /) -> Any:
    return as_python(a) if np.ndim(a) == 0 else [_tolist(row) for row in a]

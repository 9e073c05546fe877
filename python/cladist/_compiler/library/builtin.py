"""Python's built-in functions, and those of `itertools`, `functools` and `operator`."""

import functools
import itertools
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from cladist import _markers
from cladist._compiler import ir
from cladist._compiler.infer import (
    arrays,
    attributes,
    containers,
    host,
    iteration,
    operators,
    records,
    scalars,
    storage,
)
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import lazy
from cladist._compiler.infer.registry import intrinsic, recipe
from cladist._compiler.infer.values import (
    NONE,
    Array,
    Host,
    Index,
    Items,
    Iterator,
    Members,
    Slice,
    Stream,
    Table,
    Value,
    is_none,
    is_number,
    python_type,
)
from cladist._compiler.ir import Kind
from cladist._compiler.library.primitives import MISSING, fixed

_ABSENT = Host(MISSING)


@intrinsic(len)
def _len(cx: Context, value: Value, /) -> Value:
    if found := records.special(cx, "len", value):
        return found
    if isinstance(value, Items | Table):
        return Host(len(value.items if isinstance(value, Items) else value.keys))
    if issubclass(python_type(value), Iterator):
        cx.refuse("an iterator has no len(): make it a list")
    return cx.wrap(
        arrays.sequence(cx, value.listed if isinstance(value, Members) else value).shape[0]
    )


@intrinsic(isinstance, is_eager=True)
def _isinstance(cx: Context, value: Value, classes: Value, /) -> Value:
    found = host.apply(cx, isinstance, [value, classes], is_shape=True)
    cls = python_type(scalars.solid(cx, value))
    return found or Host(issubclass(cls, host.constant(cx, classes, "the class")))


@intrinsic(getattr)
def _getattr(cx: Context, value: Value, name: Value, /) -> Value:
    return attributes.get(cx, value, host.constant(cx, name, "an attribute's name"))


@intrinsic(int)
def _int(cx: Context, value: Value, /) -> Value:
    return scalars.cast(cx, arrays.single(cx, value), Kind.INT, is_numpy=False)


@intrinsic(float)
def _float(cx: Context, value: Value, /) -> Value:
    return scalars.cast(cx, arrays.single(cx, value), Kind.REAL, is_numpy=False)


@intrinsic(bool)
def _bool(cx: Context, value: Value, /) -> Value:
    return cx.wrap(operators.truth(cx, value))


def _add_operators() -> None:
    def add(function: Callable[..., Any], lower: Callable[..., Value], name: str) -> None:
        intrinsic(function)(lambda cx, *args: lower(cx, name, *args))

    for name, function in operators.BINARY.items():
        add(function, operators.binary, name)
    for name, function in operators.UNARY.items():
        add(function, operators.unary, name)
    for name, function in ir.COMPARISONS.items():
        add(function, operators.compare, name)


_add_operators()


@recipe(divmod)
def _divmod(a: Any, b: Any, /) -> Any:
    return a // b, a % b


@recipe(pow)
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0:
        raise ValueError("pow() with a modulus needs an exponent that is not negative")
    result, base = 1 % mod, base % mod
    while exp > 0:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


@recipe(sum)
def _sum(items: Any, /, start: Any = 0) -> Any:
    total = start
    for item in items:
        total = total + item
    return total


@recipe(next)
def _next(items: Any, default: Any = MISSING, /) -> Any:
    for item in items:
        return item
    if default is MISSING:
        raise StopIteration("next() is taken of nothing")
    return default


@recipe(any)
def _any(items: Any, /) -> Any:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@recipe(all)
def _all(items: Any, /) -> Any:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@recipe()
def _search_extreme(items: Any, key: Any, default: Any, is_max: Any) -> Any:
    best = best_key = None
    for item in items:
        item_key = item if key is None else key(item)
        if best_key is None or (item_key > best_key if is_max else item_key < best_key):
            best, best_key = item, item_key
    if best is None:
        if default is MISSING:
            raise ValueError("min() or max() is taken of nothing")
        return default
    return best


@recipe()
def _fold_extreme(numbers: Any, is_max: Any) -> Any:
    if len(numbers) == 0:
        raise ValueError("min() or max() is taken of nothing")
    best = numbers[0]
    for number in numbers:
        best = max(best, number) if is_max else min(best, number)
    return best


def _extreme(name: str) -> Callable[..., Value]:
    def lower(cx: Context, *args: Value, key: Value = NONE, default: Value = _ABSENT) -> Value:
        items = args[0] if len(args) == 1 else Items(tuple(scalars.solid(cx, arg) for arg in args))
        if (
            is_none(key)
            and isinstance(items, Items)
            and items.items
            and all(map(is_number, items.items))
        ):
            return functools.reduce(
                lambda a, b: scalars.extreme(cx, name, a, b, False), items.items
            )
        is_plain = is_none(key) and default is _ABSENT and python_type(items) in (list, np.ndarray)
        if is_plain and isinstance(items, Array) and items.rank == 1 and arrays.kind_of(cx, items):
            return cx.call(_fold_extreme, items, name == "max")
        return cx.call(_search_extreme, items, key, default, name == "max")

    return lower


intrinsic(min)(_extreme("min"))
intrinsic(max)(_extreme("max"))


@intrinsic(range)
def _range(cx: Context, *bounds: Value) -> Value:
    if not 1 <= len(bounds) <= 3:
        cx.refuse("range() takes one to three numbers")
    ends = [scalars.whole(cx, bound, "a bound of range()") for bound in bounds]
    start, stop, step = (ir.ZERO, ends[0], ir.ONE) if len(ends) == 1 else (*ends, ir.ONE)[:3]
    cx.check(ir.compare("!=", step, 0), ValueError, "the step of range() is zero")
    if isinstance(step, ir.Const):
        return containers.span(cx, start, stop, step.value)
    gap = operators.binary(cx, "-", cx.wrap(start), cx.wrap(stop))
    floored = scalars.whole(cx, operators.binary(cx, "//", gap, cx.wrap(step)), "")
    shape = (cx.code.let(ir.most(ir.ZERO - floored, ir.ZERO)),)
    low = start.low if step.low >= 0 else min(start.low, stop.low + 1)
    high = stop.high - 1 if step.low >= 0 else max(start.high, stop.high - 1)
    return Array(
        lambda: shape, 1, lambda i: cx.wrap(ir.narrow(start + i[0] * step, low, high)), flavor=range
    )


@intrinsic(slice)
def _slice(cx: Context, first: Value, /, *rest: Value) -> Value:
    return Slice(first, *(*rest, NONE)[:2]) if rest else Slice(NONE, first, NONE)


@intrinsic(_markers.prange)
def _prange(cx: Context, *bounds: Value) -> Value:
    turns = _range(cx, *bounds)
    assert isinstance(turns, Array)
    turns.sharing = ir.Sharing.ASKED
    return turns


@intrinsic(_markers.require)
def _require(cx: Context, *args: Value, **keywords: Value) -> None:
    cx.refuse("write the condition as the first argument of a plain call of cd.require")


def _iterator(cx: Context, length: ir.Expr, get: Callable[[ir.Expr], Value], twin: Any) -> Array:
    shape = (cx.code.let(length),)
    return Array(
        lambda: shape, 1, lambda i: get(i[0]), flavor=Iterator, twin=twin, made_in=cx.loops
    )


def _source(cx: Context, items: Value) -> Array:
    iteration.use_up(cx, items)
    return arrays.sequence(cx, items)


@recipe()
def _count_off(items: Any, count: Any) -> Any:
    for item in items:
        yield count, item
        count += 1


@intrinsic(enumerate, is_eager=True)
def _enumerate(cx: Context, iterable: Value, start: Value = Host(0)) -> Value:  # noqa: B008
    if isinstance(iterable, Stream):
        return cx.call(_count_off, iterable, start)
    if (items := iteration.unrolled(iterable)) is not None:
        counts = (operators.binary(cx, "+", start, Host(at)) for at in range(len(items)))
        return Items(tuple(map(Items, zip(counts, items, strict=True))))
    source = _source(cx, iterable)

    def get(at: ir.Expr) -> Value:
        return Items((operators.binary(cx, "+", cx.wrap(at), start), arrays.row(source, at)))

    return _iterator(cx, source.shape[0], get, (enumerate, [iterable, start]))


@recipe()
def _zip_generator(items: Any, place: Any, *others: Any) -> Any:
    """Stop the generator as soon as another argument runs out."""
    count, limit = 0, min(map(len, others)) if others else math.inf
    if limit > 0:
        for item in items:
            before, after = others[:place], others[place:]
            yield *[o[count] for o in before], item, *[o[count] for o in after]
            count += 1
            if count >= limit:
                return


@intrinsic(zip, is_eager=True)
def _zip(cx: Context, *iterables: Value, strict: Value = Host(False)) -> Value:  # noqa: B008
    place = next((at for at, items in enumerate(iterables) if isinstance(items, Stream)), None)
    if place is not None and not host.constant(cx, strict, "strict"):
        others = (_copy(cx, items, tuple) for at, items in enumerate(iterables) if at != place)
        return cx.call(_zip_generator, iterables[place], place, *others)
    sources = [_source(cx, items) for items in iterables]
    lengths = [source.shape[0] for source in sources]
    for other in lengths[1:] if host.constant(cx, strict, "strict") else ():
        arrays.require_shapes(
            cx, ir.compare("==", lengths[0], other), "the arguments of zip() differ in length"
        )
    length = functools.reduce(ir.least, lengths) if lengths else ir.ZERO
    if isinstance(length, ir.Const) and any(
        iteration.unrolled(items) is not None for items in iterables
    ):
        rows = (
            [arrays.row(source, ir.Const(at)) for source in sources] for at in range(length.value)
        )
        return Items(tuple(Items(tuple(row)) for row in rows))
    return _iterator(
        cx, length, lambda at: Items(tuple(arrays.row(s, at) for s in sources)), (zip, iterables)
    )


@intrinsic(reversed, is_eager=True)
def _reversed(cx: Context, sequence: Value, /) -> Value:
    if (items := iteration.unrolled(sequence)) is not None:
        return Items(tuple(items)[::-1])
    if isinstance(sequence, Host) and isinstance(sequence.example, range):
        return Host(sequence.value[::-1], sequence.name, sequence.is_fixed)
    source = _source(cx, sequence)
    if source.span is not None and source.span[2] == 1:
        return containers.span(cx, source.span[1] - 1, source.span[0] - 1, -1)
    length = source.shape[0]

    def get(at: ir.Expr) -> Value:
        return arrays.row(source, ir.narrow(length - 1 - at, 0, length.high - 1))

    return _iterator(cx, length, get, (reversed, [sequence]))


def _copy(cx: Context, items: Value, flavor: type[Any]) -> Value:
    if (known := iteration.unrolled(items)) is not None:
        return storage.new_list(cx, known) if flavor is list else Items(tuple(known))
    source = _source(cx, items)

    def get(index: Index) -> Value:
        return arrays.row(source, index[0])

    return lazy(cx, source.shape[:1], get, flavor)


@intrinsic(list, list.copy)
def _list(cx: Context, items: Value = Items(()), /) -> Value:  # noqa: B008
    return _copy(cx, items, list)


@intrinsic(tuple)
def _tuple(cx: Context, items: Value, /) -> Value:
    return _copy(cx, items, tuple)


@recipe(map)
def _map(function: Any, first: Any, /, *others: Any) -> Any:
    if others:
        for items in zip(first, *others):  # noqa: B905
            yield function(*items)
    else:
        for item in first:
            yield function(item)


@recipe(filter)
def _filter(function: Any, items: Any, /) -> Any:
    return (item for item in items if (item if function is None else function(item)))


@recipe(functools.partial)
def _partial(function: Any, /, *first: Any, **named: Any) -> Any:
    return lambda *args, **keywords: function(*first, *args, **{**named, **keywords})


@recipe(functools.reduce)
def _reduce(function: Any, items: Any, initial: Any = None, /) -> Any:
    result = initial
    for item in items:
        result = item if result is None else function(result, item)
    return result


@recipe(operator.itemgetter, is_eager=True)
def _itemgetter(index: Any, /) -> Any:
    return lambda items: items[index]


@recipe(itertools.pairwise)
def _pairwise(items: Any, /) -> Any:
    items = list(items)
    return zip(items, items[1:])  # noqa: B905, RUF007


@recipe(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = operator.add, *, initial: Any = None) -> Any:
    total = initial
    if total is not None:
        yield total
    for item in iterable:
        total = item if total is None else func(total, item)
        yield total


@recipe(itertools.chain)
def _chain(*parts: Any) -> Any:
    return (item for part in parts for item in part)


@recipe(itertools.product)
def _product(*factors: Any, repeat: Any = 1) -> Any:
    factors = factors * fixed(repeat)
    if factors:
        for head in _product(*factors[:-1]):
            for item in factors[-1]:
                yield *head, item
    else:
        yield ()


@recipe()
def _increasing(items: Any, size: Any, start: Any) -> Any:
    if size == 0:
        yield ()
    else:
        for at in range(start, len(items)):
            for rest in _increasing(items, size - 1, at + 1):
                yield items[at], *rest


@recipe(itertools.combinations)
def _combinations(iterable: Any, r: Any) -> Any:
    return _increasing(list(iterable), fixed(r), 0)

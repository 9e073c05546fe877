"""What recipes need besides the Python that users write."""

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, indexing, operators, scalars, storage
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import eager, lazy
from cladist._compiler.infer.registry import primitive
from cladist._compiler.infer.values import Array, Host, Index, Value, is_none

MISSING = object()  # the default of an argument for which None means something


@primitive
def fixed(cx: Context, value: Value) -> Value:
    """Return an option that decides which code is made."""
    return Host(host.constant(cx, value, "this option"))


@primitive
def pinned(cx: Context, length: Value) -> Value:
    """Return a length, as source text if the host knows it."""
    return cx.wrap(scalars.size(cx, length, "a length"))


@primitive
def position(cx: Context, index: Value, items: Value) -> Value:
    """Check a user's index, which a recipe's own subscripts would not."""
    cx.is_trusted = False
    return cx.wrap(indexing.position(cx, index, arrays.sequence(cx, items).shape[0]))


@primitive
def refuse(cx: Context, message: Value) -> None:
    cx.refuse(host.constant(cx, message, ""))


@primitive
def forbid(cx: Context, condition: Value, message: Value) -> None:
    """Raise ValueError where the condition holds."""
    is_fine = ir.negate(operators.truth(cx, condition))
    cx.check(is_fine, ValueError, host.constant(cx, message, ""))


@primitive
def beforehand(cx: Context, function: Value, *args: Value) -> Value:
    """Call a recipe, on the host if its arguments are there. It must use no primitive."""
    return host.apply(cx, host.constant(cx, function, ""), args) or cx.call(function, *args)


@primitive
def same_length(cx: Context, a: Value, b: Value, what: Value) -> None:
    first, second = (scalars.size(cx, side, "a length") for side in (a, b))
    message = f"{host.constant(cx, what, '')}, but are {arrays.show((first, second))}"
    arrays.require_shapes(cx, ir.compare("==", first, second), message)


@primitive
def blank(cx: Context, length: Value) -> Value:
    """Make a list whose every element is assigned before it is read."""
    return storage.blank(cx, (scalars.size(cx, length, "a length"),))


@primitive
def holds_numbers(cx: Context, items: Value) -> Value:
    return Host(arrays.kind_of(cx, arrays.sequence(cx, items)) is not None)


@primitive
def first(cx: Context, values: Value) -> Value:
    array = arrays.ndarray(cx, values)
    cx.check(ir.compare(">", arrays.count_of(array.shape), 0), ValueError, "the array is empty")
    return array.get((ir.ZERO,) * array.rank)


@primitive
def tabulate(cx: Context, shape: Value, function: Value) -> Value:
    """Make an array from a pure function of the indices."""

    def compute(index: Index) -> Value:
        return arrays.as_numpy_scalar(cx, cx.call(function, *map(cx.wrap, index)))

    return lazy(cx, arrays.lengths(cx, shape), compute)


@primitive
def draws(cx: Context, size: Value, function: Value, *parameters: Value) -> Value:
    """Call a function now for each element of `size`, or else of the broadcast parameters."""
    if is_none(size):
        shape = arrays.broadcast_shapes(cx, (), *(arrays.ndarray(cx, p).shape for p in parameters))
    else:
        shape = arrays.lengths(cx, size)
    if not shape:
        return cx.call(function, *parameters)
    sources = [arrays.broadcast_to(cx, parameter, shape) for parameter in parameters]

    def compute(index: Index) -> Value:
        return arrays.as_numpy_scalar(cx, cx.call(function, *(get(index) for get in sources)))

    return eager(cx, shape, compute)


def _part(array: Array, axes: list[int], rest: Index) -> Array:
    """View the axes of an array, at one position on its others."""
    own = array.shape

    def locate(index: Index) -> Index:
        others = iter(rest)
        return tuple(index[axes.index(a)] if a in axes else next(others) for a in range(len(own)))

    return arrays.view(array, tuple(own[axis] for axis in axes), locate)


@primitive
def along(cx: Context, reduce: Value, values: Value, axis: Value, keepdims: Value) -> Value:
    """Apply a function of a whole array over some axes."""
    array = arrays.ndarray(cx, values)
    chosen = host.constant(cx, axis, "an axis")
    listed = range(array.rank) if chosen is None else np.atleast_1d(chosen)
    axes = sorted({arrays.axis_of(cx, one, array.rank) for one in listed})
    own = array.shape

    def compute(index: Index) -> Value:
        part = array if len(axes) == array.rank else _part(array, axes, index)
        return arrays.as_numpy_scalar(cx, cx.call(reduce, part))

    rest = tuple(length for at, length in enumerate(own) if at not in axes)
    result = lazy(cx, rest, compute) if rest else compute(())
    if not host.constant(cx, keepdims, "keepdims"):
        return result
    kept = tuple(ir.ONE if at in axes else length for at, length in enumerate(own))
    return arrays.view(
        arrays.ndarray(cx, result),
        kept,
        lambda i: tuple(p for at, p in enumerate(i) if at not in axes),
    )


@primitive
def by_lines(cx: Context, transform: Value, values: Value, axis: Value) -> Value:
    """Apply a function from a vector to one as long, along an axis or else to all elements."""
    array = arrays.ndarray(cx, cx.call(np.ravel, values) if is_none(axis) else values)
    chosen = (
        0 if is_none(axis) else arrays.axis_of(cx, host.constant(cx, axis, "an axis"), array.rank)
    )
    if array.rank == 1:
        return arrays.ndarray(cx, cx.call(transform, array))
    shape = array.shape
    result = storage.blank(cx, shape, np.ndarray)

    def line(rest: Index) -> None:
        made = arrays.ndarray(cx, cx.call(transform, _part(array, [chosen], rest)))
        put = _part(result, [chosen], rest).put
        assert put is not None
        storage.each_index(cx, [shape[chosen]], lambda at: put(at, made.get(at)))

    storage.each_index(cx, shape[:chosen] + shape[chosen + 1 :], line)
    return lazy(cx, shape, result.get)

"""Looping over any value, by handing each item to the code of a loop's body."""

from collections.abc import Callable, Sequence

from cladist._compiler import ir
from cladist._compiler.infer import arrays, containers, data, host, scalars
from cladist._compiler.infer.context import Context, Turns
from cladist._compiler.infer.values import Array, Host, Items, Pick, Stream, Table, Value, describe
from cladist._compiler.ir import Expr, Sharing

Body = Callable[[Value], None]

_LONGEST_UNROLLED = 8  # of constants; anything else in a tuple may differ in type
_LONGEST_UNPACKED = 256


def unrolled(value: Value) -> Sequence[Value] | None:
    """Return the items of something that is looped over by repeating the body for each."""
    if isinstance(value, Table):
        return [Host(key) for key in value.keys]
    if isinstance(value, Items) and not (
        len(value.items) > _LONGEST_UNROLLED and host.is_constant(value)
    ):
        return value.items
    return None


def sharing_of(value: Value) -> Sharing:
    return value.sharing if isinstance(value, Array | Stream) else Sharing.NEVER


def use_up(cx: Context, value: Value) -> None:
    """Refuse to loop over an iterator again, where Python would find it empty."""
    if isinstance(value, Array | Stream) and value.made_in is not None and not cx.is_probing:
        if value.made_in != cx.loops:
            cx.refuse("this iterator is used more than once: make it a list")
        value.made_in = (None,)


def _each_in_span(
    cx: Context, start: Expr, stop: Expr, step: int, turns: Turns, body: Body
) -> None:
    low, high = containers.span_bounds(start, stop, step)
    if low <= high:
        counter = ir.Var(ir.integer(low, high), "i")
        with cx.repeat(ir.For(counter, cx.code.let(start), cx.code.let(stop), step), turns):
            body(cx.wrap(counter))


def _each_in_growing(cx: Context, array: Array, body: Body) -> None:
    counter = ir.Var(ir.INT32, "i")
    cx.code.add(ir.Assign(counter, ir.ZERO))
    with cx.code.block() as done, cx.repeat(ir.Forever(), Turns.up_to(ir.INT_MAX)):
        at, length = cx.code.snapshot(counter), array.shape[0]
        cx.code.add(ir.If(ir.compare(">=", at, length), [ir.Leave(done)]))
        cx.code.add(ir.Assign(counter, ir.narrow(at, 0, length.high) + 1))
        body(array.get((ir.narrow(at, 0, length.high - 1),)))


def each(cx: Context, value: Value, body: Body, sharing: Sharing = Sharing.NEVER) -> None:
    value = scalars.solid(cx, value)
    use_up(cx, value)
    if isinstance(value, Stream):
        return value.produce(body, sharing)
    if (items := unrolled(value)) is not None:
        for item in items:
            with cx.within(cx.site("turn")):
                body(item)
        return None
    if isinstance(value, Host) and isinstance(value.example, range) and not value.is_fixed:
        # The bounds stay data, and only a list that grows in the loop depends on them.
        bounds = value.value
        start = data.upload(cx, Host(bounds.start, "start", bounds.start in (0, 1)))
        stop = data.upload(cx, Host(bounds.stop, value.name, is_fixed=False))
        turns = Turns(len(bounds), Turns.up_to(ir.INT_MAX).typical)
        return _each_in_span(cx, start, stop, bounds.step, turns, body)

    array = arrays.sequence(cx, value)
    site = cx.site("loop")
    if site.is_marked:
        return _each_in_growing(cx, array, body)
    length = array.shape[0]
    if array.span is not None and not sharing:
        return _each_in_span(cx, *array.span, Turns.up_to(length.high), body)
    resizes = cx.cache.get(("resizes", array.memory))
    if length.high > 0:
        with cx.count(length, sharing) as at:
            body(arrays.row(array, at))
    if cx.cache.get(("resizes", array.memory)) != resizes:
        cx.mark(site)


def unpack(cx: Context, value: Value, count: int | None = None) -> Sequence[Value]:
    """Return a sequence's items. Unless their `count` is given, it must be known in advance."""
    value = scalars.solid(cx, value)
    if isinstance(value, Host | Pick):
        value = containers.as_items(cx, value, _LONGEST_UNPACKED) or value
    if isinstance(value, Items | Table):
        items = value.items if isinstance(value, Items) else [Host(key) for key in value.keys]
        if count not in (None, len(items)):
            cx.refuse(f"there are {len(items)} values to unpack into {count} names")
        return items
    use_up(cx, value)
    array = arrays.as_sequence(cx, value) or cx.refuse(f"{describe(value)} cannot be unpacked")
    length = array.shape[0]
    if count is None:
        if not isinstance(length, ir.Const) or length.value > _LONGEST_UNPACKED:
            cx.refuse(f"* needs a sequence of a known length, up to {_LONGEST_UNPACKED}: index it")
        count = length.value
    message = f"the sequence does not have {count} values to unpack"
    arrays.require_shapes(cx, ir.compare("==", length, count), message)
    return [arrays.row(array, ir.Const(at)) for at in range(count)]

"""Arrays that are computed where they are read, and held in memory only if that is better."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import storage
from cladist._compiler.infer.context import UNBOUNDED, Context, Diverted
from cladist._compiler.infer.values import Array, Index, Shape, Value

# An element that takes more statements than this is worth holding if it is read again.
_CHEAP = 4
_VAST = 1000
# Beyond this many elements memory is slow and scarce, and it takes many reads to pay for it.
_SMALL = 512
_FEW_READS, _MANY_READS = 1.5, 8  # of each element


class _Lazy:
    def __init__(self, cx: Context, shape: Shape, compute: Callable[[Index], Value]) -> None:
        self._cx = cx
        self._compute = compute
        self.site = cx.site("array")
        self.memory = cx.hazards.make(self.site)
        self._origin = cx.where, cx.is_trusted, cx.calls
        self._loops = cx.loops
        longest = cx.unit.limits.max_length
        self._size = math.prod(longest if n.high >= UNBOUNDED else n.high for n in shape)
        self._reads = 0.0  # of each element
        self._is_costly = False
        self._latest: Value | None = None

    def evaluate(self, index: Index) -> Value:
        cx = self._cx
        with cx.within(self.site):
            cx.where, cx.is_trusted, cx.calls = self._origin
            cx.node = None
            return self._compute(index)

    def get(self, index: Index) -> Value:
        cx = self._cx
        cx.hazards.read(self.memory, cx.where)
        index = tuple(map(cx.code.let, index))
        key = self, *(position.key for position in index)
        known = cx.code.computed.get(key)
        if isinstance(known, Value):
            return known
        # A probe needs only the type, and a pass that is void already need not grow any larger.
        if self._latest is not None and (cx.is_probing or self._is_costly or self.site.is_marked):
            return self._latest

        outer, size = cx.cache.get("costly"), cx.code.size
        costly = cx.cache["costly"] = list[_Lazy]()
        try:
            with cx.hazards.through(self.memory):
                value = self._latest = cx.code.computed[key] = self.evaluate(index)
        finally:
            cx.cache["costly"] = outer
        if not cx.is_probing and self._size > 0:
            self._reads += (
                math.prod(loop.typical for loop in cx.loops_since(self._loops)) / self._size
            )
            repeats = _FEW_READS if self._size <= _SMALL else _MANY_READS
            self._is_costly = cx.code.size - size > _CHEAP and self._reads > repeats
            # Repeated often enough, the code for one element would outgrow any compiler.
            self._is_costly |= cx.code.size - size > _VAST and self._reads > 1
        if self._is_costly:
            # Holding this array ends those repeated reads inside it that it caused.
            costly = [self, *(a for a in costly if a._reads > _FEW_READS * self._reads)]
        for array in costly:
            cx.mark(array.site) if outer is None else outer.append(array)
        return value


def lazy(
    cx: Context, shape: Shape, compute: Callable[[Index], Value], flavor: type[Any] = np.ndarray
) -> Array:
    """Make a new array from a pure function of the index."""
    shape = tuple(map(cx.code.let, shape))
    made = _Lazy(cx, shape, compute)
    if made.site.is_marked:
        source = Array(lambda: shape, len(shape), made.evaluate, flavor=flavor)
        held = storage.hold(cx, made.site, source)
        assert isinstance(held, Array)
        return held

    def change(*_: object) -> None:
        cx.mark(made.site)

    array = Array(lambda: shape, len(shape), made.get, None, flavor, made.memory)
    array.put = change if flavor in (np.ndarray, list) else None
    array.resize = change if flavor is list else None
    return array


def is_lazy(array: Array) -> bool:
    return array.memory is not None and array.memory.site is not None


def eager(cx: Context, shape: Shape, compute: Callable[[Index], Value]) -> Array:
    """Make a NumPy array from a function that must run once for each element, here and now."""
    held = storage.hold(cx, cx.site("eager"), Array(lambda: shape, len(shape), compute))
    assert isinstance(held, Array)
    return held


def sample(cx: Context, array: Array) -> Value | None:
    """Return what an element is like, without computing one. An empty array may have none."""
    if not array.element or array.flavor is list:
        was_probing, cx.is_probing = cx.is_probing, True
        size = cx.code.size
        try:
            with cx.code.into([]):
                index = tuple(ir.Var(ir.integer(0, length.high - 1)) for length in array.shape)
                array.element = [array.get(index)]
        except Diverted:
            return None
        finally:
            cx.is_probing, cx.code.size = was_probing, size
    return array.element[0]

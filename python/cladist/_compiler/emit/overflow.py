"""Drops the checks for overflow that the data at hand cannot fail.

Inference knows only whether data fits 32 bits, and gives up on a sum in a loop. Here each variable
and array gets one bound on its magnitude, from the data's values and the loops' turns. The checks
that go keep a loop from being unrolled or vectorised, which can make it three times slower.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import scalars
from cladist._compiler.ir import Expr, Kind
from cladist._native import lib

Place = ir.Var | ir.Buffer
Loops = tuple[ir.For | ir.Forever, ...]

_CHECKS = {"call py_sum_fits": "+", "call py_difference_fits": "-", "call py_product_fits": "*"}
_NO_LARGER_THAN_FIRST = {"neg", "narrow", "guarded", "/", "%", ">>"}
_NO_LARGER_THAN_ALL = {"min", "max", "?"}


class _Bound(NamedTuple):
    """On a magnitude: `size`, plus if `grows` the largest that is held in the cycle at hand."""

    size: int
    grows: bool = False


def _declared(type: ir.Type) -> int:
    return max(-type.low, type.high)


def magnitude_of(values: Any) -> int:
    """Round the largest up to all ones in binary, so that similar data gives the same program."""
    array = np.asarray(values)
    return (1 << max(-int(array.min()), int(array.max())).bit_length()) - 1


def _places(expr: Expr) -> list[Place]:
    """Return the integers that flow into a value. An index or a condition does not."""
    if expr.kind is not Kind.INT:
        return []
    if isinstance(expr, ir.Var | ir.Load):
        return [expr.buffer if isinstance(expr, ir.Load) else expr]
    return [place for arg in expr.args for place in _places(arg)]


class _Magnitudes:
    def __init__(self, body: list[ir.Stmt]) -> None:
        self._writes: dict[Place, list[tuple[Expr, Loops]]] = defaultdict(list)
        self._known: dict[Place, int] = {}
        self._open: dict[Place, int] = {}  # by their order on the stack of the search
        self.consulted: list[ir.Buffer] = []
        self._collect(body, ())

    def _collect(self, body: list[ir.Stmt], loops: Loops) -> None:
        for statement in body:
            if (target := ir.written(statement)) is not None:
                values = ir.operands(statement)[-1 if isinstance(statement, ir.Store) else 0 :]
                self._writes[target] += [(value, loops) for value in values]
            around = (*loops, statement) if isinstance(statement, ir.For | ir.Forever) else loops
            for inner in ir.bodies(statement):
                self._collect(inner, around)

    def ignore_values(self, buffers: Iterable[ir.Buffer]) -> None:
        self._known |= {b: _declared(b.type) for b in buffers if b.home is ir.Home.DATA}

    def of(self, expr: Expr) -> int:
        for place in _places(expr):
            self._visit(place)
        return self._bound(expr).size

    def of_rough_sum(self, rough: ir.Var) -> float:
        """A work group checks a sum of integers by adding them up as floats too."""
        match self._writes[rough]:
            case [(ir.Op(name="group sum", args=(ir.Op(name="real", args=(part,)),)), _)]:
                return self.of(part) * int(lib.CLD_MAX_GROUP_ITEMS)
        return math.inf

    def _visit(self, place: Place) -> float:
        """Settle all that a place depends on, cycle by cycle, as in Tarjan's search."""
        if place in self._known or place in self._open:
            return self._open.get(place, math.inf)
        order = self._open[place] = len(self._open)
        needs = [value for value, _ in self._writes[place]]
        needs += [end for _, loops in self._writes[place] for o in loops for end in ir.operands(o)]
        reach: float = order
        for expr in needs:
            for other in _places(expr):
                reach = min(reach, self._visit(other))
        if reach < order:
            return reach
        self._settle([self._open.popitem()[0] for _ in range(len(self._open) - order)])
        return math.inf

    def _settle(self, cycle: list[Place]) -> None:
        """A write that adds to what the cycle holds raises its largest by that much at most."""
        start, growth = 0, 0
        for place in cycle:
            if isinstance(place, ir.Buffer) and place.values is not None and place.values.size:
                start = max(start, magnitude_of(place.values))
                self.consulted.append(place)
            elif isinstance(place, ir.Buffer) and place.magnitude is not None:
                start = max(start, place.magnitude)
            elif not self._writes[place] or getattr(place, "home", None) is ir.Home.GENE:
                start = max(start, _declared(place.type))
            for value, loops in self._writes[place]:
                size, grows = self._bound(value)
                if grows:
                    growth += size * math.prod(map(self._turns, loops))
                else:
                    start = max(start, size)
        self._known |= dict.fromkeys(cycle, min(start + growth, -ir.INT_MIN))

    def _turns(self, loop: ir.For | ir.Forever) -> int:
        if isinstance(loop, ir.Forever):
            return -ir.INT_MIN
        return sum(self._fixed(end) for end in (loop.start, loop.stop))

    def _fixed(self, expr: Expr) -> int:
        size, grows = self._bound(expr)
        return _declared(expr.type) if grows else size

    def _bound(self, expr: Expr) -> _Bound:
        declared = _Bound(_declared(expr.type))
        found = self._derive(expr) if expr.kind is Kind.INT else None
        if found is None or (expr.type.is_narrow if found.grows else found > declared):
            return declared
        return found

    def _derive(self, expr: Expr) -> _Bound | None:
        if isinstance(expr, ir.Var | ir.Load):
            (place,) = _places(expr)
            return _Bound(self._known.get(place, 0), place not in self._known)
        if not isinstance(expr, ir.Op):
            return None
        if expr.name in _NO_LARGER_THAN_FIRST:
            return self._bound(expr.args[0])
        if expr.name.startswith("group"):
            return _Bound(self._fixed(expr.args[0]) * lib.CLD_MAX_GROUP_ITEMS)
        if expr.name == "*":
            return _Bound(math.prod(map(self._fixed, expr.args)))
        if expr.name not in _NO_LARGER_THAN_ALL | {"+", "-"}:
            return None
        sizes, grows = zip(*map(self._bound, expr.args[-2:]), strict=True)
        if expr.name in _NO_LARGER_THAN_ALL:
            return _Bound(max(sizes), any(grows))
        return None if all(grows) else _Bound(sum(sizes), any(grows))


def _narrow_types(body: list[ir.Stmt]) -> None:
    """A sum that stays within 32 bits is quicker on a GPU, and fits a CPU's lanes.

    Only the data's types count, so that other values give the same program.
    """
    magnitudes = _Magnitudes(body)
    counters = {loop.counter for loop in ir.walk(body) if isinstance(loop, ir.For)}
    parts = [part for line in ir.walk(body) for e in ir.operands(line) for part in e.walk()]
    magnitudes.ignore_values(part.buffer for part in parts if isinstance(part, ir.Load))
    sizes = [
        (part, magnitudes.of(part))
        for part in parts
        if isinstance(part, ir.Var | ir.Op) and part.kind is Kind.INT
        if not part.type.is_narrow and part not in counters
    ]
    for part, size in sizes:
        if size < 2**31:
            part.type = ir.integer(max(part.low, -size), min(part.high, size))


def _cannot_fail(failure: Expr, magnitudes: _Magnitudes) -> bool:
    match failure:
        case ir.Op(name="!", args=(ir.Op(name=name, args=(a, b)),)) if name in _CHECKS:
            sizes = magnitudes.of(a), magnitudes.of(b)
            return (math.prod(sizes) if _CHECKS[name] == "*" else sum(sizes)) <= ir.INT_MAX
        case ir.Op(
            name="!", args=(ir.Op(args=(ir.Op(name="fabs", args=(ir.Var() as rough,)), _)),)
        ):
            return magnitudes.of_rough_sum(rough) <= ir.INT_MAX
        case ir.Op(name=name, args=(a, ir.Const() as limit)) if name in ir.COMPARISONS:
            size = magnitudes.of(a)
            anything = ir.Var(ir.integer(-size, size))
            return a.kind is Kind.INT and ir.compare(name, anything, limit).key == ir.FALSE.key
    return False


def drop_needless_checks(body: list[ir.Stmt]) -> list[ir.Buffer]:
    """Return the data on whose magnitudes that depended."""
    magnitudes = _Magnitudes(body)
    _narrow_types(body)
    for statement in ir.walk(body):
        match statement:
            case ir.If(body=[ir.Fault(cause=ir.Cause(message=scalars.TOO_LARGE))]):
                if _cannot_fail(statement.condition, magnitudes):
                    statement.condition = ir.FALSE
    return magnitudes.consulted

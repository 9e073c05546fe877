"""Where paths part and meet again."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from cladist._compiler import ir
from cladist._compiler.infer.code import Bookmark
from cladist._compiler.infer.context import Context, Diverted
from cladist._compiler.infer.storage import place_at
from cladist._compiler.infer.values import NONE, UNBOUND, Host, Pick, Value, is_number
from cladist._compiler.ir import Expr

Names = dict[str, Value]


class _Edge(NamedTuple):
    bookmark: Bookmark
    names: Names
    value: Value


def _is_same(a: Value, b: Value) -> bool:
    if (
        isinstance(a, Host)
        and isinstance(b, Host)
        and not (is_number(a) and a.is_fixed != b.is_fixed)
    ):
        return a is b or (
            a.is_fixed and a.value is b.value if is_number(a) else a.example is b.example
        )
    return a is b


class Junction:
    """The paths that arrive at one point. What differs between them goes into variables."""

    def __init__(self, cx: Context, names: Names | None = None) -> None:
        self._cx = cx
        self._site = cx.site("junction")
        self._names = {} if names is None else names
        self._edges: list[_Edge] = []

    def arrive(self, value: Value = NONE) -> None:
        self._edges.append(_Edge(self._cx.code.bookmark(), dict(self._names), value))

    def _join(self, name: str, values: list[Value]) -> Value:
        if all(_is_same(value, values[0]) for value in values):
            return values[0]
        cx = self._cx
        are_references = all(
            isinstance(v, Host | Pick) and v.owner is None and not is_number(v) for v in values
        )
        place = place_at(cx, self._site.at((name, are_references)), name)
        for edge, value in zip(self._edges, values, strict=True):
            with cx.code.resume(edge.bookmark), cx.arm(edge.bookmark.body):
                place.write(value, keeps_references=are_references)
        return place.read()

    def merge(self, live: Collection[str] | None = None) -> Value:
        """Bind the names as they stand after the junction, and return the value."""
        if not self._edges:
            raise Diverted
        merged = {}
        for name in {name: None for edge in self._edges for name in edge.names}:
            values = [edge.names.get(name, UNBOUND) for edge in self._edges]
            if live is None or name in live or all(value is values[0] for value in values):
                merged[name] = self._join(name, values)
        self._names.clear()
        self._names.update(merged)
        return self._join("", [edge.value for edge in self._edges])


def choose(
    cx: Context,
    condition: Expr,
    if_true: Callable[[], Value],
    if_false: Callable[[], Value],
    names: Names | None = None,
    live: Collection[str] | None = None,
) -> Value:
    """Lower two alternatives, of which only one runs. They may rebind `names`."""
    condition = cx.code.refine(condition)
    if isinstance(condition, ir.Const):
        return if_true() if condition.value else if_false()
    names = {} if names is None else names
    junction, before = Junction(cx, names), dict(names)
    branch = ir.If(condition)
    cx.code.add(branch)
    arrivals = []
    for holds, body, lower in (True, branch.body, if_true), (False, branch.otherwise, if_false):
        names.clear()
        names.update(before)
        with cx.arm(body), cx.within(cx.site(holds)):
            cx.code.assume(condition, holds)
            junction.arrive(lower())
            arrivals.append(holds)
    if len(arrivals) == 1:
        cx.code.assume(condition, arrivals[0])
    return junction.merge(live)


def when(cx: Context, condition: Expr, lower: Callable[[], object]) -> None:
    def run() -> Value:
        lower()
        return NONE

    choose(cx, condition, run, lambda: NONE)


def switch(cx: Context, index: Expr, count: int, case: Callable[[int], Value]) -> Value:
    """Lower one of `count` alternatives, by halving."""

    def among(low: int, high: int) -> Value:
        if high - low == 1:
            return case(low)
        middle = (low + high) // 2
        is_below = ir.compare("<", index, middle)
        return choose(cx, is_below, lambda: among(low, middle), lambda: among(middle, high))

    return among(0, count)

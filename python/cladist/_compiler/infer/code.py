"""Collects statements, reusing what is computed already and tracking what is known to hold."""

from collections import ChainMap
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cladist._compiler import ir
from cladist._compiler.ir import Expr, Kind

_CALL_SIZE = 8  # what a function such as cos costs, in statements

Known = dict[Hashable, tuple[int, int]]


class Bookmark(NamedTuple):
    """A point that statements can be added at later."""

    body: list[ir.Stmt]
    known: Known


class Code:
    def __init__(self) -> None:
        self.body: list[ir.Stmt] = []
        self.size = 0
        # What is available here: temporaries by expression, and arrays' elements.
        self.computed: ChainMap[Hashable, object] = ChainMap()
        self._known: Known = {}  # replaced, never changed

    def add(self, statement: ir.Stmt) -> None:
        self.body.append(statement)
        self.size += 1

    def snapshot(self, expr: Expr, is_pure: bool = True) -> ir.Var:
        """Hold the present value of something that may change."""
        var = ir.Var(expr.type)
        self.add(ir.Assign(var, expr, is_pure))
        if isinstance(expr, ir.Op) and expr.name.startswith(("call ", "special ", "distribution ")):
            self.size += _CALL_SIZE
        return var

    def let(self, expr: Expr) -> Expr:
        """Name an expression whose operands never change."""
        if isinstance(expr, ir.Op) and expr.name == "narrow":
            return ir.narrow(self.let(expr.args[0]), expr.low, expr.high)
        if isinstance(expr, ir.Const | ir.Var):
            return expr
        var = self.computed.get(expr.key)
        if not isinstance(var, ir.Var):
            var = self.computed[expr.key] = self.snapshot(expr)
            var.meaning = expr
        return var if expr.kind is Kind.REAL else ir.narrow(var, expr.low, expr.high)

    def refine(self, expr: Expr) -> Expr:
        bounds = self._known.get(expr.key)
        return expr if bounds is None else ir.narrow(expr, *bounds)

    def _limit(self, expr: Expr, low: int, high: int) -> None:
        if not isinstance(expr, ir.Const):
            expr = self.refine(expr)
            self._known = self._known | {expr.key: (max(low, expr.low), min(high, expr.high))}

    def assume(self, condition: Expr, holds: bool = True) -> None:
        """Note what a condition says about ranges, until the present scope ends."""
        self._limit(condition, holds, holds)
        found = ir.meaning(condition)
        if not isinstance(found, ir.Op):
            return
        self._limit(found, holds, holds)
        if found.name == "!":
            self.assume(found.args[0], not holds)
        elif found.name == ("&&" if holds else "||"):
            for part in found.args:
                self.assume(part, holds)
        elif found.name in ir.OPPOSITES and found.args[0].kind is Kind.INT:
            self._assume_order(found.name if holds else ir.OPPOSITES[found.name], *found.args)

    def _assume_order(self, name: str, a: Expr, b: Expr) -> None:
        a, b = self.refine(a), self.refine(b)
        if name in (">", ">="):
            a, b = b, a
        if name == "==":
            self._limit(a, b.low, b.high)
            self._limit(b, a.low, a.high)
        elif name != "!=":
            gap = name in ("<", ">")
            self._limit(a, a.low, b.high - gap)
            self._limit(b, a.low + gap, b.high)
        elif b.low == b.high:
            self._limit(a, a.low + (a.low == b.low), a.high - (a.high == b.low))

    @contextmanager
    def into(self, body: list[ir.Stmt]) -> Iterator[None]:
        outer = self.body, self.computed, self._known
        self.body, self.computed = body, self.computed.new_child()
        try:
            yield
        finally:
            self.body, self.computed, self._known = outer

    @contextmanager
    def block(self) -> Iterator[ir.Block]:
        block = ir.Block()
        self.add(block)
        with self.into(block.body):
            yield block

    def bookmark(self) -> Bookmark:
        block = ir.Block()
        self.add(block)
        return Bookmark(block.body, self._known)

    @contextmanager
    def resume(self, bookmark: Bookmark) -> Iterator[None]:
        with self.into(bookmark.body):
            self.computed, self._known = ChainMap(), bookmark.known
            yield

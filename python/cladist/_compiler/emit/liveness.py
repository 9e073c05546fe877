"""Which variables of the intermediate form hold a value that is still needed."""

from collections.abc import Callable

from cladist._compiler import ir

Live = frozenset[ir.Var]


def _uses(statement: ir.Stmt) -> Live:
    return frozenset(s for s in ir.sources(*ir.operands(statement)) if isinstance(s, ir.Var))


class Liveness:
    """`on_assign` sees each assignment with what is live after it, last with the final answer."""

    def __init__(
        self, body: list[ir.Stmt], on_assign: Callable[[ir.Assign, Live], None] | None = None
    ) -> None:
        self.at_head: dict[ir.Stmt, Live] = {}
        self._after: dict[ir.Block, Live] = {}
        self._on_assign = on_assign
        self._body(body, Live())

    def _body(self, body: list[ir.Stmt], live: Live) -> Live:
        for statement in reversed(body):
            live = self._before(statement, live)
        return live

    def _before(self, statement: ir.Stmt, live: Live) -> Live:
        match statement:
            case ir.Assign(target=ir.Var() as target):
                if self._on_assign is not None:
                    self._on_assign(statement, live)
                live -= {target}
            case ir.If():
                live = self._body(statement.body, live) | self._body(statement.otherwise, live)
            case ir.Block():
                self._after[statement] = live
                live = self._body(statement.body, live)
            case ir.Leave():
                live = self._after[statement.block]
            case ir.Return() | ir.Fault():
                live = Live()
            case ir.For():
                live = self._loop(statement, live | _uses(statement), {statement.counter})
            case ir.Forever():
                live = self._loop(statement, Live(), set())
        return live | _uses(statement)

    def _loop(self, loop: ir.For | ir.Forever, head: Live, own: set[ir.Var]) -> Live:
        head |= self.at_head.get(loop, Live())
        while self.at_head.get(loop) is not head:
            self.at_head[loop] = head
            grown = head | (self._body(loop.body, head) - own)
            head = head if grown == head else grown
        return head

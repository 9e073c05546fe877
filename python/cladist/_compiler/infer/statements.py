"""Interprets statements."""

import ast
import importlib
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from cladist._compiler import ir
from cladist._compiler.flow import bound
from cladist._compiler.infer import host, indexing, iteration, operators, scalars, sharing
from cladist._compiler.infer.branches import Junction, when
from cladist._compiler.infer.context import Context, Diverted, Turns
from cladist._compiler.infer.expressions import Expressions
from cladist._compiler.infer.frames import Frame
from cladist._compiler.infer.storage import Place, place_at
from cladist._compiler.infer.values import (
    NONE,
    UNBOUND,
    Array,
    Host,
    Invalid,
    Slice,
    Value,
    is_ndarray,
    is_number,
)

Jump = Callable[[], NoReturn]


class _Carried:
    """The names whose values pass from one turn of a loop to the next."""

    def __init__(self, cx: Context, frame: Frame, node: ast.For | ast.While) -> None:
        self._cx = cx
        self._names = frame.names
        self._site = cx.site("carried")
        assigned = bound(*node.body, node.target if isinstance(node, ast.For) else node.test)
        live = frame.flow.live_at_head(node)
        self._entry = {k: v for k, v in frame.names.items() if k in live or k not in assigned}
        self._changing = sorted(assigned & live)
        self._places: dict[str, Place] = {}
        for name in self._changing:
            value = self._entry.get(name, UNBOUND)
            # An array that only changes in place is still the same array.
            if is_number(value) or value is UNBOUND or self._site.at(name).is_marked:
                self._places[name] = place_at(cx, self._site.at(name), name, is_reused=True)
                self._places[name].write(value)
        self.hide()

    def hide(self) -> None:
        """Between turns, a generator that feeds the loop must not see outdated values."""
        message = "a generator cannot read {!r}, which the loop over it changes: make it a list"
        self._names.update({name: Invalid(message.format(name)) for name in self._places})

    def load(self) -> None:
        self._names.clear()
        self._names.update(self._entry)
        self._names.update({name: place.read() for name, place in self._places.items()})

    def save(self) -> None:
        for name in self._changing:
            value = self._names.get(name, UNBOUND)
            if name in self._places:
                self._places[name].write(value)
            elif value is not self._entry[name]:
                self._cx.mark(self._site.at(name))


class Statements(Expressions):
    def __init__(self, cx: Context, frame: Frame) -> None:
        super().__init__(cx, frame)
        self._loops: list[tuple[Jump, Jump]] = []

    def run(self, body: Sequence[ast.stmt]) -> Value:
        for statement in body:
            self.visit(statement)
        return NONE

    def _Pass(self, node: ast.Pass) -> None:
        pass

    def _Expr(self, node: ast.Expr) -> None:
        self.value(node.value)

    def _Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.bind(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self.bind(node.target, self.value(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        cx, target, name = self.cx, node.target, operators.SYMBOLS[type(node.op)]
        if not isinstance(target, ast.Subscript):
            old = self.frame.look_up(cx, target.id) if isinstance(target, ast.Name) else NONE
            is_name = isinstance(target, ast.Name)
            self.bind(
                target,
                operators.in_place(cx, name, old, self.value(node.value)) if is_name else old,
            )
            return
        container, index = self.value(target.value), self.value(target.slice)
        old = indexing.get(cx, container, index)
        new = operators.in_place(cx, name, old, self.value(node.value))
        if is_ndarray(container):
            is_part = (
                isinstance(old, Array)
                and isinstance(container, Array)
                and old.memory is container.memory
            )
        else:
            is_part = not isinstance(index, Slice)
        if not (new is old and is_part and not is_number(old)):
            indexing.put(cx, container, index, new)

    def _Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self.frame.names.pop(target.id, None)
            elif isinstance(target, ast.Subscript):
                self.cx.call(list.pop, self.value(target.value), self.value(target.slice))
            else:
                self._unsupported(node)

    def _FunctionDef(self, node: ast.FunctionDef) -> None:
        function = self._Lambda(node)
        for decorator in reversed(node.decorator_list):
            function = self.cx.call(self.value(decorator), function)
        self.frame.names[node.name] = function

    def _import(self, name: str) -> object:
        try:
            return importlib.import_module(name, self.frame.function.__globals__.get("__package__"))
        except ImportError as error:
            self.cx.refuse(str(error))

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module, top = self._import(alias.name), alias.name.partition(".")[0]
            self.frame.names[alias.asname or top] = Host(
                module if alias.asname else sys.modules[top]
            )

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        module = self._import("." * node.level + (node.module or ""))
        for alias in node.names:
            found = host.apply(
                self.cx, getattr, [Host(module, alias.name, False), Host(alias.name)], is_part=True
            )
            self.frame.names[alias.asname or alias.name] = found or NONE

    def _Return(self, node: ast.Return) -> None:
        assert self.frame.leave is not None
        self.frame.leave(self.value(node.value))

    def _message(self, node: ast.expr | None, fallback: str) -> str:
        """A message is not evaluated, since it may print the candidate."""
        if isinstance(node, ast.Constant):
            return str(node.value)
        return fallback if node is None else ast.unparse(node)

    def _Raise(self, node: ast.Raise) -> None:
        call = node.exc if isinstance(node.exc, ast.Call) else None
        cause = host.constant(self.cx, self.value(call.func if call else node.exc), "an exception")
        cause = cause if isinstance(cause, type) else type(cause)
        text = self._message(call.args[0] if call and call.args else None, "it was raised here")
        self.cx.fail(cause, text if self._is_library else f"{cause.__name__}: {text}")

    def _Assert(self, node: ast.Assert) -> None:
        holds = operators.truth(self.cx, self.test(node.test))
        self.cx.check(holds, AssertionError, self._message(node.msg, "an assertion failed"))

    def _If(self, node: ast.If) -> None:
        live = self.frame.flow.live_after(node)
        self.branch(
            self.test(node.test), lambda: self.run(node.body), lambda: self.run(node.orelse), live
        )

    def _Break(self, node: ast.Break) -> None:
        self._loops[-1][0]()

    def _Continue(self, node: ast.Continue) -> None:
        self._loops[-1][1]()

    def _jump(self, block: ir.Block, before: Callable[[], None]) -> Jump:
        def jump() -> NoReturn:
            before()
            self.cx.code.add(ir.Leave(block))
            raise Diverted

        return jump

    def _turn(self, body: Callable[[], object], leave: Jump, at_end: Callable[[], None]) -> None:
        cx = self.cx
        with cx.code.block() as turn, cx.arm(turn.body):
            self._loops.append((leave, self._jump(turn, at_end)))
            try:
                body()
            finally:
                self._loops.pop()
            at_end()

    def _loop(self, node: ast.For | ast.While, lower: Callable[[Jump], None]) -> None:
        """`lower` gets what `break` does, and returns if the loop can end by itself."""
        cx = self.cx
        after = Junction(cx, self.frame.names)
        with cx.code.block() as whole, cx.arm(whole.body):
            lower(self._jump(whole, after.arrive))
            self.run(node.orelse)
            after.arrive()
        after.merge(self.frame.flow.live_after(node))

    def _For(self, node: ast.For) -> None:
        cx = self.cx
        items = scalars.solid(cx, self.value(node.iter))

        def body(item: Value) -> None:
            self.bind(node.target, item)
            self.run(node.body)

        def unroll(leave: Jump) -> None:
            def turn(item: Value) -> None:
                after = Junction(cx, self.frame.names)
                self._turn(lambda: body(item), leave, after.arrive)
                after.merge(self.frame.flow.live_at_head(node))

            iteration.each(cx, items, turn)

        def repeat(leave: Jump, shared: ir.Sharing) -> None:
            carried = _Carried(cx, self.frame, node)

            def turn(item: Value) -> None:
                carried.load()
                self._turn(lambda: body(item), leave, carried.save)
                carried.hide()

            iteration.each(cx, items, turn, shared)
            carried.load()

        if iteration.unrolled(items) is not None:
            self._loop(node, unroll)
        else:
            wanted = iteration.sharing_of(items)
            self._loop(
                node, lambda leave: sharing.share(self, node, wanted, lambda s: repeat(leave, s))
            )

    def _spend_turn(self) -> None:
        cx = self.cx
        if "max_turns" not in cx.cache:
            cx.cache["max_turns"] = Host(cx.unit.limits.max_turns, "max_turns", is_fixed=False)
        budget = scalars.whole(cx, cx.cache["max_turns"], "max_turns")
        left = ir.Var(budget.type, "turns_left")
        cx.preamble.body.append(ir.Assign(left, budget))
        now = cx.code.snapshot(left)
        message = (
            f"a while loop passes {cx.unit.limits.max_turns:,} turns: end it, or raise max_turns"
        )
        cx.check(ir.compare(">", now, 0), RuntimeError, message)
        cx.code.add(ir.Assign(left, ir.narrow(now, 1, now.high) - 1))

    def _While(self, node: ast.While) -> None:
        cx = self.cx

        def repeat(leave: Jump) -> None:
            carried, ended = _Carried(cx, self.frame, node), Junction(cx, self.frame.names)
            with cx.code.block() as done, cx.repeat(ir.Forever(), Turns.up_to(ir.INT_MAX)):
                carried.load()
                goes_on = operators.truth(cx, self.test(node.test))
                when(cx, ir.negate(goes_on), self._jump(done, ended.arrive))
                if not self._is_library:
                    self._spend_turn()
                self._turn(lambda: self.run(node.body), leave, carried.save)
            ended.merge()

        self._loop(node, repeat)

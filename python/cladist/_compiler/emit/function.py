"""Prints one function."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from cladist._compiler import ir
from cladist._compiler.emit.expressions import CONDITIONAL, Printer
from cladist._compiler.emit.lanes import find_lanes
from cladist._compiler.emit.memory import PRIVATE_BYTES_IN_LANES, Memory, buffers_of, in_scratch
from cladist._compiler.emit.scopes import Scopes
from cladist._compiler.emit.speculation import TURNS_AT_ONCE, is_worth_a_try, to_restore
from cladist._compiler.emit.tidy import ends
from cladist._names import Names

Blocks = frozenset[ir.Block]

_AND = 3  # the precedence of &&


def goal_name(goal: int) -> str:
    return f"goal_{goal}"


class Function:
    """Each fault's code is one more than its place in `faults`, which functions share."""

    def __init__(
        self,
        body: list[ir.Stmt],
        memory: Memory,
        faults: list[ir.Cause],
        *,
        returns: bool,
        by_group: bool,
        in_lanes: bool,
        speculates: bool = False,
    ) -> None:
        self._memory = memory
        self._faults = faults
        self._give_up = "return NAN;" if returns else "return;"
        self._by_group = by_group
        self._speculates = speculates
        self._buffers = buffers_of(body)
        in_lanes = in_lanes and not in_scratch(self._buffers, PRIVATE_BYTES_IN_LANES)
        self.lanes = find_lanes(body) if in_lanes else None
        self._body = self.lanes.body if self.lanes else body
        self._scopes = self.lanes.scopes if self.lanes else Scopes(body)
        self._scratch = [] if self.lanes else in_scratch(self._buffers)
        self._names = Names()
        self._given: dict[object, str] = {}
        self._printer = Printer(self._name, self.lanes, by_group)
        self._lines: list[str] = []
        self._depth = 1
        self._breaks: Blocks = frozenset()
        self._continues: Blocks = frozenset()
        self._masks: dict[ir.If, str] = {}
        self._on_fault = self._give_up

    def _name(self, thing: ir.Var | ir.Buffer) -> str:
        if isinstance(thing, ir.Buffer) and thing.is_member:
            return thing.name
        if thing not in self._given:
            self._given[thing] = self._names.claim(
                thing.name or ("t" if isinstance(thing, ir.Var) else "array")
            )
        return self._given[thing]

    def _line(self, text: str) -> None:
        self._lines.append("    " * self._depth + text)

    def _code(self, expr: ir.Expr) -> str:
        return self._printer.print(expr).code

    @contextmanager
    def _braces(self, head: str) -> Iterator[None]:
        if head.startswith("else"):
            self._lines[-1] += f" {head} {{"
        else:
            self._line(f"{head} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self._line("}")

    def print(self, signature: str) -> str:
        for statement in ir.walk(self._body):
            if isinstance(
                statement, ir.For
            ):  # The counter also holds the value that ends the loop.
                beyond = statement.stop + statement.step
                statement.counter.type = statement.counter.type.join(beyond.type).join(
                    statement.start.type
                )
            # Users' names get the first choice.
            if isinstance(var := ir.written(statement), ir.Var) and var.is_users:
                self._name(var)
        for buffer in self._buffers:
            if buffer.values is not None:
                self._line(self._memory.declare_data(buffer, self._name(buffer)))
            elif buffer.home is ir.Home.LOCAL and buffer not in self._scratch:
                self._line(
                    f"{self._printer.type_of(buffer)} {self._name(buffer)}[{buffer.size or 1}];"
                )
        scratch = {buffer: self._name(buffer) for buffer in self._scratch}
        for line in self._memory.declare_scratch(scratch, self._by_group):
            self._line(line)
        self._block(self._body, frozenset())
        if not ends(self._body) or isinstance(self._body[-1], ir.Forever):
            self._line(self._give_up)
        return "\n".join([f"{signature} {{", *self._lines, "}", ""])

    def _block(self, body: list[ir.Stmt], tail: Blocks) -> None:
        """The blocks in `tail` end where this body does."""
        for statement in body:
            for var in self._scopes.before.get(statement, ()):
                self._line(f"{self._printer.type_of(var)} {self._name(var)} = 0;")
            printer = getattr(self, f"_{type(statement).__name__}")
            printer(statement, tail if statement is body[-1] else frozenset())

    def _mask(self) -> str:
        return next(reversed(self._masks.values()), "")

    def _set(
        self, target: ir.Var | ir.Buffer, place: str, value: ir.Expr, declaration: str = ""
    ) -> None:
        is_wide = self.lanes is not None and target in self.lanes.varying
        text = self._printer.wide(value) if is_wide else self._printer.print(value)
        if (
            self.lanes is not None
            and not declaration
            and self.lanes.is_masked(target, tuple(self._masks))
        ):
            return self._line(
                f"{place} = {self._mask()} ? {text.within(CONDITIONAL + 1)} : {place};"
            )
        if isinstance(value, ir.Op) and value.name in ("+", "-", "*", "/") and not declaration:
            right = self._printer.print(value.args[1])
            if text.code in (
                f"{place} {value.name} {right.code}",
                f"{place} {value.name} ({right.code})",
            ):
                return self._line(f"{place} {value.name}= {right.code};")
        self._line(f"{declaration}{place} = {text.code};")

    def _Assign(self, statement: ir.Assign, tail: Blocks) -> None:
        target, value = statement.target, statement.value
        if target is None and self.lanes is not None:
            is_met, gap, weight = value.args
            met = self._printer.wide(is_met).code
            gap_text = self._printer.wide(gap).within(CONDITIONAL + 1)
            if mask := self._mask():
                met, gap_text = (
                    f"{mask} ? ({met}) : (cld_vreal)1",
                    f"{mask} ? {gap_text} : (cld_vreal)0",
                )
            self._line(f"py_require(env, {met}, {gap_text}, {self._code(weight)});")
        elif target is None:
            self._line(f"{self._code(value)};")
        elif isinstance(target, ir.Prepared) and self._printer.varies(target):
            name = self._name(target)
            self._line(f"{self._printer.type_of(target)} {name}[CLD_LANES];")
            self._line(f"{{ {self._printer.for_each_lane(f'{name}[py_lane]', value)} }}")
        elif statement in self._scopes.inline:
            qualifier = "const " * (self._scopes.writes[target] == 1)
            self._set(
                target, self._name(target), value, f"{qualifier}{self._printer.type_of(target)} "
            )
        else:
            self._set(target, self._name(target), value)

    def _Store(self, statement: ir.Store, tail: Blocks) -> None:
        self._set(
            statement.buffer,
            self._printer.element(statement.buffer, statement.index),
            statement.value,
        )

    def _If(self, statement: ir.If, tail: Blocks, keyword: str = "if") -> None:
        if self._printer.varies(statement.condition):
            return self._masked_if(statement)
        with self._braces(f"{keyword} ({self._code(statement.condition)})"):
            self._block(statement.body, tail)
        match statement.otherwise:
            case [ir.If() as only] if only not in self._scopes.before and not self._printer.varies(
                only.condition
            ):
                self._If(only, tail, "else if")
            case [_, *_]:
                with self._braces("else"):
                    self._block(statement.otherwise, tail)

    def _Turn(self, statement: ir.If, tail: Blocks) -> None:
        self._masked_if(statement)
        with self._braces("else"):
            self._line("break;")

    def _masked_if(self, statement: ir.If) -> None:
        outer = f"{self._mask()} && " if self._masks else ""
        condition = self._printer.print(statement.condition).within(_AND if outer else 0)
        holds = self._names.claim("lanes")
        self._line(f"const cld_vwhole {holds} = {outer}{condition};")
        for body in statement.body, statement.otherwise:
            mask = holds
            if body and body is statement.otherwise:
                mask = self._names.claim("lanes")
                self._line(f"const cld_vwhole {mask} = {outer}!{holds};")
            if body:
                self._masks[statement] = mask
                with self._braces(f"if (cld_any({mask}))"):
                    self._block(body, frozenset())
                del self._masks[statement]

    def _loop(self, head: str, body: list[ir.Stmt], tail: Blocks) -> None:
        outer = self._breaks, self._continues
        last = body[-1] if body else None
        self._breaks, self._continues = (
            tail,
            frozenset([last] if isinstance(last, ir.Block) else []),
        )
        with self._braces(head):
            self._block(body, frozenset())
        self._breaks, self._continues = outer

    def _For(self, loop: ir.For, tail: Blocks) -> None:
        name, stop = self._name(loop.counter), self._printer.print(loop.stop)
        if loop.sharing and self._by_group:
            return self._shared_for(loop, name, stop.code)
        test = f"{name} {'<' if loop.step > 0 else '>'} {stop.within(9)}"
        step = {1: "++", -1: "--"}.get(loop.step, f" += {loop.step}")
        declared = f"{self._printer.type_of(loop.counter)} " * (loop in self._scopes.inline)
        head = f"for ({declared}{name} = {self._code(loop.start)}; {test}; {name}{step})"
        if self._speculates and is_worth_a_try(loop):
            return self._try_loop(head, loop)
        self._loop(head, loop.body, tail)

    def _try_loop(self, head: str, loop: ir.For) -> None:
        is_far = self._names.claim("is_far")
        saved = {var: self._names.claim("before") for var in to_restore(loop, self._scopes)}
        for var, copy in saved.items():
            self._line(f"const {self._printer.type_of(var)} {copy} = {self._name(var)};")
        self._line(f"bool {is_far} = false;")
        self._line(f"#pragma unroll {TURNS_AT_ONCE}")
        self._printer.is_far = is_far
        self._loop(head, loop.body, frozenset())
        self._printer.is_far = ""
        with self._braces(f"if ({is_far})"):
            for var, copy in saved.items():
                self._line(f"{self._name(var)} = {copy};")
            self._line("#pragma unroll 1")
            self._loop(head, loop.body, frozenset())

    def _shared_for(self, loop: ir.For, name: str, stop: str) -> None:
        """An item that meets a fault still goes to the next barrier, where all leave together."""
        label, turn = self._names.claim("gather"), self._names.claim("turn")
        self._on_fault = f"goto {label};"
        with self._braces(f"CLD_PARALLEL_FOR(env, {turn}, {stop})"):
            self._line(f"const {self._printer.type_of(loop.counter)} {name} = {turn};")
            self._block(loop.body, frozenset())
        self._on_fault = self._give_up
        if any(isinstance(statement, ir.Fault) for statement in ir.walk(loop.body)):
            self._line(f"{label}:")
            with self._braces("if (cld_group_max(env, cld_has_fault(env)) != 0)"):
                self._line(self._give_up)

    def _Forever(self, loop: ir.Forever, tail: Blocks) -> None:
        match loop.body:
            case [ir.If(body=[ir.Leave(block=block)], otherwise=[]) as test, *rest] if (
                block in tail and test not in self._scopes.before
            ):
                self._loop(f"while ({self._code(ir.negate(test.condition))})", rest, tail)
            case _:
                self._loop("while (true)", loop.body, tail)

    def _Block(self, block: ir.Block, tail: Blocks) -> None:
        first = len(self._lines)
        self._block(block.body, tail | {block})
        if block in self._given:
            # Braces keep the jumps from entering the scope of a variable.
            self._lines[first:] = ["    " + line for line in self._lines[first:]]
            self._lines.insert(first, "    " * self._depth + "{")
            self._line("}")
            self._line(f"{self._given[block]}:;")

    def _Leave(self, statement: ir.Leave, tail: Blocks) -> None:
        block = statement.block
        if block in self._breaks | self._continues:
            return self._line("break;" if block in self._breaks else "continue;")
        if block not in self._given:
            self._given[block] = self._names.claim("done")
        self._line(f"goto {self._given[block]};")

    def _Return(self, statement: ir.Return, tail: Blocks) -> None:
        show = self._printer.print if self.lanes is None else self._printer.wide
        for goal, value in enumerate(statement.values[1:], 1):
            self._line(f"env->{goal_name(goal)} = {show(value).code};")
        self._line(f"return {show(statement.values[0]).code};" if statement.values else "return;")

    def _Fault(self, statement: ir.Fault, tail: Blocks) -> None:
        cause = statement.cause
        if cause not in self._faults:
            self._faults.append(cause)
        # The message stays out of the comment, since it may quote data or users' text.
        kind = re.sub(r"\W", "", cause.exception.__name__, flags=re.ASCII)
        note = f"/* {kind}, line {cause.where.line} */"
        self._leave_with_fault(self._faults.index(cause) + 1, note)

    def _leave_with_fault(self, code: int, note: str) -> None:
        self._line(f"cld_fault_if(env, {self._mask() or 'true'}, {code}); {note}")
        self._line(self._on_fault)

"""Prepares a distribution once, ahead of the loops in which its parameters stay the same."""

from collections import ChainMap, Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial

from cladist._compiler import ir
from cladist._compiler.emit.tidy import drop_unused, rewrite
from cladist._compiler.ir import Expr, Kind

_LARGEST_PARAMETER = 64  # nodes
# What is safe to compute early, where the checks and conditions around it have not been met.
_ON_INTEGERS = {"+", "-", "*", "neg", "min", "max", "?", "narrow"}

Definitions = Mapping[ir.Var, Expr]


@dataclass
class _Loop:
    written: set[ir.Var | ir.Buffer | None]
    counters: frozenset[ir.Var]  # of the loops around it
    prepared: dict[Hashable, ir.Assign] = field(default_factory=dict)


def _is_within(load: ir.Load, counters: frozenset[ir.Var]) -> bool:
    """Whether the index is in range for no reason but the bounds of loops."""

    def is_plain(part: Expr) -> bool:
        if isinstance(part, ir.Op):
            return part.name in ("+", "-", "*")
        return isinstance(part, ir.Const) or part in counters

    size = load.buffer.size or 0
    return all(at.low >= 0 and at.high < size and all(map(is_plain, at.walk())) for at in load.args)


def _before(loop: _Loop, expr: Expr, definitions: Definitions) -> Expr | None:
    """Return what gives the same value ahead of the loop, if anything does."""
    room = _LARGEST_PARAMETER

    def move(part: Expr) -> Expr | None:
        nonlocal room
        room -= 1
        if room < 0:
            return None
        if isinstance(part, ir.Var) and part in loop.written:
            return move(definitions[part]) if part in definitions else None
        if isinstance(part, ir.Var | ir.Const):
            return part
        args = [moved for moved in map(move, part.args) if moved is not None]
        if len(args) < len(part.args):
            return None
        if isinstance(part, ir.Load):
            load = ir.Load(part.buffer, *args)
            is_safe = part.buffer not in loop.written and _is_within(load, loop.counters)
            return load if is_safe else None
        assert isinstance(part, ir.Op)
        is_safe = part.kind is not Kind.INT or part.name in _ON_INTEGERS
        is_fold = part.name.startswith("group ")
        return ir.Op(part.name, part.type, *args) if is_safe and not is_fold else None

    return move(expr)


def _use_prepared(loops: list[_Loop], definitions: Definitions, expr: Expr) -> Expr:
    if not isinstance(expr, ir.Op):
        return expr
    args = [_use_prepared(loops, definitions, arg) for arg in expr.args]
    family, *words = expr.name.split()
    for loop in loops if family == "distribution" else ():
        name, method = words
        first = int(method in ir.AT_A_POINT)
        moved = [_before(loop, parameter, definitions) for parameter in expr.args[first:]]
        if None not in moved:
            made = ir.distribution(name, "prepare", *filter(None, moved))
            held = loop.prepared.setdefault(made.key, ir.Assign(ir.Prepared(name), made)).target
            assert held is not None
            return ir.distribution(name, method, *args[:first], held)
    return ir.Op(expr.name, expr.type, *args)


def prepare_before_loops(body: list[ir.Stmt]) -> None:
    writes = Counter(map(ir.written, ir.walk(body)))

    def visit(
        lines: list[ir.Stmt],
        loops: list[_Loop],
        counters: frozenset[ir.Var],
        definitions: ChainMap[ir.Var, Expr],
    ) -> None:
        """`definitions` has the variables that are assigned once, and on every path to here."""
        result: list[ir.Stmt] = []
        for line in lines:
            if isinstance(line, ir.Assign) and line.target and line.is_pure:
                if writes[line.target] == 1:
                    definitions[line.target] = line.value
            rewrite(line, partial(_use_prepared, loops, definitions))
            if isinstance(line, ir.For | ir.Forever):
                loop = _Loop(set(map(ir.written, ir.walk([line]))), counters)
                own = {line.counter} if isinstance(line, ir.For) else set()
                visit(line.body, [*loops, loop], counters | own, definitions.new_child())
                result += loop.prepared.values()
            else:
                for inner in ir.bodies(line):
                    visit(inner, loops, counters, definitions.new_child())
            result.append(line)
        lines[:] = result

    parts = (part for line in ir.walk(body) for e in ir.operands(line) for part in e.walk())
    if any(isinstance(part, ir.Op) and part.name.startswith("distribution ") for part in parts):
        visit(body, [], frozenset(), ChainMap())
        drop_unused(body)

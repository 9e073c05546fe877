"""Rewrites a function to return only at its end, so that candidates in lanes can part ways."""

import math
from dataclasses import replace

from cladist._compiler import ir
from cladist._compiler.emit.tidy import ends


class Turn(ir.If):
    """The whole body of a loop, which ends once the condition holds in no lane."""


def _returns(statement: ir.Stmt) -> list[ir.Return]:
    return [each for each in ir.walk([statement]) if isinstance(each, ir.Return)]


def with_one_exit(body: list[ir.Stmt]) -> list[ir.Stmt] | None:
    """Return a new body, unless a `return` lies in a `while` or where a jump could pass it."""
    returns = _returns(ir.Block(body))
    jumps = (each for each in ir.walk(body) if isinstance(each, ir.Forever | ir.Block))
    if len(returns) < 2 or any(map(_returns, jumps)):
        return None
    results = tuple(ir.Var(ir.REAL, "result") for _ in returns[0].values)
    goes_on = ir.Var(ir.BOOL, "goes_on")

    def rewritten(lines: list[ir.Stmt]) -> list[ir.Stmt]:
        at = next((at for at, line in enumerate(lines) if _returns(line)), None)
        if at is None:
            return lines
        line, rest = lines[at], lines[at + 1 :]
        made: list[ir.Stmt]
        if isinstance(line, ir.Return):
            made = [*map(ir.Assign, (*results, goes_on), (*line.values, ir.FALSE))]
            return lines[:at] + made
        if isinstance(line, ir.For):
            made = [replace(line, body=[Turn(goes_on, rewritten(line.body))])]
        else:
            assert isinstance(line, ir.If)
            first, second = line.body, line.otherwise
            if ends(first) or ends(second):
                first, second = (first, second + rest) if ends(first) else (first + rest, second)
                rest = []
            made = [ir.If(line.condition, rewritten(first), rewritten(second))]
        return lines[:at] + made + ([ir.If(goes_on, rewritten(rest))] if rest else [])

    start = [ir.Assign(goes_on, ir.TRUE), *(ir.Assign(r, ir.Const(math.nan)) for r in results)]
    return [*start, *rewritten(body), ir.Return(results)]

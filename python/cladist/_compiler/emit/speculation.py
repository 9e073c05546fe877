"""Finds the loops that a GPU should first try with `cld_quick_sin` and `cld_quick_cos`.

Those have no branch, so several turns overlap. If one met a huge argument, the loop starts again
with the builtins. It must therefore be harmless on wrong values, and leave nothing that stays.
"""

from cladist._compiler import ir
from cladist._compiler.emit.scopes import Scopes

QUICK = {"call sin": "cld_quick_sin", "call cos": "cld_quick_cos"}
TURNS_AT_ONCE = 8

_MOST_OPERATIONS = 40  # of a loop that is compiled so many times
_UNSAFE = ("int", "draw", "distribution", "special", "group", "call py_")


def _is_repeatable(statement: ir.Stmt, loop: ir.For) -> bool:
    if isinstance(statement, ir.Assign):
        return statement.target is not None and statement.is_pure
    if not isinstance(statement, ir.Store):
        return False
    read = {source for each in loop.body for source in ir.sources(*ir.operands(each))}
    written = set(map(ir.written, loop.body))
    return statement.buffer not in read and written.isdisjoint(ir.sources(*statement.index))


def is_worth_a_try(loop: ir.For) -> bool:
    if not all(_is_repeatable(statement, loop) for statement in loop.body):
        return False
    operands = (expr for statement in loop.body for expr in ir.operands(statement))
    names = [op.name for expr in operands for op in expr.walk() if isinstance(op, ir.Op)]
    return (
        loop.counter.high - loop.counter.low >= TURNS_AT_ONCE
        and len(names) <= _MOST_OPERATIONS
        and any(name in QUICK for name in names)
        and not any(name.startswith(_UNSAFE) for name in names)
    )


def to_restore(loop: ir.For, scopes: Scopes) -> list[ir.Var]:
    """Return the variables that the loop changes, and that were declared before it."""
    written = dict.fromkeys(map(ir.written, loop.body))
    return [var for var in written if isinstance(var, ir.Var) and loop not in scopes.around[var]]

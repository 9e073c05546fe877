"""Finds the loops that only add up integers, which a work group can share with the same result.

A search then scores by item or by group, as suits it. Reals stay in the user's order, since a
target may be a sum that Python made.
"""

from cladist._compiler import ir
from cladist._compiler.emit.groups import work
from cladist._compiler.emit.memory import buffers_of, in_scratch
from cladist._compiler.emit.scopes import Scopes

_LEAST_TURNS = 8
# In statements. On an H100, gathering the sums takes about as long as this much work.
_LEAST_WORK = 384
_SHARED_RATIO = 8


def _reads(sums: list[ir.Var], *exprs: ir.Expr) -> bool:
    return any(source in sums for source in ir.sources(*exprs))


def _onto(part: ir.Var, total: ir.Var, expr: ir.Expr, sums: list[ir.Var]) -> ir.Expr | None:
    """Return the same terms added to `part`, if `expr` only adds terms to `total`."""
    if not isinstance(expr, ir.Op):
        return part if expr is total else None
    if expr.name in ("narrow", "guarded"):
        return _onto(part, total, expr.args[0], sums)
    holders = [at for at, arg in enumerate(expr.args) if _reads(sums, arg)]
    if (expr.name, *holders) not in {("+", 0), ("+", 1), ("-", 0), ("?", 1, 2)}:
        return None
    args = list(expr.args)
    for at in holders:
        if (arg := _onto(part, total, args[at], sums)) is None:
            return None
        args[at] = arg
    return ir.Op(expr.name, ir.INT, *args)


class _Loop:
    """`steps` has each addition as an item would make it, or is empty if that cannot be."""

    def __init__(self, loop: ir.For, scopes: Scopes) -> None:
        self.loop = loop
        self._inside = list(ir.walk(loop.body))
        written = dict.fromkeys(map(ir.written, self._inside))
        sums = [v for v in written if isinstance(v, ir.Var) and loop not in scopes.around[v]]
        self.parts = {total: ir.Var(ir.INT, "part") for total in sums}
        self.steps: dict[ir.Assign, ir.Expr] = {}
        if not (
            loop in scopes.inline
            and loop.step == 1
            and loop.counter.high - loop.counter.low + 1 >= _LEAST_TURNS
            and all(total.kind is ir.Kind.INT for total in sums)
            and not _reads(sums, loop.start, loop.stop)
            and all(self._admits(statement, sums) for statement in self._inside)
        ):
            self.steps.clear()

    def _admits(self, statement: ir.Stmt, sums: list[ir.Var]) -> bool:
        match statement:
            case ir.Assign(target=ir.Var() as total, is_pure=True) if total in sums:
                step = _onto(self.parts[total], total, statement.value, sums)
                if step is not None:
                    self.steps[statement] = step
                return step is not None
            case ir.Assign(target=ir.Var(), is_pure=True) | ir.For() | ir.If() | ir.Block():
                is_own = ir.written(statement) not in sums
                return is_own and not _reads(sums, *ir.operands(statement))
            case ir.Leave():
                return statement.block in self._inside
        return False

    def shared(self) -> list[ir.Stmt]:
        for statement, step in self.steps.items():
            assert statement.target is not None
            statement.target, statement.value = self.parts[statement.target], step
        loop = self.loop
        if loop.start.key != ir.ZERO.key:
            count = loop.stop - loop.start
            turn = ir.Var(ir.integer(0, count.high), "turn")
            first = ir.Assign(loop.counter, turn + loop.start)
            loop = ir.For(turn, ir.ZERO, count, body=[first, *loop.body])
        loop.sharing = ir.Sharing.IF_USEFUL
        parts = self.parts.items()
        return [
            *(ir.Assign(part, ir.ZERO) for _, part in parts),
            loop,
            *(ir.Assign(total, total + ir.Op("group sum", ir.INT, part)) for total, part in parts),
        ]


def _find(body: list[ir.Stmt], scopes: Scopes, found: list[tuple[list[ir.Stmt], _Loop]]) -> None:
    for statement in body:
        if isinstance(statement, ir.For) and (loop := _Loop(statement, scopes)).steps:
            found.append((body, loop))
        else:
            for inner in ir.bodies(statement):
                _find(inner, scopes, found)


def share_exact_sums(body: list[ir.Stmt]) -> bool:
    """Mark the outermost of those loops, if they are most of the work. Return whether any is."""
    loops = [statement for statement in ir.walk(body) if isinstance(statement, ir.For)]
    if any(loop.sharing for loop in loops) or in_scratch(buffers_of(body)):
        return False
    found: list[tuple[list[ir.Stmt], _Loop]] = []
    _find(body, Scopes(body), found)
    serial = work(body, without=[each.loop for _, each in found])
    if work(body) < max(_LEAST_WORK, _SHARED_RATIO * serial):
        return False
    for outer, each in found:
        at = outer.index(each.loop)
        outer[at : at + 1] = each.shared()
    return True

"""Decides whether a function can score several candidates at once, one in each vector lane.

It can if all candidates take the same loops and touch the same addresses. Where an `if` differs
between them, both sides run under a mask.
"""

from cladist.compiler import ir
from cladist.compiler.emit.scopes import Scopes
from cladist.compiler.ir import Expr, Kind

_FOR_ANY_KIND = {"+", "-", "*", "neg", "?", "narrow", "guarded", "real", "int"}
_OTHERS = {"fabs", "min", "max", "&&", "||", "!", "require", *ir.COMPARISONS}


class Lanes:
    """`varying` has the variables and buffers that hold a vector."""

    def __init__(self, body: list[ir.Stmt], scopes: Scopes) -> None:
        self._scopes = scopes
        self.varying: set[ir.Var | ir.Buffer] = set()
        known = -1
        while known < len(self.varying):
            known = len(self.varying)
            self.is_possible = self._body(body, ())

    def varies(self, expr: Expr) -> bool:
        return any(
            source in self.varying
            or (isinstance(source, ir.Buffer) and source.home is ir.Home.GENE)
            for source in ir.sources(expr)
        )

    def is_masked(self, target: ir.Var | ir.Buffer, masks: tuple[ir.If, ...]) -> bool:
        """Whether an assignment under the masks must leave the other lanes as they are."""
        around = self._scopes.around[target] if isinstance(target, ir.Var) else ()
        return bool(masks) and masks[-1] not in around

    def _allows(self, expr: Expr) -> bool:
        if not self.varies(expr):
            return not any(map(ir.is_draw, expr.walk()))
        if expr.kind is Kind.INT and not expr.type.is_narrow:
            return False
        if isinstance(expr, ir.Load):
            return not any(map(self.varies, expr.args))
        if not isinstance(expr, ir.Op):
            return True
        name, first = expr.name, expr.args[0]
        if name in ("?", "&&", "||") and self.varies(first):
            if any(
                isinstance(e, ir.Op) and e.name == "guarded"
                for arg in expr.args
                for e in arg.walk()
            ):
                return False
        is_known = (
            name in _FOR_ANY_KIND | _OTHERS
            or name.startswith("group")
            or (name == "/" and expr.kind is Kind.REAL)
            or (name.startswith("call") and not name.startswith("call py_"))
        )
        is_on_bools = name in ir.COMPARISONS and first.kind is Kind.BOOL
        fit = all(
            arg.kind is not Kind.INT or arg.type.is_narrow or name == "real" for arg in expr.args
        )
        return is_known and fit and not is_on_bools and all(map(self._allows, expr.args))

    def _body(
        self, body: list[ir.Stmt], masks: tuple[ir.If, ...], inside: tuple[ir.Stmt, ...] = ()
    ) -> bool:
        """`inside` has the blocks that were entered under the latest mask."""
        is_possible = True
        for statement in body:
            operands = ir.operands(statement)
            varies = any(map(self.varies, operands))
            is_possible &= all(map(self._allows, operands))
            match statement:
                case ir.Assign() | ir.Store() if target := ir.written(statement):
                    if varies or self.is_masked(target, masks):
                        self.varying.add(target)
                        is_possible &= target.type.kind is not Kind.INT or target.type.is_narrow
                    is_possible &= not any(map(self.varies, operands[:-1]))
                case ir.For():
                    is_possible &= not varies
                case ir.Leave():
                    is_possible &= statement.block in inside
                case ir.Return():
                    is_possible &= not masks
            for inner in ir.bodies(statement):
                if isinstance(statement, ir.If) and varies:
                    is_possible &= self._body(inner, (*masks, statement))
                else:
                    is_possible &= self._body(inner, masks, (*inside, statement))
        return is_possible

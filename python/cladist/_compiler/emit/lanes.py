"""Decides whether a function can score several candidates at once, one in each vector lane.

It can if all candidates take the same loops and touch the same addresses. Where an `if` differs
between them, both sides run under a mask. A function of reals that has no vector form is called for
each lane.
"""

from cladist._compiler import ir
from cladist._compiler.emit.exits import with_one_exit
from cladist._compiler.emit.scopes import Scopes
from cladist._compiler.ir import Expr, Kind

_FOR_ANY_KIND = {"+", "-", "*", "neg", "?", "narrow", "guarded", "real", "int"}
_OTHERS = {"fabs", "min", "max", "&&", "||", "!", "require", *ir.COMPARISONS}
_ON_INTEGERS = {"&", "|", "^", "~"}
VECTOR_FORMS = {"distribution norm logpdf": "py_norm_logpdf"}  # in support.cl


def is_called_by_lane(op: ir.Op) -> bool:
    if op.name in VECTOR_FORMS:
        return False
    is_scalar = op.name.startswith(("special ", "distribution ", "call py_"))
    return is_scalar and all(each.kind is Kind.REAL for each in (op, *op.args))


class Lanes:
    """`varying` has the variables and buffers that hold a vector.

    `parameters` has those of each prepared distribution.
    """

    def __init__(self, body: list[ir.Stmt]) -> None:
        self.body = body
        self.scopes = Scopes(body)
        self.parameters = {
            line.target: line.value.args
            for line in ir.walk(body)
            if isinstance(line, ir.Assign) and isinstance(line.target, ir.Prepared)
        }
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
        around = self.scopes.around[target] if isinstance(target, ir.Var) else ()
        return bool(masks) and masks[-1] not in around

    def _calls_by_lane(self, expr: Expr) -> bool:
        """Under a condition, such calls for the idle lanes would cost more than lanes gain."""
        ops = (part for part in expr.walk() if isinstance(part, ir.Op))
        calls = (op for op in ops if is_called_by_lane(op) and not op.name.endswith(" prepare"))
        return any(map(self.varies, calls))

    def _allows(self, expr: Expr) -> bool:
        if not self.varies(expr):
            return not any(map(ir.is_draw, expr.walk()))
        if expr.kind is Kind.INT and not expr.type.is_narrow:
            return False
        if isinstance(expr, ir.Load):
            return not any(map(self.varies, expr.args))
        if not isinstance(expr, ir.Op):
            return True
        name, first, last = expr.name, expr.args[0], expr.args[-1]
        if name in ("?", "&&", "||") and self.varies(first):
            is_guarded = any(isinstance(e, ir.Op) and e.name == "guarded" for e in expr.walk())
            if is_guarded or any(map(self._calls_by_lane, expr.args[1:])):
                return False
        is_known = (
            name in _FOR_ANY_KIND | _OTHERS
            or name in VECTOR_FORMS
            or name.startswith("group")
            or (name == "/" and expr.kind is Kind.REAL)
            or (name in _ON_INTEGERS and all(arg.kind is Kind.INT for arg in expr.args))
            or (name in ("/", "%") and isinstance(last, ir.Const) and last.value > 0)
            or (name.startswith("call") and not name.startswith("call py_"))
            or (is_called_by_lane(expr) and not ir.is_draw(expr))
        )
        is_on_bools = name in ir.COMPARISONS and first.kind is Kind.BOOL
        is_on_bools &= name not in ("==", "!=") or last.kind is not Kind.BOOL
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
            is_possible &= not (masks and any(map(self._calls_by_lane, operands)))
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


def find_lanes(body: list[ir.Stmt]) -> Lanes | None:
    """Their `body` may be another that computes the same."""
    lanes = Lanes(body)
    if not lanes.is_possible and (joined := with_one_exit(body)):
        lanes = Lanes(joined)
    return lanes if lanes.is_possible else None

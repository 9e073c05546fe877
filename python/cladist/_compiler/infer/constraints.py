"""Lowers `cd.require`."""

import ast
import math
import numbers
from collections.abc import Callable, Hashable, Mapping

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, iteration, operators, scalars, storage
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import (
    NONE,
    Host,
    Index,
    Iterator,
    Stream,
    Value,
    is_ndarray,
    is_none,
    is_number,
    python_type,
)
from cladist._compiler.ir import REAL, Expr, Kind

WEIGHTS = ir.Buffer("env->weights", REAL, 0, ir.Home.DATA)
_EQUALITY_TOLERANCE = 1e-4


def _weight(cx: Context, node: ast.expr, options: Mapping[str, Value]) -> Expr:
    """Register the constraint. Each path of calls that leads to a `require` has its own."""
    name, scale = (
        host.constant(cx, options.get(key, NONE), f"a constraint's {key}")
        for key in ("name", "scale")
    )
    if scale is not None and not (isinstance(scale, numbers.Real) and 0 < scale < math.inf):  # type: ignore[operator]
        cx.refuse(f"a constraint's scale must be a positive number, not {scale!r}")
    key: Hashable = (node, cx.where, str(scale)) if name is None else str(name)
    if key not in cx.constraints:
        label = text = ast.unparse(node) if name is None else str(name)
        taken = [known for known, _ in cx.constraints.values()]
        for copy in range(2, len(taken) + 2):
            label = f"{text} ({copy})" if label in taken else label
        cx.constraints[key] = label, None
    label, known = cx.constraints[key]
    if scale is not None:
        if known not in (None, scale):
            cx.refuse(f"the constraint {label!r} has two scales: give each its own name")
        cx.constraints[key] = label, float(scale)
    return ir.Load(WEIGHTS, ir.Const(list(cx.constraints).index(key)))


def _shortfall(cx: Context, name: str, left: Value, right: Value, tol: Value) -> tuple[Expr, Expr]:
    """Return whether a comparison of two numbers is met, and how far that is from changing."""
    (a, b), _ = scalars.promote(cx, left, right)
    if name in (">", ">="):
        name, a, b = name.replace(">", "<"), b, a
    is_met = ir.compare(name, a, b)
    gap: Expr = ir.Op("-", REAL, ir.convert(a, Kind.REAL), ir.convert(b, Kind.REAL))
    if name == "==":
        gap = ir.Op("fabs", REAL, gap)
        tol = Host(_EQUALITY_TOLERANCE) if is_none(tol) and a.kind is Kind.REAL else tol
    if not is_none(tol):
        gap = cx.code.let(ir.Op("-", REAL, gap, scalars.real(cx, tol)))
        is_met = ir.either(is_met, ir.compare("<" if name == "<" else "<=", gap, ir.Const(0.0)))
    elif name == "<" and a.kind is Kind.INT:
        gap = ir.Op("+", REAL, gap, ir.Const(1.0))
    return is_met, gap


def require(
    cx: Context, node: ast.expr, evaluate: Callable[[ast.expr], Value], options: Mapping[str, Value]
) -> Value:
    if not cx.is_objective:
        cx.refuse("cd.require belongs in the objective, not in an operator")
    for name in options.keys() - {"name", "scale", "tol"}:
        cx.refuse(f"cd.require takes name, scale and tol, not {name!r}")
    weight, tol = _weight(cx, node, options), options.get("tol", NONE)

    def state(is_met: Expr, gap: Expr) -> None:
        call = ir.Op("require", REAL, ir.convert(is_met, Kind.REAL), gap, weight)
        cx.code.add(ir.Assign(None, call, is_pure=False))

    def state_truth(value: Value) -> None:
        is_met = cx.code.let(operators.truth(cx, value))
        state(is_met, ir.convert(ir.negate(is_met), Kind.REAL))

    def state_comparison(name: str, left: Value, right: Value) -> None:
        if name in ("<", "<=", ">", ">=", "==") and is_number(left) and is_number(right):
            state(*_shortfall(cx, name, left, right, tol))
        else:
            state_truth(operators.compare(cx, name, left, right))

    def for_elements(visit: Callable[..., None], *values: Value) -> None:
        if not any(map(is_ndarray, values)):
            return visit(*values)
        shape = arrays.broadcast_shapes(cx, *(arrays.ndarray(cx, value).shape for value in values))
        sides = [arrays.broadcast_to(cx, value, shape) for value in values]

        def visit_index(index: Index) -> None:
            visit(*(side(index) for side in sides))

        storage.each_index(cx, shape, visit_index)

    def state_all(value: Value) -> None:
        if isinstance(value, Stream) or issubclass(python_type(value), list | tuple | Iterator):
            iteration.each(cx, value, state_all)
        else:
            for_elements(state_truth, value)

    if not isinstance(node, ast.Compare):
        state_all(evaluate(node))
        return NONE
    sides = [evaluate(side) for side in (node.left, *node.comparators)]
    for operator, left, right in zip(node.ops, sides, sides[1:], strict=False):
        name = operators.SYMBOLS[type(operator)]
        if name in ir.COMPARISONS:
            for_elements(lambda a, b, name=name: state_comparison(name, a, b), left, right)
        else:
            state_comparison(name, left, right)
    return NONE

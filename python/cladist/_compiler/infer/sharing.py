"""Loops whose turns a work group shares out. Each item accumulates, and the group then folds."""

import ast
from collections.abc import Callable

import numpy as np

from cladist._compiler import ir
from cladist._compiler.flow import bound, own_nodes, read
from cladist._compiler.infer import arrays, operators, scalars, storage
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.expressions import Expressions
from cladist._compiler.infer.lazy import eager, lazy
from cladist._compiler.infer.values import (
    Array,
    Host,
    Index,
    Value,
    is_ndarray,
    is_number,
    python_type,
)
from cladist._compiler.ir import Kind, Sharing
from cladist._native import lib

_EXTREMES = [(min, "min"), (np.minimum, "min"), (max, "max"), (np.maximum, "max")]


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _base(target: ast.expr) -> ast.expr:
    return _base(target.value) if isinstance(target, ast.Subscript) else target


def _update(scope: Expressions, node: ast.AST) -> tuple[ast.expr, str, list[ast.expr]] | None:
    """Match a statement that accumulates: return its variable, its fold and its other operands."""
    match node:
        case ast.AugAssign(op=ast.Add() | ast.Sub(), target=target):
            subscripts = [
                part.slice for part in ast.walk(target) if isinstance(part, ast.Subscript)
            ]
            return _base(target), "sum", [node.value, *subscripts]
        case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
            rest = []
            while isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add | ast.Sub):
                is_right = _is_name(value.right, name) and isinstance(value.op, ast.Add)
                rest.append(value.left if is_right else value.right)
                value = value.right if is_right else value.left
            if _is_name(value, name):
                return target, "sum", rest
            if isinstance(value, ast.Call) and not (rest or value.keywords):
                others = [arg for arg in value.args if not _is_name(arg, name)]
                if 0 < len(others) < len(value.args) and not read(value.func) & set(
                    scope.frame.locals
                ):
                    function = getattr(scope.value(value.func), "value", None)
                    for known, fold in _EXTREMES:
                        if function is known:
                            return target, fold, others
    return None


def _leaves_early(body: list[ast.stmt], is_nested: bool = False) -> bool:
    for node in body:
        if isinstance(node, ast.Return) or (isinstance(node, ast.Break) and not is_nested):
            return True
        if isinstance(node, ast.If | ast.For | ast.While):
            if _leaves_early(node.body, is_nested or not isinstance(node, ast.If)):
                return True
            if _leaves_early(node.orelse, is_nested):
                return True
    return False


def _accumulators(scope: Expressions, node: ast.For) -> dict[str, str] | str:
    """Return the fold of each name that the loop accumulates into, or why it cannot be shared."""
    if _leaves_early(node.body) or scope.frame.flow.is_generator:
        return "its body cannot break, return or yield"
    live = scope.frame.flow.live_at_head(node) & scope.frame.names.keys()
    folds: dict[str, set[str]] = {}
    otherwise_used = set(bound(node.target))
    pending: list[ast.stmt] = list(node.body)
    while pending:
        statement = pending.pop()
        update = _update(scope, statement)
        if update is not None and isinstance(update[0], ast.Name):
            folds.setdefault(update[0].id, set()).add(update[1])
            otherwise_used.update(*map(read, update[2]))
        elif isinstance(statement, ast.If | ast.For | ast.While):
            pending += statement.body + statement.orelse
            for head in ast.iter_child_nodes(statement):
                otherwise_used |= read(head) | bound(head) if isinstance(head, ast.expr) else set()
        else:
            otherwise_used |= read(statement) | bound(statement)
    changed = (bound(node.target, *node.body) & scope.frame.flow.live_at_head(node)) | (
        folds.keys() & live
    )
    for name in sorted(changed):
        if (
            name in otherwise_used | scope.frame.flow.captured
            or len(folds[name]) > 1
            or name not in live
        ):
            return f"its body can only accumulate into {name!r}, with +=, -=, min or max"
    return {name: folds[name].pop() for name in sorted(changed)}


def _fold(cx: Context, fold: str, mine: Value) -> Value:
    """Combine what each item of the group holds."""
    if not is_number(mine):
        array = arrays.ndarray(cx, mine)
        return eager(cx, array.shape, lambda index: _fold(cx, fold, array.get(index)))
    held = scalars.number(cx, mine)
    expr = held.expr
    if expr.kind is Kind.BOOL:
        # For NumPy's bools a sum is an "or", like their maximum.
        fold, expr = "max" if fold == "sum" else fold, ir.convert(expr, Kind.INT)
    type = expr.type
    if fold == "sum" and expr.kind is Kind.INT:
        type = ir.integer(
            *(end * lib.CLD_MAX_GROUP_ITEMS for end in (min(expr.low, 0), max(expr.high, 0)))
        )
        if type.low == ir.INT_MIN or type.high == ir.INT_MAX:
            # The sum as a float says whether the exact one will fit.
            rough = cx.code.snapshot(ir.Op("group sum", ir.REAL, ir.convert(expr, Kind.REAL)))
            fits = ir.compare("<", ir.Op("fabs", ir.REAL, rough), ir.Const(2.0**63))
            cx.check(fits, OverflowError, scalars.TOO_LARGE)
    folded = cx.code.snapshot(ir.Op(f"group {fold}", type, expr))
    return cx.wrap(ir.convert(folded, held.expr.kind), held.is_numpy)


def _zeros_like(cx: Context, value: Value) -> Value:
    if is_number(value):
        kind = scalars.number(cx, value).expr.kind
        return Host(0.0 if kind is Kind.REAL else 0)
    array = arrays.ndarray(cx, value)
    kind = arrays.kind_of(cx, array) or Kind.INT
    if is_ndarray(value):
        return lazy(cx, array.shape, lambda _: scalars.zero(kind))
    if array.rank > 1:
        cx.refuse("cd.prange cannot accumulate into a list of lists: use a NumPy array")
    return lazy(cx, array.shape, lambda _: Host(0), list)


def _add_into(cx: Context, total: Value, part: Value) -> None:
    target, source = arrays.sequence(cx, total), arrays.sequence(cx, part)

    def add(index: Index) -> None:
        assert target.put is not None
        target.put(index, operators.binary(cx, "+", target.get(index), source.get(index)))

    storage.each_index(cx, target.shape, add)


def share(
    scope: Expressions, node: ast.For, wanted: Sharing, lower: Callable[[Sharing], None]
) -> None:
    """Lower a loop, shared out if that is `wanted` and its body allows it."""
    cx, names = scope.cx, scope.frame.names
    if not wanted or cx.shared_from is not None or not cx.is_objective:
        return lower(Sharing.NEVER)
    folds = _accumulators(scope, node)
    if isinstance(folds, str):
        if not cx.is_trusted:
            cx.refuse(f"the turns of cd.prange run side by side, so {folds}: else use range")
        return lower(Sharing.NEVER)

    rebound = bound(*(n for n in own_nodes(node.body) if isinstance(n, ast.Assign)))
    totals = {name: scalars.solid(cx, names[name]) for name, fold in folds.items() if fold == "sum"}
    whole = bound(*node.body)
    for name, total in totals.items():
        is_list = issubclass(python_type(total), list) and name not in whole
        if not (is_number(total) or is_ndarray(total) or is_list):
            if cx.is_trusted:
                return lower(Sharing.NEVER)
            cx.refuse(f"cd.prange only adds to numbers and to elements, not to {name!r}: use range")
    cx.shared_from = cx.hazards.count
    try:
        names.update({name: _zeros_like(cx, total) for name, total in totals.items()})
        cx.hazards.unfinished = {t.memory for t in totals.values() if isinstance(t, Array)}
        lower(wanted)
    finally:
        cx.shared_from, cx.hazards.unfinished = None, set()
    for name, fold in folds.items():
        names[name] = _fold(cx, fold, scalars.solid(cx, names[name]))
    for name, total in totals.items():
        if is_number(total) or name in rebound:
            names[name] = operators.binary(cx, "+", total, names[name])
        else:
            _add_into(cx, total, names[name])
            names[name] = total

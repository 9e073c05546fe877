"""Interprets expressions."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cladist import _markers
from cladist._compiler import ir
from cladist._compiler.flow import Definition, bound
from cladist._compiler.infer import (
    arrays,
    attributes,
    constraints,
    host,
    indexing,
    iteration,
    operators,
    scalars,
    storage,
    tensors,
)
from cladist._compiler.infer.branches import choose, when
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.frames import Closure, Frame, is_library
from cladist._compiler.infer.values import (
    NONE,
    Array,
    Host,
    Items,
    Number,
    Pick,
    Slice,
    Stream,
    Table,
    Value,
)
from cladist._compiler.where import ON_THE_HOST, Where

Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp

# These only loop over a list that is written in the call, so it need not be made.
_CONSUMERS = sum, min, max
# What the library raises when it is given something that it has no case for.
_MISUSE = TypeError, ValueError, AttributeError, LookupError, ArithmeticError, AssertionError


def _format(value: Any, conversion: int, spec: str) -> str:
    return format({114: repr, 115: str, 97: ascii}.get(conversion, lambda same: same)(value), spec)


def _join(*parts: str) -> str:
    return "".join(parts)


class Expressions:
    def __init__(self, cx: Context, frame: Frame) -> None:
        self.cx = cx
        self.frame = frame
        self._is_library = is_library(frame.function)

    def visit(self, node: ast.expr | ast.stmt) -> Any:
        cx = self.cx
        outer = cx.node, cx.where, cx.is_trusted
        cx.node, cx.is_trusted = node, self._is_library
        if not self._is_library:
            cx.where = Where(
                self.frame.function.__code__.co_filename, node.lineno, self.frame.caller
            )
        elif self.frame.caller is not None:
            cx.where = self.frame.caller
        try:
            found: Any = getattr(self, f"_{type(node).__name__}", self._unsupported)(node)
            return tensors.opened(cx, found)
        except _MISUSE as error:
            advice = f"check that it runs in plain Python, write it more simply, {ON_THE_HOST}"
            raise cx.where.error(f"this cannot be compiled ({error!r}): {advice}") from error
        finally:
            cx.node, cx.where, cx.is_trusted = outer

    def value(self, node: ast.expr | None) -> Value:
        return NONE if node is None else self.visit(node)

    def _unsupported(self, node: ast.AST) -> None:
        advice = {
            ast.Try: "test the condition with if",
            ast.Match: "write if and elif",
            ast.Global: "an objective cannot keep state between calls, so return the value",
            ast.Nonlocal: "return the value",
            ast.ClassDef: "define the class outside the function",
        }.get(type(node), "move it out of the function")
        word = ast.unparse(node).split()[0].rstrip(":")
        self.cx.refuse(f"{word!r} is not supported on a device: {advice}, {ON_THE_HOST}")

    def bind(self, target: ast.expr, value: Value) -> None:
        cx = self.cx
        match target:
            case ast.Name(id=name):
                self._name_after(value, name)
                self.frame.names[name] = value
            case ast.Subscript():
                indexing.put(cx, self.value(target.value), self.value(target.slice), value)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                stars = [at for at, part in enumerate(parts) if isinstance(part, ast.Starred)]
                items = list(iteration.unpack(cx, value, None if stars else len(parts)))
                for at in stars:
                    end = len(items) - (len(parts) - at - 1)
                    if end < at:
                        cx.refuse(f"there are only {len(items)} values to unpack")
                    items[at:end] = [storage.new_list(cx, items[at:end])]
                for part, item in zip(parts, items, strict=True):
                    self.bind(part.value if isinstance(part, ast.Starred) else part, item)
            case _:
                cx.refuse("an attribute cannot be assigned on a device: use a variable")

    def _name_after(self, value: Value, name: str) -> None:
        """Carry the user's name over into the C."""
        if isinstance(value, Array) and value.label is not None:
            value.label(name)
        var = (
            value.expr
            if isinstance(value, Number)
            else value.index
            if isinstance(value, Pick)
            else None
        )
        while isinstance(var, ir.Op) and var.name == "narrow":
            var = var.args[0]
        if isinstance(var, ir.Var) and not var.is_users and not (self._is_library and var.name):
            var.name, var.is_users = name, not self._is_library

    def branch(
        self,
        test: Value,
        if_true: Callable[[], Value],
        if_false: Callable[[], Value],
        live: frozenset[str] | None = None,
    ) -> Value:
        """Lower an `if`. A host flag stays data, unless the way it does not go cannot compile."""
        cx = self.cx
        if not isinstance(test, Host) or test.is_fixed:
            return choose(cx, operators.truth(cx, test), if_true, if_false, self.frame.names, live)
        site, errors = cx.site("flag"), len(cx.errors)
        condition = operators.truth(cx, replace(test, is_fixed=site.is_marked, uploaded=None))
        try:
            return choose(cx, condition, if_true, if_false, self.frame.names, live)
        finally:
            if len(cx.errors) > errors:
                cx.mark(site)

    def _Constant(self, node: ast.Constant) -> Value:
        return Host(node.value)

    def _Name(self, node: ast.Name) -> Value:
        return self.frame.look_up(self.cx, node.id)

    def _NamedExpr(self, node: ast.NamedExpr) -> Value:
        value = self.value(node.value)
        if node.target.id not in self.frame.locals:
            self.cx.refuse("this := cannot bind a name outside its scope: write a loop")
        self.bind(node.target, value)
        return value

    def _Attribute(self, node: ast.Attribute) -> Value:
        name, scopes = node.attr, self.frame.function.__qualname__.split(".")
        if name.startswith("__") and not name.endswith("__") and len(scopes) > 1:
            name = f"_{scopes[-2].lstrip('_')}{name}"  # as Python mangles a private name
        return attributes.get(self.cx, self.value(node.value), name)

    def _Subscript(self, node: ast.Subscript) -> Value:
        return indexing.get(self.cx, self.value(node.value), self.value(node.slice))

    def _Slice(self, node: ast.Slice) -> Value:
        return Slice(self.value(node.lower), self.value(node.upper), self.value(node.step))

    def _spread(self, nodes: Sequence[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += iteration.unpack(self.cx, self.value(node.value))
            else:
                values.append(self.value(node))
        return values

    def _Tuple(self, node: ast.Tuple) -> Value:
        return Items(tuple(self._spread(node.elts)))

    def _List(self, node: ast.List) -> Value:
        if not any(isinstance(part, ast.Starred) for part in node.elts):
            return storage.new_list(self.cx, self._spread(node.elts))
        made = storage.new_list(self.cx, [])
        for part in node.elts:
            if isinstance(part, ast.Starred):
                more = self.cx.call(list, self.value(part.value))
            else:
                more = Items((self.value(part),), list)
            made = operators.binary(self.cx, "+", made, more)
        return made

    def _Set(self, node: ast.Set) -> Value:
        return self.cx.call(set, Items(tuple(self._spread(node.elts))))

    def _table(self, pairs: Sequence[tuple[Value, Value]]) -> Table:
        merged = {host.constant(self.cx, key, "a new dict's key"): value for key, value in pairs}
        return Table(tuple(merged), storage.new_list(self.cx, list(merged.values())))

    def _entries(self, value: Value) -> list[tuple[Value, Value]]:
        keys = value.keys if isinstance(value, Table) else host.constant(self.cx, value, "a dict")
        return [(Host(key), indexing.get(self.cx, value, Host(key))) for key in keys]

    def _Dict(self, node: ast.Dict) -> Value:
        pairs: list[tuple[Value, Value]] = []
        for key, value in zip(node.keys, node.values, strict=True):
            pairs += (
                [(self.value(key), self.value(value))] if key else self._entries(self.value(value))
            )
        return self._table(pairs)

    def _JoinedStr(self, node: ast.JoinedStr) -> Value:
        return self._text(_join, *map(self.value, node.values))

    def _FormattedValue(self, node: ast.FormattedValue) -> Value:
        spec = self.value(node.format_spec) if node.format_spec else Host("")
        return self._text(_format, self.value(node.value), Host(node.conversion), spec)

    def _text(self, function: Callable[..., str], *parts: Value) -> Value:
        made = host.apply(self.cx, function, parts)
        return made or self.cx.refuse(
            "text cannot be made from a candidate's numbers: leave them out"
        )

    def _BinOp(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        return operators.binary(self.cx, operators.SYMBOLS[type(node.op)], left, right)

    def _UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return operators.negation(self.cx, self.value(node.operand))
        return operators.unary(self.cx, operators.SYMBOLS[type(node.op)], self.value(node.operand))

    def _short_circuit(self, first: Value, rest: Callable[[], Value], is_and: bool) -> Value:
        cx = self.cx
        second: list[Value] = []

        def go_on() -> Value:
            second.append(rest())
            return second[0]

        def stop() -> Value:
            if isinstance(first, Number) and first.expr.kind is ir.Kind.BOOL:
                return cx.wrap(ir.Const(not is_and), first.is_numpy)
            return first if is_and else scalars.solid(cx, first)

        result = self.branch(first, go_on, stop) if is_and else self.branch(first, stop, go_on)
        parts = [part.expr for part in (first, *second, result) if isinstance(part, Number)]
        if len(parts) == 3 and all(part.kind is ir.Kind.BOOL for part in parts):
            if isinstance(parts[2], ir.Var) and parts[2] not in parts[:2]:
                parts[2].meaning = ir.Op("&&" if is_and else "||", ir.BOOL, *parts[:2])
        return result

    def _BoolOp(self, node: ast.BoolOp, as_test: bool = False) -> Value:
        evaluate = self.test if as_test else self.value

        def from_(at: int) -> Value:
            first = evaluate(node.values[at])
            if at == len(node.values) - 1:
                return first
            return self._short_circuit(first, lambda: from_(at + 1), isinstance(node.op, ast.And))

        return from_(0)

    def test(self, node: ast.expr) -> Value:
        """Evaluate for truth alone, so that `and` and `or` may mix types."""
        value = self._BoolOp(node, True) if isinstance(node, ast.BoolOp) else self.value(node)
        if isinstance(value, Host):
            is_known = value.is_fixed or value.example is None or callable(value.example)
            return host.apply(self.cx, bool, [value], is_shape=is_known) or value
        return self.cx.wrap(operators.truth(self.cx, value))

    def _Compare(self, node: ast.Compare) -> Value:
        def from_(at: int, left: Value) -> Value:
            right = self.value(node.comparators[at])
            first = operators.compare(self.cx, operators.SYMBOLS[type(node.ops[at])], left, right)
            if at == len(node.ops) - 1:
                return first
            return self._short_circuit(first, lambda: from_(at + 1, right), is_and=True)

        return from_(0, self.value(node.left))

    def _IfExp(self, node: ast.IfExp) -> Value:
        return self.branch(
            self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse)
        )

    def _Lambda(self, node: Definition) -> Value:
        spec = node.args
        named = (spec.posonlyargs + spec.args)[::-1]
        pairs = [
            *zip(named, spec.defaults[::-1], strict=False),
            *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        ]
        defaults = {arg.arg: self.value(default) for arg, default in pairs if default}
        return Closure(self.frame.flow.nested(node), self.frame.function, defaults, self.frame)

    def _Yield(self, node: ast.Yield) -> Value:
        assert self.frame.give is not None
        self.frame.give(self.value(node.value))
        return NONE

    def _YieldFrom(self, node: ast.YieldFrom) -> Value:
        assert self.frame.give is not None
        iteration.each(self.cx, self.value(node.value), self.frame.give)
        return NONE

    def _Call(self, node: ast.Call) -> Value:
        cx = self.cx
        function = self.value(node.func)
        target = function.example if isinstance(function, Host) else None
        if target is _markers.require and len(node.args) == 1:
            options = {k.arg: self.value(k.value) for k in node.keywords if k.arg}
            return constraints.require(cx, node.args[0], self.value, options)
        only = node.args[0] if len(node.args) == 1 else None
        if isinstance(only, ast.ListComp) and any(target is known for known in _CONSUMERS):
            args = [self._GeneratorExp(only)]
        else:
            args = self._spread(node.args)
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            if keyword.arg is not None:
                keywords[keyword.arg] = value
            else:
                keywords |= {
                    host.constant(cx, key, "a keyword"): v for key, v in self._entries(value)
                }
        return cx.unit.invoke(cx, function, args, keywords)

    def _comprehend(
        self,
        node: Comprehension,
        first: Value,
        take: Callable[["Expressions"], object],
        sharing: ir.Sharing = ir.Sharing.NEVER,
    ) -> None:
        cx = self.cx
        inner = self._scope_of(node)

        def loop(depth: int, items: Value) -> None:
            clause = node.generators[depth]

            def go_on(passed: int) -> None:
                if passed < len(clause.ifs):
                    holds = operators.truth(cx, inner.test(clause.ifs[passed]))
                    when(cx, holds, lambda: go_on(passed + 1))
                elif depth + 1 < len(node.generators):
                    loop(depth + 1, inner.value(node.generators[depth + 1].iter))
                else:
                    take(inner)

            def turn(item: Value) -> None:
                inner.bind(clause.target, item)
                go_on(0)

            iteration.each(cx, items, turn, ir.Sharing.NEVER if depth else sharing)

        loop(0, first)

    def _scope_of(self, node: Comprehension) -> "Expressions":
        return Expressions(self.cx, self.frame.child(bound(*(c.target for c in node.generators))))

    def _GeneratorExp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Value:
        first = self.value(node.generators[0].iter)
        where = self.cx.where

        def produce(body: iteration.Body, sharing: ir.Sharing) -> None:
            with self.cx.within(self.cx.site("generator")):
                self.cx.where = where
                self._comprehend(node, first, lambda inner: body(inner.value(node.elt)), sharing)

        return Stream(produce, iteration.sharing_of(first), self.cx.loops)

    def _SetComp(self, node: ast.SetComp) -> Value:
        return self.cx.call(set, self._GeneratorExp(node))

    def _ListComp(self, node: ast.ListComp) -> Value:
        cx = self.cx
        firsts = scalars.solid(cx, self.value(node.generators[0].iter))
        clause = node.generators[0]
        is_plain = len(node.generators) == 1 and not clause.ifs and not isinstance(firsts, Stream)
        if is_plain and iteration.unrolled(firsts) is not None:
            items: list[Value] = []
            self._comprehend(node, firsts, lambda inner: items.append(inner.value(node.elt)))
            return storage.new_list(cx, items)
        if not is_plain:
            grown = storage.blank(cx, (ir.ZERO,))
            self._comprehend(
                node, firsts, lambda inner: arrays.append(cx, grown, inner.value(node.elt))
            )
            return grown
        iteration.use_up(cx, firsts)
        source, inner = arrays.sequence(cx, firsts), self._scope_of(node)
        made = storage.blank(cx, source.shape[:1])
        assert made.put is not None
        with cx.count(source.shape[0]) as at:
            inner.bind(clause.target, arrays.row(source, at))
            made.put((at,), inner.value(node.elt))
        return made

    def _DictComp(self, node: ast.DictComp) -> Value:
        if len(node.generators) > 1 or node.generators[0].ifs:
            self.cx.refuse("a dict comprehension can have one plain for: use lists or arrays")
        pairs: list[tuple[Value, Value]] = []
        items = Items(tuple(iteration.unpack(self.cx, self.value(node.generators[0].iter))))
        inner = self._scope_of(node)
        for item in items.items:
            with self.cx.within(self.cx.site("turn")):
                inner.bind(node.generators[0].target, item)
                pairs.append((inner.value(node.key), inner.value(node.value)))
        return self._table(pairs)

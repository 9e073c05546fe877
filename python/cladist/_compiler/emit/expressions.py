"""Prints expressions. An integer is an `int` where its range allows: GPUs are slow at `long`."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cladist._compiler import ir
from cladist._compiler.emit.lanes import VECTOR_FORMS, Lanes, is_called_by_lane
from cladist._compiler.emit.speculation import QUICK
from cladist._compiler.ir import Expr, Kind

CONDITIONAL, UNARY, ATOM = 1, 12, 13
_PRECEDENCE = {
    "||": 2, "&&": 3, "|": 4, "^": 5, "&": 6, "==": 7, "!=": 7, "<": 8, "<=": 8, ">": 8, ">=": 8,
    "<<": 9, ">>": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11,
}  # fmt: skip
_SIGNS = {"neg": "-", "!": "!", "~": "~"}
_DRAWS = {"uniform": "cld_real", "normal": "cld_real", "below": "int", "below64": "long"}


class Text(NamedTuple):
    code: str
    precedence: int
    type: str

    def within(self, precedence: int) -> str:
        return self.code if self.precedence >= precedence else f"({self.code})"

    def cast(self, type: str) -> "Text":
        return self if self.type == type else Text(f"({type}){self.within(UNARY)}", UNARY, type)


def c_type(type: ir.Type) -> str:
    whole = "int" if type.is_narrow else "long"
    return {Kind.BOOL: "bool", Kind.INT: whole, Kind.REAL: "cld_real"}[type.kind]


def lane_type(type: ir.Type) -> str:
    return "cld_vreal" if type.kind is Kind.REAL else "cld_vwhole"


def _constant(expr: ir.Const, real_suffix: str) -> Text:
    value, type = expr.value, c_type(expr.type)
    if expr.kind is Kind.BOOL:
        code = str(value).lower()
    elif expr.kind is Kind.INT:
        extremes = {ir.INT_MIN: "LONG_MIN", ir.INT_MAX: "LONG_MAX", -(2**31): "INT_MIN"}
        code = extremes.get(value, f"{value}L" if type == "long" else str(value))
    elif math.isfinite(value):
        code = repr(value) + real_suffix
    else:
        code = "(cld_real)" + ("NAN" if math.isnan(value) else "-" * (value < 0) + "INFINITY")
    return Text(code, UNARY if code[0] in "-(" else ATOM, type)


def _call(function: str, type: str, *args: Text | str) -> Text:
    return Text(
        f"{function}({', '.join(a if isinstance(a, str) else a.code for a in args)})", ATOM, type
    )


class Printer:
    """With `lanes`, what differs between candidates is a vector."""

    def __init__(
        self, name_of: Callable[[ir.Var | ir.Buffer], str], lanes: Lanes | None, by_group: bool
    ) -> None:
        self._name_of = name_of
        self._lanes = lanes
        self._by_group = by_group
        # For float32 in a program that may also hold doubles.
        self.is_suffixed = False
        # Within a loop that speculation.py tries, the name of its flag.
        self.is_far = ""

    def varies(self, expr: Expr) -> bool:
        return self._lanes is not None and self._lanes.varies(expr)

    def _from_header(self, name: str) -> str:
        return f"cld_{name}" + "_f32" * self.is_suffixed

    def type_of(self, target: ir.Var | ir.Buffer) -> str:
        if isinstance(target, ir.Prepared):
            return self._from_header(f"{target.distribution}_dist")
        is_wide = self._lanes is not None and target in self._lanes.varying
        return lane_type(target.type) if is_wide else c_type(target.type)

    def wide(self, expr: Expr) -> Text:
        """Print as a vector. There, a true condition has all its bits set."""
        text = self.print(expr)
        if expr.kind is Kind.BOOL and not self.varies(expr):
            text = Text(f"{text.within(CONDITIONAL + 1)} ? -1 : 0", CONDITIONAL, "int")
        elif expr.kind is Kind.INT and text.type == "long":
            text = text.cast("int")
        return text.cast(lane_type(expr.type))

    def print(self, expr: Expr) -> Text:
        if isinstance(expr, ir.Const):
            return _constant(expr, "f" * self.is_suffixed)
        if isinstance(expr, ir.Var):
            return Text(self._name_of(expr), ATOM, self.type_of(expr))
        if isinstance(expr, ir.Load):
            return self._load(expr)
        assert isinstance(expr, ir.Op)
        if expr.name in ("narrow", "guarded"):
            return self.print(expr.args[0])
        if expr.name.startswith("group") and not self._by_group:
            return self.print(expr.args[0])
        if self.varies(expr):
            return self._wide_operation(expr)
        return self._operation(expr, [self.print(arg) for arg in expr.args])

    def element(self, buffer: ir.Buffer, index: tuple[Expr, ...]) -> str:
        return self._name_of(buffer) + "".join(f"[{self.print(at).code}]" for at in index)

    def _load(self, load: ir.Load) -> Text:
        text = Text(self.element(load.buffer, load.args), ATOM, self.type_of(load.buffer))
        if self._lanes is None or load.buffer.home is not ir.Home.GENE:
            return text
        if load.kind is Kind.REAL:
            return text._replace(type="cld_vreal")
        text = _call("cld_to_vwhole", "cld_vwhole", text)
        return (
            Text(f"{text.code} != 0", _PRECEDENCE["!="], text.type)
            if load.kind is Kind.BOOL
            else text
        )

    def _apply(self, name: str, type: str, args: list[Text]) -> Text:
        if name == "?":
            condition, a, b = (arg.within(CONDITIONAL + 1) for arg in args)
            return Text(f"{condition} ? {a} : {b}", CONDITIONAL, type)
        if name in _SIGNS:
            return Text(_SIGNS[name] + args[0].within(UNARY + (name == "neg")), UNARY, type)
        if name not in _PRECEDENCE:
            return _call(name.removeprefix("call "), type, *args)
        precedence = _PRECEDENCE[name]
        # Brackets that C does not need, where a reader would have to look the order up.
        least = {
            "||": 4,
            "|": UNARY,
            "^": UNARY,
            "&": UNARY,
            "<<": UNARY,
            ">>": UNARY,
            "==": 9,
            "!=": 9,
        }
        left = args[0].within(
            precedence if args[0].precedence == precedence < 4 else least.get(name, precedence)
        )
        return Text(
            f"{left} {name} {args[1].within(least.get(name, precedence + 1))}", precedence, type
        )

    def _distribution(self, op: ir.Op, args: list[Text]) -> Text:
        _, name, method = op.name.split()
        stream = ["env->rng"] * (method == "rvs")
        if isinstance(op.args[-1], ir.Prepared):
            function = self._from_header(f"{name}_dist_{method}")
            return _call(function, "cld_real", f"&{args[-1].code}", *stream, *args[:-1])
        return _call(self._from_header(f"{name}_{method}"), "cld_real", *stream, *args)

    def _operation(self, op: ir.Op, args: list[Text]) -> Text:
        name, type = op.name, c_type(op.type)
        family, _, member = name.partition(" ")
        if name in ("real", "int"):
            return (
                args[0]._replace(type="int")
                if args[0].type == "bool" and name == "int"
                else args[0].cast(type)
            )
        if family == "draw":
            return _call(f"cld_rng_{member}", "", "env->rng", *args).cast(_DRAWS[member])
        if family == "distribution":
            return self._distribution(op, args)
        if family == "special":
            return _call(self._from_header(member.split()[1]), type, *args)
        if family == "group":
            suffix = "" if op.kind is Kind.REAL else "_long"
            return _call(f"cld_group_{member}{suffix}", "long" if suffix else type, "env", *args)
        if name == "require":
            return _call("py_require", "void", "env", *args)
        if self.is_far and name in QUICK:
            return _call(QUICK[name], type, *args, f"&{self.is_far}")
        if family == "call":
            if len(args) > 1 and not member.startswith("py_"):
                # Some compilers read a literal as a double, whatever cld_real is.
                args = [
                    a._replace(type="").cast(a.type) if isinstance(e, ir.Const) else a
                    for a, e in zip(args, op.args, strict=True)
                ]
            return self._apply(name, "long" if op.kind is Kind.INT else type, args)
        if op.kind is Kind.INT:
            numbers = slice(name == "?", None)
            fits = op.type.is_narrow and all(arg.type.is_narrow for arg in op.args)
            is_long = any(arg.type == "long" for arg in args[numbers])
            type = "int" if fits and (name in ("/", "%") or not is_long) else "long"
            if name in ("min", "max") or type == "int":
                args[numbers] = [arg.cast(type) for arg in args[numbers]]
            elif name in ("<<", ">>") or not is_long:
                args[numbers.start] = args[numbers.start].cast(type)
            if name == ">>" and op.args[1].high > 31:
                type, args[0] = "long", args[0].cast("long")
        return self._apply(name, type, args)

    def for_each_lane(self, place: str, op: Expr) -> str:
        """Print statements that call a scalar function. `place` is indexed by `py_lane`."""
        assert isinstance(op, ir.Op)
        vectors, args = "", []
        for at, arg in enumerate(op.args):
            text = self.print(arg)
            if isinstance(arg, ir.Prepared) and self.varies(arg):
                text = text._replace(code=f"{text.code}[py_lane]")
            elif self.varies(arg):
                vectors += f"const cld_real_lanes py_{at} = {{{text.code}}}; "
                text = Text(f"py_{at}.lane[py_lane]", ATOM, "cld_real")
            args.append(text)
        loop = "for (int py_lane = 0; py_lane < CLD_LANES; py_lane++)"
        return f"{vectors}{loop} {place} = {self._operation(op, args).code};"

    def _wide_operation(self, op: ir.Op) -> Text:
        name, type, first = op.name, lane_type(op.type), op.args[0]
        if name in VECTOR_FORMS:
            assert self._lanes is not None
            last = op.args[-1]
            rest = self._lanes.parameters[last] if isinstance(last, ir.Prepared) else op.args[1:]
            return _call(VECTOR_FORMS[name], type, *map(self.wide, (first, *rest)))
        if is_called_by_lane(op):
            calls = self.for_each_lane("py_each.lane[py_lane]", op)
            return Text(f"({{ cld_real_lanes py_each; {calls} py_each.all; }})", ATOM, type)
        if name in ("real", "int"):
            if first.kind is Kind.BOOL:
                sides = [Text(f"({type}){bit}", UNARY, type) for bit in "10"]
                return self._apply("?", type, [self.print(first), *sides])
            return _call(f"cld_to_{type.removeprefix('cld_')}", type, self.print(first))
        # C's operators spread a scalar of the lanes' own type by themselves.
        spreads = name in _PRECEDENCE and first.kind is Kind.REAL
        args = [self.print(arg) if spreads else self.wide(arg) for arg in op.args]
        if name in ir.COMPARISONS and first.kind is Kind.BOOL:  # In one lane, true is 1 or -1.
            args = [self._apply("!", type, [arg]) for arg in args]
        if name == "?" and not self.varies(first):
            args[0] = self.print(first)
        return self._apply(name, type, args)

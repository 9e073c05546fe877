"""Arithmetic on single numbers, with Python's meaning."""

import operator

from cladist._compiler import ir
from cladist._compiler.infer import data, host
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import (
    Array,
    Host,
    Invalid,
    Maybe,
    Number,
    Pick,
    Value,
    describe,
    is_none,
    is_number,
    scalar_type,
)
from cladist._compiler.ir import BOOL, INT_MAX, INT_MIN, REAL, Const, Expr, Kind

_LONGEST_PRODUCT = 16  # A power up to this is multiplied out.
_FITS = {"+": "py_sum_fits", "-": "py_difference_fits", "*": "py_product_fits"}
TOO_LARGE = "an integer passes 64 bits: compute with floats"


def solid(cx: Context, value: Value) -> Value:
    """Return a value for an operation that cannot take None."""
    if isinstance(value, Maybe):
        if is_none(value.absent):
            cx.check(value.is_present, TypeError, "this is None")
        else:
            cx.check(value.is_present, NameError, "a variable is read before it has a value")
        value = value.value
    if isinstance(value, Invalid):
        cx.refuse(value.message)
    return value


def is_numeric_pick(value: Value) -> bool:
    """Whether it is among objects that serve as numbers, as the members of an IntEnum do."""
    return isinstance(value, Pick) and all(isinstance(item, int | float) for item in value.objects)


def number(cx: Context, value: Value) -> Number:
    value = solid(cx, value)
    if isinstance(value, Number):
        return Number(cx.code.refine(value.expr), value.is_numpy)
    if isinstance(value, Host) and is_number(value):
        is_numpy = hasattr(value.example, "dtype")
        return Number(cx.code.refine(data.upload(cx, value)), is_numpy)
    if is_numeric_pick(value):
        return number(cx, host.apply(cx, operator.pos, [value]) or value)
    if isinstance(value, Host) and isinstance(value.example, complex):
        cx.refuse("complex numbers are not supported: keep the real and imaginary parts apart")
    advice = ": pick an element, or reduce it with sum()" if isinstance(value, Array) else ""
    cx.refuse(f"a number is needed here, not {describe(value)}{advice}")


def real(cx: Context, value: Value) -> Expr:
    if isinstance(value, Host) and is_number(value) and not isinstance(value.example, float):
        # Converted on the host, 2 and 2.5 give the same source.
        origin = cx.unit.trail.derive(value.origin, float)
        value = Host(float(value.example), value.name, value.is_fixed, origin=origin)
    return ir.convert(number(cx, value).expr, Kind.REAL)


def whole(cx: Context, value: Value, what: str) -> Expr:
    expr = number(cx, value).expr
    if expr.kind is Kind.REAL:
        cx.refuse(f"{what} must be an integer, but this can be a float: use int() or //")
    return ir.convert(expr, Kind.INT)


def size(cx: Context, value: Value, what: str) -> Expr:
    """Return an integer that fixes a shape, and so becomes source text if the host knows it."""
    return whole(cx, Host(value.value) if isinstance(value, Host) else value, what)


def truncate(cx: Context, expr: Expr) -> Expr:
    if expr.kind is not Kind.REAL:
        return ir.convert(expr, Kind.INT)
    expr = cx.code.let(expr)
    fits = ir.compare("<", ir.Op("fabs", REAL, expr), Const(2.0**63))
    cx.check(fits, ValueError, "a float that is NaN, infinite or beyond 64 bits has no integer")
    return ir.Op("int", ir.INT, expr)


def cast(cx: Context, value: Value, kind: Kind, is_numpy: bool) -> Value:
    if kind is Kind.REAL:
        return cx.wrap(real(cx, value), is_numpy)
    expr = number(cx, value).expr
    return cx.wrap(truncate(cx, expr) if kind is Kind.INT else ir.convert(expr, kind), is_numpy)


def promote(cx: Context, *values: Value, least: Kind = Kind.INT) -> tuple[list[Expr], bool]:
    """Bring numbers to one kind, and say whether the result is NumPy's."""
    solids = [solid(cx, value) for value in values]
    numbers = [number(cx, value) for value in solids]
    kind = max(least, *(each.expr.kind for each in numbers))
    is_numpy = any(each.is_numpy for each in numbers)
    if kind is Kind.REAL:
        return [real(cx, value) for value in solids], is_numpy
    return [ir.convert(each.expr, kind) for each in numbers], is_numpy


def _checked(cx: Context, name: str, a: Expr, b: Expr) -> Expr:
    low, high = ir.exact_range(name, a, b)
    if low < INT_MIN or high > INT_MAX:
        a, b = cx.code.let(a), cx.code.let(b)
        if name != "*" and isinstance(b, Const):
            step = b.value if name == "+" else -b.value
            fits = (
                ir.compare("<=", a, INT_MAX - step)
                if step > 0
                else ir.compare(">=", a, INT_MIN - step)
            )
        else:
            fits = ir.call(_FITS[name], BOOL, a, b)
        cx.check(fits, OverflowError, TOO_LARGE)
    return cx.code.let({"+": ir.add, "-": ir.sub, "*": ir.mul}[name](a, b))


def _divide(cx: Context, name: str, a: Expr, b: Expr) -> Expr:
    cx.check(ir.compare("!=", b, 0), ZeroDivisionError, "integer division by zero")
    a, b = cx.code.let(a), cx.code.refine(cx.code.let(b))
    is_minus_one = ir.compare("==", b, -1)
    if name == "//":
        overflows = ir.both(ir.compare("==", a, INT_MIN), is_minus_one)
        cx.check(ir.negate(overflows), OverflowError, TOO_LARGE)
    # A processor traps on the remainder of its least integer by -1.
    safe = ir.select(is_minus_one, ir.ONE, b) if a.low <= -(2**31) else b
    rest = cx.code.let(ir.remainder(a, safe))
    # C rounds towards zero, and Python downwards.
    differs = ir.select(ir.compare(">=", b, 0), ir.compare("<", rest, 0), ir.compare(">", rest, 0))
    if name == "//":
        return ir.quotient(a, b) - ir.convert(differs, Kind.INT)
    floored = ir.select(differs, rest + b, rest)
    return ir.narrow(floored, min(b.low + 1, 0), max(b.high - 1, 0))


def _multiplied_out(cx: Context, base: Expr, exponent: int) -> Expr:
    def times(a: Expr, b: Expr) -> Expr:
        return (
            cx.code.let(ir.Op("*", REAL, a, b)) if a.kind is Kind.REAL else _checked(cx, "*", a, b)
        )

    if exponent <= 1:
        return base if exponent else ir.convert(ir.ONE, base.kind)
    half = _multiplied_out(cx, base, exponent // 2)
    return times(times(half, half), base) if exponent % 2 else times(half, half)


def _power(cx: Context, base: Expr, exponent: Expr) -> Expr:
    base = cx.code.let(base)
    known = exponent.value if isinstance(exponent, Const) else None
    if base.kind is Kind.INT and exponent.low < 0:
        is_defined = ir.either(ir.compare("!=", base, 0), ir.compare(">=", exponent, 0))
        cx.check(is_defined, ZeroDivisionError, "0 is raised to a negative power")
        base, exponent = ir.convert(base, Kind.REAL), ir.convert(exponent, Kind.REAL)
    if known is not None and known in range(_LONGEST_PRODUCT + 1):
        return _multiplied_out(cx, base, int(known))
    if known is not None and known in (-1, -2):
        return ir.Op("/", REAL, Const(1.0), _multiplied_out(cx, base, -int(known)))
    if base.kind is Kind.REAL:
        return ir.call("sqrt", REAL, base) if known == 0.5 else ir.call("pow", REAL, base, exponent)
    reach = max(-base.low, base.high, 1) ** min(exponent.high, 64)
    if reach > INT_MAX:
        cx.check(ir.call("py_power_fits", BOOL, base, exponent), OverflowError, TOO_LARGE)
    return ir.call("py_power", ir.integer(-reach if base.low < 0 else 0, reach), base, exponent)


def _shift(cx: Context, name: str, a: Expr, count: Expr) -> Expr:
    cx.check(ir.compare(">=", count, 0), ValueError, "a shift count is negative")
    count = ir.narrow(count, 0, INT_MAX)
    if name == ">>":
        count = ir.least(count, Const(63))
        ends = [end >> by for end in (a.low, a.high) for by in (count.low, count.high)]
        return ir.make(">>", ir.integer(min(ends), max(ends)), a, count)
    cx.check(
        ir.either(ir.compare("<", count, 63), ir.compare("==", a, 0)), OverflowError, TOO_LARGE
    )
    count = ir.least(count, Const(62))
    return _checked(
        cx, "*", a, ir.make("<<", ir.integer(1 << count.low, 1 << count.high), ir.ONE, count)
    )


def _bitwise(name: str, a: Expr, b: Expr) -> Expr:
    if a.kind is Kind.BOOL:
        return (
            ir.compare("!=", a, b) if name == "^" else (ir.both if name == "&" else ir.either)(a, b)
        )
    reach = 1 << max(-a.low - 1, a.high, -b.low - 1, b.high).bit_length()
    masks = [side.high for side in (a, b) if side.low >= 0]
    if name == "&" and masks:
        return ir.make(name, ir.integer(0, min(masks)), a, b)
    return ir.make(name, ir.integer(0 if len(masks) == 2 else -reach, reach - 1), a, b)


def _real_operation(cx: Context, name: str, a: Expr, b: Expr) -> Expr:
    if name in ("&", "|", "^", "<<", ">>"):
        cx.refuse(f"{name} needs integers or bools, but an operand can be a float")
    if name in ("//", "%"):
        return ir.call("py_floor_divide" if name == "//" else "py_modulo", REAL, a, b)
    return ir.Op(name, REAL, a, b)


def binary(cx: Context, name: str, left: Value, right: Value) -> Value:
    (a, b), is_numpy = promote(cx, left, right, least=Kind.BOOL)
    if a.kind is Kind.BOOL and is_numpy:
        if name == "-":
            cx.refuse("NumPy does not subtract bools: convert one with astype(int), or use ^")
        name = {"+": "|", "*": "&"}.get(name, name)
    if a.kind is Kind.BOOL and name not in ("&", "|", "^"):
        a, b = ir.convert(a, Kind.INT), ir.convert(b, Kind.INT)

    if name == "**":
        if isinstance(right, Host) and b.kind is Kind.INT and right.value >= 0:
            b = ir.narrow(b, 0, INT_MAX)  # Its sign decides the result's type.
        result = _power(cx, a, b)
    elif a.kind is Kind.REAL:
        result = _real_operation(cx, name, a, b)
    elif name == "/":
        if not is_numpy:
            cx.check(ir.compare("!=", b, 0), ZeroDivisionError, "integer division by zero")
        result = ir.Op("/", REAL, real(cx, left), real(cx, right))
    elif name in ("+", "-", "*"):
        result = _checked(cx, name, a, b)
    elif name in ("//", "%"):
        result = _divide(cx, name, a, b)
    elif name in ("<<", ">>"):
        result = _shift(cx, name, a, b)
    else:
        result = _bitwise(name, a, b)
    return cx.wrap(result, is_numpy)


def unary(cx: Context, name: str, value: Value) -> Value:
    operand = number(cx, value)
    a = operand.expr
    if a.kind is Kind.BOOL and operand.is_numpy:
        if name == "-":
            cx.refuse("NumPy does not negate bools: convert with astype(int), or use ~")
        return cx.wrap(ir.negate(a) if name == "~" else a, True)
    if a.kind is Kind.REAL:
        if name == "~":
            cx.refuse("~ needs an integer or a bool, but this can be a float")
        result = a if name == "+" else ir.Op("neg" if name == "-" else "fabs", REAL, a)
        return cx.wrap(result, operand.is_numpy)
    a = ir.convert(a, Kind.INT)
    if name == "~":
        a = ir.make("~", ir.integer(~a.high, ~a.low), a)
    elif name == "-" or (name == "abs" and a.low < 0):
        cx.check(ir.compare("!=", a, INT_MIN), OverflowError, TOO_LARGE)
        opposite = ir.make("neg", ir.integer(-a.high, -a.low), a)
        a = opposite if name == "-" else ir.narrow(ir.most(a, opposite), 0, INT_MAX)
    return cx.wrap(a, operand.is_numpy)


def compare(cx: Context, name: str, left: Value, right: Value) -> Value:
    (a, b), is_numpy = promote(cx, left, right)
    return cx.wrap(ir.compare(name, a, b), is_numpy)


def extreme(cx: Context, name: str, left: Value, right: Value, spreads_nan: bool) -> Value:
    """Return the "min" or "max". Python's keeps its first argument when either is NaN."""
    (a, b), is_numpy = promote(cx, left, right, least=Kind.BOOL)
    if a.kind is Kind.INT:
        result = (ir.least if name == "min" else ir.most)(a, b)
    elif a.kind is Kind.BOOL:
        result = (ir.both if name == "min" else ir.either)(a, b)
    else:
        a, b = cx.code.let(a), cx.code.let(b)
        takes_second = ir.compare("<" if name == "min" else ">", b, a)
        if spreads_nan:
            takes_second = ir.either(takes_second, ir.compare("!=", b, b))
        result = ir.select(takes_second, b, a)
    return cx.wrap(result, is_numpy or spreads_nan)


def zero(kind: Kind) -> Host:
    return Host(scalar_type(kind, True)(0))

"""Functions of numbers: those of `math`, NumPy's ufuncs, and rounding."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, operators, scalars
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import Special, intrinsic, primitive, recipe
from cladist._compiler.infer.values import Value
from cladist._compiler.ir import BOOL, REAL, Kind

# OpenCL's function, and its names in `math` and in NumPy.
_REAL_FUNCTIONS = [
    *((name, name, name) for name in "sin cos tan sinh cosh tanh sqrt cbrt".split()),  # noqa: SIM905
    *((name, name, name) for name in "exp exp2 expm1 log2 log10 log1p copysign".split()),  # noqa: SIM905
    *((f"a{name}", f"a{name}", f"arc{name}") for name in "sin cos tan tan2 sinh cosh tanh".split()),  # noqa: SIM905
    ("log", None, "log"),
    ("fabs", "fabs", "fabs"),
    ("hypot", None, "hypot"),
    ("pow", "pow", "float_power"),
    ("fmod", "fmod", None),
    ("rint", None, "rint"),
    ("erf", "erf", None),
    ("erfc", "erfc", None),
    ("tgamma", "gamma", None),
    ("lgamma", "lgamma", None),
]
_BINARY = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "//": np.floor_divide,
    "%": np.remainder, "**": np.power, "<<": np.left_shift, ">>": np.right_shift,
    "&": np.bitwise_and, "|": np.bitwise_or, "^": np.bitwise_xor,
}  # fmt: skip
_UNARY = {"+": np.positive, "-": np.negative, "~": np.invert, "abs": np.absolute}
_COMPARISONS = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal,
    "!=": np.not_equal,
}  # fmt: skip


def _call(cx: Context, *args: Value, name: str, type: ir.Type = REAL) -> Value:
    return cx.wrap(ir.call(name, type, *(scalars.real(cx, arg) for arg in args)))


def _rounded(cx: Context, value: Value, name: str, to_int: bool) -> Value:
    if scalars.number(cx, value).expr.kind is not Kind.REAL:
        return scalars.cast(cx, value, Kind.INT, is_numpy=False)
    result = _call(cx, value, name=name)
    return scalars.cast(cx, result, Kind.INT, is_numpy=False) if to_int else result


def offer(function: Any, count: int, lower: Callable[..., Value]) -> None:
    """Register a function of `count` numbers, which broadcasts if it is NumPy's or SciPy's."""

    def call(cx: Context, *args: Value) -> Value:
        if len(args) != count:
            name = function.name if isinstance(function, Special) else function.__name__
            cx.refuse(f"{name}() takes {count} arguments here, not {len(args)}")
        if not isinstance(function, np.ufunc | Special):
            return lower(cx, *args)
        return arrays.elementwise(cx, partial(lower, cx), *args)

    intrinsic(function)(call)


def _operator(cx: Context, *args: Value, lower: Callable[..., Value], name: str) -> Value:
    return lower(cx, name, arrays.as_numpy_scalar(cx, args[0]), *args[1:])


def _offer_tables() -> None:
    for name, in_math, in_numpy in _REAL_FUNCTIONS:
        count = 2 if name in ("atan2", "copysign", "hypot", "pow", "fmod") else 1
        for module, alias in (math, in_math), (np, in_numpy):
            if alias is not None:
                offer(getattr(module, alias), count, partial(_call, name=name))
    for module in math, np:
        for name in "isnan", "isinf", "isfinite":
            offer(getattr(module, name), 1, partial(_call, name=name, type=BOOL))
        for name in "floor", "ceil", "trunc":
            offer(getattr(module, name), 1, partial(_rounded, name=name, to_int=module is math))
    tables = (
        (_BINARY, operators.binary),
        (_UNARY, operators.unary),
        (_COMPARISONS, operators.compare),
    )
    for table, lower in tables:
        for name, ufunc in table.items():
            offer(ufunc, ufunc.nin, partial(_operator, lower=lower, name=name))
    for name, ufunc in ("min", np.minimum), ("max", np.maximum):
        offer(ufunc, 2, lambda cx, a, b, name=name: scalars.extreme(cx, name, a, b, True))


_offer_tables()


def scalar_recipe(*functions: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Register a recipe on numbers as functions of `math` and as ufuncs."""

    def register(scalar: Callable[..., Any]) -> Callable[..., Any]:
        for function in functions:
            offer(function, scalar.__code__.co_argcount, lambda cx, *args: cx.call(scalar, *args))
        return recipe()(scalar)

    return register


@primitive
def each_element(cx: Context, function: Value, *values: Value) -> Value:
    return arrays.elementwise(cx, partial(cx.call, function), *values)


@primitive
def _decimal_round(cx: Context, value: Value, digits: Value) -> Value:
    return _call(cx, value, digits, name="py_round")


def _is_float(x: Any) -> Any:
    return isinstance(x, float)


@recipe(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    if not _is_float(number):
        if ndigits is None or ndigits >= 0:
            return +int(number)
        unit = int(10 ** max(-ndigits, 0))
        whole, rest = divmod(number, unit)
        return (whole + int(2 * rest > unit or (2 * rest == unit and whole % 2 == 1))) * unit
    if ndigits is None:
        return int(np.rint(number))
    if isinstance(number, np.floating):
        return np.round(number, ndigits)
    return _decimal_round(number, ndigits)


@recipe(np.round, np.around, np.ndarray.round)
def _np_round(a: Any, decimals: Any = 0) -> Any:
    if np.asarray(a).dtype.kind != "f":
        return each_element(lambda x: round(x, decimals), a)
    unit = 10.0 ** abs(decimals)
    return (
        np.rint(np.multiply(a, unit)) / unit
        if decimals >= 0
        else np.rint(np.divide(a, unit)) * unit
    )


@recipe(math.log)
def _log(x: Any, base: Any = None, /) -> Any:
    return float(np.log(x) if base is None else np.log(x) / np.log(base))


@recipe(math.hypot)
def _hypot(*sides: Any) -> Any:
    length = 0.0
    for at, side in enumerate(sides):
        length = float(np.hypot(length, side) if at else np.fabs(side))
    return length


@recipe(math.dist)
def _dist(p: Any, q: Any, /) -> Any:
    return math.sqrt(sum((float(a) - b) ** 2 for a, b in zip(p, q, strict=True)))


@recipe(math.fsum)
def _fsum(items: Any, /) -> Any:
    """Neumaier's compensated sum."""
    total = lost = 0.0
    for item in items:
        after = total + float(item)
        lost += (total - after) + item if abs(total) >= abs(item) else (item - after) + total
        total = after
    return float(total + lost if math.isfinite(total) else total)


@recipe(math.prod)
def _prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@recipe(math.isclose)
def _isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    gap = math.fabs(float(a) - b)
    return bool(a == b or (gap < math.inf and gap <= max(rel_tol * max(abs(a), abs(b)), abs_tol)))


@recipe(np.isclose)
def _np_isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    return each_element(
        lambda x, y: x == y or abs(float(x) - y) <= atol + rtol * abs(y) < math.inf, a, b
    )


@scalar_recipe(math.gcd, np.gcd)
def _gcd(a: Any, b: Any) -> Any:
    a, b = abs(a | 0), abs(b | 0)
    while b:
        a, b = b, a % b
    return a


@scalar_recipe(math.lcm, np.lcm)
def _lcm(a: Any, b: Any) -> Any:
    return abs(a // _gcd(a, b) * b) if a else 0


@scalar_recipe(math.comb)
def _comb(n: Any, k: Any) -> Any:
    if n < 0 or k < 0:
        raise ValueError("comb() takes no negative numbers")
    ways = int(k <= n)
    for i in range(1, min(k, n - k) + 1):
        # Dividing first keeps every step within the result.
        shared = _gcd(ways, i)
        ways = ways // shared * ((n - i + 1) // (i // shared))
    return int(ways)


@recipe(math.perm)
def _perm(n: Any, k: Any = None, /) -> Any:
    k = n if k is None else k
    if n < 0 or k < 0:
        raise ValueError("factorial() and perm() take no negative numbers")
    return math.prod(range(n - k + 1, n + 1)) if k <= n else 0


@scalar_recipe(math.factorial)
def _factorial(n: Any) -> Any:
    return _perm(n)


@scalar_recipe(math.isqrt)
def _isqrt(n: Any) -> Any:
    if n < 0:
        raise ValueError("isqrt() takes no negative number")
    root, lower = int(n), int(n // 2 + n % 2)
    while lower < root:
        root, lower = lower, int(lower + n // lower) // 2
    return root


@scalar_recipe(math.remainder)
def _remainder(x: Any, y: Any) -> Any:
    rest, size = math.fmod(x, y), math.fabs(y)
    is_odd = math.fabs(math.fmod(x, 2 * size)) >= size
    is_over = 2 * abs(rest) > size or (2 * abs(rest) == size and is_odd)
    return rest - math.copysign(size, rest) if is_over else rest


@scalar_recipe(math.ldexp, np.ldexp)
def _ldexp(x: Any, exponent: Any) -> Any:
    return float(x) * math.exp2(exponent // 2) * math.exp2(exponent - exponent // 2)


@scalar_recipe(math.modf)
def _modf(x: Any) -> Any:
    whole = float(np.trunc(float(x)))
    return math.copysign(0.0 if math.isinf(x) else x - whole, x), whole


@scalar_recipe(float.is_integer)
def _is_integer(x: Any) -> Any:
    return bool(x % 1 == 0)


@scalar_recipe(int.bit_count)
def _bit_count(n: Any) -> Any:
    return sum(abs(n) >> bit & 1 for bit in range(63))


@scalar_recipe(int.bit_length)
def _bit_length(n: Any) -> Any:
    return sum(abs(n) >> bit > 0 for bit in range(63))


@scalar_recipe(np.fmod)
def _fmod(a: Any, b: Any) -> Any:
    if _is_float(a) or _is_float(b):
        return math.fmod(a, b)
    return abs(a) % abs(b) * (-1 if a < 0 else 1)


@scalar_recipe(math.degrees, np.degrees, np.rad2deg)
def _degrees(x: Any) -> Any:
    return float(x) * (180 / math.pi)


@scalar_recipe(math.radians, np.radians, np.deg2rad)
def _radians(x: Any) -> Any:
    return float(x) * (math.pi / 180)


@scalar_recipe(np.square)
def _square(x: Any) -> Any:
    return x**2


@scalar_recipe(np.reciprocal)
def _reciprocal(x: Any) -> Any:
    return 1 / x if _is_float(x) else x * (abs(x) == 1)


@scalar_recipe(np.sign)
def _sign(x: Any) -> Any:
    return 1 if x > 0 else -1 if x < 0 else abs(x)


@scalar_recipe(np.signbit)
def _signbit(x: Any) -> Any:
    return math.copysign(1.0, x) < 0


@scalar_recipe(np.heaviside)
def _heaviside(x: Any, at_zero: Any) -> Any:
    return float(1 if x > 0 else 0 if x < 0 else at_zero if x == 0 else x)


@scalar_recipe(np.fmin)
def _fmin(a: Any, b: Any) -> Any:
    return b if b < a or a != a else a


@scalar_recipe(np.fmax)
def _fmax(a: Any, b: Any) -> Any:
    return b if b > a or a != a else a


@scalar_recipe(np.logaddexp)
def _logaddexp(a: Any, b: Any) -> Any:
    return a + math.log(2) if a == b else np.maximum(a, b) + math.log1p(math.exp(-abs(a - b)))


@scalar_recipe(np.logical_not)
def _not(a: Any) -> Any:
    return not a


@scalar_recipe(np.logical_and)
def _and(a: Any, b: Any) -> Any:
    return bool(a) & bool(b)


@scalar_recipe(np.logical_or)
def _or(a: Any, b: Any) -> Any:
    return bool(a) | bool(b)


@scalar_recipe(np.logical_xor)
def _xor(a: Any, b: Any) -> Any:
    return bool(a) != bool(b)


@recipe(np.sinc)
def _sinc(x: Any) -> Any:
    return each_element(lambda v: math.sin(math.pi * v) / (math.pi * v) if v else 1.0, x)


@recipe(np.nan_to_num)
def _nan_to_num(x: Any, *, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    largest = np.finfo(float).max
    high, low = largest if posinf is None else posinf, -largest if neginf is None else neginf
    return each_element(
        lambda v: nan if v != v else (high if v > 0 else low) if math.isinf(v) else v, x
    )


@recipe(np.clip, np.ndarray.clip)
def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    a = np.array(a) if low is None else np.maximum(a, low)
    return a if high is None else np.minimum(a, high)


@intrinsic(np.where)
def _where(cx: Context, condition: Value, *sides: Value) -> Value:
    if len(sides) != 2:
        return cx.call(np.nonzero, condition, *sides)

    def select(holds: Value, a: Value, b: Value) -> Value:
        (x, y), _ = scalars.promote(cx, a, b, least=Kind.BOOL)
        return cx.wrap(ir.select(operators.truth(cx, holds), x, y))

    return arrays.elementwise(cx, select, condition, *sides)

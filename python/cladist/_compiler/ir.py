"""What inference hands to emission: typed scalar expressions in structured statements.

Every integer expression knows its range. The constructors fold what the ranges decide, and that is
how needless checks vanish. Their integer arithmetic is C's: whoever calls them rules out overflow.
"""

import enum
import itertools
import operator
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from cladist._compiler.trail import Origin
from cladist._compiler.where import Where

INT_MIN, INT_MAX = -(2**63), 2**63 - 1


class Kind(enum.IntEnum):
    """In the order of promotion."""

    BOOL = 0
    INT = 1
    REAL = 2


class Type(NamedTuple):
    kind: Kind
    low: int = INT_MIN
    high: int = INT_MAX

    @property
    def is_narrow(self) -> bool:
        return self.low >= -(2**31) and self.high < 2**31

    def join(self, other: "Type") -> "Type":
        kind = max(self.kind, other.kind)
        return Type(kind, min(self.low, other.low), max(self.high, other.high))


BOOL = Type(Kind.BOOL, 0, 1)
INT = Type(Kind.INT)
INT32 = Type(Kind.INT, -(2**31), 2**31 - 1)
REAL = Type(Kind.REAL)


def integer(low: int, high: int) -> Type:
    low = min(max(low, INT_MIN), INT_MAX)
    return Type(Kind.INT, low, max(min(high, INT_MAX), low))


class Home(enum.Enum):
    LOCAL = enum.auto()
    DATA = enum.auto()
    GENE = enum.auto()


@dataclass(eq=False)
class Buffer:
    """A flat array, or with no size one number of the data or the candidate.

    Data has its `values`, unless it is a tensor. One of integers then has a bound on `magnitude`.
    """

    name: str
    type: Type
    size: int | None
    home: Home = Home.LOCAL
    values: NDArray[Any] | None = None
    magnitude: int | None = None
    origin: Origin | None = None  # of the values

    @property
    def is_member(self) -> bool:
        """Whether its name is C already, as in `c->x`."""
        return "->" in self.name and self.values is None and self.home is not Home.LOCAL

    @property
    def member(self) -> str:
        return self.name.partition("->")[2]


class Expr:
    __slots__ = ("args", "key", "type")

    type: Type
    args: tuple["Expr", ...]
    key: Hashable  # equal for expressions that compute the same

    @property
    def kind(self) -> Kind:
        return self.type.kind

    @property
    def low(self) -> int:
        return self.type.low

    @property
    def high(self) -> int:
        return self.type.high

    def __add__(self, other: "Expr | int") -> "Expr":
        return add(self, lift(other))

    def __sub__(self, other: "Expr | int") -> "Expr":
        return sub(self, lift(other))

    def __mul__(self, other: "Expr | int") -> "Expr":
        return mul(self, lift(other))

    def walk(self) -> Iterator["Expr"]:
        yield self
        for arg in self.args:
            yield from arg.walk()


class Const(Expr):
    __slots__ = ("value",)

    def __init__(self, value: bool | int | float) -> None:
        self.value: Any = value
        self.args = ()
        self.key = repr(value)
        if isinstance(value, float):
            self.type = REAL
        else:
            self.type = Type(Kind.BOOL if isinstance(value, bool) else Kind.INT, +value, +value)


class Var(Expr):
    """`meaning` is what a variable that is assigned once equals, for reasoning about it."""

    __slots__ = ("is_users", "meaning", "name", "serial")
    _serials = itertools.count()

    def __init__(self, type: Type, name: str = "", meaning: Expr | None = None) -> None:
        self.type = type
        self.args = ()
        self.key = self
        self.serial = next(self._serials)
        self.name = name
        self.is_users = False
        self.meaning = meaning


class Prepared(Var):
    """A distribution's object, which holds what follows from its parameters."""

    __slots__ = ("distribution",)

    def __init__(self, distribution: str) -> None:
        super().__init__(REAL, f"{distribution}_dist")
        self.distribution = distribution


class Op(Expr):
    __slots__ = ("name",)

    def __init__(self, name: str, type: Type, *args: Expr) -> None:
        self.name = name
        self.type = type
        self.args = args
        self.key = args[0].key if name == "narrow" else (name, *(arg.key for arg in args))


class Load(Expr):
    __slots__ = ("buffer",)

    def __init__(self, buffer: Buffer, *index: Expr) -> None:
        self.buffer = buffer
        self.type = buffer.type
        self.args = index
        self.key = (buffer, *(arg.key for arg in index))


ZERO, ONE, TRUE, FALSE = Const(0), Const(1), Const(True), Const(False)


def lift(value: Expr | int | float) -> Expr:
    return value if isinstance(value, Expr) else Const(value)


def make(name: str, type: Type, *args: Expr) -> Expr:
    if type.kind is not Kind.REAL and type.low == type.high:
        return Const(bool(type.low) if type.kind is Kind.BOOL else type.low)
    return Op(name, type, *args)


def call(function: str, type: Type, *args: Expr) -> Expr:
    return Op(f"call {function}", type, *args)


def special(header: str, function: str, *args: Expr) -> Expr:
    """Call a function from <cladist/math/special/>."""
    return Op(f"special {header} {function}", REAL, *args)


def distribution(name: str, method: str, *args: Expr) -> Expr:
    """The arguments are the point, if the method takes one, and the parameters or a `Prepared`."""
    return Op(f"distribution {name} {method}", REAL, *args)


AT_A_POINT = frozenset("pdf logpdf pmf logpmf cdf sf logcdf logsf ppf isf".split())  # noqa: SIM905


def is_draw(expr: Expr) -> bool:
    return isinstance(expr, Op) and (expr.name.startswith("draw ") or expr.name.endswith(" rvs"))


def meaning(expr: Expr) -> Expr:
    while True:
        if isinstance(expr, Var) and expr.meaning is not None:
            expr = expr.meaning
        elif isinstance(expr, Op) and expr.name == "narrow":
            expr = expr.args[0]
        else:
            return expr


def narrow(expr: Expr, low: int, high: int) -> Expr:
    """Record that an integer or a bool is known to lie within bounds."""
    low, high = max(low, expr.low), min(high, expr.high)
    if low > high or (low, high) == (expr.low, expr.high):
        return expr
    inner = expr.args[0] if isinstance(expr, Op) and expr.name == "narrow" else expr
    return make("narrow", Type(expr.kind, low, high), inner)


def convert(expr: Expr, kind: Kind) -> Expr:
    if expr.kind is kind:
        return expr
    if kind is Kind.BOOL:
        return compare("!=", expr, convert(ZERO, expr.kind))
    if isinstance(expr, Const):
        return Const(float(expr.value) if kind is Kind.REAL else int(expr.value))
    return Op(kind.name.lower(), REAL if kind is Kind.REAL else integer(expr.low, expr.high), expr)


def exact_range(name: str, a: Expr, b: Expr) -> tuple[int, int]:
    if name == "+":
        return a.low + b.low, a.high + b.high
    if name == "-":
        return a.low - b.high, a.high - b.low
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return max(min(corners), 0) if a.key == b.key else min(corners), max(corners)


def add(a: Expr, b: Expr) -> Expr:
    if isinstance(a, Const):
        a, b = b, a
    if isinstance(b, Const) and INT_MIN < b.value <= 0:
        return sub(a, Const(-b.value))
    return make("+", integer(*exact_range("+", a, b)), a, b)


def _terms(expr: Expr, factor: int, into: dict[Hashable, int], depth: int = 6) -> None:
    """Add an integer expression to a linear form, whose constant has the key None."""
    found = meaning(expr)
    name = found.name if isinstance(found, Op) and depth else ""
    if isinstance(found, Const):
        into[None] = into.get(None, 0) + factor * found.value
    elif name in ("+", "-"):
        _terms(found.args[0], factor, into, depth - 1)
        _terms(found.args[1], factor if name == "+" else -factor, into, depth - 1)
    elif name == "*" and isinstance(found.args[1], Const):
        _terms(found.args[0], factor * found.args[1].value, into, depth - 1)
    else:
        into[found.key] = into.get(found.key, 0) + factor


def sub(a: Expr, b: Expr) -> Expr:
    if isinstance(b, Const):
        return a if b.value == 0 else make("-", integer(*exact_range("-", a, b)), a, b)
    # So that a slice such as [3 * i : 3 * (i + 1)] has a known length.
    terms: dict[Hashable, int] = {}
    _terms(a, 1, terms)
    _terms(b, -1, terms)
    constant = terms.pop(None, 0)
    if not any(terms.values()) and INT_MIN <= constant <= INT_MAX:
        return Const(constant)
    return make("-", integer(*exact_range("-", a, b)), a, b)


def mul(a: Expr, b: Expr) -> Expr:
    if isinstance(a, Const):
        a, b = b, a
    if isinstance(b, Const) and b.value == 1:
        return a
    return make("*", integer(*exact_range("*", a, b)), a, b)


def quotient(a: Expr, b: Expr) -> Expr:
    """Divide, rounding towards zero."""
    if isinstance(b, Const) and b.value == 1:
        return a
    if a.low >= 0 and b.low >= 0:
        return make("/", integer(a.low // max(b.high, 1), a.high // max(b.low, 1)), a, b)
    size = max(-a.low, a.high) // max(b.low, 1)
    return make("/", integer(-size, size), a, b)


def remainder(a: Expr, b: Expr) -> Expr:
    """Return what `quotient` leaves, which has the sign of `a`."""
    if a.low >= 0 and a.high < b.low:
        return a
    size = max(-b.low, b.high, 1) - 1
    return make("%", integer(max(min(a.low, 0), -size), min(max(a.high, 0), size)), a, b)


COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def compare(name: str, a: Expr, b: Expr | int) -> Expr:
    b = lift(b)
    test = COMPARISONS[name]
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(test(a.value, b.value))
    if a.kind is not Kind.REAL:
        low, high = (0, 0) if a.key == b.key else (a.low - b.high, a.high - b.low)
        outcomes = {test(gap, 0) for gap in (low, high, min(max(0, low), high))}
        if len(outcomes) == 1:
            return Const(outcomes.pop())
    return Op(name, BOOL, a, b)


def negate(a: Expr) -> Expr:
    if isinstance(a, Const):
        return Const(not a.value)
    if isinstance(a, Op) and a.name == "!":
        return a.args[0]
    # NaN makes every ordering of reals false.
    if isinstance(a, Op) and a.name in OPPOSITES:
        if a.args[0].kind is not Kind.REAL or a.name in ("==", "!="):
            return Op(OPPOSITES[a.name], BOOL, *a.args)
    return Op("!", BOOL, a)


def both(a: Expr, b: Expr) -> Expr:
    for known, other in (a, b), (b, a):
        if isinstance(known, Const):
            return other if known.value else FALSE
    return Op("&&", BOOL, a, b)


def either(a: Expr, b: Expr) -> Expr:
    for known, other in (a, b), (b, a):
        if isinstance(known, Const):
            return TRUE if known.value else other
    return Op("||", BOOL, a, b)


def select(condition: Expr, a: Expr, b: Expr) -> Expr:
    type = a.type.join(b.type)
    a, b = convert(a, type.kind), convert(b, type.kind)
    if isinstance(condition, Const):
        return a if condition.value else b
    if type.kind is Kind.BOOL and isinstance(b, Const):
        return either(negate(condition), a) if b.value else both(condition, a)
    if type.kind is Kind.BOOL and isinstance(a, Const):
        return either(condition, b) if a.value else both(negate(condition), b)
    return make("?", type, condition, a, b)


def least(a: Expr, b: Expr) -> Expr:
    if a.high <= b.low or b.high <= a.low:
        return a if a.high <= b.low else b
    return make("min", integer(min(a.low, b.low), min(a.high, b.high)), a, b)


def most(a: Expr, b: Expr) -> Expr:
    if a.high <= b.low or b.high <= a.low:
        return b if a.high <= b.low else a
    return make("max", integer(max(a.low, b.low), max(a.high, b.high)), a, b)


class Stmt:
    pass


@dataclass(eq=False)
class Assign(Stmt):
    """Widens the value to the target's kind. Without a target, the value is a call to make."""

    target: Var | None
    value: Expr
    is_pure: bool = True


@dataclass(eq=False)
class Store(Stmt):
    buffer: Buffer
    index: tuple[Expr, ...]
    value: Expr


@dataclass(eq=False)
class If(Stmt):
    condition: Expr
    body: list[Stmt] = field(default_factory=list)
    otherwise: list[Stmt] = field(default_factory=list)


class Sharing(enum.IntEnum):
    """Whether a work group shares out a loop's turns."""

    NEVER = 0
    IF_USEFUL = 1
    ASKED = 2


@dataclass(eq=False)
class For(Stmt):
    counter: Var
    start: Expr
    stop: Expr
    step: int = 1
    sharing: Sharing = Sharing.NEVER
    body: list[Stmt] = field(default_factory=list)


@dataclass(eq=False)
class Forever(Stmt):
    body: list[Stmt] = field(default_factory=list)


@dataclass(eq=False)
class Block(Stmt):
    body: list[Stmt] = field(default_factory=list)


@dataclass(eq=False)
class Leave(Stmt):
    """Jumps to the end of an enclosing block."""

    block: Block


@dataclass(eq=False)
class Return(Stmt):
    values: tuple[Expr, ...]


class Cause(NamedTuple):
    exception: type[BaseException]
    message: str
    where: Where


@dataclass(eq=False)
class Fault(Stmt):
    """Ends the function, and the search."""

    cause: Cause


def bodies(statement: Stmt) -> list[list[Stmt]]:
    if isinstance(statement, If):
        return [statement.body, statement.otherwise]
    return [statement.body] if isinstance(statement, For | Forever | Block) else []


def operands(statement: Stmt) -> tuple[Expr, ...]:
    """Return the expressions that a statement evaluates itself."""
    match statement:
        case Assign():
            return (statement.value,)
        case Store():
            return (*statement.index, statement.value)
        case If():
            return (statement.condition,)
        case For():
            return statement.start, statement.stop
        case Return():
            return statement.values
    return ()


def walk(body: list[Stmt]) -> Iterator[Stmt]:
    pending = body[::-1]
    while pending:
        statement = pending.pop()
        yield statement
        for inner in reversed(bodies(statement)):
            pending.extend(reversed(inner))


def sources(*exprs: Expr) -> Iterator[Var | Buffer]:
    """Yield the variable or buffer of each read."""
    pending = list(exprs[::-1])
    while pending:
        expr = pending.pop()
        pending.extend(expr.args[::-1])
        if isinstance(expr, Var):
            yield expr
        elif isinstance(expr, Load):
            yield expr.buffer


def written(statement: Stmt) -> Var | Buffer | None:
    match statement:
        case Assign():
            return statement.target
        case Store():
            return statement.buffer
        case For():
            return statement.counter
    return None

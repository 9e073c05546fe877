"""What an expression can be while a function is interpreted."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer.hazards import Memory
from cladist._compiler.infer.sites import Site
from cladist._compiler.ir import Expr
from cladist._compiler.trail import Origin

Index = tuple[Expr, ...]
Shape = tuple[Expr, ...]


class Value:
    pass


@dataclass(eq=False)
class Host(Value):
    """A Python object that is the same for every candidate.

    Its numbers may become source text only if it `is_fixed`. An array or list that the function
    itself made has an `owner`, which holds a copy on the device if the function writes to it.

    Code that reads `example` may depend only on the object's outline, as `prints.py` defines it.
    Reading `value` ties the translation to the contents, so new ones make it translate again.
    """

    example: Any
    name: str = ""
    is_fixed: bool = True
    owner: Site | None = None
    uploaded: Expr | None = None
    origin: Origin | None = None

    @property
    def value(self) -> Any:
        if self.origin is not None:
            self.origin.is_pinned = True
        return self.example


@dataclass(eq=False)
class Number(Value):
    """NumPy's scalars differ from Python's in a few operations, such as adding bools."""

    expr: Expr
    is_numpy: bool = False


@dataclass(eq=False)
class Pick(Value):
    """One of a list of host objects, by an index that is known on the device.

    As with a `Host`, reading `objects` ties the translation to them. It may depend on the length of
    `held`, and on the outline of `example`.
    """

    held: Sequence[Any]
    index: Expr
    name: str = ""
    is_fixed: bool = True
    owner: Site | None = None
    origin: Origin | None = None

    @property
    def example(self) -> Any:
        return self.held[0]

    @property
    def objects(self) -> Sequence[Any]:
        if self.origin is not None:
            self.origin.is_pinned = True
        return self.held


@dataclass(eq=False)
class Items(Value):
    """A tuple, a record with `fields`, or a list that nothing has written to."""

    items: tuple[Value, ...]
    flavor: type[Any] = tuple
    owner: Site | None = None
    fields: tuple[str, ...] = ()


@dataclass(eq=False)
class Table(Value):
    """A dict whose keys are known on the host."""

    keys: tuple[Hashable, ...]
    values: Value


@dataclass(eq=False)
class Members(Value):
    """A set made on the device. It cannot be looped over, since its order is not Python's."""

    listed: "Array"


@dataclass(eq=False)
class Maybe(Value):
    """A value on some paths, and on others `absent`: None, or no binding at all."""

    is_present: Expr
    value: Value
    absent: Value


@dataclass(eq=False)
class Invalid(Value):
    """Something that is an error only if it is used."""

    message: str


@dataclass(eq=False)
class Slice(Value):
    start: Value
    stop: Value
    step: Value


@dataclass(eq=False)
class Method(Value):
    receiver: Value
    name: str


class Random(Value):
    """The candidate's random stream."""


class Iterator:
    """The flavor of what can be looped over only once."""


@dataclass(eq=False)
class Stream(Value):
    """Values that `produce` hands to a loop's body one by one, as a generator does."""

    produce: Callable[[Callable[[Value], None], ir.Sharing], None]
    sharing: ir.Sharing = ir.Sharing.NEVER
    made_in: tuple[object, ...] | None = None  # the loops around it, until it is used up


@dataclass(eq=False)
class Array(Value):
    """A NumPy array, or a list or other sequence of one axis, whose elements are made on demand.

    Indices are within the shape. A list's `measure` gives its present length.
    """

    measure: Callable[[], Shape]
    rank: int
    get: Callable[[Index], Value]
    put: Callable[[Index, Value], None] | None = None
    flavor: type[Any] = np.ndarray
    memory: Memory | None = None
    # Changes a list's length by so much; the count bounds any growth.
    resize: Callable[[Expr], None] | None = None
    # A range's start, stop and step.
    span: tuple[Expr, Expr, int] | None = None
    sharing: ir.Sharing = ir.Sharing.NEVER
    # For `full[mask]`: what the user wrote as the mask, its flags, and the full vector. A reduction
    # goes through these, and needs no list of positions.
    masked: "tuple[Value, Array, Array] | None" = None
    # The call that makes the same on the host.
    twin: tuple[Any, Sequence[Value]] | None = None
    made_in: tuple[object, ...] | None = None
    label: Callable[[str], None] | None = None
    element: list[Value] = field(default_factory=list)

    @property
    def shape(self) -> Shape:
        return self.measure()


NONE = Host(None)
UNBOUND = Invalid("this variable has no value yet")


def is_none(value: Value) -> bool:
    return isinstance(value, Host) and value.example is None


def is_number(value: Value) -> bool:
    if not isinstance(value, Host):
        return isinstance(value, Number)
    if isinstance(value.example, np.generic | np.ndarray):
        return value.example.ndim == 0 and value.example.dtype.kind in "biuf"
    return isinstance(value.example, int | float)


def is_ndarray(value: Value) -> bool:
    """Whether operators act on its elements, as on those of an array or a pandas Series."""
    if isinstance(value, Host | Pick):
        return hasattr(type(value.example), "__array__") and np.ndim(value.example) > 0
    return isinstance(value, Array) and value.flavor is np.ndarray


_SCALARS = {
    (ir.Kind.BOOL, False): bool,
    (ir.Kind.INT, False): int,
    (ir.Kind.REAL, False): float,
    (ir.Kind.BOOL, True): np.bool_,
    (ir.Kind.INT, True): np.int64,
    (ir.Kind.REAL, True): np.float64,
}


def scalar_type(kind: ir.Kind, is_numpy: bool) -> type[Any]:
    return _SCALARS[kind, is_numpy]


def python_type(value: Value) -> type[Any]:
    match value:
        case Host() | Pick():
            return type(value.example)
        case Number():
            return scalar_type(value.expr.kind, value.is_numpy)
        case Items() | Array():
            return value.flavor
    kinds = {Table: dict, Members: set, Slice: slice, Stream: Iterator, Random: np.random.Generator}
    return kinds.get(type(value), type(value))


def describe(value: Value) -> str:
    if is_none(value):
        return "None"
    name = python_type(value).__name__
    name = {"ndarray": "array", "Closure": "function"}.get(name, name)
    return ("an " if name[0] in "aeioAEIO" else "a ") + name

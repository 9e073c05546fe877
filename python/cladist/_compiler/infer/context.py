"""The state of one pass over a function."""

import ast
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from cladist._compiler import ir
from cladist._compiler.infer.code import Code
from cladist._compiler.infer.hazards import Hazards, Memory
from cladist._compiler.infer.sites import Site
from cladist._compiler.infer.values import Host, Number, Value, scalar_type
from cladist._compiler.ir import Expr
from cladist._compiler.limits import Limits
from cladist._compiler.reads import Reads
from cladist._compiler.trail import Origin, Trail
from cladist._compiler.where import Where
from cladist._errors import CompileError

# A range that reaches this far comes from a type, and says nothing about the program.
UNBOUNDED = 2**30
_TYPICAL_TURNS = 64


class Diverted(Exception):
    """Control never gets past this point: it has jumped, or failed."""


@dataclass(eq=False)
class Turns:
    """How often a loop's body can run, and a guess that does not depend on the data's values."""

    most: float
    typical: float

    @staticmethod
    def up_to(count: int) -> "Turns":
        return Turns(math.inf, _TYPICAL_TURNS) if count >= UNBOUNDED else Turns(count, count)


@dataclass
class Unit:
    """What the functions of one program share, with the calls that lower modules need.

    Attributes
    ----------
    takes_snapshots : bool
        The program keeps the values that its tensors have now, so their ranges may be read.
    tensors : dict
        Those that it met, by their buffers.
    """

    limits: Limits
    invoke: Callable[["Context", Value, list[Value], dict[str, Value]], Value]
    hold: Callable[["Context", Site, Value], Value]
    takes_snapshots: bool = True
    tensors: dict[ir.Buffer, Any] = field(default_factory=dict)
    reads: Reads = field(default_factory=Reads)
    trail: Trail = field(default_factory=Trail)
    memo: dict[Hashable, Any] = field(default_factory=dict)
    passes: int = 0


class Context:
    def __init__(self, unit: Unit, root: Site, where: Where, is_objective: bool) -> None:
        unit.passes += 1
        self.unit = unit
        self.is_objective = is_objective
        self.code = Code()
        self.preamble = self.code.bookmark()
        self.hazards = Hazards(self.code)
        self.cache: dict[Hashable, Any] = {}
        self.constraints: dict[Hashable, tuple[str, float | None]] = {}
        self.has_learned = False
        self.errors: list[CompileError] = []

        self.where = where
        self.node: ast.AST | None = None
        self.is_trusted = False  # in the library, whose indices and loops need no checks
        self.calls: tuple[ast.AST | None, ...] = ()
        self.loops: tuple[Turns, ...] = ()
        # Inside a shared loop, the last memory that was made before it.
        self.shared_from: int | None = None
        self.is_probing = False
        # Takes over the `return` of the next function that is inlined.
        self.finish: Callable[[Value], NoReturn] | None = None
        self._scope = root
        self._counts: Counter[Hashable] = Counter()

    def call(self, function: Any, *args: Any, **keywords: Any) -> Value:
        """Interpret a call. What is not a `Value` is taken as a constant."""

        def value(thing: Any) -> Value:
            return thing if isinstance(thing, Value) else Host(thing)

        named = {name: value(thing) for name, thing in keywords.items()}
        return self.unit.invoke(self, value(function), list(map(value, args)), named)

    def site(self, purpose: Hashable) -> Site:
        key = self.node, purpose
        self._counts[key] += 1
        return self._scope.at((key, self._counts[key]))

    def mark(self, site: Site) -> None:
        self.has_learned |= not site.is_marked
        site.is_marked = True

    @contextmanager
    def within(self, site: Site) -> Iterator[None]:
        outer = self._scope, self._counts, self.node, self.where, self.is_trusted, self.calls
        self._scope, self._counts = site, Counter()
        try:
            yield
        finally:
            self._scope, self._counts, self.node, self.where, self.is_trusted, self.calls = outer

    def refuse(self, message: str) -> NoReturn:
        raise self.where.error(message)

    def fail(self, exception: type[BaseException], message: str) -> NoReturn:
        self.code.add(ir.Fault(ir.Cause(exception, message, self.where)))
        raise Diverted

    def check(self, holds: Expr, exception: type[BaseException], message: str) -> None:
        holds = self.code.refine(holds)
        if isinstance(holds, ir.Const):
            if not holds.value:
                self.fail(exception, message)
            return
        fault = ir.Fault(ir.Cause(exception, message, self.where))
        self.code.add(ir.If(ir.negate(holds), [fault]))
        self.code.assume(holds)

    @contextmanager
    def arm(self, body: list[ir.Stmt]) -> Iterator[None]:
        """Lower code that may not run.

        An error in it waits until the pass ends, because a later pass may know better: a variable
        that is still None here may get a value further down a loop.
        """
        with self.code.into(body):
            try:
                yield
            except Diverted as diverted:
                # From Python 3.12 it is in a cycle, which would hold the search and its memory.
                diverted.__traceback__ = None
            except CompileError as error:
                self.errors.append(error)

    @contextmanager
    def repeat(self, loop: ir.For | ir.Forever, turns: Turns) -> Iterator[None]:
        self.code.add(loop)
        outer = self.loops
        self.loops += (turns,)
        try:
            with self.arm(loop.body):
                yield
        finally:
            self.loops = outer

    @contextmanager
    def count(self, stop: Expr, sharing: ir.Sharing = ir.Sharing.NEVER) -> Iterator[Expr]:
        counter = ir.Var(ir.integer(0, stop.high - 1), "i")
        loop = ir.For(counter, ir.ZERO, self.code.let(stop), sharing=sharing)
        with self.repeat(loop, Turns.up_to(stop.high)):
            yield counter

    def loops_since(self, earlier: tuple[Turns, ...]) -> list[Turns]:
        return [turns for turns in self.loops if turns not in earlier]

    def note_write(self, memory: Memory) -> None:
        if self.shared_from is not None and memory.serial <= self.shared_from:
            self.refuse(
                "the turns of cd.prange run side by side, so they can only add to an array from "
                "outside the loop, written as a[i] += ... in the loop's own body: else use range"
            )
        self.hazards.write(memory)

    def wrap(self, expr: Expr, is_numpy: bool = False) -> Value:
        if isinstance(expr, ir.Const):
            return Host(scalar_type(expr.kind, is_numpy)(expr.value))
        return Number(self.code.let(expr), is_numpy)

    def derive(
        self, compute: Callable[[Any], Any], thing: object, origin: Origin | None
    ) -> tuple[Any, Origin | None]:
        """Return `compute(thing)` and its origin, which are the same in all passes."""

        def first() -> tuple[Any, Origin | None]:
            derived = self.unit.trail.derive(origin, compute)
            return compute(thing) if derived is None else derived.found, derived

        return self.remember((compute, id(thing)), thing, first)  # type: ignore[no-any-return]

    def remember(self, key: Hashable, keep: object, compute: Callable[[], Any]) -> Any:
        """Compute something once for all passes. `keep` holds what the key has ids of."""
        if key not in self.unit.memo:
            self.unit.memo[key] = compute(), keep
        return self.unit.memo[key][0]

"""Finds where Python's references and the generated code's values would part ways.

A lazy array is computed when it is read, which is wrong if its operands were written meanwhile. A
variable that holds different arrays on different paths gets a copy, which is wrong if one twin is
written and the other read. A pass leaves such events among its statements, and a data-flow
analysis finds both cases: the first is cured by holding the array in memory, the second is refused.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cladist._compiler import ir
from cladist._compiler.infer.code import Code
from cladist._compiler.infer.sites import Site
from cladist._compiler.where import Where


@dataclass(eq=False)
class Memory:
    """The identity of an array's elements, which its views share.

    A lazy array has the `site` that would hold it. So does a view of an array that may be
    replaced, whose `lender` is that array, and an array or list that `is_unplaced`: one that so far
    exists only while compiling.
    """

    serial: int
    site: Site | None = None
    lender: "Memory | None" = None
    is_unplaced: bool = False
    parts: list["Memory"] = field(default_factory=list)

    def part(self) -> "Memory":
        """Return the identity of arrays inside this one, which begin when it does."""
        self.parts.append(Memory(self.serial))
        return self.parts[-1]

    def with_parts(self) -> set["Memory"]:
        return {self}.union(*(part.with_parts() for part in self.parts))


@dataclass(eq=False)
class _Event(ir.Stmt):
    name: str
    memory: Memory
    details: tuple[Any, ...]


class Hazards:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._through: tuple[Memory, ...] = ()
        # The lazy arrays and views through which each memory is ever reached.
        self._users: dict[Memory, set[Memory]] = defaultdict(set)
        self._unplaced: dict[Site | None, Memory] = {}
        self.count = 0
        self.unfinished: set[Memory | None] = set()

    def _note(self, name: str, memory: Memory, *details: Any) -> None:
        self._code.body.append(_Event(name, memory, details))

    def _access(self, name: str, memory: Memory, *details: Any) -> None:
        for user in self._through:
            self._users[user.lender or memory].add(user)
        self._note(name, memory, self._through, *details)

    def reserve(self) -> Memory:
        """Return memory that begins when it is first replaced."""
        self.count += 1
        return Memory(self.count)

    def unplaced(self, site: Site | None) -> Memory | None:
        """Return the memory that the array made at a site would have. Data has none."""
        if site is not None and site not in self._unplaced:
            self._unplaced[site] = Memory(0, site, is_unplaced=True)
        # Once it is marked, it is only copied on its way into memory.
        return None if site is None or site.is_marked else self._unplaced[site]

    def make(self, site: Site | None, lender: Memory | None = None) -> Memory:
        memory = self.reserve()
        memory.site, memory.lender = site, lender
        self._note("make", memory)
        return memory

    def read(self, memory: Memory, where: Where) -> None:
        if memory in self.unfinished and all(user.lender for user in self._through):
            raise where.error("cd.prange is still adding to this array: read it after the loop")
        self._access("read", memory, where)

    def write(self, memory: Memory) -> None:
        self._access("write", memory)

    def replace(
        self, memory: Memory, source: Memory | None, is_whole: bool, may_repeat: bool
    ) -> None:
        """Note that an array in `memory` becomes a copy of one that Python would refer to.

        Unless it `is_whole`, the memory holds many arrays, and the source `may_repeat` among them.
        """
        self._note("replace", memory, source, is_whole, may_repeat)

    @contextmanager
    def through(self, memory: Memory) -> Iterator[None]:
        outer = self._through
        self._through += (memory,)
        try:
            yield
        finally:
            self._through = outer

    def analyse(self) -> tuple[set[Site], Where | None]:
        """Return the arrays to hold, and the first read of an outdated twin. Remove the events."""
        analysis = _Analysis(self._users)
        analysis.run(self._code.body, frozenset())
        inner = (body for statement in ir.walk(self._code.body) for body in ir.bodies(statement))
        for body in [self._code.body, *inner]:
            body[:] = [statement for statement in body if not isinstance(statement, _Event)]
        return analysis.to_hold, analysis.conflict


# What may be so on some path to a point:
#   (_TWINS, a, b)      a and b stand for one array of Python's; with a is b, a list has one twice
#   (_OUTDATED, a, a)   a twin of a has been written
#   (_LATE, lazy, a)    the lazy array was made after that
#   (_STALE, user, a)   a has changed since the lazy array or the view was made
_TWINS, _OUTDATED, _LATE, _STALE = range(4)
_Facts = frozenset[tuple[int, Memory, Memory]]


def _merge(a: _Facts | None, b: _Facts | None) -> _Facts | None:
    """None stands for a point that is not reached."""
    return b if a is None else a if b is None else a | b


class _Analysis:
    def __init__(self, users: dict[Memory, set[Memory]]) -> None:
        self._users = users
        self._arriving: dict[ir.Stmt, _Facts | None] = {}  # at a block's end, or a loop's head
        self.to_hold: set[Site] = set()
        self.conflict: Where | None = None

    def run(self, body: list[ir.Stmt], facts: _Facts | None) -> _Facts | None:
        for statement in body:
            if facts is None:
                break
            facts = self._after(statement, facts)
        return facts

    def _after(self, statement: ir.Stmt, facts: _Facts) -> _Facts | None:
        arriving = self._arriving
        match statement:
            case _Event():
                transfer = getattr(self, f"_{statement.name}")
                return frozenset(transfer(facts, statement.memory, *statement.details))
            case ir.If():
                return _merge(self.run(statement.body, facts), self.run(statement.otherwise, facts))
            case ir.Block():
                return _merge(self.run(statement.body, facts), arriving.pop(statement, None))
            case ir.Leave():
                arriving[statement.block] = _merge(arriving.get(statement.block), facts)
                return None
            case ir.For() | ir.Forever():
                head = _merge(arriving.get(statement), facts)
                while (grown := _merge(head, self.run(statement.body, head))) != head:
                    head = grown
                arriving[statement] = head
                return head if isinstance(statement, ir.For) else None
        return None if isinstance(statement, ir.Return | ir.Fault) else facts

    def _make(self, facts: _Facts, memory: Memory) -> _Facts:
        gone = memory.with_parts()
        kept = (f for f in facts if f[1] not in gone and (f[0] == _STALE or f[2] not in gone))
        return frozenset(kept) | {
            (_LATE, memory, a)
            for kind, a, _ in facts
            if kind == _OUTDATED and memory in self._users.get(a, ())
        }

    def _hold_if_stale(self, facts: _Facts, memory: Memory, through: tuple[Memory, ...]) -> bool:
        for user in through:
            if user.site is not None and (_STALE, user, user.lender or memory) in facts:
                self.to_hold.add(user.site)
                return True
        return False

    def _read(
        self, facts: _Facts, memory: Memory, through: tuple[Memory, ...], where: Where
    ) -> _Facts:
        if not self._hold_if_stale(facts, memory, through) and (_OUTDATED, memory, memory) in facts:
            # A lazy array that is older than the write means the old elements, and gets them.
            if all(user.lender or (_LATE, user, memory) in facts for user in through):
                self.conflict = self.conflict or where
        return facts

    def _write(self, facts: _Facts, memory: Memory, through: tuple[Memory, ...]) -> _Facts:
        self._hold_if_stale(facts, memory, through)
        outdated = {(_OUTDATED, b, b) for kind, a, b in facts if kind == _TWINS and a is memory}
        self.to_hold.update(b.site for _, b, _ in outdated if b.is_unplaced and b.site)
        lazy = (user for user in self._users.get(memory, ()) if user.lender is None)
        return facts | outdated | {(_STALE, user, memory) for user in lazy}

    def _replace(
        self, facts: _Facts, memory: Memory, source: Memory | None, is_whole: bool, may_repeat: bool
    ) -> _Facts:
        twins = {b for kind, a, b in facts if kind == _TWINS and a is source}
        if source is not None:
            is_twice = not is_whole and (
                source in twins or (may_repeat and memory in twins | {source})
            )
            twins = (twins | {source}) - {memory} | ({memory} if is_twice else set())
        if is_whole:
            facts = self._make(facts, memory)
        stale = {(_STALE, user, memory) for user in self._users.get(memory, ())}
        return facts.union(
            stale, *({(_TWINS, memory, twin), (_TWINS, twin, memory)} for twin in twins)
        )

"""Finds where Python's references and the generated code's values would part ways.

A lazy array is computed when it is read, which is wrong if its operands were written meanwhile. A
variable that holds different arrays on different paths gets a copy, which is wrong if one twin is
written and the other read. A pass logs such events, and `replay` finds both cases: the first is
cured by holding the array in memory, and the second is refused.
"""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from cladist.compiler.infer.sites import Site
from cladist.compiler.where import Where

Path = tuple[tuple[object, int], ...]  # the way taken at each fork


@dataclass(eq=False)
class Memory:
    """The identity of an array's elements, which its views share.

    A lazy array has the `site` that would hold it. So does a view of an array that may be
    replaced, whose `lender` is that array.
    """

    serial: int
    site: Site | None
    lender: "Memory | None"
    parts: list["Memory"] = field(default_factory=list)

    def part(self) -> "Memory":
        """Return the identity of arrays inside this one, which begin when it does."""
        self.parts.append(Memory(self.serial, None, None))
        return self.parts[-1]


class Hazards:
    def __init__(self) -> None:
        self._log: list[Any] = []
        self._through: tuple[Memory, ...] = ()
        self.path: Path = ()
        self.count = 0
        self.writes = 0

    def make(self, site: Site | None = None, lender: Memory | None = None) -> Memory:
        self.count += 1
        memory = Memory(self.count, site, lender)
        self._log.append(("make", memory))
        return memory

    def read(self, memory: Memory, where: Where) -> None:
        self._log.append(("read", memory, self._through, self.path, where))

    def write(self, memory: Memory) -> None:
        self.writes += 1
        self._log.append(("write", memory, self._through, self.path))

    def replace(self, memory: Memory, forgets: bool) -> None:
        """Log that an array in `memory` is overwritten. If it `forgets`, on every path."""
        self.writes += 1
        self._log.append(("replace", memory, forgets))

    def link(self, memory: Memory, source: Memory, is_many: bool) -> None:
        """Log that `memory` may hold a copy of what Python would refer to."""
        self._log.append(("link", memory, source, is_many, self.path))

    def fork(self, fork: object) -> None:
        """Log a choice of ways, of which a run takes only one."""
        self._log.append(("fork", fork))

    @contextmanager
    def on_path(self, fork: object, way: int, after: Path | None = None) -> Iterator[None]:
        outer = self.path
        self.path = (*(outer if after is None else after), (fork, way))
        try:
            yield
        finally:
            self.path = outer

    @contextmanager
    def through(self, memory: Memory) -> Iterator[None]:
        outer = self._through
        self._through += (memory,)
        try:
            yield
        finally:
            self._through = outer

    @contextmanager
    def loop(self) -> Iterator[None]:
        outer, self._log, writes = self._log, [], self.writes
        try:
            yield
        finally:
            # A second turn meets what the first one wrote.
            outer.append(("loop", self._log, 1 if self.writes == writes else 2))
            self._log = outer

    @contextmanager
    def muted(self) -> Iterator[None]:
        outer, self._log = self._log, []
        try:
            yield
        finally:
            self._log = outer

    def replay(self) -> tuple[set[Site], Where | None]:
        """Return the arrays to hold in memory, and the first read of an outdated twin."""
        replay = _Replay()
        replay.loop(self._log, 1)
        return replay.to_hold, replay.conflict


_Ways = frozenset[tuple[int, int]]  # a path, with each time that a fork is met told apart
_Object = tuple[int, _Ways]  # an array of Python's, and the path on which it is meant
_MOST_CASES = 64


def _agree(ways: _Ways) -> bool:
    """Whether one run can take them all."""
    return len(dict(ways)) == len(ways)


def _meetings(these: set[_Object], those: set[_Object]) -> list[_Ways]:
    """Return the paths on which two memories stand for one array."""
    both = (ways | others for a, ways in these for b, others in those if a == b)
    return list(filter(_agree, both))


class _Replay:
    def __init__(self) -> None:
        self.to_hold: set[Site] = set()
        self.conflict: Where | None = None
        self._clock = itertools.count(1)
        self._made: dict[Memory, int] = {}
        self._written: dict[Memory, int] = {}
        self._replaced: dict[Memory, int] = {}
        self._outdated: dict[Memory, dict[_Ways, int]] = {}  # since when, by path
        self._objects: dict[Memory, set[_Object]] = {}  # of each memory that is or has a copy
        self._forks: dict[object, int] = {}
        self._own_twins: set[Memory] = set()  # lists that hold one array twice

    def _ways(self, path: Path) -> _Ways:
        return frozenset((self._forks.get(fork, 0), way) for fork, way in path)

    def loop(self, log: list[Any], turns: int) -> None:
        for name, *details in log * turns:
            getattr(self, name)(*details)

    def fork(self, fork: object) -> None:
        self._forks[fork] = next(self._clock)

    def make(self, memory: Memory) -> None:
        self._made[memory] = next(self._clock)
        self._outdated.pop(memory, None)
        self._own_twins.discard(memory)
        self._objects.pop(memory, None)
        for part in memory.parts:
            self.make(part)

    def read(self, memory: Memory, through: tuple[Memory, ...], path: Path, where: Where) -> None:
        for outer in through:
            changes = self._written if outer.lender is None else self._replaced
            if outer.site and self._made.get(outer, 0) < changes.get(outer.lender or memory, 0):
                self.to_hold.add(outer.site)
                return
        for ways, since in self._outdated.get(memory, {}).items():
            # A lazy array that is older than the write means the old elements, and gets them.
            is_older = any(not o.lender and self._made.get(o, 0) < since for o in through)
            if not is_older and _agree(ways | self._ways(path)):
                self.conflict = self.conflict or where

    def write(self, memory: Memory, through: tuple[Memory, ...], path: Path) -> None:
        for view in through:
            if view.lender and view.site and self._made[view] < self._replaced.get(view.lender, 0):
                self.to_hold.add(view.site)
        now = self._written[memory] = next(self._clock)
        mine = self._objects.get(memory)
        for twin, objects in self._objects.items() if mine else ():
            if twin is not memory or twin in self._own_twins:
                for ways in _meetings(mine or set(), objects):
                    self._outdated.setdefault(twin, {}).setdefault(ways | self._ways(path), now)

    def replace(self, memory: Memory, forgets: bool) -> None:
        if forgets:
            self.make(memory)
        self._written[memory] = self._replaced[memory] = next(self._clock)

    def link(self, memory: Memory, source: Memory, is_many: bool, path: Path) -> None:
        objects = self._objects.setdefault(source, set())
        if not objects:
            objects.add((next(self._clock), frozenset()))
        taken = self._ways(path)
        objects = {(name, ways | taken) for name, ways in objects}
        mine = self._objects.setdefault(memory, set())
        if is_many and _meetings(mine, objects):
            self._own_twins.add(memory)
        mine |= objects
        if len(mine) > _MOST_CASES:
            self._objects[memory] = {(name, frozenset()) for name, _ in mine}

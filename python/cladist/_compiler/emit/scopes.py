"""Finds where to declare each variable: as late and as deep as its uses allow."""

from collections import Counter, defaultdict

from cladist._compiler import ir
from cladist._compiler.emit.liveness import Liveness

Path = tuple[ir.Stmt, ...]


class Scopes:
    """`before` has the variables to declare ahead of a statement; `inline` declare their target."""

    def __init__(self, body: list[ir.Stmt]) -> None:
        self._carried = Liveness(body).at_head
        self._first: dict[ir.Var, Path] = {}
        self._last: dict[ir.Var, Path] = {}
        self._bodies: dict[ir.Var, tuple[int, ...]] = {}
        self._visit(body, (), ())
        self.writes = Counter(map(ir.written, ir.walk(body)))
        self.before: dict[ir.Stmt, list[ir.Var]] = defaultdict(list)
        self.inline: set[ir.Stmt] = set()
        self.around: dict[ir.Var, Path] = {}
        for var, path in self._first.items():
            *outer, statement = path[: len(self._bodies[var])]
            self.around[var] = tuple(outer)
            is_start = ir.written(statement) is var and var not in ir.sources(
                *ir.operands(statement)
            )
            # A loop's counter can be read after a `break`.
            if is_start and (isinstance(statement, ir.Assign) or statement in self._last[var]):
                self.inline.add(statement)
            else:
                self.before[statement].append(var)

    def _visit(self, body: list[ir.Stmt], path: Path, bodies: tuple[int, ...]) -> None:
        bodies += (id(body),)
        for statement in body:
            carried = sorted(self._carried.get(statement, ()), key=lambda var: var.serial)
            for var in (*ir.sources(*ir.operands(statement)), ir.written(statement), *carried):
                if isinstance(var, ir.Var):
                    self._first.setdefault(var, (*path, statement))
                    self._last[var] = (*path, statement)
                    known = self._bodies.get(var, bodies)
                    shared = sum(a == b for a, b in zip(known, bodies, strict=False))
                    self._bodies[var] = bodies[:shared]
            for inner in ir.bodies(statement):
                self._visit(inner, (*path, statement), bodies)

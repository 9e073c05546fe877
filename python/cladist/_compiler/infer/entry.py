"""Interprets an objective or an operator from its parameters to its result, until types settle."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NoReturn

from cladist._compiler import ir
from cladist._compiler.infer import arrays, indexing, iteration, scalars
from cladist._compiler.infer.calls import Recursion
from cladist._compiler.infer.context import Context, Diverted, Unit
from cladist._compiler.infer.genes import Member
from cladist._compiler.infer.lazy import is_lazy
from cladist._compiler.infer.moves import Move
from cladist._compiler.infer.sites import Site
from cladist._compiler.infer.values import (
    Array,
    Host,
    Items,
    Random,
    Table,
    Value,
    is_none,
    python_type,
)
from cladist._compiler.parameters import Leading, Parameters
from cladist._compiler.trail import Origin
from cladist._compiler.where import Where
from cladist._native import lib
from cladist._space import Space

_MOST_PASSES = 200


def settle(
    unit: Unit, where: Where, is_objective: bool, interpret: Callable[[Context], None]
) -> Context:
    """Return the last pass, which learned nothing new."""
    root = Site()
    for _ in range(_MOST_PASSES):
        cx = Context(unit, root, where, is_objective)
        try:
            with cx.arm(cx.code.body):
                interpret(cx)
        except Recursion as recursion:
            raise recursion.error from None
        to_hold, conflict = cx.hazards.analyse()
        for site in to_hold:
            cx.mark(site)
        if cx.has_learned:
            continue
        if cx.errors:
            raise cx.errors[0]
        if conflict is not None:
            raise conflict.error(
                "this reads an array or list that may have been changed under another name: "
                "reach it by one name or index, or .copy() it if the two are meant to differ"
            )
        return cx
    raise where.error("the types in this function do not settle: split it into simpler steps")


class Entry:
    """A function in its role: "objective", "crossover", "mutate", "repair" or "delta"."""

    def __init__(
        self, role: str, function: Callable[..., Any], space: Space, data: Mapping[str, Any]
    ) -> None:
        self.role = role
        self.function = function
        self._space = space
        self.move = Move(space) if role == "delta" else None
        usual = Leading.VECTOR if space.is_vector else Leading.NOTHING
        leading = {"crossover": Leading.PARENTS, "delta": Leading.MOVE}.get(role, usual)
        self.parameters = Parameters(function, space, data.keys(), leading)
        self._taken = [name for name in self.parameters.names if name in data]
        self.roots = [function, *(data[name] for name in self._taken)]
        self.goals = 0
        self._ends = self._has_result = False

    def _candidate(self, members: Mapping[str, Member]) -> Value:
        values = tuple(member.read() for member in members.values())
        return values[0] if self._space.is_vector else Table(tuple(members), Items(values))

    def _members(self, cx: Context, handle: str) -> dict[str, Member]:
        return {gene.name: Member(cx, gene, handle) for gene in self._space.genes}

    def _score(self, cx: Context, value: Value) -> NoReturn:
        if is_none(value):
            self._ends = True
            cx.fail(TypeError, f"the {self.role} ends without returning a value")
        value = scalars.solid(cx, value)
        goals = iteration.unpack(cx, value) if issubclass(python_type(value), tuple) else [value]
        if self.move is not None and len(goals) != 1:
            cx.refuse("delta returns one number")
        if not 1 <= len(goals) <= lib.CLD_MAX_GOALS:
            cx.refuse(f"an objective returns one number, or a tuple of up to {lib.CLD_MAX_GOALS}")
        if self.goals not in (0, len(goals)):
            cx.refuse(f"this returns {len(goals)} values, and another return {self.goals}")
        self.goals, self._has_result = len(goals), True
        numbers = (goal if isinstance(goal, Host) else arrays.single(cx, goal) for goal in goals)
        cx.code.add(ir.Return(tuple(scalars.real(cx, number) for number in numbers)))
        raise Diverted

    def _new_values(self, cx: Context, value: Value, given: dict[str, Value]) -> dict[str, Value]:
        value = scalars.solid(cx, value)
        if is_none(value) and self.role != "crossover":
            return {name: v for name, v in given.items() if isinstance(v, Array) and not is_lazy(v)}
        if self._space.is_vector:
            return {"x": value}
        if isinstance(value, Table):
            return given | {str(key): indexing.get(cx, value, Host(key)) for key in value.keys}
        names = list(given) or [gene.name for gene in self._space.genes]
        if len(names) > 1 and not isinstance(value, Items):
            cx.refuse(f"return a dict by name, or a value for each of {', '.join(names)}")
        values = iteration.unpack(cx, value, len(names)) if len(names) > 1 else [value]
        return dict(zip(names, values, strict=True))

    def _interpret(self, origins: list[Origin], cx: Context) -> None:
        self.goals, self._ends, self._has_result = 0, False, False
        members = self._members(cx, "c")
        names = self.parameters.names
        given: dict[str, Value] = {}
        leading: list[Value] = []
        if self.role == "crossover":
            leading = [
                self._candidate(self._members(cx, parent)) for parent in ("mother", "father")
            ]
        elif self._space.is_vector:
            leading = [given.setdefault("x", self._candidate(members))]
        else:
            given = {name: members[name].read() for name in names if name in members}
            leading = self.move.read(cx) if self.move else []
        function, *taken = (
            Host(origin.found, name, is_fixed=False, origin=origin)
            for name, origin in zip(["", *self._taken], origins, strict=True)
        )
        data = {host.name: host for host in taken}

        def change(value: Value) -> NoReturn:
            values = self._new_values(cx, value, given)
            self._has_result |= not is_none(value) or bool(values)
            self._ends = True
            for name in values.keys() - members.keys():
                cx.refuse(f"the space has no variable {name!r}")
            prepared = {name: members[name].prepare(new) for name, new in values.items()}
            for name, ready in prepared.items():
                members[name].write(ready)
            cx.code.add(ir.Return(()))
            raise Diverted

        scores = cx.is_objective or self.move is not None
        finish = cx.finish = (lambda value: self._score(cx, value)) if scores else change
        args, keywords = self.parameters.arrange(leading, {"rng": Random(), **given, **data})
        finish(cx.unit.invoke(cx, function, args, keywords))

    def lower(self, unit: Unit, origins: list[Origin]) -> Context:
        """The origins are those of `roots`."""
        where = self.parameters.where
        cx = settle(unit, where, self.role == "objective", partial(self._interpret, origins))
        if self._ends and not self._has_result:
            raise where.error(f"the {self.role} function returns nothing: return its result")
        return cx

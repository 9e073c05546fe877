"""Holds any value in variables and flat buffers, one for each number in its form."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import containers, data, scalars
from cladist._compiler.infer.context import UNBOUNDED, Context, Turns
from cladist._compiler.infer.forms import Form
from cladist._compiler.infer.hazards import Memory
from cladist._compiler.infer.sites import Site
from cladist._compiler.infer.values import (
    UNBOUND,
    Array,
    Host,
    Index,
    Invalid,
    Items,
    Maybe,
    Pick,
    Shape,
    Table,
    Value,
    describe,
    is_none,
    is_number,
)
from cladist._compiler.ir import Expr

_LONGEST_TUPLE = 16  # A longer one is held like a list.
# Nested loops can give `append` a bound that is far too generous.
_LONGEST_APPENDED = 2**16


def each_index(cx: Context, shape: Sequence[Expr], visit: Callable[[Index], None]) -> None:
    def descend(index: Index) -> None:
        if len(index) == len(shape):
            visit(index)
        elif shape[len(index)].low == shape[len(index)].high == 1:
            descend((*index, ir.ZERO))
        else:
            with cx.count(shape[len(index)]) as position:
                descend((*index, position))

    descend(())


def _opened(cx: Context, value: Value) -> Value:
    """Turn a host container into one whose parts can be copied."""
    if not isinstance(value, Host | Pick):
        return value
    first = value.example
    if isinstance(first, dict) and isinstance(value, Host) and value.owner is not None:
        values = Host(list(value.value.values()), value.name, value.is_fixed, value.owner)
        return Table(tuple(first), values)
    if not isinstance(first, tuple | list | np.ndarray) or is_number(value):
        return value
    opened = containers.as_items(cx, value, _LONGEST_TUPLE) or containers.as_array(cx, value)
    return opened or value


class Place:
    """Room for `count` values of a form, or with None for a single one in plain variables.

    An array in a place that `is_reused` can be overwritten while a view of it is still about.
    """

    def __init__(
        self,
        cx: Context,
        form: Form,
        name: str,
        count: int | None = None,
        is_reused: bool = False,
        whole: "Place | None" = None,
    ) -> None:
        self._cx = cx
        self.form = form
        self.name = name
        self._count = count
        self._is_reused = is_reused
        self._cell: ir.Var | ir.Buffer | None = None
        self._parts: dict[Hashable, Place] = {}
        self._memory: Memory = whole._memory.part() if whole else cx.hazards.reserve()
        self._loops: tuple[Turns, ...] = whole._loops if whole else cx.loops
        self._capacities: list[int] = []
        self._written_length = 0
        self._appended = 0.0
        self._views: list[Array] = []
        self._is_copying = False

    def rename(self, name: str) -> None:
        if not self.name:
            self.name = name
            if self._cell is not None:
                self._cell.name = name
            for key, part in self._parts.items():
                part.rename(self._name_of(key, name))

    @staticmethod
    def _name_of(key: Hashable, name: str) -> str:
        suffix = key[0] if isinstance(key, tuple) else key
        return name if not name or suffix == "element" else f"{name}_{suffix}"

    def _part(self, key: Hashable) -> "Place":
        if key not in self._parts:
            count, is_reused = self._count, self._is_reused
            if key == "element":
                count, is_reused = (count or 1) * math.prod(self._capacities), True
            name = self._name_of(key, self.name)
            self._parts[key] = Place(self._cx, self.form.part(key), name, count, is_reused, self)
        return self._parts[key]

    def _home(self) -> ir.Var | ir.Buffer:
        type = self.form.type
        assert type is not None
        if self._cell is None:
            is_single = self._count is None
            self._cell = (
                ir.Var(type, self.name) if is_single else ir.Buffer(self.name, type, self._count)
            )
        self._cell.type = type
        return self._cell

    def _store(self, at: Expr, expr: Expr) -> None:
        cell = self._home()
        is_var = isinstance(cell, ir.Var)
        self._cx.code.add(ir.Assign(cell, expr) if is_var else ir.Store(cell, (at,), expr))  # type: ignore[arg-type]

    def _load(self, at: Expr) -> Expr:
        self.form.read(self._cx)
        if self.form.type is None:
            self._cx.fail(IndexError, "nothing has been stored here")
        if self.form.type.low == self.form.type.high:
            return ir.make("", self.form.type)
        cell = self._home()
        return self._cx.code.snapshot(cell if isinstance(cell, ir.Var) else ir.Load(cell, at))

    def _write_number(self, at: Expr, expr: Expr, is_numpy: bool = False) -> None:
        self.form.add_number(self._cx, expr.type, is_numpy)
        self._store(at, expr)

    def write(self, value: Value, at: Expr = ir.ZERO, keeps_references: bool = False) -> None:
        """With `keeps_references`, host containers are pointed at and not copied."""
        cx, form = self._cx, self.form
        absent = value.absent if isinstance(value, Maybe) else value
        is_absent = absent is UNBOUND or is_none(absent)
        if is_absent and (
            form.absent is None or (form.absent is UNBOUND and absent is not UNBOUND)
        ):
            form.absent = absent
            form.changed(cx)
        if isinstance(value, Maybe):
            self._part("is_set")._write_number(at, value.is_present)
            guard = ir.If(value.is_present)
            cx.code.add(guard)
            with cx.arm(guard.body):
                self._write_present(value.value, at, keeps_references)
            return
        self._part("is_set")._write_number(at, ir.Const(not is_absent))
        if not is_absent:
            self._write_present(value, at, keeps_references)

    def _write_present(self, value: Value, at: Expr, keeps_references: bool) -> None:
        cx, form = self._cx, self.form
        is_pointer = keeps_references or form.signature == ("pick",)
        value = value if is_pointer else _opened(cx, value)
        if is_number(value):
            if form.admit(cx, ("number",), "a number"):
                held = scalars.number(cx, value)
                self._write_number(at, held.expr, held.is_numpy)
        elif isinstance(value, Host | Pick):
            if form.admit(cx, ("pick",), describe(value)):
                self._write_pick(value, at)
        elif isinstance(value, Array) or (isinstance(value, Items) and value.flavor is list):
            rank = value.rank if isinstance(value, Array) else 1
            flavor = value.flavor if value.flavor in (np.ndarray, list) else tuple
            if form.admit(cx, ("array", flavor, rank), describe(value)):
                self._write_array(value, at)
        elif isinstance(value, Items):
            if form.admit(
                cx, ("items", value.flavor, value.fields, len(value.items)), describe(value)
            ):
                for position, item in enumerate(value.items):
                    self._part(position).write(item, at)
        elif isinstance(value, Table):
            if form.admit(cx, ("table", value.keys), "a dict"):
                self._part("values").write(value.values, at)
        elif form.conflict is None:
            form.conflict = f"{describe(value)} that differs from case to case"
            if isinstance(value, Invalid):
                form.conflict = "of different types in different cases"
            form.changed(cx)

    def _write_pick(self, value: Host | Pick, at: Expr) -> None:
        if isinstance(value, Host):
            value = Pick([value.value], ir.ZERO, value.name, value.is_fixed)
        positions, index = self.form.add_choices(self._cx, value), value.index
        if positions == list(range(positions[0], positions[0] + len(positions))):
            index += positions[0]
        else:
            index = data.look_up(self._cx, positions, index, "position", is_fixed=True)
        self._part("index")._write_number(at, index)

    def _set_length(self, axis: int, at: Expr, length: Expr, low: int, high: int) -> None:
        cx, part = self._cx, self._part(("length", axis))
        part.form.add_length(cx, low, high)
        assert part.form.type is not None
        capacity = part.form.type.high
        cx.check(
            ir.compare("<=", length, capacity),
            ValueError,
            f"a list or array outgrows its capacity of {capacity}: raise max_length",
        )
        part._store(at, length)

    def _set_shape(self, shape: Shape, at: Expr) -> None:
        for axis, length in enumerate(shape):
            is_unbounded = length.high >= UNBOUNDED and length.low < length.high
            high = max(self._cx.unit.limits.max_length, length.low) if is_unbounded else length.high
            self._written_length = max(self._written_length, high)
            self._set_length(axis, at, length, max(length.low, 0), high)

    def _element(self, at: Expr, index: Index) -> tuple["Place", Expr]:
        if not self._capacities:
            for axis in range(len(index)):
                form = self.form.part(("length", axis))
                form.read(self._cx)
                self._capacities.append(max(form.type.high if form.type else 1, 1))
        capacities = data.constants([1, *self._capacities])
        return self._part("element"), data.offset(capacities, (at, *index))

    def _write_array(self, value: Array | Items, at: Expr) -> None:
        cx = self._cx
        if self._count is None and any(value is view for view in self._views):
            return

        def copy(index: Index, element: Value) -> None:
            place, position = self._element(at, index)
            # The rows of one held list are distinct, so a copy of them all repeats none.
            place._is_copying = source is not None and source.site is None
            place.write(element, position)
            place._is_copying = False

        shape = value.shape if isinstance(value, Array) else (ir.Const(len(value.items)),)
        source = value.memory if isinstance(value, Array) else cx.hazards.unplaced(value.owner)
        cx.hazards.replace(self._memory, source, self._count is None, not self._is_copying)
        self._set_shape(shape, at)
        if isinstance(value, Items):
            for position, item in enumerate(value.items):
                copy((ir.Const(position),), item)
        else:
            each_index(cx, shape, lambda index: copy(index, value.get(index)))

    def read(self, at: Expr = ir.ZERO) -> Value:
        cx, form = self._cx, self.form
        form.read(cx)
        if form.conflict is not None:
            if self._count is not None:
                advice = "a list or dict that changes holds one type, so use separate ones"
                return Invalid(f"an item is {form.conflict}: {advice}")
            subject = repr(self.name) if self.name else "this"
            return Invalid(f"{subject} is {form.conflict}: give each case a name of its own")
        if form.signature is None:
            return form.absent or cx.fail(IndexError, "the sequence is empty")
        value = self._read_present(at, *form.signature)
        if form.absent is None:
            return value
        return Maybe(self._part("is_set")._load(at), value, form.absent)

    def _read_present(self, at: Expr, what: str, *details: Any) -> Value:
        cx = self._cx
        if what == "number":
            return cx.wrap(self._load(at), self.form.is_numpy)
        if what == "pick":
            return data.pick(cx, replace(self.form.choices, index=self._part("index")._load(at)))
        if what == "items":
            flavor, fields, count = details
            return Items(tuple(self._part(i).read(at) for i in range(count)), flavor, None, fields)
        if what == "table":
            return Table(details[0], self._part("values").read(at))
        return self._read_array(at, *details)

    def _read_array(self, at: Expr, flavor: type[Any], rank: int) -> Value:
        cx, memory = self._cx, self._memory
        site = cx.site("view") if self._is_reused else None
        view = cx.hazards.make(None if site is None or site.is_marked else site, memory)

        def measure() -> Shape:
            shape = tuple(self._part(("length", axis))._load(at) for axis in range(rank))
            if not all(isinstance(length, ir.Const) for length in shape):
                with cx.hazards.through(view):
                    cx.hazards.read(memory, cx.where)
            return shape

        def get(index: Index) -> Value:
            place, position = self._element(at, index)
            with cx.hazards.through(view):
                cx.hazards.read(memory, cx.where)
            return place.read(position)

        def put(index: Index, value: Value) -> None:
            place, position = self._element(at, index)
            if flavor is np.ndarray and place.form.type is not None:
                place.form.read(cx)
                value = scalars.cast(cx, value, place.form.type.kind, is_numpy=True)
            place.write(value, position)
            with cx.hazards.through(view):
                cx.note_write(memory)

        def resize(change: Expr) -> None:
            length = cx.code.let(measure()[0] + change)
            turns = math.prod(loop.most for loop in cx.loops_since(self._loops))
            self._appended += turns * change.high if turns and change.high > 0 else 0
            limit = cx.unit.limits.max_length
            is_unbounded = math.isinf(self._appended) or change.high >= UNBOUNDED
            room = limit if is_unbounded else min(self._appended, max(limit, _LONGEST_APPENDED))
            high = max(room, self._written_length) if is_unbounded else self._written_length + room
            self._set_length(0, at, length, max(length.low, 0) if change.low >= 0 else 0, int(high))
            cx.cache["resizes", memory] = cx.cache.get(("resizes", memory), 0) + 1
            with cx.hazards.through(view):
                cx.note_write(memory)

        is_mutable = flavor is not tuple
        array = Array(measure, rank, get, put if is_mutable else None, flavor, memory)
        array.resize, array.label = resize if flavor is list else None, self.rename
        if site is not None and site.is_marked:
            return hold(cx, site, array)
        self._views.append(array)
        return array


def place_at(cx: Context, site: Site, name: str = "", is_reused: bool = False) -> Place:
    site.form = site.form or Form()
    return Place(cx, site.form, name, is_reused=is_reused)


def hold(cx: Context, site: Site, value: Value) -> Value:
    """Compute a value now, into memory that can be written to."""
    place = place_at(cx, site)
    place.write(value)
    return scalars.solid(cx, place.read())


def blank(cx: Context, shape: Shape, flavor: type[Any] = list) -> Array:
    """Make an array whose every element is put before it is read. Those decide its type."""
    place = place_at(cx, cx.site("blank"))
    place.form.admit(cx, ("array", list, len(shape)), "a list")
    cx.hazards.replace(place._memory, None, is_whole=True, may_repeat=False)
    place._set_shape(shape, ir.ZERO)
    array = place.read()
    assert isinstance(array, Array)
    array.flavor = flavor
    if flavor is not list:
        array.resize = None
    return array


def new_list(cx: Context, items: Sequence[Value]) -> Value:
    site = cx.site("list")
    made = Items(tuple(items), list, site)
    return hold(cx, site, made) if site.is_marked else made

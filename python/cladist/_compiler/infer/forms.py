"""Types of what is held in variables and memory. They only widen, from pass to pass."""

from collections.abc import Hashable
from typing import Any

from cladist._compiler import ir
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import Pick, Value

# The passes in which a range may grow exactly. Then it jumps to its limit, so that passes end.
_EXACT_NUMBERS = 1
_EXACT_LENGTHS = 4


class Form:
    """The join of all values that were written to a place.

    Attributes
    ----------
    signature
        What they have in common: ("number",), ("pick",), or a container's class and extent.
    conflict : str or None
        Why they cannot share a place.
    """

    def __init__(self) -> None:
        self.signature: tuple[Any, ...] | None = None
        self.conflict: str | None = None
        self.description = ""
        self.absent: Value | None = None
        self.type: ir.Type | None = None
        self.is_numpy = False
        self.choices = Pick([], ir.ZERO)
        self._positions: dict[Hashable, int] = {}
        self._parts: dict[Hashable, Form] = {}
        self._read_in = 0
        self._grown_in: set[int] = set()

    def part(self, key: Hashable) -> "Form":
        if key not in self._parts:
            self._parts[key] = Form()
        return self._parts[key]

    def read(self, cx: Context) -> None:
        self._read_in = cx.unit.passes

    def changed(self, cx: Context) -> bool:
        """Note a change, and return whether this pass has relied on the old form."""
        is_late = self._read_in == cx.unit.passes
        cx.has_learned |= is_late
        return is_late

    def admit(self, cx: Context, signature: tuple[Any, ...], description: str) -> bool:
        if self.signature is None:
            self.signature, self.description = signature, description
            self.changed(cx)
        elif self.signature != signature and self.conflict is None:
            other = description if description != self.description else "one of another shape"
            self.conflict = f"{self.description} in one case and {other} in another"
            self.changed(cx)
        return self.conflict is None

    def _grow(self, cx: Context, type: ir.Type, exact_passes: int, limits: ir.Type) -> None:
        old = self.type
        new = type if old is None else old.join(type)
        if new == old:
            return
        if self.changed(cx) and old is not None:
            self._grown_in.add(cx.unit.passes)
            if len(self._grown_in) > exact_passes and new.kind is ir.Kind.INT:
                low = min(limits.low, new.low) if new.low < old.low else new.low
                high = max(limits.high, new.high) if new.high > old.high else new.high
                new = ir.integer(low, high)
        self.type = new

    def add_number(self, cx: Context, type: ir.Type, is_numpy: bool) -> None:
        self._grow(cx, type, _EXACT_NUMBERS, ir.INT)
        if is_numpy and not self.is_numpy:
            self.is_numpy = True
            self.changed(cx)

    def add_length(self, cx: Context, low: int, high: int) -> None:
        if self.type is not None and len(self._grown_in) > _EXACT_LENGTHS:
            high = self.type.high  # It feeds on itself, so it stops at the limit.
        limits = ir.integer(0, cx.unit.limits.max_length)
        self._grow(cx, ir.integer(low, high), _EXACT_LENGTHS, limits)

    def add_choices(self, cx: Context, chosen: Pick) -> list[int]:
        """Return where each of the objects lies among all that this form has met."""
        added = []
        # Equal objects stay apart unless they are text, or the source would follow their values.
        keys = [item if isinstance(item, str) else id(item) for item in chosen.objects]
        for key, item in zip(keys, chosen.objects, strict=True):
            if key not in self._positions:
                self._positions[key] = len(self._positions)
                added.append(item)
        is_fixed = self.choices.is_fixed and chosen.is_fixed
        if added or is_fixed != self.choices.is_fixed:
            objects = [*self.choices.objects, *added]
            self.choices = Pick(objects, ir.ZERO, self.choices.name or chosen.name, is_fixed)
            self.changed(cx)
        return [self._positions[key] for key in keys]

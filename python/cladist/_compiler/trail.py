"""How a translation came by each host object that it used, so that it can be followed again."""

import operator
import weakref
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from types import FunctionType
from typing import Any


@dataclass(eq=False)
class Origin:
    """An object, as the result of `compute` on earlier ones. Without that it is given as it is.

    The translation has seen only its outline, as `prints.py` defines it, unless it `is_pinned`.
    """

    found: Any
    compute: Callable[..., Any] | None = None
    parents: tuple["Origin", ...] = ()
    is_pinned: bool = False


class Trail:
    """The origins that any pass has met, each after its parents. The first are the `roots`."""

    def __init__(self, *roots: object) -> None:
        self.roots = [Origin(root) for root in roots]
        self.steps: dict[Hashable, Origin] = {}
        self._functions: dict[FunctionType, Origin] = {}

    def add(
        self, key: Hashable, found: object, compute: Callable[..., Any] | None, *parents: Origin
    ) -> Origin:
        """Record what has been computed already. Equal keys mean the same step."""
        if key not in self.steps:
            self.steps[key] = Origin(found, compute, parents)
        return self.steps[key]

    def constant(self, thing: object) -> Origin:
        """Record an object that comes from the source, or from within something pinned."""
        origin = self.add(id(thing), thing, None)
        origin.is_pinned = True
        return origin

    def derive(
        self, parent: Origin | None, compute: Callable[..., Any], *more: Any
    ) -> Origin | None:
        """Record `compute(parent, *more)`. What comes of an object without an origin has none."""
        if parent is None:
            return None
        key = parent, compute, *more
        if key not in self.steps:
            self.add(key, compute(parent.found, *more), lambda new: compute(new, *more), parent)
        return self.steps[key]

    def attribute(self, parent: Origin | None, name: str, *keys: Hashable) -> Origin | None:
        origin = self.derive(parent, getattr, name)
        for key in keys:
            origin = self.derive(origin, operator.getitem, key)
        return origin

    def rely_on(self, parent: Origin | None, compute: Callable[..., Any], *more: Any) -> None:
        """Note that the translation depends on `compute(parent, *more)`, not on all of it."""
        if (origin := self.derive(parent, compute, *more)) is not None:
            origin.is_pinned = True

    def choices(self, origin: Origin | None) -> Origin | None:
        """Note that a list is picked from, which shows its length and its first item."""
        self.rely_on(origin, len)
        if origin is not None and origin.found:
            self.derive(origin, operator.getitem, 0)
        return origin

    def known(self, thing: FunctionType | type) -> Origin:
        """Record a function or class that is the same one for as long as the trail holds."""
        return self.add((id(thing), "itself"), thing, weakref.ref(thing))

    def of_function(self, function: FunctionType, origin: Origin | None = None) -> Origin:
        """Return the origin under which a function was first called."""
        if function not in self._functions:
            self._functions[function] = origin or self.known(function)
        return self._functions[function]

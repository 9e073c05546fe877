"""The scopes of functions that are being interpreted."""

import builtins
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import NoReturn, Optional

from cladist._compiler.flow import Flow
from cladist._compiler.infer import scalars
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import UNBOUND, Host, Maybe, Value
from cladist._compiler.where import Where


def is_library(function: FunctionType) -> bool:
    return function.__globals__.get("__name__", "").startswith("cladist._compiler.")  # type: ignore[no-any-return]


def _outside(function: FunctionType, name: str) -> object:
    if name in (cells := function.__code__.co_freevars):
        return (function.__closure__ or ())[cells.index(name)].cell_contents
    return (function.__globals__ if name in function.__globals__ else vars(builtins))[name]


@dataclass(eq=False)
class Frame:
    """A call of a function, or a comprehension. `function` is the outermost, which is real."""

    flow: Flow
    function: FunctionType
    locals: Collection[str]
    caller: Where | None
    parent: Optional["Frame"] = None
    names: dict[str, Value] = field(default_factory=dict)
    leave: Callable[[Value], NoReturn] | None = None
    give: Callable[[Value], None] | None = None  # takes what is yielded

    def child(self, locals: Collection[str]) -> "Frame":
        return Frame(self.flow, self.function, locals, self.caller, self)

    def look_up(self, cx: Context, name: str) -> Value:
        frame: Frame | None = self
        while frame is not None and name not in frame.locals:
            frame = frame.parent
        if frame is None:
            key = self.function, name
            if key not in cx.cache:
                cx.cache[key] = self._outside(cx, name)
            return cx.cache[key]  # type: ignore[no-any-return]
        value = frame.names.get(name, UNBOUND)
        if value is UNBOUND:
            cx.refuse(f"{name!r} is read before it has a value")
        if isinstance(value, Maybe):
            is_sure = value.absent is UNBOUND or cx.code.refine(value.is_present).low
            return scalars.solid(cx, value) if is_sure else value
        return scalars.solid(cx, value)

    def _outside(self, cx: Context, name: str) -> Host:
        function, trail = self.function, cx.unit.trail
        try:
            if is_library(function):
                return Host(_outside(function, name), name)
            if name not in function.__code__.co_freevars:
                cx.unit.reads.names[id(function.__globals__), name] = function.__globals__
            origin = trail.derive(trail.of_function(function), _outside, name)
            return Host(_outside(function, name), name, is_fixed=False, origin=origin)
        except (KeyError, ValueError):
            cx.refuse(
                f"{name!r} is not defined: define it, or make it a parameter and pass it as data"
            )


@dataclass(eq=False)
class Closure(Value):
    """A function with the values of its defaults. One defined on the device has a `scope`."""

    flow: Flow
    function: FunctionType
    defaults: Mapping[str, Value]
    scope: Frame | None = None

"""Matches a function's parameters with variables, data and the random stream."""

import enum
import functools
import inspect
from collections.abc import Callable, Collection, Hashable, Mapping
from types import CellType, CodeType, FunctionType
from typing import Any, TypeVar

from cladist._arguments import suggestion
from cladist._compiler.where import Where
from cladist._errors import ArgumentError, CompileError
from cladist._space import Space

Thing = TypeVar("Thing")
_Parameter = inspect.Parameter


class ParameterError(CompileError, ArgumentError):
    """A function does not fit its space and data. Either may be at fault."""


def definition_of(function: Any) -> Where:
    while not hasattr(function, "__code__"):
        inner = getattr(function, "func", None) or getattr(function, "__wrapped__", None)
        if inner is None and not hasattr(type(function).__call__, "__code__"):
            return Where(f"<{getattr(function, '__name__', 'function')}>", 1)
        function = inner or type(function).__call__
    return Where(function.__code__.co_filename, function.__code__.co_firstlineno)


def _listed(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, follow_wrapped=False).parameters.values())


@functools.lru_cache(maxsize=256)
def _written(code: CodeType, defaults: int, *keywords: str) -> list[inspect.Parameter]:
    """Return those of any function with this code, with None for each default."""
    cells = tuple(CellType() for _ in code.co_freevars)
    model = FunctionType(code, {}, None, (None,) * defaults, cells)
    model.__kwdefaults__ = dict.fromkeys(keywords)
    return _listed(model)


def declared(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """A decorator's wrapper has the parameters of what it wraps, unless it names its own."""
    if inspect.isfunction(function):
        optional = len(function.__defaults__ or ()), *(function.__kwdefaults__ or ())
        own = _written(function.__code__, *optional) if not vars(function) else _listed(function)
        if not any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in own):
            return own
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # Some built-in functions have none.
        return [_Parameter("x", _Parameter.VAR_POSITIONAL)]


class Leading(enum.Enum):
    """How many parameters, and what to say if they are missing."""

    NOTHING = 0, ""
    VECTOR = 1, "its first parameter must take the vector"
    PARENTS = 2, "its first two parameters must take the parents"
    MOVE = 2, "its first two parameters must take the move"


class Parameters:
    """The first parameters are passed by position, and the rest by name.

    `leading` says what those first ones take. The variables are among them, unless it is a move.

    Attributes
    ----------
    names : list of str
        The variables and data that the function takes by name, and "rng", in its own order.
    """

    def __init__(
        self, function: Callable[..., Any], space: Space, data: Collection[str], leading: Leading
    ) -> None:
        self.where = definition_of(function)
        count, demand = leading.value
        by_name = leading in (Leading.NOTHING, Leading.MOVE)
        variables = [gene.name for gene in space.genes] if by_name else []
        for name in set(variables) & set(data):
            raise ArgumentError(f"{name!r} is both a variable and data")
        own = declared(function)
        positional = [p for p in own if p.kind <= _Parameter.POSITIONAL_OR_KEYWORD]
        if len(positional) < count and all(p.kind is not p.VAR_POSITIONAL for p in own):
            self._refuse(demand)
        taken = positional[:count]
        if leading is Leading.MOVE and any(p.name in (*variables, *data) for p in taken):
            self._refuse(f"{demand}, under names that no variable or data has")
        rest = [p for p in own[len(taken) :] if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        known = dict.fromkeys([*variables, *data])
        self.names = [p.name for p in rest if p.name in known or p.name == "rng"]
        named = set(self.names)
        self._by_position = [
            p.name for p in rest if p.kind is p.POSITIONAL_ONLY and p.name in named
        ]
        if any(p.kind is p.VAR_KEYWORD for p in own):
            self.names += [name for name in known if name not in named]
            named.update(known)
        self.unused = [name for name in known if name not in named]
        for parameter in (p for p in rest if p.name not in named):
            if parameter.default is parameter.empty:
                hint = suggestion(parameter.name, self.unused)
                self._refuse(
                    f"the parameter {parameter.name!r} is not a variable, data or rng{hint}. "
                    f"There are: {', '.join(known) or 'none'}"
                )

    @property
    def key(self) -> Hashable:
        return self.where, tuple(self.names), tuple(self._by_position)

    def _refuse(self, message: str) -> None:
        raise self.where.error(message, ParameterError)

    def arrange(
        self, leading: list[Thing], named: Mapping[str, Thing]
    ) -> tuple[list[Thing], dict[str, Thing]]:
        keywords = {name: named[name] for name in self.names if name not in self._by_position}
        return leading + [named[name] for name in self._by_position], keywords

"""What stands for a Python objective and its data in a checkpoint.

It is taken from the user's own code and values, and not from the C that is made of them, which
differs between devices and releases. What goes into it is part of the checkpoint format.
"""

import ast
import functools
import hashlib
import inspect
import zlib
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from cladist._space import Space
from cladist._tensors import is_tensor
from cladist.compiler import flow
from cladist.compiler.infer import purity
from cladist.compiler.parse import parse
from cladist.compiler.translation import deep_recursion
from cladist.compiler.where import Where
from cladist.errors import CompileError

_PLAIN = type(None), bool, int, float, complex, str, bytes, range, slice
_IDLE_FIELDS = {"annotation", "returns", "decorator_list", "ctx", "kind", "type_comment"}
_HOOKS = "__call__", "__getitem__", "__len__", "__iter__", "__contains__", "__init__"
# The parameters of a frozen distribution.
_HELD = "name", "dist", "parameters", "args", "kwds", "mean", "cov", "alpha"


def _spell(node: Any) -> Iterator[str]:
    """Yield a syntax tree without what is empty or has no effect, the same in every Python."""
    if isinstance(node, ast.Constant):
        yield repr(node.value)
    elif isinstance(node, ast.AST):
        yield f"{type(node).__name__}("
        for name, value in sorted(ast.iter_fields(node)):
            if name not in _IDLE_FIELDS and value is not None and value != []:
                yield f"{name}="
                yield from _spell(value)
        yield ")"
    elif isinstance(node, list):
        for item in node:
            if not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant)):
                yield from _spell(item)
                yield ","
    else:
        yield repr(node)


@functools.lru_cache(maxsize=256)
def _study(node: flow.Definition) -> tuple[str, list[str], set[str]]:
    """Return a function's text, the names that it reads outside, and the attributes it may take."""
    parts = list(ast.walk(node))
    words = {part.value for part in parts if isinstance(part, ast.Constant)}
    attributes = {p.attr for p in parts if isinstance(p, ast.Attribute) and type(p.ctx) is ast.Load}
    body = node.body if isinstance(node.body, list) else [node.body]
    outside = frozenset().union(*map(flow.read, body)) - flow.Flow(node).locals
    text = "".join((*_spell(node.args), *_spell(node.body)))
    return text, sorted(outside), attributes | {word for word in words if isinstance(word, str)}


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _of_numbers(array: Any) -> str:
    array = np.asarray(array, order="C")
    return f"{array.dtype.str}{array.shape}{zlib.crc32(array.reshape(-1).view(np.uint8))}"


def _is_library(thing: object) -> bool:
    if isinstance(thing, FunctionType):
        name = thing.__module__ or "__main__"
    elif isinstance(thing, ModuleType):
        name = thing.__name__
    else:
        name = (thing if isinstance(thing, type) else type(thing)).__module__
    return name.partition(".")[0] == "cladist" or purity.is_foreign_module(name)


class _Walk:
    """Visits what the functions can reach. Of an object it takes only the `attributes` that some
    code names, so that its clocks and logs make no difference."""

    def __init__(self, attributes: set[str]) -> None:
        self.attributes = attributes
        self.named = set(_HOOKS)
        self.code: list[str] = []
        self.tensors: list[Any] = []
        self.has_objects = False
        self._seen: dict[int, tuple[str, object]] = {}

    def of(self, thing: Any) -> str:
        if isinstance(thing, np.generic):
            thing = thing.item()
        if type(thing) in _PLAIN:
            return hex(thing) if type(thing) is int else repr(thing)
        if id(thing) not in self._seen:
            self._seen[id(thing)] = "itself", thing
            self._seen[id(thing)] = _digest(*self._parts(thing)), thing
        return self._seen[id(thing)][0]

    def _parts(self, thing: Any) -> Iterator[str]:
        if is_tensor(thing):
            self.tensors.append(thing.copy())
        elif isinstance(thing, np.ndarray | list | tuple):
            yield from self._sequence(thing)
        elif isinstance(thing, Mapping):
            yield from sorted(self.of(key) + self.of(value) for key, value in thing.items())
        elif isinstance(thing, Set):
            yield from sorted(map(self.of, thing))
        elif isinstance(thing, MethodType):
            yield from map(self.of, (thing.__func__, thing.__self__))
        elif isinstance(thing, functools.partial):
            yield from map(self.of, (thing.func, thing.args, thing.keywords))
        elif isinstance(thing, property):
            yield self.of(thing.fget)
        elif isinstance(thing, staticmethod | classmethod):
            yield self.of(thing.__func__)
        elif _is_library(thing):
            yield from self._foreign(thing)
        elif isinstance(thing, FunctionType):
            yield from self._function(thing)
        else:
            yield from self._members(thing)

    def _sequence(self, items: Any) -> Iterator[str]:
        is_array = isinstance(items, np.ndarray)
        if (is_array and not items.dtype.hasobject) or (
            not is_array and set(map(type, items)) == {float}
        ):
            yield _of_numbers(items)
        else:
            yield from map(self.of, (items.shape, *items.flat) if is_array else items)
        if hasattr(items, "_fields"):
            yield from self._members(items)

    def _foreign(self, thing: Any) -> Iterator[str]:
        """Take what a library's object holds through the names that users know it by."""
        if hasattr(thing, "__name__"):
            yield str(thing.__name__).rpartition(".")[2]
            if not isinstance(owner := getattr(thing, "__self__", None), ModuleType):
                yield self.of(owner)
        elif hasattr(thing, "to_numpy"):
            labels = (list(getattr(thing, name, ())) for name in ("index", "columns"))
            yield from map(self.of, (thing.to_numpy(), *labels))
        elif hasattr(thing, "__wrapped__"):
            yield self.of(thing.__wrapped__)
        elif held := [name for name in _HELD if not callable(getattr(thing, name, print))]:
            yield from (name + self.of(getattr(thing, name)) for name in held)
        elif type(thing).__module__ in ("types", "argparse"):
            yield from self._members(thing)
        elif type(thing).__module__.partition(".")[0] != "cladist" and " at 0x" not in repr(thing):
            yield repr(thing)

    def _function(self, function: FunctionType) -> Iterator[str]:
        try:
            text, outside, attributes = _study(parse(function).node)
        except CompileError:  # It has no source, and so is never compiled.
            return
        self.code.append(text)
        self.named |= attributes
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        for name in outside:
            with suppress(KeyError, ValueError):
                value = cells[name].cell_contents if name in cells else function.__globals__[name]
                yield name + self.of(value)
        yield from map(self.of, (function.__defaults__, function.__kwdefaults__))

    def _members(self, thing: Any) -> Iterator[str]:
        self.has_objects = True
        spent = set() if isinstance(thing, type) else {"__init__"}
        for name in sorted(self.attributes.intersection(dir(thing)) - spent):
            with suppress(AttributeError):
                member = inspect.getattr_static(thing, name)
                if inspect.ismemberdescriptor(member):
                    member = getattr(thing, name)
                if not inspect.ismethoddescriptor(member) or hasattr(member, "__func__"):
                    yield name + self.of(member)


class Identity:
    """Reads the values now, as the compiler does. Tensors stay on the device until `texts`."""

    def __init__(
        self, functions: Mapping[str, Callable[..., Any]], space: Space, data: Mapping[str, Any]
    ) -> None:
        options = [gene.options for gene in space.genes if gene.is_coded]
        roots = [*(functions[role] for role in sorted(functions)), options]
        roots += [data[name] for name in sorted(data)]
        attributes = set(_HOOKS)
        with deep_recursion(Where("", 0)):
            while True:
                walk = _Walk(attributes)
                values = [walk.of(root) for root in roots]
                if not walk.has_objects or walk.named <= attributes:
                    break
                attributes = attributes | walk.named
        variables = [f"{gene.name}{gene.shape}" for gene in space.genes]
        self._code = _digest(*sorted(functions), *variables, *sorted(walk.code))
        self._values = [*sorted(data), *values]
        self._tensors = walk.tensors

    def texts(self) -> tuple[str, str]:
        """Return one for the code and one for the data."""
        while self._tensors:
            self._values.append(_of_numbers(self._tensors.pop(0)))
        return self._code, _digest(*self._values)

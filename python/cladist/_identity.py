"""What stands for a Python objective and its data in a checkpoint.

An `Identity` is taken from the user's own code and values, and holds across devices and releases.
What goes into it is part of the checkpoint format.
"""

import ast
import functools
import hashlib
import inspect
import platform
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from enum import Enum
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from cladist._compiler import flow
from cladist._compiler.infer import purity
from cladist._compiler.parse import parse
from cladist._errors import CompileError
from cladist._space import Space
from cladist._tensors import is_tensor

if TYPE_CHECKING:
    from cladist._compiler.translation import Translation

_PLAIN = type(None), bool, int, float, complex, str, bytes, range, slice
_IDLE_FIELDS = {"annotation", "returns", "decorator_list", "ctx", "kind", "type_comment"}
_DEEPEST = 32
# What a frozen distribution or a sparse matrix holds.
_HELD = "name", "dist", "parameters", "args", "kwds", "mean", "cov", "alpha", "data", "indices"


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
        self.named = set[str]()
        self.code: list[str] = []
        self.has_objects = self.has_sets = False
        self._depth = 0
        self._seen: dict[int, tuple[str, object]] = {}

    def of(self, thing: Any) -> str:
        if isinstance(thing, np.generic):
            thing = thing.item()
        if type(thing) in _PLAIN:
            return hex(thing) if type(thing) is int else repr(thing)
        if self._depth == _DEEPEST:
            return "and more"
        if id(thing) not in self._seen:
            self._seen[id(thing)] = "itself", thing
            self._depth += 1
            self._seen[id(thing)] = _digest(*self._parts(thing)), thing
            self._depth -= 1
        return self._seen[id(thing)][0]

    def _parts(self, thing: Any) -> Iterator[str]:
        if is_tensor(thing):
            yield _of_numbers(thing)
        elif isinstance(thing, Enum):
            yield from (thing.name, self.of(thing.value))
        elif isinstance(thing, np.ndarray | list | tuple):
            yield from self._sequence(thing)
        elif isinstance(thing, Mapping):
            yield from sorted(self.of(key) + self.of(value) for key, value in thing.items())
        elif isinstance(thing, Set):
            self.has_sets = True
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
        if isinstance(items, np.ndarray) and not items.dtype.hasobject:
            yield _of_numbers(items)
            return
        flat = [items.shape, *items.flat] if isinstance(items, np.ndarray) else items
        if set(map(type, flat)) <= {float, int, str, bool, type(None)}:
            yield repr(list(flat))
        else:
            yield from map(self.of, flat)
        if hasattr(items, "_fields"):
            yield from self._members(items)

    def _foreign(self, thing: Any) -> Iterator[str]:
        """Take what a library's object holds through the names that users know it by."""
        if isinstance(thing, np.vectorize):
            yield self.of(thing.pyfunc)
        elif isinstance(inner := getattr(thing, "__wrapped__", None), FunctionType) and not (
            _is_library(inner)
        ):
            yield self.of(inner)
        elif hasattr(thing, "__name__"):
            yield str(thing.__name__).rpartition(".")[2]
            if not isinstance(owner := getattr(thing, "__self__", None), ModuleType):
                yield self.of(owner)
        elif hasattr(thing, "columns") and hasattr(thing, "items"):
            yield from (self.of(name) + self.of(column) for name, column in thing.items())
        elif hasattr(thing, "to_numpy"):
            yield self.of(
                np.asarray(thing.values if hasattr(thing, "values") else thing.to_numpy())
            )
            yield self.of(getattr(thing, "index", None))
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
        yield text
        self.named |= attributes
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        for name in outside:
            with suppress(KeyError, ValueError):
                value = cells[name].cell_contents if name in cells else function.__globals__[name]
                yield name + self.of(value)
        yield from map(self.of, (function.__defaults__, function.__kwdefaults__))

    def _members(self, thing: Any) -> Iterator[str]:
        self.has_objects = True
        cls = thing if isinstance(thing, type) else type(thing)
        names = {n for n in dir(cls) if n.startswith("__") and purity.written_method(cls, n)}
        names |= (self.attributes | {"_field_defaults"}).intersection(dir(thing))
        for name in sorted(names if cls is thing else names - {"__init__", "__post_init__"}):
            with suppress(AttributeError):
                member = inspect.getattr_static(thing, name)
                if inspect.ismemberdescriptor(member):
                    member = getattr(thing, name)
                if not inspect.ismethoddescriptor(member) or hasattr(member, "__func__"):
                    yield name + self.of(member)


class Identity:
    """Reads the values when it is first asked, which with a checkpoint or a job is at once."""

    def __init__(
        self, functions: Mapping[str, Callable[..., Any]], space: Space, data: Mapping[str, Any]
    ) -> None:
        self._functions, self._space, self._data = functions, space, data
        self.has_sets = False  # whose order differs between processes

    @functools.cached_property
    def texts(self) -> list[str]:
        """One for the code, and one for the data."""
        roles, names, genes = sorted(self._functions), sorted(self._data), self._space.genes
        roots = [*map(self._functions.get, roles), [g.options for g in genes if g.is_coded]]
        roots += map(self._data.get, names)
        attributes = set[str]()
        while True:
            walk = _Walk(attributes)
            values = [walk.of(root) for root in roots]
            if not walk.has_objects or walk.named <= attributes:
                break
            attributes = attributes | walk.named
        self.has_sets = walk.has_sets
        variables = [f"{gene.name}{gene.shape}" for gene in genes]
        return [_digest(*roles, *variables, *sorted(walk.code)), _digest(*names, *values)]


@functools.cache
def _compiler() -> str:
    """Stands for all that a translation depends on besides the user's problem."""
    folder = Path(flow.__file__).parent
    files = sorted(path for path in folder.rglob("*.*") if path.suffix in (".py", ".cl"))
    sums = (str(zlib.crc32(path.read_bytes())) for path in files)
    return _digest(*sums, sys.version, np.__version__, platform.node())


class Imprint:
    """The translated program and its data. They miss no change that matters and note none that does
    not, but only one compiler on one machine is sure to make them alike."""

    def __init__(self, translation: "Translation", on_gpu: bool) -> None:
        self._source, self._on_gpu = translation.source, on_gpu
        self._data = {k: v.copy() if is_tensor(v) else v for k, v in translation.data.items()}

    @functools.cached_property
    def texts(self) -> list[str]:
        """One for the compiler, one for the code, and one for the data."""
        data = (name + _of_numbers(self._data.pop(name)) for name in sorted(self._data))
        return [_digest(_compiler(), str(self._on_gpu)), _digest(self._source), _digest(*data)]

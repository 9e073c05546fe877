"""Keys that are equal if the compiler cannot tell two host objects apart.

An outline has what `Host.example` may be asked: the class, an array's shape and layout, a
function's code, and which earlier object it is the same as. The contents add all that `Host.value`
shows. No key keeps a user's object alive.
"""

import functools
import hashlib
import weakref
from collections.abc import Iterator
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from cladist._compiler.infer import purity, registry
from cladist._compiler.library import families
from cladist._tensors import has_tensor, is_tensor

_NUMBERS = {bool, int, float, *(np.dtype(code).type for code in "?bBhHiIlLqQefdg")}
_EXACT = {type(None), type(...), str, bytes, np.str_, np.ufunc}
_PRINTED = {complex, range}  # By their text, -0.0 differs from 0.0 and NaN is NaN.
_FLAT = {type(None), bool, int, float, str}
_CONTAINERS = {list, tuple, dict, set, frozenset}
_PACKAGES = {"cladist", "functools", "numpy", "pandas", "scipy"}
_IMMUTABLE_TYPE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_DISPATCHER = type(np.sum)
_ITEM_BYTES, _KEY_BYTES = 32, 256
MOST_BYTES = 1 << 24  # of all keys, constants and tables that are kept


class Opaque(Exception):
    """An object could change while its key stays the same, or its key would be too large."""


def is_immutable(thing: object) -> bool:
    return type(thing) in _NUMBERS or type(thing) in _EXACT


@functools.lru_cache(maxsize=1024)
def _is_library(module: str) -> bool:
    return module.partition(".")[0] == "cladist" or purity.is_foreign_module(module)


def _is_settled(cls: type) -> bool:
    """Whether no user gives the class other methods."""
    package = str(cls.__module__).partition(".")[0]
    return bool(cls.__flags__ & _IMMUTABLE_TYPE) or package in _PACKAGES


def _member(thing: object) -> object:
    """The compiler takes methods from a class itself, and all else through a recorded step."""
    inner = thing.fget if isinstance(thing, property) else getattr(thing, "__func__", thing)
    return type(thing), weakref.ref(inner) if isinstance(inner, FunctionType) else None


def _of_function(function: FunctionType) -> object:
    """The compiler knows a library's by identity."""
    code, module = function.__code__, function.__module__ or "__main__"
    defaults = len(function.__defaults__ or ()), *(function.__kwdefaults__ or ())
    own = code.co_filename, code, module, function.__qualname__, defaults
    return own, weakref.ref(function) if _is_library(module) else None


def _digest(contents: Any) -> bytes:
    return hashlib.sha256(contents).digest()


class Prints:
    """Takes the keys of one object after another.

    Attributes
    ----------
    tensors : list
        Those whose contents were asked for, in order.
    size, kept : int
        About how many bytes of contents it has seen, and how many their keys take.
    """

    def __init__(self) -> None:
        self.tensors: list[Any] = []
        self.size = self.kept = 0
        self._met: dict[int, tuple[int, object]] = {}
        self._opened: set[int] = set()
        self._classes: dict[type, object] = {}

    def outline(self, thing: Any) -> object:
        kind = type(thing)
        if kind in _NUMBERS:
            return kind
        if kind in _EXACT:
            return kind, thing
        if (met := self._met.get(id(thing))) is not None:
            return met[0]
        self._met[id(thing)] = len(self._met), thing
        if kind is np.ndarray:
            return thing.dtype, thing.shape, thing.flags.c_contiguous, thing.flags.f_contiguous
        if kind is ModuleType:
            return weakref.ref(thing)
        if kind is range or kind is slice:
            return kind
        if kind is FunctionType:
            return _of_function(thing)
        if kind is BuiltinFunctionType and type(thing.__self__) is ModuleType:
            return thing
        return self._class(kind), self._traits(thing)

    def _class(self, cls: type) -> object:
        if _is_settled(cls):
            return weakref.ref(cls)
        if cls not in self._classes:
            self._classes[cls] = tuple(
                (weakref.ref(base), *vars(base), *map(_member, vars(base).values()))
                for base in cls.__mro__
                if not _is_settled(base)
            )
        return self._classes[cls]

    def _traits(self, thing: Any) -> object:
        if isinstance(thing, list | tuple | dict):
            return has_tensor(thing)
        if isinstance(thing, type):
            return self._class(thing)
        if type(thing) is _DISPATCHER:
            return thing
        if isinstance(thing, Iterator):  # Following the trail would use it up.
            raise Opaque
        if isinstance(thing, MethodType):
            return self.outline(thing.__func__), self.outline(thing.__self__)
        if isinstance(thing, functools.partial):
            return len(thing.args), *thing.keywords
        if hasattr(type(thing), "__array__"):
            return tuple(getattr(thing, name, None) for name in ("ndim", "shape")), (
                thing.dtype if isinstance(thing, np.ndarray | np.generic) else None
            )
        return families.recognise(thing)

    def contents(self, thing: Any) -> object:
        kind = type(thing)
        if kind in _NUMBERS:
            return kind, thing if kind is int else repr(thing)
        outline = self.outline(thing)
        if kind in _EXACT or id(thing) in self._opened:
            return outline
        self._opened.add(id(thing))
        return outline, self._inside(thing)

    def _each(self, things: Any) -> object:
        self.size += _ITEM_BYTES * len(things)
        if set(map(type, things)) <= _FLAT:
            return _digest(repr(list(things)).encode("utf-8", "surrogatepass"))
        self.kept += _KEY_BYTES * len(things)
        if self.kept > MOST_BYTES:
            raise Opaque
        return tuple(map(self.contents, things))

    def _inside(self, thing: Any) -> object:
        kind = type(thing)
        if kind is np.ndarray and thing.dtype.hasobject:
            return self._each(list(thing.flat))
        if kind is np.ndarray:
            self.size += thing.nbytes
            return _digest(thing.tobytes())
        if kind is dict:
            return self._each(thing), self._each(thing.values())
        if kind in _CONTAINERS or (isinstance(thing, tuple) and hasattr(kind, "_fields")):
            return self._each(thing)
        if kind is slice:
            return self._each((thing.start, thing.stop, thing.step))
        if kind in _PRINTED or isinstance(thing, np.dtype):
            return repr(thing)
        if kind is ModuleType or isinstance(thing, type):
            return None
        if kind is FunctionType:
            return weakref.ref(thing)
        if is_tensor(thing):
            self.tensors.append(thing)
            has_range = thing.dtype.kind in "iu" and thing.size
            return thing.dtype, has_range and (int(thing.min()), int(thing.max()))
        if isinstance(thing, Enum):
            return thing.name, self.contents(thing.value)
        return self._inside_callable(thing)

    def _inside_callable(self, thing: Any) -> object:
        kind = type(thing)
        if kind is MethodType:
            return self._each((thing.__func__, thing.__self__))
        if kind is functools.partial:
            return self._each((thing.func, thing.args, thing.keywords))
        if kind is np.vectorize:
            return self._each((thing.pyfunc, thing.otypes, thing.signature, thing.excluded))
        is_unbound = kind is BuiltinFunctionType and isinstance(thing.__self__, ModuleType | type)
        if is_unbound or kind is _DISPATCHER or registry.find(thing) is not None:
            return thing
        if families.is_instance(thing, "cladist.stats", "Distribution"):
            return weakref.ref(thing)
        if hasattr(thing, "cache_info") or hasattr(thing, "py_func"):
            return self.contents(getattr(thing, "__wrapped__", None))
        raise Opaque

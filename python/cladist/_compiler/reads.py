"""What a translation read outside its function, and whether that has changed since."""

import functools
import hashlib
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from cladist._compiler.infer import purity
from cladist._tensors import is_tensor

Probe = Callable[[], object]

_EXACT = {type(None), bool, int, str, bytes}
_PRINTED = {float, complex, range, slice}  # By their text, -0.0 differs from 0.0 and NaN is NaN.
_CONTAINERS = {list, tuple, dict, set, frozenset}
_LIBRARIES = {"math", "numpy", "cladist"}


class Reads:
    """Inference fills this in.

    Attributes
    ----------
    names
        The globals that were looked up, with their module's namespace.
    objects
        The tensors, and the functions that were inlined and so had their closures read, by id.
    calls
        What the host computed: the arguments, the result, and the way to compute it again.
    """

    def __init__(self) -> None:
        self.names: dict[tuple[int, str], dict[str, Any]] = {}
        self.objects: dict[int, object] = {}
        self.calls: dict[Hashable, tuple[object, object, Probe]] = {}


def _is_library(thing: object) -> bool:
    """Whether it is a module, function or class that no user changes."""
    if isinstance(thing, ModuleType):
        return thing.__name__.partition(".")[0] in _LIBRARIES
    is_own = str(getattr(thing, "__module__", "")).partition(".")[0] == "cladist"
    return isinstance(thing, np.dtype) or (callable(thing) and (is_own or purity.is_foreign(thing)))


def _cells(function: FunctionType) -> list[object]:
    contents: list[object] = []
    for cell in function.__closure__ or ():
        contents.append(cell)  # It stands for itself while it is empty.
        with suppress(ValueError):
            contents[-1] = cell.cell_contents
    return contents


class Fingerprints:
    """Makes keys that are equal if two things translate alike.

    Numbers, arrays and containers count by their contents, functions by their code and closure, and
    tensors by their shape and type. Other objects count by identity.

    Attributes
    ----------
    tensors : list
        Those met, in order.
    identified : list
        The objects whose ids are in the keys. They must live as long as those.
    """

    def __init__(self) -> None:
        self.tensors: list[Any] = []
        self.identified: list[object] = []
        self._met: dict[int, tuple[int, object]] = {}

    def has_met(self, thing: object) -> bool:
        return id(thing) in self._met

    def _identity(self, thing: object) -> int:
        self.identified.append(thing)
        return id(thing)

    def of(self, thing: Any) -> Hashable:
        kind: Any = type(thing)
        if kind in _EXACT:
            return kind, thing
        if kind in _PRINTED or isinstance(thing, np.generic):
            return kind, repr(thing)
        if id(thing) in self._met:
            return self._met[id(thing)][0]
        self._met[id(thing)] = len(self._met), thing
        return kind, self._contents(thing)

    def _contents(self, thing: Any) -> Hashable:
        if type(thing) is FunctionType and not _is_library(thing):
            inside = *_cells(thing), thing.__defaults__, thing.__kwdefaults__
            places = map(self._identity, (thing.__code__, thing.__globals__))
            return *places, *map(self.of, inside)
        if is_tensor(thing):
            self.tensors.append(thing)
            return thing.shape, thing.dtype
        if isinstance(thing, np.ndarray):
            if thing.dtype.hasobject:
                return thing.shape, *map(self.of, thing.flat)
            return thing.shape, thing.dtype, hashlib.sha256(thing.tobytes()).digest()
        if isinstance(thing, MethodType):
            return self.of(thing.__func__), self.of(thing.__self__)
        if isinstance(thing, functools.partial):
            return tuple(map(self.of, (thing.func, thing.args, thing.keywords)))
        own = None if type(thing) in _CONTAINERS else self._identity(thing)
        if isinstance(thing, Mapping):
            return own, *map(self.of, thing), *map(self.of, thing.values())
        is_container = isinstance(thing, Collection) and getattr(thing, "ndim", 1) > 0
        return (own, *map(self.of, thing)) if is_container else own


def _is_opaque(arguments: object) -> bool:
    """Whether they hold an object that can change while its fingerprint stays."""
    prints = Fingerprints()
    prints.of(arguments)
    return not all(map(_is_library, prints.identified))


class Watch:
    """Repeats a translation's reads. `prints` has taken the function's own fingerprint."""

    def __init__(self, reads: Reads, prints: Fingerprints) -> None:
        self._probes: list[Probe] = []
        self._expected: list[Hashable] = []

        def add(probe: Probe, found: object) -> None:
            self._probes.append(probe)
            self._expected.append(prints.of(found))

        for (_, name), scope in reads.names.items():
            add(functools.partial(scope.get, name), scope.get(name))
        for arguments, result, again in reads.calls.values():
            if _is_opaque(arguments):
                add(again, result)
        for thing in reads.objects.values():
            if not prints.has_met(thing):
                add(functools.partial(lambda same: same, thing), thing)
        self._identified = prints.identified  # While they live, no other object has their ids.

    def is_current(self, prints: Fingerprints) -> bool:
        for probe, expected in zip(self._probes, self._expected, strict=True):
            if prints.of(probe()) != expected:
                return False
        return True

"""Walks the public names of the Python package."""

import dis
import functools
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import Parameter, Signature
from types import ModuleType
from typing import Any

import cladist as cd
import cladist.array as xp
from cladist import stats
from cladist._optimize import Options
from cladist.stats._distribution import _DEFAULTS

MODULES: tuple[ModuleType, ...] = cd, stats, xp, xp.random

# Users get these, or test for them. Their constructors are not public.
_NEVER_CALLED = {
    cd.Algorithm,
    cd.Compiled,
    cd.Device,
    cd.Population,
    cd.Rank,
    cd.Result,
    cd.Variable,
    stats.Continuous,
    stats.Discrete,
    stats.Distribution,
    stats.Frozen,
    stats.FrozenContinuous,
    stats.FrozenDiscrete,
    xp.DeviceStats,
    xp.Tensor,
}


@dataclass(frozen=True)
class Entry:
    """A public name. `signature` is None unless users call it."""

    name: str
    kind: str  # module, constant, function, class, object, method or property
    thing: Any
    signature: Signature | None = None

    @property
    def doc(self) -> str:
        return inspect.cleandoc(self.thing.__doc__ or "")


def _with_options(function: Any) -> Signature:
    """Spell out the `**options` that go on to a `Search`."""
    own = inspect.signature(function)
    keywords = dict(inspect.signature(cd.Search).parameters)
    if function is cd.maximize:
        keywords["directions"] = keywords["directions"].replace(default="max")
    *leading, _ = own.parameters.values()
    return own.replace(parameters=leading + [keywords[name] for name in Options.__annotations__])


def _signature(thing: Any) -> Signature | None:
    if thing is cd.minimize or thing is cd.maximize:
        return _with_options(thing)
    if isinstance(thing, stats.Distribution):
        return Signature(
            [
                Parameter(
                    p, Parameter.POSITIONAL_OR_KEYWORD, default=_DEFAULTS.get(p, Parameter.empty)
                )
                for p in thing.parameters
            ]
        )
    if inspect.isclass(thing) and (thing in _NEVER_CALLED or issubclass(thing, Exception)):
        return None
    return inspect.signature(thing) if callable(thing) else None


def _kind(thing: Any) -> str:
    if inspect.ismodule(thing):
        return "module"
    if inspect.isclass(thing):
        return "class"
    if inspect.isfunction(thing):
        return "function"
    return "object" if callable(thing) else "constant"


def exports(module: ModuleType, prefix: str = "") -> Iterator[Entry]:
    """Yield what `__all__` lists, in alphabetical order."""
    for name in sorted(module.__all__, key=str.lower):
        thing = getattr(module, name)
        yield Entry(prefix + name, _kind(thing), thing, _signature(thing))


def own_classes(cls: type) -> list[type]:
    """The class, and those of its bases that come from the same package."""
    package = cls.__module__.partition(".")[0]
    return [base for base in cls.__mro__ if base.__module__.partition(".")[0] == package]


def namespace(cls: type) -> dict[str, Any]:
    return {name: x for base in reversed(own_classes(cls)) for name, x in vars(base).items()}


def members(entry: Entry) -> Iterator[Entry]:
    """Yield the public methods and properties of a class or an object, the inherited too."""
    if entry.kind not in ("class", "object") or isinstance(entry.thing, stats.Distribution):
        return
    is_class = entry.kind == "class"
    cls = entry.thing if is_class else type(entry.thing)
    for name, thing in sorted(namespace(cls).items()):
        if name.startswith("_") and not (is_class and name == "__call__"):
            continue
        if isinstance(thing, property | functools.cached_property):
            yield Entry(f"{entry.name}.{name}", "property", thing)
        elif isinstance(thing, classmethod | staticmethod):
            signature = inspect.signature(getattr(cls, name))
            yield Entry(f"{entry.name}.{name}", "method", thing.__func__, signature)
        elif inspect.isfunction(thing):
            signature = inspect.signature(thing)
            bound = signature.replace(parameters=list(signature.parameters.values())[1:])
            yield Entry(f"{entry.name}.{name}", "method", thing, bound)


def entries(module: ModuleType, prefix: str = "") -> Iterator[Entry]:
    """Yield each export that has a docstring of its own, and after it its members."""
    for entry in exports(module, prefix):
        if entry.kind not in ("module", "constant"):
            yield entry
            yield from members(entry)


def fields(cls: type) -> list[str]:
    """The public attributes that a class declares, or that its constructor sets."""
    names: list[str] = []
    for base in reversed(own_classes(cls)):
        names += inspect.get_annotations(base)
        if inspect.isfunction(constructor := vars(base).get("__init__")):
            steps = dis.get_instructions(constructor)
            names += [step.argval for step in steps if step.opname == "STORE_ATTR"]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def returned(entry: Entry) -> Entry | None:
    """The class of a call's result, if it is the package's and yet has no public name."""
    if entry.signature is None or entry.kind == "class":
        return None
    cls = entry.signature.return_annotation
    if isinstance(cls, str) and inspect.isfunction(entry.thing):
        cls = entry.thing.__globals__.get(cls)
    if inspect.isclass(cls) and cls.__module__.startswith("cladist.") and not is_exported(cls):
        return Entry(f"{entry.name}()", "class", cls)
    return None


def is_exported(cls: type) -> bool:
    return any(getattr(module, cls.__name__, None) is cls for module in MODULES)

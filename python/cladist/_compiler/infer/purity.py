"""Which calls the host may make once for all candidates, and what to say about the others."""

import builtins
import operator
import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any

import numpy as np

from cladist._compiler.infer.registry import as_special, twins
from cladist._compiler.where import ON_THE_HOST

_BUILTINS = """abs all any bool dict divmod enumerate float frozenset getattr hasattr int len list
    max min ord chr pow range reversed round set slice sorted str sum tuple zip"""
_PURE_BUILTINS = [getattr(builtins, name) for name in _BUILTINS.split()]
_PURE_PACKAGES = {"math", "numpy", "itertools", "_operator", "statistics", "pandas"}
_RANDOM_MODULES = "random", "numpy.random", "cladist.array.random"
_IMPURE = frozenset(
    """at copyto dump fill fill_diagonal partition place put put_along_axis putmask resize sample
    save savetxt savez savez_compressed setfield setflags setitem delitem iand ior tofile""".split()  # noqa: SIM905
)
_READERS = frozenset(
    """copy count get index items keys values difference intersection isdisjoint issubset issuperset
    union""".split()  # noqa: SIM905
)


def _module(function: Any) -> str:
    if isinstance(function, FunctionType):  # One defined under bare globals has None.
        return function.__module__ or "__main__"
    owner = getattr(function, "__self__", None)
    of_owner = getattr(owner if isinstance(owner, type) else type(owner), "__module__", "")
    return getattr(function, "__module__", None) or of_owner


def _is_random(function: Any) -> bool:
    owner = getattr(function, "__self__", function)
    modules = _module(function), type(owner).__module__
    return any(name.lstrip("_").startswith(_RANDOM_MODULES) for name in modules)


def is_pure(function: Any) -> bool:
    if isinstance(function, np.ufunc) or any(function is known for known in _PURE_BUILTINS):
        return True
    if getattr(function, "__self__", None) is dict or as_special(function):
        return True
    is_listed = _module(function).partition(".")[0] in _PURE_PACKAGES
    name = getattr(function, "__name__", "")
    is_in_place = (
        _module(function) == "_operator" and name[:1] == "i" and hasattr(operator, name[1:])
    )
    return is_listed and name not in _IMPURE and not is_in_place and not _is_random(function)


def is_pure_method(cls: type[Any], name: str) -> bool:
    if issubclass(cls, np.ndarray | np.generic | np.ufunc):
        return name not in _IMPURE and name != "sort"
    if issubclass(cls, list | Mapping | set):
        return name in _READERS
    return issubclass(cls, str | tuple | frozenset | range | int | float)


def gives_shape(function: Any) -> bool:
    return any(function is known for known in (len, np.shape, np.size, np.ndim, hasattr))


def _is_for_tensors(function: Any) -> bool:
    return _module(function).startswith("cladist.array")


def numpy_twin(function: Any) -> Any:
    """A function of `cladist.array` means what NumPy's of that name does."""
    if not isinstance(function, FunctionType) or not _is_for_tensors(function):
        return function
    return twins.get(function.__name__) or getattr(np, function.__name__, function)


def is_foreign(function: Any) -> bool:
    """Whether its source, if it has any, is not meant to be inlined."""
    return _is_for_tensors(function) or is_foreign_module(_module(function))


def is_foreign_module(name: str) -> bool:
    package = name.partition(".")[0]
    if package in ("numpy", "scipy", "pandas"):
        return True
    # A user's own module may share a name with one of Python's.
    file = getattr(sys.modules.get(package), "__file__", None) or sys.base_prefix
    return package in sys.stdlib_module_names and file.startswith(sys.base_prefix)


def written_method(cls: type[Any], name: str) -> FunctionType | None:
    """Return a special method that a user wrote, and no decorator generated."""
    method = getattr(cls, name, None)
    if not isinstance(method, FunctionType) or is_foreign(method):
        return None
    return None if method.__code__.co_filename == "<string>" else method


def full_name(function: Any) -> str:
    module, name = _module(function), getattr(function, "__name__", type(function).__name__)
    return name if module in ("", "builtins", "__main__") else f"{module}.{name}"


def advice(function: Any) -> str:
    if function is print:
        return "remove it, and watch the search through a callback"
    if function is not None and _is_random(function):
        return "give the objective a parameter named rng, and draw from that"
    return f"write it with loops, math and NumPy, compute it beforehand as data, {ON_THE_HOST}"

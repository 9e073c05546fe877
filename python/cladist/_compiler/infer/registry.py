"""How the library offers its versions of Python's and NumPy's functions.

An intrinsic runs while compiling, on `Value`s. A recipe is plain Python in the subset that users
write, and is inlined like their helpers, but without checks on its indices and loops.
"""

import sys
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Entry(NamedTuple):
    function: Callable[..., Any]
    is_recipe: bool
    is_eager: bool  # It goes before the host, even if all arguments are there.


class Special(NamedTuple):
    """Stands for a function of `scipy.special`, which only the user imports."""

    name: str


_entries: dict[Hashable, Entry] = {}
# What a function of `cladist.array` means, by name, where NumPy may have none.
twins: dict[str, Callable[..., Any]] = {}
# Each sees a call first, as (cx, callee, args, keywords), and returns its value or None.
claimants: list[Callable[..., Any]] = []


def _register(
    targets: tuple[Any, ...], is_recipe: bool, is_eager: bool
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        _entries.update(dict.fromkeys(targets or [function], Entry(function, is_recipe, is_eager)))
        return function

    return register


def intrinsic(*targets: Any, is_eager: bool = False) -> Callable[[Function], Function]:
    return _register(targets, False, is_eager)


def primitive(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make an intrinsic that recipes call under its own name, and so without the context."""
    return _register((), False, True)(function)


def recipe(*targets: Any, is_eager: bool = False) -> Callable[[Function], Function]:
    return _register(targets, True, is_eager)


def claimant(function: Function) -> Function:
    """Offer every call to a function, for callees that cannot be listed beforehand."""
    claimants.append(function)
    return function


def as_special(target: object) -> Special | None:
    name = getattr(target, "__name__", None)
    module = sys.modules.get("scipy.special")
    is_special = module and isinstance(name, str) and vars(module).get(name) is target
    return Special(str(name)) if is_special else None


def find(target: object) -> Entry | None:
    try:
        return _entries.get(as_special(target) or target)
    except TypeError:
        return None

"""Recognises the objects of `cladist.stats` and `scipy.stats`, and imports neither for that."""

import importlib
import sys
from types import MethodType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cladist._compiler.where import ON_THE_HOST

if TYPE_CHECKING:
    from cladist.stats import Distribution

_DEFAULTS = {"loc": 0.0, "scale": 1.0}
# By package and name, each class and its frozen form.
_MULTIVARIATE = {
    ("cladist", "categorical"): ("Categorical", "FrozenCategorical"),
    ("cladist", "dirichlet"): ("Dirichlet", "FrozenDirichlet"),
    ("cladist", "multivariate_normal"): ("MultivariateNormal", "FrozenMultivariateNormal"),
    ("scipy", "dirichlet"): ("dirichlet_gen", "dirichlet_frozen"),
    ("scipy", "multivariate_normal"): ("multivariate_normal_gen", "multivariate_normal_frozen"),
}


class Callee(NamedTuple):
    """A method of a distribution. It has a `family` if that is one of Cladist's univariate ones."""

    label: str
    family: "Distribution | None"
    method: str
    is_frozen: bool
    is_scipys: bool


def is_instance(thing: object, module: str, name: str) -> bool:
    """A class whose module is not loaded has no instances."""
    cls = getattr(sys.modules.get(module), name, None)
    return isinstance(cls, type) and isinstance(thing, cls)


def receiver_of(function: Any) -> Any:
    return function.__self__ if isinstance(function, MethodType) else function


def method_of(function: Any) -> str:
    return function.__name__ if isinstance(function, MethodType) else "__call__"


def _counterpart(scipys: Any) -> "Distribution | None":
    """A user's subclass may have any name, and means something else."""
    ours = getattr(importlib.import_module("cladist.stats"), scipys.name, None)
    original: Any = getattr(sys.modules["scipy.stats"], scipys.name, None)
    is_same = type(original) is type(scipys) and (original.a, original.b) == (scipys.a, scipys.b)
    return ours if is_same and is_instance(ours, "cladist.stats", "Distribution") else None


def recognise(function: object) -> Callee | None:
    receiver, method = receiver_of(function), method_of(function)
    is_frozen = is_instance(receiver, "cladist.stats", "Frozen") or is_instance(
        receiver, "scipy.stats.distributions", "rv_frozen"
    )
    family = receiver.dist if is_frozen else receiver
    if is_instance(family, "cladist.stats", "Distribution"):
        return Callee(family.name, family, method, is_frozen, is_scipys=False)
    if any(is_instance(family, "scipy.stats", kind) for kind in ("rv_continuous", "rv_discrete")):
        method = "__call__" if method == "freeze" else method
        return Callee(family.name, _counterpart(family), method, is_frozen, is_scipys=True)
    return None


def recognise_multivariate(function: object) -> Callee | None:
    cls = type(receiver_of(function))
    for (package, name), classes in _MULTIVARIATE.items():
        if cls.__name__ in classes and cls.__module__.startswith(f"{package}.stats."):
            is_frozen = cls.__name__ == classes[1]
            return Callee(name, None, method_of(function), is_frozen, package == "scipy")
    return None


def no_method(callee: Callee) -> str:
    return (
        f"{callee.label}.{callee.method}() cannot run on a device: compute it beforehand as data, "
        f"{ON_THE_HOST}"
    )


def default_of(parameter: str) -> float | None:
    return _DEFAULTS.get(parameter)


def frozen_parameters(method: Any, names: tuple[str, ...]) -> tuple[Any, ...]:
    """Return those of the frozen distribution to which a method is bound."""
    frozen = method.__self__
    if is_instance(frozen, "cladist.stats", "Frozen"):
        given = frozen.parameters
    else:
        given = _DEFAULTS | dict(zip(names, frozen.args, strict=False)) | frozen.kwds
    return tuple(given[name] for name in names)


def frozen_arrays(method: Any, name: str) -> tuple[Any, ...]:
    """Return the same for a multivariate distribution."""
    frozen = method.__self__
    if name == "multivariate_normal":
        return frozen.mean, frozen.cov, getattr(frozen, "allow_singular", False)
    if name == "dirichlet":
        return (frozen.alpha,)
    return (frozen.pmf(np.arange(int(frozen.support()[1]) + 1)),)

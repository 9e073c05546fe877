"""Stochastic search on any OpenCL device, for objectives written in plain Python.

Examples
--------
>>> import cladist as cd
>>> def bowl(x, n):
...     return (x - 1.5) ** 2 + abs(n - 7)
>>> result = cd.minimize(bowl, {"x": cd.Real(-5, 5), "n": cd.Int(0, 20)}, seed=1)
>>> round(result.x["x"], 3), result.x["n"]
(1.5, 7)
"""

import importlib
from typing import TYPE_CHECKING

from cladist import _native
from cladist._compiled import Compiled, compile
from cladist._devices import Device, devices
from cladist._errors import (
    ArgumentError,
    CompileError,
    DeviceError,
    Error,
    EvaluationError,
    MismatchWarning,
    StateError,
    WriteError,
)
from cladist._front import hypervolume
from cladist._markers import prange, require
from cladist._objective import CObjective
from cladist._optimize import maximize, minimize
from cladist._population import Population
from cladist._result import Rank, Result
from cladist._search import Search
from cladist._variables import Bool, Choice, Int, Permutation, Real, Simplex, Subset, Variable

# What a plain search does not need, with its module.
_LATER = {
    "Algorithm": "_algorithms.base",
    "Anneal": "_algorithms.anneal",
    "CMAES": "_algorithms.cmaes",
    "DE": "_algorithms.de",
    "GA": "_algorithms.ga",
    "NSGA2": "_algorithms.nsga",
    "NSGA3": "_algorithms.nsga",
    "PSO": "_algorithms.pso",
    "ACO": "_algorithms.tours",
    "EAX": "_algorithms.tours",
    "build_option": "_kernels",
    "differential_evolution": "_scipy.evolution",
    "tsp": "_tsp",
}

if TYPE_CHECKING:
    from cladist import array as array
    from cladist import stats as stats
    from cladist._algorithms.anneal import Anneal
    from cladist._algorithms.base import Algorithm
    from cladist._algorithms.cmaes import CMAES
    from cladist._algorithms.de import DE
    from cladist._algorithms.ga import GA
    from cladist._algorithms.nsga import NSGA2, NSGA3
    from cladist._algorithms.pso import PSO
    from cladist._algorithms.tours import ACO, EAX
    from cladist._kernels import build_option
    from cladist._scipy.evolution import differential_evolution
    from cladist._tsp import tsp
else:

    def __getattr__(name: str) -> object:
        """Load one of those, `cladist.array` or `cladist.stats` when it is first used."""
        if name in ("array", "stats"):
            return importlib.import_module(f"cladist.{name}")
        if name in _LATER:
            globals()[name] = getattr(importlib.import_module(f"cladist.{_LATER[name]}"), name)
            return globals()[name]
        raise AttributeError(f"module 'cladist' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__", "array", "stats"]


__version__: str = _native.text(_native.lib.cld_version())

__all__ = [
    "ACO",
    "CMAES",
    "DE",
    "EAX",
    "GA",
    "NSGA2",
    "NSGA3",
    "PSO",
    "Algorithm",
    "Anneal",
    "ArgumentError",
    "Bool",
    "CObjective",
    "Choice",
    "CompileError",
    "Compiled",
    "Device",
    "DeviceError",
    "Error",
    "EvaluationError",
    "Int",
    "MismatchWarning",
    "Permutation",
    "Population",
    "Rank",
    "Real",
    "Result",
    "Search",
    "Simplex",
    "StateError",
    "Subset",
    "Variable",
    "WriteError",
    "build_option",
    "compile",
    "devices",
    "differential_evolution",
    "hypervolume",
    "maximize",
    "minimize",
    "prange",
    "require",
    "tsp",
]

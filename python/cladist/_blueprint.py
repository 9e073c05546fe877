"""Makes the library's objectives and searches for one problem, as often as they are needed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from cladist._compiled import ObjectiveLike
from cladist._compiler import Limits
from cladist._driver import apply_settings
from cladist._errors import ArgumentError, EvaluationError
from cladist._exchange import Exchange
from cladist._native import Floats, Handle, c_string, check, create, doubles, ffi, lib
from cladist._objective import CObjective, HostObjective, Objective, Problem, SourceObjective
from cladist._python_objective import PythonObjective


@dataclass(frozen=True)
class Blueprint:
    """All of a search but its data and its limits. With no function, `exchange` scores."""

    problem: Problem
    function: ObjectiveLike | None
    goals: int
    exchange: Exchange
    noisy: bool | None
    limits: Limits
    algorithm: str
    settings: Mapping[str, Any]
    operators: dict[str, Any]

    def objective(self, data: dict[str, Any]) -> Objective:
        objective = self._bare_objective(data)
        noisy = self.noisy
        if noisy is None and isinstance(objective, PythonObjective):
            noisy = objective.translation.is_noisy
        if noisy is not None:
            check(lib.cld_objective_set_noisy(objective.handle, noisy))
        return objective

    def _bare_objective(self, data: dict[str, Any]) -> Objective:
        function = self.function
        if callable(function):
            return PythonObjective(self.problem, function, data, self.operators, self.limits)
        if self.operators:
            raise ArgumentError("operators in Python need an objective in Python: give C source")
        if isinstance(function, CObjective):
            return SourceObjective(self.problem, function, data)
        if data:
            raise ArgumentError("there is no objective to read the data")
        return HostObjective(self.problem, self.goals, self.exchange.score)

    def search(self, objective: Objective, **more: object) -> Handle:
        search = create("search", objective.handle, c_string(self.algorithm))
        apply_settings(search, {**self.settings, **objective.operators, **more})
        return search

    def sample(
        self, objective: Objective, count: int, seed: int, start: Floats | None = None
    ) -> Floats:
        """Return the violations of a small search's start, so that no other program is compiled."""
        if start is not None and "repair" in {*self.settings, *self.operators}:
            return objective.evaluate(start[None], 0)[1]  # A repair could move the candidate.
        fewer = {"elites": 0} if "elites" in self.settings else {}
        search = self.search(objective, population=count, islands=1, seed=seed, **fewer)
        if start is not None:
            check(lib.cld_search_set_start(search, doubles(start), 1))
        with suppress(EvaluationError):  # The search itself meets it, and explains it.
            check(lib.cld_search_step(search, 0))
        violations = np.empty(count)
        check(lib.cld_search_get_population(ffi.NULL, ffi.NULL, doubles(violations), search))
        return violations

"""What a search has found: its best candidate or its front, and what they violate."""

from typing import Any

import numpy as np

from cladist._blueprint import Blueprint
from cladist._front import Front, read_front
from cladist._native import Floats, Handle, doubles, lib
from cladist._objective import Objective
from cladist._python_objective import PythonObjective

_DRAWS = 256  # from which a noisy candidate's violations are estimated


class Findings:
    """Keeps the latest answers, since they can cost evaluations."""

    def __init__(self, handle: Handle, blueprint: Blueprint) -> None:
        self._handle = handle
        self._blueprint = blueprint
        self._latest_front: tuple[tuple[int, int, bool], Front] | None = None
        self._latest_violations: tuple[bytes, dict[str, float]] = b"", {}

    def forget_front(self) -> None:
        self._latest_front = None

    def forget_violations(self) -> None:
        self._latest_violations = b"", {}

    def violations(self, objective: Objective, row: Floats, violation: float) -> dict[str, float]:
        """Split a candidate's violation by constraint."""

        def score() -> Floats:
            if isinstance(objective, PythonObjective) and objective.translation.is_noisy:
                drawn = objective.evaluate(np.tile(row, (_DRAWS, 1)), 0)[1]
                return np.array([np.nan_to_num(drawn).mean()])
            return self._blueprint.sample(objective, 2, lib.cld_search_seed(self._handle), row)

        key = np.append(row, violation).tobytes()
        if key != self._latest_violations[0]:
            self._latest_violations = key, objective.violations(violation, score)
        return dict(self._latest_violations[1])

    def best(self, objective: Objective, summary: Any, is_driven: bool) -> dict[str, Any]:
        """Return the fields of a result that the summary does not settle."""
        if objective.goals > 1:
            return self._front(objective, summary, self._draws(summary, is_driven))
        space = self._blueprint.problem.space
        row = np.empty(space.dimension)
        if lib.cld_search_get_best(doubles(row), self._handle) != lib.CLD_OK:
            return {"x": None}
        violations = self.violations(objective, row, summary.violation)
        return {"x": space.decode(row), "violations": violations}

    def _draws(self, summary: Any, is_driven: bool) -> int:
        # A callback may run after every generation, and a fault would only come again.
        if self._blueprint.function is None or is_driven or summary.reason == lib.CLD_STOP_FAULT:
            return 0
        return int(lib.CLD_DEFAULT_DRAWS)

    def _front(self, objective: Objective, summary: Any, draws: int) -> dict[str, Any]:
        problem, goals = self._blueprint.problem, objective.goals
        key = summary.evaluations, draws, summary.reason == lib.CLD_STOP_INTERRUPTED
        if self._latest_front is None or self._latest_front[0] != key:
            front = read_front(self._handle, problem.space.dimension, goals, draws)
            self._latest_front = key, front
        front = self._latest_front[1]
        fields = {
            "x": problem.space.decode_batch(front.rows.copy()),
            "fun": front.values.copy(),
            "stderr": front.errors.copy() if np.any(front.errors) else None,
            "directions": problem.directions(goals),
        }
        if len(front.rows):
            worst = int(np.argmax(front.violations))
            violation = float(front.violations[worst])
            violations = self.violations(objective, front.rows[worst], violation)
            fields |= {"violation": violation, "feasible": violation == 0, "violations": violations}
        return fields

"""Carries candidates out of a search, and their scores back in, for `ask` and `tell`."""

from typing import Any

import numpy as np

from cladist._arguments import numeric
from cladist._native import Floats
from cladist.errors import ArgumentError, StateError


class Exchange:
    """Breeding is a pure function of the search's state. So `ask` breeds a generation and abandons
    it, and `tell` breeds the same one again with the scores at hand. A generation may take several
    batches."""

    def __init__(self) -> None:
        self.asked: Floats | None = None
        self._told: list[tuple[Floats, Floats]] = []
        self._served = 0

    def rewind(self) -> None:
        self._served = 0

    def forget(self) -> None:
        self._told.clear()

    def score(self, rows: Floats, values: Floats, violations: Floats) -> bool:
        if self._served == len(self._told):
            self.asked = rows.copy()
            return False
        values[:], violations[:] = self._told[self._served]
        self._served += 1
        return True

    def accept(self, values: Any, violations: Any, goals: int) -> None:
        if self.asked is None:
            raise StateError("there is nothing to tell: call ask() first")
        count = len(self.asked)
        values = numeric(values, "the values")
        if values.shape not in [(count, goals)] + [(count,)] * (goals == 1):
            raise ArgumentError(
                f"ask() gave {count} candidates, but the values have the shape {values.shape}"
            )
        violations = numeric(np.zeros(count) if violations is None else violations, "violations")
        if violations.shape[:1] != (count,):
            raise ArgumentError(
                f"ask() gave {count} candidates, but violations have the shape {violations.shape}"
            )
        total = np.maximum(violations, 0.0).reshape(count, -1).sum(axis=1)
        self._told.append((values.reshape(count, goals).copy(), total))
        self.asked = None

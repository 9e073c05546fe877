"""Carries candidates out of a search, and their scores back in, for `ask` and `tell`."""

from typing import Any

import numpy as np

from cladist._arguments import numeric
from cladist._errors import ArgumentError, StateError
from cladist._native import Floats, Handle, check, doubles, lib
from cladist._space import Space


class Exchange:
    """Breeding is a pure function of the search's state. So `ask` breeds a generation and abandons
    it, and `tell` breeds the same one again with the scores at hand. A generation may take several
    batches.

    Attributes
    ----------
    asked : ndarray, list of Tensor, or None
        The batch that waits for its scores: rows of doubles, or with `as_tensors` its variables.
    """

    def __init__(self, space: Space) -> None:
        self.asked: Any = None
        self.as_tensors = False
        self._space = space
        self._count = 0
        self._error: Exception | None = None
        self._told: list[tuple[Floats, Floats]] = []
        self._served = 0

    def rewind(self) -> None:
        self._served = 0

    def forget(self) -> None:
        self._told.clear()

    def drop(self) -> None:
        """Give up the generation that is under way."""
        self.asked = None
        self.forget()

    def _fetch(self, candidates: Handle) -> Any:
        if self.as_tensors:
            return self._space.fetch_tensors(lib.cld_candidates_get_variable, candidates)
        rows = np.empty((self._count, self._space.dimension))
        check(lib.cld_candidates_read(doubles(rows), candidates))
        return rows

    def score(self, candidates: Handle, values: Floats, violations: Floats) -> bool:
        if self._served == len(self._told):
            self._count = len(values)
            try:
                self.asked = self._fetch(candidates)
            except Exception as error:  # It cannot pass through C.
                self._error = error
            return False
        values[:], violations[:] = self._told[self._served]
        self._served += 1
        return True

    def raise_error(self) -> None:
        """Raise what kept the latest batch from being fetched, if anything did."""
        error, self._error = self._error, None
        if error is not None:
            raise error

    def batch(self) -> Any:
        decode = self._space.decode_tensors if self.as_tensors else self._space.decode_batch
        return decode(self.asked)

    def accept(self, values: Any, violations: Any, goals: int) -> None:
        if self.asked is None:
            raise StateError("there is nothing to tell: call ask() first")
        count = self._count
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

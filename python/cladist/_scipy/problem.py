"""A problem in SciPy's terms, as a function that a search can score."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from cladist._arguments import numeric
from cladist._errors import ArgumentError
from cladist._markers import require
from cladist._native import Floats

_EQUALITY_TOLERANCE = 1e-6


class Constraint(NamedTuple):
    function: Callable[[Floats], Any]
    low: Floats
    high: Floats

    def excess(self, x: Floats) -> Any:
        values = np.ravel(np.asarray(self.function(x)))
        return np.maximum(np.maximum(self.low - values, values - self.high), 0.0)

    def violations(self, x: Floats) -> tuple[Any, Any]:
        """Return how far its inequalities are missed, and how far its equalities are."""
        excess, is_equality = self.excess(x), self.low == self.high
        beyond = np.maximum(excess - _EQUALITY_TOLERANCE, 0.0)
        return np.sum(np.where(is_equality, 0.0, excess)), np.sum(
            np.where(is_equality, beyond, 0.0)
        )


def _as_column(x: Floats) -> Floats:
    return x[:, None]


def _constraint(given: Any, is_vectorized: bool) -> Constraint:
    if not (hasattr(given, "lb") and hasattr(given, "ub")):
        raise ArgumentError(
            "constraints are LinearConstraint, NonlinearConstraint or Bounds objects, "
            f"not {given!r:.80}"
        )
    if np.any(getattr(given, "keep_feasible", False)):
        raise ArgumentError("a constraint's keep_feasible cannot be honoured: leave it out")
    low, high = np.broadcast_arrays(*(np.array(b, float, ndmin=1) for b in (given.lb, given.ub)))
    limits = low.copy(), high.copy()
    if hasattr(given, "A"):
        matrix = np.array(given.A.toarray() if hasattr(given.A, "toarray") else given.A, float)
        return Constraint(lambda x: matrix @ x, *limits)
    if not hasattr(given, "fun"):
        return Constraint(lambda x: x, *limits)
    function = given.fun
    return Constraint((lambda x: function(_as_column(x))) if is_vectorized else function, *limits)


class Problem:
    """An integer is a real that is rounded, with half a unit more room on each side."""

    def __init__(
        self,
        func: Callable[..., Any],
        bounds: Any,
        args: Sequence[Any],
        constraints: Any,
        integrality: Any,
        is_vectorized: bool,
    ) -> None:
        if hasattr(bounds, "lb"):
            bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        self.bounds = numeric(bounds, "the bounds").astype(float)
        if self.bounds.ndim != 2 or self.bounds.shape[1] != 2:
            raise ArgumentError(f"bounds are (low, high) pairs or a Bounds, not {bounds!r:.80}")
        whole = np.asarray(False if integrality is None else integrality, bool)
        if whole.ndim > 1 or whole.size not in (1, len(self.bounds)):
            raise ArgumentError(
                f"integrality needs one entry for each of {len(self.bounds)} bounds"
            )
        self.is_whole = np.broadcast_to(whole, len(self.bounds)).copy()
        low, high = np.ceil(self.bounds[:, 0]), np.floor(self.bounds[:, 1])
        if np.any(self.is_whole & (low > high)):
            raise ArgumentError("integrality asks for an integer between bounds that hold none")
        self.bounds[self.is_whole] = np.column_stack([low - 0.4999, high + 0.4999])[self.is_whole]
        several = constraints if isinstance(constraints, list | tuple) else [constraints]
        self.constraints = tuple(_constraint(each, is_vectorized) for each in several)
        self._func, self._args, self._is_vectorized = func, tuple(args), is_vectorized
        self._shape = _as_column if is_vectorized else np.asarray

    def snap(self, x: Floats) -> Floats:
        return np.where(self.is_whole, np.rint(x), x)

    def _violations(self, x: Floats) -> tuple[Any, Any]:
        """Return how far the inequalities are missed, and how far all constraints are."""
        # Over a tuple that is written out, the compiler gives each its own code and shapes.
        parts = [constraint.violations(x) for constraint in (*self.constraints,)]
        outside = sum([part[0] for part in parts], 0.0)
        return outside, outside + sum([part[1] for part in parts], 0.0)

    def objective(self, x: Floats) -> Any:
        """As in SciPy, the function is not called where an inequality fails."""
        x = self.snap(x)
        if self.constraints:
            outside, violation = self._violations(x)
            require(violation <= 0, name="constraints")
            if outside > 0:
                return np.inf
        return np.asarray(self._func(self._shape(x), *self._args)).item()

    def score_on_host(self, rows: Floats) -> tuple[Floats, Floats]:
        rows = self.snap(rows)
        outside, violations = np.array([self._violations(x) for x in rows]).T
        inside = rows[~(outside > 0)]
        values = np.full(len(rows), np.inf)
        if not self._is_vectorized:
            values[~(outside > 0)] = [np.asarray(self._func(x, *self._args)).item() for x in inside]
        elif len(inside):
            values[~(outside > 0)] = np.ravel(self._func(inside.T, *self._args))
        return values, violations

"""What a problem of the quality suite consists of."""

import csv
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import cladist as cd
from common.timing import Function


@dataclass(frozen=True)
class Box:
    """A problem as the peers see it: a cost to minimise over bounded reals.

    It is written apart from Cladist's objective, so it also checks that one's results.
    """

    low: Any
    high: Any
    cost: Function  # of NumPy, jax.numpy or torch, a row for each candidate, and the arrays
    arrays: dict[str, Any] = field(default_factory=dict)
    encode: Function = np.asarray  # turns Cladist's `x` into a row

    def bind(self, ops: Any) -> Function:
        """Return the cost of rows in that library, with the arrays on its device."""
        arrays = {name: ops.asarray(np.array(array)) for name, array in self.arrays.items()}
        return lambda rows: self.cost(ops, rows, **arrays)

    def unfold(self, ops: Any) -> Function:
        """Return a map onto the box from the unit cube, mirrored for searches that leave that."""
        low, high = ops.asarray(self.low), ops.asarray(self.high)
        return lambda u: ops.minimum(low + (high - low) * abs(u - 2 * ops.round(u / 2)), high)

    def score(self, x: Any) -> float:
        x = np.asarray(x, float)
        if np.any(x < self.low) or np.any(x > self.high):
            raise ArithmeticError("a result lies outside the bounds")
        return float(self.bind(np)(x[None])[0])

    def check(self, x: Any, claimed: float) -> float:
        """Return the true cost, if it is what a library claims."""
        cost = self.score(x)
        if not np.isclose(cost, claimed, rtol=1e-7, atol=1e-10):
            raise ArithmeticError(f"a result costs {cost!r}, not {claimed!r}")
        return cost


@dataclass(frozen=True)
class Problem:
    name: str
    family: str
    objective: Function
    space: Any
    data: dict[str, Any]
    target: float
    box: Box
    sign: int = 1  # -1 to maximise

    def solve(self, **options: Any) -> cd.Result:
        search = cd.minimize if self.sign > 0 else cd.maximize
        defaults: dict[str, Any] = {"target": self.target, "progress": False}
        return search(self.objective, self.space, self.data, **defaults | options)

    def check(self, result: cd.Result) -> float:
        return self.box.check(self.box.encode(result.x), self.sign * result.fun)


def cube(variables: int, low: float, high: float) -> tuple[Any, Any]:
    return np.full(variables, float(low)), np.full(variables, float(high))


def data_folder() -> Path | None:
    return Path(os.environ["CLADIST_DATA"]) if "CLADIST_DATA" in os.environ else None


def optima(folder: Path) -> list[dict[str, str]]:
    return list(csv.DictReader((folder / "optima.csv").read_text().splitlines()))

"""What a fit is asked: the data and the held parameters, checked against each other."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from cladist._errors import ArgumentError
from cladist._native import Floats, lib
from cladist.stats._distribution import Distribution
from cladist.stats._fit import families
from cladist.stats._fit.families import Kind
from cladist.stats._fit.sample import Sample

LOWER, UPPER = 0, 1  # the sides of the support


class Task:
    def __init__(self, dist: Distribution, data: Sample, held: Mapping[str, float]) -> None:
        self.dist, self.data, self.held = dist, data, dict(held)
        self.kinds = [families.kind_of(dist.name, shape) for shape in dist.shapes]
        self.is_periodic = dist.name in families.PERIODIC
        self._check_spread()
        self._hold_what_is_known()
        self.is_loc_free = "loc" not in self.held
        self.is_scale_free = "scale" not in self.held and not dist.is_discrete
        self.is_end = [
            kind is Kind.END and shape not in self.held
            for shape, kind in zip(dist.shapes, self.kinds, strict=True)
        ]
        self.ends = self._steady_ends()
        self._check_end(LOWER, data.low)
        self._check_end(UPPER, data.high)

    def log_density(self, points: Any, parameters: Iterable[Any]) -> Any:
        return self.dist._at(lib.CLD_LOGPDF, "x", points, self.dist._bind((*parameters,), {}))

    def support(self, shapes: Floats) -> tuple[Floats, Floats]:
        """Return where the standard distribution has a density."""
        low, high = (-np.inf, np.inf) if self.is_periodic else self.dist.support(*shapes)
        return np.asarray(low), np.asarray(high)

    def may_have_pole(self, side: int) -> bool:
        """Whether the free parameters can put an infinite density on the data's last value."""
        if self._is_closed(side) or self._is_pinned(side):
            return False
        density = self._log_density_at_end(side)
        return density is None or density == math.inf

    def _is_closed(self, side: int) -> bool:
        closed = (families.CLOSED_BELOW, families.CLOSED_ABOVE)[side]
        return self.dist.is_discrete or self.dist.name in closed

    def _is_pinned(self, side: int) -> bool:
        """Whether the held parameters decide where an end lies."""
        end = self.ends[side]
        return end is not None and not self.is_loc_free and (end == 0 or not self.is_scale_free)

    def _log_density_at_end(self, side: int) -> float | None:
        """It is known only if all shapes are held."""
        if not self.held.keys() >= set(self.dist.shapes):
            return None
        return float(self.log_density(self.ends[side], map(self.held.get, self.dist.shapes)))

    def _hold_what_is_known(self) -> None:
        """Settle the parameters that are best on the edge of the data, whatever the others are."""
        name, held, data = self.dist.name, self.held, self.data
        if name == "randint":
            if "low" in held:
                held.setdefault("loc", data.low - held["low"])
            elif "high" in held:
                held.setdefault("loc", data.high + 1 - held["high"])
            loc = held.setdefault("loc", 0.0)
            held.setdefault("low", min(data.low - loc, held.get("high", math.inf) - 1))
            held.setdefault("high", max(data.high - loc, held["low"]) + 1)
        elif name == "pareto" and "loc" in held and "scale" not in held:
            if data.low <= held["loc"]:
                raise self._outside(data.low, f"is above {held['loc']}")
            held["scale"] = data.low - held["loc"]

    def _trials(self, place: int) -> list[float]:
        """Return values of a shape that show whether it moves an end of the support."""
        shape, kind = self.dist.shapes[place], self.kinds[place]
        if shape in self.held:
            return [self.held[shape]]
        if kind is Kind.END:
            return [math.inf if place else -math.inf]
        if kind is Kind.COUNT:
            others = [self.held.get(other, 0) for other in self.dist.shapes]
            most = float(np.ceil(np.fmax.reduce([1, *others])))
            return [0, 1, most, 2 * most]
        return {Kind.REAL: [-1.0, 1.0], Kind.PROBABILITY: [0.5]}.get(kind, [2.0])

    def _steady_ends(self) -> tuple[float | None, float | None]:
        """Return each end of the standard support, or None if the free shapes move it."""
        shapes = np.array(list(itertools.product(*map(self._trials, range(len(self.kinds)))))).T
        found = [np.unique(end[~np.isnan(end)]) for end in self.support(shapes)]
        if not len(found[LOWER]):
            self.dist(*shapes[:, -1])  # It raises the error that names the parameter.
        low, high = (float(end[0]) if len(end) == 1 else None for end in found)
        return low, high

    def _outside(self, value: float, rule: str) -> ArgumentError:
        return ArgumentError(
            f"the data has the value {value}, but with the parameters that are held, every value "
            f"of {self.dist.name} {rule}"
        )

    def _check_spread(self) -> None:
        data, loc = self.data, self.held.get("loc", 0.0)
        if not math.isfinite(max(data.high, loc) - min(data.low, loc)):
            raise ArgumentError("the range of the data is too wide for a float64")
        if self.dist.is_discrete:
            if (is_broken := (data.values - loc) % 1 != 0).any():
                rule = f"is {loc} plus a whole number" if loc % 1 else "is a whole number"
                raise self._outside(float(data.values[is_broken][0]), rule)
        elif len(data.values) == 1:
            free = set(self.dist.parameters) - set(self.held)
            if len(free) > 1 or (free == {"scale"} and data.low == loc):
                raise ArgumentError(f"all of the data is {data.low}, so it has no spread to fit")

    def _check_end(self, side: int, value: float) -> None:
        end = self.ends[side]
        if end is None or not self._is_pinned(side):
            return
        loc, scale = self.held["loc"], self.held.get("scale", 1.0)
        density = self._log_density_at_end(side)
        is_included = self._is_closed(side) or (density is not None and math.isfinite(density))
        beyond = ((value - loc) / scale - end) * (1 if side == UPPER else -1)
        if beyond > 0 or (beyond == 0 and not is_included):
            words = (("above", "at least"), ("below", "at most"))[side][is_included]
            raise self._outside(value, f"is {words} {loc + end * scale}")

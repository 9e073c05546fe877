"""Coordinates for a fit, which make it the same at any location and scale of the data.

The data is shifted by `origin` and divided by `unit`. A row of coordinates is then:

- the shapes;
- the pivot, which is where the standard distribution's point `anchor` lands. That is the lower end
  of the support if the shapes leave it in place, and otherwise 0, which makes the pivot loc;
- the excess of the scale over the least that covers the data, or that is allowed.

So nearly every row is feasible, and an optimum on the edge of what is feasible lies on a bound.
"""

import math
from collections.abc import Mapping

import numpy as np

from cladist._native import Floats
from cladist.stats._distribution import Distribution
from cladist.stats._fit import families
from cladist.stats._fit.sample import Sample
from cladist.stats._fit.task import LOWER, UPPER, Task

PIVOT, EXCESS = -2, -1

# A truncation this many standard deviations below the mean is a poor anchor.
_FAR_END = -8
# The least scale of a heavy-tailed distribution, as a share of the data's least spacing.
_NARROWEST = 1e-3


class Model(Task):
    def __init__(self, dist: Distribution, data: Sample, held: Mapping[str, float]) -> None:
        super().__init__(dist, data, held)
        low = self.ends[LOWER]
        self.is_anchored = self.is_loc_free and low is not None and low > _FAR_END
        self.anchor = low if low is not None and self.is_anchored else 0.0
        self.origin = self._origin()

        shifted = self._shifted()
        width = shifted.spread() or abs(shifted.low) or self.held.get("scale", 1.0)
        # A power of two divides exactly.
        self.unit = 1.0 if dist.is_discrete else math.ldexp(0.5, math.frexp(width)[1])
        self.sample = Sample(shifted.values / self.unit, shifted.weights)
        self.spread = width / self.unit
        self.spacings = [spacing or self.spread for spacing in self.sample.spacings()]
        self.keep_clear(0, 0)
        is_limited = self.is_scale_free and dist.name in families.HEAVY
        self.narrowest = _NARROWEST * self.sample.least_spacing() * is_limited

        self.fixed = self._fixed_coordinates()
        self.free = [i for i, value in enumerate(self.fixed) if math.isnan(value)]

    def _origin(self) -> float:
        data = self.data
        if not self.is_loc_free:
            return self.held["loc"]
        if self.is_periodic:
            turn = math.tau * self.held["scale"]
            angles = data.values / self.held["scale"]
            direction = math.atan2(data.mean(np.sin(angles)), data.mean(np.cos(angles))) / math.tau
            return turn * (direction + round((data.low + data.high) / 2 / turn - direction))
        return data.low if self.is_anchored or self.dist.is_discrete else float(data.quantiles(0.5))

    def _shifted(self) -> Sample:
        values = self.data.values - self.origin
        if self.is_periodic:
            turn = math.tau * self.held["scale"]
            values -= turn * np.round(values / turn)
        order = np.argsort(values, kind="stable")
        return Sample(values[order], self.data.weights[order])

    def _fixed_coordinates(self) -> Floats:
        """Return a row with NaN for what is to be found. A free end is infinite until placed."""
        shapes = [self.held.get(shape, np.nan) for shape in self.dist.shapes]
        row = np.array([*shapes, np.nan, np.nan])
        if any(self.is_end):
            row[:PIVOT] = np.where(self.is_end, [-np.inf, np.inf], shapes)
        if not self.is_loc_free or self.dist.name in families.FALLING:
            row[PIVOT] = 0
        if not self.is_scale_free:
            row[EXCESS] = self.held.get("scale", 1.0) / self.unit
        elif self.dist.name == "uniform":
            row[EXCESS] = 0
        return row

    def keep_clear(self, lower: float, upper: float) -> None:
        """Keep each end that may have a pole this share of the spacing from the data."""
        self.margins = [
            share * self.spacings[side] * self.may_have_pole(side)
            for side, share in enumerate((lower, upper))
        ]
        self.cover = self.sample.low - self.margins[LOWER], self.sample.high + self.margins[UPPER]

    def sides_at_margin(self, row: Floats) -> list[int]:
        shapes, pivot, scale = self.place(row[None])
        low, high = (pivot + (end - self.anchor) * scale for end in self.support(shapes))
        gaps = np.concatenate([self.sample.low - low, high - self.sample.high])
        return [side for side in (LOWER, UPPER) if abs(gaps[side]) < 1.5 * self.margins[side]]

    def least_scale(self, shapes: Floats, pivot: Floats) -> Floats:
        least = np.full_like(pivot, self.narrowest)
        if self.is_scale_free:
            for end, reach, sign in zip(self.support(shapes), self.cover, (-1, 1), strict=True):
                room = end - self.anchor
                least = np.fmax(least, np.where(room * sign > 0, (reach - pivot) / room, 0))
        return least

    def place(self, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the shapes, the pivot and the scale of each row, as likelihood.cl finds them."""
        shapes, pivot = rows.T[:PIVOT].copy(), rows.T[PIVOT]
        scale = self.least_scale(shapes, pivot) + rows.T[EXCESS]
        for side in np.flatnonzero(self.is_end):
            shapes[side] = self.anchor + (self.cover[side] - pivot) / scale
        return shapes, pivot, scale

    def violation(self, rows: Floats) -> Floats:
        """Return how far the support falls short of the cover, as likelihood.cl requires it."""
        shapes, pivot, scale = self.place(rows)
        low, high = self.support(shapes)
        first, last = (self.anchor + (reach - pivot) / scale for reach in self.cover)
        return np.asarray(np.fmax(low - first, 0) + np.fmax(last - high, 0))

    def log_likelihood(self, rows: Floats, sample: Sample) -> Floats:
        """Score rows on the host. What is not finite counts as impossible."""
        shapes, pivot, scale = self.place(rows)
        points = self.anchor + (sample.values - pivot[:, None]) / scale[:, None]
        sums = self.log_density(points, shapes[..., None]) @ sample.weights
        sums -= sample.count * np.log(scale)
        return np.where(np.isfinite(sums), sums, -np.inf)

"""The data of a fit, as distinct values and how often each occurs."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cladist._arguments import numeric
from cladist._errors import ArgumentError
from cladist._native import Floats

_NEIGHBOURS = 3  # the gaps whose mean is the spacing at an end


@dataclass(frozen=True)
class Sample:
    values: Floats  # ascending
    weights: Floats

    @classmethod
    def of(cls, data: Any) -> Self:
        data = data.compressed() if np.ma.isMaskedArray(data) else data
        array = numeric(data, "data").astype(np.float64, copy=False).ravel()
        if not array.size:
            raise ArgumentError("the data is empty")
        if not (is_finite := np.isfinite(array)).all():
            place = np.argmin(is_finite)
            raise ArgumentError(f"the data must be finite, but item {place} is {array[place]}")
        values, counts = np.unique(array, return_counts=True)
        return cls(values, counts.astype(np.float64))

    @property
    def low(self) -> float:
        return float(self.values[0])

    @property
    def high(self) -> float:
        return float(self.values[-1])

    @property
    def count(self) -> float:
        return float(self.weights.sum())

    def mean(self, terms: Floats) -> float:
        return float(terms @ (self.weights / self.count))

    def quantiles(self, shares: Any) -> Floats:
        middles = (np.cumsum(self.weights) - self.weights / 2) / self.count
        return np.asarray(np.interp(shares, middles, self.values))

    def spread(self) -> float:
        """A width that outliers leave alone. It is 0 only for one value."""
        first, third = self.quantiles([0.25, 0.75])
        return float(third - first) or self.high - self.low

    def spacings(self) -> tuple[float, float]:
        """The distances between neighbours at each end."""
        gaps = min(_NEIGHBOURS, len(self.values) - 1)
        below, above = self.values[gaps] - self.low, self.high - self.values[-1 - gaps]
        return float(below) / max(gaps, 1), float(above) / max(gaps, 1)

    def least_spacing(self) -> float:
        """That distance where the values lie densest."""
        gaps = min(_NEIGHBOURS, len(self.values) - 1)
        return float((self.values[gaps:] - self.values[:-gaps]).min()) / gaps if gaps else 0.0

    def thinned(self, size: int, is_whole: bool) -> Self:
        """Merge neighbours until `size` are left, but keep the ends, which decide the support."""
        length, kept = len(self.values), size // 8
        if length <= size:
            return self
        middle = np.linspace(kept, length - kept, size - 2 * kept, endpoint=False).astype(int)
        firsts = np.r_[:kept, middle, length - kept : length]
        weights = np.add.reduceat(self.weights, firsts)
        lengths = np.diff(firsts, append=length)
        offsets = (self.values - np.repeat(self.values[firsts], lengths)) * self.weights
        offsets = np.add.reduceat(offsets, firsts) / weights
        return type(self)(self.values[firsts] + (offsets.round() if is_whole else offsets), weights)

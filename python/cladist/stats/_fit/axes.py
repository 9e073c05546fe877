"""The genes of a fit's search, and the coordinates that they stand for."""

import math
from typing import Any, NamedTuple

import numpy as np

from cladist._native import Floats
from cladist.stats._fit.families import Kind
from cladist.stats._fit.model import EXCESS, PIVOT, Model

_REACH = 1e7  # how many times larger or smaller than its start a shape may become
_SCALE_REACH = 1e10  # The scale and the pivot have to follow a shape that far, and further.
_COUNT_REACH = 1e5
_LARGEST_REAL = 1e3
_LARGEST_WHOLE = 2.0**53


class Axis(NamedTuple):
    """A coordinate is `origin + unit * sinh(gene)`.

    That is linear near the origin, so it can reach it, and logarithmic beyond, which straightens
    the ridges along which a product of parameters is constant.
    """

    low: float
    high: float
    origin: float
    unit: float
    is_whole: bool = False


def _shape_axis(model: Model, kind: Kind, starts: Floats) -> Axis:
    most = float(starts.max()) or 1.0
    least = float(starts[starts > 0].min(initial=abs(most)))
    if kind is Kind.REAL:
        return Axis(-_LARGEST_REAL, _LARGEST_REAL, 0, 1)
    if kind is Kind.COUNT:
        fewest = 0 if model.is_loc_free else max(model.sample.high, 0)
        return Axis(fewest, min(max(most, fewest) * _COUNT_REACH, _LARGEST_WHOLE), 0, 1, True)
    if kind is Kind.PROBABILITY:
        if not model.dist.is_discrete:
            return Axis(0, 1, 0, 1)
        # Near 1, it is the complement that trades against the other shape.
        if starts[0] > 0.5 and model.dist.name == "nbinom":
            return Axis(0, 1, 1, max(1 - most, 1 / _REACH) / _REACH)
        return Axis(0, 1, 0, least / _REACH)
    if kind is Kind.NOT_NEGATIVE:
        return Axis(0, most * _REACH, 0, least / math.sqrt(_REACH))
    if kind is Kind.ABOVE_ONE:
        return Axis(1 + (least - 1) / _REACH, most * _REACH, 1, (least - 1) / _REACH)
    return Axis(least / _REACH, most * _REACH, 0, least / _REACH)


def _pivot_axis(model: Model, starts: Floats) -> Axis:
    farthest = max(float(np.abs(starts).max()), model.spread)
    if model.dist.is_discrete:
        reach = min(farthest * _COUNT_REACH // 1, _LARGEST_WHOLE)
        if model.ends[0] == -math.inf:
            return Axis(-reach, reach, float(starts[0]), model.spread, True)
        return Axis(-reach, 0, 0, 1, True)
    if model.is_periodic:
        half = math.pi * model.fixed[EXCESS]
        return Axis(-half, half, 0, model.spread)
    reach = farthest * _SCALE_REACH
    if model.is_anchored:
        return Axis(-reach, model.cover[0], 0, model.margins[0] or model.spacings[0])
    return Axis(-reach, reach, 0, model.spread)


def _excess_axis(model: Model, rows: Floats) -> Axis:
    shapes, pivot, scale = model.place(rows)
    high = float(scale.max()) * _SCALE_REACH
    if model.least_scale(shapes, pivot)[0] > 0:
        return Axis(0, high, 0, min(*model.spacings, float(scale.min())) / math.sqrt(_REACH))
    low = float(scale.min()) / _SCALE_REACH
    return Axis(low, high, 0, low)


class Axes:
    """An axis for each free coordinate, wide enough for the given rows."""

    def __init__(self, model: Model, rows: Floats) -> None:
        self._model = model
        axes = [Axis(value, value, value, 0) for value in model.fixed]
        for i in model.free:
            if i < len(model.kinds):
                axes[i] = _shape_axis(model, model.kinds[i], rows[:, i])
            elif i == len(axes) + PIVOT:
                axes[i] = _pivot_axis(model, rows[:, i])
            else:
                axes[i] = _excess_axis(model, rows)
        self._low, self._high, self._origin, self._unit, whole = np.array(axes, np.float64).T
        self._is_whole = whole != 0
        self.has_whole = bool(self._is_whole.any())
        # A little wider, so that rounding cannot keep a coordinate from its bound.
        slack = np.where(self._is_whole, 0.5, 0)
        ends = self._genes(np.array([self._low - slack, self._high + slack]))
        self.bounds = ends + np.array([[-1e-12], [1e-12]]) * (ends[1] - ends[0])

    def _genes(self, rows: Floats) -> Floats:
        genes: Floats = np.arcsinh((rows - self._origin) / self._unit)
        return genes[:, self._model.free]

    def genes(self, rows: Floats) -> Floats:
        return self._genes(rows).clip(self.bounds[0], self.bounds[1])

    def rows(self, genes: Floats) -> Floats:
        spread = np.zeros((len(genes), len(self._origin)))
        spread[:, self._model.free] = genes
        rows = np.clip(self._origin + self._unit * np.sinh(spread), self._low, self._high)
        return np.asarray(np.where(self._is_whole, np.rint(rows), rows))

    def data(self) -> dict[str, Any]:
        """Return what `coordinate` in likelihood.cl reads."""
        gene = np.full(len(self._origin), -1, np.int64)
        gene[self._model.free] = range(len(self._model.free))
        return {
            "gene": gene,
            "low": self._low,
            "high": self._high,
            "origin": self._origin,
            "unit": self._unit,
            "is_whole": self._is_whole,
        }

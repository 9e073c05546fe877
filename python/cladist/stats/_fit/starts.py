"""Starting values: a grid of shapes, each placed over the data and scored on the host."""

import itertools
import math
from collections.abc import Mapping

import numpy as np

from cladist._native import Floats
from cladist.stats._fit import families
from cladist.stats._fit.families import Kind
from cladist.stats._fit.model import EXCESS, PIVOT, Model

_KEPT = 32
_POINTS = 96  # of the thinned sample that scores the grid
_SHARES = np.array([0.2, 0.5, 0.8])  # the quantiles that are matched
_USUAL_SHAPE = 1e3  # Shapes from its inverse up to this are always tried.
_LARGEST_SHAPE = 1e24
_TINY = 1e-9


def find(model: Model, guesses: Mapping[str, float]) -> Floats:
    """Return rows of coordinates, the best first. The user's guess comes before all."""
    rows = _ranked(model, {})[:_KEPT]
    return np.concatenate([_ranked(model, guesses)[:1], rows]) if guesses else rows


def _ranked(model: Model, guesses: Mapping[str, float]) -> Floats:
    rows = (_discrete if model.dist.is_discrete else _continuous)(model, guesses)
    fixed = ~np.isnan(model.fixed)
    rows[:, fixed] = model.fixed[fixed]
    rows = np.unique(np.where(np.isfinite(rows) | fixed, rows, 1.0), axis=0)
    scores = model.log_likelihood(rows, model.sample.thinned(_POINTS, model.dist.is_discrete))
    order = np.argsort(-scores, kind="stable")
    return rows[order[: max(1, np.isfinite(scores).sum())]]


def _decades(low: float, high: float) -> Floats:
    return 10 ** np.arange(math.log10(low), math.log10(high) + 0.5, 0.5)


def _values(model: Model, kind: Kind) -> Floats:
    """Return the grid of one shape."""
    sample = model.sample
    if kind is Kind.PROBABILITY:
        return np.linspace(0, 1, 21)
    if kind is Kind.REAL:
        return np.sinh(np.linspace(-2.5, 2.5, 21)) / 2
    if kind is Kind.COUNT:
        return np.unique(np.round(np.r_[0, _decades(1, _USUAL_SHAPE * max(sample.high, 1))]))

    # Data far from a held loc, or narrow for a held scale, needs extreme shapes.
    widths = [abs(float(sample.quantiles(0.5))) / model.spread, 1.0]
    if not model.is_scale_free:
        widths += [model.spread / model.fixed[EXCESS], model.fixed[EXCESS] / model.spread]
    largest = float(np.clip(10 * np.square(max(widths)), _USUAL_SHAPE, _LARGEST_SHAPE))
    values = _decades(1 / (largest if len(model.kinds) == 1 else _USUAL_SHAPE), largest)
    if kind is Kind.ABOVE_ONE:
        return 1 + _decades(1 / _USUAL_SHAPE, _USUAL_SHAPE)
    return np.r_[0, values] if kind is Kind.NOT_NEGATIVE else values


def _grid(model: Model, given: Mapping[str, float], *more: Floats) -> Floats:
    """Return every combination, with a row for each shape and then for each of `more`."""
    axes = [
        [given[shape]] if shape in given else [fixed] if is_end else _values(model, kind)
        for shape, kind, is_end, fixed in zip(
            model.dist.shapes, model.kinds, model.is_end, model.fixed, strict=False
        )
    ]
    return np.array(list(itertools.product(*axes, *more)), np.float64).T


def _continuous(model: Model, guesses: Mapping[str, float]) -> Floats:
    ends = {shape for shape, is_end in zip(model.dist.shapes, model.is_end, strict=True) if is_end}
    shapes = _grid(model, {k: v for k, v in {**guesses, **model.held}.items() if k not in ends})
    standard = np.reshape(model.dist.ppf(_SHARES[:, None], *shapes), (len(_SHARES), -1))
    seen = model.sample.quantiles(_SHARES)

    if not model.is_scale_free:
        scale = np.full(shapes.shape[1], model.fixed[EXCESS])
    elif "scale" in guesses:
        scale = np.full(shapes.shape[1], guesses["scale"] / model.unit)
    elif model.is_loc_free:
        scale = (seen[-1] - seen[0] or model.spread) / (standard[-1] - standard[0])
    else:
        scale = (np.abs(seen).sum() or model.spread) / np.abs(standard).sum(axis=0)

    pivot = seen[1] - scale * (standard[1] - model.anchor)
    if "loc" in guesses:
        pivot = (guesses["loc"] - model.origin) / model.unit + scale * model.anchor
    if not math.isnan(model.fixed[PIVOT]):
        pivot = np.zeros_like(scale)
    elif model.is_anchored:
        pivot = np.fmin(pivot, -model.spacings[0])
        if not model.is_scale_free:
            lowest = model.cover[1] - scale * (model.support(shapes)[1] - model.anchor)
            pivot = np.where(pivot > lowest, pivot, (lowest + model.cover[0]) / 2)

    least = model.least_scale(shapes, pivot)
    excess = np.where(scale > least, scale - least, least / (model.sample.count + 1))
    return np.column_stack([*shapes, pivot, excess])


def _discrete(model: Model, guesses: Mapping[str, float]) -> Floats:
    dist, sample, given = model.dist, model.sample, {**guesses, **model.held}
    pivots: Floats = np.zeros(1)
    if "loc" in guesses:
        pivots += round(guesses["loc"] - model.origin) + model.anchor
    elif model.is_loc_free:
        steps = np.append(0, _decades(1, 10 * (sample.high + 1) ** 2).round())
        pivots = -steps if model.ends[0] != -math.inf else np.r_[-steps, steps] + sample.high // 2

    matched, formula = families.BY_MEAN.get(dist.name, ("", None))
    *shapes, pivot = _grid(model, {matched: 1.0} | given, pivots)
    for place, shape in enumerate(dist.shapes):
        if model.kinds[place] is Kind.COUNT and shape not in given:
            shapes[place] += sample.high - pivot
    if formula is not None and matched not in given:
        place = dist.shapes.index(matched)
        mean = sample.mean(sample.values) - pivot + model.anchor
        value = formula(mean, *shapes[:place], *shapes[place + 1 :])
        if model.kinds[place] is Kind.COUNT:
            value = np.fmax(np.round(value), np.max(shapes, axis=0))
        elif model.kinds[place] is Kind.POSITIVE:
            value = np.fmax(value, _TINY)
        shapes[place] = value
    return np.column_stack([*shapes, pivot, np.ones_like(pivot)])

"""From a row of coordinates to the parameters that `fit` returns."""

import itertools
import math
from collections.abc import Mapping

import numpy as np

from cladist._errors import ArgumentError
from cladist._native import Floats
from cladist.stats._fit.families import Kind
from cladist.stats._fit.model import Model

_MOST_DOUBLINGS = 12
_NUDGES = (0, 0), (-1, 0), (0, 1), (-1, 2), (1, 0), (0, -1)  # of loc and of the scale


def parameters(model: Model, row: Floats) -> tuple[float, ...]:
    shapes, pivot, scale = (part[..., 0] for part in model.place(row[None]))
    found = dict(zip(model.dist.shapes, map(float, shapes), strict=True))
    found["loc"] = model.origin + model.unit * float(pivot - model.anchor * scale)
    found["scale"] = model.unit * float(scale)
    values = _covering(model, found | model.held)
    if not model.dist.is_discrete:
        return values
    is_whole = [*(kind in (Kind.COUNT, Kind.END) for kind in model.kinds), values[-1].is_integer()]
    return tuple(int(x) if whole else x for x, whole in zip(values, is_whole, strict=True))


def _covering(model: Model, found: Mapping[str, float]) -> tuple[float, ...]:
    """Undo the rounding that may have left an extreme value outside the support, or on a pole."""
    dist, extremes = model.dist, np.array([model.data.low, model.data.high])
    loc_step = math.ulp(max(abs(found["loc"]), abs(model.data.low)))
    loc_step *= model.is_loc_free and not dist.is_discrete
    scale_step = max(math.ulp(found["scale"]), loc_step) * model.is_scale_free
    for doublings, (shift, stretch) in itertools.product(range(_MOST_DOUBLINGS), _NUDGES):
        loc = found["loc"] + shift * loc_step * 2**doublings
        scale = found["scale"] + stretch * scale_step * 2**doublings
        trial = {**found, "loc": loc, "scale": scale}
        for side in np.flatnonzero(model.is_end):
            trial[dist.shapes[side]] = float((extremes[side] - loc) / scale)
        values = tuple(trial[name] for name in dist.parameters)
        if np.isfinite(model.log_density(extremes, values)).all() and _spans(model, values):
            return values
    held = ", ".join(f"{name}={value}" for name, value in model.held.items())
    raise ArgumentError(
        f"no {dist.name} distribution{f' with {held}' if held else ''} was found that can give "
        f"data from {model.data.low} to {model.data.high}"
    )


def _spans(model: Model, values: tuple[float, ...]) -> bool:
    """The ends of the support round otherwise than the density does. Only free ones can move."""
    if model.is_periodic or any(model.is_end) or not (model.is_loc_free and model.is_scale_free):
        return True
    low, high = model.dist.support(*values)
    return bool(low <= model.data.low and model.data.high <= high)

"""Maximum likelihood.

`model.py` restates the parameters as coordinates in which the data lies within the support,
`starts.py` tries a grid of them on the host, and `search.py` climbs from the best on the device.
One without doubles only breeds the candidates, and the host scores them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cladist._devices import DeviceChoice
from cladist._native import Floats
from cladist._tensors import is_tensor
from cladist.stats._distribution import Distribution
from cladist.stats._fit import arguments, estimate, families, starts
from cladist.stats._fit.model import Model
from cladist.stats._fit.sample import Sample
from cladist.stats._fit.search import Climber

# How near a free end of the support may come to the data, as a share of the spacing there. A pole
# at that end makes the likelihood unbounded. The wide margin lets a regular maximum win, which
# mostly lies about (shape - 1) spacings away; the narrow one applies if none does.
_WIDE_MARGIN, _NARROW_MARGIN, _LAST_MARGIN = 0.1, 1e-3, 1e-30
# Ties suggest rounded data, and each would gain from a pole. This is the edge of their interval.
_TIED_MARGIN = 0.5


def fit(
    dist: Distribution,
    data: Any,
    shapes: Sequence[Any],
    options: Mapping[str, Any],
    seed: int | None,
    device: DeviceChoice,
) -> tuple[float, ...]:
    held, guesses = arguments.parse(dist, shapes, options)
    if device is None and is_tensor(data):
        device = data.device
    # Candidates overflow and leave the support as a matter of course.
    with np.errstate(all="ignore"):
        model = Model(dist, Sample.of(data), held)
        return estimate.parameters(model, _maximum(model, guesses, seed, device))


def _maximum(
    model: Model, guesses: Mapping[str, float], seed: int | None, device: DeviceChoice
) -> Floats:
    """Return the best row, and leave the model with the margins for which it is that."""
    is_tied = model.sample.weights[[0, -1]] > 1
    wide = np.where(is_tied, _TIED_MARGIN, _WIDE_MARGIN)
    model.keep_clear(*wide)
    rows = starts.find(model, guesses)
    if not model.free:
        return rows[:1].ravel()
    first = Climber(model, rows, seed, device).run()
    if not model.sides_at_margin(first):
        return first

    near = _LAST_MARGIN if model.dist.name in families.PEAKED_AT_END else _NARROW_MARGIN
    model.keep_clear(near, near)
    second = Climber(model, first[None], seed, device).run()
    sides = model.sides_at_margin(second)
    if not sides or (near == _NARROW_MARGIN and not is_tied[sides].any()):
        return second
    model.keep_clear(*wide)
    return first

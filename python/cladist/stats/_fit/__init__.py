"""Maximum likelihood.

`model.py` restates the parameters as coordinates in which the data lies within the support,
`starts.py` tries a grid of them on the host, and `search.py` climbs from the best on the device.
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
        model = Model(dist, Sample.of(data), held, _WIDE_MARGIN)
        rows = starts.find(model, guesses)
        best = _maximum(model, rows, seed, device) if model.free else rows[0]
        return estimate.parameters(model, best)


def _maximum(model: Model, rows: Floats, seed: int | None, device: DeviceChoice) -> Floats:
    best = Climber(model, rows, seed, device).run()
    if not model.is_at_margin(best):
        return best
    model.keep_clear(_NARROW_MARGIN)
    best = Climber(model, best[None], seed, device).run()
    if not (model.is_at_margin(best) and model.dist.name in families.PEAKED_AT_END):
        return best
    model.keep_clear(_LAST_MARGIN)
    nearer = Climber(model, best[None], seed, device).run()
    return best if model.is_at_margin(nearer) else nearer

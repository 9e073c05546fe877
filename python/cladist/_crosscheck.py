"""Compares a search's best value with one plain call of its objective."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from cladist._result import Result

# The agreement asked for, relative to the value and to the terms that may cancel in it.
_TOLERANCES = {"float64": (1e-6, 1e-13), "float32": (1e-3, 1e-5)}
# A mean this far above the best comes from penalties, and says nothing about those terms.
_PENALTY_RATIO = 1e6


def _term_size(result: Result) -> Any:
    first = result.history[0]
    best, mean = (
        abs(first[name]) if math.isfinite(first[name]) else 0 for name in ("best", "mean")
    )
    return float(max(best, min(mean, _PENALTY_RATIO * (1 + best))))


def _copy(x: Any) -> Any:
    """Copy what the function may write to, but not the user's own objects."""
    if isinstance(x, dict):
        return {name: v.copy() if isinstance(v, np.ndarray | list) else v for name, v in x.items()}
    return x.copy()


def disagreement(call: Callable[[Any], Any], x: Any, fun: Any, result: Result) -> str | None:
    """Describe how `call(x)` differs from `fun`, which is one value or one for each goal."""
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            values = np.asarray(call(_copy(x)), float).reshape(np.shape(fun))
    except Exception as error:
        plain = f"raises {error!r}"
    else:
        relative, absolute = _TOLERANCES[result.dtype]
        if not result.directions and abs(float(values) - fun) <= relative * abs(fun) < math.inf:
            return None
        size = _term_size(result)
        if result.directions:
            size = np.maximum(size, np.where(np.isfinite(result.fun), abs(result.fun), 0).max(0))
        if np.allclose(values, fun, relative, absolute * size):
            return None
        plain = f"gives {values.tolist()!r}"
    return (
        f"at the best candidate the device computed {fun!r} in {result.dtype}, but plain "
        f"Python {plain}. Likely causes are rounding that the objective magnifies, "
        "a floating-point fault, and data or globals that changed during the search"
    )

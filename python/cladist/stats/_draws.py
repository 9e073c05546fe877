"""What `rvs` makes of its size, its source of randomness and its type."""

from __future__ import annotations

import operator
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from cladist._errors import ArgumentError, OperandError
from cladist.stats import _host

if TYPE_CHECKING:
    from cladist.array.random import Generator
    from cladist.stats._distribution import Distribution

Size: TypeAlias = SupportsIndex | Sequence[SupportsIndex] | None
RandomState: TypeAlias = (
    "int | np.integer[Any] | np.random.Generator | np.random.RandomState | Generator | None"
)

_INT64 = np.dtype(np.int64)
_GENERATORS = np.random.Generator, np.random.RandomState


def _is_tensor_generator(state: object) -> bool:
    return isinstance(state, getattr(sys.modules.get("cladist.array.random"), "Generator", ()))


def seed_from(state: object) -> int:
    """Take a seed from a `random_state` of the host. None is NumPy's global one, as in SciPy."""
    if state is None or isinstance(state, _GENERATORS):
        uniform = (state or np.random).random  # Their calls for integers are far slower.
        return int(uniform() * 2**32) << 32 | int(uniform() * 2**32)
    if not isinstance(state, int | np.integer):
        raise OperandError(
            "random_state must be None, an integer, NumPy's Generator or RandomState, or "
            f"cladist.array.random.default_rng(seed), not {state!r:.80}"
        )
    if not 0 <= state < 2**64:
        raise ArgumentError(f"random_state is {state}, but a seed is from 0 to 2**64 - 1")
    return int(state)


def shape_of(size: Any, natural: tuple[int, ...]) -> tuple[int, ...]:
    """Return the shape of the draws, for parameters of the shape `natural`."""
    if size is None:
        return natural
    if type(size) is int and size >= 0 and not natural:
        return (size,)
    several = isinstance(size, tuple | list) or getattr(size, "ndim", 0) > 0
    try:
        shape = tuple(map(operator.index, size if several else [size]))
    except TypeError:
        raise OperandError(f"size must be an integer or several, not {size!r:.80}") from None
    if any(length < 0 for length in shape):
        raise ArgumentError(f"size must not be negative, and is {size}")
    pairs = zip(reversed(natural), reversed(shape), strict=False)
    if len(natural) > len(shape) or any(own not in (1, length) for own, length in pairs):
        raise ArgumentError(f"parameters of the shape {natural} do not fit the size {size}")
    return shape


def _asked_type(dist: Distribution, dtype: DTypeLike, on_host: bool) -> np.dtype[Any]:
    try:
        parsed = np.dtype(dtype)
    except (TypeError, ValueError):
        raise OperandError(f"{dtype!r:.80} is not a data type") from None
    if parsed in (_host.FLOAT32, _host.FLOAT64):
        return parsed
    if not (dist.is_discrete and parsed.kind in "iu"):
        kinds = "integers, float32" if dist.is_discrete else "float32"
        raise OperandError(f"draws from {dist.name} are {kinds} or float64, not {parsed}")
    if not on_host:
        raise OperandError(
            f"draws with tensors as parameters are floats, so that an invalid one can give NaN: "
            f"convert them with .astype({parsed.name!r})"
        )
    return parsed


def _check_for_integers(dist: Distribution, values: Sequence[Any]) -> None:
    """An integer has no NaN to stand for invalid parameters."""
    _host.validate(dist._handle, dist.parameters, values)
    loc = values[-1]
    if loc % 1 if type(loc) is float else np.any(loc % 1):
        raise ArgumentError(f"loc is not whole, so draws from {dist.name} need dtype=float")


def draw(
    dist: Distribution, values: Sequence[Any], size: Size, state: Any, dtype: DTypeLike | None
) -> Any:
    on_host = not _host.has_tensor(values)
    wanted = None if dtype is None else _asked_type(dist, dtype, on_host)
    if wanted is None and dist.is_discrete and on_host:
        wanted = _INT64
    if on_host and not _is_tensor_generator(state):
        return _draw_array(dist, values, size, state, wanted)
    return _draw_tensor(dist, values, size, state, wanted)


def _draw_array(
    dist: Distribution, values: Sequence[Any], size: Size, state: Any, dtype: np.dtype[Any] | None
) -> Any:
    values = _host.converted(dist.parameters, values)
    natural = () if _host.are_doubles(values) else _host.common_shape(dist.parameters, values)
    shape = shape_of(size, natural)
    if dtype is None or dtype.kind == "f":
        real = _host.precision_of(values) if dtype is None else dtype
        draws = _host.draw(dist._handle, seed_from(state), values, shape, real)
    else:
        _check_for_integers(dist, values)
        draws = _host.draw(dist._handle, seed_from(state), values, shape, _host.FLOAT64)
        draws = _host.integers(draws, dtype, dist.name)
    return draws if shape else draws[()]


def _draw_tensor(
    dist: Distribution, values: Sequence[Any], size: Size, state: Any, dtype: np.dtype[Any] | None
) -> Any:
    from cladist.array.random import Generator
    from cladist.stats import _device

    values = _device.converted(dist.parameters, values)
    shape = shape_of(size, _host.common_shape(dist.parameters, values))
    if not isinstance(state, Generator):
        state = Generator(seed_from(state), device=_device.place_of(values).device)
    if dtype is None or dtype.kind == "f":
        real = _device.precision_of(values, state._place) if dtype is None else dtype
        return _device.draw(dist._handle, state, values, shape, real)
    _check_for_integers(dist, values)
    draws = _device.draw(dist._handle, state, values, shape, state._place.default_float)
    return draws.astype(dtype)

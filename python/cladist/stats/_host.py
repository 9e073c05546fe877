"""Distributions over numbers and NumPy's arrays, with no device."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist import _tensors
from cladist._arguments import numeric
from cladist._errors import ArgumentError, NumberOverflowError
from cladist._native import Handle, check, ffi, lib, text

Array = NDArray[Any]

FLOAT32, FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
NUMBERS = frozenset({float, int, bool})
_DOUBLES = NUMBERS | {np.float64, np.int64}
_PLAIN = _DOUBLES | {np.ndarray}

_TOO_LARGE = "an integer is too large for a float64"

# Arguments that no single step describes are gathered in pieces, long enough for several threads.
_PIECE = 2**17

_COLUMNS, _DOUBLE, _DOUBLE_ARRAY = map(ffi.typeof, ["cld_column[]", "double *", "double[]"])


def are_doubles(values: Sequence[Any]) -> bool:
    """Whether all are single numbers that make a float64 result."""
    return _DOUBLES.issuperset(map(type, values))


def has_tensor(values: Sequence[Any]) -> bool:
    return not _PLAIN.issuperset(map(type, values)) and _tensors.has_tensor(values)


def _cells(values: Sequence[Any]) -> Any:
    """Return the numbers as doubles, and one more for a result."""
    try:
        return ffi.new(_DOUBLE_ARRAY, [*values, 0.0])
    except OverflowError:
        raise NumberOverflowError(_TOO_LARGE) from None


def compute_one(handle: Handle, quantity: int, values: Sequence[Any]) -> np.float64:
    cells, count = _cells(values), len(values)
    columns = ffi.new(_COLUMNS, [(cells + i, 0) for i in range(count)])
    call = lib.cld_distribution_compute
    check(call(cells + count, handle, quantity, lib.CLD_FLOAT64, 1, columns))
    return np.float64(cells[count])


def converted(names: Sequence[str], values: Sequence[Any]) -> list[Any]:
    """Make arrays of all but Python's numbers, which take the type of what they meet."""
    try:
        return [
            float(value) if type(value) in NUMBERS else numeric(value, name)
            for name, value in zip(names, values, strict=True)
        ]
    except OverflowError:
        raise NumberOverflowError(_TOO_LARGE) from None


def precision(dtypes: Sequence[np.dtype[Any]], default: np.dtype[Any]) -> np.dtype[Any]:
    """Return float32 where NumPy would promote to that, or to less."""
    promoted = np.result_type(*dtypes) if len(dtypes) > 1 else dtypes[0] if dtypes else default
    return FLOAT32 if promoted.kind == "f" and promoted.itemsize <= 4 else default


def precision_of(values: Sequence[Any]) -> np.dtype[Any]:
    return precision([value.dtype for value in values if type(value) is not float], FLOAT64)


def common_shape(names: Sequence[str], values: Sequence[Any]) -> tuple[int, ...]:
    shapes = [getattr(value, "shape", ()) for value in values]
    distinct = set(shapes) - {()}
    if len(distinct) < 2:
        return distinct.pop() if distinct else ()
    try:
        return np.broadcast_shapes(*distinct)
    except ValueError:
        listed = [f"{name} {shape}" for name, shape in zip(names, shapes, strict=True) if shape]
        raise ArgumentError(f"the shapes do not broadcast: {', '.join(listed)}") from None


def _cast(value: Any, dtype: np.dtype[Any]) -> Any:
    """Return an aligned array. A double stays as it is, which is quicker."""
    if type(value) is float and dtype is FLOAT64:
        return value
    array = np.asarray(value, dtype)
    return array if array.flags.aligned else array.copy()


def _varies(array: Any) -> bool:
    return type(array) is not float and array.size != 1


def _column(array: Any) -> tuple[Any, int]:
    """Describe one value, or an array that is contiguous or has one axis."""
    if type(array) is float:
        return ffi.new(_DOUBLE, array), 0
    if array.flags.c_contiguous:
        return ffi.from_buffer(array), int(array.size != 1)
    return ffi.cast("void *", array.ctypes.data), array.strides[0] // array.itemsize


def _fill(call: Any, results: Array, handle: Handle, how: int, arrays: Sequence[Any]) -> None:
    code = lib.CLD_FLOAT32 if results.itemsize == 4 else lib.CLD_FLOAT64
    columns = [_column(array) for array in arrays]
    check(call(ffi.from_buffer(results), handle, how, code, results.size, columns))


def compute(handle: Handle, quantity: int, names: Sequence[str], values: Sequence[Any]) -> Any:
    values = converted(names, values)
    dtype, shape = precision_of(values), common_shape(names, values)
    arrays = [_cast(value, dtype) for value in values]
    results, call = np.empty(shape, dtype), lib.cld_distribution_compute
    varying = [i for i, array in enumerate(arrays) if _varies(array)]
    if len(shape) < 2 or all(
        arrays[i].shape == shape and arrays[i].flags.c_contiguous for i in varying
    ):
        _fill(call, results, handle, quantity, arrays)
    elif results.size:
        operands = [results, *(arrays[i] for i in varying)]
        flags: Any = ["external_loop", "buffered", "grow_inner"]
        uses: Any = [["writeonly"], *(["readonly"] for _ in varying)]
        with np.nditer(operands, flags, uses, order="C", buffersize=_PIECE) as pieces:
            for piece, *parts in pieces:
                for i, part in zip(varying, parts, strict=True):
                    arrays[i] = part
                _fill(call, piece, handle, quantity, arrays)
    return results if shape else results[()]


def draw(
    handle: Handle, seed: int, values: Sequence[Any], shape: tuple[int, ...], dtype: np.dtype[Any]
) -> Array:
    """Draw in one call, so that the layout of the parameters cannot change the draws."""
    arrays = [_cast(value, dtype) for value in values]
    arrays = [np.broadcast_to(a, shape).reshape(-1) if _varies(a) else a for a in arrays]
    results = np.empty(shape, dtype)
    _fill(lib.cld_distribution_draw, results, handle, seed, arrays)
    return results


def validate(handle: Handle, names: Sequence[str], values: Sequence[Any]) -> None:
    """Raise the library's error for the first element whose parameters are invalid."""
    if are_doubles(values):
        check(lib.cld_distribution_check(handle, _cells(values)))
        return
    arrays = [np.asarray(value, FLOAT64) for value in converted(names, values)]
    is_invalid = np.isnan(compute(handle, lib.CLD_SUPPORT_LOW, names, arrays))
    if is_invalid.any():
        index = np.unravel_index(np.argmax(is_invalid), is_invalid.shape)
        element = [np.broadcast_to(array, is_invalid.shape)[index] for array in arrays]
        if lib.cld_distribution_check(handle, element) != lib.CLD_OK:
            place = f" (at index {', '.join(map(str, index))})" if index else ""
            raise ArgumentError(text(lib.cld_last_error()) + place)


@functools.cache
def _limits(dtype: np.dtype[Any]) -> tuple[int, int]:
    return np.iinfo(dtype).min, np.iinfo(dtype).max


def integers(draws: Array, dtype: np.dtype[Any], name: str) -> Array:
    """Convert whole draws, unless one would wrap. It may overwrite them."""
    least, most = _limits(dtype)
    ends = draws.flat if draws.size < 3 else (draws.min(), draws.max())
    for end in map(float, ends):
        if not least <= end <= most:
            raise NumberOverflowError(
                f"a draw from {name} is {end:g}, which does not fit {dtype}: use dtype=float"
            )
    if dtype.itemsize != draws.itemsize:
        return draws.astype(dtype)
    # Fresh memory for a second array would take longer than most draws.
    whole = draws.view(dtype)
    whole.reshape(-1)[:] = draws.reshape(-1)
    return whole

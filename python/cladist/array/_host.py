"""From tensors to the host: arrays, numbers, text and DLPack."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist._errors import ExportError, OperandError, StateError
from cladist._native import failure, ffi, lib
from cladist.array._attributes import Attributes
from cladist.array._place import is_tracing
from cladist.array._tensor import Tensor

DLPACK_HOST = 1, 0

# Up to this many elements, reading all of them to print a few is quicker than compiling a kernel.
READ_WHOLE = 2**22

_IMPLIED = np.dtype(np.float64), np.dtype(np.int64), np.dtype(np.bool_)


def read(x: Attributes) -> NDArray[Any]:
    array = np.empty(x.shape, x.dtype)
    if status := lib.cld_tensor_read(ffi.from_buffer(array), array.nbytes, x._handle):
        error = failure(status)
        if status == lib.CLD_ERROR_STATE and is_tracing() and x.ndim == 0:
            raise StateError(
                f"{error}. If it comes from an int or float argument, name that in static=, as in "
                "@xp.jit(static='n'), or keep it live with functions such as xp.sqrt and xp.where"
            )
        raise error
    return array


def scalar(x: Tensor) -> Any:
    if x.ndim:
        raise OperandError(f"only a tensor of rank 0 is a Python number, and this has {x.shape}")
    return read(x).item()


def _shown(x: Tensor) -> tuple[NDArray[Any], int | None]:
    """Return an array and a threshold with which NumPy prints what it would for all of x."""
    options = np.get_printoptions()
    if x.size <= max(READ_WHOLE, options["threshold"]):
        return read(x), None
    edge = options["edgeitems"]
    # One element in the middle stands for all that are left out.
    kept = [np.r_[: edge + 1, n - edge : n] if n > 2 * edge else np.arange(n) for n in x.shape]
    return read(x[np.ix_(*kept)]), 0


def _without_values(x: Tensor) -> str:
    return f"Tensor(<traced>, shape={x.shape}, dtype={x.dtype})"


def show(x: Tensor) -> str:
    try:
        array, threshold = _shown(x)
    except StateError:
        return _without_values(x)
    return str(array) if threshold is None else np.array2string(array, threshold=threshold)


def represent(x: Tensor) -> str:
    try:
        array, threshold = _shown(x)
    except StateError:
        return _without_values(x)
    parts = [np.array2string(array, separator=", ", prefix="Tensor(", threshold=threshold)]
    if (x.size == 0 and x.ndim > 1) or x.size > np.get_printoptions()["threshold"]:
        parts.append(f"shape={x.shape}")
    if x.size == 0 or x.dtype not in _IMPLIED:
        parts.append(f"dtype={x.dtype}")
    return f"Tensor({', '.join(parts)})"


def export(
    x: Tensor,
    stream: object,
    max_version: tuple[int, int] | None,
    device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    """Make a DLPack capsule of a copy on the host."""
    if copy is not None and not copy:
        raise ExportError("copy=False, but DLPack gets a tensor as a copy on the host")
    if stream is not None or (device is not None and tuple(device) != DLPACK_HOST):
        raise ExportError("DLPack gets a tensor on the host, so with no other device or stream")
    array = read(x)
    if max_version is None or np.lib.NumpyVersion(np.__version__) < "2.1.0":
        return array.__dlpack__()
    return array.__dlpack__(max_version=max_version)

"""The C library, and the conventions of its calls. cffi releases the GIL during each."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist import _ffi
from cladist._errors import (
    ArgumentError,
    CompileError,
    DeviceError,
    Error,
    EvaluationError,
    NumberOverflowError,
    OperandError,
    OutOfMemoryError,
    OutOfRangeError,
    StateError,
    WriteError,
)

Handle = Any
Floats = NDArray[np.float64]

FOLDER = Path(_ffi.__file__).parent
ffi = _ffi.ffi
lib = ffi.dlopen(str(FOLDER / "libcladist.so"))

_ERRORS: dict[int, type[Error]] = {
    lib.CLD_ERROR_ARGUMENT: ArgumentError,
    lib.CLD_ERROR_LIMIT: ArgumentError,
    lib.CLD_ERROR_FILE: ArgumentError,
    lib.CLD_ERROR_STATE: StateError,
    lib.CLD_ERROR_MEMORY: OutOfMemoryError,
    lib.CLD_ERROR_NO_DEVICE: DeviceError,
    lib.CLD_ERROR_DEVICE: DeviceError,
    lib.CLD_ERROR_COMPILE: CompileError,
    lib.CLD_ERROR_FAULT: EvaluationError,
    lib.CLD_ERROR_ALL_NAN: EvaluationError,
    lib.CLD_ERROR_INDEX: OutOfRangeError,
    lib.CLD_ERROR_TYPE: OperandError,
    lib.CLD_ERROR_OVERFLOW: NumberOverflowError,
    lib.CLD_ERROR_MISMATCH: ArgumentError,
    lib.CLD_ERROR_WRITE: WriteError,
}


def text(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace")


def c_string(string: str) -> bytes:
    if "\0" in string:
        raise ArgumentError(f"{string[:40]!r} holds a NUL character")
    return string.encode("utf-8", "replace")


def failure(status: int) -> Error:
    """Make the error of a failed call. It must run on the thread that made the call."""
    return _ERRORS.get(status, Error)(text(lib.cld_last_error()))


def check(status: int) -> None:
    if status != lib.CLD_OK:
        raise failure(status)


def create(kind: str, *arguments: Any, by: str = "create") -> Handle:
    """Make a `cld_KIND` that is released with its last Python reference."""
    out = ffi.new(f"cld_{kind} **")
    check(getattr(lib, f"cld_{kind}_{by}")(out, *arguments))
    return ffi.gc(out[0], getattr(lib, f"cld_{kind}_release"))


def sized(struct: str) -> Any:
    return ffi.new(f"{struct} *", {"size": ffi.sizeof(struct)})


def doubles(array: Floats) -> Any:
    return ffi.from_buffer("double[]", array)


@functools.cache
def dtype_code(dtype: np.dtype[Any]) -> int:
    return int(getattr(lib, f"CLD_{dtype.name.upper()}"))


def create_tensor(context: Handle, array: NDArray[Any]) -> Handle:
    array = np.asarray(array, array.dtype.newbyteorder("="), order="C")
    dtype = dtype_code(array.dtype)
    return create("tensor", context, dtype, array.ndim, array.shape, ffi.from_buffer(array))

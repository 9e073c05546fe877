"""From Python's numbers, lists and NumPy's arrays to tensors."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from cladist._devices import DeviceChoice
from cladist._errors import ArgumentError, NumberOverflowError, OperandError
from cladist._native import Handle, ffi, lib
from cladist.array._arguments import numpy_errors
from cladist.array._dtypes import CODES, DType, code_of, dtype_of
from cladist.array._place import INT64_MAX, INT64_MIN, Place, place_of
from cladist.array._tensor import Tensor, blank, make, run

COMPARISONS = {
    lib.CLD_OP_EQUAL,
    lib.CLD_OP_NOT_EQUAL,
    lib.CLD_OP_LESS,
    lib.CLD_OP_LESS_EQUAL,
    lib.CLD_OP_GREATER,
    lib.CLD_OP_GREATER_EQUAL,
}
_BY_ARITY = {1: lib.cld_tensor_unary, 2: lib.cld_tensor_binary, 3: lib.cld_tensor_ternary}
_NATIVE = Tensor, int, float, complex, list, tuple, range, np.generic, np.ndarray


def asarray(
    obj: ArrayLike,
    /,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceChoice = None,
    copy: bool | None = None,
) -> Tensor:
    """Make a tensor from a number, nested sequences, a NumPy array, a buffer or a tensor.

    Parameters
    ----------
    obj : array_like
        Of any layout and byte order. Sequences may hold tensors, which stay on their device.
    dtype : dtype, optional
        By default that of `obj`. Python's ints become int64, and its floats the default float.
        An array of float16 or of objects needs it. Complex numbers are refused.
    device : Device, str or int, optional
        By default that of a tensor, and otherwise the default device.
    copy : bool, optional
        True always copies, and False refuses to. What lies on the host is always copied.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.asarray([[1, 2], [3, 4]], dtype=xp.float32)
    Tensor([[1., 2.],
            [3., 4.]], dtype=float32)
    """
    wanted = None if dtype is None else dtype_of(dtype)
    place = None if device is None else place_of(device)
    if not isinstance(obj, Tensor):
        if copy is not None and not copy:
            raise ArgumentError("copy=False, but values on the host must be copied to the device")
        return as_tensor(obj, place, wanted)

    moves = place is not None and place is not obj._place
    converts = wanted is not None and wanted != obj.dtype
    if not (moves or converts or copy or is_number(obj)):
        return obj
    if copy is not None and not copy and (moves or converts):
        raise ArgumentError("copy=False, but a change of type or device needs a copy")
    if place is not None and moves:
        return upload(host_array(np.asarray(obj), place, wanted), place)
    return make(lib.cld_tensor_cast, obj, code_of(obj.dtype if wanted is None else wanted))


def as_tensor(value: Any, place: Place | None = None, dtype: DType | None = None) -> Tensor:
    """Return a tensor as it is. Make anything else one, in the given place and type."""
    if type(value) is Tensor:
        return value
    if isinstance(value, np.generic) and dtype is None and value.dtype in CODES:
        return upload(value, place or place_of(None))
    if inner := _first_tensor(value):
        place = place or inner[0]._place
        device = place.device
        parts = [asarray(part, dtype=dtype, device=device) for part in value]
        return make(lib.cld_tensor_stack, len(parts), [part._handle for part in parts], 0)
    place = place or place_of(None)
    return upload(host_array(value, place, dtype), place)


def _first_tensor(value: Any, depth: int = 0) -> list[Tensor]:
    """Look through nested sequences. The answer is a list, since a tensor has no plain truth."""
    if type(value) is Tensor:
        return [value]
    nested = isinstance(value, list | tuple) and depth < lib.CLD_MAX_RANK
    if nested and not {Tensor, list, tuple}.isdisjoint(map(type, value)):
        for item in value:
            if found := _first_tensor(item, depth + 1):
                return found
    return []


def host_array(value: Any, place: Place, dtype: DType | None) -> NDArray[Any]:
    """Return a row-major array of a type that a tensor can hold."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "c":
        raise OperandError("a tensor cannot hold complex numbers")
    with numpy_errors():
        array = np.asarray(value, dtype)
    if dtype is None and not hasattr(value, "dtype"):
        if array.dtype == np.float64:
            dtype = place.default_float
        elif array.dtype == object:
            if array.size and all(isinstance(item, int) for item in array.flat):
                raise NumberOverflowError("an integer does not fit 64 bits; give a float dtype")
            raise OperandError(f"a tensor cannot be made from {value!r:.80}")
    return np.asarray(array, dtype_of(array.dtype) if dtype is None else dtype, order="C")


def upload(array: NDArray[Any] | np.generic, place: Place) -> Tensor:
    """Copy a result of `host_array`. One value needs no buffer: it becomes a kernel's argument."""
    code = CODES[array.dtype]
    if code == lib.CLD_BOOL:
        array = np.asarray(array.view(np.uint8) != 0)  # NumPy lets a true byte be more than 1.
    call = lib.cld_tensor_full if array.ndim == 0 else lib.cld_tensor_create
    return make(call, place, code, array.ndim, array.shape, ffi.from_buffer(array))


def is_number(x: Tensor) -> bool:
    return bool(lib.cld_tensor_is_number(x._handle))


def is_foreign(value: object) -> bool:
    """Whether an operator should leave the value's own class to try."""
    if getattr(value, "__array_ufunc__", False) is None:
        return True
    return not (isinstance(value, _NATIVE) or hasattr(value, "__array__"))


def place_among(*values: object) -> Place:
    for value in values:
        if type(value) is Tensor:
            return value._place
    return place_of(None)


def tensors(*values: Any) -> list[Tensor]:
    """Convert the values, onto the device of the first tensor among them."""
    place = place_among(*values)
    return [_computable(value, place) for value in values]


def _computable(value: Any, place: Place) -> Tensor:
    """NumPy's doubles, such as `np.sqrt(2)`, are rounded for a device that has none."""
    if not place.device.has_float64 and isinstance(value, np.ndarray | np.generic):
        is_double = value.dtype.type is np.float64
        return as_tensor(value, place, place.default_float if is_double else None)
    return as_tensor(value, place)


def operands(*values: Any, op: int | None = None, place: Place | None = None) -> list[Tensor]:
    """Likewise, but Python's numbers take the type of what they meet, as in NumPy 2."""
    place = place or place_among(*values)
    found: list[Any] = [x if type(x) is Tensor else _operand(x, place) for x in values]
    if int in map(type, found):
        others = [x for x in found if type(x) is Tensor]
        return [x if type(x) is Tensor else _wide(x, others, place, op) for x in found]
    return found


def _operand(value: Any, place: Place) -> Tensor | int:
    """Convert all but an integer past int64."""
    if isinstance(value, (bool, np.generic)) or not isinstance(value, (int, float)):
        return _computable(value, place)
    if isinstance(value, float):
        return number(place.real(float(value)), place)
    whole = int(value)
    return number(place.integer(whole), place) if INT64_MIN <= whole <= INT64_MAX else whole


def number(handle: Handle, place: Place) -> Tensor:
    """Share a number that the place keeps."""
    result = blank(Tensor)
    result._handle, result._place = handle, place
    return result


def _wide(value: int, others: list[Tensor], place: Place, op: int | None) -> Tensor:
    dtypes = [x.dtype for x in others]
    if op == lib.CLD_OP_DIVIDE or any(dtype.kind == "f" for dtype in dtypes):
        return number(place.real(float(host_array(value, place, np.dtype(float)))), place)
    if np.dtype(np.uint64) in dtypes and 0 <= value < 2**64:
        return as_tensor(np.uint64(value), place)
    if op in COMPARISONS and others:
        return number(place.real(math.inf if value > 0 else -math.inf), place)
    raise NumberOverflowError(
        f"the integer {value} does not fit {dtypes[-1] if dtypes else 'int64'}"
    )


def apply(op: int, *values: Any) -> Tensor:
    """Do an elementwise operation on operands of any kind."""
    return make(_BY_ARITY[len(values)], op, *operands(*values, op=op))


def store(out: Tensor, result: Tensor) -> Tensor:
    """Write the result of an operation, as NumPy's `out=` does."""
    if not isinstance(out, Tensor):
        raise OperandError(f"out must be a tensor, not {type(out).__name__}")
    if not np.can_cast(result.dtype, out.dtype, "same_kind"):
        raise OperandError(f"a result of {result.dtype} cannot be stored in {out.dtype}")
    run(lib.cld_tensor_assign, out, result)
    return out

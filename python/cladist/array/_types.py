"""The functions on data types, and what the namespace says about itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._devices import Device, DeviceChoice, devices
from cladist._errors import ArgumentError
from cladist._native import check, ffi, lib
from cladist.array._arguments import numpy_errors
from cladist.array._dtypes import CODES, DTYPES, DType, dtype_of
from cladist.array._operands import asarray, is_number, place_among
from cladist.array._place import place_of
from cladist.array._tensor import Tensor

# The standard's names for kinds of type, and NumPy's letters for them.
KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    tiny: float
    dtype: DType


def _type_of(value: Any) -> DType:
    return dtype_of(value.dtype if isinstance(value, Tensor | np.ndarray | np.generic) else value)


def astype(
    x: ArrayLike, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceChoice = None
) -> Tensor:
    """Convert the elements to another type.

    Integers wrap. A float becomes an integer by truncation, and saturates; NaN becomes 0.

    Parameters
    ----------
    x : Tensor
    dtype : dtype
    copy : bool
        If False, a tensor that needs no change is returned as it is.
    device : Device, str or int, optional

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.astype(xp.asarray([1.7, -1.7, 300.0]), xp.int8)
    Tensor([  1,  -1, 127], dtype=int8)
    """
    return asarray(x, dtype=dtype_of(dtype), device=device, copy=True if copy else None)


def can_cast(from_: DTypeLike | Tensor, to: DTypeLike, /) -> bool:
    """Test whether promotion can turn one type into another.

    Parameters
    ----------
    from_ : dtype or Tensor
    to : dtype

    Returns
    -------
    bool

    Examples
    --------
    >>> xp.can_cast(xp.uint8, xp.int16), xp.can_cast(xp.float64, xp.float32)
    (True, False)
    """
    return _promoted([_type_of(from_), dtype_of(to)]) == dtype_of(to)


def _promoted(dtypes: list[DType]) -> DType:
    met = ffi.new("cld_dtype *", lib.CLD_BOOL)
    for dtype in dtypes:
        check(lib.cld_dtype_promote(met, met[0], CODES[dtype]))
    return DTYPES[met[0]]


def result_type(*arrays_and_dtypes: Any) -> DType:
    """Find the type in which operands meet, by the rules of NumPy 2.

    Parameters
    ----------
    *arrays_and_dtypes : Tensor, dtype or scalar
        Python's numbers give way to the others, unless they are of a higher kind.

    Returns
    -------
    dtype

    Examples
    --------
    >>> xp.result_type(xp.int8, xp.uint8), xp.result_type(xp.float32, 2.5)
    (dtype('int16'), dtype('float32'))
    """
    if not arrays_and_dtypes:
        raise ArgumentError("result_type needs a tensor, a dtype or a number")
    typed, weak = [], set()
    for value in arrays_and_dtypes:
        if type(value) in (bool, int, float) or (isinstance(value, Tensor) and is_number(value)):
            weak.add(np.dtype(getattr(value, "dtype", type(value))).kind)
        else:
            typed.append(_type_of(value))
    dtype = _promoted(typed)
    # As in the operations, a float64 that nobody gave is a float32 on a device without doubles.
    if ("f" in weak and dtype.kind != "f") or (dtype == np.float64 and dtype not in typed):
        return place_among(*arrays_and_dtypes).default_float
    return np.dtype(np.int64) if "i" in weak and dtype.kind == "b" else dtype


def isdtype(dtype: DTypeLike, kind: Any) -> bool:
    """Test whether a type is of a kind.

    Parameters
    ----------
    dtype : dtype
    kind : str, dtype, or a tuple of these
        The names are 'bool', 'signed integer', 'unsigned integer', 'integral', 'real floating',
        'complex floating' and 'numeric'.

    Returns
    -------
    bool

    Examples
    --------
    >>> xp.isdtype(xp.uint8, "integral"), xp.isdtype(xp.bool, ("numeric", xp.float32))
    (True, False)
    """
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return dtype_of(dtype) == dtype_of(kind)
    if kind not in KINDS:
        raise ArgumentError(f"{kind!r} is not among the kinds {', '.join(map(repr, KINDS))}")
    return dtype_of(dtype).kind in KINDS[kind]


def finfo(type: DTypeLike | Tensor, /) -> FloatInfo:
    """Describe a floating-point type.

    Parameters
    ----------
    type : dtype or Tensor

    Returns
    -------
    object
        With `bits`, `eps`, `max`, `min`, `smallest_normal` (also called `tiny`) and `dtype`.

    Examples
    --------
    >>> xp.finfo(xp.float32).eps == 2**-23
    True
    """
    dtype = _type_of(type)
    with numpy_errors():
        info = np.finfo(dtype)
    eps, greatest, tiny = float(info.eps), float(info.max), float(info.tiny)
    return FloatInfo(info.bits, eps, greatest, -greatest, tiny, tiny, dtype)


def iinfo(type: DTypeLike | Tensor, /) -> "np.iinfo[Any]":
    """Describe an integer type.

    Parameters
    ----------
    type : dtype or Tensor

    Returns
    -------
    object
        With `bits`, `max`, `min` and `dtype`.

    Examples
    --------
    >>> xp.iinfo(xp.int8).min
    -128
    """
    with numpy_errors():
        return np.iinfo(_type_of(type))


class __array_namespace_info__:
    """What the array API standard lets a program ask about the namespace.

    Examples
    --------
    >>> info = xp.__array_namespace_info__()
    >>> info.capabilities()["max dimensions"]
    8
    """

    def capabilities(self) -> dict[str, Any]:
        """Say which optional parts of the standard exist.

        Returns
        -------
        dict

        Examples
        --------
        >>> xp.__array_namespace_info__().capabilities()["boolean indexing"]
        True
        """
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": lib.CLD_MAX_RANK,
        }

    def default_device(self) -> Device:
        """Find the device that `CLADIST_DEVICE` names, else the best GPU, else the CPU.

        Returns
        -------
        Device

        Examples
        --------
        >>> xp.__array_namespace_info__().default_device() == xp.zeros(1).device
        True
        """
        return place_of(None).device

    def devices(self) -> tuple[Device, ...]:
        """List the devices.

        Returns
        -------
        tuple of Device

        Examples
        --------
        >>> xp.__array_namespace_info__().devices()[0].index
        0
        """
        return tuple(devices())

    def default_dtypes(self, *, device: DeviceChoice = None) -> dict[str, DType]:
        """Say which types are used where none is given.

        Parameters
        ----------
        device : Device, str or int, optional

        Returns
        -------
        dict
            For 'real floating', 'integral' and 'indexing'.

        Examples
        --------
        >>> xp.__array_namespace_info__().default_dtypes()["indexing"]
        dtype('int64')
        """
        int64 = np.dtype(np.int64)
        return {
            "real floating": place_of(device).default_float,
            "integral": int64,
            "indexing": int64,
        }

    def dtypes(
        self, *, device: DeviceChoice = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """List the types that a device can hold.

        Parameters
        ----------
        device : Device, str or int, optional
        kind : str or tuple of str, optional
            As for `isdtype`.

        Returns
        -------
        dict
            By name.

        Examples
        --------
        >>> list(xp.__array_namespace_info__().dtypes(kind="signed integer"))
        ['int8', 'int16', 'int32', 'int64']
        """
        has_float64 = place_of(device).device.has_float64
        return {
            dtype.name: dtype
            for dtype in CODES
            if (has_float64 or dtype != np.float64) and (kind is None or isdtype(dtype, kind))
        }

"""Tensors made from a shape or a rule. They take no memory until they are stored."""

import numbers
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._devices import DeviceChoice
from cladist._errors import ArgumentError, ExportError
from cladist._native import ffi, lib
from cladist.array._arguments import Integers, integer, lengths, real
from cladist.array._dtypes import CODES, code_of, dtype_of
from cladist.array._host import DLPACK_HOST
from cladist.array._manipulation import broadcast_to, reshape
from cladist.array._operands import as_tensor, asarray, host_array, tensors
from cladist.array._place import place_of
from cladist.array._tensor import Tensor, make


def full(
    shape: Integers,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceChoice = None,
) -> Tensor:
    """Make a tensor whose elements are all one value.

    Parameters
    ----------
    shape : int or tuple of int
    fill_value : scalar or Tensor
        An array is broadcast.
    dtype : dtype, optional
        By default what `asarray` gives the value.
    device : Device, str or int, optional

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.full(3, 2.5)
    Tensor([2.5, 2.5, 2.5])
    """
    if not np.isscalar(fill_value):
        return broadcast_to(asarray(fill_value, dtype=dtype, device=device), shape).copy()
    place = place_of(device)
    value = host_array(fill_value, place, None if dtype is None else dtype_of(dtype))
    code = CODES[value.dtype]
    return make(lib.cld_tensor_full, place, code, *lengths(shape), ffi.from_buffer(value))


def zeros(
    shape: Integers, dtype: DTypeLike | None = None, *, device: DeviceChoice = None
) -> Tensor:
    """Make a tensor of zeros.

    Parameters
    ----------
    shape : int or tuple of int
    dtype : dtype, optional
        By default float64, or float32 on a device without doubles.
    device : Device, str or int, optional

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.zeros(3)
    Tensor([0., 0., 0.])
    """
    return full(shape, 0.0, dtype=dtype, device=device)


def ones(shape: Integers, dtype: DTypeLike | None = None, *, device: DeviceChoice = None) -> Tensor:
    """Make a tensor of ones.

    Parameters
    ----------
    shape, dtype, device
        As for `zeros`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.ones(3, dtype=int)
    Tensor([1, 1, 1])
    """
    return full(shape, 1.0, dtype=dtype, device=device)


def empty(
    shape: Integers, dtype: DTypeLike | None = None, *, device: DeviceChoice = None
) -> Tensor:
    """Make a tensor that is to be written. Zeros cost nothing here, so it holds them.

    Parameters
    ----------
    shape, dtype, device
        As for `zeros`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.empty((2, 3)).shape
    (2, 3)
    """
    return zeros(shape, dtype=dtype, device=device)


def full_like(
    x: ArrayLike,
    /,
    fill_value: ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceChoice = None,
) -> Tensor:
    """Make a tensor of one value, shaped like another.

    Parameters
    ----------
    x : Tensor
    fill_value : scalar or Tensor
    dtype, device : optional
        By default those of `x`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.full_like(xp.asarray([1, 2, 3]), 7)
    Tensor([7, 7, 7])
    """
    x = as_tensor(x)
    dtype, device = x.dtype if dtype is None else dtype, x.device if device is None else device
    return full(x.shape, fill_value, dtype=dtype, device=device)


def zeros_like(
    x: ArrayLike, /, dtype: DTypeLike | None = None, *, device: DeviceChoice = None
) -> Tensor:
    """Make a tensor of zeros, shaped like another.

    Parameters
    ----------
    x, dtype, device
        As for `full_like`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.zeros_like(xp.asarray([1, 2, 3]))
    Tensor([0, 0, 0])
    """
    return full_like(x, 0, dtype=dtype, device=device)


def ones_like(
    x: ArrayLike, /, dtype: DTypeLike | None = None, *, device: DeviceChoice = None
) -> Tensor:
    """Make a tensor of ones, shaped like another.

    Parameters
    ----------
    x, dtype, device
        As for `full_like`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.ones_like(xp.asarray([1, 2, 3]), dtype=float)
    Tensor([1., 1., 1.])
    """
    return full_like(x, 1, dtype=dtype, device=device)


def empty_like(
    x: ArrayLike, /, dtype: DTypeLike | None = None, *, device: DeviceChoice = None
) -> Tensor:
    """Make a tensor that is to be written, shaped like another.

    Parameters
    ----------
    x, dtype, device
        As for `full_like`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.empty_like(xp.zeros((2, 3))).shape
    (2, 3)
    """
    return zeros_like(x, dtype=dtype, device=device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceChoice = None,
) -> Tensor:
    """Count from `start` up to, but without, `stop`.

    Parameters
    ----------
    start, stop, step : int or float
        One argument alone is `stop`, and counting starts from 0.
    dtype : dtype, optional
        By default int64 if all three are integers, and otherwise the default float.
    device : Device, str or int, optional

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.arange(1, 10, 4)
    Tensor([1, 5, 9])
    """
    ends = (0, start, step) if stop is None else (start, stop, step)
    if all(map(_is_integer, ends)):
        code = code_of(np.int64 if dtype is None else dtype)
        exact = [integer(end, "an argument of arange") for end in ends]
        return make(lib.cld_tensor_arange_integers, place_of(device), code, *exact)
    reals = [real(end, "an argument of arange") for end in ends]
    return make(lib.cld_tensor_arange, place_of(device), code_of(dtype), *reals)


def _is_integer(value: object) -> bool:
    if isinstance(value, Tensor | np.ndarray):
        return value.dtype.kind in "iu"
    return isinstance(value, numbers.Integral)


def linspace(
    start: float,
    stop: float,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceChoice = None,
    endpoint: bool = True,
) -> Tensor:
    """Make evenly spaced values.

    Parameters
    ----------
    start, stop : float
    num : int
        How many.
    dtype, device
        As for `zeros`.
    endpoint : bool
        Whether `stop` is the last value, or the one after it.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.linspace(0, 1, 3)
    Tensor([0. , 0.5, 1. ])
    """
    spacing = real(start, "start"), real(stop, "stop"), integer(num, "num"), bool(endpoint)
    return make(lib.cld_tensor_linspace, place_of(device), code_of(dtype), *spacing)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: DeviceChoice = None,
) -> Tensor:
    """Make a matrix with ones on a diagonal, and zeros elsewhere.

    Parameters
    ----------
    n_rows, n_cols : int
        By default it is square.
    k : int
        How far the diagonal lies above the main one.
    dtype, device
        As for `zeros`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.eye(2, 3, k=1)
    Tensor([[0., 1., 0.],
            [0., 0., 1.]])
    """
    shape = lengths((n_rows, n_rows if n_cols is None else n_cols))[1]
    return make(lib.cld_tensor_eye, place_of(device), code_of(dtype), *shape, integer(k, "k"))


def tril(x: ArrayLike, /, k: int = 0) -> Tensor:
    """Copy the lower triangle of each matrix, with zeros above it.

    Parameters
    ----------
    x : Tensor
        The matrices lie over its last two axes.
    k : int
        How far the last diagonal kept lies above the main one.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.tril(xp.asarray([[1, 2], [3, 4]]))
    Tensor([[1, 0],
            [3, 4]])
    """
    return make(lib.cld_tensor_tril, as_tensor(x), integer(k, "k"))


def triu(x: ArrayLike, /, k: int = 0) -> Tensor:
    """Copy the upper triangle of each matrix, with zeros below it.

    Parameters
    ----------
    x, k
        As for `tril`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.triu(xp.asarray([[1, 2], [3, 4]]))
    Tensor([[1, 2],
            [0, 4]])
    """
    return make(lib.cld_tensor_triu, as_tensor(x), integer(k, "k"))


def meshgrid(*arrays: ArrayLike, indexing: Literal["xy", "ij"] = "xy") -> tuple[Tensor, ...]:
    """Make the coordinates of every point of a grid.

    Parameters
    ----------
    *arrays : Tensor
        The coordinates along each axis.
    indexing : {'xy', 'ij'}
        With 'xy' the first array runs along the second axis, and the second along the first.

    Returns
    -------
    tuple of Tensor

    Examples
    --------
    >>> x, y = xp.meshgrid(xp.asarray([1, 2, 3]), xp.asarray([10, 20]))
    >>> x + y
    Tensor([[11, 12, 13],
            [21, 22, 23]])
    """
    if indexing not in ("xy", "ij"):
        raise ArgumentError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = tensors(*arrays)
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shape = [vectors[axis].size for axis in axes]
    return tuple(
        broadcast_to(reshape(vector, [-1] + [1] * (len(axes) - 1 - axis)), shape).copy()
        for vector, axis in zip(vectors, axes, strict=True)
    )


def from_dlpack(x: Any, /, *, device: DeviceChoice = None, copy: bool | None = None) -> Tensor:
    """Copy another library's array, through the host.

    Parameters
    ----------
    x : object with `__dlpack__`
        If it lies on a GPU, its library must be able to export to the host.
    device, copy
        As for `asarray`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.from_dlpack(np.arange(3))
    Tensor([0, 1, 2])
    """
    if not isinstance(x, Tensor):
        if copy is not None and not copy:
            raise ExportError("copy=False, but DLPack's values must be copied to the device")
        on_host = not hasattr(x, "__dlpack_device__") or x.__dlpack_device__()[0] == DLPACK_HOST[0]
        x = np.from_dlpack(x) if on_host else np.from_dlpack(x, device="cpu")
    return asarray(x, device=device, copy=copy)

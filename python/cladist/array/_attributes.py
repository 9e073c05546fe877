"""A tensor's attributes, and its methods that convert it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

import cladist.array as xp  # Its modules build on this one, and are looked up when called.
from cladist._devices import Device, DeviceChoice
from cladist._errors import ArgumentError
from cladist._native import Handle, lib
from cladist.array._dtypes import DTYPES, DType
from cladist.array._place import Place

if TYPE_CHECKING:
    import cladist.array._host
    import cladist.array._indexing  # noqa: F401
    from cladist.array._tensor import Tensor


class Attributes:
    """The base of `Tensor`. It asks the library for each attribute, so making one stores none."""

    __slots__ = ("_handle", "_place")

    _handle: Handle
    _place: Place

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is not None and not copy:
            raise ArgumentError("copy=False, but a tensor must be copied to the host")
        return np.asarray(xp._host.read(self), dtype)

    @property
    def dtype(self) -> DType:
        """The type of the elements, as NumPy's dtype.

        Examples
        --------
        >>> xp.zeros(3, dtype=xp.float32).dtype
        dtype('float32')
        """
        return DTYPES[lib.cld_tensor_dtype(self._handle)]

    @property
    def device(self) -> Device:
        """The device that holds the tensor.

        Examples
        --------
        >>> xp.zeros(3).device in cd.devices()
        True
        """
        return self._place.device

    @property
    def ndim(self) -> int:
        """The number of axes, from 0 to 8.

        Examples
        --------
        >>> xp.zeros((2, 3)).ndim
        2
        """
        return int(lib.cld_tensor_rank(self._handle))

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis.

        Examples
        --------
        >>> xp.zeros((2, 3)).shape
        (2, 3)
        """
        handle = self._handle
        return tuple(lib.cld_tensor_shape(handle)[0 : lib.cld_tensor_rank(handle)])

    @property
    def size(self) -> int:
        """The number of elements.

        Examples
        --------
        >>> xp.zeros((2, 3)).size
        6
        """
        return int(lib.cld_tensor_count(self._handle))

    @property
    def itemsize(self) -> int:
        """The bytes in one element.

        Examples
        --------
        >>> xp.zeros(3, dtype=xp.int16).itemsize
        2
        """
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes that the elements take when they are stored.

        Examples
        --------
        >>> xp.zeros(3, dtype=xp.int16).nbytes
        6
        """
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The bytes from one element to the next along each axis.

        Examples
        --------
        >>> xp.zeros((2, 3), dtype=xp.float32).T.strides
        (4, 12)
        """
        size = self.itemsize
        return tuple(size * step for step in lib.cld_tensor_strides(self._handle)[0 : self.ndim])

    @property
    def T(self) -> Tensor:
        """A view with the axes reversed.

        Examples
        --------
        >>> xp.zeros((2, 3, 4)).T.shape
        (4, 3, 2)
        """
        return xp.permute_dims(self, range(self.ndim)[::-1])

    @property
    def mT(self) -> Tensor:
        """A view with the last two axes swapped.

        Examples
        --------
        >>> xp.zeros((2, 3, 4)).mT.shape
        (2, 4, 3)
        """
        return xp.matrix_transpose(self)

    def to_device(self, device: DeviceChoice, /, *, stream: None = None) -> Tensor:
        """Copy the tensor to another device, through the host.

        Parameters
        ----------
        device : Device, str or int
        stream : None

        Returns
        -------
        Tensor
            The tensor itself if it is there already.

        Examples
        --------
        >>> x = xp.zeros(3)
        >>> x.to_device(x.device) is x
        True
        """
        if stream is not None:
            raise ArgumentError("a device has one queue, so stream must be None")
        return xp.asarray(self, device=device)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Tensor:
        """Convert the elements to another type.

        Parameters
        ----------
        dtype, copy
            As for `astype`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([1.7, -1.7, 0.0]).astype(int)
        Tensor([ 1, -1,  0])
        """
        return xp.astype(self, dtype, copy=copy)

    def copy(self) -> Tensor:
        """Copy the tensor. That costs nothing until one of the two is written.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> x = xp.asarray([1, 2, 3])
        >>> y = x.copy()
        >>> x.fill(0)
        >>> y
        Tensor([1, 2, 3])
        """
        return xp.asarray(self, copy=True)

    def fill(self, value: ArrayLike) -> None:
        """Set every element, in place.

        Parameters
        ----------
        value : scalar

        Examples
        --------
        >>> x = xp.asarray([1, 2, 3])
        >>> x.fill(7)
        >>> x
        Tensor([7, 7, 7])
        """
        xp._indexing.put(self, ..., value)  # type: ignore[arg-type]

    def item(self, *index: int | tuple[int, ...]) -> Any:
        """Read one element.

        Parameters
        ----------
        *index : int
            One for each axis, or one row-major position. A tensor of one element needs none.

        Returns
        -------
        bool, int or float

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).item(1, 0)
        3
        """
        if not index and self.size != 1:
            raise ArgumentError(f"item() needs an index for a tensor of shape {self.shape}")
        if not index:
            return xp._host.read(self).item()
        where = index[0] if isinstance(index[0], tuple) else index
        source = xp.reshape(self, -1) if len(where) == 1 else xp.asarray(self)
        return source[where].item()

    def tolist(self) -> Any:
        """Read the elements as nested lists of Python's numbers.

        Returns
        -------
        list, or a number for rank 0

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).tolist()
        [[1, 2], [3, 4]]
        """
        return xp._host.read(self).tolist()

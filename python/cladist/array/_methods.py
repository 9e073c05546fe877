"""A tensor's other methods, with the signatures of NumPy's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

import cladist.array as xp  # Its modules build on this one, and are looked up when called.
from cladist._errors import ArgumentError
from cladist._native import lib
from cladist.array._arguments import Integers, axis_from_front, integer, integers
from cladist.array._reducing_methods import ReducingMethods, deliver

if TYPE_CHECKING:
    from cladist.array._tensor import Tensor


class Methods(ReducingMethods):
    __slots__ = ()

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Tensor:
        """Give the elements another shape: as a view, if the strides allow one.

        Parameters
        ----------
        *shape : int, or one tuple of them
        order : {'C', 'F'}
            Whether the last or the first index changes fastest.
        copy : bool, optional
            As for `reshape`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([1, 2, 3, 4]).reshape(2, -1)
        Tensor([[1, 2],
                [3, 4]])
        """
        wanted = integers(shape[0] if len(shape) == 1 else shape, "a length in the shape")
        if order == "F":
            return xp.reshape(self.T, wanted[::-1], copy=copy).T
        if order != "C":
            raise ArgumentError(f"order must be 'C' or 'F', not {order!r}")
        return xp.reshape(self, wanted, copy=copy)

    def ravel(self, order: str = "C") -> Tensor:
        """Lay the elements along one axis: as a view, if the strides allow one.

        Parameters
        ----------
        order : {'C', 'F'}

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).ravel()
        Tensor([1, 2, 3, 4])
        """
        return self.reshape(-1, order=order)

    def flatten(self, order: str = "C") -> Tensor:
        """Copy the elements onto one axis.

        Parameters
        ----------
        order : {'C', 'F'}

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).flatten("F")
        Tensor([1, 3, 2, 4])
        """
        return self.reshape(-1, order=order, copy=True)

    def transpose(self, *axes: Any) -> Tensor:
        """View the axes in another order.

        Parameters
        ----------
        *axes : int, or one tuple of them
            As for `permute_dims`. With none the order is reversed.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.zeros((2, 3, 4)).transpose(1, 0, 2).shape
        (3, 2, 4)
        """
        if not axes or axes[0] is None:
            return self.T
        return xp.permute_dims(self, axes[0] if len(axes) == 1 else axes)

    def swapaxes(self, axis1: int, axis2: int) -> Tensor:
        """View the tensor with two axes swapped.

        Parameters
        ----------
        axis1, axis2 : int

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.zeros((2, 3, 4)).swapaxes(0, -1).shape
        (4, 3, 2)
        """
        order = list(range(self.ndim))
        first, second = axis_from_front(axis1, self.ndim), axis_from_front(axis2, self.ndim)
        order[first], order[second] = second, first
        return xp.permute_dims(self, order)

    def squeeze(self, axis: Integers | None = None) -> Tensor:
        """View the tensor without axes of length 1.

        Parameters
        ----------
        axis : int or tuple of int, optional
            By default all such axes.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.zeros((1, 3, 1)).squeeze().shape
        (3,)
        """
        return xp.squeeze(self, axis)

    def clip(
        self, min: ArrayLike | None = None, max: ArrayLike | None = None, out: Tensor | None = None
    ) -> Tensor:
        """Limit the elements to an interval.

        Parameters
        ----------
        min, max
            As for `clip`.
        out : Tensor, optional

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([-3, 2, 9]).clip(0, 5)
        Tensor([0, 2, 5])
        """
        return deliver(xp.clip(self, min, max), out)

    def round(self, decimals: int = 0, out: Tensor | None = None) -> Tensor:
        """Round to a number of decimals, with halves going to the even neighbour.

        Parameters
        ----------
        decimals : int
            A negative count rounds to tens, hundreds and so on.
        out : Tensor, optional

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([0.125, 2.718, -1.0]).round(2)
        Tensor([ 0.12,  2.72, -1.  ])
        """
        decimals = integer(decimals, "decimals")
        if decimals == 0 or (decimals > 0 and self.dtype.kind != "f"):
            return deliver(xp.round(self), out)
        scale = float(f"1e{abs(decimals)}")
        if decimals > 0:
            return deliver(xp.round(xp.multiply(self, scale)) / scale, out)
        return deliver(xp.astype(xp.round(xp.divide(self, scale)) * scale, self.dtype), out)

    def dot(self, other: ArrayLike, /) -> Tensor:
        """Sum products over the last axis and the other's last but one, as `numpy.dot` does.

        Parameters
        ----------
        other : Tensor
            For a vector its only axis is used. With rank 0 on either side this is `multiply`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([1.0, 2.0]).dot(xp.asarray([3.0, 4.0]))
        Tensor(11.)
        """
        b = xp.asarray(other, device=self.device)
        if self.ndim == 0 or b.ndim == 0:
            return xp.multiply(self, b)
        return xp.tensordot(self, b, axes=([-1], [-2 if b.ndim > 1 else 0]))

    def nonzero(self) -> tuple[Tensor, ...]:
        """Find the elements that are not zero.

        Returns
        -------
        tuple of Tensor
            Their indices along each axis.

        Examples
        --------
        >>> xp.asarray([0, 7, 0, 2]).nonzero()
        (Tensor([1, 3]),)
        """
        return xp.nonzero(self)

    def sort(self, axis: int = -1) -> None:
        """Sort in place.

        Parameters
        ----------
        axis : int

        Examples
        --------
        >>> x = xp.asarray([3, 1, 2])
        >>> x.sort()
        >>> x
        Tensor([1, 2, 3])
        """
        xp._tensor.run(lib.cld_tensor_assign, self, xp.sort(self, axis=axis))

    def argsort(self, axis: int | None = -1) -> Tensor:
        """Find the indices that would sort the tensor. Equal elements keep their order.

        Parameters
        ----------
        axis : int or None
            With None the tensor is flattened.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([3, 1, 2]).argsort()
        Tensor([1, 2, 0])
        """
        return xp.argsort(self.ravel()) if axis is None else xp.argsort(self, axis=axis)

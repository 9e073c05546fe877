"""The reductions among a tensor's methods, with the signatures of NumPy's.

`numpy.sum(x)` and its like call these, and so stay on the device.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from numpy.typing import DTypeLike

import cladist.array as xp  # Its modules build on this one, and are looked up when called.
from cladist.array._arguments import Integers
from cladist.array._attributes import Attributes

if TYPE_CHECKING:
    import cladist.array._operands  # noqa: F401
    from cladist.array._tensor import Tensor


def deliver(result: Tensor, out: Tensor | None) -> Tensor:
    return result if out is None else xp._operands.store(out, result)


class ReducingMethods(Attributes):
    __slots__ = ()

    def sum(
        self,
        axis: Integers | None = None,
        dtype: DTypeLike | None = None,
        out: Tensor | None = None,
        keepdims: bool = False,
    ) -> Tensor:
        """Add up the elements.

        Parameters
        ----------
        axis, dtype, keepdims
            As for `sum`.
        out : Tensor, optional
            Gets the result, and is returned. The other methods' `out` is the same.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).sum(0)
        Tensor([4, 6])
        """
        return deliver(xp.sum(self, axis=axis, dtype=dtype, keepdims=keepdims), out)

    def prod(
        self,
        axis: Integers | None = None,
        dtype: DTypeLike | None = None,
        out: Tensor | None = None,
        keepdims: bool = False,
    ) -> Tensor:
        """Multiply the elements together.

        Parameters
        ----------
        axis, dtype, out, keepdims
            As for `Tensor.sum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).prod(0)
        Tensor([3, 8])
        """
        return deliver(xp.prod(self, axis=axis, dtype=dtype, keepdims=keepdims), out)

    def mean(
        self,
        axis: Integers | None = None,
        dtype: DTypeLike | None = None,
        out: Tensor | None = None,
        keepdims: bool = False,
    ) -> Tensor:
        """Average the elements.

        Parameters
        ----------
        axis, dtype, out, keepdims
            As for `Tensor.sum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1.0, 2.0], [3.0, 4.0]]).mean(0)
        Tensor([2., 3.])
        """
        mean = xp.mean(xp.asarray(self, dtype=dtype), axis=axis, keepdims=keepdims)
        return deliver(xp.asarray(mean, dtype=dtype), out)

    def var(
        self,
        axis: Integers | None = None,
        dtype: DTypeLike | None = None,
        out: Tensor | None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Tensor:
        """Find the variance.

        Parameters
        ----------
        axis, dtype, out, keepdims
            As for `Tensor.sum`.
        ddof : float
            The `correction` of `var`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([1.0, 3.0, 5.0]).var(ddof=1)
        Tensor(4.)
        """
        x = xp.asarray(self, dtype=dtype)
        return deliver(xp.var(x, axis=axis, correction=ddof, keepdims=keepdims), out)

    def std(
        self,
        axis: Integers | None = None,
        dtype: DTypeLike | None = None,
        out: Tensor | None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Tensor:
        """Find the standard deviation.

        Parameters
        ----------
        axis, dtype, out, ddof, keepdims
            As for `Tensor.var`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([1.0, 3.0, 5.0]).std(ddof=1)
        Tensor(2.)
        """
        x = xp.asarray(self, dtype=dtype)
        return deliver(xp.std(x, axis=axis, correction=ddof, keepdims=keepdims), out)

    def min(
        self, axis: Integers | None = None, out: Tensor | None = None, keepdims: bool = False
    ) -> Tensor:
        """Find the least element.

        Parameters
        ----------
        axis, out, keepdims
            As for `Tensor.sum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).min(0)
        Tensor([1, 2])
        """
        return deliver(xp.min(self, axis=axis, keepdims=keepdims), out)

    def max(
        self, axis: Integers | None = None, out: Tensor | None = None, keepdims: bool = False
    ) -> Tensor:
        """Find the greatest element.

        Parameters
        ----------
        axis, out, keepdims
            As for `Tensor.sum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).max(0)
        Tensor([3, 4])
        """
        return deliver(xp.max(self, axis=axis, keepdims=keepdims), out)

    def argmin(
        self, axis: int | None = None, out: Tensor | None = None, *, keepdims: bool = False
    ) -> Tensor:
        """Find the index of the first least element.

        Parameters
        ----------
        axis, out, keepdims
            As for `Tensor.sum`, with at most one axis.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([5, 1, 9, 1]).argmin()
        Tensor(1)
        """
        return deliver(xp.argmin(self, axis=axis, keepdims=keepdims), out)

    def argmax(
        self, axis: int | None = None, out: Tensor | None = None, *, keepdims: bool = False
    ) -> Tensor:
        """Find the index of the first greatest element.

        Parameters
        ----------
        axis, out, keepdims
            As for `Tensor.argmin`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([5, 1, 9, 1]).argmax()
        Tensor(2)
        """
        return deliver(xp.argmax(self, axis=axis, keepdims=keepdims), out)

    def all(
        self, axis: Integers | None = None, out: Tensor | None = None, keepdims: bool = False
    ) -> Tensor:
        """Test whether no element is zero.

        Parameters
        ----------
        axis, out, keepdims
            As for `Tensor.sum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([True, False]).all()
        Tensor(False)
        """
        return deliver(xp.all(self, axis=axis, keepdims=keepdims), out)

    def any(
        self, axis: Integers | None = None, out: Tensor | None = None, keepdims: bool = False
    ) -> Tensor:
        """Test whether some element is not zero.

        Parameters
        ----------
        axis, out, keepdims
            As for `Tensor.sum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([True, False]).any()
        Tensor(True)
        """
        return deliver(xp.any(self, axis=axis, keepdims=keepdims), out)

    def cumsum(
        self, axis: int | None = None, dtype: DTypeLike | None = None, out: Tensor | None = None
    ) -> Tensor:
        """Find the running sums.

        Parameters
        ----------
        axis, dtype, out
            As for `Tensor.sum`. With no axis the tensor is flattened.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).cumsum()
        Tensor([ 1,  3,  6, 10])
        """
        x = xp.reshape(self, -1) if axis is None else self
        return deliver(xp.cumulative_sum(x, axis=axis, dtype=dtype), out)

    def cumprod(
        self, axis: int | None = None, dtype: DTypeLike | None = None, out: Tensor | None = None
    ) -> Tensor:
        """Find the running products.

        Parameters
        ----------
        axis, dtype, out
            As for `Tensor.cumsum`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.asarray([[1, 2], [3, 4]]).cumprod()
        Tensor([ 1,  2,  6, 24])
        """
        x = xp.reshape(self, -1) if axis is None else self
        return deliver(xp.cumulative_prod(x, axis=axis, dtype=dtype), out)

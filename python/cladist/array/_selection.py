"""The elementwise functions that are not rows of the table."""

import numpy as np
from numpy.typing import ArrayLike

from cladist._native import lib
from cladist.array._creation import zeros_like
from cladist.array._elementwise import maximum, minimum
from cladist.array._operands import apply, as_tensor, asarray, place_among
from cladist.array._tensor import Tensor


def where(condition: ArrayLike, x1: ArrayLike, x2: ArrayLike, /) -> Tensor:
    """Choose each element from one of two tensors.

    Parameters
    ----------
    condition : Tensor of bool
    x1, x2 : Tensor or scalar
        For where it is true, and for where it is false. All three broadcast.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> x = xp.asarray([-2, 0, 3])
    >>> xp.where(x > 0, x, 9)
    Tensor([9, 9, 3])
    """
    return apply(lib.CLD_OP_WHERE, condition, x1, x2)


def clip(x: ArrayLike, /, min: ArrayLike | None = None, max: ArrayLike | None = None) -> Tensor:
    """Limit the elements to an interval. NaN, in `x` or in a bound, gives NaN.

    Parameters
    ----------
    x : Tensor
    min, max : Tensor or scalar, optional
        They broadcast.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.clip(xp.asarray([-3, 2, 9]), 0, 5)
    Tensor([0, 2, 5])
    """
    if type(x) not in (int, float):
        x = as_tensor(x, place_among(x, min, max))
        if x.dtype.kind in "iu":  # A bound that the type cannot reach is no bound.
            limits = np.iinfo(x.dtype)
            min = None if type(min) is int and min < limits.min else min
            max = None if type(max) is int and max > limits.max else max
    if min is None:
        return asarray(x, copy=True) if max is None else minimum(x, max)
    return maximum(x, min) if max is None else apply(lib.CLD_OP_CLIP, x, min, max)


def real(x: ArrayLike, /) -> Tensor:
    """The real part. No type is complex, so it is the tensor itself.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.real(xp.asarray([1.0, 2.0, 3.0]))
    Tensor([1., 2., 3.])
    """
    return asarray(x)


def imag(x: ArrayLike, /) -> Tensor:
    """The imaginary part. No type is complex, so it is zero.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.imag(xp.asarray([1.0, 2.0, 3.0]))
    Tensor([0., 0., 0.])
    """
    return zeros_like(x)


def conj(x: ArrayLike, /) -> Tensor:
    """The complex conjugate. No type is complex, so it is a copy.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.conj(xp.asarray([1.0, 2.0, 3.0]))
    Tensor([1., 2., 3.])
    """
    return asarray(x, copy=True)

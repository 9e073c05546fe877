"""Reductions, into which the work before them fuses, and running totals."""

from numpy.typing import ArrayLike, DTypeLike

from cladist._errors import ArgumentError
from cladist._native import lib
from cladist.array._arguments import (
    Integers,
    axis_from_front,
    counted_axes,
    integer,
    one_axis,
    real,
)
from cladist.array._joining import concat
from cladist.array._manipulation import broadcast_to, reshape
from cladist.array._operands import as_tensor, asarray, tensors
from cladist.array._tensor import Tensor, make


def _reduce(reduction: int, x: ArrayLike, axis: Integers | None, keep: bool) -> Tensor:
    return make(lib.cld_tensor_reduce, reduction, as_tensor(x), *counted_axes(axis), bool(keep))


def _cast(x: ArrayLike, dtype: DTypeLike | None) -> Tensor:
    """Integers wrap, so a total in 64 bits that is cast back equals one in the narrow type."""
    return as_tensor(x) if dtype is None else asarray(x, dtype=dtype)


def sum(
    x: ArrayLike,
    /,
    axis: Integers | None = None,
    *,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
) -> Tensor:
    """Add up the elements. Sums of floats are compensated for rounding.

    Parameters
    ----------
    x : Tensor
    axis : int or tuple of int, optional
        The axes to reduce. By default all.
    dtype : dtype, optional
        The elements are cast to it first. By default floats keep their type, unsigned integers
        become uint64, and the rest int64.
    keepdims : bool
        Whether the reduced axes stay, with length 1.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.sum(xp.asarray([[1, 2], [3, 4]]), axis=0)
    Tensor([4, 6])
    """
    return _cast(_reduce(lib.CLD_REDUCE_SUM, _cast(x, dtype), axis, keepdims), dtype)


def prod(
    x: ArrayLike,
    /,
    axis: Integers | None = None,
    *,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
) -> Tensor:
    """Multiply the elements together.

    Parameters
    ----------
    x, axis, dtype, keepdims
        As for `sum`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.prod(xp.asarray([[1, 2], [3, 4]]), axis=0)
    Tensor([3, 8])
    """
    return _cast(_reduce(lib.CLD_REDUCE_PROD, _cast(x, dtype), axis, keepdims), dtype)


def min(x: ArrayLike, /, axis: Integers | None = None, *, keepdims: bool = False) -> Tensor:
    """Find the least element, or NaN if there is one. With no elements it is an error.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.min(xp.asarray([[1, 2], [3, 4]]), axis=0)
    Tensor([1, 2])
    """
    return _reduce(lib.CLD_REDUCE_MIN, x, axis, keepdims)


def max(x: ArrayLike, /, axis: Integers | None = None, *, keepdims: bool = False) -> Tensor:
    """Find the greatest element, or NaN if there is one. With no elements it is an error.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.max(xp.asarray([[1, 2], [3, 4]]), axis=0)
    Tensor([3, 4])
    """
    return _reduce(lib.CLD_REDUCE_MAX, x, axis, keepdims)


def argmin(x: ArrayLike, /, axis: int | None = None, *, keepdims: bool = False) -> Tensor:
    """Find the index of the first least element, or of the first NaN.

    Parameters
    ----------
    x : Tensor
    axis : int, optional
        By default the index is a row-major position in the whole tensor.
    keepdims : bool

    Returns
    -------
    Tensor of int64

    Examples
    --------
    >>> xp.argmin(xp.asarray([5, 1, 9, 1]))
    Tensor(1)
    """
    return _reduce(lib.CLD_REDUCE_ARGMIN, x, axis, keepdims)


def argmax(x: ArrayLike, /, axis: int | None = None, *, keepdims: bool = False) -> Tensor:
    """Find the index of the first greatest element, or of the first NaN.

    Parameters
    ----------
    x, axis, keepdims
        As for `argmin`.

    Returns
    -------
    Tensor of int64

    Examples
    --------
    >>> xp.argmax(xp.asarray([5, 1, 9, 1]))
    Tensor(2)
    """
    return _reduce(lib.CLD_REDUCE_ARGMAX, x, axis, keepdims)


def all(x: ArrayLike, /, axis: Integers | None = None, *, keepdims: bool = False) -> Tensor:
    """Test whether no element is zero.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.

    Returns
    -------
    Tensor of bool

    Examples
    --------
    >>> xp.all(xp.asarray([True, False]))
    Tensor(False)
    """
    return _reduce(lib.CLD_REDUCE_ALL, x, axis, keepdims)


def any(x: ArrayLike, /, axis: Integers | None = None, *, keepdims: bool = False) -> Tensor:
    """Test whether some element is not zero.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.

    Returns
    -------
    Tensor of bool

    Examples
    --------
    >>> xp.any(xp.asarray([True, False]))
    Tensor(True)
    """
    return _reduce(lib.CLD_REDUCE_ANY, x, axis, keepdims)


def count_nonzero(
    x: ArrayLike, /, axis: Integers | None = None, *, keepdims: bool = False
) -> Tensor:
    """Count the elements that are not zero.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.

    Returns
    -------
    Tensor of int64

    Examples
    --------
    >>> xp.count_nonzero(xp.asarray([0, 7, 0, 2]))
    Tensor(2)
    """
    return _reduce(lib.CLD_REDUCE_COUNT_NONZERO, x, axis, keepdims)


def mean(x: ArrayLike, /, axis: Integers | None = None, *, keepdims: bool = False) -> Tensor:
    """Average the elements. Integers give the default float, and no elements give NaN.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.mean(xp.asarray([[1.0, 2.0], [3.0, 4.0]]), axis=0)
    Tensor([2., 3.])
    """
    return _reduce(lib.CLD_REDUCE_MEAN, x, axis, keepdims)


def var(
    x: ArrayLike,
    /,
    axis: Integers | None = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
) -> Tensor:
    """Find the variance: the sum of squared deviations from the mean, over `n - correction`.

    Parameters
    ----------
    x, axis, keepdims
        As for `sum`.
    correction : float
        NumPy's `ddof`. 1 gives the unbiased estimate from a sample.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.var(xp.asarray([1.0, 3.0, 5.0]), correction=1)
    Tensor(4.)
    """
    options = *counted_axes(axis), bool(keepdims), real(correction, "correction")
    return make(lib.cld_tensor_var, as_tensor(x), *options)


def std(
    x: ArrayLike,
    /,
    axis: Integers | None = None,
    *,
    correction: float = 0.0,
    keepdims: bool = False,
) -> Tensor:
    """Find the standard deviation: the square root of the variance.

    Parameters
    ----------
    x, axis, correction, keepdims
        As for `var`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.std(xp.asarray([1.0, 3.0, 5.0]), correction=1)
    Tensor(2.)
    """
    options = *counted_axes(axis), bool(keepdims), real(correction, "correction")
    return make(lib.cld_tensor_std, as_tensor(x), *options)


def _cumulate(reduction: int, x: Tensor, axis: int | None, include_initial: bool) -> Tensor:
    if axis is None and x.ndim > 1:
        raise ArgumentError(f"a running total over the shape {x.shape} needs an axis")
    line = x if x.ndim else reshape(x, 1)
    along = 0 if axis is None else one_axis(axis)
    return make(lib.cld_tensor_cumulate, reduction, line, along, bool(include_initial))


def cumulative_sum(
    x: ArrayLike,
    /,
    axis: int | None = None,
    *,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Tensor:
    """Find the running sums along an axis.

    Parameters
    ----------
    x : Tensor
    axis : int, optional
        Only a vector needs none.
    dtype : dtype, optional
        As for `sum`.
    include_initial : bool
        Whether the sum of no elements comes first.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.cumulative_sum(xp.asarray([1, 2, 3]), include_initial=True)
    Tensor([0, 1, 3, 6])
    """
    return _cast(_cumulate(lib.CLD_REDUCE_SUM, _cast(x, dtype), axis, include_initial), dtype)


def cumulative_prod(
    x: ArrayLike,
    /,
    axis: int | None = None,
    *,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Tensor:
    """Find the running products along an axis.

    Parameters
    ----------
    x, axis, dtype, include_initial
        As for `cumulative_sum`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.cumulative_prod(xp.asarray([1, 2, 3]))
    Tensor([1, 2, 6])
    """
    return _cast(_cumulate(lib.CLD_REDUCE_PROD, _cast(x, dtype), axis, include_initial), dtype)


def diff(
    x: ArrayLike,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: ArrayLike | None = None,
    append: ArrayLike | None = None,
) -> Tensor:
    """Subtract each element from the next along an axis.

    Parameters
    ----------
    x : Tensor
    axis : int
    n : int
        How many times.
    prepend, append : Tensor or scalar, optional
        Joined to the ends of the axis first.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.diff(xp.asarray([1, 4, 9, 16]))
    Tensor([3, 5, 7])
    """
    x, order = as_tensor(x), integer(n, "n")
    axis = axis_from_front(axis, x.ndim)
    parts = tensors(*(part for part in (prepend, x, append) if part is not None))
    if order and len(parts) > 1:
        slab = *x.shape[:axis], 1, *x.shape[axis + 1 :]
        x = concat([part if part.ndim else broadcast_to(part, slab) for part in parts], axis=axis)
    return make(lib.cld_tensor_diff, x, axis, order)

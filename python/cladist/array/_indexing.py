"""NumPy's index expressions, as the library's subscripts."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cladist._errors import OperandError, OutOfRangeError
from cladist._native import lib
from cladist.array._arguments import integer, one_axis
from cladist.array._manipulation import reshape
from cladist.array._operands import as_tensor, operands, place_among
from cladist.array._place import INT64_MAX, INT64_MIN, Place
from cladist.array._tensor import Tensor, make, make_several, run

SLICE, INTEGER, TENSOR = (
    lib.CLD_SUBSCRIPT_SLICE,
    lib.CLD_SUBSCRIPT_INTEGER,
    lib.CLD_SUBSCRIPT_TENSOR,
)

# These have __index__, but index as arrays do.
_ARRAYS = Tensor, np.ndarray, bool, np.bool_


def _bound(value: Any, default: int) -> int:
    """Python clips the parts of a slice, however large."""
    if value is None:
        return default
    if type(value) is not int:
        return integer(value, "a part of a slice")
    return value if abs(value) <= INT64_MAX else INT64_MAX if value > 0 else -INT64_MAX


def index_tensor(key: Any, place: Place) -> Tensor:
    """Convert indices or a mask. An empty list has no type of its own, and counts as indices."""
    try:
        indices = as_tensor(key, place)
        if indices.dtype.kind != "f":
            return indices
        if isinstance(key, list | tuple | range) and indices.size == 0:
            return as_tensor(key, place, np.dtype(np.int64))
        found = f"floats of shape {indices.shape}"
    except OperandError:
        found = f"{key!r:.80}"
    raise OutOfRangeError(
        f"an index must be an integer, a slice, None, ... or an array of integers or bools, "
        f"not {found}"
    )


def _subscripts(x: Tensor, key: Any) -> list[tuple[Any, ...]]:
    """Return the fields of each `cld_subscript`. They keep their tensors alive."""
    fields: list[tuple[Any, ...]] = []
    for part in key if isinstance(key, tuple) else (key,):
        if type(part) is slice:
            step = _bound(part.step, 1)
            first, last = (INT64_MIN, INT64_MAX) if step > 0 else (INT64_MAX, INT64_MIN)
            fields.append((SLICE, _bound(part.start, first), _bound(part.stop, last), step))
        elif part is None:
            fields.append((lib.CLD_SUBSCRIPT_NEW_AXIS,))
        elif part is ...:
            fields.append((lib.CLD_SUBSCRIPT_ELLIPSIS,))
        elif hasattr(part, "__index__") and not isinstance(part, _ARRAYS):
            index = operator.index(part)
            if not INT64_MIN <= index <= INT64_MAX:
                raise OutOfRangeError(f"index {index} is out of range for the shape {x.shape}")
            fields.append((INTEGER, index))
        else:
            fields.append((TENSOR, 0, 0, 0, index_tensor(part, x._place)._handle))
    return fields


def get(x: Tensor, key: Any) -> Tensor:
    fields = _subscripts(x, key)
    return make(lib.cld_tensor_index, x, len(fields), fields)


def put(x: Tensor, key: Any, values: ArrayLike) -> None:
    fields = _subscripts(x, key)
    run(lib.cld_tensor_put, x, len(fields), fields, as_tensor(values, x._place, x.dtype))


def scatter_add(x: Tensor, indices: Any, values: ArrayLike, /) -> None:
    """Add values to `x[indices]` in place, also where indices repeat, as `numpy.add.at` does.

    Values for one element add up in the same order in every run.

    Parameters
    ----------
    x : Tensor
    indices : index expression
        Whatever can stand in `x[...]`.
    values : array_like
        They broadcast to the shape of `x[indices]`.

    Examples
    --------
    >>> x = xp.zeros(3, dtype=xp.int64)
    >>> xp.scatter_add(x, xp.asarray([0, 2, 2]), 5)
    >>> x
    Tensor([ 5,  0, 10])
    """
    if not isinstance(x, Tensor):
        raise OperandError(f"scatter_add writes to a tensor, and was given {type(x).__name__}")
    fields = _subscripts(x, indices)
    run(lib.cld_tensor_scatter_add, x, len(fields), fields, operands(x, values)[1])


def take(x: ArrayLike, indices: ArrayLike, /, axis: int | None = None) -> Tensor:
    """Pick elements along an axis.

    Parameters
    ----------
    x : Tensor
    indices : Tensor of integers
        Negative ones count from the end. One out of range is an `IndexError`.
    axis : int, optional
        By default the tensor is flattened.

    Returns
    -------
    Tensor
        The axes of `indices` take the place of that axis.

    Examples
    --------
    >>> xp.take(xp.asarray([10, 20, 30]), xp.asarray([2, 0, -1]))
    Tensor([30, 10, 30])
    """
    return _take(lib.cld_tensor_take, x, indices, axis)


def take_along_axis(x: ArrayLike, indices: ArrayLike, /, axis: int = -1) -> Tensor:
    """Pick elements along an axis, with other indices for each line.

    Parameters
    ----------
    x : Tensor
    indices : Tensor of integers
        Of the same rank, as `argsort` gives. The other axes broadcast.
    axis : int

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.take_along_axis(xp.asarray([[10, 20], [30, 40]]), xp.asarray([[1], [0]]))
    Tensor([[20],
            [30]])
    """
    return _take(lib.cld_tensor_take_along, x, indices, axis)


def _take(call: Any, x: ArrayLike, indices: ArrayLike, axis: int | None) -> Tensor:
    place = place_among(x, indices)
    source = as_tensor(x, place)
    if axis is None:
        source, axis = reshape(source, -1), 0
    return make(call, source, index_tensor(indices, place), one_axis(axis))


def nonzero(x: ArrayLike, /) -> tuple[Tensor, ...]:
    """Find the elements that are not zero. It waits for the device to count them.

    Parameters
    ----------
    x : Tensor
        Of rank 1 or more.

    Returns
    -------
    tuple of Tensor
        Their int64 indices along each axis, in row-major order.

    Examples
    --------
    >>> xp.nonzero(xp.asarray([[0, 7], [2, 0]]))
    (Tensor([0, 1]), Tensor([1, 0]))
    """
    x = as_tensor(x)
    return make_several(x.ndim, lib.cld_tensor_nonzero, x)

"""Joining and repeating tensors."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from cladist._native import lib
from cladist.array._arguments import Integers, integer, integers, one_axis
from cladist.array._manipulation import reshape
from cladist.array._operands import as_tensor, place_among, tensors
from cladist.array._tensor import Tensor, make


def _join(call: Any, parts: list[Tensor], axis: int) -> Tensor:
    return make(call, len(parts), [part._handle for part in parts], one_axis(axis))


def concat(arrays: Iterable[ArrayLike], /, axis: int | None = 0) -> Tensor:
    """Join tensors along one of their axes.

    Parameters
    ----------
    arrays : sequence of Tensor
        Their other lengths agree. Their types meet as in `result_type`.
    axis : int or None
        With None they are flattened.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.concat([xp.asarray([1, 2]), xp.asarray([3])])
    Tensor([1, 2, 3])
    """
    parts = tensors(*arrays)
    if axis is None:
        parts, axis = [reshape(part, -1) for part in parts], 0
    return _join(lib.cld_tensor_concat, parts, axis)


def stack(arrays: Iterable[ArrayLike], /, axis: int = 0) -> Tensor:
    """Join tensors of one shape along a new axis.

    Parameters
    ----------
    arrays : sequence of Tensor
    axis : int
        Its position in the result.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.stack([xp.asarray([1, 2]), xp.asarray([3, 4])], axis=1)
    Tensor([[1, 3],
            [2, 4]])
    """
    return _join(lib.cld_tensor_stack, tensors(*arrays), axis)


def tile(x: ArrayLike, repetitions: Integers, /) -> Tensor:
    """Lay copies of a tensor side by side.

    Parameters
    ----------
    x : Tensor
    repetitions : tuple of int
        How many, along each of the last axes. Extra ones add axes in front.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.tile(xp.asarray([1, 2]), (2,))
    Tensor([1, 2, 1, 2])
    """
    counts = integers(repetitions, "a count of repetitions")
    return make(lib.cld_tensor_tile, as_tensor(x), len(counts), counts)


def repeat(x: ArrayLike, repeats: ArrayLike, /, axis: int | None = None) -> Tensor:
    """Repeat each element.

    Parameters
    ----------
    x : Tensor
    repeats : int or Tensor of integers
        One count, or one for each element along the axis. A tensor's sum is read from the device.
    axis : int, optional
        By default the tensor is flattened.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.repeat(xp.asarray([1, 2]), 2)
    Tensor([1, 1, 2, 2])
    """
    place = place_among(x, repeats)
    x = as_tensor(x, place)
    if axis is None:
        x, axis = reshape(x, -1), 0
    if isinstance(repeats, list | tuple) or getattr(repeats, "ndim", 0) > 0:
        return make(lib.cld_tensor_repeat_each, x, as_tensor(repeats, place), one_axis(axis))
    return make(lib.cld_tensor_repeat, x, integer(repeats, "repeats"), one_axis(axis))

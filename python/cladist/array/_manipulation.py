"""Views of a tensor in other shapes and orders."""

import numpy as np
from numpy.typing import ArrayLike

from cladist._errors import ArgumentError
from cladist._native import lib
from cladist.array._arguments import Integers, axis_from_front, axis_list, counted_axes, lengths
from cladist.array._operands import as_tensor, tensors
from cladist.array._tensor import Tensor, make, make_several


def reshape(x: ArrayLike, /, shape: Integers, *, copy: bool | None = None) -> Tensor:
    """Give the elements, in row-major order, another shape.

    Parameters
    ----------
    x : Tensor
    shape : int or tuple of int
        One length may be -1, for what is left.
    copy : bool, optional
        By default the result is a view if the strides allow one. False refuses to copy.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.reshape(xp.asarray([1, 2, 3, 4]), (2, -1))
    Tensor([[1, 2],
            [3, 4]])
    """
    if copy is None:
        copying = lib.CLD_COPY_IF_NEEDED
    else:
        copying = lib.CLD_COPY_ALWAYS if copy else lib.CLD_COPY_NEVER
    return make(lib.cld_tensor_reshape, as_tensor(x), *lengths(shape), copying)


def permute_dims(x: ArrayLike, /, axes: Integers) -> Tensor:
    """View the axes in another order.

    Parameters
    ----------
    x : Tensor
    axes : tuple of int
        Axis i of the view is axis `axes[i]` of `x`.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.permute_dims(xp.zeros((2, 3, 4)), (2, 0, 1)).shape
    (4, 2, 3)
    """
    x = as_tensor(x)
    count, order = counted_axes(axes)
    if count != x.ndim:
        raise ArgumentError(f"the axes {axes} are not one for each of the shape {x.shape}")
    return make(lib.cld_tensor_permute, x, order)


def moveaxis(x: ArrayLike, source: Integers, destination: Integers, /) -> Tensor:
    """View the tensor with some axes moved. The others keep their order.

    Parameters
    ----------
    x : Tensor
    source, destination : int or tuple of int

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.moveaxis(xp.zeros((2, 3, 4)), 0, -1).shape
    (3, 4, 2)
    """
    old, new = axis_list(source), axis_list(destination)
    if len(old) != len(new):
        raise ArgumentError(
            f"the source {source} and the destination {destination} differ in length"
        )
    return make(lib.cld_tensor_move_axes, as_tensor(x), len(old), old, new)


def matrix_transpose(x: ArrayLike, /) -> Tensor:
    """View the tensor with its last two axes swapped.

    Parameters
    ----------
    x : Tensor
        Of rank 2 or more.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.matrix_transpose(xp.zeros((5, 2, 3))).shape
    (5, 3, 2)
    """
    return moveaxis(x, -1, -2)


def expand_dims(x: ArrayLike, /, axis: Integers = 0) -> Tensor:
    """View the tensor with new axes of length 1.

    Parameters
    ----------
    x : Tensor
    axis : int or tuple of int
        Their positions in the result.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.expand_dims(xp.zeros((2, 3)), (0, -1)).shape
    (1, 2, 3, 1)
    """
    x, axes = as_tensor(x), axis_list(axis)
    positions = {axis_from_front(new, x.ndim + len(axes)) for new in axes}
    if len(positions) < len(axes):
        raise ArgumentError(f"the axes {axis} name one axis twice")
    for position in sorted(positions):
        x = make(lib.cld_tensor_expand, x, position)
    return x


def squeeze(x: ArrayLike, /, axis: Integers | None) -> Tensor:
    """View the tensor without some axes of length 1.

    Parameters
    ----------
    x : Tensor
    axis : int, tuple of int or None
        None means all such axes.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.squeeze(xp.zeros((1, 3, 1)), 0).shape
    (3, 1)
    """
    return make(lib.cld_tensor_squeeze, as_tensor(x), *counted_axes(axis))


def flip(x: ArrayLike, /, axis: Integers | None = None) -> Tensor:
    """View the elements in reverse order.

    Parameters
    ----------
    x : Tensor
    axis : int or tuple of int, optional
        By default all.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.flip(xp.asarray([1, 2, 3]))
    Tensor([3, 2, 1])
    """
    return make(lib.cld_tensor_flip, as_tensor(x), *counted_axes(axis))


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    """Split a tensor into one view for each index along an axis.

    Parameters
    ----------
    x : Tensor
    axis : int

    Returns
    -------
    tuple of Tensor

    Examples
    --------
    >>> xp.unstack(xp.asarray([[1, 2], [3, 4]]))
    (Tensor([1, 2]), Tensor([3, 4]))
    """
    x = as_tensor(x)
    axis = axis_from_front(axis, x.ndim)
    count = x.shape[axis]
    return make_several(count, lib.cld_tensor_unstack, count, x, axis)


def broadcast_to(x: ArrayLike, /, shape: Integers) -> Tensor:
    """View the tensor in a larger shape. A view that repeats elements cannot be written.

    Parameters
    ----------
    x : Tensor
    shape : tuple of int

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.broadcast_to(xp.asarray([1, 2]), (2, 2))
    Tensor([[1, 2],
            [1, 2]])
    """
    return make(lib.cld_tensor_broadcast, as_tensor(x), *lengths(shape))


def broadcast_shapes(*shapes: Integers) -> tuple[int, ...]:
    """Find the shape that tensors of these shapes would broadcast to.

    Parameters
    ----------
    *shapes : tuple of int

    Returns
    -------
    tuple of int

    Examples
    --------
    >>> xp.broadcast_shapes((5, 1), (3,))
    (5, 3)
    """
    parsed = [tuple(lengths(shape)[1]) for shape in shapes]
    try:
        return np.broadcast_shapes(*parsed)
    except ValueError:
        raise ArgumentError(
            f"the shapes {' and '.join(map(str, parsed))} do not broadcast"
        ) from None


def broadcast_arrays(*arrays: ArrayLike) -> tuple[Tensor, ...]:
    """View tensors in the shape that they broadcast to.

    Parameters
    ----------
    *arrays : Tensor

    Returns
    -------
    tuple of Tensor

    Examples
    --------
    >>> [x.shape for x in xp.broadcast_arrays(xp.zeros((5, 1)), xp.zeros(3))]
    [(5, 3), (5, 3)]
    """
    found = tensors(*arrays)
    shape = broadcast_shapes(*(x.shape for x in found))
    return tuple(broadcast_to(x, shape) for x in found)

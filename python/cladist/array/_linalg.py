"""Products of matrices."""

from numpy.typing import ArrayLike

from cladist._errors import ArgumentError
from cladist._native import lib
from cladist.array._arguments import Integers, axis_list, integer, one_axis
from cladist.array._operands import tensors
from cladist.array._tensor import Tensor, make


def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Tensor:
    """Multiply matrices: `x1 @ x2`.

    Parameters
    ----------
    x1, x2 : Tensor
        The matrices lie over the last two axes, and the others broadcast. A vector is a row on the
        left and a column on the right.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.matmul(xp.asarray([[1.0, 2.0], [3.0, 4.0]]), xp.asarray([1.0, 1.0]))
    Tensor([3., 7.])
    """
    return make(lib.cld_tensor_matmul, *tensors(x1, x2))


def tensordot(
    x1: ArrayLike, x2: ArrayLike, /, *, axes: int | tuple[Integers, Integers] = 2
) -> Tensor:
    """Sum products over pairs of axes.

    Parameters
    ----------
    x1, x2 : Tensor
    axes : int, or two sequences of int
        The axes of each. A count pairs that many last axes of `x1` with the first of `x2`.

    Returns
    -------
    Tensor
        With the other axes of `x1`, and then those of `x2`.

    Examples
    --------
    >>> xp.tensordot(xp.ones((2, 3, 4)), xp.ones((3, 4, 5))).shape
    (2, 5)
    """
    a, b = tensors(x1, x2)
    if isinstance(axes, tuple | list):
        pairs = [axis_list(side) for side in axes]
        if len(pairs) != 2 or len(pairs[0]) != len(pairs[1]):
            raise ArgumentError(f"axes must be two sequences of one length, not {axes}")
    elif 0 <= (count := integer(axes, "axes")) <= min(a.ndim, b.ndim):
        pairs = [list(range(-count, 0)), list(range(count))]
    else:
        raise ArgumentError(f"the shapes {a.shape} and {b.shape} have no {count} axes to pair")
    return make(lib.cld_tensor_tensordot, a, b, len(pairs[0]), *pairs)


def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Tensor:
    """Find dot products of the vectors that lie along an axis.

    Parameters
    ----------
    x1, x2 : Tensor
        Their other axes broadcast.
    axis : int

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.vecdot(xp.asarray([1.0, 2.0]), xp.asarray([3.0, 4.0]))
    Tensor(11.)
    """
    return make(lib.cld_tensor_vecdot, *tensors(x1, x2), one_axis(axis))

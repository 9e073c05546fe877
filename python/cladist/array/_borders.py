"""Rolls, shifts, padding and small convolutions. All of them fuse with the work around them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cladist._errors import ArgumentError
from cladist._native import failure, lib
from cladist.array._arguments import Integers, axis_from_front, axis_list, integers
from cladist.array._manipulation import reshape
from cladist.array._operands import as_tensor, operands, tensors
from cladist.array._tensor import POINTER, Tensor, blank, make, new, own, release, spare

BORDERS = {
    "constant": lib.CLD_BORDER_CONSTANT,
    "edge": lib.CLD_BORDER_EDGE,
    "nearest": lib.CLD_BORDER_EDGE,
    "periodic": lib.CLD_BORDER_PERIODIC,
    "wrap": lib.CLD_BORDER_PERIODIC,
}
EXTENTS = "full", "same", "valid"

_roll = lib.cld_tensor_roll


def _border(mode: str, others: tuple[str, ...] = ()) -> int:
    if not isinstance(mode, str) or mode not in BORDERS:
        known = ", ".join(map(repr, [*BORDERS, *others]))
        raise ArgumentError(f"mode must be one of {known}, not {mode!r}")
    return int(BORDERS[mode])


def _amounts(x: Tensor, shift: Integers, axis: Integers) -> list[int]:
    """Return the total shift along each axis. One shift serves several axes, and the reverse."""
    shifts, axes = integers(shift, "a shift"), axis_list(axis)
    if len(shifts) == 1:
        shifts *= len(axes)
    elif len(axes) == 1:
        axes *= len(shifts)
    if len(shifts) != len(axes):
        raise ArgumentError(f"there are {len(shifts)} shifts for {len(axes)} axes")
    amounts = [0] * x.ndim
    for amount, along in zip(shifts, axes, strict=True):
        amounts[axis_from_front(along, x.ndim)] += amount
    return integers(amounts, "the sum of the shifts")


def roll(x: ArrayLike, /, shift: Integers, axis: Integers | None = None) -> Tensor:
    """Move the elements along axes. Those that leave at one end come back at the other.

    Parameters
    ----------
    x : Tensor
    shift : int or tuple of int
        How far, towards higher indices.
    axis : int or tuple of int, optional
        By default the elements move in row-major order.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.roll(xp.asarray([1, 2, 3]), 1)
    Tensor([3, 1, 2])
    """
    if type(x) is Tensor and type(shift) is int and type(axis) is int:
        # A stencil has many of these, so this is written like an operator.
        try:
            out = spare.pop()
        except IndexError:
            out = new(POINTER)
        try:
            if status := _roll(out, x._handle, shift, axis):
                raise failure(status)
        except OverflowError:
            pass  # The general case says which argument is too large.
        else:
            result = blank(Tensor)
            result._handle, result._place = own(out[0], release), x._place
            spare.append(out)
            return result
    x = as_tensor(x)
    if axis is None:
        return reshape(roll(reshape(x, -1), shift, axis=0), x.shape)
    return make(lib.cld_tensor_shift, x, _amounts(x, shift, axis), lib.CLD_BORDER_PERIODIC, None)


def shift(
    x: ArrayLike,
    /,
    shift: Integers,
    axis: Integers | None = None,
    *,
    mode: str = "constant",
    fill_value: ArrayLike = 0,
) -> Tensor:
    """Move the elements along axes, and fill the gap from a border: `result[i] = x[i - shift]`.

    Parameters
    ----------
    x : Tensor
    shift : int or tuple of int
    axis : int or tuple of int, optional
        By default all axes, as in `scipy.ndimage.shift`.
    mode : {'constant', 'edge', 'periodic'}
        What lies outside `x`: `fill_value`, the nearest element, or the other end. 'nearest' and
        'wrap' are other names for the last two.
    fill_value : scalar

    Returns
    -------
    Tensor

    Examples
    --------
    >>> x = xp.asarray([1, 2, 3])
    >>> xp.shift(x, 1), xp.shift(x, -1, mode="edge")
    (Tensor([0, 1, 2]), Tensor([2, 3, 3]))
    """
    x = as_tensor(x)
    amounts = _amounts(x, shift, range(x.ndim) if axis is None else axis)
    return make(lib.cld_tensor_shift, x, amounts, _border(mode), _fill(x, fill_value))


def _fill(x: Tensor, value: Any) -> Tensor | None:
    return None if type(value) is int and value == 0 else as_tensor(value, x._place, x.dtype)


def _pairs(values: Any, rank: int, what: str) -> list[list[Any]]:
    """Broadcast to a value for each end of each axis."""
    try:
        pairs: list[list[Any]] = np.broadcast_to(np.asarray(values, object), (rank, 2)).tolist()
    except ValueError:
        raise ArgumentError(
            f"{what} must be one value, one pair or {rank} pairs, not {values!r:.80}"
        ) from None
    return pairs


def pad(
    x: ArrayLike, /, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0
) -> Tensor:
    """Lengthen the axes at both ends, as `numpy.pad` does.

    Parameters
    ----------
    x : Tensor
    pad_width : int, (before, after), or such a pair for each axis
    mode : {'constant', 'edge', 'periodic'}
        As for `shift`, so NumPy's 'wrap' works too.
    constant_values : scalar, (before, after), or such a pair for each axis

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.pad(xp.asarray([1, 2, 3]), (1, 2), "periodic")
    Tensor([3, 1, 2, 3, 1, 2])
    """
    x, border = as_tensor(x), _border(mode)
    widths = [integers(pair, "a width") for pair in _pairs(pad_width, x.ndim, "pad_width")]
    if not isinstance(constant_values, list | tuple) and getattr(constant_values, "ndim", 0) == 0:
        before, after = [pair[0] for pair in widths], [pair[1] for pair in widths]
        return make(lib.cld_tensor_pad, x, before, after, border, _fill(x, constant_values))

    for axis, values in enumerate(_pairs(constant_values, x.ndim, "constant_values")):
        for end, value in enumerate(values):
            one_end = [[0, 0] for _ in widths]
            one_end[axis][end] = widths[axis][end]
            x = pad(x, one_end, mode, constant_values=value)
    return x


def convolve(
    x: ArrayLike, weights: ArrayLike, /, mode: str = "constant", *, fill_value: ArrayLike = 0
) -> Tensor:
    """Convolve with a small array of weights, which is mirrored, over any number of axes.

    Parameters
    ----------
    x : Tensor
    weights : Tensor
        It runs over the last axes of `x`.
    mode : {'constant', 'edge', 'periodic', 'full', 'same', 'valid'}
        A border, as for `shift`, gives what `scipy.ndimage.convolve` gives with that mode: a result
        shaped like `x`. The last three give what `scipy.signal.convolve` gives, and for vectors
        `numpy.convolve`, if `weights` is no longer than `x`. Neither has the same default.
    fill_value : scalar

    Returns
    -------
    Tensor
        In the type in which the two meet.

    Examples
    --------
    >>> x, weights = xp.asarray([0, 1, 0, 0]), xp.asarray([1, 2, 3])
    >>> xp.convolve(x, weights), xp.convolve(x, weights, "valid")
    (Tensor([1, 2, 3, 0]), Tensor([2, 3]))
    """
    return _filter(lib.cld_tensor_convolve, x, weights, mode, fill_value)


def correlate(
    x: ArrayLike, weights: ArrayLike, /, mode: str = "constant", *, fill_value: ArrayLike = 0
) -> Tensor:
    """Slide a small array of weights over a tensor, and sum the products at each position.

    Parameters
    ----------
    x, weights, mode, fill_value
        As for `convolve`. The results are those of `correlate` in the same three libraries.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.correlate(xp.asarray([0, 1, 0, 0]), xp.asarray([1, 2, 3]))
    Tensor([3, 2, 1, 0])
    """
    return _filter(lib.cld_tensor_correlate, x, weights, mode, fill_value)


def _filter(call: Any, x: ArrayLike, weights: ArrayLike, mode: str, fill_value: Any) -> Tensor:
    x, weights = tensors(x, weights)
    fill = operands(x, fill_value)[1]
    if mode not in EXTENTS or weights.ndim > x.ndim or weights.size == 0:
        border = lib.CLD_BORDER_CONSTANT if mode in EXTENTS else _border(mode, EXTENTS)
        return make(call, x, weights, border, fill)

    # The library centres the weights. Padding makes room for every overlap, and a slice chooses.
    widths, chosen = [], []
    for n, k in zip(x.shape, (1,) * (x.ndim - weights.ndim) + weights.shape, strict=True):
        if mode == "valid" and k > n:
            raise ArgumentError(f"weights of shape {weights.shape} do not fit within {x.shape}")
        lead = k // 2 if call is lib.cld_tensor_convolve else (k - 1) // 2
        widths.append((lead, k - 1 - lead))
        start = {"full": 0, "same": (k - 1) // 2, "valid": k - 1}[mode]
        chosen.append(slice(start, {"full": None, "same": start + n, "valid": n}[mode]))
    padded = pad(x, widths or 0, constant_values=fill)
    return make(call, padded, weights, lib.CLD_BORDER_CONSTANT, fill)[(*chosen, ...)]

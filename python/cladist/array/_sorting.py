"""Sorting, searching, sets and histograms. NaN is greater than every number."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cladist._errors import ArgumentError
from cladist._native import lib
from cladist.array._arguments import numpy_errors, one_axis
from cladist.array._indexing import take
from cladist.array._operands import as_tensor, place_among, tensors
from cladist.array._place import is_tracing
from cladist.array._tensor import POINTER, Tensor, make, new, run, wrap


class UniqueAllResult(NamedTuple):
    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


class UniqueCountsResult(NamedTuple):
    values: Tensor
    counts: Tensor


class UniqueInverseResult(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def sort(
    x: ArrayLike, /, axis: int = -1, *, descending: bool = False, stable: bool = True
) -> Tensor:
    """Sort along an axis. NaN is greater than every number.

    Parameters
    ----------
    x : Tensor
    axis : int
    descending : bool
    stable : bool
        Equal elements keep their order whatever this says.

    Returns
    -------
    Tensor

    Examples
    --------
    >>> xp.sort(xp.asarray([3, 1, 2]), descending=True)
    Tensor([3, 2, 1])
    """
    return make(lib.cld_tensor_sort, as_tensor(x), one_axis(axis), bool(descending))


def argsort(
    x: ArrayLike, /, axis: int = -1, *, descending: bool = False, stable: bool = True
) -> Tensor:
    """Find the indices that would sort a tensor along an axis.

    Parameters
    ----------
    x, axis, descending, stable
        As for `sort`.

    Returns
    -------
    Tensor of int64

    Examples
    --------
    >>> xp.argsort(xp.asarray([3, 1, 2]))
    Tensor([1, 2, 0])
    """
    return make(lib.cld_tensor_argsort, as_tensor(x), one_axis(axis), bool(descending))


def searchsorted(
    x1: ArrayLike,
    x2: ArrayLike,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: ArrayLike | None = None,
) -> Tensor:
    """Find where values would go in an ascending vector.

    Parameters
    ----------
    x1 : Tensor
        The vector.
    x2 : Tensor or scalar
        The values.
    side : {'left', 'right'}
        Whether a value goes before its equals, or after them.
    sorter : Tensor, optional
        The indices that sort `x1`, if it is not sorted.

    Returns
    -------
    Tensor of int64
        Shaped like `x2`.

    Examples
    --------
    >>> xp.searchsorted(xp.asarray([10, 20, 30]), xp.asarray([5, 20, 35]))
    Tensor([0, 1, 3])
    """
    if side not in ("left", "right"):
        raise ArgumentError(f"side must be 'left' or 'right', not {side!r}")
    line, values = tensors(x1, x2)
    if sorter is not None:
        shape, line = line.shape, take(line, sorter, axis=0)
        if line.shape != shape:
            raise ArgumentError(f"the sorter has the shape {line.shape}, and the vector {shape}")
    return make(lib.cld_tensor_searchsorted, line, values, side == "right")


def isin(x1: ArrayLike, x2: ArrayLike, /, *, invert: bool = False) -> Tensor:
    """Test whether each element equals one of a set.

    Parameters
    ----------
    x1 : Tensor or scalar
    x2 : Tensor or scalar
        The set, in any shape.
    invert : bool
        Whether to test for the opposite.

    Returns
    -------
    Tensor of bool
        Shaped like `x1`.

    Examples
    --------
    >>> xp.isin(xp.asarray([1, 2, 3]), xp.asarray([3, 1]))
    Tensor([ True, False,  True])
    """
    found = make(lib.cld_tensor_isin, *tensors(x1, x2))
    return ~found if invert else found


def _unique(x: ArrayLike, *fields: str) -> list[Tensor]:
    outs = {field: new(POINTER) for field in fields}
    run(lib.cld_tensor_unique, *map(outs.get, UniqueAllResult._fields), as_tensor(x))
    return [wrap(out[0]) for out in outs.values()]


def unique_values(x: ArrayLike, /) -> Tensor:
    """Find the distinct elements. It waits for the device to count them.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    Tensor
        In ascending order. Each NaN is distinct.

    Examples
    --------
    >>> xp.unique_values(xp.asarray([7, 2, 7]))
    Tensor([2, 7])
    """
    return _unique(x, "values")[0]


def unique_counts(x: ArrayLike, /) -> UniqueCountsResult:
    """Find the distinct elements, and how often each occurs.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    values, counts : Tensor
        A named tuple, as in `unique_all`.

    Examples
    --------
    >>> xp.unique_counts(xp.asarray([7, 2, 7])).counts
    Tensor([1, 2])
    """
    return UniqueCountsResult(*_unique(x, *UniqueCountsResult._fields))


def unique_inverse(x: ArrayLike, /) -> UniqueInverseResult:
    """Find the distinct elements, and the indices that rebuild the tensor from them.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    values, inverse_indices : Tensor
        A named tuple, as in `unique_all`.

    Examples
    --------
    >>> xp.unique_inverse(xp.asarray([7, 2, 7])).inverse_indices
    Tensor([1, 0, 1])
    """
    return UniqueInverseResult(*_unique(x, *UniqueInverseResult._fields))


def unique_all(x: ArrayLike, /) -> UniqueAllResult:
    """Find the distinct elements, and where and how often they occur, as a named tuple.

    Parameters
    ----------
    x : Tensor

    Returns
    -------
    values : Tensor
        As from `unique_values`.
    indices : Tensor
        The first row-major position of each.
    inverse_indices : Tensor
        Shaped like `x`, and such that `values[inverse_indices]` is `x`.
    counts : Tensor

    Examples
    --------
    >>> xp.unique_all(xp.asarray([7, 2, 7])).indices
    Tensor([1, 0])
    """
    return UniqueAllResult(*_unique(x, *UniqueAllResult._fields))


def histogram(
    a: ArrayLike,
    bins: ArrayLike | str = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Tensor, Tensor]:
    """Count the elements in each of some intervals, as `numpy.histogram` does.

    Parameters
    ----------
    a : Tensor
    bins : int, sequence or str
        The number of equal bins, or their ascending edges. A bin holds its lower edge, and the last
        its upper edge too. One of NumPy's rules, such as 'auto', copies `a` to the host.
    range : (float, float), optional
        The outer edges of equal bins. By default the extremes of `a` are read from the device.
    density : bool, optional
        Whether to scale the counts so that they integrate to 1.
    weights : Tensor, optional
        Shaped like `a`, and added up in place of ones.

    Returns
    -------
    hist, bin_edges : Tensor

    Examples
    --------
    >>> xp.histogram(xp.asarray([0.5, 1.0, 1.5, 3.0]), 3, (0, 3))
    (Tensor([1, 2, 1]), Tensor([0., 1., 2., 3.]))
    """
    place = place_among(a, bins, weights)
    a = as_tensor(a, place)
    edges = _edges(a, bins, range)
    counts = make(
        lib.cld_tensor_histogram, a, edges, None if weights is None else as_tensor(weights, place)
    )
    if density:
        counts = counts / (edges[1:] - edges[:-1]) / counts.sum()
    return counts, edges


def _edges(a: Tensor, bins: Any, ends: tuple[float, float] | None) -> Tensor:
    """NumPy places the edges, for which it needs at most the extremes, unless a rule is named."""
    if isinstance(bins, Tensor) and bins.ndim == 1:
        if not is_tracing() and (bins[1:] < bins[:-1]).any():
            raise ArgumentError("the edges of the bins must ascend")
        return bins
    if isinstance(bins, str):
        sample = np.asarray(a)
    elif ends is None and np.ndim(bins) == 0 and a.size:
        sample = np.asarray(as_tensor([a.min(), a.max()]))
    else:
        sample = np.empty(0, a.dtype)
    with numpy_errors():
        edges = np.histogram_bin_edges(
            sample.view(np.uint8) if a.dtype == bool else sample, bins, ends
        )
    return as_tensor(edges, a._place, a._place.default_float if edges.dtype == float else None)

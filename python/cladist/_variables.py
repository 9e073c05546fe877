"""The kinds of variable that make up a space."""

import math
import numbers
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cladist._arguments import numeric, whole
from cladist._errors import ArgumentError
from cladist._native import lib

Size = int | Sequence[int] | None

_MAX_AXES = 31  # NumPy broadcasts 32, and a batch of candidates takes one.


def _check_count(count: int) -> None:
    if count > lib.CLD_MAX_DIMENSION:
        raise ArgumentError(
            f"a variable of size {count} passes the limit of {lib.CLD_MAX_DIMENSION} numbers in a "
            "candidate"
        )


def _shape(size: Size) -> tuple[int, ...]:
    lengths = () if size is None else size if isinstance(size, Iterable) else (size,)
    shape = tuple(whole(length, "a size") for length in islice(lengths, _MAX_AXES + 1))
    if len(shape) > _MAX_AXES:
        raise ArgumentError(f"a variable has at most {_MAX_AXES} axes")
    if any(length < 1 for length in shape):
        raise ArgumentError(f"a size must be at least 1, not {size}")
    _check_count(math.prod(shape))
    return shape


def _bound(value: ArrayLike, what: str) -> NDArray[Any]:
    if isinstance(value, Sequence):  # NumPy would spell out a range of any length.
        _check_count(len(value))
    return numeric(value, what)


def _items(items: int | Iterable[Any], what: str) -> Sequence[Any]:
    if isinstance(items, Set):
        raise ArgumentError(f"{what} come as a set, whose order varies: pass sorted(...) of it")
    if not isinstance(items, Iterable):
        items = range(whole(items, f"the count of {what}"))
    listed = list(islice(items, lib.CLD_MAX_ITEMS + 1))
    if not 1 <= len(listed) <= lib.CLD_MAX_ITEMS:
        raise ArgumentError(f"{what} must number from 1 to {lib.CLD_MAX_ITEMS}")
    return listed


class Variable:
    """The base of all kinds of variable.

    Attributes
    ----------
    shape : tuple of int
        Empty for a single value.
    """

    shape: tuple[int, ...]


@dataclass(eq=False, init=False)
class Bounded(Variable):
    low: Any
    high: Any
    shape: tuple[int, ...]

    def __init__(self, low: ArrayLike, high: ArrayLike, size: Size = None) -> None:
        bounds = _bound(low, "a lower bound"), _bound(high, "an upper bound")
        shapes = [bound.shape for bound in bounds]
        try:
            self.shape = _shape(np.broadcast(*bounds).shape if size is None else size)
            for bound in bounds if size is not None else ():
                np.broadcast_to(bound, self.shape)
        except ArgumentError:
            raise
        except ValueError:
            raise ArgumentError(
                f"bounds of the shapes {shapes[0]} and {shapes[1]} do not fit "
                + ("each other" if size is None else f"the size {size}")
            ) from None
        self.low, self.high = (bound.copy() if bound.ndim else bound.item() for bound in bounds)


@dataclass(eq=False, init=False)
class Real(Bounded):
    """A float, or an array of them.

    Parameters
    ----------
    low, high : float or array_like
        Finite bounds, both included. Arrays give each element its own.
    size : int or tuple of int, optional
        The array's shape. By default that of the bounds.
    log : bool
        Draw and vary it on a logarithmic scale. The bounds must then be positive.

    Examples
    --------
    >>> cd.Real(0, [1, 10], size=(3, 2)).shape
    (3, 2)
    """

    log: bool

    def __init__(
        self, low: ArrayLike, high: ArrayLike, size: Size = None, log: bool = False
    ) -> None:
        super().__init__(low, high, size)
        self.log = log


class Int(Bounded):
    """An integer, or an array of them.

    Parameters
    ----------
    low, high : int or array_like
        Bounds, both included and less than 2**53 from zero. Arrays give each element its own.
    size : int or tuple of int, optional
        The array's shape. By default that of the bounds.

    Examples
    --------
    >>> cd.Int(0, [5, 9]).shape
    (2,)
    """


@dataclass(eq=False, init=False)
class Bool(Variable):
    """True or False, or an array of them.

    Parameters
    ----------
    size : int or tuple of int, optional
        The array's shape.

    Examples
    --------
    >>> cd.maximize(lambda take: take @ [3, -1, 2], {"take": cd.Bool(3)}, seed=1).x
    {'take': array([ True, False,  True])}
    """

    shape: tuple[int, ...]

    def __init__(self, size: Size = None) -> None:
        self.shape = _shape(size)


@dataclass(eq=False, init=False)
class Choice(Variable):
    """One of some values that have no order, or an array of such choices.

    Parameters
    ----------
    values : iterable
        Any objects. An array of choices is a NumPy array if they are all numbers, else a list.
    size : int or tuple of int, optional
        The array's shape.

    Examples
    --------
    >>> density = {"steel": 7.9, "oak": 0.7}
    >>> cd.minimize(lambda stuff: density[stuff], {"stuff": cd.Choice(density)}).x
    {'stuff': 'oak'}
    """

    values: Sequence[Any]
    shape: tuple[int, ...]

    def __init__(self, values: Iterable[Any], size: Size = None) -> None:
        if isinstance(values, numbers.Number):
            raise ArgumentError(f"a Choice takes its values, such as range({values})")
        self.values = _items(values, "the values of a Choice")
        self.shape = _shape(size)


@dataclass(eq=False, init=False)
class Permutation(Variable):
    """Some items in any order: a NumPy array if they are all numbers, else a list.

    Parameters
    ----------
    items : int or iterable
        Any objects, which may repeat. An integer n means ``range(n)``.

    Examples
    --------
    >>> shifts = cd.Permutation(["day", "day", "night"])
    >>> cd.minimize(lambda week: week.index("night"), {"week": shifts}, seed=1).x
    {'week': ['night', 'day', 'day']}
    """

    items: Sequence[Any]

    def __init__(self, items: int | Iterable[Any]) -> None:
        self.items = _items(items, "the items of a Permutation")
        self.shape = (len(self.items),)


@dataclass(eq=False, init=False)
class Subset(Variable):
    """k of some items, in the items' order: a NumPy array if they are all numbers, else a list.

    Parameters
    ----------
    items : int or iterable
        Any distinct objects. An integer n means ``range(n)``.
    k : int
        How many are chosen.

    Examples
    --------
    >>> cd.minimize(lambda pair: sum(pair), {"pair": cd.Subset([4, 9, 2, 7], 2)}).x
    {'pair': array([4, 2])}
    """

    items: Sequence[Any]
    k: int

    def __init__(self, items: int | Iterable[Any], k: int) -> None:
        self.items = _items(items, "the items of a Subset")
        self.k = whole(k, "k")
        self.shape = _shape(self.k)


@dataclass(eq=False, init=False)
class Simplex(Variable):
    """An array of weights that are not negative and sum to 1.

    Parameters
    ----------
    n : int
        How many there are.

    Examples
    --------
    >>> cd.minimize(lambda w: w @ w, {"w": cd.Simplex(4)}, seed=1).x["w"].round(3)
    array([0.25, 0.25, 0.25, 0.25])
    """

    n: int

    def __init__(self, n: int) -> None:
        self.n = whole(n, "n")
        self.shape = _shape(self.n)

"""How one variable's values are held as numbers, in C's rows of doubles and on the device."""

import math
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cladist._arguments import numeric
from cladist._errors import ArgumentError
from cladist._native import Floats, Handle, c_string, check, lib
from cladist._variables import Bool, Bounded, Choice, Int, Permutation, Real, Subset, Variable

if TYPE_CHECKING:
    from cladist.array import Tensor


def is_plain_number(kind: type) -> bool:
    """A subclass such as an IntEnum has more to it than its number."""
    if kind is np.timedelta64:
        return False
    return kind in (bool, int, float) or issubclass(kind, np.bool_ | np.integer | np.floating)


def identity(item: object) -> Hashable:
    """Return a key under which equal objects meet, also unhashable ones."""
    if isinstance(item, np.ndarray):
        item = item.tolist()
    if isinstance(item, list | tuple):
        return tuple(map(identity, item))
    try:
        hash(item)
    except TypeError:
        return ("unhashable", id(item))
    return item


def _is_int32(item: object) -> bool:
    is_int = type(item) is int or isinstance(item, np.integer)
    return is_int and -(2**31) <= item < 2**31  # type: ignore[operator]


def _is_finite_float(item: object) -> bool:
    return (type(item) is float or isinstance(item, np.floating)) and math.isfinite(item)


class Gene:
    """A variable within a space.

    A listed value stands for itself if C can hold it. Otherwise `is_coded` is set, and the number
    is its position in `options`.
    """

    def __init__(self, name: str, member: str, variable: Variable) -> None:
        self.name = name
        self.member = member
        self.variable = variable
        self.shape = variable.shape
        self.size = math.prod(self.shape)
        self.options: list[Any] = []
        self.is_coded = False
        self.holds_numbers = True
        self.dtype: type[Any] = np.bool_ if isinstance(variable, Bool) else np.float64
        self.low, self.high = 0, 1  # of whole numbers
        if isinstance(variable, Int):
            if not np.all(np.isfinite(variable.low) & np.isfinite(variable.high)):
                raise ArgumentError(f"{name!r} is an integer, so its bounds must be finite")
            self.dtype = np.int64
            self.low, self.high = int(np.min(variable.low)), int(np.max(variable.high))
        elif isinstance(variable, Choice):
            self._list(variable.values)
        elif isinstance(variable, Permutation | Subset):
            self._list(variable.items)

    def _list(self, items: Sequence[Any]) -> None:
        self._items = items
        distinct: dict[Hashable, Any] = {}
        for item in items:
            if identity(item) in distinct and not isinstance(self.variable, Permutation):
                raise ArgumentError(f"{self.name!r} lists {item!r} twice")
            distinct.setdefault(identity(item), item)
        self.options = list(distinct.values())
        self.holds_numbers = all(is_plain_number(type(option)) for option in self.options)
        is_real = isinstance(self.variable, Choice) and any(map(_is_finite_float, self.options))
        self.is_coded = not all(
            _is_int32(option) or (is_real and _is_finite_float(option)) for option in self.options
        )
        codes = range(len(distinct)) if self.is_coded else self.options
        self._codes = dict(zip(distinct, codes, strict=True))
        self._by_code = dict(zip(codes, self.options, strict=True))
        if self.is_coded or not is_real:
            self.dtype = np.int64
            self.low, self.high = int(min(codes)), int(max(codes))

    def code(self, item: object) -> Any:
        try:
            return self._codes[identity(item)]
        except KeyError:
            raise ArgumentError(f"{item!r} is not among the values of {self.name!r}") from None

    def declare(self, space: Handle) -> None:
        variable = self.variable
        head = space, c_string(self.member)
        size = self.size if self.shape else lib.CLD_SCALAR
        if isinstance(variable, Bounded):
            self._declare_bounded(head, size, variable)
        elif isinstance(variable, Bool):
            check(lib.cld_space_add_bool(*head, size))
        elif isinstance(variable, Choice):
            is_real = self.dtype is np.float64
            add = lib.cld_space_add_real_choice if is_real else lib.cld_space_add_choice
            check(add(*head, size, len(self.options), list(map(float, self._by_code))))
        elif isinstance(variable, Permutation | Subset):
            codes = [int(self.code(item)) for item in self._items]
            if isinstance(variable, Subset):
                check(lib.cld_space_add_subset(*head, len(codes), codes, size))
            else:
                check(lib.cld_space_add_permutation(*head, size, codes))
        else:
            check(lib.cld_space_add_simplex(*head, size))

    def _declare_bounded(self, head: tuple[Any, ...], size: int, variable: Bounded) -> None:
        add = lib.cld_space_add_int
        if isinstance(variable, Real):
            add = lib.cld_space_add_log_real if variable.log else lib.cld_space_add_real
        # Bounds that add_int's parameters cannot carry go the other way, which explains them.
        bounds = variable.low, variable.high
        if not any(isinstance(bound, np.ndarray) for bound in bounds):
            if isinstance(variable, Real):
                return check(add(*head, size, *map(float, bounds)))
            if bounds == (self.low, self.high) and max(map(abs, bounds)) < 2**63:
                return check(add(*head, size, self.low, self.high))
        check(add(*head, size, 1, 1))
        elements = (np.full(self.shape, bound, float).ravel().tolist() for bound in bounds)
        for element, (low, high) in enumerate(zip(*elements, strict=True)):
            check(lib.cld_space_set_bounds(*head, element, low, high))

    def decode_batch(self, columns: Floats) -> NDArray[Any]:
        """Turn rows of numbers into an array with a leading axis over candidates."""
        array: NDArray[Any] = columns.astype(self.dtype).reshape(-1, *self.shape)
        if not self.is_coded:
            return array
        if self.holds_numbers:
            return np.array(self.options)[array]  # type: ignore[no-any-return]
        return np.fromiter(self.options, object, len(self.options))[array]  # type: ignore[no-any-return]

    def decode_tensor(self, held: "Tensor") -> "Tensor":
        """Do the same on the device, to a new tensor. Objects stay positions in `options`."""
        if self.is_coded and self.holds_numbers:
            held = held.__array_namespace__().asarray(self.options, device=held.device)[held]
        else:
            held = held.astype(held.dtype if self.dtype is np.float64 else self.dtype)
        return held.reshape(len(held), *self.shape)

    def decode(self, numbers: Floats) -> Any:
        """Return the value as the objective gets it."""
        if self.options and not self.shape:
            return self._by_code[numbers[0]]
        value = self.decode_batch(numbers)[0]
        return value if self.shape and self.holds_numbers else value.tolist()

    def encode_batch(self, values: Any) -> Floats:
        """Turn one value for each candidate into rows of numbers."""
        if self.is_coded:
            values = self._encode_options(values, 1 + len(self.shape))
        array = numeric(values, repr(self.name))
        if array.ndim == 0:
            raise ArgumentError(f"{self.name!r} needs one value for each candidate")
        if array.shape[1:] != self.shape and len(array):
            raise ArgumentError(
                f"{self.name!r} has the shape {self.shape}, but a candidate gives {array.shape[1:]}"
            )
        if len(array) > lib.CLD_MAX_POPULATION:
            raise ArgumentError(
                f"{len(array)} candidates are past the limit of {lib.CLD_MAX_POPULATION}"
            )
        return array.astype(np.float64).reshape(len(array), self.size)

    def _encode_options(self, values: Any, depth: int) -> Any:
        if depth == 0:
            return self.code(values)
        if not isinstance(values, Sequence | np.ndarray):
            raise ArgumentError(f"{self.name!r} needs a list here, not {values!r}")
        return [self._encode_options(value, depth - 1) for value in values]

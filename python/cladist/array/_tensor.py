"""The tensor class, and the calls into C that make one.

An operator is the hot path of an array program. So each does its whole work in one Python frame,
with the C functions bound beforehand, and leaves unusual operands to `_operands`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

import cladist.array as xp  # Its modules build on this one, and are looked up when called.
from cladist._errors import ArgumentError, OperandError
from cladist._native import Handle, check, failure, ffi, lib
from cladist.array._methods import Methods
from cladist.array._place import Place, place_with

if TYPE_CHECKING:
    import cladist.array._host
    import cladist.array._indexing
    import cladist.array._operands
    import cladist.array._ufuncs  # noqa: F401

API_VERSIONS = "2021.12", "2022.12", "2023.12", "2024.12", "2025.12"

POINTER = ffi.typeof("cld_tensor **")
new, own, release = ffi.new, ffi.gc, lib.cld_tensor_release
blank = object.__new__

# Pointers for C to write a result to. A call pops one, so that no two threads share it.
spare: list[Handle] = []

Operator = Callable[["Tensor", ArrayLike], "Tensor"]


def unary(op: int) -> Callable[[Any], Tensor]:
    call = lib.cld_tensor_unary

    def function(x: Any, /) -> Tensor:
        if type(x) is not Tensor:
            return xp._operands.apply(op, x)
        try:
            out = spare.pop()
        except IndexError:
            out = new(POINTER)
        if status := call(out, op, x._handle):
            raise failure(status)
        result = blank(Tensor)
        result._handle, result._place = own(out[0], release), x._place
        spare.append(out)
        return result

    return function


def binary(op: int, reflected: bool = False) -> Operator:
    call = lib.cld_tensor_binary

    def method(self: Tensor, other: Any, /) -> Tensor:
        place, kind = self._place, type(other)
        if kind is Tensor:
            handle = other._handle
        elif kind is float:
            handle = place.reals.get(other) or place.real(other)
        elif kind is not int or not (handle := place.integers.get(other)):
            if xp._operands.is_foreign(other):
                return NotImplemented  # type: ignore[no-any-return]
            return xp._operands.apply(op, *((other, self) if reflected else (self, other)))
        try:
            out = spare.pop()
        except IndexError:
            out = new(POINTER)
        if status := (
            call(out, op, handle, self._handle)
            if reflected
            else call(out, op, self._handle, handle)
        ):
            raise failure(status)
        result = blank(Tensor)
        result._handle, result._place = own(out[0], release), place
        spare.append(out)
        return result

    return method


def _arithmetic(op: int) -> tuple[Operator, Operator, Operator]:
    """Make the plain, the reflected and the in-place operator."""
    call, plain = lib.cld_tensor_update, binary(op)

    def in_place(self: Tensor, other: Any, /) -> Tensor:
        kind = type(other)
        if kind is Tensor:
            handle = other._handle
        elif kind is float:
            handle = self._place.real(other)
        elif xp._operands.is_foreign(other):
            return NotImplemented  # type: ignore[no-any-return]
        else:
            handle = xp._operands.operands(self, other, op=op)[1]._handle
        if status := call(self._handle, op, handle):
            if lib.cld_tensor_is_number(self._handle):
                return plain(self, other)  # Like a Python number, it is replaced.
            raise failure(status)
        return self

    return plain, binary(op, reflected=True), in_place


class Tensor(Methods):
    """An array on an OpenCL device, made by `asarray` or another creation function.

    Operators, indexing and assignment follow NumPy 2. They are lazy: many run as one kernel, when
    a value is read or `evaluate` is called. `numpy.asarray(x)`, `float(x)`, `bool(x)` and printing
    read values, and wait for the device. A write is seen through views, and never by an expression
    made before it.

    Examples
    --------
    >>> x = xp.asarray([[1.0, 2.0], [3.0, 4.0]])
    >>> before = x + x.T
    >>> x[0] = 0
    >>> before
    Tensor([[2., 5.],
            [5., 8.]])
    >>> np.asarray(x)
    array([[0., 0.],
           [3., 4.]])
    """

    __slots__ = ("__weakref__",)
    __module__ = "cladist.array"
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, *arguments: object, **options: object) -> None:
        raise OperandError("make a tensor with cladist.array.asarray(), not with Tensor()")

    __abs__ = unary(lib.CLD_OP_ABS)
    __invert__ = unary(lib.CLD_OP_BITWISE_INVERT)
    __neg__ = unary(lib.CLD_OP_NEGATIVE)
    __pos__ = unary(lib.CLD_OP_POSITIVE)

    __add__, __radd__, __iadd__ = _arithmetic(lib.CLD_OP_ADD)
    __sub__, __rsub__, __isub__ = _arithmetic(lib.CLD_OP_SUBTRACT)
    __mul__, __rmul__, __imul__ = _arithmetic(lib.CLD_OP_MULTIPLY)
    __truediv__, __rtruediv__, __itruediv__ = _arithmetic(lib.CLD_OP_DIVIDE)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _arithmetic(lib.CLD_OP_FLOOR_DIVIDE)
    __mod__, __rmod__, __imod__ = _arithmetic(lib.CLD_OP_REMAINDER)
    __pow__, __rpow__, __ipow__ = _arithmetic(lib.CLD_OP_POW)
    __and__, __rand__, __iand__ = _arithmetic(lib.CLD_OP_BITWISE_AND)
    __or__, __ror__, __ior__ = _arithmetic(lib.CLD_OP_BITWISE_OR)
    __xor__, __rxor__, __ixor__ = _arithmetic(lib.CLD_OP_BITWISE_XOR)
    __lshift__, __rlshift__, __ilshift__ = _arithmetic(lib.CLD_OP_BITWISE_LEFT_SHIFT)
    __rshift__, __rrshift__, __irshift__ = _arithmetic(lib.CLD_OP_BITWISE_RIGHT_SHIFT)

    __eq__ = binary(lib.CLD_OP_EQUAL)  # type: ignore[assignment]
    __ne__ = binary(lib.CLD_OP_NOT_EQUAL)  # type: ignore[assignment]
    __lt__ = binary(lib.CLD_OP_LESS)
    __le__ = binary(lib.CLD_OP_LESS_EQUAL)
    __gt__ = binary(lib.CLD_OP_GREATER)
    __ge__ = binary(lib.CLD_OP_GREATER_EQUAL)

    def __divmod__(self, other: ArrayLike, /) -> tuple[Tensor, Tensor]:
        return self // other, self % other

    def __rdivmod__(self, other: ArrayLike, /) -> tuple[Tensor, Tensor]:
        return xp.floor_divide(other, self), xp.remainder(other, self)

    def __round__(self, ndigits: int = 0, /) -> Tensor:
        return self.round(ndigits)

    def __matmul__(self, other: ArrayLike, /) -> Tensor:
        return NotImplemented if xp._operands.is_foreign(other) else xp.matmul(self, other)

    def __rmatmul__(self, other: ArrayLike, /) -> Tensor:
        return NotImplemented if xp._operands.is_foreign(other) else xp.matmul(other, self)

    def __imatmul__(self, other: ArrayLike, /) -> Tensor:
        product = xp.matmul(self, other)
        if product.shape != self.shape:
            raise ArgumentError(f"@= would change the shape {self.shape} to {product.shape}")
        return xp._operands.store(self, product)

    def __getitem__(self, key: Any, /) -> Tensor:
        return xp._indexing.get(self, key)

    def __setitem__(self, key: Any, values: ArrayLike, /) -> None:
        xp._indexing.put(self, key, values)

    def __delitem__(self, key: Any, /) -> NoReturn:
        raise ArgumentError("the elements of a tensor cannot be deleted")

    def __len__(self) -> int:
        if not (shape := self.shape):
            raise OperandError("a tensor of rank 0 has no length, and cannot be iterated over")
        return shape[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (self[index] for index in range(len(self)))

    def __contains__(self, value: Any, /) -> bool:
        return bool(np.any(self == value))

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ArgumentError(
                f"the truth of a tensor of shape {self.shape} is ambiguous: use any() or all()"
            )
        return bool(self.item())

    def __int__(self) -> int:
        return int(xp._host.scalar(self))

    def __float__(self) -> float:
        return float(xp._host.scalar(self))

    def __complex__(self) -> complex:
        return complex(xp._host.scalar(self))

    def __index__(self) -> int:
        if self.dtype.kind not in "iu":
            raise OperandError(f"a tensor of {self.dtype} cannot serve as an integer")
        return int(self)

    def __format__(self, specification: str, /) -> str:
        return format(xp._host.scalar(self), specification) if specification else str(self)

    def __repr__(self) -> str:
        return xp._host.represent(self)

    def __str__(self) -> str:
        return xp._host.show(self)

    def __copy__(self) -> Tensor:
        return self.copy()

    def __deepcopy__(self, memo: object, /) -> Tensor:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """It is loaded onto the default device, since the machine may be another."""
        return xp.asarray, (np.asarray(self),)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ArgumentError(
                f"version {api_version!r} of the array API standard is not among {API_VERSIONS}"
            )
        return xp

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return xp._ufuncs.dispatch(ufunc, method, inputs, options)

    def __dlpack__(
        self,
        /,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return xp._host.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        """The host, where `__dlpack__` puts its copy."""
        return xp._host.DLPACK_HOST


def wrap(pointer: Handle) -> Tensor:
    """Take over one reference to a `cld_tensor`."""
    result = blank(Tensor)
    result._handle = own(pointer, release)
    result._place = place_with(lib.cld_tensor_context(pointer))
    return result


def _for_c(argument: Any) -> Any:
    kind = type(argument)
    if kind is Tensor:
        return argument._handle
    if kind is Place:
        return argument.context
    return ffi.NULL if argument is None else argument


def run(function: Callable[..., int], *arguments: Any) -> None:
    """Call C with a tensor's handle, a place's context, and NULL for None."""
    check(function(*map(_for_c, arguments)))


def make(function: Callable[..., int], *arguments: Any) -> Tensor:
    """Likewise call a function whose first parameter is the tensor that it makes."""
    out = new(POINTER)
    check(function(out, *map(_for_c, arguments)))
    return wrap(out[0])


def make_several(count: int, function: Callable[..., int], *arguments: Any) -> tuple[Tensor, ...]:
    out = new("cld_tensor *[]", count)
    run(function, out, *arguments)
    return tuple(map(wrap, out))

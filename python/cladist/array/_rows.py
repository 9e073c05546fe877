"""How a row of the table in `_elementwise` becomes a function with a docstring."""

from typing import Any, Protocol

from numpy.typing import ArrayLike

from cladist._native import lib
from cladist.array._operands import apply
from cladist.array._tensor import Tensor, binary, unary


class Unary(Protocol):
    def __call__(self, x: ArrayLike, /) -> Tensor: ...


class Binary(Protocol):
    def __call__(self, x1: ArrayLike, x2: ArrayLike, /) -> Tensor: ...


DOCSTRING = """{purpose}

Parameters
----------
{parameters}

Returns
-------
Tensor

Examples
--------
>>> xp.{name}({arguments})
Tensor({result})
"""


def _op(name: str) -> int:
    return int(getattr(lib, f"CLD_OP_{name.upper()}"))


def _describe(function: Any, name: str, **parts: str) -> None:
    function.__name__ = function.__qualname__ = name
    function.__module__ = "cladist.array._elementwise"
    function.__doc__ = DOCSTRING.format(name=name, **parts)


def unary_row(name: str, purpose: str, x: str, result: str) -> Unary:
    function = unary(_op(name))
    arguments, parameters = f"xp.asarray({x})", "x : Tensor"
    _describe(
        function, name, purpose=purpose, parameters=parameters, arguments=arguments, result=result
    )
    return function


def binary_row(name: str, purpose: str, x1: str, x2: str, result: str) -> Binary:
    op = _op(name)
    plain, reflected = binary(op), binary(op, reflected=True)

    def function(x1: ArrayLike, x2: ArrayLike, /) -> Tensor:
        found: Tensor = NotImplemented
        if type(x1) is Tensor:
            found = plain(x1, x2)
        elif type(x2) is Tensor:
            found = reflected(x2, x1)
        return apply(op, x1, x2) if found is NotImplemented else found

    arguments, parameters = (
        f"xp.asarray({x1}), {x2}",
        "x1, x2 : Tensor or scalar\n    They broadcast.",
    )
    _describe(
        function, name, purpose=purpose, parameters=parameters, arguments=arguments, result=result
    )
    return function

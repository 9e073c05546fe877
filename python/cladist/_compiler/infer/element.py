"""Interprets a function that is applied to each element of some tensors."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, iteration, scalars, tensors
from cladist._compiler.infer.context import Context, Diverted, Unit
from cladist._compiler.infer.entry import settle
from cladist._compiler.infer.values import Host, Random, Value, is_none, python_type
from cladist._compiler.parameters import ParameterError, declared, definition_of


class Element:
    """The operands are members of `env`.

    Attributes
    ----------
    count : int or None
        How many values the function returns in a tuple, or None if it returns one number.
    """

    def __init__(
        self, function: Callable[..., Any], dtypes: Sequence[np.dtype[Any]], has_rng: bool
    ) -> None:
        self._function = function
        self._dtypes = dtypes
        self.where = definition_of(function)
        self.operands = [
            ir.Buffer(f"env->operand_{at}", tensors.type_of(dtype), None, ir.Home.GENE)
            for at, dtype in enumerate(dtypes)
        ]
        self.count: int | None = None
        self._has_result = self._ends = False
        self._has_rng = has_rng
        self._rng_place = self._find_rng()

    def _find_rng(self) -> int | None:
        """Return the place of `rng` among the positional arguments, if it has one."""
        for at, parameter in enumerate(declared(self._function)):
            if parameter.name != "rng":
                continue
            if not self._has_rng and parameter.default is parameter.empty:
                raise self.where.error(
                    "the function takes rng: pass rng=cladist.array.random.default_rng(seed)",
                    ParameterError,
                )
            is_positional = parameter.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD
            return at if self._has_rng and is_positional and at <= len(self.operands) else None
        if self._has_rng:
            raise self.where.error("the function has no parameter named rng", ParameterError)
        return None

    def _finish(self, cx: Context, value: Value) -> NoReturn:
        if is_none(value):
            self._ends = True
            cx.fail(TypeError, "the function ends without returning a value")
        value = scalars.solid(cx, value)
        is_tuple = issubclass(python_type(value), tuple)
        values = iteration.unpack(cx, value) if is_tuple else [value]
        count = len(values) if is_tuple else None
        if count == 0:
            cx.refuse("this returns an empty tuple: return a number, or a tuple of them")
        if self._has_result and count != self.count:
            cx.refuse("every return must give one number, or a tuple of the same length")
        self.count, self._has_result = count, True
        cx.code.add(ir.Return(tuple(arrays.single(cx, each).expr for each in values)))
        raise Diverted

    def _interpret(self, cx: Context) -> None:
        self.count, self._has_result, self._ends = None, False, False
        args: list[Value] = []
        for operand, dtype in zip(self.operands, self._dtypes, strict=True):
            if dtype == np.uint64:  # It comes as an int64, and so may have wrapped.
                operand.type = ir.INT
                fits = ir.compare(">=", cx.code.let(ir.Load(operand)), 0)
                cx.check(fits, OverflowError, "a uint64 does not fit int64: convert it to floats")
            args.append(cx.wrap(ir.Load(operand)))
        keywords: dict[str, Value] = {}
        if self._rng_place is not None:
            args.insert(self._rng_place, Random())
        elif self._has_rng:
            keywords["rng"] = Random()
        cx.finish = lambda value: self._finish(cx, value)
        self._finish(cx, cx.unit.invoke(cx, Host(self._function, is_fixed=False), args, keywords))

    def lower(self, unit: Unit) -> list[ir.Stmt]:
        body = settle(unit, self.where, False, self._interpret).code.body
        if self._ends and not self._has_result:
            raise self.where.error("the function returns nothing: return its result")
        return body

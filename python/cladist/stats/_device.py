"""Distributions over tensors. Importing this loads `cladist.array`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cladist._native import Handle, lib
from cladist._tensors import has_tensor
from cladist.array._dtypes import code_of
from cladist.array._operands import as_tensor, is_number, operands
from cladist.array._place import Place
from cladist.array._tensor import Tensor, make
from cladist.array.random import Generator
from cladist.stats import _host


def converted(names: Sequence[str], values: Sequence[Any]) -> list[Any]:
    """Return tensors, arrays and Python's floats."""
    return [
        as_tensor(value) if has_tensor([value]) else _host.converted([name], [value])[0]
        for name, value in zip(names, values, strict=True)
    ]


def place_of(values: Sequence[Any]) -> Place:
    return next(value._place for value in values if type(value) is Tensor)


def precision_of(values: Sequence[Any], place: Place) -> np.dtype[Any]:
    """The live numbers of a jit function have no say, like Python's own."""
    typed = [x for x in values if not (type(x) is float or (type(x) is Tensor and is_number(x)))]
    return _host.precision([x.dtype for x in typed], place.default_float)


def _tensors(values: Sequence[Any], dtype: np.dtype[Any], place: Place) -> list[Tensor]:
    cast = [x.astype(dtype, copy=False) if isinstance(x, np.ndarray) else x for x in values]
    return operands(*cast, place=place)


def compute(handle: Handle, quantity: int, names: Sequence[str], values: Sequence[Any]) -> Tensor:
    values = converted(names, values)
    _host.common_shape(names, values)
    place = place_of(values)
    dtype = precision_of(values, place)
    handles = [x._handle for x in _tensors(values, dtype, place)]
    return make(lib.cld_tensor_distribution, handle, quantity, code_of(dtype), handles)


def draw(
    handle: Handle,
    generator: Generator,
    values: Sequence[Any],
    shape: tuple[int, ...],
    dtype: np.dtype[Any],
) -> Tensor:
    handles = [x._handle for x in _tensors(values, dtype, generator._place)]
    call = lib.cld_tensor_draw
    return make(call, handle, generator._handle, code_of(dtype), len(shape), shape, handles)

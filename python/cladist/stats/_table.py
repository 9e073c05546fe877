"""Parameters that are arrays, prepared as the library's table."""

from __future__ import annotations

import math
from collections.abc import Mapping
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from cladist._arguments import numeric
from cladist._errors import ArgumentError, OperandError
from cladist._native import check, doubles, ffi, lib
from cladist._tensors import has_tensor, is_tensor, is_tracing
from cladist.stats import _draws, _host
from cladist.stats._host import FLOAT32, FLOAT64, Array

if TYPE_CHECKING:
    from cladist.array._place import Place
    from cladist.array._tensor import Tensor

DType = np.dtype[Any]


def array_of(value: Any, name: str) -> Any:
    """Return a tensor, or else an array."""
    if not has_tensor([value]):
        return numeric(value, name)
    from cladist.array._operands import as_tensor

    return as_tensor(value)


def namespace(*arrays: Any) -> ModuleType:
    if not has_tensor(arrays):
        return np
    import cladist.array

    return cladist.array


def float_types(*given: Any) -> list[DType]:
    """The types that decide the precision. Python's numbers and lists, and integers, do not."""
    return [x.dtype for x in given if hasattr(x, "dtype") and x.dtype.kind == "f"]


def parsed_type(dtype: DTypeLike, allows_integers: bool = False) -> DType:
    try:
        parsed = np.dtype(dtype)
    except (TypeError, ValueError):
        raise OperandError(f"{dtype!r:.80} is not a data type") from None
    if parsed in (FLOAT32, FLOAT64) or (allows_integers and parsed.kind in "iu"):
        return parsed
    kinds = "an integer type, float32" if allows_integers else "float32"
    raise OperandError(f"dtype must be {kinds} or float64, not {parsed}")


def _code(dtype: DType) -> int:
    code: int = lib.CLD_FLOAT32 if dtype == FLOAT32 else lib.CLD_FLOAT64
    return code


class Table:
    """One distribution's table on the host, or those of a batch on a device.

    `parameters` are a vector, and for the normal distribution a matrix. Tensors that describe one
    distribution are read, so that they are checked and a large table is not left to one work item.
    """

    def __init__(self, family: int, parameters: Mapping[str, Any], types: list[DType]) -> None:
        (name, vector), *_ = parameters.items()
        values = list(parameters.values())
        tensors = [x for x in values if is_tensor(x)]
        if vector.ndim == 0 or (vector.ndim > 1 and not tensors):
            raise ArgumentError(
                f"{name} must be a vector, or a tensor of vectors, and has the shape {vector.shape}"
            )
        batches = [x.shape[:-axes] for axes, x in enumerate(values, 1)]
        try:
            self.batch: tuple[int, ...] = np.broadcast_shapes(*batches)
        except ValueError:
            raise ArgumentError(f"batches of the shapes {batches} do not broadcast") from None
        self.family, self.types = family, types
        self.dimension: int = vector.shape[-1]
        self.point = () if family == lib.CLD_CATEGORICAL else (self.dimension,)
        self.place: Place | None = tensors[0]._place if tensors else None
        self.is_checked = not (tensors and (self.batch or is_tracing()))
        self._copies: dict[tuple[Place, DType], Tensor] = {}
        if self.is_checked:
            # This refuses too many numbers before they are copied.
            check(lib.cld_multivariate_get_length(ffi.new("int64_t *"), family, self.dimension))
            self._parameters = [np.array(x, FLOAT64, order="C") for x in map(np.asarray, values)]
            self._values = self._prepared(FLOAT64)
        else:
            self._parameters = [x.copy() for x in values]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_copies": {}}

    def flat(self, dtype: DTypeLike | None) -> Any:
        """Return a copy for the user."""
        real = self._precision(self.place) if dtype is None else parsed_type(dtype)
        return self._prepared(real) if self.place is None else self._on(self.place, real).copy()

    def at(self, quantity: int, points: Any, types: list[DType]) -> Any:
        """Compute a quantity at points, whose coordinates lie along the last axis."""
        place = points._place if is_tensor(points) else self.place
        real = self._precision(place, types)
        if place is not None:
            from cladist.array._operands import as_tensor

            return self._make(
                lib.cld_tensor_multivariate, place, real, quantity, as_tensor(points, place, real)
            )
        points = np.require(points, real, ["C", "A"])
        results = np.empty(points.shape[: points.ndim - len(self.point)], real)
        call = lib.cld_multivariate_compute
        return self._fill(
            call, results, quantity, _code(real), results.size, ffi.from_buffer(points)
        )

    def statistic(self, quantity: int) -> Any:
        real = self._precision(self.place)
        if self.place is not None:
            return self._make(lib.cld_tensor_multivariate, self.place, real, quantity, ffi.NULL)
        results = np.empty(self.point, real)
        return self._fill(lib.cld_multivariate_compute, results, quantity, _code(real), 0, ffi.NULL)

    def covariance(self) -> Any:
        real = self._precision(self.place)
        if self.place is not None:
            return self._make(lib.cld_tensor_multivariate_covariance, self.place, real)
        results = np.empty(self.point * 2, real)
        return self._fill(lib.cld_multivariate_covariance, results, _code(real))

    def draw(self, size: Any, state: Any, real: DType | None) -> Any:
        shape = _draws.shape_of(size, self.batch)
        if not _draws._is_tensor_generator(state):
            seed = _draws.seed_from(state)
            if self.place is None:
                results = np.empty(shape + self.point, real or self._precision(None))
                call = lib.cld_multivariate_draw
                return self._fill(call, results, seed, _code(results.dtype), math.prod(shape))
            from cladist.array.random import Generator

            state = Generator(seed, device=self.place.device)
        place = state._place
        real = real or self._precision(place)
        call = lib.cld_tensor_multivariate_draw
        return self._make(call, place, real, state._handle, len(shape), shape)

    def squeezed(self, results: Any) -> Any:
        """Drop axes of length 1, as SciPy does. It has no batches, which keep theirs."""
        if self.batch:
            return results
        results = results.reshape(tuple(length for length in results.shape if length != 1))
        return results if is_tensor(results) else results[()]

    def _precision(self, place: Place | None, types: list[DType] | None = None) -> DType:
        default = FLOAT64 if place is None else place.default_float
        return _host.precision(self.types + (types or []), default)

    def _prepared(self, dtype: DType) -> Array:
        length = ffi.new("int64_t *")
        check(lib.cld_multivariate_get_length(length, self.family, self.dimension))
        table = np.empty(length[0], dtype)
        vector, matrix, *_ = *map(doubles, self._parameters), ffi.NULL
        target = ffi.from_buffer(table), table.nbytes, self.family, _code(dtype)
        check(lib.cld_multivariate_prepare(*target, self.dimension, vector, matrix))
        return table

    def _on(self, place: Place, dtype: DType) -> Tensor:
        from cladist.array._operands import as_tensor
        from cladist.array._tensor import make

        if (tables := self._copies.get((place, dtype))) is not None:
            return tables
        if self.is_checked:
            tables = as_tensor(self._prepared(dtype), place)
        else:
            vectors, matrices, *_ = (
                *(as_tensor(x, place, dtype) for x in self._parameters),
                ffi.NULL,
            )
            call = lib.cld_tensor_multivariate_prepare
            tables = make(call, self.family, _code(dtype), vectors, matrices)
        if not is_tracing():  # What a trace makes does not outlive it.
            self._copies[place, dtype] = tables
        return tables

    def _make(self, call: Any, place: Place, dtype: DType, *arguments: Any) -> Tensor:
        from cladist.array._tensor import make

        return make(call, self.family, self._on(place, dtype), *arguments)

    def _fill(self, call: Any, results: Array, *arguments: Any) -> Any:
        check(call(ffi.from_buffer(results), self.family, doubles(self._values), *arguments))
        return results[()]


class Tabled:
    """A distribution with its parameters fixed in a table."""

    def __init__(self, table: Table, seed: _draws.RandomState) -> None:
        self._table = table
        is_number = isinstance(seed, int | np.integer)
        self._state = np.random.default_rng(_draws.seed_from(seed)) if is_number else seed

    def table(self, dtype: DTypeLike | None = None) -> Any:
        """Return the flat table that the distribution's header reads, for a kernel or an objective.

        It is a tensor if a parameter is one, with a row for each member of a batch.
        """
        return self._table.flat(dtype)

    def _draw(self, size: _draws.Size, state: _draws.RandomState, dtype: DTypeLike | None) -> Any:
        real = None if dtype is None else parsed_type(dtype)
        return self._table.draw(size, self._state if state is None else state, real)

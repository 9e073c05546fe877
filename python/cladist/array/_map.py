"""Applies a user's function to each element, through the library's custom elementwise node."""

import functools
import operator
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

import cladist.array as xp
from cladist._compiler import MAX_TURNS, Limits
from cladist._compiler.elementwise import Elementwise, Node, Request, translate_element
from cladist._compiler.emit.element import RNG_HEADER
from cladist._compiler.reads import Fingerprints, Watch
from cladist._errors import ArgumentError, OperandError
from cladist._faults import fault_class
from cladist._native import Handle, c_string, check, create, ffi, lib, sized
from cladist.array._dtypes import CODES, DType, dtype_of
from cladist.array._map_source import parse_source
from cladist.array._operands import as_tensor, is_number, place_among
from cladist.array._operands import operands as as_operands
from cladist.array._place import Place
from cladist.array._tensor import Tensor, make

MAX_LENGTH = 256  # Two lists of doubles this long fill an element's private memory.
_LIMITS = Limits(MAX_TURNS, MAX_LENGTH)
_KEPT = 128  # translations

_UINT64 = np.dtype(np.uint64)
_KEY = Node(
    "py_stream_key",
    f"{RNG_HEADER}static inline ulong py_stream_key(uchar unused, cld_rng *rng) "
    "{ return cld_rng_u64(rng); }\n",
    _UINT64,
)


@functools.lru_cache(maxsize=4 * _KEPT)
def _function(
    place: Place, node: Node, dtypes: tuple[DType, ...], tables: int, random: bool, trusted: bool
) -> Handle:
    if len(dtypes) > lib.CLD_MAX_OPERANDS:
        raise ArgumentError(
            f"the function needs {len(dtypes)} arguments on the device, {tables} of them for the "
            f"arrays and numbers that it reads, and {lib.CLD_MAX_OPERANDS} is the most"
        )
    name, source = (ffi.new("char[]", c_string(text)) for text in (node.name, node.source))
    spec = sized("cld_function_spec")
    spec.name, spec.source, spec.result = name, source, CODES[node.result]
    spec.operand_count, spec.table_count = len(dtypes) - tables, tables
    spec.types[0 : len(dtypes)] = [CODES[dtype] for dtype in dtypes]
    spec.is_random, spec.is_trusted = random, trusted
    return create("function", place.context, spec)


def _apply(function: Handle, arguments: Sequence[Tensor], generator: Handle | None) -> Tensor:
    handles = [argument._handle for argument in arguments]
    return make(lib.cld_tensor_map, function, len(handles), handles, generator)


class _Program:
    """A translated function on a device. It keeps no tensor of the user's, only their places."""

    def __init__(self, made: Elementwise, request: Request, place: Place, prints: Fingerprints):
        self.watch = Watch(made.reads, prints)
        places = {id(tensor): at for at, tensor in enumerate(prints.tensors)}
        self._tensor_places = [places[id(tensor)] for tensor in made.tensors]
        self._data = [
            as_tensor(pool, place, dtype)
            for pool, dtype in zip(made.data, made.dtypes[len(request.operands) :], strict=False)
        ]
        dtypes = (_UINT64,) * made.is_keyed + tuple(made.dtypes)
        how = len(made.data) + len(made.tensors), request.has_rng and not made.is_keyed, True
        self._results = [_function(place, node, dtypes, *how) for node in made.results]
        self._fault = made.fault and _function(place, made.fault, dtypes, *how)
        self._key = _function(place, _KEY, (xp.bool,), 0, True, True) if made.is_keyed else None
        self._faults = made.faults
        self._messages = [
            ffi.new("char[]", where.report(message).encode("utf-8", "replace"))
            for _, message, where in made.faults
        ]
        self._are_floats = all(node.result.kind == "f" for node in made.results)
        self.is_tuple = made.is_tuple

    def run(
        self, given: list[Tensor], tensors: list[Tensor], generator: Handle | None, checks: bool
    ) -> list[Tensor]:
        arguments = [*given, *self._data, *(tensors[at] for at in self._tensor_places)]
        if self._key is not None:
            shape = xp.broadcast_arrays(*given)[0].shape
            blank = xp.zeros(shape, dtype=xp.bool, device=given[0].device)
            arguments.insert(0, _apply(self._key, [blank], generator))
            generator = None
        if self._fault is not None and checks:
            codes = _apply(self._fault, arguments, generator)
            status = lib.cld_tensor_check(codes._handle, len(self._messages), self._messages)
            if status == lib.CLD_ERROR_FAULT:
                self._explain(codes, given)
            check(status)
        return [_apply(function, arguments, generator) for function in self._results]

    def refuse_silence(self, dtype: DType | None) -> None:
        """Refuse to go unchecked where a fault would leave no mark."""
        if self._faults and not (self._are_floats and (dtype is None or dtype.kind == "f")):
            _, message, where = self._faults[0]
            advice = "check=False marks an element that fails with NaN, so give a float dtype"
            raise ArgumentError(f"{advice}. This can fail:\n{where.report(message)}")

    def _explain(self, codes: Tensor, given: list[Tensor]) -> NoReturn:
        """Raise the fault of the first element that has one."""
        index = tuple(int(at) for at in np.unravel_index(int(xp.argmax(codes != 0)), codes.shape))
        cause, message, where = self._faults[int(codes[index]) - 1]
        values = tuple(xp.broadcast_to(each, codes.shape)[index].item() for each in given)
        error = fault_class(cause)(f"{where.report(message)}\nThe operands at {index}: {values}")
        error.candidate, error.filename, error.lineno = values, where.file, where.line
        raise error


_programs: dict[Hashable, _Program] = {}  # The most recently used is last.


def _program(
    function: Callable[..., Any], request: Request, place: Place
) -> tuple[_Program, list[Tensor]]:
    """Return the function's translation, and the tensors that the function can reach now."""
    prints = Fingerprints()
    key = prints.of(function), request, place
    program = _programs.pop(key, None)
    if program is None or not program.watch.is_current(prints):
        made, prints = translate_element(function, request), Fingerprints()
        key = prints.of(function), request, place
        program = _Program(made, request, place, prints)
    _programs[key] = program
    if len(_programs) > _KEPT:
        with suppress(KeyError, RuntimeError):  # Another thread is doing the same.
            del _programs[next(iter(_programs))]
    return program, prints.tensors


def _precision(given: list[Tensor], dtype: DType | None, place: Place) -> DType:
    if dtype is not None and dtype.kind == "f":
        return dtype
    floats = [x.dtype for x in given if x.dtype.kind == "f" and not is_number(x)]
    return max(floats, key=operator.attrgetter("itemsize"), default=place.default_float)


def _seen_as(value: object, operand: Tensor, real: DType) -> DType:
    if type(value) is int and -(2**31) <= value < 2**31:
        return np.dtype(np.int32)  # That spares most arithmetic on it a check for overflow.
    return real if operand.dtype.kind == "f" else operand.dtype


def _map_source(
    source: str, given: list[Tensor], real: DType, place: Place, generator: Handle | None
) -> Tensor:
    node, dtypes, tables, random = parse_source(source, real)
    if len(given) != len(dtypes):
        raise ArgumentError(f"{node.name}() takes {len(dtypes)} operands, not {len(given)}")
    if random != (generator is not None):
        raise ArgumentError(
            f"{node.name}() takes a stream: pass rng=cladist.array.random.default_rng(seed)"
            if random
            else f"{node.name}() draws nothing, since its last parameter is not cld_rng *rng"
        )
    return _apply(_function(place, node, dtypes, tables, random, False), given, generator)


def map(
    function: Callable[..., Any] | str,
    /,
    *operands: ArrayLike,
    dtype: DTypeLike | None = None,
    rng: "xp.random.Generator | None" = None,
    check: bool = True,
    max_turns: int = MAX_TURNS,
    max_length: int = MAX_LENGTH,
) -> Any:
    """Apply a function in Python or C to each element, in one kernel with the work around it.

    A Python function gets Python's numbers, and may contain what an objective may: loops, branches,
    helpers, `math` and NumPy, and arrays and lists of up to 4 KiB. It is translated once, and again
    only if a global, a closure value or a default that it reads has changed. Arrays and tensors
    among those are tables that it can index. An array is hashed at each call, so make a large
    table a tensor. Under `jit`, only tensors are seen to change.

    C source is OpenCL C, whose last function is applied. Its parameters are the operands, each
    converted to its type; then any tables, as ``global const`` pointers to whole tensors in
    row-major order; and last, if it draws, ``cld_rng *rng``. `cld_real` is the float type of the
    operands. Nothing in it is checked: an index out of range or an endless loop is the caller's.

    Parameters
    ----------
    function : callable or str
        It returns a number. One in Python may return a tuple of them, and then runs for each.
    *operands : array_like
        At least one. They broadcast. New values of Python's numbers compile nothing.
    dtype : dtype, optional
        Of the results, and if it is a float also of the arithmetic. By default a Python function's
        results are bool, int64, or the widest float among the operands, which is the default float
        if there is none.
    rng : Generator, optional
        For a function that has a parameter named `rng`, where each element gets its own stream.
    check : bool
        Whether a Python function that can fail is first run to find out, which waits for the
        device. With False an element that fails is NaN, so the results must be floats. It can fail
        if it has an index, an integer division, a `while`, an `assert` or the like that the
        operands' types do not prove safe.
    max_turns, max_length : int
        Bounds on the turns of each `while` loop, and on a list with no other bound.

    Returns
    -------
    Tensor or tuple of Tensor

    Raises
    ------
    CompileError
        If the function cannot run on a device. It names the file and the line.
    EvaluationError
        If it fails for an element. Unless `jit` replays it, the error has the element's operands as
        its `candidate`, and is also an `IndexError` and so on, as in Python.

    Examples
    --------
    >>> def collatz(n):
    ...     steps = 0
    ...     while n != 1:
    ...         n = 3 * n + 1 if n % 2 else n // 2
    ...         steps += 1
    ...     return steps
    >>> xp.map(collatz, xp.asarray([1, 6, 27]))
    Tensor([  0,   8, 111])

    >>> source = "float soft(float x, float knee) { return x / (knee + fabs(x)); }"
    >>> xp.map(source, xp.asarray([-3.0, 1.0]), 1)
    Tensor([-0.75,  0.5 ], dtype=float32)
    """
    if not (callable(function) or isinstance(function, str)):
        raise OperandError(f"map takes a Python function or C source, not {function!r:.80}")
    if not operands:
        raise ArgumentError("map needs an operand, whose shape the result takes")
    if not isinstance(rng, xp.random.Generator | None):
        raise OperandError(
            f"rng must come from cladist.array.random.default_rng, not be {rng!r:.80}"
        )
    given, generator = as_operands(*operands), None if rng is None else rng._handle
    wanted, place = None if dtype is None else dtype_of(dtype), place_among(*given)
    real = _precision(given, wanted, place)
    if isinstance(function, str):
        results, is_tuple = [_map_source(function, given, real, place, generator)], False
    else:
        request = Request(
            tuple(_seen_as(value, x, real) for value, x in zip(operands, given, strict=True)),
            real,
            wanted is not None and wanted.kind == "f",
            rng is not None,
            _LIMITS
            if (max_turns, max_length) == _LIMITS
            else Limits.checked(max_turns, max_length),
        )
        program, tensors = _program(function, request, place)
        if not check:
            program.refuse_silence(wanted)
        results, is_tuple = program.run(given, tensors, generator, check), program.is_tuple
    if wanted is not None:
        results = [result.astype(wanted, copy=False) for result in results]
    return tuple(results) if is_tuple else results[0]

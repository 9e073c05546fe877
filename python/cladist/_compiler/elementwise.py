"""Takes a function of one element through the stages, for `cladist.array.map`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cladist._compiler import ir
from cladist._compiler.emit.element import ElementFunction, Sources
from cladist._compiler.emit.expressions import c_type
from cladist._compiler.emit.headers import includes
from cladist._compiler.emit.memory import PRIVATE_BYTES, Memory, buffers_of, in_scratch, stored_as
from cladist._compiler.emit.overflow import drop_needless_checks
from cladist._compiler.emit.preparation import prepare_before_loops
from cladist._compiler.emit.tidy import tidy
from cladist._compiler.infer import calls, storage
from cladist._compiler.infer.context import Unit
from cladist._compiler.infer.element import Element
from cladist._compiler.limits import Limits
from cladist._compiler.reads import Reads
from cladist._compiler.translation import deep_recursion, with_support
from cladist._compiler.where import ON_THE_HOST
from cladist._errors import CompileError

if TYPE_CHECKING:
    from cladist.array import Tensor

DType = np.dtype[Any]

_C_TYPES = {"bool": "uchar", "int32": "int", "int64": "long"}
_RESULTS = {ir.Kind.BOOL: np.dtype(bool), ir.Kind.INT: np.dtype(np.int64)}
# The compiler's advice is worded for searches.
_WORDING = {
    f", {ON_THE_HOST}": "",
    ", and watch the search through a callback": "",
    "make it a parameter and pass it as data": "pass it as an operand",
    " as data": "",
    "give the objective": "give the function",
    "an objective cannot": "the function cannot",
    ", not in an operator": "",
    "a candidate": "an element",
    "candidate": "element",
}


class Request(NamedTuple):
    """All that a translation depends on, besides the function and what that reads."""

    operands: tuple[DType, ...]
    real: DType
    wants_reals: bool  # for results of every kind
    has_rng: bool
    limits: Limits


class Node(NamedTuple):
    name: str
    source: str
    result: DType


@dataclass(frozen=True)
class Elementwise:
    """Functions that all take the operands, then `data`, then `tensors`.

    Attributes
    ----------
    fault : Node or None
        Gives 0, or one more than a place in `faults`. It is None if nothing can fail.
    is_keyed : bool
        They must all see the same draws, so they take a random uint64 first, and no stream.
    dtypes : list of dtype
        Of the arguments, without that key.
    """

    results: list[Node]
    is_tuple: bool
    fault: Node | None
    faults: list[ir.Cause]
    is_keyed: bool
    dtypes: list[DType]
    data: list[NDArray[Any]]
    tensors: list["Tensor"]
    reads: Reads


def _c_name(dtype: DType) -> str:
    return _C_TYPES.get(dtype.name, "cld_real")


def _result_kinds(body: list[ir.Stmt]) -> list[ir.Kind]:
    returns = [s.values for s in ir.walk(body) if isinstance(s, ir.Return)]
    return [max(value.kind for value in column) for column in zip(*returns, strict=True)]


def _translate(element: Element, request: Request) -> Elementwise:
    unit = Unit(request.limits, calls.invoke, storage.hold, takes_snapshots=False)
    body = element.lower(unit)
    kinds = _result_kinds(body) or [ir.Kind.REAL]
    drop_needless_checks(body)
    tidy(body)
    prepare_before_loops(body)
    buffers = buffers_of(body)
    for buffer in in_scratch(buffers)[-1:]:
        raise element.where.error(
            f"the arrays and lists in the function take over {PRIVATE_BYTES} bytes, the largest "
            f"({buffer.name or 'unnamed'}) with room for {buffer.size} items: shorten them, or "
            "lower max_length"
        )
    memory, faults, is_single = Memory(), list[ir.Cause](), request.real == np.float32
    function = ElementFunction(body, memory, faults, is_single)
    text = with_support([function.print("static inline int py_element(py_env *env)")])

    def held(dtype: DType) -> DType:
        return request.real if dtype.kind == "f" else dtype

    data = memory.data()
    tensors = {buffer: unit.tensors[buffer] for buffer in buffers if buffer in unit.tensors}
    tables = {name: held(pool.dtype) for name, pool in data.items()}
    tables |= {buffer.member: held(stored_as(buffer.type)) for buffer in tensors}
    inputs = {buffer.member: c_type(buffer.type) for buffer in element.operands}
    inputs |= {name: f"CLD_DATA {_c_name(dtype)} *" for name, dtype in tables.items()}
    results = [
        request.real if request.wants_reals else _RESULTS.get(kind, request.real) for kind in kinds
    ]
    is_keyed = request.has_rng and len(results) + bool(faults) > 1
    sources = Sources(
        text,
        inputs,
        list(map(_c_name, results)),
        is_single=is_single,
        is_random=request.has_rng,
        is_keyed=is_keyed,
        includes=includes([body]),
    )
    return Elementwise(
        results=[Node(*sources.of_result(at, _c_name(r)), r) for at, r in enumerate(results)],
        is_tuple=element.count is not None,
        fault=Node(*sources.of_fault(), np.dtype(np.int32)) if faults else None,
        faults=[
            c._replace(message=c.message.replace("this candidate", "this element")) for c in faults
        ],
        is_keyed=is_keyed,
        dtypes=[*(held(stored_as(buffer.type)) for buffer in element.operands), *tables.values()],
        data=list(data.values()),
        tensors=list(tensors.values()),
        reads=unit.reads,
    )


def _reword(error: CompileError) -> None:
    """Leave the place, and the lines that quote the user's source, as they are."""
    place = f"{error.filename}:{error.lineno}: "
    message, *quoted = str(error).removeprefix(place).split("\n")
    for old, new in _WORDING.items():
        message = message.replace(old, new)
    error.args = ("\n".join([place + message, *quoted]),)


def translate_element(function: Callable[..., Any], request: Request) -> Elementwise:
    element = Element(function, request.operands, request.has_rng)
    try:
        with deep_recursion(element.where):
            return _translate(element, request)
    except CompileError as error:
        _reword(error)
        raise

"""Takes an objective and its operators through the stages, into one program."""

import functools
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from cladist._compiler import ir, library  # noqa: F401
from cladist._compiler.emit.exact_sums import share_exact_sums
from cladist._compiler.emit.expressions import c_type
from cladist._compiler.emit.function import Function, goal_name
from cladist._compiler.emit.groups import wants_group
from cladist._compiler.emit.headers import includes
from cladist._compiler.emit.memory import Memory, buffers_of, fill_pool, stored_as
from cladist._compiler.emit.overflow import drop_needless_checks, magnitude_of
from cladist._compiler.emit.preparation import prepare_before_loops
from cladist._compiler.emit.tidy import tidy
from cladist._compiler.infer import calls, moves, storage
from cladist._compiler.infer.context import Unit
from cladist._compiler.infer.entry import Entry
from cladist._compiler.limits import Limits
from cladist._compiler.trail import Trail
from cladist._compiler.where import Where

_PARAMETERS = {
    "crossover": ("cld_child c", "cld_parent mother", "cld_parent father", "cld_env env"),
    "mutate": ("cld_child c", "cld_env env"),
    "repair": ("cld_child c", "cld_env env"),
}
# An expression of a thousand terms nests as deep, and each level takes several calls.
_EXTRA_DEPTH = 20_000
# Translating changes the limit on recursion and the filters of warnings, which threads share.
translating = threading.RLock()


class Translation(NamedTuple):
    """A program, and what running it takes.

    Attributes
    ----------
    data
        Arrays and tensors, by name.
    operators
        By role, the source that hands the search over to the operator in `source`.
    faults
        What each fault's code, from 1, means.
    constraints
        Each one's own scale, if it has one, by name and in the order of the weights.
    unused
        The variables and data that no function takes.
    call
        Calls the objective in plain Python, on a candidate. It is None if that would read tensors.
    """

    source: str
    scoring: str
    goals: list[str]
    data: dict[str, Any]
    scratch: dict[str, tuple[np.dtype[Any], int]]
    operators: dict[str, str]
    faults: list[ir.Cause]
    constraints: dict[str, float | None]
    is_noisy: bool
    unused: list[str]
    reads_tensors: bool
    call: Callable[[Any], Any] | None = None


# By name, each with the dtype that the source takes its integers to have.
Tensors = Mapping[str, tuple[Any, np.dtype[Any] | None]]


class Made(NamedTuple):
    """A translation that has no `data` or `call` yet, and what the data is made of."""

    bare: Translation
    pools: Mapping[str, list[ir.Buffer]]
    tensors: Tensors


@contextmanager
def deep_recursion(where: Where) -> Iterator[None]:
    with translating:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(usual + _EXTRA_DEPTH)
        try:
            yield
        except RecursionError:
            raise where.error("the function nests too deeply: use loops") from None
        finally:
            sys.setrecursionlimit(usual)


@functools.cache
def _support() -> dict[str, str]:
    text = resources.files("cladist._compiler.emit").joinpath("support.cl").read_text("utf-8")
    return {re.findall(r"py_\w+", part)[0]: part.strip() + "\n" for part in text.split("\n\n")[1:]}


def with_support(functions: list[str]) -> str:
    for name, definition in reversed(_support().items()):
        if any(f"{name}(" in function for function in functions):
            functions.insert(0, definition)
    return "\n".join(functions)


def _draws(body: list[ir.Stmt]) -> bool:
    return any(isinstance(s, ir.Assign) and s.target and not s.is_pure for s in ir.walk(body))


def _spread_on_gpu(body: list[ir.Stmt]) -> str:
    if wants_group(body):
        return "group"
    # A shared loop has random streams of its own, which would change the draws after it.
    return "either" if not _draws(body) and share_exact_sums(body) else "item"


def _tensors(unit: Unit, bodies: list[list[ir.Stmt]]) -> Tensors:
    return {
        b.member: (unit.tensors[b], stored_as(b.type) if b.type.kind is ir.Kind.INT else None)
        for body in bodies
        for b in buffers_of(body)
        if b in unit.tensors
    }


def _print_operator(function: Function, role: str) -> tuple[str, str]:
    """Return the function, and the source that hands over to it."""
    parameters = ", ".join(_PARAMETERS[role])
    arguments = ", ".join(parameter.split()[1] for parameter in _PARAMETERS[role])
    return (
        function.print(f"static void py_{role}({parameters})"),
        f"void {role}({parameters}) {{ py_{role}({arguments}); }}",
    )


def _print_delta(function: Function, move: moves.Move) -> tuple[str, str]:
    i, j = (f"{c_type(type)} {name}" for name, type in move.types.items())
    signature = f"cld_real py_delta(cld_candidate c, const py_places *{moves.HANDLE}, cld_env env)"
    return (
        f"typedef struct {{ {i}; {j}; }} py_places;\n\n{function.print(f'static {signature}')}",
        f"cld_real delta(cld_candidate c, {i}, {j}, cld_env env) "
        "{ const py_places move = {i, j}; return py_delta(c, &move, env); }",
    )


def _translate(entries: list[Entry], trail: Trail, limits: Limits, on_gpu: bool) -> Made:
    unit, memory = Unit(limits, calls.invoke, storage.hold, trail=trail), Memory()
    objective, *operators = entries
    roots = iter(trail.roots)
    passes = [entry.lower(unit, [next(roots) for _ in entry.roots]) for entry in entries]
    bodies = [last.code.body for last in passes]
    for body in bodies:
        for buffer in drop_needless_checks(body):
            trail.rely_on(buffer.origin, magnitude_of)
        tidy(body)
        prepare_before_loops(body)
    body, faults = bodies[0], list[ir.Cause]()

    scoring = _spread_on_gpu(body) if on_gpu else "item"
    main = Function(
        body,
        memory,
        faults,
        returns=True,
        by_group=scoring != "item",
        in_lanes=not on_gpu,
        speculates=on_gpu,
    )
    wide = "v" if main.lanes else ""
    functions = [main.print(f"cld_{wide}real objective(cld_{wide}candidate c, cld_env env)")]
    handovers = {}
    for entry, last in zip(operators, passes[1:], strict=True):
        function = Function(
            last.code.body, memory, faults, returns=bool(entry.move), by_group=False, in_lanes=False
        )
        text, handovers[entry.role] = (
            _print_delta(function, entry.move)
            if entry.move
            else _print_operator(function, entry.role)
        )
        functions.append(text)

    bare = Translation(
        source=includes(bodies) + with_support(functions),
        scoring="lanes" if main.lanes else scoring,
        goals=[goal_name(goal) for goal in range(1, objective.goals)],
        data={},
        scratch=memory.scratch,
        operators=handovers,
        faults=faults,
        constraints=dict(passes[0].constraints.values()),
        is_noisy=_draws(body),
        unused=[
            n
            for n in objective.parameters.unused
            if all(n not in e.parameters.names for e in operators)
        ],
        reads_tensors=bool(unit.tensors),
    )
    return Made(bare, memory.pools(), _tensors(unit, bodies))


def translate_entries(entries: list[Entry], trail: Trail, limits: Limits, on_gpu: bool) -> Made:
    with deep_recursion(entries[0].parameters.where):
        return _translate(entries, trail, limits, on_gpu)


def pools(parts: Mapping[str, Sequence[Any]], tensors: Tensors) -> dict[str, Any]:
    """Make a translation's data of the host's arrays and numbers, by pool, and of its tensors."""
    data: dict[str, Any] = {name: fill_pool(name, each) for name, each in parts.items()}
    for name, (tensor, dtype) in tensors.items():
        held = tensor if dtype is None else tensor.astype(dtype)
        data[name] = held if held.ndim else held[None]
    return data


def bind(
    bare: Translation, pooled: dict[str, Any], objective: Entry, data: Mapping[str, Any]
) -> Translation:
    """Give a translation the data and the function of one search."""

    def call(x: Any) -> Any:
        leading, named = ([], x) if isinstance(x, dict) else ([x], {})
        args, keywords = objective.parameters.arrange(leading, {"rng": None, **named, **data})
        return objective.function(*args, **keywords)

    return bare._replace(data=pooled, call=None if bare.reads_tensors else call)

"""The three kinds of objective, each made into a `cld_objective`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cladist._arguments import numeric, whole
from cladist._devices import DeviceChoice, context_of, find_device
from cladist._errors import ArgumentError, EvaluationError
from cladist._native import (
    Floats,
    Handle,
    c_string,
    check,
    create,
    create_tensor,
    doubles,
    dtype_code,
    ffi,
    lib,
)
from cladist._space import Space, SpaceLike
from cladist._tensors import has_tensor, is_tensor

_SCORINGS = {
    "item": lib.CLD_BY_ITEM,
    "group": lib.CLD_BY_GROUP,
    "lanes": lib.CLD_BY_LANES,
    "either": lib.CLD_BY_EITHER,
}
_DIRECTIONS = {"min": lib.CLD_MINIMIZE, "max": lib.CLD_MAXIMIZE}


@dataclass(frozen=True)
class CObjective:
    """An objective in OpenCL C.

    Variables are members of `c`, and data of `env`, under their own names. Floating-point data
    becomes `cld_real`, and Python's integers `long`. A listed value that C cannot hold, such as a
    string, is its position among the distinct values. Tensors among the data stay on the device.

    Parameters
    ----------
    source : str
        Defines ``cld_real objective(cld_candidate c, cld_env env)``.
    scoring : {"item", "group", "lanes", "either"}
        How the source spreads its work.
    scratch : dict, optional
        Working arrays of each candidate, as ``{name: (dtype, length)}``.
    goals : sequence of str
        Goals after the returned one, which the source assigns to ``env->name``.

    Examples
    --------
    >>> source = "cld_real objective(cld_candidate c, cld_env env) { return c->n * env->price; }"
    >>> cd.maximize(cd.CObjective(source), {"n": cd.Int(0, 4)}, {"price": 2.5}).fun
    10.0
    """

    source: str
    _: KW_ONLY
    scoring: str = "item"
    scratch: Mapping[str, tuple[DTypeLike, int]] | None = None
    goals: Sequence[str] = ()


def _dtype_code(dtype: DTypeLike | None) -> int:
    if dtype is None:
        return int(lib.CLD_DEFAULT_FLOAT)
    try:
        return dtype_code(np.dtype(dtype))
    except (TypeError, AttributeError):
        raise ArgumentError(f"a device has no dtype {dtype!r}") from None


class Problem:
    """What stays the same when a search's data changes."""

    def __init__(
        self,
        space: SpaceLike,
        exact_names: bool,
        device: DeviceChoice,
        dtype: DTypeLike | None,
        directions: str | Sequence[str],
        process: int = 0,
    ) -> None:
        self.space = Space(space, exact_names)
        self._directions = directions
        is_several = isinstance(directions, Collection) and not isinstance(directions, str)
        for direction in directions if is_several else [directions]:
            if direction not in _DIRECTIONS:
                raise ArgumentError(f"a direction is 'min' or 'max', not {direction!r}")
        self.dtype = _dtype_code(dtype)
        self.device = find_device(device, process)

    @property
    def context(self) -> Handle:
        """It may still be opening while the objective is translated."""
        return context_of(self.device)

    def directions(self, goals: int) -> tuple[str, ...]:
        if isinstance(self._directions, str):
            return (self._directions,) * goals
        if len(self._directions) != goals:
            raise ArgumentError(f"there are {len(self._directions)} directions, but {goals} goals")
        return tuple(self._directions)

    def create(self, *how: Any, goals: Sequence[str] = (), by: str = "create") -> Handle:
        handle = create("objective", self.context, self.space.handle, self.dtype, *how, by=by)
        directions = self.directions(1 + len(goals))
        check(lib.cld_objective_set_direction(handle, _DIRECTIONS[directions[0]]))
        for goal, direction in zip(goals, directions[1:], strict=True):
            check(lib.cld_objective_add_goal(handle, c_string(goal), _DIRECTIONS[direction]))
        return handle


class Objective:
    """A `cld_objective`, with what Python knows about it besides."""

    handle: Handle
    goals = 1
    source = ""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.operators: dict[str, str] = {}
        self.scales: dict[str, float] = {}  # of its constraints, by name

    def identify(self, search: Handle, note: str = "") -> None:
        """Give a search what its checkpoints need to know, if the library cannot see that.

        `note` is that of a file which is about to be restored.
        """

    def explain(self, error: EvaluationError, code: int, row: Floats) -> EvaluationError:
        """Return the error to raise for a fault in device code."""
        error.candidate = self.problem.space.decode(row)
        return error

    def violations(self, violation: float, score: Callable[[], Floats]) -> dict[str, float]:
        """Split a candidate's violation by constraint. `score()[0]` computes it anew."""
        return {}

    def evaluate(self, rows: Floats, seed: int) -> tuple[Floats, Floats]:
        values, violations = np.empty((len(rows), self.goals)), np.empty(len(rows))
        try:
            check(
                lib.cld_objective_evaluate(
                    *map(doubles, (values, violations)), self.handle, doubles(rows), len(rows), seed
                )
            )
        except EvaluationError as error:
            code, index = ffi.new("int *"), ffi.new("int64_t *")
            check(lib.cld_objective_get_fault(code, index, self.handle))
            raise self.explain(error, code[0], rows[index[0]]) from None
        return values, violations

    def fault_of(self, search: Handle) -> tuple[int, Floats] | None:
        """Return the code and the candidate of the search's fault in device code."""
        code, row = ffi.new("int *"), np.empty(self.problem.space.dimension)
        is_found = lib.cld_search_get_fault(code, doubles(row), search) == lib.CLD_OK
        return (code[0], row) if is_found else None


class SourceObjective(Objective):
    def __init__(self, problem: Problem, objective: CObjective, data: Mapping[str, Any]) -> None:
        super().__init__(problem)
        if not isinstance(objective.source, str):
            raise ArgumentError(f"a CObjective takes source text, not {objective.source!r}")
        if objective.scoring not in _SCORINGS:
            raise ArgumentError(f"scoring is one of {list(_SCORINGS)}, not {objective.scoring!r}")
        self.source = objective.source
        self.goals = 1 + len(objective.goals)
        self.handle = problem.create(c_string(objective.source), goals=objective.goals)
        is_single = lib.cld_objective_dtype(self.handle) == lib.CLD_FLOAT32
        self._real = np.dtype(np.float32 if is_single else np.float64)
        check(lib.cld_objective_set_scoring(self.handle, _SCORINGS[objective.scoring]))
        for name, (dtype, length) in (objective.scratch or {}).items():
            shape = _dtype_code(dtype), whole(length, f"the length of {name!r}")
            check(lib.cld_objective_add_scratch(self.handle, c_string(name), *shape))
        for name, value in data.items():
            self.set_data(name, value)

    def set_data(self, name: str, value: Any) -> None:
        check(lib.cld_objective_set_data(self.handle, c_string(name), self._tensor(name, value)))

    def _tensor(self, name: str, value: Any) -> Handle:
        """Floats are converted here, since the library would take a few through the host."""
        if is_tensor(value):
            if value.device != self.problem.device:
                raise ArgumentError(
                    f"a tensor among the data lies on {value.device.name}, and the objective on "
                    f"{self.problem.device.name}: pass device=tensor.device"
                )
            return value.astype(self._real if value.dtype.kind == "f" else value.dtype)._handle
        if isinstance(value, list | tuple) and has_tensor(value):
            raise ArgumentError(f"the data {name!r} is a list of tensors: stack them into one")
        array = numeric(value, f"the data {name!r}")
        if array.dtype.kind == "f" and array.dtype != self._real:
            with np.errstate(over="ignore"):
                array = array.astype(self._real)
        return create_tensor(self.problem.context, array)


class HostObjective(Objective):
    """Hands each `cld_candidates` to `score`, which fills in scores or returns False."""

    def __init__(
        self, problem: Problem, goals: int, score: Callable[[Handle, Floats, Floats], bool]
    ) -> None:
        super().__init__(problem)
        self.goals = goals

        def call(values: Any, violations: Any, candidates: Any, count: int, user: Any) -> int:
            def view(pointer: Any, *shape: int) -> Floats:
                return np.frombuffer(ffi.buffer(pointer, 8 * int(np.prod(shape)))).reshape(shape)

            return not score(candidates, view(values, count, goals), view(violations, count))

        self._callback = ffi.callback("cld_batch_function", call, error=1)
        names = [f"goal_{goal}" for goal in range(1, min(goals, lib.CLD_MAX_GOALS + 1))]
        self.handle = problem.create(self._callback, ffi.NULL, goals=names, by="create_batch")

"""Scoring the caller's own candidates."""

import importlib
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from numpy.typing import DTypeLike

from cladist._arguments import whole
from cladist._compiler import MAX_LENGTH, MAX_TURNS, Limits
from cladist._devices import DeviceChoice, open_early
from cladist._errors import ArgumentError
from cladist._native import Floats, lib, text
from cladist._objective import CObjective, Objective, Problem, SourceObjective
from cladist._python_objective import PythonObjective
from cladist._space import SpaceLike

ObjectiveLike = Callable[..., Any] | CObjective


def pose(
    objective: ObjectiveLike | None,
    space: SpaceLike,
    device: DeviceChoice,
    dtype: DTypeLike | None,
    directions: str | Sequence[str],
    process: int = 0,
) -> Problem:
    if not (objective is None or isinstance(objective, CObjective) or callable(objective)):
        raise ArgumentError(
            f"the objective is a Python function or cd.CObjective(source), not {objective!r:.80}"
        )
    if callable(objective):
        open_early(device, process)
        importlib.import_module("cladist._compiler.cache")
    return Problem(space, isinstance(objective, CObjective), device, dtype, directions, process)


def named_data(data: Mapping[str, Any] | None) -> dict[str, Any]:
    if data is None:
        return {}
    if not isinstance(data, Mapping) or not all(isinstance(name, str) for name in data):
        raise ArgumentError(f"data is a dict by name, not {data!r:.80}")
    return dict(data)


class Compiled:
    """An objective on a device, as `compile` returns it.

    Attributes
    ----------
    source : str
        Its OpenCL C.
    device, dtype : str
        Where, and in which precision, it computes.

    Examples
    --------
    >>> floor_half = cd.compile(lambda n: n // 2, {"n": cd.Int(-9, 9)})
    >>> "objective(" in floor_half.source
    True
    """

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._lock = threading.Lock()
        self.source = objective.source
        self.device = objective.problem.device.name
        self.dtype = text(lib.cld_dtype_name(lib.cld_objective_dtype(objective.handle)))

    def __call__(self, candidates: Any, *, seed: int = 0) -> Floats:
        """Score candidates on the device.

        Parameters
        ----------
        candidates : dict of array_like, or array_like
            For each variable its values, with one row a candidate. If the space is a list of
            bounds, one two-dimensional array. They must lie within the space.
        seed : int
            Fixes the draws of `rng`.

        Returns
        -------
        ndarray
            One value a candidate, or a row of them if the objective returns a tuple.

        Examples
        --------
        >>> floor_half = cd.compile(lambda n: n // 2, {"n": cd.Int(-9, 9)})
        >>> floor_half({"n": range(4)})
        array([0., 0., 1., 1.])
        """
        return self.evaluate(candidates, seed=seed)[0]

    def evaluate(self, candidates: Any, *, seed: int = 0) -> tuple[Floats, Floats]:
        """Score candidates as a call does, and also return their violations.

        Parameters
        ----------
        candidates, seed
            As for a call.

        Returns
        -------
        values : ndarray
        violations : ndarray
            The sum for each candidate. A constraint is scaled only if it gives its own `scale`.

        Examples
        --------
        >>> floor_half = cd.compile(lambda n: n // 2, {"n": cd.Int(-9, 9)})
        >>> floor_half.evaluate({"n": [4, 7]})
        (array([2., 3.]), array([0., 0.]))
        """
        rows = self._objective.problem.space.encode_batch(candidates)
        with self._lock:
            values, violations = self._objective.evaluate(rows, whole(seed, "seed") % 2**64)
        return values[:, 0] if self._objective.goals == 1 else values, violations


def compile(
    objective: ObjectiveLike,
    space: SpaceLike,
    data: Mapping[str, Any] | None = None,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceChoice = None,
    max_turns: int = MAX_TURNS,
    max_length: int = MAX_LENGTH,
) -> Compiled:
    """Translate an objective for a device, to read its C or to score candidates of your own.

    Its data, globals and closure are read now.

    Parameters
    ----------
    objective, space, data, dtype, device, max_turns, max_length
        As for `minimize`.

    Returns
    -------
    Compiled

    Raises
    ------
    CompileError
        If the function uses something that a device cannot run.

    Examples
    --------
    >>> floor_half = cd.compile(lambda n: n // 2, {"n": cd.Int(-9, 9)})
    >>> floor_half({"n": [-3, 3]})
    array([-2.,  1.])
    """
    limits = Limits.checked(max_turns, max_length)
    problem = pose(objective, space, device, dtype, "min")
    if isinstance(objective, CObjective):
        return Compiled(SourceObjective(problem, objective, named_data(data)))
    return Compiled(PythonObjective(problem, objective, named_data(data), {}, limits))

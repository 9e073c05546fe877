"""A search that the caller drives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from cladist._algorithms.base import Algorithm
from cladist._arguments import PathLike, file_path, suggestion, whole
from cladist._asking import Asking
from cladist._blueprint import Blueprint
from cladist._compiled import ObjectiveLike, named_data, pose
from cladist._compiler import MAX_LENGTH, MAX_TURNS, Limits
from cladist._crosscheck import disagreement
from cladist._devices import DeviceChoice
from cladist._driver import Attendance, check_step, unpack
from cladist._errors import ArgumentError, EvaluationError, MismatchWarning, StateError
from cladist._exchange import Exchange
from cladist._findings import Findings
from cladist._job import Job, migration_settings
from cladist._leg import Leg
from cladist._native import Floats, check, doubles, ffi, lib, sized
from cladist._objective import Objective
from cladist._population import Population, add_immigrants, read_emigrants, read_population
from cladist._python_objective import PythonObjective
from cladist._result import Result
from cladist._space import SpaceLike
from cladist._warnings import warn

_SCALE_SAMPLE = 128  # the random candidates from which constraints get their scales
# After these a search has its new objective.
_TAKEN = lib.CLD_OK, lib.CLD_ERROR_FAULT, lib.CLD_ERROR_ALL_NAN, lib.CLD_ERROR_WRITE


class Search(Asking):
    """A search to step, watch, change or score by hand.

    Parameters
    ----------
    objective : callable, CObjective or None
        With None, score the candidates yourself through `ask` and `tell`.
    directions : {"min", "max"}, or one for each goal
    goals : int, optional
        With no objective, how many values a candidate has. By default one for each direction.
    space, data, algorithm, seed, population, dtype, device, init, max_generations, \
max_evaluations, max_time, target, patience, callback, callback_every, progress, max_turns, \
max_length, noisy, samples, max_draws, report, log, checkpoint, checkpoint_every, comm, \
migration_every, migrants, topology, asynchronous
        As for `minimize`. Limits count from the start of the search.

    Examples
    --------
    >>> search = cd.Search(lambda n, goal: abs(n - goal), {"n": cd.Int(0, 9)}, {"goal": 3}, seed=1)
    >>> search.step(5).x
    {'n': 3}
    >>> search.set_data(goal=8)
    >>> search.run().x
    {'n': 8}

    With an objective that only the host can compute:

    >>> search = cd.Search(None, {"n": cd.Int(0, 99)}, seed=1, max_generations=10)
    >>> while not search.done:
    ...     batch = search.ask()
    ...     search.tell([abs(int(str(n)[::-1]) - 42) for n in batch["n"]])
    >>> search.result().x
    {'n': 24}
    """

    def __init__(
        self,
        objective: ObjectiveLike | None,
        space: SpaceLike,
        data: Mapping[str, Any] | None = None,
        *,
        directions: str | Sequence[str] = "min",
        algorithm: str | Algorithm = "auto",
        seed: int | None = None,
        population: int | None = None,
        dtype: DTypeLike | None = None,
        device: DeviceChoice = None,
        init: Any = None,
        max_generations: int | None = None,
        max_evaluations: int | None = None,
        max_time: float | None = None,
        target: float | None = None,
        patience: int | None = None,
        callback: Callable[[Result], object] | None = None,
        callback_every: int = 1,
        progress: bool | None = None,
        max_turns: int = MAX_TURNS,
        max_length: int = MAX_LENGTH,
        goals: int | None = None,
        noisy: bool | None = None,
        samples: int | None = None,
        max_draws: int | None = None,
        report: PathLike | None = None,
        log: PathLike | None = None,
        checkpoint: PathLike | None = None,
        checkpoint_every: float | None = None,
        comm: Any = None,
        migration_every: int | None = None,
        migrants: int | None = None,
        topology: str | None = None,
        asynchronous: bool = False,
    ) -> None:
        job = Job(comm)
        with job.together():
            algorithm_name, chosen = unpack(algorithm)
            self._data = named_data(data)
            bounds = Limits.checked(max_turns, max_length)
            operators = {name: value for name, value in chosen.items() if callable(value)}
            settings = {name: value for name, value in chosen.items() if not callable(value)}
            if not isinstance(noisy, bool | None):
                raise ArgumentError(f"noisy is True, False or None, not {noisy!r}")
            self._problem = pose(objective, space, device, dtype, directions, job.place)
            usual_goals = 1 if isinstance(directions, str) else len(directions)
            self._exchange = Exchange(self._problem.space)
            self._blueprint = Blueprint(
                problem=self._problem,
                function=objective,
                goals=usual_goals if goals is None else whole(goals, "goals"),
                exchange=self._exchange,
                noisy=noisy,
                limits=bounds,
                algorithm=algorithm_name,
                settings=settings | {"seed": seed, "samples": samples, "max_draws": max_draws},
                operators=operators,
            )
            self._objective = self._blueprint.objective(self._data)
            if goals is not None and self._objective.goals != goals:
                raise ArgumentError(
                    f"goals is {goals}, but the objective has {self._objective.goals}"
                )
            if objective is None and job.ranks > 1:
                raise ArgumentError(
                    "ask() and tell() cannot be spread over a comm: give each rank a search of its "
                    "own, and carry take_emigrants() to give_immigrants()"
                )
            handle = self._blueprint.search(self._objective)
            if init is not None:
                rows = self._problem.space.encode(init)
                check(lib.cld_search_set_start(handle, doubles(rows), len(rows)))
        self._is_scaled = False
        self._findings = Findings(handle, self._blueprint)
        limits = {
            "population": population,
            "max_generations": max_generations,
            "max_evaluations": max_evaluations,
            "max_time": max_time,
            "target": target,
            "patience": patience,
            "checkpoint_every": checkpoint_every,
            **migration_settings(migration_every, migrants, topology, asynchronous),
        }
        attendance = Attendance(callback, callback_every, progress, report, log, checkpoint)
        name = self._problem.device.name
        super().__init__(handle, name, limits, attendance, job, objective, self._problem.space)
        if isinstance(self._objective, PythonObjective):
            for name in self._objective.translation.unused:
                warn(f"{name!r} has no effect: the objective has no such parameter", UserWarning)

    def _fit_scales(self, objective: Objective, known: Mapping[str, float]) -> None:
        if isinstance(objective, PythonObjective):
            seed = lib.cld_search_seed(self._handle)
            with self._job.together():
                objective.fit_scales(
                    known, lambda: self._blueprint.sample(objective, _SCALE_SAMPLE, seed)
                )
            objective.use_scales(self._job.from_first(objective.scales))

    def _identify(self) -> None:
        self._objective.identify(self._handle)

    def _pose_again(self, objective: Objective) -> int:
        if self._is_known_abroad:
            objective.identify(self._handle)
        return int(lib.cld_search_set_objective(self._handle, objective.handle))

    @contextmanager
    def _restoring(self, path: bytes) -> Iterator[None]:
        """The saved scores hold only under the saved scales of the constraints."""
        objective, note = self._objective, ""
        if isinstance(objective, PythonObjective):
            note = self._checkpoint.read_note(path)
            scales = objective.scales_in(note)
            if scales and scales != objective.scales:
                if self._has_started:
                    raise StateError(
                        "this search has started, and weighs its constraints otherwise than the "
                        "saved one: restore the file into a new Search"
                    )
                self._is_scaled = False
                objective.use_scales(scales)
                check(self._pose_again(objective))
        try:
            objective.identify(self._handle, note)
            yield
        finally:
            self._identify()
        self._is_scaled |= lib.cld_search_history_length(self._handle) > 0
        self._findings = Findings(self._handle, self._blueprint)

    def _prepare(self) -> None:
        if not self._is_scaled and isinstance(self._objective, PythonObjective):
            if self._objective.has_open_scales:
                self._fit_scales(self._objective, {})
                check(self._pose_again(self._objective))
            self._is_scaled = True

    def _explain(self, error: EvaluationError) -> EvaluationError:
        fault, summary = self._objective.fault_of(self._handle), sized("cld_result")
        lib.cld_search_get_result(summary, self._handle)
        if summary.reason == lib.CLD_STOP_FAULT:  # It is on all ranks.
            fault = self._job.first_of(fault)
        return error if fault is None else self._objective.explain(error, *fault)

    def _verify(self, result: Result) -> None:
        objective = self._objective
        if not isinstance(objective, PythonObjective) or objective.translation.is_noisy:
            return
        if (call := objective.translation.call) is None:
            return
        x, fun = result.x, result.fun
        if result.directions:
            space = self._problem.space
            x = space.decode(space.encode_batch(x)[len(fun) // 2])
            fun = fun[len(fun) // 2].tolist()
        with suppress(KeyboardInterrupt):
            if message := disagreement(call, x, fun, result):
                warn(message, MismatchWarning)

    def _violations(self, row: Floats, violation: float) -> dict[str, float]:
        return self._findings.violations(self._objective, row, violation)

    def _best(self, summary: Any) -> dict[str, Any]:
        return self._findings.best(self._objective, summary, self._is_driven)

    @property
    def population(self) -> Population:
        """A copy of the latest generation, as the named tuple ``(x, fun, violation)``.

        Examples
        --------
        >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, population=32, seed=1)
        >>> _ = search.step(5)
        >>> search.population.x.shape
        (32, 3)
        """
        with self._held():
            return read_population(self._handle, self._objective, self._job.rank)

    @property
    def tensor_population(self) -> Population:
        """The `population` as tensors, which are copied without leaving the device.

        Reals have the search's `dtype`. A listed value that is no number, such as a string, is its
        position among the distinct values.

        Examples
        --------
        >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, population=32, seed=1)
        >>> best = search.step(5).fun
        >>> x, fun, violation = search.tensor_population
        >>> x.shape, float(fun.min()) == best
        ((32, 3), True)
        """
        from cladist.array._tensor import wrap

        space, scores = self._problem.space, ffi.new("cld_tensor *[2]")
        with self._held():
            held = space.fetch_tensors(lib.cld_search_get_variable, self._handle)
            check(lib.cld_search_get_scores(scores, scores + 1, self._handle))
        values, violations = map(wrap, scores)
        return Population(space.decode_tensors(held), values, violations)

    def set_data(self, data: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        """Change some of the data, read globals afresh, and score the population again.

        From then on the best is the best under the new data. Counters, the history and the scales
        of constraints carry over. New values of the same shapes compile nothing, unless integers
        grow so large that they could overflow.

        Parameters
        ----------
        data : dict, optional
        **named
            New values by name, in either form.

        Examples
        --------
        >>> def gap(n, goal):
        ...     return abs(n - goal)
        >>> search = cd.Search(gap, {"n": cd.Int(0, 9)}, {"goal": 3}, seed=1)
        >>> _ = search.step(5)
        >>> search.set_data(goal=6)
        >>> search.run().x
        {'n': 6}
        """
        changes = named_data(data) | named
        for name in changes.keys() - self._data.keys():
            raise ArgumentError(f"the search has no data {name!r}{suggestion(name, self._data)}")
        objective = self._blueprint.objective(self._data | changes)

        def work(leg: Leg) -> None:
            old = self._objective
            if isinstance(old, PythonObjective) and self._is_scaled:
                self._fit_scales(objective, old.scales)
            status = self._pose_again(objective)
            if status in _TAKEN:
                self._objective, self._data = objective, self._data | changes
                self._findings.forget_violations()
            try:
                check_step(status)
            finally:
                if self._is_known_abroad:
                    self._identify()

        if self._blueprint.function is not None:
            self._drive(work)

    def save(self, path: PathLike) -> None:
        """Write the whole state of the search to a file, in one step.

        Parameters
        ----------
        path : path

        Raises
        ------
        WriteError
            The file is then as it was.

        Examples
        --------
        >>> import tempfile
        >>> first, second = (cd.Search(lambda x: x @ x, [(-1, 1)] * 3) for _ in range(2))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = first.step(10)
        ...     first.save(f"{folder}/search.cld")
        ...     second.restore(f"{folder}/search.cld")
        >>> first.step(10).fun == second.step(10).fun
        True
        """
        with self._held():
            self._identify()
            check(lib.cld_search_save(self._handle, file_path(path, "a checkpoint") or b""))

    def restore(self, path: PathLike) -> None:
        """Take the state in a file, and go on from there along the saved search's path.

        The limits stay this search's own. The seed, the population and the algorithm's settings
        become the file's.

        Parameters
        ----------
        path : path
            From `save` or `checkpoint`, on any device and any number of ranks.

        Raises
        ------
        ArgumentError
            If the file is damaged, from a newer release or of another problem, or contradicts a
            setting. The search is then as it was.

        Examples
        --------
        >>> import tempfile
        >>> first, second = (cd.Search(lambda x: x @ x, [(-1, 1)] * 3) for _ in range(2))
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = first.step(10)
        ...     first.save(f"{folder}/search.cld")
        ...     second.restore(f"{folder}/search.cld")
        >>> second.result().nit
        10
        """
        with self._held_to_change():
            self._restore(file_path(path, "a checkpoint") or b"", lib.cld_search_restore)
            self._exchange.drop()
            self._watch.open_log()

    def take_emigrants(self, count: int = 4) -> Population:
        """Copy some of the best candidates, for another search of the same problem.

        Parameters
        ----------
        count : int
            At most so many, each with another value. With several goals they span the front.

        Returns
        -------
        Population
            The named tuple ``(x, fun, violation)``, which can be pickled.

        Examples
        --------
        >>> old, young = (cd.Search(lambda x: x @ x, [(-1, 1)] * 3, seed=s) for s in (1, 2))
        >>> best, _ = old.step(20).fun, young.step(0)
        >>> young.give_immigrants(old.take_emigrants())
        >>> young.result().fun == best
        True
        """
        with self._held():
            return read_emigrants(self._handle, self._objective, count)

    def give_immigrants(self, migrants: tuple[Any, ArrayLike, ArrayLike]) -> None:
        """Let candidates from another search replace worse ones. They are not scored again.

        Parameters
        ----------
        migrants : (x, fun, violation)
            As `take_emigrants` returns them.

        Examples
        --------
        >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, seed=1)
        >>> _ = search.step(0)
        >>> search.give_immigrants(([[0, 0, 0]], [0], [0]))
        >>> search.result().x
        array([0., 0., 0.])
        """
        with self._held():
            if self._is_waiting:
                raise StateError("a batch waits for its scores: call tell() first")
            add_immigrants(self._handle, self._objective, migrants)
            self._findings.forget_front()

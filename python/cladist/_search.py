"""A search that the caller drives."""

import numbers
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist import _progress
from cladist._algorithms.base import Algorithm
from cladist._arguments import suggestion, whole
from cladist._compiled import ObjectiveLike, named_data, pose
from cladist._crosscheck import disagreement
from cladist._devices import DeviceChoice
from cladist._exchange import Exchange
from cladist._history import History
from cladist._leg import Leg, Watcher
from cladist._native import Floats, Handle, c_string, check, create, doubles, ffi, lib, sized, text
from cladist._objective import CObjective, HostObjective, Objective, SourceObjective
from cladist._python_objective import PythonObjective
from cladist._result import Result
from cladist._space import SpaceLike
from cladist._warnings import warn
from cladist.compiler import MAX_LENGTH, MAX_TURNS, Limits
from cladist.errors import ArgumentError, EvaluationError, MismatchWarning, StateError

_SCALE_SAMPLE = 128  # the random candidates from which constraints get their scales


class Population(NamedTuple):
    """A generation. Each array has one row a candidate.

    Attributes
    ----------
    x : dict of ndarray, or ndarray
    fun, violation : ndarray
    """

    x: Any
    fun: Floats
    violation: Floats


def _apply(search: Handle, name: str, value: object) -> None:
    head = search, c_string(name)
    if isinstance(value, str):
        check(lib.cld_search_set_text(*head, c_string(value)))
    elif not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise ArgumentError(f"{name} cannot be {value!r}")
    elif isinstance(value, numbers.Integral) or (abs(value) < 2**53 and value % 1 == 0):  # type: ignore[operator]
        check(lib.cld_search_set_int(*head, whole(value, name)))
    else:
        check(lib.cld_search_set_real(*head, float(value)))


class Search:
    """A search to step, watch, change or score by hand.

    Parameters
    ----------
    objective : callable, CObjective or None
        With None, score the candidates yourself through `ask` and `tell`.
    directions : {"min", "max"}, or one for each goal
    goals : int
        With no objective, how many values a candidate has.
    space, data, algorithm, seed, population, dtype, device, init, max_generations, \
max_evaluations, max_time, target, patience, callback, callback_every, progress, max_turns, \
max_length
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
        goals: int = 1,
    ) -> None:
        if not isinstance(algorithm, str | Algorithm):
            raise ArgumentError(
                f"the algorithm is a name or one like cd.GA(...), not {algorithm!r}"
            )
        if callback is not None and not callable(callback):
            raise ArgumentError(f"the callback must be a function, not {callback!r}")
        self._function = objective
        self._data = named_data(data)
        self._limits = Limits.checked(max_turns, max_length)
        self._goals = whole(goals, "goals")
        self._callback = callback
        self._callback_every = whole(callback_every, "callback_every") if callback else 0
        self._progress = progress
        self._budgets = {
            "generations": max_generations,
            "evaluations": max_evaluations,
            "seconds": max_time,
        }
        self._algorithm = algorithm if isinstance(algorithm, str) else algorithm.name
        settings = {} if isinstance(algorithm, str) else algorithm._settings()
        self._operators = {name: value for name, value in settings.items() if callable(value)}
        self._settings = {name: value for name, value in settings.items() if not callable(value)}
        self._settings["seed"] = secrets.randbits(32) if seed is None else seed
        self._problem = pose(objective, space, device, dtype, directions)

        self._exchange = Exchange()
        self._lock = threading.RLock()
        self._leg: Leg | None = None
        self._is_driven = False
        self._has_started = False
        self._objective = self._build(self._data)
        self._handle = self._create(
            self._objective,
            population=population,
            max_generations=max_generations,
            max_evaluations=max_evaluations,
            max_time=max_time,
            target=target,
            patience=patience,
        )
        self._history = History(self._handle)
        if isinstance(self._objective, PythonObjective):
            for name in self._objective.translation.unused:
                warn(f"{name!r} has no effect: the objective has no such parameter", UserWarning)
        self._is_scaled = False
        self._latest_violations: tuple[bytes, dict[str, float]] = b"", {}
        if init is not None:
            rows = self._problem.space.encode(init)
            check(lib.cld_search_set_start(self._handle, doubles(rows), len(rows)))

    def _build(self, data: dict[str, Any]) -> Objective:
        function = self._function
        if callable(function):
            return PythonObjective(self._problem, function, data, self._operators, self._limits)
        if self._operators:
            raise ArgumentError("operators in Python need an objective in Python: give C source")
        if isinstance(function, CObjective):
            return SourceObjective(self._problem, function, data)
        if data:
            raise ArgumentError("there is no objective to read the data")
        return HostObjective(self._problem, self._goals, self._exchange.score)

    def _create(self, objective: Objective, **more: object) -> Handle:
        search = create("search", objective.handle, c_string(self._algorithm))
        for name, value in (self._settings | objective.operators | more).items():
            if value is not None:
                _apply(search, name, value)
        return search

    def _sample(self, objective: Objective, count: int, start: Floats | None = None) -> Floats:
        """Return the violations of a small search's start, so that no other program is compiled."""
        if start is not None and "repair" in self._settings | self._operators:
            return objective.evaluate(start[None], 0)[1]  # A repair could move the candidate.
        fewer = {"elites": 0} if "elites" in self._settings else {}
        search = self._create(objective, population=count, islands=1, **fewer)
        if start is not None:
            check(lib.cld_search_set_start(search, doubles(start), 1))
        with suppress(EvaluationError):  # The search itself meets it, and explains it.
            check(lib.cld_search_step(search, 0))
        violations = np.empty(count)
        check(lib.cld_search_get_population(ffi.NULL, ffi.NULL, doubles(violations), search))
        return violations

    def _fit_scales(self, objective: Objective, known: Mapping[str, float]) -> None:
        if isinstance(objective, PythonObjective):
            objective.fit_scales(known, lambda: self._sample(objective, _SCALE_SAMPLE))

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Keep out other threads, and wait for a call that Ctrl-C left behind."""
        with self._lock:
            if self._leg is not None and not self._is_driven:
                self._leg.wait()
                self._leg = None
            yield

    def _summary(self) -> Any:
        summary = sized("cld_result")
        check(lib.cld_search_get_result(summary, self._handle))
        return summary

    def _start(self) -> bool:
        """Score the starting population if that is still to do. Return whether to go on."""
        if self._has_started:
            return True
        if not self._is_scaled and isinstance(self._objective, PythonObjective):
            self._fit_scales(self._objective, {})
            check(lib.cld_search_set_objective(self._handle, self._objective.handle))
            self._is_scaled = True
        status = lib.cld_search_step(self._handle, 0)
        # A later generation may yet find a value.
        check(lib.CLD_OK if status == lib.CLD_ERROR_ALL_NAN else status)
        self._has_started = True
        return bool(self._summary().reason != lib.CLD_STOP_CALLBACK)

    def _drive(self, work: Callable[[Leg], None], watcher: Watcher | None = None) -> None:
        with self._held():
            if self._is_driven:
                raise StateError("a callback can read its search, but not drive or change it")
            self._is_driven = True
            self._leg = Leg(self._handle, work, watcher, self._callback_every)
            try:
                self._leg.run(lambda: self._has_started)
            except EvaluationError as error:
                raise self._objective.explain_search(error, self._handle) from None
            finally:
                self._is_driven = False

    def _advance(self, call: Callable[[], int], bar: _progress.Bar | None = None) -> None:
        if self._function is None:
            raise StateError("a search with no objective moves by ask() and tell()")

        def work(leg: Leg) -> None:
            if self._start():
                if leg.is_interrupted:  # The start may have used up the request.
                    lib.cld_search_interrupt(self._handle)
                check(call())
                # A Ctrl-C that came as the last call ended is still pending.
                if self._summary().reason == lib.CLD_STOP_INTERRUPTED and not leg.is_interrupted:
                    check(call())

        def watch(summary: Any) -> bool:
            if bar is not None:
                bar.show(summary)
            return self._callback is not None and bool(self._callback(self.result()))

        self._drive(work, watch if bar or self._callback else None)

    def step(self, n: int = 1) -> Result:
        """Breed `n` more generations, or fewer if a limit is met.

        The first call also scores the starting population, and ``step(0)`` does only that. Ctrl-C
        raises KeyboardInterrupt here, and `result` still has the best.

        Returns
        -------
        Result
        """
        count = whole(n, "n")
        self._advance(lambda: lib.cld_search_step(self._handle, count))
        return self.result()

    def run(self) -> Result:
        """Search until a limit is met, the callback says stop, or Ctrl-C is pressed.

        Returns
        -------
        Result

        Warns
        -----
        MismatchWarning
            If a plain call of the objective at the best candidate gives another value.
        """
        shows = _progress.is_watched() if self._progress is None else self._progress
        bar = _progress.Bar(self._budgets) if shows else None
        try:
            self._advance(lambda: lib.cld_search_run(self._handle), bar)
        except KeyboardInterrupt:
            if not self._has_started:
                raise
            return self.result()
        finally:
            if bar is not None:
                bar.close()
        result = self.result()
        if (
            isinstance(self._objective, PythonObjective)
            and not self._objective.translation.is_noisy
        ):
            with suppress(KeyboardInterrupt):
                if message := disagreement(self._objective.translation.call, result):
                    warn(message, MismatchWarning)
        return result

    def result(self) -> Result:
        """Return the best candidate so far, and the search's counters and history.

        Returns
        -------
        Result

        Raises
        ------
        StateError
            If nothing has been scored yet.
        """
        with self._held():
            summary = self._summary()
            row = np.empty(self._problem.space.dimension)
            has_best = lib.cld_search_get_best(doubles(row), self._handle) == lib.CLD_OK
            if has_best and row.tobytes() != self._latest_violations[0]:
                violations = self._objective.violations(
                    summary.violation, lambda: self._sample(self._objective, 2, row)
                )
                self._latest_violations = row.tobytes(), violations
            is_asking = self._exchange.asked is not None
            return Result(
                x=self._problem.space.decode(row) if has_best else None,
                fun=summary.value,
                feasible=summary.feasible,
                violation=summary.violation,
                violations=dict(self._latest_violations[1]),
                nfev=summary.evaluations,
                nit=summary.generations,
                nan_count=summary.nan_count,
                reason="running" if is_asking else text(lib.cld_reason_name(summary.reason)),
                seed=summary.seed,
                algorithm=text(summary.algorithm),
                device=self._problem.device.name,
                dtype=text(lib.cld_dtype_name(summary.dtype)),
                population=summary.population,
                seconds=summary.seconds,
                history=self._history.current(),
            )

    @property
    def done(self) -> bool:
        """Whether a limit or the callback has stopped the search."""
        with self._held():
            going = lib.CLD_RUNNING, lib.CLD_STOP_INTERRUPTED
            is_asking = self._exchange.asked is not None
            return self._has_started and not is_asking and self._summary().reason not in going

    @property
    def population(self) -> Population:
        """A copy of the latest generation, as the named tuple ``(x, fun, violation)``."""
        with self._held():
            count = self._summary().population
            rows = np.empty((count, self._problem.space.dimension))
            scores = np.empty(count), np.empty(count)
            check(lib.cld_search_get_population(*map(doubles, (rows, *scores)), self._handle))
            return Population(self._problem.space.decode_batch(rows), *scores)

    def set_data(self, data: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        """Change some of the data, read globals afresh, and score the population again.

        From then on the best is the best under the new data. Counters, the history and the scales
        of constraints carry over. New values of the same shapes compile nothing.

        Parameters
        ----------
        data : dict, optional
        **named
            New values by name, in either form.
        """
        changes = named_data(data) | named
        for name in changes.keys() - self._data.keys():
            raise ArgumentError(f"the search has no data {name!r}{suggestion(name, self._data)}")
        objective = self._build(self._data | changes)

        def work(leg: Leg) -> None:
            old = self._objective
            if isinstance(old, PythonObjective) and self._is_scaled:
                self._fit_scales(objective, old.scales)
            status = lib.cld_search_set_objective(self._handle, objective.handle)
            if status in (lib.CLD_OK, lib.CLD_ERROR_FAULT, lib.CLD_ERROR_ALL_NAN):
                self._objective, self._data = objective, self._data | changes
                self._latest_violations = b"", {}
            check(status)

        if self._function is not None:
            self._drive(work)

    def _exchange_once(self) -> None:
        if self._function is not None:
            raise StateError("ask() and tell() serve a search whose objective is None")

        def work(leg: Leg) -> None:
            status = lib.cld_search_step(self._handle, int(self._has_started))
            if self._exchange.asked is None or status != lib.CLD_ERROR_FAULT:
                check(lib.CLD_OK if status == lib.CLD_ERROR_ALL_NAN else status)
                self._has_started = True

        callback = self._callback
        self._drive(work, (lambda _: bool(callback(self.result()))) if callback else None)

    def ask(self) -> Any:
        """Return the next batch of candidates to score. Until `tell`, it is the same batch.

        Returns
        -------
        dict of ndarray, or ndarray
            Shaped like `Result.x`, with a leading axis over the candidates.

        Raises
        ------
        StateError
            If the search is `done`.
        """
        with self._held():
            while self._exchange.asked is None:
                if self.done and self._function is None:
                    raise StateError(f"the search has stopped: {self.result().reason}")
                self._exchange_once()
            return self._problem.space.decode_batch(self._exchange.asked)

    def tell(self, values: ArrayLike, violations: ArrayLike | None = None) -> None:
        """Give the scores of the batch that `ask` returned.

        Parameters
        ----------
        values : array_like
            One a candidate. NaN ranks last.
        violations : array_like, optional
            One a candidate, or a row with one for each constraint. Those above 0 add up.
        """
        with self._held():
            self._exchange.accept(values, violations, self._goals)
            self._exchange_once()

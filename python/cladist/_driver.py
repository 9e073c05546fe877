"""Drives a `cld_search`, whatever it searches: limits, callback, progress bar and Ctrl-C."""

import math
import numbers
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cladist import _progress
from cladist._algorithms.base import Algorithm
from cladist._arguments import PathLike, file_path, whole
from cladist._checkpoint import Checkpoint
from cladist._errors import ArgumentError, EvaluationError, StateError
from cladist._history import History
from cladist._job import Job
from cladist._leg import Leg, Watcher
from cladist._native import Floats, Handle, c_string, check, lib, sized, text
from cladist._result import Result
from cladist._space import Space
from cladist._tensors import is_tracing
from cladist._watch import Watch


def unpack(algorithm: str | Algorithm) -> tuple[str, dict[str, Any]]:
    """Return an algorithm's name and the settings that it was given."""
    if isinstance(algorithm, Algorithm):
        return algorithm.name, algorithm._settings()
    if not isinstance(algorithm, str):
        raise ArgumentError(f"the algorithm is a name or one like cd.GA(...), not {algorithm!r}")
    return algorithm, {}


def apply_settings(search: Handle, settings: Mapping[str, object]) -> None:
    """Pass on those that are not None."""
    for name, value in settings.items():
        if value is not None:
            _apply(search, name, value)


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


@dataclass(frozen=True)
class Attendance:
    """The options that watch and keep a search, as `minimize` describes them."""

    callback: Callable[[Result], object] | None
    callback_every: int
    progress: bool | None
    report: PathLike | None
    log: PathLike | None
    checkpoint: PathLike | None


def check_step(status: int) -> None:
    """A checkpoint that fails must not cost the result, so that is only warned of."""
    check(lib.CLD_OK if status == lib.CLD_ERROR_WRITE else status)


class Driver:
    """A subclass makes the handle, and says in `_best` what it has found."""

    def __init__(
        self,
        handle: Handle,
        device: str,
        settings: Mapping[str, Any],
        attendance: Attendance,
        job: Job,
        problem: object,
        space: Space | None = None,
    ) -> None:
        callback = attendance.callback
        with job.together():
            if callback is not None and not callable(callback):
                raise ArgumentError(f"the callback must be a function, not {callback!r}")
            apply_settings(handle, settings)
            path = file_path(attendance.checkpoint, "checkpoint")
        self._checkpoint = Checkpoint(handle, job, path)
        self._handle = handle
        self._job = job
        self._device = device
        self._callback = callback
        self._callback_every = whole(attendance.callback_every, "callback_every") if callback else 0
        self._progress = attendance.progress if job.rank == 0 else False
        self._budgets = {
            "generations": settings.get("max_generations"),
            "evaluations": settings.get("max_evaluations"),
            "seconds": settings.get("max_time"),
        }
        self._history = History(handle)
        self._lock = threading.RLock()
        self._leg: Leg | None = None
        self._is_driven = False
        self._has_started = False

        if self._is_known_abroad:
            self._identify()
        job.join(handle)
        if self._checkpoint.path is not None:
            self._restore(self._checkpoint.path, lib.cld_search_set_checkpoint)
        with job.together():
            files = (attendance.report, attendance.log) if job.rank == 0 else ()
            others = [attendance.checkpoint]
            self._watch = Watch(handle, *files, problem=problem, space=space, others=others)
        self._watch.end_with(self)

    @property
    def _is_known_abroad(self) -> bool:
        """Whether a file or another rank follows the search, and so needs its identity."""
        return self._checkpoint.path is not None or self._job.ranks > 1

    def _identify(self) -> None:
        """Tell the library what stands for the problem, unless it knows that itself."""

    @contextmanager
    def _restoring(self, path: bytes) -> Iterator[None]:
        """Surround the restore of a file, if that exists."""
        yield

    def _restore(self, path: bytes, call: Callable[[Handle, bytes], int]) -> None:
        with self._restoring(path):
            check(call(self._handle, path))
        self._history = History(self._handle)
        self._has_started = lib.cld_search_history_length(self._handle) > 0
        if self._has_started and self._job.ranks == 1:
            lib.cld_search_step(self._handle, 0)  # It finds out whether the search is `done`.

    def _best(self, summary: Any) -> dict[str, Any]:
        """Return `x`, and any other fields of the result that the summary does not settle."""
        raise NotImplementedError

    def _violations(self, row: Floats, violation: float) -> dict[str, float]:
        """Split a candidate's violation by constraint."""
        return {}

    def _prepare(self) -> None:
        """Do what must come before the first scoring, where Ctrl-C can leave it behind."""

    def _explain(self, error: EvaluationError) -> EvaluationError:
        return error

    def _verify(self, result: Result) -> None:
        """Check the result of a run that was not interrupted."""

    @property
    def _is_waiting(self) -> bool:
        """Whether a generation is under way, whatever the handle says."""
        return False

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Keep out other threads, and wait for a call that Ctrl-C left behind."""
        with self._lock:
            if self._leg is not None and not self._is_driven:
                self._leg.wait()
                self._leg = None
            yield

    @contextmanager
    def _held_to_change(self) -> Iterator[None]:
        with self._held():
            if self._is_driven:
                raise StateError("a callback can read its search, but not drive or change it")
            yield

    def _summary(self) -> Any:
        summary = sized("cld_result")
        check(lib.cld_search_get_result(summary, self._handle))
        return summary

    def _start(self) -> bool:
        """Score the starting population if that is still to do. Return whether to go on."""
        if self._has_started:
            return True
        self._prepare()
        status = lib.cld_search_step(self._handle, 0)
        # A later generation may yet find a value.
        check_step(lib.CLD_OK if status == lib.CLD_ERROR_ALL_NAN else status)
        self._has_started = True
        return bool(self._summary().reason != lib.CLD_STOP_CALLBACK)

    def _drive(
        self,
        work: Callable[[Leg], None],
        watcher: Watcher | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> None:
        if is_tracing():  # The search's thread would wait for the trace to end.
            raise StateError(
                "a search cannot be driven inside a jit function, which runs only once"
            )
        with self._held_to_change():
            watcher = self._checkpoint.before(self._watch.before(watcher, self._violations))
            leg = Leg(self._handle, work, watcher, self._callback_every)
            with (
                self._checkpoint.guarding(),
                self._watch.following(leg, self._violations, lambda: self.done),
            ):
                self._leg, self._is_driven = leg, True
                try:
                    # A rank that is left behind would call MPI while Python shuts down.
                    leg.run(lambda: self._has_started or self._job.ranks > 1, meanwhile)
                except EvaluationError as error:
                    raise self._explain(error) from None
                finally:
                    self._is_driven = False

    def _advance(self, call: Callable[[], int], bar: _progress.Bar | None = None) -> None:
        def work(leg: Leg) -> None:
            if self._start():
                if leg.is_interrupted:  # The start may have used up the request.
                    lib.cld_search_interrupt(self._handle)
                check_step(call())
                # A Ctrl-C that came as the last call ended is still pending. In a job it may have
                # come to another rank.
                is_stale = not leg.is_interrupted and self._job.ranks == 1
                if self._summary().reason == lib.CLD_STOP_INTERRUPTED and is_stale:
                    check_step(call())

        def watch(summary: Any) -> bool:
            if bar is not None:
                bar.show(summary)
            return self._callback is not None and bool(self._callback(self.result()))

        self._drive(work, watch if bar or self._callback else None, bar.appear if bar else None)

    def step(self, n: int = 1) -> Result:
        """Breed `n` more generations, or fewer if a limit is met.

        The first call also scores the starting population, and ``step(0)`` does only that. Ctrl-C
        raises KeyboardInterrupt here, and `result` still has the best.

        Parameters
        ----------
        n : int

        Returns
        -------
        Result

        Examples
        --------
        >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, seed=1)
        >>> search.step(5).nit, search.step(5).nit
        (5, 10)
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

        Examples
        --------
        >>> cd.Search(lambda x: x @ x, [(-1, 1)] * 3, seed=1, target=1e-6).run().reason
        'target'
        """
        shows = _progress.is_watched() if self._progress is None else self._progress
        bar = _progress.Bar(self._budgets, self._progress is not None) if shows else None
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
        self._verify(result)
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

        Examples
        --------
        >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, seed=1)
        >>> _ = search.step(5)
        >>> search.result().reason
        'running'
        """
        with self._held():
            summary = self._summary()
            reason = text(lib.cld_reason_name(summary.reason))
            fields = {
                "fun": summary.value,
                "feasible": summary.feasible,
                "violation": summary.violation,
                "violations": {},
                "nfev": summary.evaluations,
                "nit": summary.generations,
                "nan_count": summary.nan_count,
                "reason": "running" if self._is_waiting else reason,
                "seed": summary.seed,
                "algorithm": text(summary.algorithm),
                "device": self._device,
                "dtype": text(lib.cld_dtype_name(summary.dtype)),
                "population": summary.population,
                "islands": summary.islands,
                "stderr": None if math.isnan(summary.standard_error) else summary.standard_error,
                "seconds": summary.seconds,
                "history": self._history.current(),
                "ranks": self._job.describe(self._handle),
            }
            return Result(**fields | self._best(summary))

    @property
    def done(self) -> bool:
        """Whether a limit or the callback has stopped the search.

        Examples
        --------
        >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, seed=1, max_generations=8)
        >>> while not search.done:
        ...     print(search.step(5).nit)
        5
        8
        """
        with self._held():
            going = lib.CLD_RUNNING, lib.CLD_STOP_INTERRUPTED
            return (
                self._has_started and not self._is_waiting and self._summary().reason not in going
            )

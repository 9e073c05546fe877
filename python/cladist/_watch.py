"""Keeps a search's HTML report and CSV log up to date. The library writes both."""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import numpy as np

from cladist._arguments import PathLike, file_path
from cladist._errors import ArgumentError, Error
from cladist._leg import Leg, Watcher
from cladist._native import Floats, Handle, check, create, doubles, ffi, lib, sized
from cladist._objective import CObjective
from cladist._space import Space
from cladist._warnings import warn

# Splits a candidate's violation by constraint.
Violations = Callable[[Floats, float], Mapping[str, float]]

_MOST_ELEMENTS = 64

# For each file, the finaliser of the latest search that wrote it.
_last_words: dict[bytes, "weakref.finalize[[], Any]"] = {}


def _title(problem: object) -> str:
    if isinstance(problem, str | os.PathLike):
        return os.path.basename(os.fsdecode(problem))
    name = str(getattr(problem, "__name__", ""))
    return "" if name == "<lambda>" else name


def _c_text(text: str) -> Any:
    return ffi.new("char[]", text.replace("\0", "\ufffd").encode("utf-8", "replace"))


def _c_texts(texts: Iterable[str]) -> list[Any]:
    return [_c_text(text) for text in texts]


def _show(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, float | np.floating) else str(value)


def _show_all(values: Any) -> str:
    elements = values.ravel() if isinstance(values, np.ndarray) else values
    shown = ", ".join(map(_show, elements[:_MOST_ELEMENTS]))
    return shown + (f", … ({len(elements):,} in all)" if len(elements) > _MOST_ELEMENTS else "")


class Watch:
    """The report and the log of one search, of which it may have either or none.

    Make it after a checkpoint is restored, and in a job give paths only on rank 0. The `problem`, a
    function or a file, gives the title. `others` are more files that neither may replace.
    """

    def __init__(
        self,
        search: Handle,
        report: PathLike | None = None,
        log: PathLike | None = None,
        *,
        problem: object = None,
        space: Space | None = None,
        others: Iterable[object] = (),
    ) -> None:
        paths = {"report": file_path(report, "report"), "log": file_path(log, "log")}
        self._paths = {kind: path for kind, path in paths.items() if path is not None}
        files = [os.fsencode(f) for f in (problem, *others) if isinstance(f, str | os.PathLike)]
        for kind, path in self._paths.items():
            if os.path.realpath(path) in map(os.path.realpath, files):
                raise ArgumentError(f"the {kind} needs a file of its own, not {os.fsdecode(path)}")
            files.append(path)
        self._search, self._space = search, space
        self._report = self._log = ffi.NULL
        self._failing: set[str] = set()
        self._is_open = False  # whether the files still lack their ending
        self._is_busy = False  # whether another thread may be driving the search
        if "report" in self._paths:
            self._report = create("report", self._paths["report"])
            check(lib.cld_report_set_title(self._report, _c_text(_title(problem))))
            if not isinstance(problem, CObjective):  # The library's names would be generated ones.
                goals = _c_texts(f"goal {n + 1}" if n else "" for n in range(lib.CLD_MAX_GOALS))
                check(lib.cld_report_set_goals(self._report, len(goals), goals))
        self.open_log()

    def open_log(self) -> None:
        """Make the log go on from where the search now is, as after a restore."""
        if "log" in self._paths:
            self._log = create("log", self._paths["log"], self._search)

    def end_with(self, owner: object) -> None:
        """Finish the files when their owner is dropped, or the program ends, in mid-search."""
        if not self._paths:
            return
        last_word = weakref.finalize(owner, self._abandon)
        for path in self._paths.values():
            if earlier := _last_words.get(path):
                earlier.detach()  # It could run late, and replace this search's files.
            _last_words[path] = last_word

    def _abandon(self) -> None:
        if self._is_open and not self._is_busy:
            self._failing |= self._paths.keys()  # Nobody is left to warn.
            summary = sized("cld_result")
            lib.cld_search_get_result(summary, self._search)
            # A batch that waits for its scores has left the search at a fault.
            if summary.reason == lib.CLD_STOP_FAULT and summary.ranks <= 1:
                lib.cld_search_step(self._search, 0)
            self._finish(lambda row, violation: {})

    @contextmanager
    def _warning(self, kind: str) -> Iterator[None]:
        """Warn of a file's first failure, and ignore the rest."""
        try:
            yield
        except Error as error:
            if kind not in self._failing:
                self._failing.add(kind)
                warn(f"the {kind} is out of date: {error}", RuntimeWarning)

    def _describe(self, violations: Violations) -> None:
        space, summary = self._space, sized("cld_result")
        row = np.empty(space.dimension if space else 0)
        if space is None or lib.cld_search_get_best(doubles(row), self._search) != lib.CLD_OK:
            return
        best = {"x": space.decode(row)} if space.is_vector else space.decode(row)
        genes = list(islice(space.genes, lib.CLD_MAX_REPORT_ROWS))
        names = _c_texts(gene.name for gene in genes)
        values = _c_texts((_show_all if g.shape else _show)(best[g.name]) for g in genes)
        check(lib.cld_report_set_best(self._report, len(space.genes), names, values))

        check(lib.cld_search_get_result(summary, self._search))
        amounts: Mapping[str, float] = {}
        with suppress(Error):  # The page then gives only their sum.
            amounts = violations(row, summary.violation)
        names = _c_texts(amounts)
        check(lib.cld_report_set_violations(self._report, len(names), names, [*amounts.values()]))

    def _update(self, violations: Violations) -> None:
        self._is_open = True
        with self._warning("log"):
            check(lib.cld_log_update(self._log, self._search))
        if lib.cld_report_is_due(self._report):
            with self._warning("report"):
                self._describe(violations)
                check(lib.cld_report_update(self._report, self._search))

    def _finish(self, violations: Violations, error: BaseException | None = None) -> None:
        self._is_open = False
        with self._warning("log"):
            check(lib.cld_log_finish(self._log, self._search))
        if self._report:
            failure = f"{type(error).__name__}: {error}" if isinstance(error, Exception) else None
            with self._warning("report"):
                self._describe(violations)
                text = ffi.NULL if failure is None else _c_text(failure)
                check(lib.cld_report_finish(self._report, self._search, text))

    def before(self, watcher: Watcher | None, violations: Violations) -> Watcher | None:
        """Return a watcher that updates the files, and then asks the given one."""

        def watch(summary: Any) -> bool:
            self._update(violations)
            return watcher is not None and watcher(summary)

        return watch if self._paths else watcher

    @contextmanager
    def following(
        self, leg: Leg, violations: Violations, is_done: Callable[[], bool]
    ) -> Iterator[None]:
        """Surround a leg's run, and finish the files if the search ends with it."""
        if not self._paths:
            yield
            return
        if not lib.cld_search_history_length(self._search):
            self._update(violations)
        self._is_busy = True
        try:
            yield
        except BaseException as error:
            if leg.is_over:
                self._finish(violations, error)
            elif not lib.cld_search_history_length(self._search):  # Ctrl-C left it compiling.
                lib.cld_report_finish(self._report, ffi.NULL, ffi.NULL)
            raise
        finally:
            self._is_busy = not leg.is_over
        if is_done():
            self._finish(violations)

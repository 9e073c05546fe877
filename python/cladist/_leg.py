"""Runs a search's long calls on a thread, so that the caller's thread can answer Ctrl-C."""

import functools
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cladist import _workers
from cladist._native import Handle, check, ffi, lib

# A signal that lands on one of the OpenCL driver's threads does not wake a waiting thread.
_POLL_SECONDS = 0.05
# How long Ctrl-C waits for a search that is compiling or scoring its start, and so has no best.
_GRACE_SECONDS = 0.5

Watcher = Callable[[Any], bool]


def _end(over: threading.Event, shown: "queue.SimpleQueue[Any]") -> None:
    over.set()
    shown.put(None)


class Leg:
    """One call that steps or runs a search.

    The watcher gets a `cld_result` on the caller's thread, as a GUI needs, while the search waits.
    It stops the search by returning True.
    """

    def __init__(
        self,
        search: Handle,
        call: Callable[["Leg"], None],
        watcher: Watcher | None = None,
        every: int = 0,
    ) -> None:
        self._search = search
        self._call = call
        self._watcher = watcher
        self._every = every
        self._shown: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._over = threading.Event()
        self._error: BaseException | None = None
        self.is_interrupted = False

    def _show(self, search: Handle, result: Any, user: Any) -> bool:
        if self.is_interrupted:
            return False
        self._shown.put(result)
        return self._answers.get()

    def _work(self) -> None:
        try:
            show = ffi.callback("cld_callback", self._show) if self._watcher else ffi.NULL
            check(lib.cld_search_set_callback(self._search, show, self._every, ffi.NULL))
            self._call(self)
        except BaseException as error:
            self._error = error
        finally:
            lib.cld_search_set_callback(self._search, ffi.NULL, 0, ffi.NULL)

    def _serve(self, meanwhile: Callable[[], None] | None) -> None:
        while not self._over.is_set():
            shown = None
            with suppress(queue.Empty):
                shown = self._shown.get(timeout=_POLL_SECONDS)
            if shown is not None and self._watcher is not None:
                self._answers.put(self._watcher(shown))
            elif meanwhile is not None and not self._over.is_set():
                meanwhile()

    @property
    def is_over(self) -> bool:
        return self._over.is_set()

    def wait(self, while_: Callable[[], bool] = lambda: True) -> None:
        while not self._over.wait(_POLL_SECONDS) and while_():
            pass

    def run(
        self, has_best: Callable[[], bool], meanwhile: Callable[[], None] | None = None
    ) -> None:
        """Make the call. After Ctrl-C with nothing to keep, it is left to end by itself.

        `meanwhile` is called now and then while there is nothing to watch.
        """
        _workers.start(self._work, functools.partial(_end, self._over, self._shown))
        try:
            self._serve(meanwhile)
        except KeyboardInterrupt:
            self.is_interrupted = True
            lib.cld_search_interrupt(self._search)
            self._answers.put(False)
            deadline = time.monotonic() + _GRACE_SECONDS
            self.wait(lambda: has_best() or time.monotonic() < deadline)
            raise
        except BaseException:
            self._answers.put(True)
            self.wait()
            raise
        if self._error is not None:
            raise self._error

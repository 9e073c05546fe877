"""Threads that stay for a while after a task, since starting one costs more than a small search."""

import os
import queue
import threading
from collections.abc import Callable

_IDLE_SECONDS = 1.0

Task = Callable[[], None]


class _Workers:
    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[tuple[Task, Task]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._idle = 0  # the threads that wait, less the tasks that wait

    def start(self, work: Task, report: Task) -> None:
        with self._lock:
            self._idle -= 1
            self._tasks.put((work, report))
            if self._idle < 0:
                self._idle += 1
                threading.Thread(target=self._serve, name="cladist", daemon=True).start()

    def _serve(self) -> None:
        while True:
            try:
                work, report = self._tasks.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                with self._lock:
                    if self._idle > 0:
                        self._idle -= 1
                        return
                continue
            work()
            del work
            with self._lock:
                self._idle += 1
            report()


_workers = _Workers()
os.register_at_fork(after_in_child=_workers.__init__)  # type: ignore[misc]


def start(work: Task, report: Task) -> None:
    """Call both on a thread, which by the second holds nothing of the first. Neither may raise."""
    _workers.start(work, report)

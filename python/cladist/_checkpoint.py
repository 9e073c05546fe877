"""What Python adds to the library's checkpoints: SIGTERM, and warnings."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cladist._job import Job
from cladist._leg import Watcher
from cladist._native import Handle, ffi, lib, sized, text
from cladist._warnings import warn

_NOTE_ROOM = 1 << 20


class Checkpoint:
    """Of one search, which has none if rank 0's `path` is None."""

    def __init__(self, search: Handle, job: Job, path: bytes | None) -> None:
        self.path = job.from_first(path)
        self._search, self._job = search, job
        self._is_failing = False

    def read_note(self, path: bytes) -> str:
        """Return any file's note, or "". If something is wrong, restoring it will say what."""
        note, length = ffi.new("char[]", _NOTE_ROOM), ffi.new("size_t *")
        if self._job.rank == 0:
            lib.cld_checkpoint_read_note(note, _NOTE_ROOM, length, path)
        return self._job.from_first(text(note) if length[0] < _NOTE_ROOM else "")

    def _heed(self, summary: Any) -> None:
        was_failing, self._is_failing = self._is_failing, bool(summary.save_error)
        if self._is_failing and not was_failing and self._job.rank == 0:
            warn(f"the checkpoint is out of date: {text(summary.save_error)}", RuntimeWarning)

    def before(self, watcher: Watcher | None) -> Watcher | None:
        """Return a watcher that warns when saves begin to fail, and then asks the given one."""

        def watch(summary: Any) -> bool:
            self._heed(summary)
            return watcher is not None and watcher(summary)

        return watcher if self.path is None else watch

    @contextmanager
    def _outliving_sigterm(self) -> Iterator[None]:
        """Treat it as Ctrl-C, which saves, and then die of it. A program's own handler stays."""
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
            yield
            return
        has_come = False

        def interrupt(number: int, frame: object) -> None:
            nonlocal has_come
            if not has_come:
                has_come = True
                raise KeyboardInterrupt

        try:
            signal.signal(signal.SIGTERM, interrupt)
            yield
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            if has_come:
                signal.raise_signal(signal.SIGTERM)

    @contextmanager
    def guarding(self) -> Iterator[None]:
        """Surround a step or a run."""
        if self.path is None:
            yield
            return
        with self._outliving_sigterm():
            try:
                yield
            finally:
                summary = sized("cld_result")
                if lib.cld_search_get_result(summary, self._search) == lib.CLD_OK:
                    self._heed(summary)

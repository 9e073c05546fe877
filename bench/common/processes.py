"""Peers run in processes of their own, so that a crash or a hang costs only its own figure."""

import fcntl
import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from common.report import attempt

LOCK = "CLADIST_BENCH_LOCK"


def add_options(parser: Any) -> None:
    parser.add_argument("--jobs", type=int, default=1, help="peers' processes at a time")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for each")


class Pool:
    """Up to `jobs` processes import and compile at once. They take turns to be timed."""

    def __init__(self, jobs: int, timeout: float) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._timeout = timeout
        self._folder = tempfile.TemporaryDirectory()
        self._environment = os.environ | {
            LOCK: f"{self._folder.name}/lock",
            "PYTHONPATH": os.pathsep.join(sys.path),
            "TORCHINDUCTOR_CACHE_DIR": self._folder.name,
            "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        }
        if jobs > 1:  # Else each would start a compiler on every core.
            self._environment["TORCHINDUCTOR_COMPILE_THREADS"] = "1"

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._folder.cleanup()

    def submit(self, generator: str, *arguments: Any) -> Future[list[Any]]:
        """Collect what "module.function" yields, followed by None if its process fails."""
        return self._threads.submit(self._run, generator, arguments)

    def _run(self, generator: str, arguments: tuple[Any, ...]) -> list[Any]:
        with tempfile.NamedTemporaryFile("r") as results:
            job = [generator, json.dumps(arguments), results.name]
            command = [sys.executable, "-m", "common.processes", *job]
            run = partial(subprocess.check_call, env=self._environment, stdout=sys.stderr)
            status = attempt(generator, partial(run, command, timeout=self._timeout))
            return [*map(json.loads, results), *([] if status == 0 else [None])]


@contextmanager
def turn(shared: bool = False) -> Iterator[None]:
    """Wait until no other process of the pool is in a turn, unless both are shared."""
    with Path(os.environ[LOCK]).open("a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


def main() -> None:
    generator, arguments, results = sys.argv[1:]
    module, _, name = generator.rpartition(".")
    with Path(results).open("w") as file:
        for value in getattr(importlib.import_module(module), name)(*json.loads(arguments)):
            print(json.dumps(value), file=file, flush=True)


if __name__ == "__main__":
    main()

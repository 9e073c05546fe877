"""Clocks and medians."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

Function = Callable[..., Any]
BATCH_SECONDS = 0.05


class Timed(NamedTuple):
    result: Any
    wall: float
    cpu: float  # of all the process's threads


def timed(function: Function, *arguments: Any) -> Timed:
    wall, cpu = time.perf_counter(), time.process_time()
    result = function(*arguments)
    return Timed(result, time.perf_counter() - wall, time.process_time() - cpu)


def median_seconds(function: Function, timings: int = 5) -> float:
    """Leave out a first call, which may compile."""
    function()
    return statistics.median(timed(function).wall for _ in range(timings))


def seconds_a_call(call: Function, wait: Function = id, timings: int = 5) -> float:
    """Time a short, warm call in batches. `wait` gets the last result of each."""

    def batch(calls: int) -> None:
        for _ in range(calls):
            result = call()
        wait(result)

    calls = math.ceil(BATCH_SECONDS / timed(batch, 1).wall)
    return statistics.median(timed(batch, calls).wall for _ in range(timings)) / calls

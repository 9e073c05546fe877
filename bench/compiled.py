"""Time objectives in Python: against C, with prange, from a cold start, and under Ctrl-C."""

import argparse
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np

import cladist as cd
from common.reals import decay_error, rastrigin_numpy
from common.report import find_device, header, introduce, row

VARIABLES = 32
BOUNDS = [(-5.12, 5.12)] * VARIABLES
ROWS = 1_000_000
FIT_SPACE = {"height": cd.Real(0, 5), "rate": cd.Real(0, 5), "base": cd.Real(-1, 1)}

RASTRIGIN_IN_C = cd.CObjective(f"""
cld_real objective(cld_candidate c, cld_env env) {{
    cld_real total = 10 * {VARIABLES};
    for (int i = 0; i < {VARIABLES}; i++)
        total += c->x[i] * c->x[i] - 10 * cos(6.283185307179586 * c->x[i]);
    return total;
}}""")

FIRST_PROGRAM = """
import numpy as np
import cladist as cd
def rastrigin(x):
    return 10 * len(x) + np.sum(x**2 - 10 * np.cos(2 * np.pi * x))
print(cd.minimize(rastrigin, [(-5.12, 5.12)] * 32, max_generations=100).fun, flush=True)
"""


def rastrigin_loop(x: Any) -> Any:
    total = 10 * len(x)
    for i in range(len(x)):
        total += x[i] ** 2 - 10 * math.cos(2 * math.pi * x[i])
    return total


def rastrigin_with_globals(x: Any) -> Any:
    return sum(10 + x[i] ** 2 - 10 * math.cos(2 * math.pi * x[i]) for i in range(VARIABLES))


def fit_prange(height: float, rate: float, base: float, t: Any, y: Any) -> Any:
    error = 0
    for i in cd.prange(len(t)):
        error += (height * math.exp(-rate * t[i]) + base - y[i]) ** 2
    return error


def fit_numpy(height: float, rate: float, base: float, t: Any, y: Any) -> Any:
    return np.sum((height * np.exp(-rate * t) + base - y) ** 2)


def fit_data() -> dict[str, Any]:
    t = np.linspace(0, 3, ROWS)
    return {"t": t, "y": 2 * np.exp(-1.3 * t) + np.random.default_rng(1).normal(0, 0.1, ROWS)}


def seconds_a_generation(searches: list[cd.Search], generations: int, rounds: int) -> list[float]:
    """Take turns, so that a busy machine slows all alike. All must start from the same best."""
    starts = [search.step(0).fun for search in searches]
    if not np.allclose(starts, starts[0], rtol=1e-4):
        raise SystemExit(f"the objectives disagree: {starts}")
    times: list[list[float]] = [[] for _ in searches]
    for _ in range(rounds):
        for search, own in zip(searches, times, strict=True):
            before = search.result().seconds
            own.append((search.step(generations).seconds - before) / generations)
    return [statistics.median(own) for own in times]


def against_c(population: int, generations: int) -> None:
    objectives: list[Any] = [
        RASTRIGIN_IN_C,
        rastrigin_loop,
        rastrigin_numpy,
        rastrigin_with_globals,
    ]
    print(f"\nRastrigin, {population} x {VARIABLES}: a generation, and its ratio to C")
    header("dtype", "C, µs", "Loop", "NumPy", "Generator over range(GLOBAL)")
    for dtype in "float32", "float64":
        searches = [
            cd.Search(each, BOUNDS, algorithm="ga", seed=1, population=population, dtype=dtype)
            for each in objectives
        ]
        in_c, *others = seconds_a_generation(searches, generations, rounds=9)
        row(dtype, f"{in_c * 1e6:.1f}", *(f"{seconds / in_c:.2f}" for seconds in others))


def shared_loops(rounds: int) -> None:
    data = fit_data()
    searches = [
        cd.Search(each, FIT_SPACE, data, algorithm="ga", seed=1, population=256)
        for each in (decay_error, fit_prange, fit_numpy)
    ]
    times = seconds_a_generation(searches, 1, rounds)
    header(f"A generation of 256 fits to {ROWS:,} rows", "ms", "Speed-up")
    for name, seconds in zip(("range", "prange", "np.sum"), times, strict=True):
        row(f"`{name}`", f"{seconds * 1e3:.2f}", f"{times[0] / seconds:.1f}")


def cold_start(**settings: str) -> list[float]:
    """Each run has empty caches of kernels. Python's bytecode is as the installation left it."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "first.py")
        program.write_text(FIRST_PROGRAM)
        for run in range(5):
            caches = {
                name: f"{folder}/{name}{run}" for name in ("CUDA_CACHE_PATH", "POCL_CACHE_DIR")
            }
            command, environment = [sys.executable, str(program)], os.environ | caches | settings
            began = time.perf_counter()
            with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
                assert process.stdout is not None
                float(process.stdout.readline())
                times.append(time.perf_counter() - began)
    return times


def interruption() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    searches = {
        "Rastrigin": cd.Search(rastrigin_numpy, BOUNDS, max_time=60, progress=False),
        "the fit": cd.Search(fit_prange, FIT_SPACE, fit_data(), max_time=600, progress=False),
    }
    header("Ctrl-C to the result", "Longest of 5, s")
    for name, search in searches.items():
        search.step(0)
        delays = []
        for wait in 0.5, 0.61, 0.72, 0.83, 0.94:
            began = time.perf_counter()
            threading.Timer(wait, os.kill, [os.getpid(), signal.SIGINT]).start()
            if search.run().reason != "interrupted":
                raise SystemExit("the search was not interrupted")
            delays.append(time.perf_counter() - began - wait)
        row(name, f"{max(delays):.3f}")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    # Before this process opens the device, which would keep its driver warm.
    starts = {
        "empty caches": cold_start(),
        "NVIDIA's cache turned off": cold_start(CUDA_CACHE_DISABLE="1"),
    }
    device = find_device()
    on_gpu = device.is_gpu
    introduce("Objectives in Python", device)
    header("Process start to first result", "Median, s", "Longest, s")
    for name, times in starts.items():
        row(name, f"{statistics.median(times):.2f}", f"{max(times):.2f}")
    against_c(*((65536, 200) if on_gpu else (1024, 50)))
    shared_loops(rounds=5 if on_gpu else 3)
    interruption()


if __name__ == "__main__":
    main()

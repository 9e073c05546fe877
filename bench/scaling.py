"""Show how time and memory grow at ten times the population, variables, data rows and cities."""

import argparse
import ctypes
import itertools
import math
import os
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import cladist as cd
import cladist.array as xp
from common.reals import rastrigin_numpy
from common.report import figure, find_device, header, introduce, row
from common.timing import timed

MIB = 2**20
GENERATIONS = 20
TIMINGS = 3
SAMPLE_SECONDS = 0.001
# The shortest tour through n random points of the unit square is about this times the root of n.
TOUR_CONSTANT = 0.7124
TOUR_SLACK = 1.05  # which takes the whole first local search

# Each run asks for another limit on turns, so that it pays for its own translation.
turns = itertools.count(1_000_000)

Job = Callable[[], tuple[cd.Result, object]]  # and what holds its memory


def two_bowls(x: Any) -> Any:
    return np.sum(x**2), np.sum((x - 1) ** 2)


def fit(height: float, rate: float, t: Any, y: Any) -> Any:
    total = 0
    for i in cd.prange(len(t)):
        total += (height * math.exp(-rate * t[i]) - y[i]) ** 2
    return total


def length(order: Any, places: Any) -> Any:
    return np.sum(np.abs(places[order[1:]] - places[order[:-1]]))


def search(objective: Any, space: Any, data: Any = None, **options: Any) -> Job:
    """`minimize` checks its best against plain Python, and a mismatch stops the benchmark."""

    def run() -> tuple[cd.Result, object]:
        made = cd.Search(
            objective,
            space,
            data,
            seed=1,
            max_generations=GENERATIONS,
            max_turns=next(turns),
            progress=False,
            **options,
        )
        if (result := made.run()).nit != GENERATIONS:
            raise SystemExit("a search ended early")
        return result, made

    return run


def by_population(algorithm: str, objective: Any = rastrigin_numpy) -> Callable[[int], Job]:
    return lambda size: search(objective, [(-5, 5)] * 32, algorithm=algorithm, population=size)


def by_variables(algorithm: str, population: int) -> Callable[[int], Job]:
    return lambda size: search(
        rastrigin_numpy, [(-5, 5)] * size, algorithm=algorithm, population=population
    )


def by_items(size: int) -> Job:
    data = {"places": np.random.default_rng(1).random(size)}
    return search(length, {"order": cd.Permutation(size)}, data, algorithm="ga", population=64)


def by_rows(size: int) -> Job:
    t = np.linspace(0, 3, size)
    space = {"height": cd.Real(0, 5), "rate": cd.Real(0, 5)}
    return search(fit, space, {"t": t, "y": 2 * np.exp(-t)}, population=32)


def by_cities(size: int) -> Job:
    points = np.random.default_rng(1).random((size, 2))
    target = TOUR_SLACK * TOUR_CONSTANT * math.sqrt(size)

    def run() -> tuple[cd.Result, object]:
        result = cd.tsp(points, algorithm="ga", population=2, seed=1, target=target, progress=False)
        steps = points[result.x] - points[np.roll(result.x, 1)]
        if len(set(result.x)) != size or np.hypot(*steps.T).sum() > target:
            raise SystemExit(f"a tour of {size:,} cities missed its target")
        return result, None

    return run


def cases(on_gpu: bool) -> list[tuple[str, Callable[[int], Job], int]]:
    """Return each one's name, its job of a given size, and the usual size."""
    large, wide = (65_536, 1024) if on_gpu else (2048, 64)
    return [
        *((f"Population, `{a}`", by_population(a), large) for a in ("ga", "de", "pso", "anneal")),
        ("Population, `cmaes`", by_population("cmaes"), 1024),
        ("Population, `nsga2`", by_population("nsga2", two_bowls), 4096 if on_gpu else 512),
        *((f"Variables, `{a}`", by_variables(a, wide), 1000) for a in ("ga", "de")),
        ("Items of a permutation", by_items, 1000),
        ("Data rows", by_rows, 100_000 if on_gpu else 20_000),
        ("Cities, to 5% above the optimum", by_cities, 10_000),
    ]


class Cost(NamedTuple):
    call: float  # ms
    search: float
    device: float  # MiB
    host: float


def memory() -> np.ndarray[Any, Any]:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return np.array([xp.device_stats().bytes_in_use / MIB, pages * os.sysconf("SC_PAGESIZE") / MIB])


def peak_memory(job: Job) -> np.ndarray[Any, Any]:
    """Sample what the job adds to the device's buffers and to the resident set."""
    ctypes.CDLL(None).malloc_trim(0)
    samples, is_over = [memory()], threading.Event()

    def sample() -> None:
        while not is_over.wait(SAMPLE_SECONDS):
            samples.append(memory())

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    kept = job()
    samples.append(memory())
    is_over.set()
    sampler.join()
    del kept
    return np.max(samples, axis=0) - samples[0]  # type: ignore[no-any-return]


def measure(job: Job) -> Cost:
    job()  # compiles
    times = [timed(lambda: job()[0]) for _ in range(TIMINGS)]
    seconds = np.median([(each.wall, each.result.seconds) for each in times], axis=0)
    return Cost(*(1e3 * seconds), *peak_memory(job))


def growth(small: float, large: float, floor: float = 0) -> str:
    """Give no ratio to what is too small to measure."""
    ratio = f" ({large / small:.1f})" if small > floor else ""
    return f"{figure(small)} → {figure(large)}{ratio}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of the names of the rows to run")
    only = parser.parse_args().only
    warnings.simplefilter("error", cd.MismatchWarning)
    device = find_device()
    introduce("Ten times the job", device)
    print("\nAt the usual size and at ten times that, with the ratio. A call translates anew.")
    header("Job", "Usual size", "Call, ms", "Its search, ms", "Device, MiB", "Host, MiB")
    for name, make, size in cases(device.is_gpu):
        if only in name:
            small, large = measure(make(size)), measure(make(10 * size))
            host = growth(round(small.host, 1), round(large.host, 1), floor=1)
            row(name, f"{size:,}", *map(growth, small[:-1], large[:-1]), host)


if __name__ == "__main__":
    main()

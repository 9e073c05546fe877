"""The table of a generation's time on float32 Rastrigin, for the GA or for DE."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import cladist as cd
from common import processes, reals
from common.report import attempt, figure, find_device, header, introduce, row, verdict
from common.timing import timed

SIZES = (1024, 32), (65536, 32), (65536, 128), (1048576, 32)
GENE_BYTES = 4
ROWS_MOVED = 3  # for each child: two parents read, and itself written
ROUNDS, ROUND_SECONDS, MOST_GENERATIONS = 7, 0.5, 200  # as in generation.c


class Goal(NamedTuple):
    """For one size, on an H100."""

    microseconds: float
    speed_up: float | None = None
    times_limit: float | None = None


def check(first: float, last: float, best: Any) -> None:
    cost = reals.rastrigins(np, np.array([best], float))[0]
    # A float32 sum passes through 10 for each variable.
    if not abs(cost - last) < 1e-4 * len(best):
        raise ArithmeticError(f"the best costs {cost}, not {last}")
    if not last < first:
        raise ArithmeticError("the search made no progress")


def time_python(algorithm: str, population: int, variables: int) -> float:
    bounds = [(-reals.RASTRIGIN_BOUND, reals.RASTRIGIN_BOUND)] * variables
    search = cd.Search(
        reals.rastrigin_numpy,
        bounds,
        algorithm=algorithm,
        population=population,
        dtype="float32",
        seed=1,
    )
    first = search.step(0)
    generations = min(1 + int(3 * ROUND_SECONDS / timed(search.step, 3).wall), MOST_GENERATIONS)
    # By the search's own clock, which leaves out the making of each step's result.
    results = [search.result(), *(search.step(generations) for _ in range(ROUNDS))]
    check(first.fun, results[-1].fun, results[-1].x)
    return float(statistics.median(np.diff([each.seconds for each in results]))) / generations


def time_cladist(build: Path, algorithm: str, population: int, variables: int) -> Any:
    command = [str(part) for part in (build / "bench/generation", algorithm, population, variables)]
    run = json.loads(subprocess.check_output(command))
    check(run["first_best"], run["last_best"], run["best"])
    return run | {"python_seconds": time_python(algorithm, population, variables)}


def at_most(value: float, goal: float | None) -> str:
    if goal is None:
        return figure(value)
    return f"{figure(value)} (goal {goal:g}{'' if value <= goal else ', **missed**'})"


def report(size: tuple[int, int], run: Any, peer: list[float | None], goal: Goal) -> None:
    population, variables = size
    name = f"{population:,} x {variables}"
    theirs = "-" if not peer else figure(1e6 * peer[0]) if peer[0] else "failed"
    if run is None:
        row(name, "failed", "-", theirs, *"-----")
        return
    seconds, genes = run["python_seconds"], GENE_BYTES * population * variables
    limits = {"copy": ROWS_MOVED * genes / run["copy_speed"], "launch": run["launch_seconds"]}
    kind = max(limits, key=limits.__getitem__)
    row(
        name,
        at_most(1e6 * seconds, goal.microseconds),
        figure(1e6 * run["seconds"]),
        theirs,
        *verdict(peer[0] / seconds if peer and peer[0] else None, goal.speed_up),
        f"{figure(1e6 * limits[kind])}, {kind}",
        at_most(seconds / limits[kind], goal.times_limit),
        f"{run['peak_bytes'] / (2.5 * genes + 32 * population):.2f}",
    )


def main(algorithm: str, title: str, packages: list[str], goals: list[Goal]) -> None:
    """The first of the packages is the peer."""
    parser = argparse.ArgumentParser(description=title)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build/bench")
    parser.add_argument("--sizes", type=int, default=len(SIZES), help="run only the first few")
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    processes.add_options(parser)
    options = parser.parse_args()
    sizes, peer, device = SIZES[: options.sizes], packages[0], find_device()
    has_peer = peer in introduce(title, device, [] if options.alone else packages)
    print(
        "\nRastrigin in float32, in µs. The limit is a queued launch, or two rows read and one"
        " written for each\nchild at copy speed, if that takes longer. Memory is the peak, as a"
        " share of 2.5 times the population\nplus 32 bytes a candidate."
        " Ratios are for Python, and goals for an H100."
    )
    ratios = "Speed-up", "Goal", "Limit", "Times the limit", "Memory"
    header("Size", "Objective in Python", "In C", peer, *ratios)
    runs = [attempt(algorithm, time_cladist, options.build, algorithm, *size) for size in sizes]
    with processes.Pool(options.jobs, options.timeout) as pool:
        timer = f"peers.with_{peer}.time_generation"
        pending = [pool.submit(timer, *size) if has_peer else None for size in sizes]
        for size, run, future, goal in zip(sizes, runs, pending, goals, strict=False):
            report(size, run, future.result() if future else [], goal)
    if speeds := [run["copy_speed"] for run in runs if run]:
        print(f"\nCopy speed: {max(speeds) / 1e9:,.0f} GB/s, read plus written.")
    sys.exit(None in runs)

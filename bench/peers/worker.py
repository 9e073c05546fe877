"""Time one peer's contenders on one problem. A process of its own keeps a crash from the others.

Usage: python -m peers.worker PEER PROBLEM SEEDS CAP LOCK RESULTS
"""

import fcntl
import importlib
import json
import math
import statistics
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from common.problems import Problem
from common.report import attempt
from common.suite import suite
from common.timing import timed

from peers import Steps


class Outcome(NamedTuple):
    label: str
    seconds: float  # the median to the target; infinite if that is over the cap
    first: float  # with compilation
    reached: int
    runs: int
    best: float  # the median cost at the end

    @classmethod
    def of(cls, label: str, first: float, runs: list[tuple[float, float]]) -> "Outcome":
        seconds, costs = zip(*runs, strict=True)
        reached = sum(map(math.isfinite, seconds))
        median = statistics.median_low
        return cls(label, median(seconds), first, reached, len(runs), median(costs))


def race(problem: Problem, steps: Steps, seed: int, cap: float) -> tuple[float, float]:
    """Return the seconds to the target, and the checked cost at the end."""
    target = problem.sign * problem.target
    began = time.perf_counter()
    for cost, fetch in steps(seed):
        seconds = time.perf_counter() - began
        if cost <= target or seconds > cap:
            problem.box.check(fetch(), cost)
            return seconds if cost <= target else math.inf, float(cost)
    raise RuntimeError("the search ended by itself")


def measure(problem: Problem, steps: Steps, seeds: int, cap: float) -> list[tuple[float, float]]:
    runs = []
    for seed in range(1, seeds + 1):
        runs.append(race(problem, steps, seed, cap))
        if sum(math.isinf(seconds) for seconds, _ in runs) > seeds // 2:
            break  # The median is over the cap.
    return runs


def warm(peer: Any, problem: Problem, algorithm: str, size: int, settings: Any) -> Steps:
    steps: Steps = peer.prepare(problem, algorithm, size, **settings)
    search = steps(0)
    next(search), next(search)
    return steps


def main() -> None:
    name, wanted, seeds, cap, lock, results = sys.argv[1:]
    peer = importlib.import_module(f"peers.with_{name}")
    problem = next(each for each in suite(name == "pygmo") if each.name == wanted)
    for algorithm, size, settings in peer.CONTENDERS.get(problem.family, []):
        label = f"`{algorithm}` {size:,}"
        what = f"{name}'s {label} on {wanted}"
        steps, compiling, _ = timed(attempt, what, warm, peer, problem, algorithm, size, settings)
        with Path(lock).open() as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            runs = steps and attempt(what, partial(measure, problem, steps, int(seeds), float(cap)))
        outcome = runs and Outcome.of(label, compiling + min(runs[0][0], float(cap)), runs)
        with Path(results).open("a") as file:
            print(json.dumps(outcome), file=file)


if __name__ == "__main__":
    main()

"""Time a peer's contenders to the target of one problem."""

import importlib
import itertools
import math
import statistics
import time
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from common.problems import Problem
from common.processes import turn
from common.report import attempt
from common.suite import suite
from common.timing import Function, timed
from peers import Steps

# Elsewhere the best can rest for long in a search that will succeed.
RESTARTED = "vessel", "fit"
SETTLED_CHECKS = 4
SEED_STRIDE = 1000


class Outcome(NamedTuple):
    label: str
    seconds: float  # the median to the target; infinite if that is over the cap
    first: float  # with compilation
    reached: int
    runs: int
    best: float  # the median of the least costs

    @classmethod
    def of(cls, label: str, first: float, runs: list[tuple[float, float]]) -> "Outcome":
        seconds, costs = zip(*runs, strict=True)
        reached = sum(map(math.isfinite, seconds))
        median = statistics.median_low
        return cls(label, median(seconds), first, reached, len(runs), median(costs))


def restarting(steps: Steps, seed: int) -> Iterator[tuple[float, Function]]:
    """Begin again when a search has settled, as Cladist does and as a user would."""
    for start in itertools.count(seed, SEED_STRIDE):
        recent: deque[float] = deque(maxlen=SETTLED_CHECKS)
        for cost, fetch in steps(start):
            yield cost, fetch
            recent.append(cost)
            if len(recent) == SETTLED_CHECKS and math.isclose(min(recent), max(recent)):
                break


def race(problem: Problem, steps: Steps, seed: int, cap: float) -> tuple[float, float]:
    """Return the seconds to the target, and the least cost. The last one is checked."""
    target = problem.sign * problem.target
    search = restarting(steps, seed) if problem.family in RESTARTED else steps(seed)
    began, least = time.perf_counter(), math.inf
    for cost, fetch in search:
        least = min(least, cost)
        seconds = time.perf_counter() - began
        if cost <= target or seconds > cap:
            problem.box.check(fetch(), cost)
            return seconds if cost <= target else math.inf, float(least)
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


def contest(name: str, wanted: str, seeds: int, cap: float) -> Iterator[Outcome | None]:
    """Yield None for a contender that fails."""
    peer = importlib.import_module(f"peers.with_{name}")
    problem = next(each for each in suite(name == "pygmo") if each.name == wanted)
    for algorithm, size, settings in peer.CONTENDERS[problem.family]:
        label = f"`{algorithm}` {size:,}"
        what = f"{name}'s {label} on {wanted}"
        steps, compiling, _ = timed(attempt, what, warm, peer, problem, algorithm, size, settings)
        with turn():
            runs = steps and attempt(what, measure, problem, steps, seeds, cap)
        yield runs and Outcome.of(label, compiling + min(runs[0][0], cap), runs)

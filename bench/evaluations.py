"""Count the GA's and DE's evaluations a second on a CPU, beside pygmo's and pymoo's."""

import argparse
import statistics
import sys
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from common import reals
from common.problems import Problem
from common.report import attempt, figure, find_device, header, introduce, row, verdict
from common.timing import Function, timed

EVALUATIONS = 200_000
PYMOO_EVALUATIONS = 10_000  # which take it longer than that many take the others
POPULATIONS = 100, 1000  # A peer counts with the faster.

Found = tuple[Any, float, int]  # the best candidate, its cost, and the evaluations spent


class Rates(NamedTuple):
    cpu: float
    wall: float


def run_cladist(problem: Problem, algorithm: str, population: int | None, seed: int) -> Found:
    options = {"population": population, "max_evaluations": EVALUATIONS, "target": None}
    result = problem.solve(algorithm=algorithm, seed=seed, device="cpu", **options)
    return result.x, result.fun, result.nfev


def run_pygmo(problem: Problem, algorithm: str, population: int, seed: int) -> Found:
    import pygmo

    from peers.with_pygmo import ENDLESS, native

    settings = {} if algorithm == "sga" else ENDLESS
    search = getattr(pygmo, algorithm)(EVALUATIONS // population - 1, seed=seed, **settings)
    members = pygmo.population(native(problem), population, seed=seed)
    members = pygmo.algorithm(search).evolve(members)
    return members.champion_x, members.champion_f[0], members.problem.get_fevals()


def run_pymoo(problem: Problem, algorithm: str, population: int, seed: int) -> Found:
    import pymoo.core.problem
    from pymoo.algorithms.soo.nonconvex.de import DE
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.optimize import minimize

    box, cost = problem.box, problem.box.bind(np)

    class Vectorised(pymoo.core.problem.Problem):  # type: ignore[misc]
        def _evaluate(self, x: Any, out: dict[str, Any], **_: Any) -> None:
            out["F"] = cost(x)

    task = Vectorised(n_var=len(box.low), xl=box.low, xu=box.high)
    search = GA(population, eliminate_duplicates=False) if algorithm == "GA" else DE(population)
    result = minimize(task, search, ("n_eval", PYMOO_EVALUATIONS), seed=seed, copy_algorithm=False)
    return result.X, result.F[0], result.algorithm.evaluator.n_eval


# How a peer runs, its algorithms for each of ours, the clock, and the speed-up wanted.
PEERS: dict[str, tuple[Function, dict[str, list[str]], str, float]] = {
    "pygmo": (run_pygmo, {"ga": ["sga"], "de": ["de", "sade", "de1220"]}, "cpu", 2),
    "pymoo": (run_pymoo, {"ga": ["GA"], "de": ["DE"]}, "wall", 100),
}


def measure(problem: Problem, run: Function, seeds: int) -> Rates:
    """Time whole searches after one that warms up. Each must beat as many random candidates."""
    box = problem.box
    random = np.random.default_rng(1).uniform(box.low, box.high, (PYMOO_EVALUATIONS, len(box.low)))
    by_chance = np.quantile(box.bind(np)(random), 0.001)
    run(0)
    rates = []
    for seed in range(1, seeds + 1):
        (x, cost, evaluations), wall, cpu = timed(run, seed)
        if not box.check(x, cost) < by_chance:
            raise ArithmeticError("the search made no progress")
        rates.append((evaluations / cpu, evaluations / wall))
    return Rates(*map(statistics.median, zip(*rates, strict=True)))


def compare(problem: Problem, algorithm: str, ours: Rates, peer: str, seeds: int) -> None:
    run, algorithms, clock, goal = PEERS[peer]
    for name in algorithms[algorithm]:
        rates = {}
        for population in POPULATIONS:
            search = partial(run, problem, name, population)
            if found := attempt(f"{peer}'s {name}", measure, problem, search, seeds):
                rates[population] = getattr(found, clock)
        own = getattr(ours, clock)
        cells = algorithm, "CPU" if clock == "cpu" else "Wall", figure(own)
        if not rates:
            row(*cells, f"{peer} `{name}`", "failed", *verdict(None, goal))
            continue
        population = max(rates, key=rates.__getitem__)
        label = f"{peer} `{name}`, population {population:,}"
        row(*cells, label, figure(rates[population]), *verdict(own / rates[population], goal))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--population", type=int, help="of an island of Cladist's")
    parser.add_argument("--seeds", type=int, default=7)
    options = parser.parse_args()
    peers = introduce("Evaluations a second", find_device("cpu"), options.peers)
    print(
        "\nRastrigin of 100 variables in float64: in plain Python for Cladist, in C++ for pygmo and"
        f"\nin NumPy for pymoo. A rate is the median of {options.seeds} whole, warm searches of"
        f" {EVALUATIONS:,} evaluations,\nor {PYMOO_EVALUATIONS:,} in pymoo."
        " CPU seconds count all threads."
    )
    header("Algorithm", "Second", "Cladist", "Peer", "Its rate", "Speed-up", "Goal")
    problem = reals.classics(shift_bounds=True)["rastrigin"]
    has_failed = False
    for algorithm in "ga", "de":
        search = partial(run_cladist, problem, algorithm, options.population)
        ours = attempt(algorithm, measure, problem, search, options.seeds)
        if ours is None:
            has_failed = True
            row(algorithm, "-", "failed", *"----")
            continue
        for peer in peers:
            compare(problem, algorithm, ours, peer, options.seeds)
        if not peers:
            row(algorithm, "CPU", figure(ours.cpu), *"----")
            row(algorithm, "Wall", figure(ours.wall), *"----")
    sys.exit(has_failed)


if __name__ == "__main__":
    main()

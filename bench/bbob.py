"""Count the targets that CMA-ES reaches on COCO's 24 BBOB functions, beside pycma with IPOP.

Both work through ask and tell, within the same bounds and evaluations. A problem has COCO's 51
targets, from 100 down to 1e-8 above its optimum. One instance takes minutes, and its totals
vary by about 5%. Needs the packages coco-experiment and cma.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cma
import cocoex
import numpy as np

import cladist as cd
from common.report import header, row

FUNCTIONS = range(1, 25)
TARGETS = np.logspace(2, -8, 51)
BUDGETS = 100, 1_000, 10_000  # evaluations a variable
BOUND = 5.0
# The start that pycma's authors use on this suite: optima lie within 4 of the origin.
PEER_START, PEER_SIGMA = 4.0, 2.0


class Trial:
    """One problem, which notes the evaluation at which each target is first reached."""

    def __init__(self, function: int, dimension: int, instance: int, budget: int) -> None:
        self._problem = cocoex.BareProblem("bbob", function, dimension, instance)
        self._optimum = self._problem.best_value()
        self._budget = budget * dimension
        self._spent = 0
        self.dimension = dimension
        self.hits: list[int] = []

    @property
    def done(self) -> bool:
        return self._spent >= self._budget or len(self.hits) == len(TARGETS)

    def score(self, batch: Any) -> list[float]:
        values = [float(self._problem(x)) for x in batch]
        for value in values:
            self._spent += 1
            while not self.done and value - self._optimum <= TARGETS[len(self.hits)]:
                self.hits.append(self._spent)
        return values


def run_cladist(trial: Trial, seed: int) -> None:
    search = cd.Search(None, [(-BOUND, BOUND)] * trial.dimension, algorithm="cmaes", seed=seed)
    while not trial.done:
        search.tell(trial.score(search.ask()))


def run_pycma(trial: Trial, seed: int) -> None:
    rng = np.random.default_rng(seed)
    options = {"bounds": [-BOUND, BOUND], "verbose": -9}
    while not trial.done:
        start = rng.uniform(-PEER_START, PEER_START, trial.dimension)
        options["seed"] = int(rng.integers(1, 2**31))
        strategy = cma.CMAEvolutionStrategy(start, PEER_SIGMA, options)
        while not trial.done and not strategy.stop():
            batch = strategy.ask()
            strategy.tell(batch, trial.score(batch))
        options["popsize"] = 2 * strategy.popsize


def measure(
    run: Callable[[Trial, int], None], options: argparse.Namespace, cache: Path | None = None
) -> dict[int, list[int]]:
    """Return, for each function, the evaluations at which its instances reached targets."""
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}
    hits: dict[int, list[int]] = {function: [] for function in FUNCTIONS}
    for instance in range(options.first, options.first + options.instances):
        for function in FUNCTIONS:
            key = f"{function} {options.dimension} {instance} {options.budget}"
            if key not in known:
                trial = Trial(function, options.dimension, instance, options.budget)
                run(trial, 100 * instance + function)
                known[key] = trial.hits
                if cache:
                    cache.write_text(json.dumps(known))
            hits[function] += known[key]
    return hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dimension", type=int, default=10)
    parser.add_argument("--instances", type=int, default=1, help="of each function")
    parser.add_argument("--first", type=int, default=1, help="the first instance")
    parser.add_argument("--budget", type=int, choices=BUDGETS, default=BUDGETS[-1])
    parser.add_argument("--cache", type=Path, help="a file that keeps pycma's results")
    options = parser.parse_args()

    began = time.perf_counter()
    ours = measure(run_cladist, options)
    between = time.perf_counter()
    theirs = measure(run_pycma, options, options.cache)
    print(f"Cladist took {between - began:.0f} s, and pycma {cma.__version__}", end=" ")
    print(f"{time.perf_counter() - between:.0f} s. Targets reached, as Cladist / pycma:")

    budgets = [budget for budget in BUDGETS if budget <= options.budget]
    limits = np.array(budgets) * options.dimension
    counts = np.array(
        [
            [np.searchsorted(sorted(hits[f]), limits, "right") for hits in (ours, theirs)]
            for f in ours
        ]
    )
    header("Function", *(f"{budget:,} x dimension" for budget in budgets))
    for function, pairs in zip(FUNCTIONS, counts, strict=True):
        row(function, *(f"{a} / {b}" for a, b in pairs.T))
    totals = (f"{a} / {b} = {a / b:.3f}" for a, b in counts.sum(axis=0).T)
    row(f"All, of {len(FUNCTIONS) * options.instances * len(TARGETS)}", *totals)


if __name__ == "__main__":
    main()

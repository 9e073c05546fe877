"""Measure how close a search comes to the optimum on QAPLIB, knapsacks and job shops."""

import argparse
import math
import statistics

from common.combinatorial import instances
from common.problems import Problem, data_folder
from common.report import find_device, header, introduce, row

# The median gap in percent, on a CPU and on a GPU.
GOALS = {"qap": (1, 0), "knapsack": (1, 0), "jobshop": (4, 1)}
LARGE = "tai50a", "knapPI_1_10000_1000_1"


def report(problem: Problem, goal: float, options: argparse.Namespace) -> None:
    results = [
        problem.solve(
            algorithm=options.algorithm,
            seed=seed,
            max_time=options.time or None,
            max_evaluations=options.evaluations,
            target=problem.target * (1 + problem.sign * options.goal * goal / 100),
        )
        for seed in range(1, options.seeds + 1)
    ]
    gaps = [
        100 * (problem.check(result) / problem.target - problem.sign)
        if result.feasible
        else math.inf
        for result in results
    ]
    row(
        problem.name,
        goal,
        f"{statistics.median(gaps):.2f}",
        f"{max(gaps):.2f}",
        f"{sum(result.reason == 'target' for result in results)}/{len(results)}",
        f"{statistics.median(result.seconds for result in results):.2f}",
        f"{statistics.median(result.nfev for result in results):,.0f}",
        results[0].algorithm,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="instances; by default all but the two largest")
    parser.add_argument("--time", type=float, default=10, help="seconds for each run; 0 for any")
    parser.add_argument("--evaluations", type=int, help="a limit for each run")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--algorithm", default="auto")
    parser.add_argument("--numpy", action="store_true", help="use NumPy in place of loops")
    parser.add_argument("--goal", action="store_true", help="stop at the goal, not the optimum")
    options = parser.parse_args()
    if not data_folder():
        print("skipped: CLADIST_DATA does not name a folder with qaplib/, knapsack/ and jobshop/")
        return
    device = find_device()
    introduce("Assignments, knapsacks and job shops", device)
    header("Instance", "Goal %", "Median %", "Worst %", "Hits", "Median s", "Evaluations", "Chose")
    for problem in instances(options.numpy):
        if problem.name in options.names if options.names else problem.name not in LARGE:
            report(problem, GOALS[problem.family][device.is_gpu], options)


if __name__ == "__main__":
    main()

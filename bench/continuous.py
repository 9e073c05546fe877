"""Time the default search to the optimum of problems over reals, written in plain Python."""

import argparse
import statistics

from common import reals
from common.problems import Problem, data_folder
from common.report import find_device, header, introduce, row

# The seconds allowed on a CPU and on a GPU.
LIMITS = 5, 1
VESSEL_LIMITS = 2, 0.2


def report(problem: Problem, seeds: int, algorithm: str, is_gpu: bool) -> None:
    limit = (VESSEL_LIMITS if problem.family == "vessel" else LIMITS)[is_gpu]
    results = [
        problem.solve(seed=seed, algorithm=algorithm, max_time=limit)
        for seed in range(1, seeds + 1)
    ]
    for result in results:
        problem.check(result)
    seconds = [result.seconds for result in results]
    row(
        problem.name,
        f"{sum(result.reason == 'target' for result in results)} of {seeds}",
        f"{limit:g}",
        f"{statistics.median(seconds):.3f}",
        f"{max(seconds):.3f}",
        f"{statistics.median(result.nfev for result in results):,.0f}",
        results[0].algorithm,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--algorithm", default="auto")
    parser.add_argument("--only", default="", help="a part of the problem's name")
    options = parser.parse_args()
    device = find_device()
    introduce("Time to the optimum over reals", device)
    if not data_folder():
        print("CLADIST_DATA is not set, so the NIST fits are skipped.")
    header("Problem", "Reached", "Limit, s", "Median, s", "Slowest, s", "Evaluations", "Chose")
    for problem in (*reals.classics().values(), *reals.fits()):
        if options.only in problem.name:
            report(problem, options.seeds, options.algorithm, device.is_gpu)


if __name__ == "__main__":
    main()

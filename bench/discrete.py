"""Measure how close a search comes to the optimum on QAPLIB, knapsacks and job shops."""

import argparse
import csv
import os
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import cladist as cd


def assignment_in_loops(place: Any, flow: Any, distance: Any) -> Any:
    total = 0
    for i in range(len(place)):
        for j in range(len(place)):
            total += flow[i, j] * distance[place[i], place[j]]
    return total


def assignment_in_numpy(place: Any, flow: Any, distance: Any) -> Any:
    return np.sum(flow * distance[np.ix_(place, place)])


def knapsack_in_loops(taken: Any, profits: Any, weights: Any, capacity: int) -> Any:
    profit = weight = 0
    for i in range(len(taken)):
        if taken[i]:
            profit += profits[i]
            weight += weights[i]
    cd.require(weight <= capacity)
    return profit


def knapsack_in_numpy(taken: Any, profits: Any, weights: Any, capacity: int) -> Any:
    cd.require(taken @ weights <= capacity)
    return taken @ profits


def makespan(order: Any, jobs: list[list[tuple[int, int]]]) -> int:
    steps_done = [0] * len(jobs)
    job_free = [0] * len(jobs)
    machine_free = [0] * len(jobs[0])
    for job in order:
        machine, hours = jobs[job][steps_done[job]]
        end = max(job_free[job], machine_free[machine]) + hours
        job_free[job] = machine_free[machine] = end
        steps_done[job] += 1
    return max(job_free)


class Instance(NamedTuple):
    name: str
    optimum: int
    objective: Callable[..., Any]
    space: dict[str, Any]
    data: dict[str, Any]
    direction: str = "min"
    goals: tuple[float, float] = (1, 0)  # the median gap in percent, on a CPU and on a GPU


def listed(folder: Path) -> list[dict[str, str]]:
    with (folder / "optima.csv").open() as file:
        return list(csv.DictReader(file))


def numbers(file: Path) -> Any:
    lines = [line for line in file.read_text().splitlines() if not line.startswith("#")]
    return np.array(" ".join(lines).split(), int)


def instances(root: Path, in_numpy: bool) -> Iterator[Instance]:
    for row in listed(root / "qaplib"):
        n = int(row["size"])
        flow, distance = numbers(root / "qaplib" / f"{row['name']}.dat")[1:].reshape(2, n, n)
        yield Instance(
            row["name"],
            int(row["best_known"]),
            assignment_in_numpy if in_numpy else assignment_in_loops,
            {"place": cd.Permutation(n)},
            {"flow": flow, "distance": distance},
        )
    for row in listed(root / "knapsack"):
        n = int(row["items"])
        items = numbers(root / "knapsack" / row["name"])[2 : 2 + 2 * n].reshape(n, 2)
        yield Instance(
            row["name"],
            int(row["optimum"]),
            knapsack_in_numpy if in_numpy else knapsack_in_loops,
            {"taken": cd.Bool(size=n)},
            {"profits": items[:, 0], "weights": items[:, 1], "capacity": int(row["capacity"])},
            "max",
        )
    for row in listed(root / "jobshop"):
        count, machines = int(row["jobs"]), int(row["machines"])
        jobs = numbers(root / "jobshop" / row["name"])[2:].reshape(count, machines, 2)
        yield Instance(
            row["name"],
            int(row["optimum"]),
            makespan,
            {"order": cd.Permutation([job for job in range(count) for _ in range(machines)])},
            {"jobs": [[tuple(step) for step in job] for job in jobs.tolist()]},
            goals=(4, 1),
        )


def solve(instance: Instance, seed: int, gap: float, options: argparse.Namespace) -> cd.Result:
    margin = instance.optimum * gap / 100
    return cd.Search(
        instance.objective,
        instance.space,
        instance.data,
        directions=instance.direction,
        algorithm=options.algorithm,
        seed=seed,
        max_time=options.time or None,
        max_evaluations=options.evaluations,
        target=instance.optimum + (margin if instance.direction == "min" else -margin),
        progress=False,
    ).run()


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
    if "CLADIST_DATA" not in os.environ:
        print("skipped: CLADIST_DATA does not name a folder with qaplib/, knapsack/ and jobshop/")
        return
    device = cd.minimize(lambda x: x[0], [(0, 1)], max_generations=0).device
    on_gpu = any(each.is_gpu for each in cd.devices() if each.name == device)

    print("| Instance | Goal % | Median % | Worst % | Hits | Median s | Median evaluations |")
    print("|---|---|---|---|---|---|---|")
    algorithms = set()
    for instance in instances(Path(os.environ["CLADIST_DATA"]), options.numpy):
        is_large = instance.name in ("tai50a", "knapPI_1_10000_1000_1")
        if instance.name not in options.names if options.names else is_large:
            continue
        goal = instance.goals[on_gpu]
        results = [
            solve(instance, seed, goal if options.goal else 0, options)
            for seed in range(1, options.seeds + 1)
        ]
        gaps = [100 * abs(r.fun / instance.optimum - 1) if r.feasible else np.inf for r in results]
        print(
            f"| {instance.name} | {goal} | {statistics.median(gaps):.2f} | {max(gaps):.2f} "
            f"| {sum(r.reason == 'target' for r in results)}/{len(results)} "
            f"| {statistics.median(r.seconds for r in results):.2f} "
            f"| {statistics.median(r.nfev for r in results):,.0f} |",
            flush=True,
        )
        algorithms |= {r.algorithm for r in results}
    print(f"{', '.join(sorted(algorithms))} on {device}")


if __name__ == "__main__":
    main()

"""Time the tour search to its goals on TSPLIB, beside OR-Tools if that is asked for."""

import argparse
import csv
import math
import os
import statistics
from pathlib import Path

import cladist as cd

# TSPLIB lists this optimum as a path, without the edge that the file fixes.
CLOSING_EDGES = {"linhp318": 3869}
SMALL = 1002  # cities

# The seconds allowed and the percentage above the optimum, by (on a GPU, beyond SMALL).
GOALS = {
    (False, False): (20, 0.3),
    (False, True): (60, 1.0),
    (True, False): (10, 0.0),
    (True, True): (60, 0.1),
}


def solve_with_ortools(file: Path, seconds: float) -> int | None:
    """Return the length that guided local search reaches on a plain EUC_2D file, else None."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    header, _, section = file.read_text().partition("NODE_COORD_SECTION")
    if "EUC_2D" not in header or "FIXED_EDGES" in header:
        return None
    rows = [line.split() for line in section.splitlines()]
    points = [(float(row[1]), float(row[2])) for row in rows if len(row) == 3]
    routing = pywrapcp.RoutingModel(pywrapcp.RoutingIndexManager(len(points), 1, 0))
    matrix = [[int(math.dist(a, b) + 0.5) for b in points] for a in points]
    routing.SetArcCostEvaluatorOfAllVehicles(routing.RegisterTransitMatrix(matrix))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    settings.time_limit.FromMilliseconds(round(1000 * seconds))
    solution = routing.SolveWithParameters(settings)
    return int(solution.ObjectiveValue()) if solution else None


def report(file: Path, cities: int, optimum: int, is_gpu: bool, options: argparse.Namespace) -> str:
    seconds, goal = GOALS[is_gpu, cities > SMALL]
    seconds = seconds if options.time is None else options.time
    goal = goal if options.goal is None else options.goal
    runs = [
        cd.tsp(
            file,
            algorithm=options.algorithm,
            seed=seed,
            max_time=seconds,
            target=optimum * (1 + goal / 100),
            progress=False,
        )
        for seed in range(1, options.seeds + 1)
    ]
    gaps = [100 * (run.fun / optimum - 1) for run in runs]
    times = [run.seconds for run in runs]
    peer = solve_with_ortools(file, seconds) if options.ortools else None
    return (
        f"| {file.stem} | {goal:g} in {seconds:g} s "
        f"| {sum(run.reason == 'target' for run in runs)} of {len(runs)} "
        f"| {statistics.median(times):.2f} ({max(times):.2f}) "
        f"| {statistics.median(gaps):.3f} ({max(gaps):.3f}) "
        f"| {runs[0].algorithm}, {runs[0].population} "
        f"| {f'{100 * (peer / optimum - 1):.2f}' if peer else '-'} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="instances; all by default")
    parser.add_argument("--algorithm", default="auto")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--time", type=float, help="seconds for each run")
    parser.add_argument("--goal", type=float, help="percent above the optimum that ends a run")
    parser.add_argument("--max-cities", type=int, default=math.inf)
    parser.add_argument("--ortools", action="store_true", help="give it the whole time, once")
    options = parser.parse_args()
    if "CLADIST_DATA" not in os.environ:
        print("skipped: CLADIST_DATA does not name a folder that holds tsplib/")
        return
    folder = Path(os.environ["CLADIST_DATA"]) / "tsplib"
    default = cd.tsp([(0, 0)], max_generations=0, progress=False).device
    device = next(device for device in cd.devices() if device.name == default)

    print(f"{device.name}: median (worst) of {options.seeds} seeds")
    print("| Instance | Goal, % | Reached | Seconds | % above | Chose | OR-Tools, % |")
    print("|---|---|---|---|---|---|---|")
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        name, cities = row["name"], int(row["cities"])
        if cities <= options.max_cities and name in (options.names or [name]):
            optimum = int(row["optimum"]) + CLOSING_EDGES.get(name, 0)
            file = next(folder.glob(f"{name}.*tsp"))
            print(report(file, cities, optimum, device.is_gpu, options), flush=True)


if __name__ == "__main__":
    main()

"""Time the tour search to its goals on TSPLIB, beside OR-Tools if that is asked for."""

import argparse
import math
import statistics
from pathlib import Path

import cladist as cd
from common.combinatorial import plane_distances
from common.problems import data_folder, optima
from common.report import find_device, header, introduce, row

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

    if (distances := plane_distances(file)) is None:
        return None
    matrix = distances.tolist()
    routing = pywrapcp.RoutingModel(pywrapcp.RoutingIndexManager(len(matrix), 1, 0))
    routing.SetArcCostEvaluatorOfAllVehicles(routing.RegisterTransitMatrix(matrix))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    settings.time_limit.FromMilliseconds(round(1000 * seconds))
    solution = routing.SolveWithParameters(settings)
    return int(solution.ObjectiveValue()) if solution else None


def report(
    file: Path, cities: int, optimum: int, is_gpu: bool, options: argparse.Namespace
) -> None:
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
    row(
        file.stem,
        f"{goal:g} in {seconds:g} s",
        f"{sum(run.reason == 'target' for run in runs)} of {len(runs)}",
        f"{statistics.median(times):.2f} ({max(times):.2f})",
        f"{statistics.median(gaps):.3f} ({max(gaps):.3f})",
        f"{runs[0].algorithm}, {runs[0].population}",
        f"{100 * (peer / optimum - 1):.2f}" if peer else "-",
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
    if not (root := data_folder()):
        print("skipped: CLADIST_DATA does not name a folder that holds tsplib/")
        return
    folder, device = root / "tsplib", find_device()
    introduce("Tours", device)
    print(f"\nMedian (worst) of {options.seeds} seeds.")
    header("Instance", "Goal, %", "Reached", "Seconds", "% above", "Chose", "OR-Tools, %")
    for listed in optima(folder):
        name, cities = listed["name"], int(listed["cities"])
        if cities <= options.max_cities and name in (options.names or [name]):
            optimum = int(listed["optimum"]) + CLOSING_EDGES.get(name, 0)
            report(next(folder.glob(f"{name}.*tsp")), cities, optimum, device.is_gpu, options)


if __name__ == "__main__":
    main()

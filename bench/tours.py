"""Measure how far above the optimum `cladist tsp` ends on TSPLIB, beside OR-Tools if installed."""

import argparse
import csv
import importlib.util
import json
import math
import os
import statistics
import subprocess
from pathlib import Path
from typing import Any

# TSPLIB lists this optimum as a path, without the edge that the file fixes.
CLOSING_EDGES = {"linhp318": 3869}


def solve(program: Path, file: Path, seed: int, seconds: float, optimum: int) -> Any:
    limits = ["--seed", str(seed), "--time", str(seconds), "--target", str(optimum)]
    return json.loads(subprocess.check_output([program, "tsp", file, "--json", *limits]))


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="instances; all by default")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build/bench")
    parser.add_argument("--time", type=float, default=5, help="seconds for each run")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--max-cities", type=int, default=1002)
    options = parser.parse_args()
    if "CLADIST_DATA" not in os.environ:
        print("skipped: CLADIST_DATA does not name a folder that holds tsplib/")
        return
    folder = Path(os.environ["CLADIST_DATA"]) / "tsplib"
    has_peer = importlib.util.find_spec("ortools") is not None

    print("| Instance | Median % above | Worst % above | Median s | OR-Tools % above |")
    print("|---|---|---|---|---|")
    devices = set()
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        name = row["name"]
        if name not in options.names if options.names else int(row["cities"]) > options.max_cities:
            continue
        file = next(folder.glob(f"{name}.*tsp"))
        optimum = int(row["optimum"]) + CLOSING_EDGES.get(name, 0)
        runs = [
            solve(options.build / "cladist", file, seed, options.time, optimum)
            for seed in range(1, options.seeds + 1)
        ]
        devices.add(runs[0]["device"])
        gaps = [100 * (run["length"] / optimum - 1) for run in runs]
        seconds = statistics.median(run["seconds"] for run in runs)
        peer = solve_with_ortools(file, options.time) if has_peer else None
        peer_gap = f"{100 * (peer / optimum - 1):.2f}" if peer else "-"
        print(
            f"| {name} | {statistics.median(gaps):.3f} | {max(gaps):.3f} | {seconds:.3f} "
            f"| {peer_gap} |",
            flush=True,
        )
    print(f"{', '.join(devices)}; {options.seeds} seeds, ending at the optimum or {options.time} s")


if __name__ == "__main__":
    main()

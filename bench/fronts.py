"""Compare the fronts of NSGA-II and NSGA-III with pymoo's, and a generation's time with EvoX's."""

import argparse
import math
import statistics
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import cladist as cd
from common import processes
from common.report import figure, find_device, header, introduce, row, verdict
from common.timing import median_seconds

SPEED_POPULATIONS = 1024, 16384
SPEED_GENERATIONS = 100  # in each of the timed runs
SPEED_GOAL = 3
PEER_TIMEOUT = 300
TRUE_POINTS = 5000  # about this many sample a true front


def zdt1(x: Any) -> Any:
    g = 1 + 9 * np.mean(x[1:])
    return x[0], g - math.sqrt(g * x[0])


def zdt2(x: Any) -> Any:
    g = 1 + 9 * np.mean(x[1:])
    return x[0], g - x[0] ** 2 / g


def zdt3(x: Any) -> Any:
    g = 1 + 9 * np.mean(x[1:])
    return x[0], g - math.sqrt(g * x[0]) - x[0] * math.sin(10 * math.pi * x[0])


def zdt4(x: Any) -> Any:
    g = 1 + np.sum(10 + x[1:] ** 2 - 10 * np.cos(4 * math.pi * x[1:]))
    return x[0], g - math.sqrt(g * x[0])


def zdt6(x: Any) -> Any:
    f = 1 - math.exp(-4 * x[0]) * math.sin(6 * math.pi * x[0]) ** 6
    g = 1 + 9 * np.mean(x[1:]) ** 0.25
    return f, g - f**2 / g


def ripples(x: Any) -> Any:
    return 100 * np.sum(1 + (x - 0.5) ** 2 - np.cos(20 * math.pi * (x - 0.5)))


def sphere(u: float, v: float, radius: float) -> Any:
    ring = radius * math.cos(u * math.pi / 2)
    height = radius * math.sin(u * math.pi / 2)
    return ring * math.cos(v * math.pi / 2), ring * math.sin(v * math.pi / 2), height


def dtlz1(x: Any) -> Any:
    size = (1 + ripples(x[2:])) / 2
    return size * x[0] * x[1], size * x[0] * (1 - x[1]), size * (1 - x[0])


def dtlz2(x: Any) -> Any:
    return sphere(x[0], x[1], 1 + np.sum((x[2:] - 0.5) ** 2))


def dtlz3(x: Any) -> Any:
    return sphere(x[0], x[1], 1 + ripples(x[2:]))


def dtlz4(x: Any) -> Any:
    return sphere(x[0] ** 100, x[1] ** 100, 1 + np.sum((x[2:] - 0.5) ** 2))


def dtlz5(x: Any) -> Any:
    g = np.sum((x[2:] - 0.5) ** 2)
    return sphere(x[0], (0.5 + g * x[1]) / (1 + g), 1 + g)


def dtlz7(x: Any) -> Any:
    g = 2 + 9 * np.mean(x[2:])
    return x[0], x[1], 3 * g - np.sum(x[:2] * (1 + np.sin(3 * math.pi * x[:2])))


def dtlz2_of_five(x: Any) -> Any:
    angles = x[:4] * math.pi / 2
    radius = (1 + np.sum((x[4:] - 0.5) ** 2)) * math.cos(angles[0])
    a, b, c = sphere(x[2], x[3], radius * math.cos(angles[1]))
    return (
        a,
        b,
        c,
        radius * math.sin(angles[1]),
        (1 + np.sum((x[4:] - 0.5) ** 2)) * math.sin(angles[0]),
    )


class Case(NamedTuple):
    objective: Callable[[Any], Any]
    variables: int
    goals: int
    evaluations: int


CASES = {
    "zdt1": Case(zdt1, 30, 2, 25_000),
    "zdt2": Case(zdt2, 30, 2, 25_000),
    "zdt3": Case(zdt3, 30, 2, 25_000),
    "zdt4": Case(zdt4, 10, 2, 25_000),
    "zdt6": Case(zdt6, 10, 2, 25_000),
    "dtlz1": Case(dtlz1, 7, 3, 40_000),
    "dtlz2": Case(dtlz2, 12, 3, 25_000),
    "dtlz3": Case(dtlz3, 12, 3, 100_000),
    "dtlz4": Case(dtlz4, 12, 3, 25_000),
    "dtlz5": Case(dtlz5, 12, 3, 25_000),
    "dtlz7": Case(dtlz7, 22, 3, 25_000),
    "dtlz2-5": Case(dtlz2_of_five, 14, 5, 25_000),
}


def lattice(goals: int, most: int) -> Any:
    """Return the most of Das and Dennis's directions that number at most `most`."""
    from pymoo.util.ref_dirs import get_reference_directions

    divisions = 1
    while math.comb(divisions + goals, goals - 1) <= most:
        divisions += 1
    return get_reference_directions("das-dennis", goals, n_partitions=divisions)


def peer_problem(name: str) -> Any:
    from pymoo.problems import get_problem

    case = CASES[name]
    sizes = {"n_obj": case.goals} if name.startswith("dtlz") else {}
    return get_problem(name.split("-")[0], n_var=case.variables, **sizes)


def true_front(name: str) -> Any:
    from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

    problem = peer_problem(name)
    if name.startswith("zdt"):
        return problem.pareto_front(TRUE_POINTS)
    if name not in ("dtlz5", "dtlz7"):
        return problem.pareto_front(lattice(problem.n_obj, TRUE_POINTS))
    # pymoo would download these two.
    x = np.full((4 * TRUE_POINTS, problem.n_var), 0.5 if name == "dtlz5" else 0.0)
    x[:, :2] = np.random.default_rng(0).random((len(x), 2))
    values = problem.evaluate(x)
    return values[NonDominatedSorting().do(values, only_non_dominated_front=True)]


def igd(front: Any, truth: Any) -> float:
    """Return the mean distance from a point of the true front to the nearest that was found."""
    from scipy.spatial import KDTree

    return float(KDTree(front).query(truth)[0].mean())


def our_front(name: str, algorithm: str, population: int, evaluations: int, seed: int) -> Any:
    problem = peer_problem(name)
    result = cd.minimize(
        CASES[name].objective,
        list(zip(problem.xl, problem.xu, strict=True)),
        algorithm=algorithm,
        population=population,
        max_evaluations=evaluations,
        seed=seed,
        progress=False,
    )
    if not np.allclose(result.fun, problem.evaluate(result.x)):
        raise SystemExit(f"our {name} differs from pymoo's")
    return result.fun


def peer_front(name: str, algorithm: str, population: int, evaluations: int, seed: int) -> Any:
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.algorithms.moo.nsga3 import NSGA3
    from pymoo.optimize import minimize

    problem = peer_problem(name)
    if algorithm == "nsga2":
        peer = NSGA2(pop_size=population)
    else:
        peer = NSGA3(lattice(problem.n_obj, population), pop_size=population)
    # The whole population, since its NSGA-III reports only the winners of the niches.
    return minimize(problem, peer, ("n_eval", evaluations), seed=seed).pop.get("F")


def compare_quality(options: argparse.Namespace) -> None:
    if not introduce("Pareto fronts", find_device(), ["pymoo"]):
        return
    print(f"\nMedian IGD (worst) over {options.seeds} seeds, population {options.population}.")
    header("Problem", "Algorithm", "Evaluations", "Cladist", "pymoo", "Ratio")
    for name in options.problems:
        truth = true_front(name)
        evaluations = options.evaluations or CASES[name].evaluations
        for algorithm in options.algorithms:
            setup = name, algorithm, options.population, evaluations
            ours, peers = (
                [igd(front(*setup, seed), truth) for seed in range(1, options.seeds + 1)]
                for front in (our_front, peer_front)
            )
            cells = (f"{statistics.median(each):.5f} ({max(each):.5f})" for each in (ours, peers))
            ratio = statistics.median(ours) / statistics.median(peers)
            row(name, algorithm, f"{evaluations:,}", *cells, f"{ratio:.2f}")


def time_ours(population: int, dtype: str) -> float:
    bounds = [(0, 1)] * CASES["dtlz2"].variables
    search = cd.Search(dtlz2, bounds, algorithm="nsga2", population=population, dtype=dtype, seed=1)
    return median_seconds(lambda: search.step(SPEED_GENERATIONS)) / SPEED_GENERATIONS


def compare_speed(options: argparse.Namespace) -> None:
    has_peer = "evox" in introduce("A generation of NSGA-II", find_device(), ["evox", "torch"])
    print("\nDTLZ2 with 3 goals, in µs.")
    header("Population", "float64", "float32", "EvoX, float32", "Speed-up", "Goal")
    case = CASES["dtlz2"]
    with processes.Pool(1, PEER_TIMEOUT) as pool:
        for population in options.sizes:
            double, single = (time_ours(population, dtype) for dtype in ("float64", "float32"))
            job = "peers.with_evox.time_front", population, case.variables, case.goals
            peer = pool.submit(*job).result()[0] if has_peer else None
            theirs = figure(1e6 * peer) if peer else "failed" if has_peer else "-"
            ours = figure(1e6 * double), figure(1e6 * single)
            row(f"{population:,}", *ours, theirs, *verdict(peer and peer / single, SPEED_GOAL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    quality = commands.add_parser("quality", help="IGD beside pymoo's")
    quality.add_argument("--problems", nargs="+", choices=CASES, default=["zdt1", "zdt3", "dtlz2"])
    quality.add_argument("--algorithms", nargs="+", choices=["nsga2", "nsga3"], default=["nsga2"])
    quality.add_argument("--population", type=int, default=100)
    quality.add_argument("--evaluations", type=int, help="by default each problem's usual number")
    quality.add_argument("--seeds", type=int, default=10)
    quality.set_defaults(run=compare_quality)
    speed = commands.add_parser("speed", help="a generation's time beside EvoX's")
    speed.add_argument("--sizes", nargs="+", type=int, default=SPEED_POPULATIONS)
    speed.set_defaults(run=compare_speed)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()

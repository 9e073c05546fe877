"""Measure what migration over MPI costs and gains, and how evaluations scale with the ranks."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import cladist as cd

Solver = Callable[..., cd.Result]
WIDTH = 10
RANDOM = np.random.default_rng(1)
CITIES = RANDOM.uniform(0, 10_000, (3000, 2))
FLOWS, DISTANCES = RANDOM.integers(0, 100, (2, 50, 50))


def rastrigin(x: Any) -> Any:
    return np.sum((x - 1) ** 2 - 10 * np.cos(2 * math.pi * (x - 1)) + 10)


def assignment(place: Any) -> Any:
    return sum(FLOWS[i, j] * DISTANCES[place[i], place[j]] for i in range(50) for j in range(50))


def zdt1(x: Any) -> Any:
    lift = 1 + 9 * np.mean(x[1:])
    return x[0], lift * (1 - math.sqrt(x[0] / lift))


CASES: dict[str, Solver] = {
    "de, Rastrigin 300": partial(cd.minimize, rastrigin, [(-5, 5)] * 300, algorithm="de"),
    "ga, Rastrigin 300": partial(cd.minimize, rastrigin, [(-5, 5)] * 300, algorithm="ga"),
    "cmaes, Rastrigin 40": partial(cd.minimize, rastrigin, [(-5, 5)] * 40, algorithm="cmaes"),
    "anneal, assignment 50": partial(cd.minimize, assignment, {"place": cd.Permutation(50)}),
    "nsga2, ZDT1 2,000": partial(cd.minimize, zdt1, [(0, 1)] * 2000),
    "eax, 3,000 cities": partial(cd.tsp, CITIES),
}


def quality(result: cd.Result) -> float:
    """Lower is better."""
    return -result.hypervolume([1.1, 11]) if result.directions else float(result.fun)


def measure(name: str, solve: Solver, options: argparse.Namespace) -> None:
    """The peer of a job is the same ranks, searching at the same time and never meeting."""
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    rank, ranks = comm.Get_rank(), comm.Get_size()
    solve(comm=comm, max_generations=3, migration_every=1)  # Compiles all that migration needs.
    solve = partial(solve, max_time=options.seconds)
    rows = []
    for seed in range(options.seeds):
        job = solve(comm=comm, seed=seed, asynchronous=options.asynchronous)
        shares = [one.migration_seconds / job.seconds for one in job.ranks]
        comm.Barrier()
        own = solve(seed=seed * ranks + rank, device=device_of(job, rank))
        if (apart := comm.gather((own.nfev / own.seconds, quality(own)))) is not None:
            alone = solve(seed=seed)
            rates = job.nfev / job.seconds, sum(rate for rate, _ in apart)
            gains = (rate / (alone.nfev / alone.seconds) for rate in rates)
            found = quality(job), min(value for _, value in apart), quality(alone)
            rows.append((*gains, min(shares), max(shares), *found))
        rest(comm)
    if rank == 0:
        medians = [statistics.median(column) for column in zip(*rows, strict=True)]
        cells = map(format, medians, [".2f"] * 2 + [".1%"] * 2 + [".7g"] * 3)
        print(f"{name:22}", *(cell.rjust(WIDTH) for cell in cells), flush=True)


def device_of(job: cd.Result, rank: int) -> cd.Device:
    """The one that the rank had in the job, on a machine whose devices of one name are alike."""
    alike = [device for device in cd.devices() if device.name == job.ranks[rank].device]
    return alike[rank % len(alike)]


def rest(comm: Any) -> None:
    """A barrier that leaves the cores to the rank that is still measuring."""
    request = comm.Ibarrier()
    while not request.Test():
        time.sleep(0.01)


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, default=max(cores // 2, 2))
    parser.add_argument("--seconds", type=float, default=10, help="of each search")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--asynchronous", action="store_true")
    parser.add_argument("--device", default="cpu", help="on a CPU each rank gets one thread")
    parser.add_argument("--only", default="", help="the cases whose names hold this")
    parser.add_argument("--as-rank", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_rank:
        for name, solve in CASES.items():
            if options.only in name:
                measure(name, solve, options)
        return

    settings = {"CLADIST_DEVICE": options.device, "POCL_MAX_PTHREAD_COUNT": "1"}
    os.environ.update(settings, OPENBLAS_NUM_THREADS="1")
    device = cd.compile(zdt1, [(0, 1)] * 2).device
    print(f"{options.ranks} ranks on {device}, {options.seconds:g} s a search, medians")
    print(f"{'':22} evaluations over one's  share in migration  best value")
    titles = "job", "apart", "least", "most", "job", "apart", "one rank"
    print(f"{'':22}", *(title.rjust(WIDTH) for title in titles), flush=True)
    launch = [
        "mpirun",
        "--allow-run-as-root",
        "--oversubscribe",
        "--use-hwthread-cpus",
        "--bind-to",
        "none",
    ]
    if cores >= options.ranks:  # Ranks that wander among the cores vary far more in speed.
        launch[-1:] = "hwthread", "--map-by", f"slot:PE={cores // options.ranks}"
    rank = [sys.executable, "-m", "mpi4py", __file__, "--as-rank", *sys.argv[1:]]
    sys.exit(subprocess.call([*launch, "-n", str(options.ranks), *rank]))


if __name__ == "__main__":
    main()

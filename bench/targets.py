"""Time the default search to a target: beside pygmo on a CPU, and three libraries on a GPU."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from common.problems import Problem
from common.report import attempt, figure, find_device, header, introduce, row, verdict
from common.suite import suite
from common.timing import timed
from peers.worker import Outcome

GPU_PEERS = {"evosax": "jax", "evox": "torch", "evotorch": "torch"}  # and what each runs on
OUR_SECONDS = 10
# A peer gets this many times Cladist's time, within these seconds.
CAP_FACTOR, LEAST_CAP, MOST_CAP = 20, 0.5, 3.0


def time_cladist(problem: Problem, seeds: int) -> Outcome:
    solve = partial(problem.solve, max_time=OUR_SECONDS)
    first = timed(partial(solve, seed=0))
    runs = []
    for seed in range(1, seeds + 1):
        result, seconds, _ = timed(partial(solve, seed=seed))
        runs.append((seconds if result.reason == "target" else math.inf, problem.check(result)))
    return Outcome.of(f"`{first.result.algorithm}`", first.wall, runs)


def cap_for(ours: Outcome | None) -> float:
    return min(max(CAP_FACTOR * ours.seconds, LEAST_CAP), MOST_CAP) if ours else LEAST_CAP


def time_peer(
    peer: str, problem: Problem, cap: float, folder: Path, options: argparse.Namespace
) -> list[Outcome | None]:
    """Return an outcome for each contender, or None where one failed."""
    results = folder / f"{peer} {problem.name}"
    results.touch()
    arguments = peer, problem.name, options.seeds, cap, folder / "lock", results
    command = [sys.executable, "-m", "peers.worker", *map(str, arguments)]
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    settings = {"PYTHONPATH": path, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    run = partial(subprocess.run, env=os.environ | settings, stdout=sys.stderr, check=True)
    ended = attempt(f"{peer} on {problem.name}", partial(run, command, timeout=options.timeout))
    lines = map(json.loads, results.read_text().splitlines())
    outcomes = [line and Outcome(*line) for line in lines] + ([] if ended else [None])
    if options.verbose:
        for outcome in outcomes:
            print(f"{problem.name}, {peer}: {describe(problem, outcome, cap)}", file=sys.stderr)
    return outcomes


def describe(problem: Problem, outcome: Outcome | None, cap: float) -> str:
    if outcome is None:
        return "failed"
    if math.isinf(outcome.seconds):
        best = f"{problem.sign * outcome.best:.8g}"
        return f"over {figure(1e3 * cap)}, at {best} ({outcome.label})"
    notes = [outcome.label, f"first call {outcome.first:.2f} s"]
    if outcome.reached < outcome.runs:
        notes.append(f"{outcome.reached} of {outcome.runs} seeds")
    return f"{figure(1e3 * outcome.seconds)} ({'; '.join(notes)})"


def report(
    problem: Problem, ours: Outcome | None, peers: list[list[Outcome | None]], goal: float
) -> None:
    cap, cells, times = cap_for(ours), [], []
    for outcomes in peers:
        finished = [outcome for outcome in outcomes if outcome]
        best = min(finished, key=lambda each: (each.seconds, each.best), default=None)
        cell = describe(problem, best, cap) if outcomes else "-"
        cells.append(cell + ("; another failed" if best and None in outcomes else ""))
        times += [best.seconds] if best else []
    ratio, met = verdict(None, goal)
    if ours and times and math.isfinite(min(times)):
        ratio, met = verdict(min(times) / ours.seconds, goal)
    elif ours and times and math.isfinite(ours.seconds):
        least = cap / ours.seconds
        ratio = f"over {figure(least)}"
        met = f"{goal:g}, {'met' if least >= goal else 'not shown within the cap'}"
    own = describe(problem, ours, OUR_SECONDS)
    row(problem.name, f"{problem.target:.8g}", own, *cells, ratio, met)


def compare(folder: Path, options: argparse.Namespace) -> bool:
    device = find_device()
    wanted = options.peers if options.peers is not None else GPU_PEERS
    if options.peers is None and not device.is_gpu:
        wanted = ["pygmo"]
    packages = [*wanted, *(GPU_PEERS[peer] for peer in wanted if peer in GPU_PEERS)]
    peers = [name for name in introduce("Time to a target", device, packages) if name in wanted]
    for_pygmo = "pygmo" in wanted or not (wanted or device.is_gpu)
    problems = [
        problem
        for problem in suite(for_pygmo)
        if any(part.lower() in problem.name.lower() for part in options.only)
    ]
    print(
        f"\nWall milliseconds of a whole, warm search in float64, as the median of {options.seeds}"
        " seeds. A peer shows its\nbest algorithm and population, or its value at the cap."
        " A first call compiles, with empty caches."
    )
    if not for_pygmo and "CLADIST_DATA" not in os.environ:
        print("CLADIST_DATA is not set, so the published instances are skipped.")
    if options.jobs > 1:
        print(f"The peers compile {options.jobs} at a time, which lengthens their first calls.")

    # All of Cladist's first, since they set the caps.
    ours = [attempt(each.name, time_cladist, each, options.seeds) for each in problems]
    header("Problem", "Target", "Cladist", *peers, "Speed-up", "Goal")
    (folder / "lock").touch()
    with ThreadPoolExecutor(options.jobs) as pool:
        pending = [
            [pool.submit(time_peer, peer, problem, cap_for(own), folder, options) for peer in peers]
            for problem, own in zip(problems, ours, strict=True)
        ]
        for problem, own, futures in zip(problems, ours, pending, strict=True):
            report(problem, own, [future.result() for future in futures], 1 if for_pygmo else 10)
    return None in ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the problems' names")
    parser.add_argument("--peers", nargs="*", choices=["pygmo", *GPU_PEERS])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1, help="peers that compile at once")
    parser.add_argument("--timeout", type=float, default=300, help="for a peer on one problem")
    parser.add_argument("--verbose", action="store_true", help="show every contender, on stderr")
    options = parser.parse_args()
    if options.peers and "pygmo" in options.peers and len(options.peers) > 1:
        parser.error("pygmo has problems of its own, so it runs without the other peers")
    with tempfile.TemporaryDirectory() as folder:
        for cache in "CUDA_CACHE_PATH", "POCL_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR":
            os.environ[cache] = f"{folder}/{cache}"
        sys.exit(compare(Path(folder), options))


if __name__ == "__main__":
    main()

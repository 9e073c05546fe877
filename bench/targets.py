"""Time the default search to a target: beside pygmo on a CPU, and three libraries on a GPU."""

import argparse
import math
import os
import sys
import tempfile
from functools import partial

from common import processes
from common.problems import Problem
from common.report import attempt, figure, find_device, header, introduce, row, verdict
from common.suite import suite
from common.timing import timed
from peers.race import Outcome

GPU_PEERS = {"evosax": "jax", "evox": "torch", "evotorch": "torch"}  # and what each runs on
OUR_SECONDS = 10
# A peer gets this many times Cladist's time, but at least these seconds.
CAP_FACTOR, LEAST_CAP = 20, 0.5


def time_cladist(problem: Problem, seeds: int) -> Outcome:
    solve = partial(problem.solve, max_time=OUR_SECONDS)
    first = timed(partial(solve, seed=0))
    runs = []
    for seed in range(1, seeds + 1):
        result, seconds, _ = timed(partial(solve, seed=seed))
        runs.append((seconds if result.reason == "target" else math.inf, problem.check(result)))
    return Outcome.of(f"`{first.result.algorithm}`", first.wall, runs)


def cap_for(ours: Outcome | None, most: float) -> float:
    return min(max(CAP_FACTOR * ours.seconds if ours else 0, LEAST_CAP), most)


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
    problem: Problem,
    ours: Outcome | None,
    peers: list[list[Outcome | None]],
    cap: float,
    goal: float,
) -> None:
    cells, times = [], []
    for outcomes in peers:
        finished = [outcome for outcome in outcomes if outcome]
        best = min(finished, key=lambda each: (each.seconds, each.best), default=None)
        note = "; another failed" if best and None in outcomes else ""
        cells.append(describe(problem, best, cap) + note)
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


def compare(options: argparse.Namespace) -> bool:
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
        " seeds. Cladist has its\ndefault settings. A peer has the algorithm, population and"
        " settings that did best on that kind of\nproblem, and shows its best value if it passes"
        " the cap. A first call compiles, with empty caches."
    )
    if not for_pygmo and "CLADIST_DATA" not in os.environ:
        print("CLADIST_DATA is not set, so the published instances are skipped.")
    if options.jobs > 1:
        print(f"Up to {options.jobs} peers compile at once, also while another is timed.")

    ours = []  # All of these come first, since they set the caps.
    for problem in problems:
        ours.append(attempt(problem.name, time_cladist, problem, options.seeds))
        if options.verbose:
            print(problem.name, describe(problem, ours[-1], OUR_SECONDS), file=sys.stderr)
    header("Problem", "Target", "Cladist", *peers, "Speed-up", "Goal")
    caps = [cap_for(own, options.cap) for own in ours]
    with processes.Pool(options.jobs, options.timeout) as pool:
        submit = partial(pool.submit, "peers.race.contest")
        pending = [
            [submit(peer, problem.name, options.seeds, cap) for peer in peers]
            for problem, cap in zip(problems, caps, strict=True)
        ]
        for problem, own, cap, futures in zip(problems, ours, caps, pending, strict=True):
            outcomes = [[each and Outcome(*each) for each in one.result()] for one in futures]
            if options.verbose:
                for peer, contenders in zip(peers, outcomes, strict=True):
                    print(peer, [describe(problem, c, cap) for c in contenders], file=sys.stderr)
            report(problem, own, outcomes, cap, 1 if for_pygmo else 10)
    return None in ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the problems' names")
    parser.add_argument("--peers", nargs="*", choices=["pygmo", *GPU_PEERS])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--cap", type=float, default=3, help="the most seconds for a peer's seed")
    processes.add_options(parser)
    parser.add_argument("--verbose", action="store_true", help="show every contender, on stderr")
    options = parser.parse_args()
    if options.peers and "pygmo" in options.peers and len(options.peers) > 1:
        parser.error("pygmo has problems of its own, so it runs without the other peers")
    with tempfile.TemporaryDirectory() as folder:
        for cache in "CUDA_CACHE_PATH", "POCL_CACHE_DIR":
            os.environ[cache] = f"{folder}/{cache}"
        sys.exit(compare(options))


if __name__ == "__main__":
    main()

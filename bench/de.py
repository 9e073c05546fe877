"""Time a generation of DE on float32 Rastrigin, beside EvoX if that is installed."""

import argparse
import importlib.util
import json
import math
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

# Population, variables, and the microseconds to beat on an H100.
CASES = [(1024, 32, 15.0), (65536, 32, 33.8), (65536, 128, 101), (1048576, 32, 429)]
BOUND = 5.12
PEER_GENERATIONS = 200


def time_evox(population: int, variables: int) -> float:
    """Return the seconds a generation takes at its fastest: compiled, replayed as a CUDA graph."""
    import torch
    from evox import algorithms, core, workflows

    class Rastrigin(core.Problem):  # type: ignore[misc]
        def evaluate(self, x: Any) -> Any:
            return 10 * variables + (x * x - 10 * torch.cos(2 * math.pi * x)).sum(dim=1)

    torch.set_default_device("cuda")
    high = torch.full((variables,), BOUND)
    workflow = workflows.StdWorkflow(algorithms.DE(population, -high, high), Rastrigin())
    workflow.init_step()
    step = core.compile(workflow.step, dynamic=False)
    for _ in range(3):
        step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    times = []
    for _ in range(5):
        torch.cuda.synchronize()
        began = time.perf_counter()
        for _ in range(PEER_GENERATIONS):
            graph.replay()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - began) / PEER_GENERATIONS)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build/bench")
    parser.add_argument("--sizes", type=int, default=len(CASES), help="run only the first few")
    parser.add_argument("--alone", action="store_true", help="leave EvoX out")
    options = parser.parse_args()
    has_peer = not options.alone and importlib.util.find_spec("evox") is not None

    print("| Size | µs | To beat on an H100 | EvoX µs | Speed-up | Device |")
    print("|---|---|---|---|---|---|")
    for population, variables, goal in CASES[: options.sizes]:
        command = [options.build / "bench/generation", "de", str(population), str(variables)]
        run = json.loads(subprocess.check_output(command))
        if not run["last_best"] < run["first_best"]:
            raise SystemExit(f"the search at {population} x {variables} made no progress")
        peer = "- | -"
        if has_peer:
            seconds = time_evox(population, variables)
            peer = f"{seconds * 1e6:.1f} | {seconds / run['seconds']:.2f}"
        print(
            f"| {population} x {variables} | {run['seconds'] * 1e6:.1f} | {goal} | {peer} "
            f"| {run['device']} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

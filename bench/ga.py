"""Time a generation of the GA on float32 Rastrigin, beside evosax if that is installed."""

import argparse
import importlib.util
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

# Population, variables, and the goal in microseconds on an H100.
CASES = [(1024, 32, 12), (65536, 32, 25), (65536, 128, 70), (1048576, 32, 280)]
BOUND = 5.12
PEER_GENERATIONS = 50


def time_evosax(population: int, variables: int) -> tuple[float, str]:
    """Return the seconds a generation of SimpleGA takes under jit and scan, and its device."""
    import jax
    import jax.numpy as jnp
    from evosax.algorithms import SimpleGA

    def rastrigin(x: Any) -> Any:
        return 10 * variables + jnp.sum(x * x - 10 * jnp.cos(2 * jnp.pi * x), axis=-1)

    ga = SimpleGA(population_size=population, solution=jnp.zeros(variables))
    params = ga.default_params

    def generation(state: Any, key: Any) -> tuple[Any, None]:
        ask_key, tell_key = jax.random.split(key)
        candidates, state = ga.ask(ask_key, state, params)
        return ga.tell(tell_key, candidates, rastrigin(candidates), state, params)[0], None

    key = jax.random.key(1)
    start = jax.random.uniform(key, (population, variables), minval=-BOUND, maxval=BOUND)
    state = ga.init(key, start, rastrigin(start), params)
    keys = jax.random.split(key, PEER_GENERATIONS)
    run = jax.jit(lambda state: jax.lax.scan(generation, state, keys)[0])
    times = []
    for _ in range(6):
        began = time.perf_counter()
        jax.block_until_ready(run(state))
        times.append((time.perf_counter() - began) / PEER_GENERATIONS)
    return statistics.median(times[1:]), jax.devices()[0].device_kind


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build/bench")
    parser.add_argument("--sizes", type=int, default=len(CASES), help="run only the first few")
    options = parser.parse_args()
    cases = CASES[: options.sizes]
    has_peer = importlib.util.find_spec("evosax") is not None

    # All of ours first, because JAX takes most of the device's memory for good.
    program = options.build / "bench/generation"
    runs = [
        json.loads(subprocess.check_output([program, "ga", str(p), str(v)])) for p, v, _ in cases
    ]
    print(f"Cladist on {runs[0]['device']}" + ("" if has_peer else "; evosax is not installed"))
    print("| Size | µs | H100 goal | Times a copy | Memory / allowed | evosax µs | Speed-up |")
    print("|---|---|---|---|---|---|---|")
    peer_device = None
    for (population, variables, goal), run in zip(cases, runs, strict=True):
        if not run["last_best"] < run["first_best"]:
            raise SystemExit(f"the search at {population} x {variables} made no progress")
        seconds = run["seconds"]
        allowed = population * (2.5 * 4 * variables + 32)
        peer = "- | -"
        if has_peer:
            peer_seconds, peer_device = time_evosax(population, variables)
            peer = f"{peer_seconds * 1e6:.0f} | {peer_seconds / seconds:.1f}"
        print(
            f"| {population} x {variables} | {seconds * 1e6:.1f} | {goal} "
            f"| {seconds / run['copy_seconds']:.1f} | {run['peak_bytes'] / allowed:.2f} | {peer} |"
        )
    if peer_device:
        print(f"evosax on {peer_device}")


if __name__ == "__main__":
    main()

"""Time many calls of minimize on one small fit with new data, beside SciPy on the same."""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize

import cladist as cd
from common.reals import decay_error
from common.report import find_device, header, introduce

ROWS = 50
NOISE = 0.01
TIMES = np.linspace(0, 3, ROWS)
BOUNDS = {"height": (0.0, 5.0), "rate": (0.0, 5.0), "base": (-1.0, 1.0)}
SPACE = {name: cd.Real(*bounds) for name, bounds in BOUNDS.items()}
SLACK = 1e-3  # A fit must come this close to the least squares, as a share of them.
WARM_UP = 3

FIT_IN_C = cd.CObjective("""
cld_real objective(cld_candidate c, cld_env env) {
    cld_real total = 0;
    for (int i = 0; i < env->shape.t[0]; i++) {
        const cld_real error = c->height * exp(-c->rate * env->t[i]) + c->base - env->y[i];
        total += error * error;
    }
    return total;
}""")


def fit_with_one(height: float, rate: float, base: float, t: Any, y: Any) -> Any:
    cd.require(height + base <= 4)
    return decay_error(height, rate, base, t, y)


def fit_with_two(height: float, rate: float, base: float, t: Any, y: Any) -> Any:
    cd.require(height * rate <= 8)
    return fit_with_one(height, rate, base, t, y)


def with_data(objective: Any) -> Callable[..., cd.Result]:
    return lambda y, **options: cd.minimize(objective, SPACE, {"t": TIMES, "y": y}, **options)


def with_closure(y: Any, **options: Any) -> cd.Result:
    return cd.minimize(
        lambda x: np.sum((x[0] * np.exp(-x[1] * TIMES) + x[2] - y) ** 2),
        list(BOUNDS.values()),
        **options,
    )


CASES = {
    "A loop in Python": with_data(decay_error),
    "A new closure in NumPy": with_closure,
    "With a `require`": with_data(fit_with_one),
    "With two, whose scales are sampled": with_data(fit_with_two),
    "`CObjective`": with_data(FIT_IN_C),
}


def curve(t: Any, height: Any, rate: Any, base: Any) -> Any:
    return height * np.exp(-rate * t) + base


def problems(count: int) -> list[tuple[Any, float]]:
    """Return each one's data, and the value that is good enough, from Levenberg-Marquardt."""
    rng, made = np.random.default_rng(1), []
    for _ in range(count):
        truth = rng.uniform([1, 0.8, -0.5], [3, 2, 0.5])
        y = curve(TIMES, *truth) + rng.normal(0, NOISE, ROWS)
        best = optimize.curve_fit(curve, TIMES, y, truth)[0]
        made.append((y, float(np.sum((curve(TIMES, *best) - y) ** 2)) * (1 + SLACK)))
    return made


def check(x: Any, y: Any, target: float) -> None:
    value = np.sum((curve(TIMES, *(x.values() if isinstance(x, dict) else x)) - y) ** 2)
    if not value <= target * (1 + SLACK):
        raise SystemExit(f"a fit ended at {value}, above {target}")


def stop_at(target: float) -> Callable[[Any], bool]:
    return lambda intermediate_result: intermediate_result.fun <= target


def time_scipy(work: list[tuple[Any, float]]) -> float:
    """Return the median time to the same targets, with the whole population in one NumPy call."""
    times = []
    for seed, (y, target) in enumerate(work):
        began = time.perf_counter()
        result = optimize.differential_evolution(
            lambda x, y=y: np.sum((curve(TIMES[:, None], *x) - y[:, None]) ** 2, axis=0),
            list(BOUNDS.values()),
            callback=stop_at(target),
            tol=0,
            polish=False,
            updating="deferred",
            vectorized=True,
            rng=seed,
        )
        times.append(time.perf_counter() - began)
        check(result.x, y, target)
    return statistics.median(times)


def time_cladist(
    call: Callable[..., cd.Result], work: list[tuple[Any, float]]
) -> tuple[list[float], list[float]]:
    """Return each call's wall time, and that less the time of its generations."""
    walls, overheads = [], []
    for seed, (y, target) in enumerate(work[:WARM_UP] + work):
        began = time.perf_counter()
        result = call(y, target=target, seed=seed, progress=False)
        walls.append(time.perf_counter() - began)
        overheads.append(walls[-1] - result.seconds)
        check(result.x, y, target)
    return walls[WARM_UP:], overheads[WARM_UP:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1000)
    work = problems(parser.parse_args().calls)
    peer = time_scipy(work[:100])
    introduce("Many small searches", find_device(), ["scipy"])
    print(f"\n{len(work):,} fits of 3 parameters to {ROWS} new rows.")
    header("Objective", "Overhead, ms: median", "Mean", "Whole call, ms", "SciPy, ms", "Speed-up")
    for name, call in CASES.items():
        walls, overheads = time_cladist(call, work)
        whole = statistics.median(walls)
        times = statistics.median(overheads), statistics.mean(overheads), whole, peer
        cells = " | ".join(f"{seconds * 1e3:.2f}" for seconds in times)
        print(f"| {name} | {cells} | {peer / whole:.1f} |", flush=True)


if __name__ == "__main__":
    main()

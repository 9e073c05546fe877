"""Time the default search to the optimum of problems over reals, written in plain Python."""

import argparse
import os
import re
import statistics
from collections.abc import Callable, Iterator
from math import cos, exp, pi
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import cladist as cd


class Case(NamedTuple):
    name: str
    objective: Callable[..., Any]
    space: Any
    data: dict[str, Any]
    target: float
    cpu_seconds: float = 5
    gpu_seconds: float = 1


def vessel(shell: int, head: int, radius: float, length: float) -> float:
    wall, cap = 0.0625 * shell, 0.0625 * head
    cd.require(wall >= 0.0193 * radius)
    cd.require(cap >= 0.00954 * radius)
    cd.require(pi * radius**2 * (length + 4 * radius / 3) >= 1_296_000)
    return (
        0.6224 * wall * radius * length
        + 1.7781 * cap * radius**2
        + 3.1661 * wall**2 * length
        + 19.84 * wall**2 * radius
    )


def rastrigin(x: Any, optimum: Any) -> float:
    total = 10.0 * len(x)
    for i in range(len(x)):
        z = x[i] - optimum[i]
        total += z * z - 10 * cos(2 * pi * z)
    return total


def rosenbrock(x: Any) -> Any:
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def ellipsoid(x: Any, optimum: Any, rotation: Any, weights: Any) -> Any:
    return np.sum(weights * (rotation @ (x - optimum)) ** 2)


def classics() -> Iterator[Case]:
    plates, inches = cd.Int(1, 99), cd.Real(10, 200)
    space = {"shell": plates, "head": plates, "radius": inches, "length": inches}
    yield Case("Pressure vessel", vessel, space, {}, 6059.7145, 2, 0.2)
    # Optima lie off the centre, which some searches favour.
    rng = np.random.default_rng(0)
    data = {"optimum": rng.uniform(-2, 2, 100)}
    yield Case("Rastrigin, 100", rastrigin, [(-5.12, 5.12)] * 100, data, 1e-8)
    yield Case("Rosenbrock, 30", rosenbrock, [(-5, 10)] * 30, {}, 1e-8)
    data = {
        "optimum": rng.uniform(-4, 4, 30),
        "rotation": np.linalg.qr(rng.normal(size=(30, 30)))[0],
        "weights": np.logspace(0, 6, 30),
    }
    yield Case("Rotated ellipsoid, 30", ellipsoid, [(-5, 5)] * 30, data, 1e-8)


def rational(b: Any, x: float) -> Any:
    return (b[0] + x * (b[1] + x * (b[2] + x * b[3]))) / (1 + x * (b[4] + x * (b[5] + x * b[6])))


MODELS: dict[str, Callable[[Any, float], Any]] = {
    "Eckerle4": lambda b, x: b[0] / b[1] * exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
    "MGH09": lambda b, x: b[0] * (x * x + x * b[1]) / (x * x + x * b[2] + b[3]),
    "Misra1a": lambda b, x: b[0] * (1 - exp(-b[1] * x)),
    "Rat43": lambda b, x: b[0] / (1 + np.exp(b[1] - b[2] * x)) ** (1 / b[3]),
    "Thurber": rational,
}


def fit(name: str, text: str) -> Case:
    model = MODELS[name]

    def residual(b: Any, xs: Any, ys: Any) -> Any:
        return sum((model(b, x) - y) ** 2 for x, y in zip(xs, ys, strict=True))

    starts = np.array(re.findall(r"b\d+ = +(\S+) +(\S+)", text), float)
    bounds = np.column_stack([starts.min(axis=1) / 10, starts.max(axis=1) * 10])
    (certified,) = re.findall(r"Residual Sum of Squares: +(\S+)", text)
    ys, xs = np.loadtxt(text.splitlines()[60:]).T
    return Case(
        f"NIST {name}", residual, bounds, {"xs": xs, "ys": ys}, float(certified) * (1 + 1e-6)
    )


def fits() -> Iterator[Case]:
    if "CLADIST_DATA" not in os.environ:
        print("CLADIST_DATA is not set, so the NIST fits are skipped")
        return
    for name in MODELS:
        yield fit(name, Path(os.environ["CLADIST_DATA"], "nist", f"{name}.dat").read_text())


def report(case: Case, seeds: int, algorithm: str, device: cd.Device) -> str:
    limit = case.gpu_seconds if device.is_gpu else case.cpu_seconds
    options: dict[str, Any] = {"algorithm": algorithm, "target": case.target, "max_time": limit}
    results = [
        cd.minimize(case.objective, case.space, case.data, seed=seed, progress=False, **options)
        for seed in range(1, seeds + 1)
    ]
    seconds = [result.seconds for result in results]
    return (
        f"| {case.name} | {sum(result.reason == 'target' for result in results)} of {seeds} "
        f"| {limit:g} | {statistics.median(seconds):.3f} | {max(seconds):.3f} "
        f"| {statistics.median(result.nfev for result in results):,.0f} "
        f"| {results[0].algorithm} | {device.name} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--algorithm", default="auto")
    parser.add_argument("--only", default="", help="a part of the problem's name")
    options = parser.parse_args()
    default = cd.compile(lambda x: x[0], [(0, 1)]).device
    device = next(device for device in cd.devices() if device.name == default)
    cases = [case for case in (*classics(), *fits()) if options.only in case.name]
    print(
        "| Problem | Reached | Limit, s | Median, s | Slowest, s | Evaluations | Chose | Device |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for case in cases:
        print(report(case, options.seeds, options.algorithm, device), flush=True)


if __name__ == "__main__":
    main()

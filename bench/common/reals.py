"""The problems over reals, each in plain Python for Cladist and in arrays for the peers."""

import math
import re
from collections.abc import Iterator
from math import cos, pi
from typing import Any

import numpy as np

import cladist as cd
from common.problems import Box, Problem, cube, data_folder
from common.timing import Function

RASTRIGIN_BOUND = 5.12
VOLUME = 1_296_000
PENALTY = 1e5  # above the cost of any good vessel


def vessel_cost(wall: Any, cap: Any, radius: Any, length: Any) -> Any:
    return (
        0.6224 * wall * radius * length
        + 1.7781 * cap * radius**2
        + 3.1661 * wall**2 * length
        + 19.84 * wall**2 * radius
    )


def vessel(shell: int, head: int, radius: float, length: float) -> Any:
    wall, cap = 0.0625 * shell, 0.0625 * head
    cd.require(wall >= 0.0193 * radius)
    cd.require(cap >= 0.00954 * radius)
    cd.require(pi * radius**2 * (length + 4 * radius / 3) >= VOLUME)
    return vessel_cost(wall, cap, radius, length)


def vessels(ops: Any, x: Any) -> Any:
    wall, cap = 0.0625 * ops.round(x[:, 0]), 0.0625 * ops.round(x[:, 1])
    radius, length = x[:, 2], x[:, 3]
    shortfalls = (
        0.0193 * radius - wall,
        0.00954 * radius - cap,
        1 - pi * radius**2 * (length + 4 * radius / 3) / VOLUME,
    )
    violation = sum(ops.clip(shortfall, 0, None) for shortfall in shortfalls)
    return vessel_cost(wall, cap, radius, length) + PENALTY * violation


def rastrigin(x: Any, optimum: Any) -> float:
    total = 10.0 * len(x)
    for i in range(len(x)):
        z = x[i] - optimum[i]
        total += z * z - 10 * cos(2 * pi * z)
    return total


def rastrigin_numpy(x: Any) -> Any:
    return 10 * len(x) + np.sum(x**2 - 10 * np.cos(2 * np.pi * x))


def rastrigins(ops: Any, x: Any, optimum: Any = 0) -> Any:
    z = x - optimum
    return 10 * x.shape[1] + (z * z - 10 * ops.cos(2 * pi * z)).sum(1)


def rosenbrock(x: Any) -> Any:
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def rosenbrocks(ops: Any, x: Any) -> Any:
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(1)


def ellipsoid(x: Any, optimum: Any, rotation: Any, weights: Any) -> Any:
    return np.sum(weights * (rotation @ (x - optimum)) ** 2)


def ellipsoids(ops: Any, x: Any, optimum: Any, rotation: Any, weights: Any) -> Any:
    return (weights * ((x - optimum) @ rotation.T) ** 2).sum(1)


def bounded(name: str, family: str, objective: Function, box: Box, target: float = 1e-8) -> Problem:
    bounds = np.column_stack([box.low, box.high])
    return Problem(name, family, objective, bounds, box.arrays, target, box)


def classics(shift_bounds: bool = False) -> dict[str, Problem]:
    """Optima lie off the centre, which some searches favour.

    pygmo can only shift Rastrigin's bounds with its optimum, so beside it they shift for all.
    """
    plates, inches = cd.Int(1, 99), cd.Real(10, 200)
    space = {"shell": plates, "head": plates, "radius": inches, "length": inches}
    low, high = np.array([[1.0, 1, 10, 10], [99, 99, 200, 200]])
    box = Box(low, high, vessels, encode=lambda x: [x[name] for name in space])
    problems = [Problem("Pressure vessel", "vessel", vessel, space, {}, 6059.7145, box)]

    rng = np.random.default_rng(0)
    data = {"optimum": rng.uniform(-2, 2, 100)}
    low, high = cube(100, -RASTRIGIN_BOUND, RASTRIGIN_BOUND) + shift_bounds * data["optimum"]
    box = Box(low, high, rastrigins, data)
    problems.append(bounded("Rastrigin, 100", "rastrigin", rastrigin, box))

    box = Box(*cube(30, -5, 10), rosenbrocks)
    problems.append(bounded("Rosenbrock, 30", "rosenbrock", rosenbrock, box))

    data = {
        "optimum": rng.uniform(-4, 4, 30),
        "rotation": np.linalg.qr(rng.normal(size=(30, 30)))[0],
        "weights": np.logspace(0, 6, 30),
    }
    box = Box(*cube(30, -5, 5), ellipsoids, data)
    problems.append(bounded("Rotated ellipsoid, 30", "ellipsoid", ellipsoid, box))
    return {problem.family: problem for problem in problems}


def decay_error(height: float, rate: float, base: float, t: Any, y: Any) -> Any:
    total = 0
    for i in range(len(t)):
        total += (height * math.exp(-rate * t[i]) + base - y[i]) ** 2
    return total


def rational(b: Any, x: Any) -> Any:
    return (b[0] + x * (b[1] + x * (b[2] + x * b[3]))) / (1 + x * (b[4] + x * (b[5] + x * b[6])))


def models(exp: Function) -> dict[str, Function]:
    return {
        "Eckerle4": lambda b, x: b[0] / b[1] * exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
        "MGH09": lambda b, x: b[0] * (x * x + x * b[1]) / (x * x + x * b[2] + b[3]),
        "Misra1a": lambda b, x: b[0] * (1 - exp(-b[1] * x)),
        "Rat43": lambda b, x: b[0] / (1 + exp(b[1] - b[2] * x)) ** (1 / b[3]),
        "Thurber": rational,
    }


def fit(name: str, text: str) -> Problem:
    model = models(np.exp)[name]

    def residual(b: Any, xs: Any, ys: Any) -> Any:
        return sum((model(b, x) - y) ** 2 for x, y in zip(xs, ys, strict=True))

    def residuals(ops: Any, b: Any, xs: Any, ys: Any) -> Any:
        return ((models(ops.exp)[name](b.T[:, :, None], xs) - ys) ** 2).sum(1)

    starts = np.array(re.findall(r"b\d+ = +(\S+) +(\S+)", text), float)
    (certified,) = re.findall(r"Residual Sum of Squares: +(\S+)", text)
    ys, xs = np.loadtxt(text.splitlines()[60:]).T
    box = Box(starts.min(axis=1) / 10, starts.max(axis=1) * 10, residuals, {"xs": xs, "ys": ys})
    return bounded(f"NIST {name}", "fit", residual, box, float(certified) * (1 + 1e-6))


def fits() -> Iterator[Problem]:
    if root := data_folder():
        for name in models(np.exp):
            yield fit(name, (root / "nist" / f"{name}.dat").read_text())

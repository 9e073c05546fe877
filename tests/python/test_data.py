"""Globals, closures, data and the objects of a space."""

import functools
import math
import os
import subprocess
import sys
import types
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from agreement import agree, batch, compilations, sample
from precision import margin

import cladist as cd

X = {"x": cd.Real(-2, 2, 4)}
SCALE, OFFSET, STEPS, IS_ON, MODE = 2, 3, 4, True, "fast"
WEIGHTS = [1.0, 2.0, 3.0, 4.0]
VERBOSE = False


@dataclass
class Plant:
    gain: float
    matrix: np.ndarray
    limits: tuple

    @property
    def doubled(self):
        return 2 * self.gain

    def output(self, x):
        return self.doubled * (self.matrix @ x).sum() + self.limits[1]

    def __call__(self, x):
        return self.output(x) - self.limits[0]


def test_new_values_of_the_same_shape_compile_nothing(monkeypatch):
    plant = Plant(0.5, np.eye(4), (1, 2.5))
    picks = np.array([0, 3])

    def model(x, rate, table):
        total = SCALE * x @ WEIGHTS + plant.output(x) + x[picks].sum()
        for i in range(STEPS):
            total += rate**i + (i - OFFSET) // 2 + table["row"][i % 2]
        return total if IS_ON and MODE == "fast" else -total

    first = agree(model, X, {"rate": 0.5, "table": {"row": [1, 2]}})
    before = compilations()
    changes = {"SCALE": 2.5, "OFFSET": -7, "STEPS": 9, "IS_ON": False, "MODE": "slow"}
    for name, value in (changes | {"WEIGHTS": [0.0, -1.0, 5.0, 1e9]}).items():
        monkeypatch.setitem(globals(), name, value)
    plant.gain, plant.matrix, picks[:] = 3.0, np.arange(16.0).reshape(4, 4).T, [-1, 1]
    second = agree(model, X, {"rate": -1.5, "table": {"row": [-5, 0]}})
    assert (second.source, compilations()) == (first.source, before)


def test_values_are_read_at_each_search():
    goal = np.array([1])

    def gap(n):
        return abs(n - goal[0])

    for goal[0] in 3, 8:
        assert cd.minimize(gap, {"n": cd.Int(0, 9)}, max_generations=1).x == {"n": goal[0]}


def test_an_integer_that_fixes_a_shape_is_read_afresh_too():
    def spread(x, n):
        return (np.ones(n) * x[0]).sum() + sum([x[1]] * n) + x[:n].sum()

    for n in 2, 3:
        agree(spread, X, {"n": n})


def test_a_branch_that_a_flag_turns_off_need_not_compile():
    def chatty(x, weights=None):
        if VERBOSE:
            print(x)
        return x.sum() if weights is None else x @ weights

    agree(chatty, X)


def test_callables_of_every_kind():
    def weighted(power, x, *, scale=1):
        return scale * np.sum(np.abs(x) ** power)

    def doubling(function):
        @functools.wraps(function)
        def wrapper(*args, **keywords):
            return 2 * function(*args, **keywords)

        return wrapper

    class Negated:
        def __init__(self, function):
            functools.update_wrapper(self, function)
            self.__function = function

        def __call__(self, x):
            return -self.__function(x)

    plant = Plant(0.5, np.eye(4), (1, 2.5))
    cached = functools.cache(lambda v: v + 1)
    first, second = (lambda x: x[0]), (lambda x: -x[1])
    candidates = sample(X)
    functions = [
        functools.partial(weighted, 1.5, scale=3),
        doubling(first),
        Negated(second),
        plant,
        plant.output,
        lambda x: cached(x[0]) + np.vectorize(math.erf)(x).sum() + (lambda x: x[2])(x),
    ]
    for function in functions:
        wanted = [function(x=one["x"]) for one in candidates]
        np.testing.assert_allclose(
            cd.compile(function, X)(batch(candidates)), wanted, margin(1e-12)
        )


def test_ragged_lists_and_records():
    class Task(NamedTuple):
        machine: int
        hours: float

    jobs = [[Task(0, 3), Task(1, 2.5)], [Task(1, 1)], [Task(2, 4), Task(0, 1), Task(1, 2)]]
    settings = types.SimpleNamespace(due={0: 5, 1: 2, 2: 9})

    def lateness(order):
        free, total = [0] * 3, 0
        for job in order:
            clock = 0
            for task in jobs[job]:
                clock = free[task.machine] = max(clock, free[task.machine]) + task.hours
            machine, hours = jobs[job][-1]
            total += max(clock - settings.due[job], 0) + machine * hours * len(jobs[job])
        return total

    agree(lateness, {"order": cd.Permutation(3)})


class Metal(float, Enum):
    STEEL = 7.9
    TIN = 7.3


@dataclass(frozen=True)
class City:
    name: str
    place: tuple

    def distance(self, other):
        return math.dist(self.place, other.place)


CITIES = [City("Brno", (1, 2)), City("Łódź", (4, 6.5)), City('"*/', (0, -3)), City("Ur", (2, 2))]


def test_choices_of_any_objects():
    density = {"oak": 0.7, "pine": 0.5, "elm": 0.6}
    gauges = {0.5: 1, 1: 10, 2.25: 100}

    def cost(wood, size, metal, gauge, shape, depth, woods, big):
        width, height = size
        total = density[wood] * width * height + size[0] + (wood == "oak") + len(wood.upper())
        total += (
            metal.value * (metal is Metal.TIN)
            + metal * gauge
            + gauges[gauge] * gauge
            + shape(total)
        )
        total += (5 if depth is None else depth) + (wood in ("elm", "ash")) + big % 1000
        return total + sum(density[w] for w in woods if w != wood) + woods.count("pine")

    space = {
        "wood": cd.Choice(density),
        "size": cd.Choice([(1, 2), (3, 4.5)]),
        "metal": cd.Choice(Metal),
        "gauge": cd.Choice(gauges),
        "shape": cd.Choice([math.sin, abs, lambda v: v / 2]),
        "depth": cd.Choice([None, 2, 3]),
        "woods": cd.Choice(density, size=3),
        "big": cd.Choice([2**60 + 1, -(2**40) - 7]),
    }
    agree(cost, space)


def test_permutations_and_subsets_of_any_objects():
    names = [city.name for city in CITIES]
    nested = {a.name: {b.name: a.distance(b) for b in CITIES if b != a} for a in CITIES}
    paired = {(a, b): nested[a][b] + len(a) for a in nested for b in nested[a]}
    links = {(0, 1), (2, 1), (3, 0)}

    def length(route, cities, pair, turns):
        total = sum(nested[route[i - 1]][route[i]] for i in range(len(route)))
        total += sum(paired[a, b] for a, b in zip(route, route[1:] + route[:1], strict=True))
        previous = cities[-1]
        for city in cities:
            total += city.distance(previous) + route.index(city.name) * city.place[0]
            previous = city
        total += (route[0] < route[1]) + ("Ur" in pair) + sorted(pair).index(pair[0])
        return total + sum((turns[i], turns[i + 1]) in links for i in range(5))

    space = {
        "route": cd.Permutation(names),
        "cities": cd.Permutation(CITIES),
        "pair": cd.Subset(names, 2),
        "turns": cd.Permutation([0, 0, 1, 1, 2, 3]),
    }
    source = agree(length, space).source
    assert source.isascii()
    assert "Brno" not in source


def test_the_result_holds_the_users_own_objects():
    options = [[1, 2], [3, 4]]

    def cost(cities, row, grid, flag, level, pair, weights):
        return -cities[0].place[1] - row[1] + (grid[1][0] == "a") + flag + level + sum(pair)

    space = {
        "cities": cd.Permutation(CITIES),
        "row": cd.Choice(options),
        "grid": cd.Choice("ab", size=(2, 2)),
        "flag": cd.Bool(),
        "level": cd.Choice([1, 2.5]),
        "pair": cd.Subset([9, 2, 7], 2),
        "weights": cd.Simplex(3),
    }
    result = cd.minimize(cost, space, seed=1, max_generations=20)
    x = result.x
    assert x["cities"][0] is CITIES[1]
    assert x["row"] is options[1]
    assert (x["grid"][1][0], x["flag"], x["pair"].tolist()) == ("b", False, [2, 7])
    assert type(x["level"]) is int
    assert x["weights"].sum() == pytest.approx(1)
    assert cost(**x) == result.fun == -0.5
    assert cd.minimize(cost, space, init=x, max_generations=0).fun == result.fun


def test_hundreds_of_globals():
    constants = {f"k{i}": np.array([i, 0.5]) for i in range(200)}

    def total(x, **named):
        return x[0] * sum([row[int(x[1] > 0)] for row in named.values()])

    agree(total, X, constants)


def test_every_process_writes_the_same_source():
    """Otherwise the drivers' caches on disk would never serve."""
    script = (
        "import cladist as cd, test_language as t\n"
        "for f in t.loops_with_jumps, t.starts_as_none, t.swaps, t.loops_over_tuples:\n"
        "    print(cd.compile(f, t.VECTOR).source)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parent,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second

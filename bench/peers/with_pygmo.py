"""pygmo's algorithms on its own C++ problems, so that no Python runs between the checks."""

from collections.abc import Iterator
from typing import Any

import pygmo

from common.problems import Problem
from peers import Contenders, Steps

GENERATIONS = 50  # between checks of the target
ENDLESS = {"ftol": 0, "xtol": 0}
ADAPTIVE = ENDLESS | {"memory": True}

CONTENDERS: Contenders = {
    "rastrigin": [
        ("sade", 20, ADAPTIVE),
        ("sade", 30, ADAPTIVE),
        ("de1220", 20, ADAPTIVE),
        ("bee_colony", 10, {"limit": 2000}),
    ],
    "rosenbrock": [
        ("de", 10, ENDLESS),
        ("de", 20, ENDLESS),
        ("de1220", 30, ADAPTIVE),
        ("sade", 20, ADAPTIVE),
        ("cmaes", 20, ADAPTIVE | {"force_bounds": True}),
    ],
}


def native(problem: Problem) -> Any:
    if problem.family == "rosenbrock":
        return pygmo.problem(pygmo.rosenbrock(len(problem.box.low)))
    optimum = problem.data["optimum"]
    return pygmo.problem(pygmo.translate(pygmo.rastrigin(len(optimum)), optimum))


def prepare(problem: Problem, algorithm: str, population: int, **settings: Any) -> Steps:
    task = native(problem)

    def steps(seed: int) -> Iterator[tuple[float, Any]]:
        search = pygmo.algorithm(getattr(pygmo, algorithm)(GENERATIONS, seed=seed, **settings))
        members = pygmo.population(task, population, seed=seed)
        while True:
            members = search.evolve(members)
            yield members.champion_f[0], members.champion_x.copy

    return steps

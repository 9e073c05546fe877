"""EvoTorch's searchers on a vectorised problem that stays on the device."""

from collections.abc import Iterator
from typing import Any

import evotorch
import torch
from evotorch import algorithms, operators

from common.problems import Problem
from peers import SPREAD, Contenders, Steps

GENERATIONS = 5  # between checks of the target

CONTENDERS: Contenders = {
    **{family: [("CMAES", 512, {})] for family in ("vessel", "rosenbrock", "ellipsoid", "fit")},
    **{family: [("GA", 2048, {})] for family in ("rastrigin", "qap", "jobshop", "tour")},
    "knapsack": [("SNES", 1024, {})],
}


def genetic(task: Any, population: int, tournament: int = 4, rate: float = 1) -> Any:
    """`rate` is the number of genes that mutate in a child, on average."""
    crossover = operators.SimulatedBinaryCrossOver(task, tournament_size=tournament, eta=8)
    mutation = operators.GaussianMutation(
        task, stdev=SPREAD, mutation_probability=rate / task.solution_length
    )
    return algorithms.GeneticAlgorithm(
        task, popsize=population, operators=[crossover, mutation], re_evaluate=False
    )


def prepare(problem: Problem, algorithm: str, population: int, **settings: Any) -> Steps:
    evotorch.tools.set_default_logger_config(logger_level="ERROR", override=True)
    device = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")
    with device:
        unfold, in_box = problem.box.unfold(torch), problem.box.bind(torch)

    def cost(rows: Any) -> Any:
        # EvoTorch's read-only subclass would pass every operation through Python.
        return in_box(unfold(rows.as_subclass(torch.Tensor))).double()

    def steps(seed: int) -> Iterator[tuple[float, Any]]:
        torch.manual_seed(seed)
        task = evotorch.Problem(
            "min",
            cost,
            solution_length=len(problem.box.low),
            initial_bounds=(0, 1) if algorithm == "GA" else (0.25, 0.75),
            dtype=torch.float64,
            eval_dtype=torch.float64,
            device=device,
            vectorized=True,
            store_solution_stats=False,
        )
        if algorithm == "GA":
            search = genetic(task, population, **settings)
        else:
            kind = getattr(algorithms, algorithm)
            search = kind(task, popsize=population, stdev_init=SPREAD, **settings)

        def fetch() -> Any:
            members = search.population
            return unfold(members.values[members.evals.argmin()].clone()).cpu().numpy()

        while True:
            for _ in range(GENERATIONS):
                search.step()
            yield float(search.population.evals.min()), fetch

    return steps

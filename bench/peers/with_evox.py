"""EvoX's algorithms under torch.compile, and on a GPU replayed as CUDA graphs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from evox import algorithms, core, workflows
from evox.problems.numerical import DTLZ2

from common import generation, reals
from common.problems import Problem
from common.processes import turn
from common.timing import Function, median_seconds
from peers import Contenders, Steps

GENERATIONS = 20  # between checks of the target
TIMED_GENERATIONS = 100

GREEDY = {"base_vector": "best", "differential_weight": 0.7}
CONTENDERS: Contenders = {
    "vessel": [("DE", 512, GREEDY)],
    "rastrigin": [("DE", 128, {"differential_weight": 0.2, "cross_probability": 0.03})],
    "rosenbrock": [("JaDE", 1024, {}), ("DE", 128, {"cross_probability": 0.98})],
    "ellipsoid": [("JaDE", 1024, {})],
    "fit": [("DE", 512, GREEDY)],
    "qap": [("JaDE", 1024, {})],
    "knapsack": [("JaDE", 1024, {})],
    # The compiler takes minutes over a schedule's unrolled steps.
    "jobshop": [("DE", 1024, {"cross_probability": 0.1, "eager": True})],
    "tour": [("JaDE", 1024, {})],
}


def use_best_device() -> None:
    if torch.cuda.is_available():
        torch.set_default_device("cuda")


def workflow_of(algorithm: Any, cost: Function) -> Any:
    class Task(core.Problem):  # type: ignore[misc]
        def evaluate(self, rows: Any) -> Any:
            return cost(rows)

    return workflows.StdWorkflow(algorithm, Task())


def keep_in(state: dict[str, Any], algorithm: Any) -> None:
    """A step makes new tensors, but a graph reads the same ones at each replay."""
    for name, tensor in state.items():
        setattr(algorithm, name, tensor.copy_(getattr(algorithm, name)))


def replayed(workflow: Any, step: Function, generations: int) -> Function:
    """Return a function that runs that many steps, in one graph if there is a GPU."""
    state = dict(workflow.algorithm.named_buffers())

    def run(count: int = generations) -> None:
        for _ in range(count):
            step()
        keep_in(state, workflow.algorithm)

    run(3)
    if not torch.cuda.is_available():
        return run
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        run()
    replay: Function = graph.replay
    return replay


def prepare(
    problem: Problem, algorithm: str, population: int, eager: bool = False, **settings: Any
) -> Steps:
    use_best_device()
    torch.set_default_dtype(torch.float64)
    torch.compiler.reset()
    variables = len(problem.box.low)
    unfold, in_box = problem.box.unfold(torch), problem.box.bind(torch)
    low, high = torch.zeros(variables), torch.ones(variables)

    def cost(rows: Any) -> Any:
        return in_box(unfold(rows)).double()

    search = getattr(algorithms, algorithm)(population, low, high, **settings)
    workflow = workflow_of(search, cost)
    search = workflow.algorithm
    search.fit = cost(search.pop)
    state = dict(search.named_buffers())
    fresh = {name: tensor.clone() for name, tensor in state.items()}
    step = workflow.step if eager else core.compile(workflow.step, dynamic=False)
    advance = replayed(workflow, step, GENERATIONS)

    reseed = torch.cuda.manual_seed if torch.cuda.is_available() else torch.manual_seed

    def fetch() -> Any:
        return unfold(search.pop[search.fit.argmin()]).cpu().numpy()

    def steps(seed: int) -> Iterator[tuple[float, Any]]:
        reseed(seed)
        for name, tensor in state.items():
            tensor.copy_(fresh[name])
        # Scoring the start without compilation would cost more than the generation that does it.
        search.pop.uniform_()
        search.fit.fill_(torch.inf)
        while True:
            advance()
            yield float(search.fit.min()), fetch

    return steps


def finish(work: Function) -> None:
    work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()


def time_generation(population: int, variables: int) -> Iterator[float]:
    with turn(shared=True):
        use_best_device()
        high = torch.full((variables,), reals.RASTRIGIN_BOUND)
        cost = partial(reals.rastrigins, torch)
        workflow = workflow_of(algorithms.DE(population, -high, high), cost)
        workflow.init_step()
        search = workflow.algorithm
        first = float(search.fit.min())
        advance = replayed(workflow, core.compile(workflow.step, dynamic=False), TIMED_GENERATIONS)
    with turn():
        seconds = median_seconds(partial(finish, advance)) / TIMED_GENERATIONS
        best = int(search.fit.argmin())
        generation.check(first, float(search.fit[best]), search.pop[best].tolist())
    yield seconds


def time_front(population: int, variables: int, goals: int) -> Iterator[float]:
    """Time a generation of NSGA-II on DTLZ2. Its sorting waits for the host, so has no graph."""
    use_best_device()
    search = algorithms.NSGA2(population, goals, torch.zeros(variables), torch.ones(variables))
    workflow = workflows.StdWorkflow(search, DTLZ2(d=variables, m=goals))
    workflow.init_step()
    step = core.compile(workflow.step, dynamic=False)

    def advance() -> None:
        for _ in range(TIMED_GENERATIONS):
            step()

    yield median_seconds(partial(finish, advance)) / TIMED_GENERATIONS

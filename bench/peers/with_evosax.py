"""evosax's algorithms under jit and scan."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from evosax import algorithms

from common import generation, reals
from common.problems import Problem
from common.processes import turn
from common.timing import Function, median_seconds
from peers import SPREAD, Contenders, Steps

GENERATIONS = 20  # between checks of the target
TIMED_GENERATIONS = 50
MUTATION = np.float32(0.05)  # At the default of 1, SimpleGA diverges in 128 variables.

DE = "DifferentialEvolution"
CONTENDERS: Contenders = {
    "vessel": [(DE, 128, {"differential_weight": 0.7})],
    "rastrigin": [(DE, 64, {"differential_weight": 0.5, "crossover_rate": 0.01})],
    "rosenbrock": [("CMA_ES", 256, {})],
    "ellipsoid": [("CMA_ES", 256, {})],
    "fit": [(DE, 128, {"differential_weight": 0.7})],
    "qap": [("Sep_CMA_ES", 1024, {})],
    "knapsack": [("SNES", 1024, {})],
    "jobshop": [("SNES", 1024, {})],
    "tour": [("SNES", 1024, {})],
}


def scanned(search: Any, params: Any, cost: Function, generations: int) -> Function:
    """Compile that many generations, as a function of a key and a state."""

    def step(carry: Any, _: None) -> tuple[Any, None]:
        key, ask_key, tell_key = jax.random.split(carry[0], 3)
        candidates, state = search.ask(ask_key, carry[1], params)
        return (key, search.tell(tell_key, candidates, cost(candidates), state, params)[0]), None

    run: Function = jax.jit(lambda carry: jax.lax.scan(step, carry, length=generations)[0])
    return run


def prepare(problem: Problem, algorithm: str, population: int, **settings: Any) -> Steps:
    jax.config.update("jax_enable_x64", True)
    variables = len(problem.box.low)
    unfold, in_box = problem.box.unfold(jnp), problem.box.bind(jnp)
    search = getattr(algorithms, algorithm)(population, jnp.zeros(variables))
    has_members = hasattr(search, "get_population")
    params = search.default_params.replace(**settings if has_members else {"std_init": SPREAD})

    def cost(rows: Any) -> Any:
        return in_box(unfold(rows)).astype(float)

    def begin(seed: Any) -> Any:
        key, start_key, init_key = jax.random.split(jax.random.key(seed), 3)
        rows = jax.random.uniform(start_key, (population, variables))
        start = (rows, cost(rows)) if has_members else (0.25 + rows[0] / 2,)
        state = search.init(init_key, *start, params)
        # Weak types would make the second call of the scan compile again.
        return key, jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.result_type(leaf)), state)

    def fetch(state: Any) -> Any:
        return problem.box.unfold(np)(np.asarray(state.best_solution))

    first, advance = jax.jit(begin), scanned(search, params, cost, GENERATIONS)

    def steps(seed: int) -> Iterator[tuple[float, Any]]:
        carry = first(seed)
        while True:
            carry = advance(carry)
            yield float(carry[1].best_fitness), partial(fetch, carry[1])

    return steps


def time_generation(population: int, variables: int) -> Iterator[float]:
    cost, bound = partial(reals.rastrigins, jnp), reals.RASTRIGIN_BOUND
    with turn(shared=True):
        search = algorithms.SimpleGA(population, jnp.zeros(variables), lambda _: MUTATION)
        key = jax.random.key(1)
        rows = jax.random.uniform(key, (population, variables), minval=-bound, maxval=bound)
        start = search.init(key, rows, cost(rows), search.default_params)
        run = partial(scanned(search, search.default_params, cost, TIMED_GENERATIONS), (key, start))
        _, end = run()
        generation.check(float(start.best_fitness), float(end.best_fitness), end.best_solution)
    with turn():
        yield median_seconds(lambda: jax.block_until_ready(run())) / TIMED_GENERATIONS

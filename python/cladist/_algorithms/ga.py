"""The genetic algorithm's settings."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Breeding, Operator


@dataclass(frozen=True, kw_only=True, repr=False)
class GA(Breeding):
    """The genetic algorithm. A setting that is left out has the default given below.

    Parameters
    ----------
    islands : int, default 1
        Independent populations, each of the search's `population`.
    selection : {"tournament", "rank", "roulette"}
        How parents are picked. Here and below, the first of the choices is the default.
    tournament_size : int, default 4
        A parent is the best of this many.
    rank_pressure : float, default 2
        How often rank selection picks the best, against the average; from 1 to 2.
    elites : int, default 1
        The best of each island, which survive unchanged.
    crossover_rate : float, default 0.9
        A child's chance of having two parents.
    real_crossover : {"sbx", "blend"}
        Simulated binary crossover, or blend crossover.
    sbx_index : float, default 2
        Higher keeps children nearer their parents.
    blend_alpha : float, default 0.5
        How far beyond the parents a child may lie, as a share of their gap.
    discrete_crossover : {"uniform", "segment"}
        Integers, booleans and choices cross gene by gene, or as one stretch.
    mutation_rate : float, default 0.4 / dimension
        Each gene's chance. With `mutate`, each child's chance, and by default 1.
    real_mutation : {"polynomial", "gaussian"}
    polynomial_index : float, default 20
        Higher makes smaller steps.
    gaussian_scale : float, default 0.1
        The standard deviation, as a share of the gene's range.
    permutation_mutation : {"mixed", "swap", "inversion", "insertion"}
    reseed_after : int, default 50
        Generations without a new best before an island is tested for collapse.
    collapse_diversity : float, default 0.25
        It has collapsed if two candidates differ in at most this share of genes.
    reseed_fraction : float, default 0.5
        The share of its children that is then drawn at random.
    local_search : int, default 0
        Moves that each child tries, keeping those that leave it no worse. Each is an evaluation.
        It cannot go with `repair`.
    moves, delta
        As for `Anneal`, in the local search.
    mutate, repair : callable or str, optional
        Compiled like an objective, with parameters named after variables, data and `rng`. They
        change arrays in place, or return the new values: as a dict by name, or in the order of
        their parameters. `mutate` replaces the built-in mutation, and `repair` runs last on every
        new candidate. A string is C source.
    crossover : callable or str, optional
        The same, but its first two parameters are the parents, shaped like `Result.x`, and it
        returns the child in that shape. Variables that it leaves out come from the first parent.

    Examples
    --------
    >>> def repair(x):
    ...     x.sort()
    >>> ga = cd.GA(selection="rank", repair=repair)
    >>> x = cd.minimize(lambda x: x[0] - x[1], [(0, 1)] * 3, algorithm=ga, max_generations=20).x
    >>> bool(x[0] <= x[1] <= x[2])
    True
    """

    name: ClassVar[str] = "ga"

    islands: int | None = None
    selection: str | None = None
    tournament_size: int | None = None
    rank_pressure: float | None = None
    elites: int | None = None
    reseed_after: int | None = None
    collapse_diversity: float | None = None
    reseed_fraction: float | None = None
    local_search: int | None = None
    moves: str | None = None
    delta: Operator | None = None

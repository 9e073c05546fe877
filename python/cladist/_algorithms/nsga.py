"""The settings of the algorithms for several goals."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Breeding


@dataclass(frozen=True, kw_only=True, repr=False)
class NSGA2(Breeding):
    """NSGA-II, for two or three goals. It keeps the best fronts, and spaces the last one evenly.

    Parameters
    ----------
    islands : int, default 1
        Independent populations, each of the search's `population`. The result is their joint front.
    sbx_index : float, default 20
    mutation_rate : float, default 1 / dimension, at most 0.5
    rescale_rate : float, default 0.5
        A child's chance that its reals mutate by steps from 1/16384 to 16 times the usual.
    crossover_rate, real_crossover, blend_alpha, discrete_crossover, real_mutation, \
polynomial_index, gaussian_scale, permutation_mutation, crossover, mutate, repair
        As for `GA`.

    Examples
    --------
    >>> def apart(n):
    ...     return abs(n - 3), abs(n - 5)
    >>> result = cd.minimize(apart, {"n": cd.Int(0, 99)}, algorithm=cd.NSGA2(islands=2), seed=1)
    >>> result.x["n"].tolist(), result.fun.tolist()
    ([3, 4, 5], [[0.0, 2.0], [1.0, 1.0], [2.0, 0.0]])
    """

    name: ClassVar[str] = "nsga2"

    islands: int | None = None
    rescale_rate: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class NSGA3(Breeding):
    """NSGA-III, for up to 16 goals. It spreads the last front over reference directions.

    Parameters
    ----------
    divisions : int, optional
        Into how many parts the directions cut each goal's range. By default there are as many
        directions as the population can fill.
    islands, sbx_index, mutation_rate, rescale_rate, crossover_rate, real_crossover, blend_alpha, \
discrete_crossover, real_mutation, polynomial_index, gaussian_scale, permutation_mutation, \
crossover, mutate, repair
        As for `NSGA2`.

    Examples
    --------
    >>> def apart(n):
    ...     return abs(n - 3), abs(n - 5)
    >>> result = cd.minimize(apart, {"n": cd.Int(0, 99)}, algorithm=cd.NSGA3(divisions=4), seed=1)
    >>> result.x["n"].tolist()
    [3, 4, 5]
    """

    name: ClassVar[str] = "nsga3"

    islands: int | None = None
    rescale_rate: float | None = None
    divisions: int | None = None

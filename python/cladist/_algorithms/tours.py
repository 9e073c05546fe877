"""The settings of the algorithms for tours."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Algorithm


@dataclass(frozen=True, kw_only=True, repr=False)
class EAX(Algorithm):
    """Edge assembly crossover, for `tsp`. A setting that is left out has the default given below.

    Parameters
    ----------
    islands : int, default 1
        Independent populations, each of the search's `population`.
    children : int, default 30
        The most that a tour has in a generation.
    first_population : int, optional
        The tours that take part at first. Each restart doubles them, up to the `population`. By
        default all of a population that you set, and otherwise a number that suits the device.

    Examples
    --------
    >>> square = [(0, 0), (1, 1), (0, 1), (1, 0)]
    >>> cd.tsp(square, algorithm=cd.EAX(children=10), max_generations=5).fun
    4.0
    """

    name: ClassVar[str] = "eax"

    islands: int | None = None
    children: int | None = None
    first_population: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ACO(Algorithm):
    """A MAX-MIN ant colony, for `tsp`. A setting that is left out has the default given below.

    Parameters
    ----------
    islands : int, default 1
        Independent colonies, each of the search's `population`.
    evaporation : float, default 0.2
        The share of the pheromone that is lost in a round.
    greed : float, default 2
        An edge's appeal is its pheromone over its length to this power.

    Examples
    --------
    >>> square = [(0, 0), (1, 1), (0, 1), (1, 0)]
    >>> cd.tsp(square, algorithm=cd.ACO(evaporation=0.1), max_generations=5).fun
    4.0
    """

    name: ClassVar[str] = "aco"

    islands: int | None = None
    evaporation: float | None = None
    greed: float | None = None

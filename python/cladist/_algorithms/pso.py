"""The particle swarm's settings."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Algorithm


@dataclass(frozen=True, kw_only=True, repr=False)
class PSO(Algorithm):
    """A particle swarm, for reals, integers, booleans and simplexes.

    Parameters
    ----------
    islands : int, optional
        Independent swarms, each of the search's `population`. If neither is given, enough to fill
        the device.
    inertia : float, default 0.7298
        The share of its velocity that a particle keeps.
    cognitive, social : float, default 1.4962
        The strongest pull towards its own best position, and towards its neighbours' best.
    neighbors : int, default 6
        It learns from this many particles on a ring. More converge sooner, and explore less.
    restarts : bool, default True
        Whether a swarm that has converged starts afresh.

    Examples
    --------
    >>> cd.minimize(lambda x: abs(x[0] - 2), [(0, 5)], algorithm=cd.PSO(), seed=1).x.round(9)
    array([2.])
    """

    name: ClassVar[str] = "pso"

    islands: int | None = None
    inertia: float | None = None
    cognitive: float | None = None
    social: float | None = None
    neighbors: int | None = None
    restarts: bool | None = None

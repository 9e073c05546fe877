"""Differential evolution's settings."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Algorithm


@dataclass(frozen=True, kw_only=True, repr=False)
class DE(Algorithm):
    """Adaptive differential evolution, for any variables but permutations and subsets.

    Parameters
    ----------
    islands : int, optional
        Independent populations, each of the search's `population`. If neither is given, enough to
        fill the device.
    strategy : {"currenttopbest", "currenttobest", "randtobest", "best", "rand"}
        The point to which a scaled difference of two members is added.
    tournament_size : int, default 8
        The "pbest" is the best of this many members.
    scale, crossover_rate : float, optional
        F and CR. By default each island learns them from the trials that succeed.
    max_scale : float, optional
        Each trial then draws its scale between `scale` and this.
    restarts : bool, default True
        Whether an island that has converged starts afresh.

    Examples
    --------
    >>> de = cd.DE(strategy="rand", scale=0.7, crossover_rate=0.9)
    >>> cd.minimize(lambda x: abs(x[0] - 2), [(0, 5)], algorithm=de, seed=1).x.round(9)
    array([2.])
    """

    name: ClassVar[str] = "de"

    islands: int | None = None
    strategy: str | None = None
    tournament_size: int | None = None
    scale: float | None = None
    max_scale: float | None = None
    crossover_rate: float | None = None
    restarts: bool | None = None

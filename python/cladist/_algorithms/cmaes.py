"""The settings of CMA-ES."""

from dataclasses import dataclass
from typing import ClassVar

from cladist._algorithms.base import Algorithm


@dataclass(frozen=True, kw_only=True, repr=False)
class CMAES(Algorithm):
    """CMA-ES, with restarts at growing sizes, for reals, simplexes and integers.

    It learns the scales and correlations of the variables, so it needs few evaluations on
    ill-conditioned problems. The first run starts from the search's `init`, if there is one.

    Parameters
    ----------
    sigma : float, optional
        The first run's starting standard deviation, as a share of each variable's range. By
        default 0.2, or less where the variables are many for the population.
    covariance : {"auto", "full", "diagonal"}
        "auto" is full up to 200 variables. The diagonal form learns only each variable's scale,
        but learns it sooner, in time and memory linear in their number.
    islands : int, optional
        Independent instances, each of the search's `population`. If neither is given, one for
        each compute unit, or one in all for `ask` and `tell`.

    Examples
    --------
    >>> def valley(x):
    ...     return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2
    >>> cmaes = cd.CMAES(sigma=0.01)
    >>> result = cd.minimize(valley, [(-5, 5)] * 2, algorithm=cmaes, init=[-1.2, 1], target=1e-10)
    >>> result.x.round(3)
    array([1., 1.])
    """

    name: ClassVar[str] = "cmaes"

    sigma: float | None = None
    covariance: str | None = None
    islands: int | None = None

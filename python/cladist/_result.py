"""What a search has found."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cladist._errors import StateError
from cladist._front import hypervolume, new_axes, plot_front

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_LIST = 40
_LOG_SCALE_FROM = 1e3


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return np.array2string(value, 72, precision=8, separator=", ", threshold=_LONGEST_LIST)
    if isinstance(value, list) and len(value) > _LONGEST_LIST:
        return f"{repr(value[:3])[:-1]}, ..., {repr(value[-3:])[1:]}"
    return f"{value:.10g}" if isinstance(value, float) else repr(value)


def _table(rows: dict[str, str], align: str) -> str:
    width = max(map(len, rows))
    indent = "\n" + " " * (width + 2)
    return "\n".join(
        f"{name:{align}{width}}: " + text.replace("\n", indent) for name, text in rows.items()
    )


def describe(values: Any) -> str:
    """Print a candidate, or any other dict of values, shortening what is long."""
    if isinstance(values, dict):
        return _table({name: _show(value) for name, value in values.items()}, "<")
    return _show(values)


@dataclass(frozen=True)
class Rank:
    """One process's share of a search over MPI.

    Attributes
    ----------
    device : str
    nit, nfev : int
    fun : float
        Of its own best.
    rate : float
        Evaluations a second.
    migration_seconds : float
        Spent in meeting the other ranks, and in waiting for them.
    """

    device: str
    nit: int
    nfev: int
    fun: float
    rate: float
    migration_seconds: float


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The best candidate so far, and how the search went. It can be pickled.

    Attributes
    ----------
    x : dict or ndarray
        The variables by name, or one array if the space was a list of bounds.
        With several goals, each has a leading axis over the Pareto front.
    fun : float or ndarray
        The objective's value there; with several goals, a row for each candidate of the front.
    stderr : float, ndarray or None
        For a noisy objective `fun` is the mean of fresh draws, and this is its standard error.
    feasible : bool
        Whether `x` meets every constraint. If no candidate did, `x` is the least violating. A
        noisy objective must meet them, and give no NaN, in every fresh draw.
    violation : float
        The sum of its scaled violations, by which the search ranks.
    violations : dict
        Its unscaled shortfall for each `require`, by name.
    nfev, nit : int
        Evaluations, and generations after the starting population.
    nan_count : int
        Evaluations that gave NaN. Such candidates rank last.
    reason : str
        What stopped the search: "generations", "evaluations", "time", "target", "stagnation",
        "callback", "interrupted" or "fault"; or "running".
    seed : int
        With the same options, device and version, it repeats the search.
    algorithm, device, dtype : str
        What was used, also where the choice was left to Cladist.
    population, islands : int
        The candidates of all islands together, and the number of those.
    directions : tuple of str or None
        With several goals, "min" or "max" for each.
    seconds : float
        Spent searching, without compilation.
    history : numpy.recarray
        A record for each generation, thinned beyond 65,536: `generation`, `evaluations`, the count
        of `feasible` candidates, `best`, its `violation`, and the feasible `mean` and `worst`.
        It follows the first goal, and gets worse for a while where an algorithm restarts.
    ranks : tuple
        With a `comm` of several ranks, each one's `device`, `nit`, `nfev`, `fun`, `rate` and
        `migration_seconds`. The counts above are then those of all, and `history` is this rank's.

    Examples
    --------
    >>> result = cd.minimize(lambda x: x @ x, [(-1, 1)] * 3, seed=1, max_generations=20)
    >>> result.reason, result.nit, result.feasible
    ('generations', 20, True)
    >>> result.history.generation[:3]
    array([0, 1, 2])
    """

    x: Any
    fun: Any
    feasible: bool
    violation: float
    violations: dict[str, float]
    nfev: int
    nit: int
    nan_count: int
    reason: str
    seed: int
    algorithm: str
    device: str
    dtype: str
    population: int
    seconds: float
    history: "np.recarray[Any, Any]"
    islands: int = 1
    stderr: Any = None
    directions: tuple[str, ...] | None = None
    ranks: tuple[Rank, ...] = ()

    def __repr__(self) -> str:
        rows = {"fun": _show(self.fun)}
        if self.directions:
            rows = {"front": f"{len(self.fun):,} candidates"} | rows
        if self.stderr is not None:
            rows["stderr"] = _show(self.stderr)
        rows |= {"x": describe(self.x), "feasible": str(self.feasible)}
        if not self.feasible:
            broken = {name: amount for name, amount in self.violations.items() if amount}
            rows["violations"] = describe(broken or self.violation)
        rows["reason"] = self.reason
        rows["nit"] = f"{self.nit:,}"
        rows["nfev"] = f"{self.nfev:,}" + (f" ({self.nan_count:,} NaN)" if self.nan_count else "")
        rows["seconds"] = f"{self.seconds:.3g}"
        rows["seed"] = str(self.seed)
        islands = f" on {self.islands:,} islands" if self.islands > 1 else ""
        population = f"population {self.population:,}{islands}"
        rows["algorithm"] = f"{self.algorithm}, {population}, {self.dtype}"
        rows["device"] = self.device
        if self.ranks:
            counts = Counter(rank.device for rank in self.ranks)
            rows["device"] = "\n".join(f"{n} of the ranks on {name}" for name, n in counts.items())
        return _table(rows, ">")

    def hypervolume(self, reference: ArrayLike) -> float:
        """Measure the space between the Pareto front and a point.

        Parameters
        ----------
        reference : array_like
            For each goal, the worst value that counts.

        Returns
        -------
        float
            0 if the front is not feasible.

        Raises
        ------
        StateError
            If the search had one goal.

        Examples
        --------
        >>> def apart(n):
        ...     return abs(n - 3), abs(n - 5)
        >>> result = cd.minimize(apart, {"n": cd.Int(0, 99)}, algorithm=cd.NSGA2(islands=2), seed=1)
        >>> result.hypervolume(reference=(3, 3))
        6.0
        """
        if not self.directions:
            raise StateError("a hypervolume needs several goals, and this search had one")
        front = self.fun if self.feasible else self.fun[:0]
        return hypervolume(front, reference, directions=self.directions)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the best and the mean feasible value of each generation, or else the Pareto front.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> ax = cd.minimize(lambda x: x @ x, [(-1, 1)] * 3, max_generations=20).plot()
        >>> [line.get_label() for line in ax.lines]
        ['best', 'mean']
        """
        if self.directions:
            return plot_front(self.fun, ax, self.directions)
        ax = ax or new_axes(1)
        history = self.history
        feasible = history.violation == 0
        best = np.where(feasible, history.best, np.nan)
        ax.plot(history.generation, best, label="best")
        ax.plot(history.generation, history["mean"], label="mean", alpha=0.5)
        if not feasible.all():
            others = np.where(feasible, np.nan, history.best)
            ax.plot(history.generation, others, ":", label="least violating")
        shown = best[np.isfinite(best) & (best != 0)]
        if len(shown) and 0 < _LOG_SCALE_FROM * shown.min() < shown.max():
            ax.set_yscale("log")
        ax.set(xlabel="generation", ylabel="objective")
        ax.legend()
        return ax

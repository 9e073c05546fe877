"""What a search has found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from cladist.errors import Error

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


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The best candidate so far, and how the search went. It can be pickled.

    Attributes
    ----------
    x : dict or ndarray
        The variables by name, or one array if the space was a list of bounds.
    fun : float
        The objective's value there.
    feasible : bool
        Whether `x` meets every constraint. If no candidate did, `x` is the least violating.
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
    population : int
        Over all islands.
    seconds : float
        Spent searching, without compilation.
    history : numpy.recarray
        A record for each generation, thinned beyond 65,536: `generation`, `evaluations`, the count
        of `feasible` candidates, `best`, its `violation`, and the feasible `mean` and `worst`.
    """

    x: Any
    fun: float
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

    def __repr__(self) -> str:
        rows = {"fun": _show(self.fun), "x": describe(self.x), "feasible": str(self.feasible)}
        if not self.feasible:
            broken = {name: amount for name, amount in self.violations.items() if amount}
            rows["violations"] = describe(broken or self.violation)
        rows["reason"] = self.reason
        rows["nit"] = f"{self.nit:,}"
        rows["nfev"] = f"{self.nfev:,}" + (f" ({self.nan_count:,} NaN)" if self.nan_count else "")
        rows["seconds"] = f"{self.seconds:.3g}"
        rows["seed"] = str(self.seed)
        rows["algorithm"] = f"{self.algorithm}, population {self.population:,}, {self.dtype}"
        rows["device"] = self.device
        return _table(rows, ">")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Plot the best and the mean feasible value of each generation.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. By default a new figure.

        Returns
        -------
        matplotlib.axes.Axes
        """
        if ax is None:
            try:
                from matplotlib import pyplot
            except ImportError:
                raise Error("plotting needs matplotlib: pip install matplotlib") from None
            ax = pyplot.subplots()[1]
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

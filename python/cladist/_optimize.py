"""Searches in one call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from numpy.typing import DTypeLike

from cladist._algorithms.base import Algorithm
from cladist._arguments import PathLike, suggestion
from cladist._compiled import ObjectiveLike
from cladist._devices import DeviceChoice
from cladist._errors import OperandError
from cladist._result import Result
from cladist._search import Search
from cladist._space import SpaceLike


class Options(TypedDict, total=False):
    directions: str | Sequence[str]
    algorithm: str | Algorithm
    seed: int | None
    population: int | None
    dtype: DTypeLike | None
    device: DeviceChoice
    init: Any
    max_generations: int | None
    max_evaluations: int | None
    max_time: float | None
    target: float | None
    patience: int | None
    callback: Callable[[Result], object] | None
    callback_every: int
    progress: bool | None
    max_turns: int
    max_length: int
    noisy: bool | None
    samples: int | None
    max_draws: int | None
    report: PathLike | None
    log: PathLike | None
    checkpoint: PathLike | None
    checkpoint_every: float | None
    comm: Any
    migration_every: int | None
    migrants: int | None
    topology: str | None
    asynchronous: bool


def minimize(
    objective: ObjectiveLike,
    space: SpaceLike,
    data: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Search for the candidate with the lowest value, on a GPU if there is one.

    The first limit met stops the search. With no limit on generations, evaluations, time or
    patience, it stops when it stalls. Ctrl-C stops it too, and the best so far is returned.

    Parameters
    ----------
    objective : callable or CObjective
        A function whose parameters are named after variables and data, or `rng` for a random
        stream. It is compiled for the device, with the present values of its globals.
    space : dict of Variable, or sequence of (low, high)
        With a list of bounds, the function's first parameter is one array of floats.
    data : dict, optional
        Values for the function's other parameters.
    directions : {"min", "max"}, or one for each goal
        An objective that returns a tuple has several goals, and its result is a Pareto front.
    algorithm : {"auto", "de", "cmaes", "pso", "anneal", "ga", "nsga2", "nsga3"}, or an object
        "auto" chooses from the space and the goals. `DE`, `CMAES`, `PSO`, `Anneal`, `GA`, `NSGA2`
        and `NSGA3` hold an algorithm's settings.
    seed : int, optional
        By default a random one, which the result records.
    population : int, optional
        Of one island. By default it, and the number of islands, suit the space and the device.
    dtype : {"float64", "float32"}, optional
        By default float64, if the device has it.
    device : str, int or Device, optional
        "gpu", "cpu", an index or part of a name. By default the variable CLADIST_DEVICE, or else
        the best GPU, or else the CPU.
    init : optional
        A starting candidate or a list of them, shaped like `Result.x`.
    max_generations, max_evaluations : int, optional
    max_time : float, optional
        Seconds, without compilation.
    target : float, optional
        A feasible value that is good enough.
    patience : int, optional
        Generations without a new best.
    callback : callable, optional
        Gets the `Result` so far, and stops the search by returning true.
    callback_every : int, default 1
        Generations between calls. With 0 it is called some 20 times a second, which costs no speed.
    progress : bool, optional
        Show a bar. By default, on terminals and in notebooks, once the search has lasted 0.1 s.
    max_turns : int, default 1,000,000
        The turns that one `while` loop may take in all for one candidate.
    max_length : int, default 1,024
        The capacity of a list or array whose length has no bound that the compiler can see.
    noisy : bool, optional
        Search for the best mean of a random objective. By default, if it uses `rng`.
    samples : int, optional
        The fresh draws from which a noisy objective's `fun` and `stderr` are estimated. By default
        they grow with the search, to 256, or to 16 with `ask` and `tell`.
    max_draws : int, default 256
        A noisy score is the mean of 1 draw at first, and of 1 more every 16 generations up to this.
    report : path, optional
        An HTML page that shows the search. It is rewritten about once a second, and refreshes
        itself in a browser until the end.
    log : path, optional
        A CSV file that gains rows as the search goes. With a `callback`, the report and the log are
        updated only when that is called.
    checkpoint : path, optional
        The search resumes from this file if it exists, and saves there as it runs, at the end, and
        on Ctrl-C or SIGTERM. Generations and evaluations count from the start of the whole search,
        and `max_time` from the resumption.
    checkpoint_every : float, default 30
        Seconds between saves.
    comm : mpi4py.MPI.Comm, optional
        Each rank searches on a device of its machine, and all return the best. All make this call.
    migration_every : int, optional
        Generations between exchanges among the ranks. By default it suits the algorithm, and grows.
    migrants : int, optional
        The candidates that a rank sends each time: by default 4, or 16 of a front.
    topology : {"ring", "all"}
        Whether they go to the next rank, or to all others.
    asynchronous : bool
        Let no rank wait for a slower one. The search can then not be repeated.

    Returns
    -------
    Result

    Raises
    ------
    CompileError
        If the function uses something that a device cannot run.
    EvaluationError
        If it fails for a candidate, or gives NaN for all.
    WriteError
        Before the search, if the checkpoint, the report or the log cannot be written.
    ArgumentError
        If the checkpoint is damaged, from a newer release, or of another problem.

    Warns
    -----
    MismatchWarning
        If a plain call of the function at the best candidate gives another value.
    RuntimeWarning
        If writing one of those files fails later. The search goes on.

    See Also
    --------
    maximize, Search, require

    Examples
    --------
    >>> def rosenbrock(x):
    ...     return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)
    >>> result = cd.minimize(rosenbrock, [(-2, 2)] * 2, seed=1, target=1e-3)
    >>> result.reason, result.x.round(0)
    ('target', array([1., 1.]))
    """
    return _solve(objective, space, data, options)


def maximize(
    objective: ObjectiveLike,
    space: SpaceLike,
    data: Mapping[str, Any] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Search for the candidate with the highest value.

    Parameters
    ----------
    objective, space, data, **options
        As for `minimize`, but `directions` is "max" by default.

    Returns
    -------
    Result

    Examples
    --------
    >>> cd.maximize(lambda pair: sum(pair), {"pair": cd.Subset([4, 9, 2, 7], 2)}).x
    {'pair': array([9, 7])}
    """
    options.setdefault("directions", "max")
    return _solve(objective, space, data, options)


_OTHER_NAMES = {
    "args": "data",
    "disp": "progress",
    "maxfev": "max_evaluations",
    "maxiter": "max_generations",
    "method": "algorithm",
    "pop_size": "population",
    "popsize": "population",
    "random_state": "seed",
    "rng": "seed",
    "x0": "init",
}


def _solve(
    objective: ObjectiveLike, space: SpaceLike, data: Mapping[str, Any] | None, options: Options
) -> Result:
    known = Options.__annotations__
    for name in options.keys() - known.keys():
        hint = f": use {_OTHER_NAMES[name]}" if name in _OTHER_NAMES else suggestion(name, known)
        raise OperandError(f"a search has no option {name!r}{hint}")
    return Search(objective, space, data, **options).run()

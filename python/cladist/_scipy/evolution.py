"""`differential_evolution`, as SciPy has it."""

import inspect
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cladist._algorithms.base import Algorithm
from cladist._algorithms.cmaes import CMAES
from cladist._algorithms.de import DE
from cladist._arguments import numeric, whole
from cladist._devices import DeviceChoice
from cladist._errors import ArgumentError, CompileError
from cladist._native import Floats
from cladist._result import Result, describe
from cladist._scipy.problem import Problem
from cladist._search import Search
from cladist._warnings import warn

_STRATEGIES = {f"{name}1bin": name for name in ("best", "rand", "randtobest", "currenttobest")}
_USUAL_POPSIZE, _USUAL_MUTATION, _USUAL_RECOMBINATION = 15, (0.5, 1), 0.7
_LEAST_POPULATION = 5
_TEST_EVERY = 10  # generations, on a device, where reading the population costs more than they do
_POLISH_SIGMA = 1e-3
_HOST_POLISH_PRECISION = 1e-9  # as in L-BFGS-B, since the host's calls are dear
_POLISH_GENERATIONS, _POLISH_PER_VARIABLE, _POLISH_PATIENCE = 200, 100, 30


class OptimizeResult(dict[str, Any]):
    """A dict whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __repr__(self) -> str:
        return describe(dict(self))


def _refuse(name: str, value: object, instead: str) -> ArgumentError:
    return ArgumentError(f"{name}={value!r:.60} cannot be honoured: {instead}")


def _algorithm(strategy: Any, mutation: Any, recombination: float | None) -> DE:
    if strategy is not None:
        if not isinstance(strategy, str) or strategy not in _STRATEGIES:
            raise _refuse("strategy", strategy, f"leave it out, or use {', '.join(_STRATEGIES)}")
        mutation = _USUAL_MUTATION if mutation is None else mutation
        recombination = _USUAL_RECOMBINATION if recombination is None else recombination
    scales: list[Any] = (
        [None] if mutation is None else sorted(numeric(mutation, "mutation").ravel().tolist())
    )
    if mutation is not None and not (len(scales) in (1, 2) and 0 <= scales[0] <= scales[-1] < 2):
        raise ArgumentError(f"mutation is a number or a pair from 0 to under 2, not {mutation!r}")
    if recombination is not None and not 0 <= recombination <= 1:
        raise ArgumentError(f"recombination lies in 0..1, not {recombination!r}")
    return DE(
        strategy=_STRATEGIES.get(strategy),
        scale=scales[0],
        max_scale=scales[-1],
        crossover_rate=recombination,
        restarts=False,
    )


def _seed(rng: Any) -> int:
    if rng is None or isinstance(rng, np.random.RandomState):
        # Scripts rely on np.random.seed().
        return int((rng or np.random).randint(2**31))
    return int(np.random.default_rng(rng).integers(2**31))


def _start(
    bounds: Floats, init: Any, popsize: int | None, x0: Any, seed: int
) -> tuple[int | None, Floats]:
    """Return the population's size, if the caller has fixed it, and its first members."""
    low, high = bounds.T
    size = None
    if popsize is not None or isinstance(init, str):
        popsize = _USUAL_POPSIZE if popsize is None else whole(popsize, "popsize")
        size = max(popsize * max(int(np.sum(low < high)), 1), _LEAST_POPULATION)
    rows = np.empty((0, len(bounds)))
    if isinstance(init, str):
        if init not in ("latinhypercube", "random"):
            raise _refuse("init", init, "pass the sampled points as an array")
        if init == "latinhypercube" and size is not None:
            rng = np.random.default_rng(seed)
            strata = rng.permuted(np.tile(np.arange(size), (len(bounds), 1)), axis=1).T
            rows = np.clip(
                low + (high - low) * (strata + rng.random(strata.shape)) / size, low, high
            )
    elif init is not None:
        rows = numeric(init, "init")
        if rows.ndim != 2 or rows.shape[1] != len(bounds) or len(rows) < _LEAST_POPULATION:
            raise ArgumentError(f"init needs 5 or more rows of {len(bounds)}, not {rows.shape}")
        size, rows = len(rows), np.clip(rows, low, high)
    if x0 is not None:
        first = numeric(x0, "x0").ravel()
        if first.shape != low.shape or not np.all((low <= first) & (first <= high)):
            raise ArgumentError(f"x0 must lie within the bounds, and is {x0!r:.80}")
        rows = np.vstack([first, rows[1:]])
    return size, rows


class _Run:
    """A search on the device, or through ask and tell for a function that cannot go there."""

    def __init__(self, problem: Problem, on_host: bool, bounds: Floats, **options: Any) -> None:
        self.problem, self.on_host = problem, on_host
        self.search = Search(None if on_host else problem.objective, bounds, **options)
        self.advance(0)

    def advance(self, generations: int) -> Result:
        if not self.on_host:
            return self.search.step(generations)
        for _ in range(max(generations, 1)):
            if not self.search.done:
                self.search.tell(*self.problem.score_on_host(self.search.ask()))
        return self.search.result()

    def report(self, result: Result, tol: float, atol: float) -> OptimizeResult:
        """Describe the best island, best first. From 1 up, `convergence` meets the test."""
        x, values, violations = self.search.population
        size = len(values) // result.islands
        order = np.lexsort((values, violations))
        members = order[order // size == order[0] // size]
        x, values, violations = x[members], values[members], violations[members]
        convergence = 0.0
        if np.all(np.isfinite(values) & (violations == 0)):
            # A population can be tight and still be travelling down a valley.
            gain = result.history.best[-_TEST_EVERY - 1 :][0] - result.fun
            spread, allowed = max(np.std(values), gain), atol + tol * abs(np.mean(values))
            grain = np.finfo(result.dtype).eps * np.ptp(self.problem.bounds, axis=1)
            is_one_point = np.all(np.ptp(self.problem.snap(x), axis=0) <= grain)
            convergence = np.inf if spread == 0 or is_one_point else float(allowed / spread)
        return OptimizeResult(
            message="in progress",
            success=True,
            x=self.problem.snap(x[0] if result.x is None else result.x),
            fun=result.fun,
            nit=result.nit,
            nfev=result.nfev,
            population=self.problem.snap(x),
            population_energies=values,
            convergence=convergence,
        )


def _cause(error: CompileError) -> str:
    """Shorten the message to the fault, and its place if that is in the user's code."""
    place = f"{error.filename}:{error.lineno}: "
    fault = str(error).removeprefix(place).partition("\n")[0].partition(": ")[0]
    return fault if error.filename == inspect.getfile(Problem) else place + fault


def _is_stopped_by(callback: Callable[..., Any], report: OptimizeResult) -> bool:
    try:
        if set(inspect.signature(callback).parameters) == {"intermediate_result"}:
            return bool(callback(intermediate_result=report))
        return bool(callback(report.x.copy(), report.convergence))
    except StopIteration:
        return True


def _polish(run: _Run, report: OptimizeResult, best: Result, **options: Any) -> Result:
    problem = run.problem
    bounds = np.where(problem.is_whole[:, None], report.x[:, None], problem.bounds)
    if np.all(bounds[:, 0] == bounds[:, 1]):
        return best
    generations = _POLISH_GENERATIONS + _POLISH_PER_VARIABLE * len(bounds)
    algorithm: Algorithm = CMAES(islands=1, sigma=_POLISH_SIGMA)
    options |= {"init": report.x, "patience": _POLISH_PATIENCE + 10 * len(bounds)}
    local = _Run(problem, run.on_host, bounds, algorithm=algorithm, **options)
    found = local.search.result()
    precision = _HOST_POLISH_PRECISION if run.on_host else 0
    while found.nit < generations and not local.search.done:
        found = local.advance(1 if run.on_host else generations)
        latest = found.history[-1]
        if latest.feasible > 1 and latest.worst - latest.best <= precision * max(abs(found.fun), 1):
            break
    report["nfev"] += found.nfev
    return found if (found.violation, found.fun) < (best.violation, best.fun) else best


def differential_evolution(
    func: Callable[..., Any],
    bounds: Any,
    args: Sequence[Any] = (),
    strategy: str | None = None,
    maxiter: int = 1000,
    popsize: int | None = None,
    tol: float = 0.01,
    mutation: float | tuple[float, float] | None = None,
    recombination: float | None = None,
    rng: Any = None,
    callback: Callable[..., Any] | None = None,
    disp: bool = False,
    polish: bool = True,
    init: Any = None,
    atol: float = 0,
    updating: str = "deferred",
    workers: int = 1,
    constraints: Any = (),
    x0: Any = None,
    *,
    integrality: Any = None,
    vectorized: bool = False,
    seed: Any = None,
    device: DeviceChoice = None,
) -> OptimizeResult:
    """Minimise a function of a vector, with the arguments and the result of SciPy's function.

    The function and the constraints are compiled for the device. If they cannot be, a warning says
    why, and they are called on the host.

    Parameters
    ----------
    func, bounds, args, maxiter, tol, atol, rng, seed, callback, disp, x0, integrality, vectorized
        As in SciPy.
    strategy : {"best1bin", "rand1bin", "randtobest1bin", "currenttobest1bin"}, optional
        By default the adaptive one of `DE`.
    mutation, recombination : optional
        By default they adapt, or with a `strategy` have SciPy's values.
    popsize : int, optional
        Without it and `init`, several populations fill the device, and the best is reported.
    init : {"latinhypercube", "random"} or array, optional
    polish : bool
        End with a local search by CMA-ES, which needs no gradient.
    updating : {"deferred"}
    workers : int
        Has no effect: the device scores a whole generation at once.
    constraints : LinearConstraint, NonlinearConstraint or Bounds, or a list of them
        An equality is met to within 1e-6.
    device
        As for `minimize`.

    Returns
    -------
    dict
        With `x`, `fun`, `success`, `message`, `nit`, `nfev`, `population` and
        `population_energies`, also as attributes. With constraints, also `constr`,
        `constr_violation` and `maxcv`.

    Raises
    ------
    ArgumentError
        Naming any option that cannot be honoured.

    Examples
    --------
    >>> def bowl(x, goal):
    ...     return np.sum((x - goal) ** 2)
    >>> result = cd.differential_evolution(bowl, [(0, 5)] * 2, (2.4,), integrality=[1, 0], rng=1)
    >>> result.success, result.x.round(6)
    (True, array([2. , 2.4]))
    """
    if updating != "deferred":
        raise _refuse("updating", updating, "a generation is scored at once, so use 'deferred'")
    if not isinstance(workers, numbers.Integral):
        raise _refuse("workers", workers, "the device shares out the work, so leave it out")
    if callable(polish):
        raise _refuse("polish", polish, "pass False, and call it on the result")
    if rng is not None and seed is not None:
        raise ArgumentError("rng and seed are one option: give only one of them")
    maxiter = 1000 if maxiter is None else whole(maxiter, "maxiter")
    problem = Problem(
        func, bounds, () if args is None else args, constraints, integrality, vectorized
    )
    common: dict[str, Any] = {
        "seed": _seed(seed if rng is None else rng),
        "device": device,
        "noisy": False,
    }
    algorithm = _algorithm(strategy, mutation, recombination)

    def begin(on_host: bool, popsize: int | None) -> _Run:
        size, rows = _start(problem.bounds, init, popsize, x0, common["seed"])
        options = {"algorithm": algorithm, "population": size, "init": rows if len(rows) else None}
        return _Run(problem, on_host, problem.bounds, **common, **options)

    try:
        run = begin(False, popsize)
    except CompileError as error:
        warn(f"the function runs on the host, which is far slower: {_cause(error)}", RuntimeWarning)
        run = begin(True, _USUAL_POPSIZE if popsize is None else popsize)

    best = run.search.result()
    report = run.report(best, tol, atol)
    every = 1 if run.on_host else _TEST_EVERY
    message = "Maximum number of iterations has been exceeded."
    success = False
    while best.nit < maxiter and not success:
        best = run.advance(1 if callback or disp else min(every, maxiter - best.nit))
        report = run.report(best, tol, atol)
        if disp:
            print(f"differential_evolution step {best.nit}: f(x)= {best.fun}")
        if callback and _is_stopped_by(callback, report):
            message = "callback function requested stop early"
            break
        success = report.convergence >= 1 and (best.nit % every == 0 or best.nit == maxiter)

    if polish and best.x is not None:
        best = _polish(run, report, best, **common)
        report |= {"x": problem.snap(best.x), "fun": best.fun}
        report.population[0], report.population_energies[0] = report.x, report.fun
    del report["convergence"]
    if problem.constraints:
        excesses = [constraint.excess(report.x) for constraint in problem.constraints]
        worst = float(np.max(np.concatenate(excesses)))
        report |= {"constr": excesses, "constr_violation": worst, "maxcv": worst}
        if not best.feasible:
            success, message = (
                False,
                f"The solution does not satisfy the constraints, MAXCV = {worst}",
            )
    message = "Optimization terminated successfully." if success else message
    return OptimizeResult(report | {"message": message, "success": success})

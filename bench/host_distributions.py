"""Time the distributions' array calls on the host, beside SciPy and NumPy."""

import argparse
import statistics
import time
from functools import partial
from typing import Any

import numpy as np
import scipy.stats

import cladist as cd
from common.report import find_device, header, introduce, row
from common.timing import Function, seconds_a_call

POINTS = 10**5
FEW_POINTS = 1000
COORDINATES = 6 * 10**5  # of all the points in a call
DIMENSIONS = 3, 30, 300
TABLED = "categorical", "multivariate_normal", "dirichlet"

SHAPES = {
    **dict.fromkeys(["norm", "halfnorm", "expon", "uniform", "cauchy", "laplace"], ()),
    **dict.fromkeys(["logistic", "gumbel_r", "rayleigh", "maxwell", "levy"], ()),
    **dict.fromkeys(["gamma", "invgamma", "weibull_min", "pareto", "fisk", "nakagami"], (2.5,)),
    **dict.fromkeys(["chi", "chi2", "t", "vonmises"], (5,)),
    **dict.fromkeys(["lognorm", "genpareto", "genextreme", "triang", "invgauss"], (0.3,)),
    **dict.fromkeys(["beta", "betaprime", "f", "johnsonsu", "ncx2", "skellam"], (2, 5)),
    **dict.fromkeys(["bernoulli", "geom"], (0.3,)),
    **dict.fromkeys(["binom", "nbinom"], (40, 0.3)),
    "truncnorm": (-1, 2),
    "poisson": (50,),
    "randint": (0, 100),
    "zipf": (3.5,),
    "hypergeom": (200, 70, 50),
    "betabinom": (40, 2, 5),
}


def compare_numbers(names: list[str]) -> list[float]:
    methods = ["pdf", "logpdf", "cdf", "logsf", "ppf", "rvs"]
    print(f"\nSciPy's time over ours, with our ns a value, for {POINTS} values.")
    header("Distribution", *methods)
    rng = np.random.default_rng(1)
    ratios = []
    for name in names:
        pair = [getattr(module, name)(*SHAPES[name]) for module in (cd.stats, scipy.stats)]
        points, shares = pair[0].rvs(POINTS, random_state=rng), rng.random(POINTS)
        cells = []
        for method in methods:
            given = shares if method == "ppf" else points.astype(float)

            def call(frozen: Any, count: int, method: str = method, given: Any = given) -> Any:
                if method == "rvs":
                    return frozen.rvs(count, random_state=rng)
                function = method if hasattr(frozen, "pdf") else method.replace("pdf", "pmf")
                return getattr(frozen, function)(given[:count])

            # Where SciPy loops in Python, fewer values tell as much.
            began = time.perf_counter()
            call(pair[1], FEW_POINTS)
            count = POINTS if time.perf_counter() - began < 5e-3 else FEW_POINTS
            ours = seconds_a_call(partial(call, pair[0], count), timings=3) / count
            ratios.append(seconds_a_call(partial(call, pair[1], count), timings=3) / count / ours)
            cells.append(f"{ratios[-1]:.2f} ({ours * 1e9:.0f})")
        row(name, *cells)
    return ratios


def tabled_calls(name: str, dimension: int, count: int) -> dict[str, list[Function]]:
    """Return our draws and log density, each followed by SciPy's and any of NumPy's."""
    rng = np.random.default_rng(1)
    pair: tuple[Any, Any]
    numpys: Function
    if name == "categorical":
        p = rng.dirichlet(np.ones(dimension))
        pair = cd.stats.categorical(p), scipy.stats.rv_discrete(values=(np.arange(dimension), p))
        numpys = partial(rng.choice, dimension, count, p=p)
    elif name == "dirichlet":
        alpha = rng.uniform(0.5, 12, dimension)
        pair = cd.stats.dirichlet(alpha), scipy.stats.dirichlet(alpha)
        numpys = partial(rng.dirichlet, alpha, count)
    else:
        mean, cov = rng.normal(size=dimension), np.cov(rng.normal(size=(dimension, 3 * dimension)))
        pair = cd.stats.multivariate_normal(mean, cov), scipy.stats.multivariate_normal(mean, cov)
        numpys = partial(rng.multivariate_normal, mean, cov, count, method="cholesky")
    points = np.transpose(numpys()) if name == "dirichlet" else numpys()
    method = "logpmf" if name == "categorical" else "logpdf"
    densities: list[Function] = [partial(getattr(each, method), points) for each in pair]
    np.testing.assert_allclose(densities[0](), densities[1](), rtol=1e-10, atol=1e-10)
    draws = [partial(each.rvs, size=count, random_state=rng) for each in pair]
    return {"rvs": [*draws, numpys], "logpdf": densities}


def compare_tabled(names: list[str]) -> list[float]:
    print("\nThe time of the faster of SciPy and NumPy over ours, with our ns a point.")
    header("Distribution", "Dimension", "Points", "rvs", "logpdf")
    ratios = []
    for name in names:
        for dimension in DIMENSIONS:
            count = POINTS if name == "categorical" else COORDINATES // dimension
            cells = []
            for calls in tabled_calls(name, dimension, count).values():
                ours, *others = (seconds_a_call(call, timings=3) for call in calls)
                ratios.append(min(others) / ours)
                cells.append(f"{ratios[-1]:.2f} ({ours / count * 1e9:.0f})")
            row(name, dimension, count, *cells)
    return ratios


def main() -> None:
    known = [*sorted(SHAPES), *TABLED]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=known, default=known, metavar="NAME")
    names = parser.parse_args().only
    introduce("Distributions on the host", find_device(), ["scipy", "numpy"])
    ratios = []
    for compare, group in (compare_numbers, SHAPES), (compare_tabled, TABLED):
        if chosen := [name for name in names if name in group]:
            ratios += compare(chosen)
    print(f"\nLeast {min(ratios):.2f} (the goal is 1), median {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()

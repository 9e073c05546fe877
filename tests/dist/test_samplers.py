"""The samplers against the cdfs, which test_accuracy.py checks."""

import numpy as np
import pytest
import scipy.stats
from cases import all_cases
from places import PLACES, Call, evaluate

import cladist as cd
import cladist.array as xp

SHARES = np.array([0.001, 0.004, 0.5, *np.arange(1, 25) / 25, 0.996, 0.999])
EXTREMES = [
    ("beta", (1e-4, 1e-4)),
    ("gamma", (1e-3,)),
    ("gamma", (1,)),
    ("binom", (1e6, 1e-6)),
    ("binom", (21, 0.5)),
    ("poisson", (9.99,)),
    ("vonmises", (1e8,)),
    ("vonmises", (0,)),
]
WIDE_EXTREMES = [
    ("gamma", (1e14,)),
    ("poisson", (1e14,)),
    ("binom", (1e15, 0.3)),
    ("hypergeom", (1e13, 4e12, 1e12)),
    ("betabinom", (1e12, 0.7, 3)),
    ("skellam", (1e12, 3e11)),
    ("ncx2", (0.5, 1e10)),
    ("randint", (0, 1e15)),
]


def chance_of(name, shapes, draws, dtype):
    """Pearson's test, on the bins that the type's digits can tell apart."""
    frozen = getattr(cd.stats, name)(*shapes)
    edges = np.unique(frozen.ppf(SHARES))
    limits = np.finfo(dtype)
    if frozen.dist.is_discrete:
        edges = edges[abs(edges) < 0.1 / limits.eps]
    else:
        edges = edges[(abs(edges) > limits.tiny * 100) & (abs(edges) < limits.max / 100)]
        blur = abs(edges) * limits.eps / 2
        edges = edges[frozen.cdf(edges + blur) - frozen.cdf(edges - blur) < 5e-4]
    edges = edges[frozen.sf(edges) > 5e-4]
    expected = np.diff([0, *frozen.cdf(edges), 1]) * len(draws)
    counts = np.bincount(np.searchsorted(edges, draws), minlength=len(expected))
    return scipy.stats.chisquare(counts, expected).pvalue


def misfits(place, count, seed=1):
    dtype = np.float32 if place == "float32" else np.float64
    cases = all_cases() + EXTREMES + ([] if place == "float32" else WIDE_EXTREMES)
    cases = [(name, tuple(float(dtype(each)) for each in shapes)) for name, shapes in cases]
    calls = [Call(name, "rvs", shapes, np.zeros(count)) for name, shapes in cases]
    for (name, shapes), draws in zip(cases, evaluate(place, calls, seed), strict=True):
        low, high = map(dtype, getattr(cd.stats, name).support(*shapes))
        assert np.all((draws >= low) & (draws <= high)), (name, shapes)
        if not (chance := chance_of(name, shapes, draws, dtype)) > 1e-5:
            yield name, shapes, chance


@pytest.mark.parametrize("place", PLACES)
def test_draws_fit_their_distribution(place):
    assert list(misfits(place, 40_000 if place == "host" else 10_000)) == []


@pytest.mark.parametrize("place", ["host", "device"])
def test_a_huge_poisson_has_the_variance_of_its_mean(place):
    (draws,) = evaluate(place, [Call("poisson", "rvs", (1e16,), np.zeros(100_000))])
    assert abs(np.mean(draws - 1e16)) < 4e8 / np.sqrt(len(draws))
    assert np.var(draws - 1e16) == pytest.approx(1e16, rel=4 * np.sqrt(2 / len(draws)))


def test_a_float32_uniform_is_never_1():
    # Rounded to nearest, half of these would be the upper end.
    draws = cd.stats.uniform.rvs(1 - 2**-24, 2**-24, size=1000, random_state=1, dtype=np.float32)
    assert draws.max() < 1


@pytest.mark.parametrize("name", ["norm", "gamma", "poisson"])
def test_neighbouring_streams_and_seeds_are_uncorrelated(name):
    count, frozen = 2**16, getattr(cd.stats, name)(4)
    for start in (int, xp.random.default_rng):
        first = start(7)
        states = [first, start(8)] + ([] if start is int else [first])
        rows = [np.asarray(frozen.rvs(count, random_state=state), float) for state in states]
        # The next element, and on the host the next stream.
        rows += [np.roll(rows[0], 1), np.roll(rows[0], 1024)]
        assert np.abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 4.5 / np.sqrt(count)

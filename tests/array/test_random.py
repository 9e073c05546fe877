"""Random tensors."""

import numpy as np
import pytest
from oracle import same
from scipy import stats

import cladist.array as xp

COUNT = 20_000


@pytest.mark.parametrize("dtype", [xp.float32, xp.float64], ids=str)
def test_draws_follow_their_distributions(dtype):
    rng = xp.random.default_rng(1)
    draws = [
        (rng.random(COUNT, dtype), stats.uniform()),
        (rng.uniform(-2, 3, COUNT, dtype), stats.uniform(-2, 5)),
        (rng.standard_normal(COUNT, dtype), stats.norm()),
        (rng.normal(np.float64(4), 0.5, COUNT, dtype), stats.norm(4, 0.5)),
    ]
    xp.evaluate(*(x for x, _ in draws))
    for x, distribution in draws:
        assert x.dtype == dtype
        assert stats.kstest(np.asarray(x), distribution.cdf).pvalue > 0.001


def test_parameters_broadcast():
    loc, scale = np.array([[0.0], [100.0]]), np.array([1.0, 2.0, 0.0])
    standard = np.asarray(xp.random.default_rng(2).standard_normal((2, 3)))
    same(xp.random.default_rng(2).normal(xp.asarray(loc), scale), standard * scale + loc)
    rng = xp.random.default_rng(2)
    assert rng.uniform(0, [1, 2, 3], size=(4, 3)).shape == (4, 3)
    assert rng.normal().shape == rng.random().shape == ()
    assert rng.random((0, 2)).tolist() == []


def test_a_seed_fixes_the_draws():
    def first(seed):
        return tuple(xp.random.default_rng(seed).random(4).tolist())

    seeds = [0, 1, 2**64 - 1, 2**64, [1, 2]]
    assert [first(seed) for seed in seeds] == [first(seed) for seed in seeds]
    assert len({first(seed) for seed in [*seeds, None, None]}) == len(seeds) + 2
    assert first(np.uint8(1)) == first(1)
    assert first(np.random.SeedSequence([1, 2])) == first([1, 2])
    rng = xp.random.default_rng(0)
    assert first(rng) == first(0) != first(rng)

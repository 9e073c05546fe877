"""Random tensors."""

import itertools
from collections import Counter

import numpy as np
import pytest
from oracle import same
from precision import FLOAT
from scipy import stats

import cladist as cd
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
    loc, scale = np.array([[0.0], [100.0]], FLOAT), np.array([1.0, 2.0, 0.0], FLOAT)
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


@pytest.mark.parametrize("dtype", [xp.float32, xp.float64], ids=str)
def test_draws_in_lanes_are_those_of_the_headers(dtype):
    """A CPU makes the first attempt at these in lanes, and a mapped function has no such path."""
    shapes = np.resize([2.5, 0.3, 1, 40, 1.01, 0, 2, np.nan, -1, np.inf, 7], COUNT)
    scales = np.resize([1, 3, 0.5, 1, 2, 1, -1, 2, 1, 1, np.inf, 1, 1], COUNT)
    a, scale = xp.asarray(shapes, dtype), xp.asarray(scales, dtype)
    suffix = "_f32" * (dtype == xp.float32)
    source = f"""
        #include <cladist/math/chi2.h>
        #include <cladist/math/expon.h>
        #include <cladist/math/gamma.h>
        cld_real draw(int which, cld_real a, cld_real scale, cld_rng *rng) {{
            return which == 0 ? cld_gamma_rvs{suffix}(rng, a, 0, scale)
                 : which == 1 ? cld_chi2_rvs{suffix}(rng, a, 0, scale)
                              : cld_expon_rvs{suffix}(rng, a, scale);
        }}"""
    rng, twin = xp.random.default_rng(3), xp.random.default_rng(3)
    families = [cd.stats.gamma, cd.stats.chi2, cd.stats.expon]
    draws = [family.rvs(a, scale=scale, random_state=rng) for family in families]
    xp.evaluate(*draws)
    for which, got in enumerate(draws):
        wanted = xp.map(source, xp.asarray(which, xp.int32), a, scale, rng=twin)
        limits = np.finfo(dtype)
        np.testing.assert_allclose(got, wanted, rtol=200 * limits.eps, atol=limits.tiny)


def test_an_element_is_the_same_however_it_is_read():
    def draws():
        rng = xp.random.default_rng(4)
        return rng.standard_gamma(2.5, 999, xp.float32) + rng.random(999, xp.float32)

    plain = np.asarray(draws())
    same(xp.roll(draws(), 3), np.roll(plain, 3))
    same(draws()[::-7], plain[::-7])


def test_every_permutation_is_as_likely():
    rng = xp.random.default_rng(2)
    seen = Counter(tuple(rng.permutation([4, 5, 6]).tolist()) for _ in range(300))
    assert set(seen) == set(itertools.permutations([4, 5, 6]))
    assert stats.chisquare(list(seen.values())).pvalue > 1e-4


@pytest.mark.parametrize("weights", [None, [1, 2, 5]])
def test_choice_follows_the_weights(weights):
    drawn = xp.random.default_rng(3).choice(3, (2, 3000), p=weights)
    expected = np.array(weights or [1, 1, 1])
    counts = np.bincount(np.asarray(drawn).ravel())
    assert drawn.shape == (2, 3000)
    assert stats.chisquare(counts, 6000 * expected / expected.sum()).pvalue > 1e-4


def test_choice_without_replacement():
    rng = xp.random.default_rng(4)
    assert sorted(rng.choice(5, 5, replace=False).tolist()) == [0, 1, 2, 3, 4]
    pairs = Counter(tuple(rng.choice(3, 2, False, [3, 0, 1]).tolist()) for _ in range(200))
    assert set(pairs) == {(0, 2), (2, 0)}
    assert stats.binomtest(pairs[0, 2], 200, 0.75).pvalue > 1e-4
    with pytest.raises(ValueError, match="3 rows cannot be drawn from 2"):
        rng.choice(3, 3, False, [3, 0, 1])


def test_a_missing_draw_names_its_substitute():
    with pytest.raises(AttributeError, match="'shuffle': use permutation"):
        _ = xp.random.default_rng(1).shuffle

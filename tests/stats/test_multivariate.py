"""The categorical, multivariate normal and Dirichlet distributions, against SciPy and mpmath."""

import math
import os
import pickle

import mpmath
import numpy as np
import pytest
import scipy.stats
from numpy.testing import assert_allclose, assert_array_equal

import cladist as cd
import cladist.array as xp
from cladist.stats import categorical, dirichlet, multivariate_normal

DRAWS = 20_000
LEVEL = 1e-4  # of each test of fit
WEIGHTS = np.array([0, 3, 0.5, 0, 11, 0.25, 7, 0])
MEAN = np.array([1.0, -20, 0.5])
COV = np.array([[4, 1.5, -0.25], [1.5, 1, 0.125], [-0.25, 0.125, 0.5]])
ALPHA = np.array([0.5, 2, 7])
RTOL = {np.float64: 1e-13, np.float32: 1e-5}

# The device's default type is covered by objectives and by the manual's programs.
PLACES = [("host", np.float64), ("host", np.float32), ("device", np.float32)]
everywhere = pytest.mark.parametrize(("place", "dtype"), PLACES)


def put(values, place, dtype):
    return (np if place == "host" else xp).asarray(np.asarray(values, dtype))


def drawn(frozen, place, dtype, count=DRAWS):
    state = 1 if place == "host" else xp.random.default_rng(1)
    draws = frozen.rvs(count, state, dtype=dtype)
    assert isinstance(draws, np.ndarray if place == "host" else xp.Tensor)
    assert draws.dtype == dtype
    return np.asarray(draws).astype(float)


def assert_categories_fit(draws, weights):
    counts = np.bincount(draws.astype(int), minlength=len(weights))
    assert not counts[weights == 0].any()
    expected = weights[weights > 0] / weights.sum() * len(draws)
    assert scipy.stats.chisquare(counts[weights > 0], expected).pvalue > LEVEL


def assert_normal_fits(draws, mean, cov):
    z = np.linalg.solve(np.linalg.cholesky(cov), (draws - mean).T)
    assert min(scipy.stats.kstest(row, "norm").pvalue for row in z) > LEVEL
    assert scipy.stats.kstest((z**2).sum(0), "chi2", [len(mean)]).pvalue > LEVEL
    assert_allclose(np.cov(z), np.eye(len(mean)), atol=6 / math.sqrt(len(draws)))


def assert_shares_fit(draws, alpha):
    """Each share is a beta variate. Bins allow for those that round to 0 or 1."""
    for shares, a in zip(draws.T, alpha, strict=True):
        law = scipy.stats.beta(a, alpha.sum() - a)
        edges = np.unique(np.clip(law.ppf(np.linspace(0.05, 0.95, 19)), 1e-30, 1 - 1e-4))
        counts = np.bincount(np.searchsorted(edges, shares), minlength=len(edges) + 1)
        chances = np.diff([0, *law.cdf(edges), 1])
        assert scipy.stats.chisquare(counts, chances * len(shares)).pvalue > LEVEL


def chances_in(table):
    """The exact probabilities with which an alias table draws."""
    rows = np.asarray(table).astype(float)[3:].reshape(-1, 6)
    chance, rarer, commoner = rows[:, 0], rows[:, 1].astype(int), rows[:, 2].astype(int)
    count = len(rows)
    return (np.bincount(rarer, chance, count) + np.bincount(commoner, 1 - chance, count)) / count


def exact_dirichlet(x, alpha):
    with mpmath.workdps(60):
        x, alpha = ([mpmath.mpf(float(value)) for value in row] for row in (x, alpha))
        pairs = zip(x, alpha, strict=True)
        terms = [(a - 1) * mpmath.log(share / sum(x)) - mpmath.loggamma(a) for share, a in pairs]
        return float(mpmath.loggamma(sum(alpha)) + sum(terms))


@everywhere
def test_categories_fit(place, dtype):
    assert_categories_fit(drawn(categorical(WEIGHTS), place, dtype), WEIGHTS)


MANY = 1_000_003
HARD_WEIGHTS = {
    "one": lambda rng: np.array([5.0]),
    "equal": lambda rng: np.full(1001, 0.1),
    "nearly equal": lambda rng: np.r_[2.0, np.ones(MANY)],
    "half zeros": lambda rng: rng.random(10**5) * (rng.random(10**5) < 0.5),
    "wide": lambda rng: 10 ** rng.uniform(-12, 12, 1000),
    "a sum past float32": lambda rng: np.array([3e38, 0, 2e38, 1e38]),
    "tiny": lambda rng: np.array([3e-37, 0, 2e-37, 1e-36]),
}


@pytest.mark.parametrize("name", HARD_WEIGHTS)
def test_an_alias_table_has_no_bias(name):
    weights = HARD_WEIGHTS[name](np.random.default_rng(1)).astype(np.float32)
    exact = weights.astype(float) / math.fsum(weights.astype(float))
    on_host = categorical(weights)
    assert_allclose(chances_in(on_host.table(np.float64)), exact, rtol=1e-9)
    assert_allclose(chances_in(on_host.table(np.float32)), exact, rtol=1e-6)
    assert_allclose(chances_in(categorical(xp.asarray(weights[None])).table()[0]), exact, rtol=1e-3)


def test_every_one_of_a_million_categories_is_as_likely():
    draws = drawn(categorical(np.ones(MANY)), "device", np.float32, 4 * MANY)
    assert_categories_fit(draws, np.ones(MANY))


def test_categorical_functions():
    ours = categorical(WEIGHTS)
    theirs = scipy.stats.rv_discrete(values=(range(8), WEIGHTS / WEIGHTS.sum()))
    k = np.r_[-np.inf, -1, -0.5, 0:9:0.5, 1e30, np.nan]
    for name in "pmf", "logpmf", "cdf", "logcdf", "sf":
        with np.errstate(all="ignore"):
            wanted = getattr(theirs, name)(k)
        assert_allclose(getattr(ours, name)(k), wanted, rtol=1e-14, atol=3e-16)
    moments = ours.mean(), ours.var(), ours.skewness(), ours.kurtosis(), ours.std()
    assert_allclose(moments, [*theirs.stats(moments="mvsk"), theirs.std()], rtol=1e-13)
    assert ours.support() == (0, 7)
    weighted = np.flatnonzero(WEIGHTS)
    assert_array_equal(ours.ppf(ours.cdf(weighted)), weighted)
    assert_array_equal(ours.isf(ours.sf(weighted)), weighted)
    assert_array_equal(ours.ppf([0, 1e-300, 1, 1.5, np.nan]), [-1, 1, 6, np.nan, np.nan])


def test_categorical_tails():
    ours = categorical([1e308, 1e308, 0, 2e278])
    assert_allclose([ours.sf(1), -ours.logcdf(1), ours.pmf(3)], 1e-30, rtol=1e-15)
    assert_allclose(ours.logsf(2), math.log(1e-30), rtol=1e-15)
    assert ours.ppf(1) == 3
    assert_allclose(categorical.logpmf(1, [1e-20, 1]), -1e-20, rtol=1e-15)


def test_integer_draws():
    assert type(categorical.rvs([0, 1])) is np.int64
    assert categorical.rvs([0, 1], (2, 0)).shape == (2, 0)
    assert_array_equal(categorical.rvs([0, 1], 3, dtype=np.uint8), np.ones(3, np.uint8))
    with pytest.raises(OverflowError, match="200 categories do not fit int8"):
        categorical.rvs(np.ones(200), dtype=np.int8)


@everywhere
def test_normal_draws_and_density(place, dtype):
    ours = multivariate_normal(MEAN.tolist(), COV.tolist())
    draws = drawn(ours, place, dtype)
    assert_normal_fits(draws, MEAN, COV)
    wanted = scipy.stats.multivariate_normal(MEAN, COV).logpdf(draws)
    draws[:4] = [[np.inf, np.inf, 0], [0, 0, -np.inf], [np.inf, 0, np.nan], [np.nan, 0, 0]]
    wanted[:4] = -np.inf, -np.inf, np.nan, np.nan
    got = ours.logpdf(put(draws, place, dtype))
    assert got.dtype == dtype
    assert_allclose(got, wanted, rtol=RTOL[dtype])


def test_a_large_normal_of_mixed_scales():
    rng = np.random.default_rng(2)
    root, scales = rng.normal(size=(60, 80)), 2.0 ** rng.integers(-200, 200, 60)
    points = rng.normal(size=(5, 60)) * 9
    wanted = scipy.stats.multivariate_normal(cov=root @ root.T).logpdf(points)
    got = multivariate_normal(cov=root @ root.T * np.outer(scales, scales)).logpdf(points * scales)
    assert_allclose(got, wanted - np.log(scales).sum(), rtol=1e-12)


@pytest.mark.parametrize(
    ("parameters", "x"),
    [
        ((), 0.5),
        ((2, 3), [0.5, 1, 4]),
        (([2], [[3]]), [[0.5], [1]]),
        ((MEAN, 2), MEAN + 1),
        ((MEAN, [1, 2, 3]), np.ones((2, 1, 4, 3))),
        ((None, COV), 1),
        ((MEAN, COV), np.ones((0, 3))),
    ],
)
def test_normal_has_scipys_forms(parameters, x):
    theirs = scipy.stats.multivariate_normal(*parameters)
    ours = multivariate_normal(*parameters)
    assert_allclose(ours.pdf(x), theirs.pdf(x), rtol=1e-12, strict=True)
    assert_allclose(multivariate_normal.logpdf(x, *parameters), theirs.logpdf(x), strict=True)
    assert_array_equal(ours.mean, theirs.mean, strict=True)
    assert_array_equal(ours.cov, theirs.cov, strict=True)
    assert np.shape(multivariate_normal.rvs(*parameters)) == np.shape(theirs.rvs())
    for size in 1, 4, (2, 1, 3):
        assert np.shape(ours.rvs(size)) == np.shape(theirs.rvs(size))


@everywhere
@pytest.mark.parametrize(
    "alpha", [ALPHA, [1e-4, 2e-4, 1e-4], [0.05, 0.9, 0.3], [0.01, 1, 30], [1e7, 3e7, 2]], ids=str
)
def test_shares_fit(place, dtype, alpha):
    draws = drawn(dirichlet(alpha), place, dtype)
    assert draws.min() >= 0
    assert_allclose(draws.sum(1), 1, rtol=4 * np.finfo(dtype).eps)
    assert_shares_fit(draws, np.array(alpha))


@everywhere
def test_the_least_concentrations_draw_corners(place, dtype):
    weights = np.array([1.0, 2, 5])
    draws = drawn(dirichlet(weights * np.finfo(dtype).tiny), place, dtype)
    assert_array_equal(np.sort(draws), np.broadcast_to([0, 0, 1], draws.shape))
    assert_categories_fit(draws.argmax(1), weights)


@everywhere
@pytest.mark.parametrize(
    "alpha", [ALPHA, [1e-4, 2e-4, 1e-4], [1, 1, 1], [1e6, 3e6, 2], [2e7, 1e7, 5e7]], ids=str
)
def test_dirichlet_density(place, dtype, alpha):
    alpha, rng = np.array(alpha, dtype), np.random.default_rng(3)
    near = rng.dirichlet(np.maximum(alpha, 0.5), 20)
    x = np.r_[near, rng.dirichlet([1, 1, 1], 20), [[1e-30, 0.25, 0.75]]].astype(dtype)
    wanted = np.array([exact_dirichlet(point, alpha) for point in x])
    got = dirichlet(alpha).logpdf(put(x.T, place, dtype))
    assert_allclose(got, wanted, rtol=RTOL[dtype], atol=RTOL[dtype])


def test_dirichlet_density_at_huge_concentrations():
    alpha = [1e15, 3e15, 4e15]
    x = np.random.default_rng(4).dirichlet(alpha, 20)
    assert_allclose(dirichlet.logpdf(x.T, alpha), [exact_dirichlet(p, alpha) for p in x], 1e-13)


def test_dirichlet_density_at_and_past_the_edges():
    x = [[0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0], [0, 1, 0], [np.nan, 0.5, 0.5]]
    outside = [[-0.5, 1, 0.5], [0.5, 0.5, 0.5], [np.inf, 0, 0], [np.nan, 2, 0]]
    ours = dirichlet([0.5, 1, 2])
    edges = [np.inf, scipy.stats.dirichlet.logpdf(x[1], [0.5, 1, 2]), -np.inf, -np.inf, np.nan]
    assert_allclose(ours.logpdf(np.transpose(x)), edges, rtol=1e-14)
    got = ours.logpdf(put(np.transpose(x + outside), "device", np.float32))
    assert_allclose(got, [*edges, -np.inf, -np.inf, -np.inf, np.nan], rtol=1e-5)


def test_dirichlet_has_scipys_forms():
    ours, theirs = dirichlet(ALPHA), scipy.stats.dirichlet(ALPHA)
    points = theirs.rvs(4, 1).T
    for x in points, points[:2], points[:, 0], points[:2, 0], points[:, :1]:
        assert_allclose(ours.pdf(x), theirs.pdf(x), rtol=1e-13, strict=True)
    for name in "mean", "var", "cov":
        wanted = getattr(theirs, name)()
        assert_allclose(getattr(dirichlet, name)(ALPHA), wanted, rtol=1e-14, strict=True)
    assert_allclose(dirichlet.var([1e20, 1]), 1e-40, rtol=1e-14)
    assert dirichlet.rvs(ALPHA).shape == theirs.rvs().shape
    for size in None, 4, (2, 1):
        assert ours.rvs(size).shape == theirs.rvs(size).shape


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: categorical([1, -2]), r"p\[1\] must be finite and at least 0, and is -2"),
        (lambda: categorical([np.nan]), r"p\[0\] must be finite"),
        (lambda: categorical([0, 0]), "a weight above 0"),
        (lambda: categorical([]), "p must hold from 1 to 16777216 numbers, not 0"),
        (lambda: categorical([[1, 2]]), r"p must be a vector.* \(1, 2\)"),
        (lambda: categorical(xp.asarray([1.0, -2.0])), r"p\[1\]"),
        (lambda: categorical.rvs([1], -1), "size must not be negative"),
        (lambda: multivariate_normal([0, np.inf]), r"mean\[1\] must be finite"),
        (lambda: multivariate_normal(cov=[[1, np.nan], [0, 1]]), r"cov\[0, 1\] must be finite"),
        (lambda: multivariate_normal(cov=[[1, 0.5], [0, 1]]), r"not symmetric: cov\[1, 0\] is 0 "),
        (lambda: multivariate_normal([0, 0], [1, 0]), r"definite: the variance cov\[1, 1\] is 0"),
        (lambda: multivariate_normal(cov=[[1, 2], [2, 1]]), "definite: its first 2 rows"),
        (lambda: multivariate_normal(MEAN, np.eye(2)), r"cov has the shape \(2, 2\)"),
        (lambda: multivariate_normal(allow_singular=True), "allow_singular is not supported"),
        (lambda: multivariate_normal(MEAN).pdf([1, 2]), "a point has 3 coordinates"),
        (lambda: multivariate_normal(cov=1e100).table(np.float32), "float32 cannot hold"),
        (lambda: dirichlet([1, 0]), r"alpha\[1\] must be finite and above 0, and is 0"),
        (lambda: dirichlet([1e308, 1e308]), "the sum of alpha must be finite"),
        (lambda: dirichlet([1, 1e-60]).table(np.float32), r"alpha\[1\] is 1e-60"),
        (lambda: dirichlet.pdf([0.5, 0.6], [1, 1]), "must sum to 1, not 1.1"),
        (lambda: dirichlet.pdf([1.5], [1, 1]), "must be at least 0, and one is -0.5"),
        (lambda: dirichlet.pdf(np.ones((5, 3)) / 3, ALPHA), "first axis must hold 3 shares"),
        (lambda: dirichlet.rvs(xp.ones((2, 3)), 5), r"shape \(2,\) do not fit the size 5"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_covariance_that_is_singular_but_for_rounding_is_refused():
    rng = np.random.default_rng(5)
    for dim in [2, 3, 8, 30] * 25:
        root = rng.normal(size=(dim, dim - 1))
        with pytest.raises(ValueError, match="not positive definite"):
            multivariate_normal(cov=root @ root.T)
    assert multivariate_normal(cov=[[1, 1 - 1e-12], [1 - 1e-12, 1]]).logpdf([0, 0]) > 11


@pytest.mark.parametrize("family", [categorical, multivariate_normal, dirichlet])
def test_random_states(family):
    frozen = pickle.loads(pickle.dumps(family(ALPHA)))
    assert_array_equal(frozen.rvs(50, 7), family.rvs(ALPHA, size=50, random_state=7))
    assert_array_equal(family(ALPHA, seed=7).rvs(50), family(ALPHA, seed=7).rvs(50))
    assert not np.array_equal(frozen.rvs(50, 7), frozen.rvs(50, 8))
    for state in None, np.random.default_rng(7):
        assert not np.array_equal(frozen.rvs(50, state), frozen.rvs(50, state))
    seeded = family(ALPHA, seed=7)
    assert not np.array_equal(seeded.rvs(50), seeded.rvs(50))


@pytest.mark.parametrize(
    "frozen", [categorical(WEIGHTS), multivariate_normal(MEAN, COV), dirichlet(ALPHA)], ids=repr
)
def test_host_draws_depend_on_neither_cores_nor_count(frozen):
    shared = frozen.rvs(50_001, 1)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert_array_equal(frozen.rvs(50_001, 1), shared)
    finally:
        os.sched_setaffinity(0, cores)
    assert_array_equal(frozen.rvs(37, 1), shared[:37])
    assert_array_equal(frozen.rvs(37, 1, dtype=np.float32), shared[:37].astype(np.float32))


@pytest.mark.parametrize("dimension", [1, 4, 7, 70])
def test_host_blocks_of_any_dimension(dimension):
    rng = np.random.default_rng(5)
    mean, root = rng.normal(size=dimension), rng.normal(size=(dimension, 3 * dimension))
    normal = multivariate_normal(mean, root @ root.T)
    x = normal.rvs(2001, 1).reshape(-1, dimension)
    assert_normal_fits(x, mean, normal.cov)
    assert_allclose(
        normal.logpdf(x), scipy.stats.multivariate_normal.logpdf(x, mean, normal.cov), 1e-13
    )

    alpha = 10 ** rng.uniform(-1, 4, dimension + 1)
    x = dirichlet.rvs(alpha, 19, 1)
    x[7] = np.eye(dimension + 1)[alpha.argmin()]  # An edge must not disturb its neighbours.
    got = dirichlet.logpdf(x.T, alpha)
    assert got[7] == -np.inf
    wanted = [exact_dirichlet(point, alpha) for point in np.delete(x, 7, 0)]
    assert_allclose(np.delete(got, 7), wanted, 1e-13, 1e-13)


@pytest.mark.parametrize(
    "alpha", [[1, 1, 1], [1, 0.9, 1], [0.125, 0.1, 0.05], [1, 1.1, 30]], ids=str
)
def test_many_host_shares_fit(alpha):
    assert_shares_fit(dirichlet.rvs(alpha, 500_000, 1), np.array(alpha))


def test_a_batch_of_weights():
    weights = np.array([WEIGHTS, WEIGHTS[::-1], -WEIGHTS], np.float32)
    ours = categorical(xp.asarray(weights))
    draws = np.asarray(ours.rvs((DRAWS, 3), 1))
    for i in range(2):
        assert_categories_fit(draws[:, i], weights[i].astype(float))
    assert np.isnan(draws[:, 2]).all()
    wanted = np.c_[weights[:2].T / WEIGHTS.sum(), np.full(8, np.nan)]
    assert_allclose(ours.pmf(np.arange(8)[:, None]), wanted, rtol=1e-6)


def test_a_batch_of_normals():
    covs = np.array([COV, np.diag([1, 2, 3]), -COV], np.float32)
    ours = multivariate_normal(MEAN.tolist(), xp.asarray(covs))
    draws = ours.rvs((DRAWS, 3), 1)
    logs, draws = np.asarray(ours.logpdf(draws)), np.asarray(draws)
    for i in range(2):
        assert_normal_fits(draws[:, i], MEAN, covs[i])
        wanted = scipy.stats.multivariate_normal.logpdf(draws[:, i], MEAN, covs[i])
        assert_allclose(logs[:, i], wanted, rtol=1e-5)
    assert np.isnan([draws[:, 2, 0], logs[:, 2]]).all()


def test_a_batch_of_concentrations():
    alphas = np.array([ALPHA, [1e-4, 2e-4, 1e-4], [1, 0, 1]], np.float32)
    ours = dirichlet(xp.asarray(alphas))
    draws, covs = np.asarray(ours.rvs((DRAWS, 3), 1)), np.asarray(ours.cov())
    for i, alpha in enumerate(alphas[:2].astype(float)):
        assert_shares_fit(draws[:, i], alpha)
        assert_allclose(covs[i], scipy.stats.dirichlet.cov(alpha), rtol=1e-5)
    assert np.isnan(draws[:, 2]).all()
    assert np.isnan(covs[2]).all()
    assert ours.rvs().shape == (3, 3)


def test_a_draw_fuses_and_a_jit_function_draws_afresh():
    rng, ours = xp.random.default_rng(1), categorical(WEIGHTS)
    costs = (ours.rvs(1000, rng, dtype=np.float32) - 4) ** 2
    before = xp.device_stats().launches
    xp.evaluate(costs)
    assert xp.device_stats().launches == before + 1

    pick = xp.jit(lambda p, rng: categorical.rvs(p, DRAWS, rng))
    results = []
    for weights in WEIGHTS, WEIGHTS, WEIGHTS[::-1]:
        results.append(np.asarray(pick(put(weights, "device", np.float32), rng)))
        assert_categories_fit(results[-1], weights)
    assert not np.array_equal(results[0], results[1])


OBJECTIVE = """
#define CLD_PARAMETER_SPACE CLD_DATA
#include <cladist/math/categorical.h>
#include <cladist/math/dirichlet.h>
#include <cladist/math/multivariate_normal.h>

cld_real objective(cld_candidate c, cld_env env) {
    cld_real x[3] = {c->x[0], c->x[1], c->x[2]}, work[CLD_MULTIVARIATE_NORMAL_LENGTH(3)];
    switch (c->call) {
    case 0: return cld_categorical_dist_rvs(env->categories, env->rng);
    case 1: return cld_categorical_rvs(env->rng, 8, env->weights);
    case 2: return cld_multivariate_normal_dist_logpdf(env->normal, x);
    case 3: return cld_multivariate_normal_logpdf(x, 3, env->mean, env->cov, work);
    case 4: return cld_dirichlet_dist_logpdf(env->shares, x);
    case 5: return cld_dirichlet_logpdf(x, 3, env->alpha);
    case 6: cld_multivariate_normal_dist_rvs(x, env->normal, env->rng); break;
    case 7: cld_multivariate_normal_rvs(x, env->rng, 3, env->mean, env->cov, work); break;
    case 8: cld_dirichlet_dist_rvs(x, env->shares, env->rng); break;
    default: cld_dirichlet_rvs(x, env->rng, 3, env->alpha);
    }
    return x[c->coordinate];
}
"""


@pytest.mark.parametrize("dtype", [None, np.float32])
def test_both_forms_in_an_objective(dtype):
    data = {"weights": WEIGHTS, "mean": MEAN, "cov": COV, "alpha": ALPHA}
    data["categories"] = categorical(WEIGHTS).table()
    data["normal"] = multivariate_normal(MEAN, COV).table()
    data["shares"] = dirichlet(ALPHA).table()
    space = {"x": cd.Real(0, 1, 3), "call": cd.Int(0, 9), "coordinate": cd.Int(0, 2)}
    compiled = cd.compile(cd.CObjective(OBJECTIVE), space, data, dtype=dtype)
    x = np.random.default_rng(6).dirichlet([2, 2, 2], 4000)

    def run(call, coordinate=0):
        each = np.ones(len(x), int)
        return compiled({"x": x, "call": call * each, "coordinate": coordinate * each})

    tolerance = RTOL[dtype or xp.ones(1).dtype.type]
    for form in 0, 1:
        assert_categories_fit(run(form), WEIGHTS)
        wanted = scipy.stats.multivariate_normal.logpdf(x, MEAN, COV)
        assert_allclose(run(2 + form), wanted, rtol=tolerance)
        assert_allclose(run(4 + form), scipy.stats.dirichlet.logpdf(x.T, ALPHA), 0, tolerance)
        assert_normal_fits(np.transpose([run(6 + form, i) for i in range(3)]), MEAN, COV)
        assert_shares_fit(np.transpose([run(8 + form, i) for i in range(3)]), ALPHA)

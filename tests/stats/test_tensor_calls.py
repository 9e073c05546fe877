"""The Python interface of the distributions on tensors, and the tensor generator's methods."""

import numpy as np
import pytest
import scipy.stats
from precision import FLOAT, margin, narrowed

import cladist as cd
import cladist.array as xp

norm, poisson = cd.stats.norm, cd.stats.poisson
X = np.linspace(-3, 3, 12)


def test_a_tensor_makes_a_call_lazy_and_fused():
    x, loc = xp.asarray(X, FLOAT), np.array([[0.0], [1.0]])
    before = xp.device_stats().launches
    result = 2 * norm(loc, scale=3).cdf(x + 1)
    assert (type(result), result.shape, xp.device_stats().launches) == (xp.Tensor, (2, 12), before)
    np.testing.assert_allclose(result, 2 * scipy.stats.norm.cdf(X + 1, loc, 3), rtol=margin(1e-13))
    assert xp.device_stats().launches == before + 1


def test_any_argument_may_be_the_tensor():
    one = xp.asarray([1.0])
    results = [norm.cdf(0, scale=one), norm(one).mean(), norm.pdf([one, one]), norm(one).rvs()]
    results += [*norm.interval(one / 2), *poisson.support(one), *poisson.stats(one)]
    assert {type(result) for result in results} == {xp.Tensor}


def test_types_are_promoted_as_on_the_host():
    single, whole = xp.asarray(X, dtype=xp.float32), xp.arange(12)
    assert norm.cdf(single, 0.5, 2).dtype == norm.rvs(single).dtype == xp.float32
    assert norm.cdf(single, X).dtype == poisson.pmf(whole, 2).dtype == FLOAT
    assert poisson.rvs(whole).dtype == FLOAT
    with pytest.raises(TypeError, match="are floats"):
        poisson.rvs(whole, dtype=int)


def test_freezing_checks_what_is_on_the_host():
    bad = xp.asarray([-1.0])
    before = xp.device_stats().reads
    assert cd.stats.gamma(bad).parameters["a"] is bad
    assert cd.stats.truncnorm(5, bad + 7).dist.name == "truncnorm"
    with pytest.raises(ValueError, match=r"\bb\b"):
        cd.stats.beta(bad, 0)
    with pytest.raises(ValueError, match=r"\bscale\b"):
        cd.stats.truncnorm(bad, 2, scale=-1)
    with pytest.raises(ValueError, match=r"x \(12,\), loc \(2,\)"):
        norm.cdf(xp.asarray(X), [1, 2])
    assert xp.device_stats().reads == before


def test_the_numbers_of_a_jit_function_stay_live():
    traces = []

    @xp.jit
    def tail(x, loc, scale):
        traces.append(x)
        return norm(loc, scale).sf(x)

    x = xp.asarray(X, dtype=xp.float32)
    for loc, scale in (0, 1.0), (2, 0.5), (1, -1.0):
        result = tail(x, loc, scale)
        assert result.dtype == xp.float32
        np.testing.assert_allclose(result, scipy.stats.norm.sf(X, loc, scale), rtol=1e-4)
    assert len(traces) == 1


def test_a_tensor_generator_gives_tensors_and_advances():
    def two_calls():
        rng = xp.random.default_rng(3)
        step = xp.jit(lambda: poisson.rvs(1000, size=200, random_state=rng))
        return np.array([step(), step()])

    draws = two_calls()
    assert draws.dtype == np.int64
    assert np.array_equal(draws, two_calls())
    assert not np.array_equal(*draws)
    assert draws.mean() == pytest.approx(1000, abs=8)  # five standard errors


def test_tensor_parameters_draw_nan_where_invalid():
    mu = xp.asarray([-1.0, 0.0, 1e6])
    draws = np.asarray(poisson.rvs(mu, random_state=1))
    np.testing.assert_allclose(draws, [np.nan, 0, 1e6], rtol=0.005)
    np.testing.assert_array_equal(draws, poisson.rvs(mu, random_state=xp.random.default_rng(1)))


METHODS = {
    "beta": (2, 5),
    "binomial": (30, 0.3),
    "chisquare": (4,),
    "exponential": (3,),
    "f": (3, 9),
    "gamma": (2.5, 4),
    "geometric": (0.2,),
    "gumbel": (1, 2),
    "hypergeometric": (7, 13, 5),
    "integers": (-2, 5),
    "laplace": (1, 2),
    "logistic": (1, 2),
    "lognormal": (1, 0.5),
    "negative_binomial": (3, 0.3),
    "noncentral_chisquare": (3, 5),
    "pareto": (3,),
    "poisson": (4,),
    "power": (3,),
    "rayleigh": (2,),
    "standard_cauchy": (),
    "standard_exponential": (),
    "standard_gamma": (0.5,),
    "standard_t": (2,),
    "triangular": (1, 2, 5),
    "vonmises": (3, 1.5),
    "wald": (2, 5),
    "weibull": (1.5,),
    "zipf": (2.5,),
}


@pytest.fixture
def drawn_on_the_host(monkeypatch):
    """The methods only translate parameters, and a sampler's kernel takes long to compile."""

    def draw(handle, generator, values, shape, dtype):
        return xp.asarray(cd.stats._host.draw(handle, 1, values, shape, dtype))

    monkeypatch.setattr("cladist.stats._device.draw", draw)


@pytest.mark.usefixtures("drawn_on_the_host")
@pytest.mark.parametrize("name", METHODS)
def test_a_generators_method_has_numpys_parameters(name):
    draws = np.asarray(getattr(xp.random.default_rng(1), name)(*METHODS[name], size=4000))
    expected = getattr(np.random.default_rng(2), name)(*METHODS[name], size=4000)
    assert draws.dtype == narrowed(expected.dtype)
    assert scipy.stats.ks_2samp(draws, expected, method="asymp").pvalue > 0.001


@pytest.mark.usefixtures("drawn_on_the_host")
def test_a_generators_methods_reach_numpys_limits():
    rng = xp.random.default_rng(1)
    assert set(rng.integers(3, size=4000).tolist()) == {0, 1, 2}
    assert set(rng.integers(1, 3, 4000, endpoint=True).tolist()) == {1, 2, 3}
    assert set(rng.exponential(0, 4000).tolist()) == {0}


def test_a_generators_parameters_broadcast():
    rng = xp.random.default_rng(1)
    assert rng.gamma([1, 2], xp.ones((3, 1))).shape == (3, 2)
    assert rng.triangular(0, [1, 2], xp.asarray(3.0), size=(4, 2)).shape == (4, 2)
    assert rng.hypergeometric(xp.arange(3), 5, 2).dtype == FLOAT
    assert rng.gumbel(np.zeros(2), 2, dtype=xp.float32).dtype == xp.float32


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("poisson", [-1], "lam must be at least 0"),
        ("gamma", [[1, 0]], "shape must be above 0"),
        ("gamma", [1, -2], "scale must be at least 0"),
        ("gamma", [1, [1, 2], 3], "do not fit the size"),
        ("binomial", [5, 1.5], r"\bp\b"),
        ("chisquare", [np.nan], r"\bdf\b"),
        ("hypergeometric", [2, 3, 6], "nsample must be at most"),
        ("triangular", [0, 3, 2], "mode must be at most right"),
        ("integers", [3, 3], r"\bhigh\b"),
        ("integers", [2**60], rf"high must be within 2\*\*{np.finfo(FLOAT).nmant + 1}"),
    ],
)
def test_a_generators_method_names_a_bad_parameter(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(xp.random.default_rng(1), name)(*arguments)

"""Distributions and special functions inside compiled functions, against SciPy and NumPy.

A variable chooses among the cases of a test, so that one kernel serves them all.
"""

import inspect
import re
import subprocess
import sys

import numpy as np
import pytest
from precision import FLOAT, margin
from scipy import special, stats

import cladist as cd
import cladist.array as xp
from cladist import _compiler, _devices
from cladist._space import Space

SPACE = {"a": cd.Real(0.5, 4), "b": cd.Real(0.5, 4), "n": cd.Int(1, 9)}
HOURS = np.array([0.3, 1.1, 2.5, 0.8, 4.0])
COUNTS = np.array([[0, 3, 1], [4, 2, 7]])


def translated(function, space=SPACE, on_gpu=False, **operators):
    limits = _compiler.Limits.checked(_compiler.MAX_TURNS, _compiler.MAX_LENGTH)
    return _compiler.translate(function, operators, Space(space, False), {}, limits, on_gpu)


def includes(source):
    return re.findall(r"#include <cladist/math/(.*)\.h>", source)


def label(case):
    return inspect.getsource(case).strip()


def digest(value):
    """Depends on where each element is."""
    return sum([float(element) * (1 + at / 3) for at, element in enumerate(np.ravel(value))])


SHAPES = {
    "bernoulli": (0.3,), "beta": (2, 5), "betabinom": (9, 2, 3), "betaprime": (3, 6),
    "binom": (9, 0.3), "cauchy": (), "chi": (3,), "chi2": (5,), "expon": (), "f": (4, 9),
    "fisk": (3,), "gamma": (2.5,), "genextreme": (-0.2,), "genpareto": (0.2,), "geom": (0.3,),
    "gumbel_r": (), "halfnorm": (), "hypergeom": (20, 7, 9), "invgamma": (3,), "invgauss": (0.6,),
    "johnsonsu": (1, 2), "laplace": (), "levy": (), "logistic": (), "lognorm": (0.7,),
    "maxwell": (), "nakagami": (2,), "nbinom": (3, 0.4), "ncx2": (3, 2), "norm": (),
    "pareto": (3,), "poisson": (4,), "randint": (-2, 7), "rayleigh": (), "skellam": (4, 2),
    "t": (5,), "triang": (0.3,), "truncnorm": (-1, 2), "uniform": (), "vonmises": (2,),
    "weibull_min": (1.5,), "zipf": (2.5,),
}  # fmt: skip


def test_each_of_scipys_distributions_finds_its_header():
    ours = [d for d in vars(cd.stats).values() if isinstance(d, cd.stats.Distribution)]
    assert sorted(SHAPES) == sorted(d.name for d in ours)
    densities, points = [], []
    for name, shapes in SHAPES.items():
        is_discrete = getattr(cd.stats, name).is_discrete
        frozen = getattr(stats, name)(*shapes, loc=1, **({} if is_discrete else {"scale": 2}))
        densities.append(frozen.logpmf if is_discrete else frozen.logpdf)
        points.append(frozen.ppf(0.8))

    space = {"case": cd.Int(0, len(SHAPES) - 1), "x": cd.Real(-99, 99)}
    compiled = cd.compile(lambda case, x: densities[case](x), space)
    wanted = [density(x) for density, x in zip(densities, points, strict=True)]
    np.testing.assert_allclose(
        compiled({"case": range(len(SHAPES)), "x": points}), wanted, margin(1e-12)
    )


LIFE = stats.gamma(2.5, scale=3)
OURS = cd.stats.gamma([1.5, 2.5], 0.25)
RATES = [stats.poisson(rate) for rate in (0.5, 2, 7)]
SURVIVAL = stats.norm.sf


def with_a_default(a, b, n, noise=cd.stats.norm(1, 2)):  # noqa: B008
    return noise.logsf(a)


def either_family(a, b, n):
    chosen = stats.gamma(a, scale=b) if n % 2 else stats.norm(a, b)
    return chosen.logpdf(HOURS)


def changes_as_it_goes(a, b, n):
    level, total = cd.stats.norm(a, b), 0.0
    for hour in HOURS:
        total += level.logpdf(hour) + cd.stats.norm.logpdf(hour, total / 99, b)
        level = cd.stats.norm(hour, level.std() + 1)
    return total


def keeps_a_copy(a, b, n):
    means = np.array([a, b])
    pair = cd.stats.norm(means)
    means[0] = 0
    return pair.logpdf(means)


def guards_an_index(a, b, n):
    total = 0.0
    for hour in HOURS:
        if n < len(HOURS):
            total += stats.norm.logpdf(hour, HOURS[n], 10 // n)
    return total


def imports(a, b, n):
    from scipy.stats import norm

    return norm.freeze(a).logcdf(b)


FORMS = [
    lambda a, b, n: stats.gamma.pdf(HOURS, a, 0.1, b),
    lambda a, b, n: cd.stats.gamma.logpdf(x=HOURS[:, None], scale=[a, b], a=n),
    lambda a, b, n: stats.gamma(a, scale=b).cdf(n),
    lambda a, b, n: stats.poisson.logpmf(COUNTS, np.array([a, b])[:, None]),
    lambda a, b, n: stats.poisson.pmf(k=n, mu=a, loc=1) + stats.poisson.cdf(k=n, mu=b),
    lambda a, b, n: stats.norm.ppf(q=a / 5, loc=b) + stats.norm(n, b).isf(a / 5),
    lambda a, b, n: stats.norm.interval(a / 5, b, n) + (stats.norm(a).median(),),  # noqa: RUF005
    lambda a, b, n: [stats.gamma.mean(a, 1, b), stats.gamma(a).var(), stats.poisson.std(b)],
    lambda a, b, n: stats.gamma.stats(a, scale=b, moments="kvsm"),
    lambda a, b, n: stats.poisson(a).stats(),
    lambda a, b, n: cd.stats.gamma(a).skewness() + cd.stats.gamma.kurtosis(b),
    lambda a, b, n: stats.uniform.support(a, b),
    lambda a, b, n: LIFE.logpdf(a) + OURS.logpdf(b + 1) + SURVIVAL(a, b),
    lambda a, b, n: RATES[n % 3].logpmf(COUNTS),
    lambda a, b, n: [stats.gamma, cd.stats.norm][n % 2].logpdf(b, a),
    lambda a, b, n: sum([d.logpdf(1) for d in [stats.norm(a * i, b) for i in range(n)]]),
    lambda a, b, n: a * stats.t.ppf(0.9, 7) + stats.gumbel_l(2).cdf(1) + LIFE.entropy(),
    lambda a, b, n: sum(stats.norm.logpdf(HOURS[i], a, b) for i in cd.prange(len(HOURS))),
    lambda a, b, n: np.isnan(stats.norm.logpdf(1, a, b - 2)),
    with_a_default,
    either_family,
    changes_as_it_goes,
    keeps_a_copy,
    guards_an_index,
    imports,
]


COVARIANCE = np.array([[2.0, -0.9], [-0.9, 1.0]])
PAIR, OUR_PAIR = (m.multivariate_normal([1, 2], COVARIANCE) for m in (stats, cd.stats))
SHARES, LOADED = stats.dirichlet([2, 0.5, 4]), cd.stats.categorical([1, 0, 3, 4])
POINTS = [-2, -0.5, 0, 1, 1.5, 2, 3, 9]

MULTIVARIATE_FORMS = [
    lambda a, b, n: stats.multivariate_normal.logpdf(COUNTS, [a, b, n], np.eye(3) * b + a),
    lambda a, b, n: cd.stats.multivariate_normal([a, 0], cov=[b, n]).pdf([1, 2]),
    lambda a, b, n: stats.multivariate_normal.logpdf(x=HOURS, mean=a, cov=b),
    lambda a, b, n: PAIR.logpdf([a, b]) + OUR_PAIR.pdf([b, a]) + PAIR.entropy(),
    lambda a, b, n: stats.dirichlet.logpdf([0.2, 0.3, 0.5], [a, b, n]),
    lambda a, b, n: SHARES.pdf(np.array([[a, 1], [b, 2]]) / 9),
    lambda a, b, n: cd.stats.dirichlet([a, b]).cov() + stats.dirichlet.var([a, n]),
    lambda a, b, n: cd.stats.categorical.pmf(POINTS, [a, 0, b, n]),
    lambda a, b, n: cd.stats.categorical([a, 0, b, n]).cdf(POINTS),
    lambda a, b, n: cd.stats.categorical.sf(k=POINTS, p=[a, 0, b, n]),
    lambda a, b, n: LOADED.logpmf(2 + n % 2) + cd.stats.categorical([a, 0, b]).std(),
]


def digested(form):
    return lambda a, b, n: digest(form(a, b, n))


@pytest.mark.parametrize("forms", [FORMS, MULTIVARIATE_FORMS])
def test_every_form_of_call_agrees_with_plain_python(forms):
    digests = [digested(form) for form in forms]
    compiled = cd.compile(
        lambda case, a, b, n: digests[case](a, b, n), SPACE | {"case": cd.Int(0, len(forms) - 1)}
    )
    rows = {"a": [0.7, 3.1, 2.0], "b": [3.3, 0.6, 1.5], "n": [1, 8, 3]}
    for case, form in enumerate(forms):
        wanted = [digest(form(*row)) for row in zip(*rows.values(), strict=True)]
        got = compiled(rows | {"case": [case] * 3})
        np.testing.assert_allclose(got, wanted, margin(1e-12), err_msg=label(form))


def test_scipys_calls_and_ours_are_the_same_code():
    def likelihood(module):
        return lambda a, b: module.gamma(a, scale=b).logpdf(HOURS).sum() + module.t.cdf(a, b)

    source = translated(likelihood(stats)).source
    assert source == translated(likelihood(cd.stats)).source
    assert includes(source) == ["gamma", "t"]
    assert "double" not in source


def test_only_what_is_used_is_included():
    def unused(a, b):
        stats.beta.cdf(0.5, a, b)
        return a * stats.t.ppf(0.9, 7) + special.expit(b) + special.gammaln(HOURS).sum()

    made = translated(unused)
    assert (includes(made.source), made.scoring) == ([], "lanes")
    made = translated(lambda a: special.ndtr(a), mutate=lambda b, rng: min(0.5 + rng.beta(b, 2), 4))
    assert includes(made.source) == ["beta", "special/normal"]
    assert (made.scoring, made.is_noisy) == ("lanes", False)


def test_a_draw_makes_an_objective_noisy_and_keeps_it_out_of_lanes():
    made = translated(lambda a, rng: a + LIFE.rvs(random_state=rng))
    assert (made.scoring, made.is_noisy) == ("item", True)


def test_a_distribution_is_prepared_outside_the_loops_that_leave_it_alone():
    def likelihood(a, b):
        total = stats.poisson.logpmf(COUNTS, np.array([a, b])[:, None]).sum()
        for hour in HOURS:
            spread = np.exp(b)
            total += stats.gamma.logpdf(hour, a, 0, spread) * stats.gamma.sf(hour, a, 0, spread)
            total += stats.norm.logpdf(a, hour)
        return total

    lines = translated(likelihood).source.splitlines()
    prepared = [re.match(r"( *)(?:const )?cld_(\w+)_dist ", line) for line in lines]
    assert [(len(m[1]) // 4, m[2]) for m in prepared if m] == [(2, "poisson"), (1, "gamma")]


def test_new_parameters_of_a_frozen_distribution_compile_nothing():
    def source(frozen):
        return translated(lambda a: frozen.cdf(a)).source

    assert source(stats.gamma(2)) == source(cd.stats.gamma(3.5, 1, 2))


def test_scipy_is_not_imported(tmp_path):
    script = tmp_path / "plain.py"
    script.write_text(
        "import sys, cladist as cd\n"
        "cd.compile(lambda a: cd.stats.norm.logpdf(a), {'a': cd.Real(0, 1)})\n"
        "assert 'scipy' not in sys.modules\n"
    )
    subprocess.run([sys.executable, script], check=True, timeout=120)


class Renamed(stats.rv_continuous):
    def _pdf(self, x):
        return np.exp(-2 * abs(x))


IMPOSTOR = Renamed(name="norm")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a: stats.gumbel_l.pdf(a), "SciPy's distribution gumbel_l cannot run on a device"),
        (lambda a: stats.gumbel_l(1).pdf(a), "gumbel_l cannot run"),
        (lambda a: IMPOSTOR.pdf(a), "SciPy's distribution norm cannot run"),
        (lambda a: a + stats.norm.rvs(), "needs random_state=rng"),
        (lambda a: a + cd.stats.norm(a).rvs(random_state=1), "needs random_state=rng"),
        (lambda a: stats.norm.entropy(a), r"norm.entropy\(\) cannot run on a device"),
        (lambda a: stats.gamma.cdf(a), r"gamma.cdf\(\): missing a required argument: 'a'"),
        (lambda a: stats.poisson(a, scale=2).mean(), r"poisson\(\): .* 'scale'"),
        (lambda a: stats.poisson(a).pdf(1), r"poisson has no pdf\(\): use pmf\(\)"),
        (lambda a: stats.norm.stats(a, moments="x"), "letters of 'mvsk'"),
        (lambda a: stats.norm.pdf(HOURS, [a, a]), "do not broadcast"),
        (lambda a, rng: cd.stats.norm.rvs(random_state=rng, dtype=int), "are floats, not int64"),
        (lambda a: PAIR.cdf([a, a]), r"multivariate_normal.cdf\(\) cannot run on a device"),
        (lambda a: a * LOADED.rvs(), "needs random_state=rng"),
        (lambda a: special.airy(a)[0], r"airy\(\) cannot run on a device"),
        (lambda a: special.betainc(a, a), r"betainc\(\) takes 3 arguments"),
        (lambda a, rng: rng.multinomial([1, 2], [a, 0])[0, 0], "n must be one number"),
    ],
)
def test_what_cannot_run_is_refused_with_its_line(function, message):
    with pytest.raises(cd.CompileError, match=message) as caught:
        translated(function)
    assert caught.value.lineno == function.__code__.co_firstlineno


ANY = [-30.5, -3.0, -2.5, -0.3, 0.0, 1e-9, 0.4, 0.5, 1.0, 3.0, 7.25, 40.0]
ABOVE = [0.3, 1.0, 2.5, 40.0]
UNIT = [0.0, 1e-9, 0.3, 0.5, 0.500001, 0.9, 1.0, 1.5]
WHOLE = [-2.0, 0.0, 1.0, 3.0, 12.0, 30.0, 55.0]
# The values of each argument.
SPECIALS = {
    "gamma rgamma gammaln loggamma gammasgn digamma psi erf erfc ndtr log_ndtr i0 i0e i1 i1e expit"
    " log_expit softplus exprel exp2 exp10 expm1 log1p cbrt entr": [ANY],
    "erfcx": [ANY[1:]],
    "ndtri erfinv erfcinv logit": [UNIT],
    "ndtri_exp": [[-900.0, -3.0, -1e-9]],
    "factorial": [[*WHOLE, 2.5]],
    "beta betaln": [[-2.25, -0.6, *ABOVE]] * 2,
    "binom": [[*WHOLE, -0.5, 7.5, 70.5], [*WHOLE, 2.25]],
    "comb perm": [WHOLE, WHOLE],
    "gammainc gammaincc": [ABOVE, ANY],
    "gammaincinv gammainccinv": [ABOVE, UNIT],
    "betainc betaincc betaincinv betainccinv": [ABOVE, ABOVE, UNIT],
    "iv ive": [[-3.0, 0.0, 0.5, 2.0], ANY],
    "zeta": [[0.5, 1.0, 1.5, 9.0], ABOVE],
    "polygamma": [[0.0, 1.0, 2.0], ABOVE],
    "xlogy xlog1py rel_entr kl_div huber": [ANY, ANY],
    "boxcox boxcox1p inv_boxcox": [ABOVE, [0.0, 1e-9, 0.5, 2.0]],
}
COMPOSED = [
    lambda x, y, z: special.logsumexp([x, 1000 + y, 1000 + z]),
    lambda x, y, z: special.logsumexp([x - np.inf, y - np.inf]) < 0,
    lambda x, y, z: digest(special.logsumexp(COUNTS * x, axis=1, b=[y, 0, 2], keepdims=True)),
    lambda x, y, z: digest(special.logsumexp(COUNTS * x, 0)),
    lambda x, y, z: digest(special.softmax(COUNTS * x + 900, axis=0)),
    lambda x, y, z: digest(special.log_softmax([x, y, 900])),
    lambda x, y, z: digest(special.xlogy(COUNTS, HOURS[:3] * x)),
    lambda x, y, z: special.zeta(x + 1) + special.multigammaln(y + 2, 3),
    lambda x, y, z: special.comb(int(x), int(y), exact=True) % 1000,
    lambda x, y, z: special.comb(int(y), int(z), repetition=True),
    lambda x, y, z: special.factorial(int(z) % 20, exact=True) % 1000,
]


def taking_three(function, count):
    return lambda x, y, z: function(*(x, y, z)[:count])


def test_special_functions_agree_with_scipy():
    cases = [
        (name, taking_three(getattr(special, name), len(values)), values)
        for names, values in SPECIALS.items()
        for name in names.split()
    ]
    cases += [(label(function), function, [ABOVE] * 3) for function in COMPOSED]
    functions = [function for _, function, _ in cases]
    space = {"case": cd.Int(0, len(cases) - 1), **dict.fromkeys("xyz", cd.Real(-999, 999))}
    compiled = cd.compile(lambda case, x, y, z: functions[case](x, y, z), space)
    for case, (name, function, values) in enumerate(cases):
        x, y, z = (
            axis.ravel().astype(FLOAT).astype(float)
            for axis in np.meshgrid(*[*values, [0.0], [0.0]][:3])
        )
        wanted = np.array([function(*row) for row in zip(x, y, z, strict=True)], float)
        got = compiled({"case": np.full(x.size, case), "x": x, "y": y, "z": z})
        with np.errstate(over="ignore"):
            wanted = wanted.astype(FLOAT)
        np.testing.assert_allclose(
            got, wanted, margin(1e-11, 1e-4), margin(1e-300, 1e-37), err_msg=name
        )


# Each gives `size` draws, and is given a = 2.5. Those of the second list are integers.
REAL_DRAWS = [
    lambda rng, a, size: rng.gamma(a, 3, size),
    lambda rng, a, size: rng.standard_gamma(a - 2, size) + rng.gamma(a - 2.5),
    lambda rng, a, size: rng.beta(a, 0.7, size),
    lambda rng, a, size: rng.chisquare(a, size),
    lambda rng, a, size: rng.noncentral_chisquare(a, 4, size),
    lambda rng, a, size: rng.f(a, 9, size),
    lambda rng, a, size: rng.noncentral_f(a, 9, 4, size),
    lambda rng, a, size: rng.standard_t(a, size),
    lambda rng, a, size: rng.standard_cauchy(size),
    lambda rng, a, size: rng.laplace(a, 3, size),
    lambda rng, a, size: rng.logistic(a, 3, size),
    lambda rng, a, size: rng.gumbel(a, 3, size) + rng.gumbel(1, a - 2.5),
    lambda rng, a, size: rng.rayleigh(a, size),
    lambda rng, a, size: rng.weibull(a, size),
    lambda rng, a, size: rng.pareto(a, size),
    lambda rng, a, size: rng.power(a, size),
    lambda rng, a, size: rng.triangular(1, a, 7, size),
    lambda rng, a, size: rng.wald(a, 7, size),
    lambda rng, a, size: rng.vonmises(a, 1.5, size),
    lambda rng, a, size: rng.dirichlet([a, 0.3, 0, 1], size) @ [1, 5, 99, 2],
    lambda rng, a, size: rng.dirichlet([a * 1e-4, 1e-4], size)[:, 0].round(6),
    lambda rng, a, size: rng.multivariate_normal([a, 1], COVARIANCE, size) @ [1, 2],
    lambda rng, a, size: rng.multivariate_normal([0, 1], np.outer([2, a], [2, a]), size) @ [1, 2],
    lambda rng, a, size: stats.gamma.rvs([9, a], 1, [1, 3], (size, 2), random_state=rng)[:, 1],
    lambda rng, a, size: LIFE.rvs(size, rng) - stats.laplace(a).rvs(size=size, random_state=rng),
    lambda rng, a, size: PAIR.rvs(size + 1, rng)[1:] @ [a, 1],
    lambda rng, a, size: stats.dirichlet.rvs([a, 1], size, random_state=rng)[:, 0],
]
WHOLE_DRAWS = [
    lambda rng, a, size: cd.stats.categorical.rvs([0, a, 0, 1, 0], size, rng),
    lambda rng, a, size: rng.poisson([a, 80], (size, 2)) @ [9, 1],
    lambda rng, a, size: rng.binomial(30, 1 / a, size),
    lambda rng, a, size: rng.negative_binomial(a, 0.3, size),
    lambda rng, a, size: rng.geometric(1 / a, size),
    lambda rng, a, size: rng.hypergeometric(7, 12, int(4 * a), size),
    lambda rng, a, size: rng.zipf(a, size),
    lambda rng, a, size: rng.logseries(2 / a, size),
    lambda rng, a, size: rng.multinomial(12, [1 / a, 0, 0.5, 0.1], size) @ [1, 99, 3, 9],
    lambda rng, a, size: rng.multivariate_hypergeometric([5, 0, 9, 3], 8, size) @ [1, 99, 3, 9],
    lambda rng, a, size: stats.poisson(a, loc=3).rvs(size, random_state=rng),
]
FAULTS = {
    "shape is negative": lambda rng, a, size: rng.gamma(-a, 1, size),
    "b must be above 0": lambda rng, a, size: rng.beta(1, a - 2.5, size),
    "poisson has an invalid parameter": lambda rng, a, size: rng.poisson(-a, size),
    "passes 64 bits": lambda rng, a, size: stats.poisson.rvs(a * 1e19, 0, size, random_state=rng),
    "more than 1": lambda rng, a, size: rng.multinomial(3, [2 / a, 0.5, 0], size)[:, 0],
    "not positive semidefinite": lambda rng, a, size: rng.multivariate_normal(
        [0, 0], [[1, a], [a, 1]], size
    )[:, 0],
    "scale must be above 0": lambda rng, a, size: cd.stats.norm(0, -1).rvs(size, rng),
    "confidence must be": lambda rng, a, size: stats.norm.interval(a),
}
DRAWS = [*REAL_DRAWS, *WHOLE_DRAWS, *FAULTS.values()]


def first_of(draw):
    def first(rng, a):
        value = draw(rng, a, 1)[0]
        assert isinstance(value, np.integer) == (draw in WHOLE_DRAWS) or draw in FAULTS.values()
        return value

    return first


@pytest.fixture(scope="module")
def drawing():
    functions = [first_of(draw) for draw in DRAWS]
    space = {"case": cd.Int(0, len(DRAWS) - 1), "a": cd.Real(0, 9)}
    compiled = cd.compile(lambda case, a, rng: functions[case](rng, a), space)
    return lambda draw, count: compiled({"case": [DRAWS.index(draw)] * count, "a": [2.5] * count})


def test_draws_are_distributed_as_numpys(drawing):
    rng = np.random.default_rng(1)
    for draw in REAL_DRAWS + WHOLE_DRAWS:
        test = stats.ks_2samp(drawing(draw, 10_000), draw(rng, 2.5, 30_000), method="asymp")
        assert test.pvalue > 1e-4, label(draw)


@pytest.mark.parametrize("message", FAULTS)
def test_invalid_parameters_raise_as_in_plain_python(drawing, message):
    with pytest.raises(ValueError, match=message) as caught:
        drawing(FAULTS[message], 1)
    assert isinstance(caught.value, cd.EvaluationError)


def test_map_mixes_precisions_in_one_kernel():
    def score(shape):
        return stats.gamma.logpdf(HOURS, shape).sum() + special.gammaln(shape)

    shapes = np.linspace(0.5, 4, 8)
    wanted = np.array([score(shape) for shape in shapes])
    single, double = (xp.map(score, xp.asarray(shapes, dtype=t)) for t in (xp.float32, xp.float64))
    assert single.dtype == xp.float32
    gap = np.asarray(single - double)
    assert 0 < abs(gap).max() < 1e-5
    np.testing.assert_allclose(np.asarray(double), wanted, 1e-13)


def test_map_draws_and_notices_another_frozen_distribution():
    held = {"demand": stats.poisson(3)}

    def sales(stock, rng):
        return min(stock, held["demand"].rvs(random_state=rng))

    stock, rng = xp.asarray(np.full(4000, 99)), xp.random.default_rng(1)
    for mean in 3, 20:
        held["demand"] = stats.poisson(mean)
        sold = np.asarray(xp.map(sales, stock, rng=rng))
        assert sold.dtype == np.int64
        assert sold.mean() == pytest.approx(mean, abs=5 * np.sqrt(mean / sold.size))


def test_a_search_in_float32_finds_the_likeliest_parameters():
    sample = np.random.default_rng(1).gamma(3, 2, 200)

    def surprise(a, b):
        return -stats.gamma.logpdf(sample, a, scale=b).mean()

    space = {name: SPACE[name] for name in "ab"}
    result = cd.minimize(surprise, space, dtype="float32", max_generations=150, seed=1)
    shape, _, scale = stats.gamma.fit(sample, floc=0)
    assert result.fun == pytest.approx(surprise(shape, scale), rel=1e-5)


IN_C = """
#include <cladist/math/gamma.h>

cld_real objective(cld_candidate c, cld_env env) {
    const cld_gamma_dist life = cld_gamma_prepare(c->a, 0, 2);
    cld_real total = 0;
    CLD_PARALLEL_FOR(env, i, 3)
        total += cld_gamma_dist_rvs(&life, cld_rng_of(env));
    env->density = cld_gamma_dist_logpdf(&life, 1.5);
    env->bytes = sizeof cld_gamma_mean(1, 0, 1);
    return cld_group_sum(env, total) + cld_gamma_rvs(cld_rng_of(env), c->a, 0, 2);
}
"""
IN_LANES = """
#include <cladist/math/gamma.h>

cld_vreal objective(cld_vcandidate c, cld_env env) {
    cld_vreal total = 0;
    for (int k = 0; k < CLD_LANES; k++) {
        const cld_real a = cld_lane(c->a, k);
        cld_set_lane(&total, k, cld_gamma_rvs(cld_rng_of_lane(env, k), 4 * a, 0, 2));
        cld_set_lane(&env->density, k, cld_gamma_logpdf(1.5, a, 0, 2));
    }
    env->bytes = sizeof cld_gamma_mean(1, 0, 1);
    return total;
}
"""


@pytest.mark.parametrize(
    ("source", "scoring", "dtype"), [(IN_C, "group", "float32"), (IN_LANES, "lanes", "float64")]
)
def test_an_objective_in_c_computes_in_its_own_precision(source, scoring, dtype):
    objective = cd.CObjective(source, scoring=scoring, goals=["density", "bytes"])
    a = np.tile([0.5, 3.0], 1000)
    total, density, size = cd.compile(objective, {"a": SPACE["a"]}, dtype=dtype)({"a": a}).T
    assert (size == np.dtype(dtype).itemsize).all()
    np.testing.assert_allclose(density, stats.gamma.logpdf(1.5, a, 0, 2), 50 * np.finfo(dtype).eps)
    assert stats.kstest(stats.gamma.cdf(total, 4 * a, 0, 2), "uniform").pvalue > 1e-4


@pytest.mark.skipif(_devices.open_device(None)[0].is_gpu, reason="a GPU has one lane")
def test_lanes_cannot_share_a_stream():
    source = IN_LANES.replace("cld_rng_of_lane(env, k)", "cld_rng_of(env)")
    objective = cd.CObjective(source, scoring="lanes", goals=["density", "bytes"])
    with pytest.raises(cd.CompileError, match="each lane has its own stream"):
        cd.compile(objective, {"a": SPACE["a"]})({"a": [1]})

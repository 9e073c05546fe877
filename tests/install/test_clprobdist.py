"""A program written for clProbDist, built against an installed prefix and compared with SciPy."""

import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from prefix import compile_program, install, library_folder, run
from scipy import stats

HERE = Path(__file__).parent
SUCCESS, OUT_OF_RESOURCES, INVALID_VALUE, INVALID_ENVIRONMENT = 0, -5, -30, -29
UNTOUCHED = -27  # legacy.c's status before each call
INT_MAX = 2**31 - 1

# Parameters a and b, a point, and a probability.
ROWS = [
    (2.5, 0.5, 3.0, 0.3),
    (0.25, 3.0, 0.125, 0.999),
    (60.0, 1.25, 47.0, 1e-12),
    (12.0, 4.0, 29.0, 0.5),
    (1.0, 1.0, -2.0, 0.0),
    (3.0, 2.0, 0.0, 1.0),
    (0.0, 1.0, 1.0, 0.7),
    (-1.0, 0.25, 2.0, 0.6),
    (1.0, 0.0, 2.0, 0.6),
    (1.0, -2.0, 2.0, 0.6),
    (math.nan, math.inf, 2.0, 0.6),
    (2.0, 1.0, 1.0, -0.1),
    (2.0, 1.0, 1.0, 1.5),
    (2.0, 1.0, 1.0, math.nan),
]


def frozen(a, b):
    """SciPy's five for these parameters, with None where clProbDist refuses them."""
    has_a, has_b = math.isfinite(a), 0 < b < math.inf
    return [
        stats.norm(a, b) if has_a and has_b else None,
        stats.lognorm(b, scale=math.exp(a)) if has_a and has_b else None,
        stats.expon(scale=1 / b) if has_b else None,
        stats.gamma(a, scale=1 / b) if a > 0 and has_b else None,
        stats.poisson(a) if a >= 0 else None,
    ]


def calls(dist, x, u, is_discrete=False):
    """The value and status of Density, CDF, ComplCDF, InverseCDF and the three moments."""
    refused, no_quantile = (
        (math.nan, INVALID_VALUE),
        (-1 if is_discrete else math.nan, INVALID_VALUE),
    )
    if dist is None:
        return [refused] * 3 + [no_quantile] + [refused] * 3
    if is_discrete:
        k = int(x)
        values = [
            dist.pmf(k),
            dist.cdf(k),
            dist.sf(k) + dist.pmf(k),
            np.clip(dist.ppf(u), 0, INT_MAX),
        ]
    else:
        values = [dist.pdf(x), dist.cdf(x), dist.sf(x), dist.ppf(u)]
    pairs = [(value, SUCCESS) for value in (*values, dist.mean(), dist.var(), dist.std())]
    if not 0 <= u <= 1:
        pairs[3] = no_quantile
    return pairs


@pytest.fixture(scope="module")
def expected():
    objects = [
        stats.norm(1.5, 2),
        stats.lognorm(0.75, scale=math.exp(0.25)),
        stats.expon(scale=1 / 2.5),
        stats.gamma(3.5, scale=1 / 0.375),
        stats.poisson(50),
    ]
    table = []
    for a, b, x, u in ROWS:
        given = frozen(a, b)
        row = []
        for place, dist in enumerate(given + objects):
            row += calls(dist, x, u, is_discrete=place % 5 == 4)
        row += calls(stats.norm, x, u)[:4]
        row += calls(stats.gamma(a) if a > 0 else None, x, u)[1:4]
        row += [(value, SUCCESS) for value in (1.5, 2, 0.25, 0.75, 2.5, 3.5, 0.375, 50)]
        status, rate = (SUCCESS, b) if given[2] else (INVALID_VALUE, 2.5)
        row += [(status, UNTOUCHED), (rate, SUCCESS), (stats.expon.cdf(rate * x), UNTOUCHED)]
        table.append([*row, (row[3][0], UNTOUCHED)])
    return np.array(table)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    # With the space, the build option is the same in every run, so the driver's cache serves.
    return install(tmp_path_factory.mktemp("legacy") / "my tools")


def build(prefix, compiler, *language):
    folder = library_folder(prefix)
    places = f"-I{prefix}/include", f"-L{folder}", f"-Wl,-rpath,{folder}"
    arguments = *language, HERE / "legacy.c", *places, "-lclProbDist", "-lOpenCL"
    return compile_program(prefix.with_name(compiler), *arguments, compiler=compiler)


@pytest.fixture(scope="module")
def program(prefix):
    return build(prefix, "cc", "-std=c99", "-pedantic")


def assert_table(expected, *command):
    printed = run(*command, stdin="".join(" ".join(map(str, row)) + "\n" for row in ROWS))
    table = np.array(printed.split(), float).reshape(expected.shape)
    np.testing.assert_array_equal(table[..., 1], expected[..., 1])
    np.testing.assert_allclose(table[..., 0], expected[..., 0], rtol=1e-12)


def test_on_the_host(program, expected):
    assert_table(expected, program, "host")


def test_in_cpp(prefix, expected):
    assert_table(expected, build(prefix, "c++", "-x", "c++"), "host")


def test_in_a_kernel(program, expected):
    calls = (HERE / "legacy_calls.h").read_text()
    source = (HERE / "legacy.cl").read_text().replace('#include "legacy_calls.h"', calls)
    assert_table(expected, program, "device", source)


def test_failures_name_their_cause(program):
    assert run(program, "errors").splitlines() == [
        "1 -30 the normal's sigma must be above 0 and finite, not -1",
        "1 -30 the lognormal's mu must be in [-708, 708], not 1000",
        "1 -30 the exponential's lambda must be above 0 and finite, not 0",
        "1 -30 the gamma's alpha must be above 0 and finite, not -2",
        "1 -30 the gamma's lambda must be above 0 and finite, not -3",
        "1 -30 the Poisson's lambda must be at least 0 and finite, not -0.5",
        "1 -30 the probability u must be in [0, 1], not 1.5",
        "1 -30 clprobdistPoissonInverseCDFWithObject: dist is NULL",
        "1 -30 clprobdistExponentialSetLambda: dist is NULL",
        "1 0 the normal's sigma must be above 0 and finite, not 0",
    ]


@pytest.mark.parametrize("variables", [{}, {"CLPROBDIST_ROOT": ""}])
def test_the_root_is_the_prefix(program, prefix, variables):
    root, option, again = run(program, "paths", **variables).splitlines()
    assert root == str(prefix)
    assert option.split() == [again]


def test_the_root_can_be_chosen(program, prefix, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(prefix)
    printed = run(program, "paths", CLPROBDIST_ROOT=str(link))
    assert printed.splitlines() == [str(link), f"-I{link}/include", f"-I{link}/include"]


def test_a_root_that_cannot_serve_is_refused(program, prefix, tmp_path):
    (tmp_path / "include/clProbDist").mkdir(parents=True)
    (tmp_path / "include/clProbDist/clProbDist.clh").touch()
    for root, status, cause in [
        (tmp_path, INVALID_ENVIRONMENT, "whose headers are not Cladist's"),
        (prefix, INVALID_ENVIRONMENT, "cannot hold a space"),
        ("/long" * 1000, OUT_OF_RESOURCES, "longer than a path"),
    ]:
        message = run(program, "paths", status=1, CLPROBDIST_ROOT=str(root))
        assert message.startswith(f"error {status}: CLPROBDIST_ROOT is ")
        assert cause in message


def test_missing_headers_are_named(program, prefix, tmp_path):
    for library in library_folder(prefix).glob("*.so.?"):
        shutil.copy(library, tmp_path)
    message = run(program, "paths", status=1, LD_LIBRARY_PATH=str(tmp_path))
    assert message.startswith(f"error {INVALID_ENVIRONMENT}: Cladist's headers are missing")

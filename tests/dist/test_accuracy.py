"""The distributions against mpmath, and their moments against SciPy and against quadrature."""

import warnings

import accuracy
import exact
import mpmath as mp
import numpy as np
import pytest
import scipy.stats
from cases import SHAPES, all_cases
from places import NAMES, PLACES, Call, evaluate

import cladist as cd

MOMENTS = ["mean", "var", "skewness", "kurtosis"]


@pytest.mark.parametrize(
    ("dtype", "places", "shares", "tolerance"),
    [
        (np.float64, ["host", "device"], [1e-250, 0.3], 1e-12),
        (np.float32, ["float32"], [1e-3], 2e-5),
    ],
)
def test_functions_agree_with_mpmath(dtype, places, shares, tolerance):
    expected = list(accuracy.expectations(all_cases(), shares, dtype))
    assert sorted({each.call.name for each in expected}) == NAMES
    for place in places:
        pairs = zip(expected, accuracy.errors(place, expected), strict=True)
        assert [(place, *each, error) for each, error in pairs if error > tolerance] == []


@pytest.mark.parametrize("place", ["host", "device"])
def test_values_that_other_libraries_lose(place):
    calls, expected = zip(
        (Call("poisson", "logcdf", (1000,), 5), -970.243707846241),
        (Call("norm", "cdf", (), -9), 1.1285884059538405e-19),
        (Call("gamma", "isf", (100,), 1e-50), 330.65575904365477),
        (Call("binom", "ppf", (50, 1), 0.49), 50),
        (Call("beta", "ppf", (1e50, 10), 0.1), 1),
        (Call("binom", "ppf", (5, 0.5), 0.5), 2),
        (Call("t", "cdf", (np.inf,), -9), 1.1285884059538405e-19),
        strict=True,
    )
    tolerances = [1e-15] * 6 + [1e-13]
    for found, value, tolerance in zip(evaluate(place, calls), expected, tolerances, strict=True):
        assert found == pytest.approx(value, rel=tolerance, abs=0)


@pytest.mark.parametrize("place", ["host", "device"])
def test_tails_too_long_to_add_up(place):
    """By symmetry, the tails beside the middle are half of what the middle leaves."""
    middle = mp.binomial(10**12, 10**12 // 4) ** 2 / mp.binomial(2 * 10**12, 10**12 // 2)
    calls, expected = zip(
        (Call("hypergeom", "sf", (2e12, 1e12, 5e11), 2.5e11), (1 - middle) / 2),
        (Call("betabinom", "cdf", (1e12 + 1, 0.3, 0.3), 5e11), 0.5),
        (Call("betabinom", "cdf", (1e12 - 1, 1, 1), 1e11 - 1), 0.1),
        (Call("binom", "sf", (1e15 + 1, 0.5), 5e14), 0.5),
        (Call("skellam", "sf", (1e12, 1e12), 0), (1 - mp.besseli(0, 2e12) * mp.exp(-2e12)) / 2),
        strict=True,
    )
    found = np.concatenate(evaluate(place, calls))
    assert list(found) == pytest.approx(list(map(float, expected)), rel=1e-13)


@pytest.mark.parametrize("place", PLACES)
def test_moments_agree_with_scipy(place):
    calls, expected = [], []
    for name in NAMES:
        oracle = getattr(scipy.stats, name.replace("vonmises", "vonmises_line"))
        parameters = (*SHAPES[name][0], 3) + (() if hasattr(oracle, "pmf") else (0.5,))
        calls += [Call(name, moment, parameters) for moment in MOMENTS]
        with warnings.catch_warnings(action="ignore"):
            expected += oracle.stats(*parameters, moments="mvsk")
    tolerance = 1e-3 if place == "float32" else 1e-9
    for call, found, value in zip(calls, evaluate(place, calls), expected, strict=True):
        assert found[0] == pytest.approx(value, rel=tolerance, abs=1e-12, nan_ok=True), call


def from_raw(raw):
    mean, variance = raw(1), raw(2) - raw(1) ** 2
    third = raw(3) - 3 * mean * variance - mean**3
    fourth = raw(4) - 4 * mean * third - 6 * mean**2 * variance - mean**4
    return mean, variance, third / variance**1.5, fourth / variance**2 - 3


def extreme(c):
    def raw(n):
        return sum(mp.binomial(n, j) * (-1) ** j * mp.gamma(1 + j * c) for j in range(n + 1)) / c**n

    return raw


def far_normal(n):
    """Integrating by parts lowers the power by two."""
    edge = exact.at("truncnorm", 1000 + mp.mpf(10) ** -45, (1000, mp.inf))[0]
    return 1 if n == 0 else 1000 ** (n - 1) * edge + ((n - 1) * far_normal(n - 2) if n > 1 else 0)


@pytest.mark.parametrize(
    ("name", "shapes", "raw"),
    [
        ("weibull_min", (1e6,), lambda n: mp.gamma(1 + mp.mpf(n) / 10**6)),
        ("weibull_min", (0.05,), lambda n: mp.gamma(1 + n / mp.mpf(0.05))),
        ("fisk", (1e5,), lambda n: 1 / mp.sincpi(mp.mpf(n) / 10**5)),
        ("chi", (1e8,), lambda n: mp.sqrt(2) ** n * mp.rf(mp.mpf(5e7), mp.mpf(n) / 2)),
        ("genextreme", (-1e-7,), extreme(mp.mpf(-1e-7))),
        ("truncnorm", (1000, np.inf), far_normal),
        ("zipf", (60,), lambda n: mp.zeta(60 - n) / mp.zeta(60)),
    ],
)
def test_moments_do_not_cancel(name, shapes, raw):
    found = getattr(cd.stats, name).stats(*shapes, moments="mvsk")
    *expected, excess = map(float, from_raw(raw))
    assert list(found[:3]) == pytest.approx(expected, rel=1e-11, abs=0)
    assert 3 + found[3] == pytest.approx(3 + excess, rel=1e-11)

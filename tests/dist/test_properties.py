"""What holds for every distribution, at any parameters."""

import itertools

import numpy as np
import pytest
from cases import SHAPES, all_cases
from places import METHODS, NAMES, PLACES, Call, evaluate, in_full, is_discrete

import cladist as cd

SHARES = np.concatenate([np.logspace(-30, -2, 15), np.linspace(0.02, 0.98, 49)])
WILD = [1e-100, 1e-20, 0.5, 1, 3e7, 1e20, 1e100]


def test_there_are_42():
    assert (len(NAMES), sum(map(is_discrete, NAMES))) == (42, 10)


@pytest.mark.parametrize("place", PLACES)
def test_nan_and_invalid_parameters_give_nan(place):
    calls = []
    for name in NAMES:
        good = in_full(Call(name, "pdf", SHAPES[name][0]))
        calls += [Call(name, method, good, np.nan) for method in METHODS[:8]]
        calls += [Call(name, method, good, x) for method in ("ppf", "isf") for x in (-0.1, 1.1)]
        bad = [[*good[:at], np.nan, *good[at + 1 :]] for at in range(len(good))]
        bad += [] if is_discrete(name) else [[*good[:-1], scale] for scale in (0, -1, np.inf)]
        # The host's arrays refuse to draw instead.
        methods = METHODS[:-1] if place == "host" else METHODS
        calls += [Call(name, method, each, 0.5) for method in methods for each in bad]
    pairs = zip(calls, evaluate(place, calls), strict=True)
    assert [call for call, found in pairs if not np.isnan(found).all()] == []


@pytest.mark.parametrize("name", NAMES)
def test_an_object_names_its_invalid_parameter(name):
    family = getattr(cd.stats, name)
    good = in_full(Call(name, "pdf", SHAPES[name][0]))
    for at, parameter in enumerate(family.parameters):
        with pytest.raises(ValueError, match=f"{name}: {parameter} is"):
            family(*good[:at], np.nan, *good[at + 1 :])


@pytest.mark.parametrize("place", PLACES)
def test_the_cdf_rises_and_the_quantile_inverts_it(place):
    dtype = np.float32 if place == "float32" else np.float64
    limits, cases = np.finfo(dtype), all_cases()

    def each(method, points):
        calls = [
            Call(name, method, shapes, x) for (name, shapes), x in zip(cases, points, strict=True)
        ]
        return evaluate(place, calls)

    points = each("ppf", [SHARES] * len(cases))
    shares = each("cdf", points)
    densities, again = each("pdf", points), each("ppf", shares)
    for case, x, share, density, back in zip(cases, points, shares, densities, again, strict=True):
        assert np.all(x[1:] >= x[:-1]), case
        assert np.all(np.diff(share) >= 0), case
        if is_discrete(case[0]):
            assert np.all(share >= SHARES * (1 - 100 * limits.eps)), case
            is_distinct = (density > 1000 * limits.eps * share) & (share < 1)
            assert np.all((back == x)[is_distinct]), case
        else:
            low, high = map(dtype, getattr(cd.stats, case[0]).support(*case[1]))
            inside = (x > low) & (x < high) & (abs(x) > limits.tiny) & (density < np.inf)
            blur = 500 * limits.eps * (SHARES[inside] + abs(x[inside]) * density[inside])
            assert np.all(abs(share - SHARES)[inside] <= blur), case


@pytest.mark.parametrize("place", ["host", "device"])
def test_wild_parameters_end_in_probabilities(place):
    points = np.array([-np.inf, -1e300, -1, 0, 5e-324, 1e-100, 0.5, 1, 7, 1e100, 1.7e308, np.inf])
    calls = []
    for name in NAMES:
        family = getattr(cd.stats, name)
        for shapes in itertools.product(WILD, repeat=len(SHAPES[name][0])):
            if not np.isnan(family.support(*shapes)[0]):
                calls += [Call(name, "cdf", shapes, points), Call(name, "pdf", shapes, points)]
                calls += [Call(name, "ppf", shapes, np.array([1e-300, 0.3, 1 - 1e-10]))]
                calls += [Call(name, "rvs", shapes, np.zeros(4))]

    def is_sane(call, found):
        if call.method == "cdf":
            return found[0] == 0 and found[-1] == 1 and np.all(np.diff(found) >= -1e-13)
        return np.all(found >= (0 if call.method == "pdf" else -np.inf))

    pairs = zip(calls, evaluate(place, calls), strict=True)
    assert [(*call[:3], found) for call, found in pairs if not is_sane(call, found)] == []

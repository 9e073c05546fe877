"""Maximum likelihood, against closed forms and SciPy's optimisers.

Each distribution and count of free parameters is a program, so few of them occur here.
"""

import numpy as np
import pytest
import scipy.stats

import cladist as cd
import cladist.array as xp

gamma = cd.stats.gamma
SAMPLE = scipy.stats.gamma.rvs(3, 5, 2, size=200, random_state=1)


def likelihood(name, data, parameters):
    peer = getattr(scipy.stats, name)
    return (peer.logpmf if hasattr(peer, "pmf") else peer.logpdf)(data, *parameters).sum()


def assert_as_likely(name, data, found, rival):
    assert likelihood(name, data, found) >= likelihood(name, data, rival) - 1e-7


@pytest.mark.parametrize(("shift", "stretch"), [(0, 1), (1e6, 0.01), (0, 1e-200), (-1e201, 1e200)])
def test_a_fit_is_the_same_at_any_location_and_scale(shift, stretch):
    a, loc, scale = gamma.fit(shift + stretch * SAMPLE)
    found, rival = (a, (loc - shift) / stretch, scale / stretch), scipy.stats.gamma.fit(SAMPLE)
    assert found == pytest.approx(rival, rel=1e-3)
    assert_as_likely("gamma", SAMPLE, found, rival)


@pytest.mark.parametrize("held", [{"floc": 4}, {"fscale": 3}, {"fa": 2}, {"f0": 2}, {"fix_a": 2}])
def test_a_parameter_can_be_held(held):
    found, rival = gamma.fit(SAMPLE, **held), scipy.stats.gamma.fit(SAMPLE, **held)
    ((key, value),) = held.items()
    assert found[{"floc": 1, "fscale": 2}.get(key, 0)] == value
    assert_as_likely("gamma", SAMPLE, found, rival)


@pytest.mark.parametrize(("a", "size"), [(0.02, 200), (1e6, 200), (3, 3000)])
def test_extreme_shapes_and_thinned_data_reach_the_root_of_the_score(a, size):
    data = scipy.stats.gamma.rvs(a, scale=7, size=size, random_state=2)
    assert gamma.fit(data, floc=0) == pytest.approx(scipy.stats.gamma.fit(data, floc=0), rel=1e-4)


def test_an_unbounded_likelihood_stops_short_of_the_pole():
    data = np.sort(scipy.stats.gamma.rvs(0.5, 10, 2, size=400, random_state=3))
    a, loc, scale = gamma.fit(data)
    assert data[0] - loc == pytest.approx((data[3] - data[0]) / 3 / 1000, rel=1e-3)
    assert (a, loc, scale) == pytest.approx(scipy.stats.gamma.fit(data, floc=loc), rel=1e-4)
    assert a == pytest.approx(0.5, abs=0.1)


def test_rounded_data_keeps_a_pole_half_a_step_away():
    data = scipy.stats.gamma.rvs(0.4, 10, 20, size=400, random_state=3).round()
    assert gamma.fit(data)[1] == pytest.approx(9.5)


def test_a_heavy_tail_does_not_shrink_onto_one_value():
    data = scipy.stats.pareto.rvs(2, 5, 3, size=30, random_state=1)
    assert cd.stats.pareto.fit(data) == pytest.approx(scipy.stats.pareto.fit(data), rel=1e-4)


def test_an_end_without_a_pole_lies_on_the_data():
    least = SAMPLE.min()
    assert gamma.fit(SAMPLE, fa=1) == pytest.approx((1, least, SAMPLE.mean() - least), rel=1e-5)
    assert cd.stats.uniform.fit([0.1, 0.7, 0.3]) == pytest.approx((0.1, 0.6), rel=1e-15)
    assert cd.stats.randint.fit([4, -2, 9]) == (-2, 10, 0)
    assert cd.stats.truncnorm.fit([1, 2, 7], floc=3, fscale=2) == (-1, 2, 3, 2)


def test_a_shape_may_move_the_support():
    data = scipy.stats.genextreme.rvs(0.4, 50, 3, size=200, random_state=4)
    rival = scipy.stats.genextreme.fit(data, 0.4, loc=50, scale=3)
    assert_as_likely("genextreme", data, cd.stats.genextreme.fit(data), rival)


def test_whole_parameters_are_those_that_trying_all_finds():
    data = scipy.stats.binom.rvs(25, 0.6, size=500, random_state=5)
    trials = [(n, data.mean() / n, 0) for n in range(data.max(), 200)]
    found = cd.stats.binom.fit(data)
    assert found == pytest.approx(max(trials, key=lambda p: likelihood("binom", data, p)), rel=1e-5)
    assert [type(value) for value in found] == [int, float, int]

    trials = [(25, (data.mean() - loc) / 25, loc) for loc in range(data.max() - 25, data.min() + 1)]
    _, p, loc = max(trials, key=lambda p: likelihood("binom", data, p))
    assert cd.stats.binom.fit(data - 99, fn=25, floc=None) == pytest.approx((25, p, loc - 99), 1e-5)


def test_the_form_of_the_data_changes_nothing():
    found = gamma.fit(SAMPLE, floc=0)
    assert gamma.fit(SAMPLE[::-1].tolist(), floc=0) == found
    assert gamma.fit(xp.asarray(SAMPLE.reshape(2, -1)), floc=0) == found
    assert gamma.fit(np.ma.masked_invalid([np.nan, *SAMPLE]), floc=0) == found


def test_guesses_and_seeds_lead_to_the_same_maximum():
    found = gamma.fit(SAMPLE)
    assert gamma.fit(SAMPLE, 300, loc=100, scale=1e-3, seed=5) == pytest.approx(found, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "data", "options", "message"),
    [
        ("gamma", [], {}, "empty"),
        ("gamma", [1, np.nan], {}, "item 1 is nan"),
        ("gamma", [np.inf, 1], {}, "item 0 is inf"),
        ("gamma", ["1"], {}, "data must be a number"),
        ("norm", [-1e308, 1e308], {}, "too wide"),
        ("norm", [2, 2], {}, "all of the data is 2"),
        ("gamma", [0, 1], {"floc": 0}, "value 0.0.*gamma is above 0"),
        ("expon", [-1, 1], {"floc": 0}, "value -1.0.*is at least 0"),
        ("pareto", [0, 1], {"floc": 0}, "is above 0"),
        ("beta", [0.5, 1], {"floc": 0, "fscale": 1}, "is below 1"),
        ("uniform", [0, 3], {"fscale": 2}, "no uniform distribution with scale=2"),
        ("poisson", [1, 2.5], {}, "value 2.5.*whole number"),
        ("geom", [0, 1], {}, "is at least 1"),
        ("binom", [3, 11], {"fn": 10}, "is at most 10"),
        ("gamma", [1, 2], {"fscale": -1}, r"\bscale\b"),
        ("gamma", [1, 2], {"a": -1}, r"\ba\b"),
        ("gamma", [1, 2], {"fa": [1, 2]}, "fa must be one number"),
        ("gamma", [1, 2], {"fa": 1, "f0": 1}, "held twice"),
        ("gamma", [1, 2], {"flock": 1}, "did you mean 'floc'"),
        ("norm", [1, 2], {"floc": 0, "fscale": 1}, "nothing to fit"),
        ("norm", [1, 2], {"device": "no such device"}, "no such device"),
    ],
)
def test_a_bad_fit_says_why(name, data, options, message):
    with pytest.raises(cd.Error, match=message):
        getattr(cd.stats, name).fit(data, **options)

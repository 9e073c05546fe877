"""The arguments of `rvs` on the host: sizes, generators and types."""

import numpy as np
import pytest
import scipy.stats

import cladist as cd

gamma, norm, poisson = cd.stats.gamma, cd.stats.norm, cd.stats.poisson


def test_draws_follow_broadcast_parameters():
    draws = gamma.rvs([1, 30], loc=[[0], [100]], size=(2000, 2, 2), random_state=1)
    for (row, column), _ in np.ndenumerate(draws[0]):
        peer = scipy.stats.gamma([1, 30][column], [0, 100][row])
        assert scipy.stats.kstest(draws[:, row, column], peer.cdf).pvalue > 0.001


def test_sizes():
    assert type(norm.rvs()) is type(norm.rvs(size=())) is np.float64
    assert type(poisson.rvs(3)) is np.int64
    assert norm.rvs([1, 2, 3]).shape == norm.rvs(0, 1, 3).shape == norm().rvs(3).shape == (3,)
    assert poisson.rvs([1, 2], size=(0, 2)).shape == (0, 2)
    assert norm.rvs(random_state=4) == norm.rvs(size=1, random_state=4)[0]


def test_a_seed_fixes_the_draws_in_every_call_form():
    first = gamma.rvs(2, size=6, random_state=5)
    assert np.array_equal(first, gamma(2).rvs(6, np.uint8(5)))
    assert np.array_equal(first, gamma.rvs(np.full((3, 2), 2.0).T, random_state=5).ravel())
    assert not np.isin(first, gamma.rvs(2, size=6, random_state=2**64 - 1)).any()


def seed_globally(seed):
    np.random.seed(seed)


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, seed_globally])
def test_a_generator_advances(make):
    def two_calls():
        state = make(7)
        return [*norm.rvs(size=3, random_state=state), *norm.rvs(size=3, random_state=state)]

    assert two_calls() == two_calls()
    assert len(set(two_calls())) == 6


def test_a_plain_call_of_an_objective_draws_from_its_rng():
    def shortfall(stock, rng):
        return max(poisson.rvs(20, random_state=rng) - stock, 0)

    rng, k = np.random.default_rng(1), np.arange(21, 100)
    mean = np.mean([shortfall(20, rng) for _ in range(2000)])
    assert mean == pytest.approx((k - 20) @ scipy.stats.poisson.pmf(k, 20), abs=0.3)


def test_types():
    assert norm.rvs(np.float32([1, 2])).dtype == norm.rvs(size=2, dtype="f4").dtype == "f4"
    assert norm.rvs(np.float32([1, 2]), dtype=float).dtype == "f8"
    counts = poisson.rvs(np.float32(9), size=50, random_state=1)
    assert counts.dtype == np.int64
    for dtype in np.uint8, np.float32, np.float64:
        typed = poisson.rvs(9, size=50, random_state=1, dtype=dtype)
        assert typed.dtype == dtype
        assert np.array_equal(typed, counts)


def test_floats_hold_what_integers_cannot():
    assert np.isnan([gamma.rvs(-1), poisson.rvs(-1, dtype=float)]).all()
    assert poisson.rvs(1e30, dtype=float) == pytest.approx(1e30)
    assert poisson.rvs(3, loc=0.5, dtype=float) % 1 == 0.5


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: poisson.rvs([1, -1]), ValueError, r"\bmu\b.*index 1"),
        (lambda: poisson.rvs(1e30), ValueError, "does not fit int64: use dtype=float"),
        (lambda: poisson.rvs(1000, dtype=np.int8), ValueError, "does not fit int8"),
        (lambda: poisson.rvs(3, loc=0.5), ValueError, "loc is not whole"),
        (lambda: norm.rvs(dtype=int), TypeError, "float32 or float64, not int64"),
        (lambda: norm.rvs(dtype="real"), TypeError, "not a data type"),
        (lambda: norm.rvs([1, 2], size=3), ValueError, r"\(2,\) do not fit the size 3"),
        (lambda: norm.rvs([[1], [2]], size=2), ValueError, "do not fit the size"),
        (lambda: norm.rvs(size=-1), ValueError, "must not be negative"),
        (lambda: norm.rvs(size=2.5), TypeError, "size must be an integer"),
        (lambda: norm.rvs(random_state=-1), ValueError, "a seed is from 0"),
        (lambda: norm.rvs(random_state="1"), TypeError, "random_state must be"),
    ],
)
def test_a_bad_call_says_why(call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        call()
    assert isinstance(caught.value, cd.Error)

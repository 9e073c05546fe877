"""Draws from `rng` have the moments of NumPy's."""

import numpy as np
import pytest

import cladist as cd

COUNT = 8000
SPACE = {"a": cd.Real(0, 9)}


def draws(a, rng):
    deck = [1, 2, 3, 4]
    rng.shuffle(deck)
    noise = rng.normal(0, [1, a])
    twice = rng.choice(5, 2, replace=False)
    return (
        rng.random(),
        rng.uniform(-1, a),
        rng.standard_normal(3).sum(),
        noise[1] + noise[1],
        rng.lognormal(0, 0.25),
        rng.exponential(a),
        rng.integers(-3, 3),
        rng.integers(2**40, size=(2, 2), endpoint=True).mean(),
        rng.choice([1, 10, 100], p=[0.7, 0, 0.3]),
        twice[0] * 5 + twice[1] + 100 * (twice[0] == twice[1]),
        rng.choice(3, 2, replace=False, p=[0.8, 0.1, 0.1])[1],
        rng.permutation(4) @ [1, 2, 4, 8],
        deck[0] * deck[3],
        sum(rng.random() < 0.25 for _ in cd.prange(50)),
    )


@pytest.fixture(scope="module")
def compiled():
    return cd.compile(draws, SPACE)


def test_means_and_spreads(compiled):
    ours = compiled({"a": np.full(COUNT, 2.0)})
    rng = np.random.default_rng(1)
    theirs = np.array([draws(2.0, rng) for _ in range(COUNT)])
    for power in 1, 2:
        error = np.sqrt(2 * (theirs**power).var(axis=0) / COUNT)
        np.testing.assert_array_less(abs((ours**power - theirs**power).mean(axis=0)), 5 * error)


def test_a_seed_fixes_the_draws(compiled):
    batch = {"a": np.ones(5)}
    np.testing.assert_array_equal(compiled(batch, seed=4), compiled(batch, seed=4))
    assert (compiled(batch, seed=4)[:, 0] != compiled(batch, seed=5)[:, 0]).all()


def test_a_noisy_objective_is_searched_without_a_cross_check():
    result = cd.minimize(lambda a, rng: (a - 4) ** 2 + rng.normal(0, 0.01), SPACE, seed=1)
    assert result.x["a"] == pytest.approx(4, abs=0.3)

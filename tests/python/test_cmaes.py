"""CMA-ES from Python. Objectives on the host need one program for each space."""

import numpy as np
import pytest

import cladist as cd


def drive(function, space, algorithm="cmaes", **options):
    """Minimise `function`, which scores a whole batch, and may return violations as well."""
    search = cd.Search(None, space, algorithm=algorithm, seed=1, **options)
    while not search.done:
        scores = function(search.ask())
        search.tell(*scores if isinstance(scores, tuple) else (scores,))
    return search.result()


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def test_a_compiled_rosenbrock_takes_few_generations():

    # pycma needs about 2,500 generations of 14.
    result = cd.minimize(
        rosenbrock, [(-5, 5)] * 30, algorithm="cmaes", seed=1, target=1e-8, max_generations=3000
    )
    assert result.reason == "target"
    assert result.algorithm == "cmaes"
    np.testing.assert_allclose(result.x, 1, atol=1e-3)


def test_a_restart_leaves_a_local_optimum_and_follows_the_long_valley():
    trapped = {"algorithm": cd.CMAES(sigma=1e-3), "init": [-1] + [1] * 29, "population": 14}
    limits = {"target": 1e-8, "max_evaluations": 250_000}
    assert cd.minimize(rosenbrock, [(-5, 5)] * 30, seed=1, **trapped, **limits).reason == "target"


def test_the_host_gets_one_small_island_that_starts_at_init():
    start = np.array([4.0, -3.0, 0.5])
    options = {"init": start, "seed": 1}
    search = cd.Search(None, [(-5, 5)] * 3, algorithm=cd.CMAES(sigma=1e-3), **options)
    first = search.ask()
    assert first.shape == (7, 3)
    np.testing.assert_array_equal(first[0], start)
    search.tell(-np.arange(7))  # The drawn candidates are better, and still do not lead.
    assert 0.005 < np.std(search.ask() - start) < 0.02


def test_an_optimum_on_a_curved_constraint_is_found():
    def in_a_ball(x):
        return x.sum(axis=1), (x**2).sum(axis=1) - 3

    result = drive(in_a_ball, [(-5, 5)] * 3, target=-3 + 1e-8, max_evaluations=5000)
    assert result.reason == "target"
    assert result.feasible


@pytest.mark.parametrize(
    ("algorithm", "size", "message"),
    [
        (cd.CMAES(sigma=0), 3, "sigma is 0"),
        (cd.CMAES(sigma=2.5), 3, "sigma is 2.5"),
        (cd.CMAES(covariance="sparse"), 3, "auto full diagonal"),
        (cd.CMAES(covariance="full"), 5000, "at most 4096 variables.*'diagonal'"),
    ],
)
def test_bad_settings_are_named(algorithm, size, message):
    with pytest.raises(cd.Error, match=message):
        cd.Search(None, [(0, 1)] * size, algorithm=algorithm).ask()

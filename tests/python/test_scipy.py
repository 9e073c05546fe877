"""A script for SciPy's differential_evolution gives the same answers with ours."""

import inspect
import math

import numpy as np
import pytest
from precision import FLOAT, margin
from scipy import optimize

import cladist as cd

BOX = [(-3, 3)] * 3


def valley(x, steepness, floor):
    return floor + np.sum(steepness * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def solve(**options):
    return cd.differential_evolution(valley, BOX, (10.0, 2.0), **{"rng": 1} | options)


def test_the_parameters_are_scipys_in_order():
    theirs = list(inspect.signature(optimize.differential_evolution).parameters)
    assert list(inspect.signature(cd.differential_evolution).parameters) == [*theirs, "device"]


def test_the_result_is_scipys():
    theirs = optimize.differential_evolution(valley, BOX, (10.0, 2.0), rng=1)
    ours = solve()
    assert set(theirs) - {"jac"} == set(ours)
    assert ours.success
    assert ours.message == theirs.message
    assert ours.fun == ours["fun"] == pytest.approx(2, abs=margin(1e-12))
    # A minimum is placed to about the square root of the rounding of its value.
    np.testing.assert_allclose(ours.x, 1, atol=margin(1e-5, 5e-3))
    np.testing.assert_array_equal(ours.population[0], ours.x)
    energies = [valley(x, 10, 2) for x in ours.population]
    np.testing.assert_allclose(ours.population_energies, energies, rtol=margin(1e-12))
    np.testing.assert_array_equal(solve(rng=None, seed=1).x, ours.x)


@pytest.mark.parametrize(
    "strategy", ["best1bin", "rand1bin", "randtobest1bin", "currenttobest1bin"]
)
def test_classic_strategies_take_about_scipys_generations(strategy):
    options = {"strategy": strategy, "popsize": 20, "tol": 1e-8, "polish": False}
    theirs = optimize.differential_evolution(
        valley, BOX, (10.0, 2.0), rng=1, updating="deferred", **options
    )
    ours = solve(init="latinhypercube", **options)
    assert ours.success
    assert ours.population.shape == theirs.population.shape
    assert ours.nfev == 60 * (ours.nit + 1)
    assert theirs.nit / 2 < ours.nit < 2 * theirs.nit


def test_numpys_global_seed_repeats_it():
    def seeded():
        np.random.seed(0)
        return solve(rng=None, maxiter=2, polish=False).fun

    assert seeded() == seeded()


def test_a_vectorized_function_is_compiled_too():
    result = cd.differential_evolution(
        lambda x: ((x - 2) ** 2).sum(axis=0), BOX, vectorized=True, polish=False, atol=1e-12, rng=1
    )
    np.testing.assert_allclose(result.x, 2, atol=1e-5)


def test_a_start_is_used_and_maxiter_is_no_success():
    result = solve(x0=[1, 1, 1], maxiter=3, polish=False)
    assert (result.fun, result.nit, result.success) == (2, 3, False)
    rows = np.linspace(-4, 4, 21).reshape(7, 3)
    result = solve(init=rows, maxiter=0, polish=False)
    assert sorted(result.population.tolist()) == rows.clip(-3, 3).astype(FLOAT).tolist()


def test_both_kinds_of_callback_can_stop_it(capsys):
    seen = []

    def new_style(intermediate_result):
        seen.append(intermediate_result.fun)
        if len(seen) == 4:
            raise StopIteration

    result = solve(callback=new_style, polish=False, disp=True)
    assert (result.nit, result.success, result.fun) == (4, False, seen[-1])
    assert capsys.readouterr().out.count("differential_evolution step") == 4
    assert solve(callback=lambda xk, convergence: len(xk) == 3, polish=False).nit == 1


def test_integers_and_constraints_agree_with_scipy():
    def cost(x):
        return (x[0] - 3.7) ** 2 + (x[1] - 2.2) ** 2 - math.log(x[2] - x[1])

    constraints = [
        optimize.LinearConstraint([[0, -1, 1], [1, 1, 0]], [0.1, -np.inf], [np.inf, 4.5]),
        optimize.NonlinearConstraint(lambda x: x[1] ** 2 + x[2] ** 2, -np.inf, 9),
    ]
    options = {"constraints": constraints, "integrality": [True, False, False], "rng": 2}
    bounds = optimize.Bounds([-0.5, 0, 0], [5.5, 4, 4])
    ours = cd.differential_evolution(cost, bounds, **options)
    theirs = optimize.differential_evolution(cost, bounds, tol=1e-9, polish=False, **options)
    assert ours.success
    assert ours.maxcv <= margin(0, 4e-6)  # some units in the last place of 9
    assert ours.x[0] == theirs.x[0]
    assert ours.fun == pytest.approx(theirs.fun, abs=margin(1e-6, 1e-4))


@pytest.mark.parametrize("vectorized", [False, True])
def test_a_function_that_cannot_be_compiled_runs_on_the_host(vectorized):
    line = optimize.LinearConstraint([[1, 1]], 1, 1)
    with pytest.warns(RuntimeWarning, match="runs on the host"):
        ours = cd.differential_evolution(
            optimize.rosen, [(0, 2)] * 2, constraints=line, vectorized=vectorized, rng=1
        )
    theirs = optimize.minimize_scalar(lambda a: optimize.rosen([a, 1 - a]), bounds=(0, 1))
    assert ours.success
    assert ours.fun == pytest.approx(theirs.fun, abs=1e-5)


def test_an_impossible_problem_is_no_success():
    with pytest.warns(RuntimeWarning):
        result = cd.differential_evolution(
            optimize.rosen, BOX, constraints=optimize.Bounds(4, 5), maxiter=50, rng=1
        )
    assert not result.success
    assert result.maxcv == pytest.approx(1)


@pytest.mark.parametrize(
    "option",
    [
        {"strategy": "best2exp"},
        {"strategy": print},
        {"updating": "immediate"},
        {"workers": map},
        {"init": "sobol"},
        {"init": [[0, 0, 0]]},
        {"polish": optimize.minimize},
        {"mutation": 2.5},
        {"recombination": -1},
        {"x0": [9, 0, 0]},
        {"integrality": [True, False]},
        {"constraints": {"type": "eq"}},
        {"seed": 2},
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        solve(**option)

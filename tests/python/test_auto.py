"""With no settings, a search picks a fitting algorithm and finds the optimum."""

import math

import numpy as np
import pytest
from precision import margin
from scipy import optimize

import cladist as cd

REAL, ORDER = cd.Real(0, 1), cd.Permutation(4)


@pytest.mark.parametrize(
    ("space", "goals", "on_host", "chosen"),
    [
        ({"a": REAL}, 1, False, "de"),
        ({"a": REAL}, 1, True, "cmaes"),
        ({"a": REAL, "b": cd.Choice("xy")}, 1, True, "de"),
        ({"a": cd.Int(0, 999)}, 1, True, "de"),
        ({"a": cd.Int(0, 3), "b": cd.Bool()}, 1, False, "anneal"),
        ({"a": REAL, "b": ORDER}, 1, False, "anneal"),
        ({"a": REAL, "b": ORDER}, 3, True, "nsga2"),
        ({"a": REAL}, 4, True, "nsga3"),
    ],
)
def test_the_choice_follows_the_space_and_the_goals(space, goals, on_host, chosen):
    search = cd.Search(None if on_host else lambda **v: v["a"], space, goals=goals, seed=1)
    if on_host:
        search.tell(np.zeros((len(search.ask()["a"]), goals)))
    else:
        search.step(0)
    assert search.result().algorithm == chosen
    assert chosen in repr(search.result())


def reaches(objective, space, data, target, evaluations, **options):
    for seed in range(3):
        result = cd.minimize(
            objective, space, data, seed=seed, target=target, max_evaluations=evaluations, **options
        )
        assert result.reason == "target"


def styblinski_tang(x):
    return np.sum(x**4 - 16 * x**2 + 5 * x) / 2


@pytest.mark.parametrize(
    ("variable", "generations"), [(cd.Real(-5, 5, 40), 250), (cd.Real(-5, 5, 300), 900)]
)
def test_variables_that_do_not_interact_are_improved_all_at_once(variable, generations):
    least = optimize.minimize_scalar(styblinski_tang, (-4, -3, -1), tol=1e-12).fun
    total = least * variable.shape[0]
    options = {
        "target": total + margin(1e-5, 1e-5 * abs(total)),
        "max_generations": generations,
        "seed": 1,
    }
    assert cd.minimize(styblinski_tang, {"x": variable}, **options).reason == "target"
    # Without restarts no island probes.
    plain = cd.minimize(
        styblinski_tang, {"x": variable}, algorithm=cd.DE(restarts=False), **options
    )
    assert plain.reason == "generations"


@pytest.mark.parametrize("coupling", [0, 100])
def test_probing_soon_ends_where_variables_interact(coupling):
    def valley(x, coupling):
        return np.sum(np.log(x) ** 2) + coupling * np.sum(np.log(x)) ** 2

    space = {"x": cd.Real(1e-3, 1e4, 12, log=True)}
    search = cd.Search(valley, space, {"coupling": float(coupling)}, seed=1)
    search.step(40)
    base, *others = np.split(search.population.x["x"], 2)[1]
    is_probing = all(np.count_nonzero(other != base) <= 1 for other in others)
    assert is_probing == (coupling == 0)


def test_probing_does_not_wear_out_a_short_patience():
    result = cd.minimize(lambda x: np.sum(abs(x - 0.3)), [(-5, 5)] * 30, patience=50, seed=1)
    assert result.fun < margin(1e-13, 1e-5)


def test_immigrants_outlive_the_probing():
    search = cd.Search(styblinski_tang, {"x": cd.Real(-5, 5, 40)}, seed=1)
    search.step(10)
    x = np.random.default_rng(1).normal(-2.9, 0.01, (1, 40))
    value = styblinski_tang(x[0])
    assert np.argmin(search.population.fun) >= len(search.population.fun) // 2
    search.give_immigrants(({"x": x}, [value], [0]))
    search.step(2)
    assert search.population.fun.min() <= value


def test_separate_and_coupled_variables_both_converge():
    def mixture(x, turn, weights, ripple):
        z = turn @ (x - 1)
        return np.sum(weights * z * z + ripple * (1 - np.cos(2 * np.pi * z)))

    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(12, 12)))[0]
    ellipsoid = {"turn": turn, "weights": np.logspace(0, 6, 12), "ripple": 0.0}
    rastrigin = {"turn": np.eye(12), "weights": np.ones(12), "ripple": 10.0}
    for data in ellipsoid, rastrigin:
        reaches(mixture, [(-5, 5)] * 12, data, 1e-8, 400_000)
    bowl = rastrigin | {"ripple": 0.0}
    reaches(mixture, [(-5, 5)] * 12, bowl, 1e-8, 100_000, algorithm="pso")


def test_an_equality_does_not_pin_the_search():
    def product(x):
        cd.require(np.sum(x * x) == 1)
        return -np.prod(x * math.sqrt(len(x)))

    reaches(product, [(0, 1)] * 8, None, -1.0, 200_000)


def test_a_mix_of_kinds_reaches_what_enumeration_finds():
    strength = {"oak": 1.0, "steel": 2.6, "glass": 1.7}
    price = {"oak": 1.0, "steel": 2.9, "glass": 1.5}

    def cost(kind, ribs, width):
        return price[kind] * (ribs + 9 * width) + 900 / (strength[kind] * ribs * width**0.5)

    def least(kind, ribs):
        options = {"bounds": (0.01, 100), "options": {"xatol": 1e-9}}
        return optimize.minimize_scalar(lambda width: cost(kind, ribs, width), **options).fun

    space = {
        "kind": cd.Choice(list(price)),
        "ribs": cd.Int(1, 200),
        "width": cd.Real(0.01, 100, log=True),
    }
    best = min(least(kind, ribs) for kind in price for ribs in range(1, 201))
    reaches(cost, space, None, best + 1e-9, 50_000)


def test_it_restarts_and_uses_the_whole_budget():
    result = cd.minimize(
        lambda x: abs(x[0]), [(-1, 2)], seed=1, population=20, max_evaluations=50_010
    )
    assert result.nfev == 50_000
    assert np.sum(np.diff(result.history.best) > 1e-6) > 3
    assert result.fun == result.history.best.min()


def test_a_front_serves_as_the_next_start():
    space = {"a": cd.Real(0, 1, 2), "b": cd.Choice("xy")}

    def start(init):
        search = cd.Search(None, space, directions=("min", "max"), population=8, init=init, seed=1)
        batch = search.ask()
        search.tell(batch["a"])
        return batch, search.result()

    front = start(None)[1].x
    batch = start(front)[0]
    np.testing.assert_array_equal(batch["a"][: len(front["a"])], front["a"])

"""Annealing and the GA's local search from Python, against exact methods."""

import itertools

import numpy as np
import pytest
from precision import HAS_FLOAT64, margin
from scipy.optimize import linear_sum_assignment

import cladist as cd

CITIES = 14
VAST = 1e200 if HAS_FLOAT64 else 1e25
ORDER = {"order": cd.Permutation(CITIES)}


def tour_data(seed):
    distance = np.random.default_rng(seed).integers(1, 1000, (CITIES, CITIES))
    return distance + distance.T


def shortest_tour(distance):
    """Held and Karp's dynamic programme, over tours that start at the last city."""
    count = len(distance) - 1
    lengths = np.full((1 << count, count), np.inf)
    lengths[1 << np.arange(count), np.arange(count)] = distance[-1, :-1]
    for seen in range(1, 1 << count):
        onward = (lengths[seen, :, None] + distance[:-1, :-1]).min(axis=0)
        for city in range(count):
            if not seen >> city & 1:
                lengths[seen | 1 << city, city] = onward[city]
    return (lengths[-1] + distance[:-1, -1]).min()


def length(order, distance, error):
    return sum(distance[order[i - 1], order[i]] for i in range(len(order)))


def inversion(i, j, order, distance, error):
    low, high = min(i, j), max(i, j)
    if high - low == len(order) - 1:
        return 0
    before, after = order[low - 1], order[(high + 1) % len(order)]
    new = distance[before, order[high]] + distance[order[low], after]
    assert error >= 0
    return new - distance[before, order[low]] - distance[order[high], after] + error


def tour_search(algorithm, error=0, **limits):
    data = {"distance": tour_data(1), "error": error}
    return cd.minimize(length, ORDER, data, algorithm=algorithm, seed=1, **limits)


def test_a_delta_changes_nothing_but_the_work():
    plain = tour_search(cd.Anneal(moves="inversion"))
    quick = tour_search(cd.Anneal(moves="inversion", delta=inversion))
    assert plain.fun == shortest_tour(tour_data(1))
    assert plain.reason == "stagnation"
    assert (quick.fun, quick.nit, quick.nfev) == (plain.fun, plain.nit, plain.nfev)
    assert np.array_equal(quick.x["order"], plain.x["order"])


def test_a_delta_that_is_wrong_or_fails_is_an_error():
    anneal = cd.Anneal(moves="inversion", delta=inversion)
    # In float32, an error of a few units passes for the rounding of a length near 15,000.
    for error in margin(1, 10), 10**6:
        with pytest.raises(cd.EvaluationError, match=r"delta\(\) disagrees with the objective"):
            tour_search(anneal, error)
    with pytest.raises(AssertionError, match="assert error >= 0"):
        tour_search(anneal, -1)


def test_a_delta_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="set moves"):
        tour_search(cd.Anneal(delta=inversion))
    with pytest.raises(cd.CompileError, match="first two parameters must take the move"):
        tour_search(cd.Anneal(moves="swap", delta=lambda order, distance: 0))
    with pytest.raises(cd.CompileError, match="delta returns one number"):
        tour_search(cd.Anneal(moves="swap", delta=lambda i, j: (i, j)))
    with pytest.raises(ValueError, match="one permutation"):
        cd.minimize(sum, [(0, 1)], algorithm=cd.Anneal(moves="change", delta=lambda i, j: 0))


def test_local_search_with_a_delta_for_choices_of_objects():
    worth = np.random.default_rng(2).normal(size=(12, 3))
    column = {"oak": 0, "elm": 1, "ash": 2}

    def total(wood):
        return sum(worth[i, column[wood[i]]] for i in range(12))

    def change(i, new, wood):
        return worth[i, column[new]] - worth[i, column[wood[i]]]

    ga = cd.GA(local_search=200, moves="change", delta=change)
    space = {"wood": cd.Choice(list(column), size=12)}
    result = cd.maximize(total, space, algorithm=ga, population=4, max_generations=1, seed=1)
    assert [column[name] for name in result.x["wood"]] == list(worth.argmax(axis=1))
    assert result.nfev == 4 + 3 * 201


def test_a_delta_for_wide_integers_is_told_of_every_change():
    goal = np.array([3, 999, 0, 512, 77, 640])

    def change(i, new, n):
        return abs(new - goal[i]) - abs(n[i] - goal[i])

    anneal = cd.Anneal(moves="change", delta=change)
    space = {"n": cd.Int(0, 1000, size=6)}
    result = cd.minimize(lambda n: abs(n - goal).sum(), space, algorithm=anneal, seed=1, target=0)
    assert list(result.x["n"]) == list(goal)


@pytest.mark.parametrize(("value_unit", "weight_unit"), [(1, 1), (1 / VAST, 1e20), (VAST, 1e-20)])
def test_a_knapsack_is_solved_at_any_scale(value_unit, weight_unit):
    weights = np.random.default_rng(3).integers(10, 200, 60)
    profits, capacity = weights + 20, int(weights.sum()) // 4
    best = np.zeros(capacity + 1)
    for weight, profit in zip(weights, profits, strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + profit)

    def packed(taken):
        cd.require(taken @ weights * weight_unit <= capacity * weight_unit)
        return taken @ profits * value_unit

    space = {"taken": cd.Bool(size=60)}
    result = cd.maximize(packed, space, algorithm="anneal", seed=1, max_evaluations=200_000)
    assert result.feasible
    assert result.x["taken"] @ profits == best[-1]
    assert 0.97 * 200_000 < result.nfev <= 200_000


def test_reals_are_polished_beside_a_subset():
    points = np.random.default_rng(4).normal(size=(16, 2))

    def spread(members, centre):
        return ((points[members] - centre) ** 2).sum()

    groups = [points[list(group)] for group in itertools.combinations(range(16), 5)]
    least = min(5 * group.var(axis=0).sum() for group in groups)
    space = {"members": cd.Subset(16, 5), "centre": cd.Real(-3, 3, size=2)}
    assert cd.minimize(spread, space, algorithm="anneal", seed=1).fun == pytest.approx(
        least, margin(1e-9)
    )


def test_ask_and_tell_take_one_move_a_generation():
    price = np.random.default_rng(5).integers(0, 100, (10, 10))
    space = {"job": cd.Permutation(10)}
    search = cd.Search(None, space, algorithm="anneal", seed=1, max_evaluations=4000)
    batches = 0
    while not search.done:
        search.tell(price[np.arange(10), search.ask()["job"]].sum(axis=1))
        batches += 1
    result = search.result()
    assert result.fun == price[linear_sum_assignment(price)].sum()
    assert (result.nit, result.nfev) == (batches - 1, batches * result.population)

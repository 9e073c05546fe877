"""Several goals: known fronts, the hypervolume and plots."""

import itertools
import math

import matplotlib
import numpy as np
import pytest
from precision import margin

import cladist as cd
from cladist._front import plot_front

matplotlib.use("agg")


def zdt3(x):
    g = 1 + 9 * np.mean(x[1:])
    return x[0], g - math.sqrt(g * x[0]) - x[0] * math.sin(10 * math.pi * x[0])


def igd(front, truth):
    return np.linalg.norm(truth[:, None] - front, axis=2).min(axis=1).mean()


def lattice(goals, parts):
    shares = itertools.product(range(parts + 1), repeat=goals)
    return np.array([point for point in shares if sum(point) == parts]) / parts


def solve_on_host(objective, variables, goals, **options):
    search = cd.Search(None, [(0, 1)] * variables, goals=goals, seed=1, **options)
    while not search.done:
        search.tell(objective(search.ask()))
    return search.result()


def test_all_five_pieces_of_zdt3_are_covered_almost_as_well_as_can_be():
    f = np.linspace(0, 1, 5001)
    curve = np.c_[f, 1 - np.sqrt(f) - f * np.sin(10 * np.pi * f)]
    truth = curve[curve[:, 1] <= np.minimum.accumulate(curve[:, 1])]
    steps = np.linalg.norm(np.diff(truth, axis=0), axis=1)
    # Points a distance d apart lie d / 4 from the curve on average.
    evenly_spaced = steps[steps < 0.05].sum() / 100 / 4
    for seed in range(3):
        result = cd.minimize(zdt3, [(0, 1)] * 30, population=100, max_evaluations=25_000, seed=seed)
        assert (result.algorithm, result.nfev, result.x.shape) == ("nsga2", 25_000, (100, 30))
        values = np.array([zdt3(x) for x in result.x])
        assert result.fun == pytest.approx(values, rel=1e-6, abs=margin(1e-12))
        assert igd(result.fun, truth) < 1.15 * evenly_spaced


def on_a_sphere(x):
    """DTLZ2 with three goals."""
    cos, sin = np.cos(x[:, :2].T * np.pi / 2), np.sin(x[:, :2].T * np.pi / 2)
    radius = 1 + ((x[:, 2:] - 0.5) ** 2).sum(axis=1)
    return (radius * [cos[0] * cos[1], cos[0] * sin[1], sin[0]]).T


def test_three_goals_spread_evenly_over_a_sphere():
    result = solve_on_host(on_a_sphere, 12, 3, population=100, max_generations=200)
    assert result.algorithm == "nsga2"
    assert np.median(np.linalg.norm(result.fun, axis=1)) < 1.005
    truth = np.abs(np.random.default_rng(0).normal(size=(4000, 3)))
    truth /= np.linalg.norm(truth, axis=1)[:, None]
    # Random points on the sphere give about 0.07, and this lattice 0.054.
    even = lattice(3, 12)
    even /= np.linalg.norm(even, axis=1)[:, None]
    assert igd(result.fun, truth) < 1.05 * igd(even, truth)
    exact = 1.1**3 - math.pi / 6
    assert 0.9 * exact < result.hypervolume([1.1] * 3) < exact


def test_nsga3_finds_each_direction_whatever_the_units():
    units = np.array([1, 10, 100, 1e3, 1e-3])

    def on_a_plane(x):
        """DTLZ1's front, whose goals sum to 1."""
        left = np.cumprod(np.c_[np.ones(len(x)), x[:, :4]], axis=1)
        size = 1 + ((x[:, 4:] - 0.5) ** 2).sum(axis=1, keepdims=True)
        return 5 + units * size * left * np.c_[1 - x[:, :4], np.ones(len(x))]

    result = solve_on_host(on_a_plane, 8, 5, algorithm=cd.NSGA3(divisions=4), max_generations=400)
    wanted = lattice(5, 4)
    assert result.population == len(wanted)
    distances = np.linalg.norm(wanted[:, None] - (result.fun - 5) / units, axis=2).min(axis=1)
    # Neighbouring directions are 0.35 apart.
    assert np.median(distances) < 0.01
    assert distances.max() < 0.1
    with pytest.raises(cd.ArgumentError, match="40 divisions of 5 goals"):
        solve_on_host(on_a_plane, 8, 5, algorithm=cd.NSGA3(divisions=40))


def test_permutations_with_the_users_own_mutation_reach_the_exact_front():
    rng = np.random.default_rng(3)
    prices = rng.integers(0, 30, (2, 7, 7))

    def costs(order):
        return sum(prices[0, i, order[i]] for i in range(7)), sum(
            prices[1, i, order[i]] for i in range(7)
        )

    def swap(order, rng):
        i, j = rng.integers(0, 7), rng.integers(0, 7)
        order[i], order[j] = order[j], order[i]

    every = sorted({costs(order) for order in itertools.permutations(range(7))})
    lowest = np.minimum.accumulate([math.inf] + [second for _, second in every])
    exact = [list(point) for point, low in zip(every, lowest, strict=False) if point[1] < low]
    space = {"order": cd.Permutation(7)}
    result = cd.minimize(costs, space, algorithm=cd.NSGA2(mutate=swap), seed=1)
    assert (result.fun.tolist(), result.reason) == (exact, "stagnation")
    assert [list(costs(order)) for order in result.x["order"]] == exact


def test_hypervolume_takes_any_array_and_names_what_is_wrong():
    points = np.asfortranarray([[1, 3], [2, 1], [3, 2]], np.int8)
    assert cd.hypervolume(points, [4, 4]) == 7
    assert cd.hypervolume(-points, [-4, -4], directions="max") == 7
    assert cd.hypervolume([1, 3], [4, 4]) == 3
    assert cd.hypervolume([], [4, 4]) == 0
    for arguments, directions, message in [
        ((points, [4, 4, 4]), "min", "3 goals, but the points have the shape"),
        ((points, 4), "min", "one value for each goal"),
        ((points, [4, 4]), "least", "'min' or 'max'"),
        ((points, [4, 4]), None, "'min' or 'max'"),
        ((points, [4, 4]), ["min"], "1 directions"),
        (([[1, 2], [3]], [4, 4]), "min", "different lengths"),
        (([[1, math.nan]], [4, 4]), "min", "NaN"),
    ]:
        with pytest.raises(cd.ArgumentError, match=message):
            cd.hypervolume(*arguments, directions=directions)


@pytest.mark.filterwarnings("error")
def test_a_front_is_drawn_by_its_count_of_goals():
    values = np.array([[1, 8, 5, 7.0], [2, 4, 5, math.inf], [5, 0, 5, 9]])
    flat = plot_front(values[:, :2], directions=("min", "max"))
    assert flat.collections[0].get_offsets().tolist() == values[:, :2].tolist()
    assert (flat.get_xlabel(), flat.get_ylabel()) == ("goal 1 (min)", "goal 2 (max)")

    deep = plot_front(values[:, :3])
    assert (deep.name, deep.get_zlabel()) == ("3d", "goal 3 (min)")
    with pytest.raises(cd.ArgumentError, match="cannot show 4 goals"):
        plot_front(values, deep)

    heights = [line.get_ydata() for line in plot_front(values).lines]
    np.testing.assert_equal(heights, [[0, 1, 0.5, 0], [0.25, 0.5, 0.5, math.nan], [1, 0, 0.5, 1]])
    assert not plot_front(values[:0]).lines
    matplotlib.pyplot.close("all")

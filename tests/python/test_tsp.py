"""cd.tsp, against brute force and distances computed here."""

import itertools
import os
import pickle
import signal
import threading

import numpy as np
import pytest

import cladist as cd

RNG = np.random.default_rng(1)
POINTS = RNG.random((120, 2))
MATRIX = RNG.integers(1, 100, (8, 8))


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=-1)


def length(tour, matrix):
    return matrix[tour, np.roll(tour, -1)].sum()


def tours(cities):
    return ([0, *rest] for rest in itertools.permutations(range(1, cities)))


@pytest.mark.parametrize("algorithm", ["auto", "eax", "aco", "ga"])
def test_coordinates_and_matrices_reach_the_shortest_tour(algorithm):
    space = RNG.random((8, 3))
    for cities, matrix in (
        (POINTS[:8], distances(POINTS[:8])),
        (space, distances(space)),
        (
            MATRIX,
            MATRIX,
        ),
    ):
        result = cd.tsp(cities, algorithm=algorithm, seed=1, max_generations=20)
        assert result.algorithm == algorithm.replace("auto", "eax")
        assert result.x[0] == 0
        assert sorted(result.x) == list(range(8))
        assert result.fun == pytest.approx(length(result.x, matrix), rel=1e-12)
        assert result.fun == pytest.approx(min(length(tour, matrix) for tour in tours(8)))


def test_with_no_options_it_stalls_at_a_result_that_its_seed_repeats():
    result = cd.tsp(POINTS[:30])
    assert (result.reason, result.feasible, result.x.dtype) == ("stagnation", True, np.int64)
    assert len(result.history) == result.nit + 1
    again = pickle.loads(pickle.dumps(cd.tsp(POINTS[:30], seed=result.seed)))
    assert (again.x.tolist(), again.nfev) == (result.x.tolist(), result.nfev)
    assert "eax" in repr(result)


@pytest.mark.parametrize(
    ("cities", "metric", "wanted"),
    [
        ([(5, 5)], None, 0),
        ([[0]], None, 0),
        ([(0, 0), (3, 4)], None, 10),
        ([(0, 3), (4, 0)], None, 7),
        ([(0, 3), (4, 0)], "euclidean", 10),
        ([(9, 3), (4, 9)], "matrix", 7),
        ([(0, 0, 0), (3, 0, 0), (0, 0, 4)], None, 12),
        ([(0, 0), (0, 90), (90, 0)], "earth", 1.5 * np.pi * 6371.0088),
        ([(0, 0), (1, 1), (2, 0)], "CEIL_2D", 6),
        (np.where(np.eye(4), np.inf, 2).T, None, 8),
    ],
)
def test_shapes_and_metrics(cities, metric, wanted):
    assert cd.tsp(cities, metric=metric, max_generations=1).fun == pytest.approx(wanted)


def test_a_tsplib_file(tmp_path):
    file = tmp_path / "box.tsp"
    file.write_text(
        "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 3 0\n4 0 4\n"
    )
    assert cd.tsp(file, max_generations=1).fun == cd.tsp(str(file), max_generations=1).fun == 14


def test_fixed_edges_have_a_direction():
    result = cd.tsp(MATRIX, fixed_edges=[(3, 1), (1, 6)], seed=1, max_generations=20)
    allowed = (tour for tour in tours(8) if "316" in "".join(map(str, tour)))
    assert result.fun == min(length(tour, MATRIX) for tour in allowed)


def test_limits_settings_and_a_start():
    good = cd.tsp(POINTS, seed=1, max_generations=60)
    assert (good.reason, good.nit) == ("generations", 60)
    assert cd.tsp(POINTS, seed=1, target=1.01 * good.fun).reason == "target"
    assert cd.tsp(POINTS, max_time=0).reason == "time"
    assert cd.tsp(POINTS, patience=1).reason == "stagnation"
    small = cd.tsp(
        POINTS, algorithm=cd.EAX(islands=3, children=2), population=4, max_evaluations=99
    )
    assert (small.reason, small.population, small.islands) == ("evaluations", 12, 3)
    assert 99 - 24 < small.nfev <= 99

    brief = {"seed": 1, "population": 2, "max_generations": 0}
    assert cd.tsp(POINTS, **brief).fun > 1.001 * good.fun
    assert cd.tsp(POINTS, init=good.x, **brief).fun <= good.fun * (1 + 1e-12)
    assert cd.tsp(POINTS, init=[range(120), good.x], **brief).fun <= good.fun * (1 + 1e-12)


def test_a_callback_sees_true_tours_and_stops_the_search():
    seen = []

    def watch(result):
        assert result.fun == pytest.approx(length(result.x, distances(POINTS)))
        seen.append(result.nit)
        return result.nit == 6

    assert cd.tsp(POINTS, callback=watch, callback_every=2).reason == "callback"
    assert seen == [0, 2, 4, 6]


def test_ctrl_c_returns_the_best_so_far():
    def press(result):
        if result.nit == 3:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = cd.tsp(POINTS, callback=press, max_time=200)
    finally:
        signal.signal(signal.SIGINT, before)
    assert result.reason == "interrupted"
    assert result.fun == pytest.approx(length(result.x, distances(POINTS)))


@pytest.mark.parametrize(
    ("cities", "options", "message"),
    [
        ([1, 2, 3], {}, "a row for each city"),
        (np.zeros((0, 2)), {}, "at least one city"),
        (np.zeros((5, 4)), {}, "takes 2 or 3 coordinates"),
        ([(0, 0), (1,)], {}, "different lengths"),
        ({"Bern": (47, 7)}, {}, "array of numbers"),
        ([(0, np.nan)], {}, "nan"),
        ([(91, 0)], {"metric": "earth"}, "latitude 91"),
        (POINTS, {"metric": "matrix"}, "square, not 120 by 2"),
        (POINTS, {"metric": "taxi"}, "choose from: matrix, euclidean"),
        ("absent.tsp", {}, "absent.tsp: No such file"),
        ("absent.tsp", {"metric": "earth"}, "its own metric"),
        (POINTS, {"algorithm": cd.DE()}, "choose from: auto, eax, aco, ga"),
        (POINTS, {"algorithm": cd.GA(elites=2)}, "no setting 'elites'"),
        (POINTS, {"algorithm": cd.ACO(evaporation=2)}, "evaporation"),
        (POINTS, {"fixed_edges": [(0, 120)]}, "outside 0..119"),
        (POINTS, {"fixed_edges": [(0, 1.5)]}, "whole"),
        (POINTS, {"fixed_edges": [(0, 1, 2)]}, "rows of 2 cities"),
        (POINTS, {"init": [0, 1, 2]}, "rows of 120 cities"),
        (POINTS, {"init": [0] * 120}, "starting candidate 0"),
        (POINTS, {"init": range(120), "fixed_edges": (0, 2)}, "lacks a fixed edge"),
    ],
)
def test_bad_input_names_its_cause(cities, options, message):
    with pytest.raises(cd.ArgumentError, match=message):
        cd.tsp(cities, **options)

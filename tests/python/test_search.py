"""Searches from Python: options, results, callbacks and threads."""

import itertools
import math
import os
import pickle
import pty
import signal
import subprocess
import sys
import threading

import matplotlib.figure
import numpy as np
import pytest
from agreement import compilations
from precision import FLOAT, margin

import cladist as cd

BOX = [(-5, 5)] * 3
DATA = {"centre": np.array([1.0, -2.0, 3.0])}


def bowl(x, centre):
    return np.sum((x - centre) ** 2)


def search(**options):
    return cd.Search(bowl, BOX, DATA, **{"seed": 1, "population": 64} | options)


def test_minimize_finds_the_optimum_and_a_seed_repeats_it():
    first = cd.minimize(bowl, BOX, DATA, max_generations=300)
    np.testing.assert_allclose(first.x, DATA["centre"], atol=1e-2)
    assert first.fun == pytest.approx(bowl(first.x, **DATA), rel=margin(0), abs=1e-15)
    again = cd.minimize(bowl, BOX, DATA, max_generations=300, seed=first.seed)
    assert (again.fun, again.nfev) == (first.fun, first.nfev)
    assert (first.nit, first.reason, first.dtype) == (300, "generations", FLOAT.name)
    assert first.device in [device.name for device in cd.devices()]


def test_maximize_and_every_limit():
    assert cd.maximize(bowl, BOX, DATA, seed=1).fun == 6**2 + 7**2 + 8**2
    assert search(target=0.01).run().reason == "target"
    assert search(max_time=0).run().reason == "time"
    assert search(patience=2).run().reason == "stagnation"
    limited = search(max_evaluations=1e3).run()
    assert (limited.reason, 1000 - 64 < limited.nfev <= 1000) == ("evaluations", True)


def test_stepping_follows_the_path_of_one_run():
    stepped = search(max_generations=20)
    assert (stepped.step(0).nit, stepped.step(7).nit, stepped.done) == (0, 7, False)
    result, whole = stepped.step(100), search(max_generations=20).run()
    assert (result.nit, stepped.done) == (20, True)
    np.testing.assert_array_equal(result.history, whole.history)
    x, values, violations = stepped.population
    np.testing.assert_allclose(values, [bowl(row, **DATA) for row in x], margin(1e-14))
    assert (x.shape, violations.any(), values.min()) == ((64, 3), False, result.fun)


def test_history_stays_right_when_it_is_thinned():
    long = search(population=2)
    long.step(65_000)
    history = long.step(2_001).history
    assert history.generation.tolist() == [*range(0, 67_001, 2), 67_001]


def test_init_takes_one_candidate_or_several():
    assert search(init=DATA["centre"]).step(0).fun == 0
    rows = [[0, 0, 0], [1, 1, 1]]
    started = search(init=rows)
    started.step(0)
    assert started.population.x[:2].tolist() == rows


def test_set_data_scores_again_and_compiles_nothing():
    moving = search()
    before, count = moving.step(30), compilations()
    moving.set_data(centre=[0.0, 0.0, 0.0])
    x, values, _ = moving.population
    np.testing.assert_allclose(values, np.sum(x**2, axis=1), margin(1e-14))
    assert (moving.result().fun, moving.result().nit) == (values.min(), before.nit)
    assert moving.run().fun < 1e-3
    assert compilations() == count
    with pytest.raises(ValueError, match="did you mean 'centre'"):
        moving.set_data(center=0)
    with pytest.raises(cd.CompileError, match="broadcast"):
        moving.set_data(centre=[0, 0])
    assert moving.step().fun < 1e-3


def test_a_callback_sees_each_generation_on_the_callers_thread():
    seen = []

    def watch(result):
        seen.append((result.nit, threading.current_thread()))
        return result.nit == 5

    assert search(callback=watch).run().reason == "callback"
    assert seen == [(nit, threading.current_thread()) for nit in range(6)]
    assert search(callback=lambda result: True).run().nit == 0
    seen.clear()
    search(callback=watch, callback_every=4, max_generations=9).run()
    assert [nit for nit, _ in seen] == [0, 4, 8]


def test_an_exception_in_a_callback_reaches_the_caller_and_loses_nothing():
    def watch(result):
        return 1 / (result.nit - 3) > 1

    watched = search(callback=watch, max_generations=10)
    with pytest.raises(ZeroDivisionError):
        watched.run()
    assert watched.result().nit == 3
    assert watched.run().fun == search(max_generations=10).run().fun

    meddled = search(callback=lambda result: meddled.step())
    with pytest.raises(cd.StateError, match="callback"):
        meddled.run()


def test_other_threads_run_and_search_meanwhile():
    results = []
    threads = [
        threading.Thread(target=lambda: results.append(search(max_generations=200).run().fun))
        for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [search(max_generations=200).run().fun] * 3


SCRIPT = """
import os, signal, sys, threading
import numpy as np
import cladist as cd
def bowl(x, centre):
    return np.sum((x - centre) ** 2)
search = cd.Search(bowl, [(-5, 5)] * 3, {"centre": np.ones(3)}, max_time=float(sys.argv[1]))
for _ in range(2):
    search.step(0)
    # The timer needs the GIL, so it fires only if the search has let go of that.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start() if sys.argv[2:] else None
    result = search.run()
    print(result.reason, result.fun < 1, flush=True)
"""


@pytest.fixture
def script(tmp_path):
    file = tmp_path / "script.py"
    file.write_text(SCRIPT)
    return [sys.executable, file]


def test_ctrl_c_keeps_the_best_each_time(script):
    done = subprocess.run(
        [*script, "1e9", "interrupt"],
        capture_output=True,
        text=True,
        timeout=200,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "interrupted True\n" * 2, "")


def test_ctrl_c_at_the_start_is_not_lost():
    def press(result):
        raise KeyboardInterrupt

    result = search(callback=press, max_generations=50).run()
    assert (result.reason, result.nit) == ("interrupted", 0)


def test_a_terminal_gets_a_bar(script):
    reader, terminal = pty.openpty()
    subprocess.run([*script, "0.4"], stderr=terminal, check=True, timeout=200)
    os.close(terminal)
    shown = os.read(reader, 1 << 16).decode(errors="replace")
    os.close(reader)
    assert "%|" in shown
    assert ", best " in shown


def test_a_result_prints_pickles_and_plots():
    result = search(max_generations=50).run()
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    assert f"fun: {result.fun:.10g}\n" in repr(result)
    assert "reason: generations\n" in repr(result)
    axes = copy.plot(matplotlib.figure.Figure().subplots())
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), result.history["best"])
    assert (result.history.best[-1], axes.get_yscale()) == (result.fun, "log")


def test_ask_and_tell_follow_the_path_of_the_device():
    outside = cd.Search(None, BOX, algorithm="de", seed=1, population=64, max_generations=10)
    with pytest.raises(cd.StateError, match=r"ask\(\) first"):
        outside.tell([1])
    while not outside.done:
        rows = outside.ask()
        np.testing.assert_array_equal(outside.ask(), rows)
        with pytest.raises(ValueError, match=f"{len(rows)} candidates"):
            outside.tell([1, 2])
        outside.tell([bowl(row, **DATA) for row in rows])
    inside = search(max_generations=10).run()
    # Steps adapt to the gains, which a device in float32 rounds otherwise than the host.
    np.testing.assert_allclose(outside.result().x, inside.x, margin(0))
    assert outside.result().nfev == inside.nfev
    with pytest.raises(cd.StateError, match="stopped: generations"):
        outside.ask()


def test_tell_takes_violations():
    outside = cd.Search(None, BOX, seed=1, directions="max", max_evaluations=1000)
    while not outside.done:
        rows = outside.ask()
        outside.tell(rows.sum(axis=1), rows - 1)
    assert outside.result().feasible
    assert 2.9 < outside.result().fun <= 3


def test_a_c_objective_gets_data_by_name():
    source = """cld_real objective(cld_candidate c, cld_env env) {
        return env->cost[c->pick * env->shape.cost[1] + c->n] * env->factor;
    }"""
    space = {"pick": cd.Choice("ab"), "n": cd.Int(0, 2)}
    data = {"cost": np.array([[5, 4], [3, 1], [2, 6]]).T, "factor": 0.5}
    result = cd.minimize(cd.CObjective(source), space, data, max_generations=1)
    assert (result.x, result.fun) == ({"pick": "b", "n": 1}, 0.5)
    with pytest.raises(cd.CompileError, match="objective:2"):
        cd.minimize(cd.CObjective(source), space)


def test_a_disagreement_with_plain_python_is_a_warning():
    wraps = np.array([200], np.uint8)
    with pytest.warns(cd.MismatchWarning, match=r"400\.0.*144\.0") as caught:
        cd.minimize(lambda n: wraps[n] + wraps[n], {"n": cd.Int(0, 0)}, max_generations=0)
    assert caught[0].filename == __file__


def test_data_that_nothing_takes_is_a_warning():
    with pytest.warns(UserWarning, match="'scal' has no effect"):
        cd.Search(lambda x, scale=1: scale * x[0], BOX, {"scal": 5})


def test_nan_ranks_last_and_all_nan_is_an_error():
    def root(x, centre):
        return np.sqrt(x[0] - centre[0])

    result = cd.minimize(root, BOX, DATA, seed=1, max_generations=20)
    assert (result.nan_count > 0, result.fun < 0.5) == (True, True)
    with pytest.raises(cd.EvaluationError, match="NaN for all"):
        cd.minimize(root, BOX, {"centre": np.full(3, 9.0)}, max_generations=2)


def test_operators_in_python():
    names = ["a", "b", "c", "d", "e"]
    costs = dict(zip(names, [5, 1, 4, 2, 3], strict=True))
    rounding = margin(1e-9)

    def cost(order, shares, n):
        assert order[0] == "c"
        assert abs(shares.sum() - 1) < rounding
        return sum(i * costs[name] for i, name in enumerate(order)) + shares[0] + abs(n - 7)

    def repair(order, shares, least):
        at = order.index("c")
        order[0], order[at] = order[at], order[0]
        shares += least
        shares /= shares.sum()

    def mutate(order, n, rng):
        i, j = rng.integers(5), rng.integers(5)
        order[i], order[j] = order[j], order[i]
        return order, n + rng.normal()

    def crossover(a, b, rng):
        mix = rng.random()
        return {"shares": mix * a["shares"] + (1 - mix) * b["shares"][::-1], "n": b["n"]}

    space = {"order": cd.Permutation(names), "shares": cd.Real(0, 1, 3), "n": cd.Int(0, 999)}
    ga = cd.GA(repair=repair, mutate=mutate, crossover=crossover, mutation_rate=0.5)
    x = cd.minimize(cost, space, {"least": 1e-3}, algorithm=ga, seed=1, max_generations=60).x
    orders = (["c", *rest] for rest in itertools.permutations("abde"))
    assert x["order"] == min(orders, key=lambda order: cost(order, np.ones(1), 0))
    assert x["n"] == 7


def test_an_operator_that_changes_nothing_is_refused():
    def repair(x):
        x = np.sort(x)

    with pytest.raises(cd.CompileError, match="returns nothing"):
        search(algorithm=cd.GA(repair=repair))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cd.minimize(bowl, [(1, 0)], DATA), "reversed bounds"),
        (lambda: cd.minimize(bowl, [(0, None)], DATA), "pairs"),
        (lambda: cd.minimize(bowl, [(0, math.inf)], DATA), "finite"),
        (lambda: cd.minimize(bowl, {"x": (0, 1)}, DATA), r"cd\.Real"),
        (lambda: cd.minimize(bowl, {}, DATA), "no variables"),
        (lambda: cd.minimize(bowl, {"x": cd.Int(0, 1.5)}, DATA), "integer"),
        (lambda: cd.minimize(bowl, {"x": cd.Int(0, 2**60)}, DATA), r"2\^53"),
        (lambda: cd.minimize(bowl, {"x": cd.Real(0, 1, 10**12)}, DATA), "limit"),
        (lambda: cd.minimize(bowl, {"x": cd.Real(0, 1, log=True)}, DATA), "above 0"),
        (lambda: cd.minimize(bowl, {"x": cd.Choice("aba")}, DATA), "'a' twice"),
        (lambda: cd.minimize(bowl, {"x": cd.Subset(2, 3)}, DATA), "only 2"),
        (lambda: cd.minimize(bowl, BOX, {"center": 1}), "did you mean 'center'"),
        (lambda: cd.minimize(bowl, BOX, [1]), "dict"),
        (lambda: cd.minimize("x * x", BOX), "CObjective"),
        (lambda: cd.Real([0, 0], [1, 1, 1]), "do not fit"),
        (lambda: cd.Real(0, 1, size=0), "at least 1"),
        (lambda: cd.Permutation(10**12), "262144"),
        (lambda: cd.Choice({"a", "b"}), "sorted"),
        (lambda: search(init=[9, 0, 0]), "outside"),
        (lambda: search(init=[0, 0]), "shape"),
        (lambda: search(seed=-1), "seed"),
        (lambda: search(population=2.5), "integer"),
        (lambda: search(max_time=math.nan), "max_time"),
        (lambda: search(max_generations=True), "max_generations"),
        (lambda: search(dtype="int32"), "float32 or float64"),
        (lambda: search(device="no such thing"), "no device matches"),
        (lambda: search(algorithm="genetic"), "choose from"),
        (lambda: search(algorithm=cd.GA(selection="best")), "tournament"),
        (lambda: search(directions="up"), "'min' or 'max'"),
        (lambda: cd.Search(lambda x: (x[0], x[1]), BOX, algorithm="ga"), "2 goals: use 'nsga2'"),
    ],
)
def test_bad_values_are_named(attempt, message):
    with pytest.raises(ValueError, match=message) as caught:
        attempt()
    assert isinstance(caught.value, cd.Error)

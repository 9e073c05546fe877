import gzip
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import lasting
import numpy as np
import pytest
from command import ROOT
from lasting import DATA, SPACE, both, fenced, state
from precision import HAS_FLOAT64, margin, needs_float64

import cladist as cd
import cladist.array as xp
from cladist import _identity

CITIES = np.random.default_rng(1).uniform(0, 1000, (150, 2))


def start(code, **options):
    script = f"import cladist as cd\nfrom lasting import *\n{code}"
    folder = Path(__file__).parent
    return subprocess.Popen([sys.executable, "-W", "error", "-c", script], cwd=folder, **options)


def saved(path, objective=fenced, generations=3, **options):
    search = cd.Search(objective, SPACE, DATA, **options)
    search.step(generations)
    search.save(path)
    return search


def test_ten_and_ten_in_a_new_process_are_twenty_and_need_no_seed(tmp_path):
    path = tmp_path / "search.cld"
    options = f"max_generations=10, checkpoint={str(path)!r}"
    assert start(f"cd.minimize(fenced, SPACE, DATA, {options})").wait() == 0
    broken = cd.minimize(fenced, SPACE, DATA, max_generations=20, checkpoint=path)
    whole = cd.minimize(fenced, SPACE, DATA, max_generations=20, seed=broken.seed)
    assert state(broken) == state(whole)

    before = path.stat().st_ino, path.read_bytes()
    again = cd.minimize(fenced, SPACE, DATA, max_generations=20, checkpoint=path)
    assert state(again) == state(whole)
    assert again.reason == "generations"
    assert (path.stat().st_ino, path.read_bytes()) == before


def test_a_front_and_a_tour_resume(tmp_path):
    def solve(generations, name):
        options = {"seed": 1, "max_generations": generations}
        front = cd.minimize(both, SPACE, DATA, checkpoint=tmp_path / f"{name}-front", **options)
        tour = cd.tsp(CITIES, checkpoint=tmp_path / f"{name}-tour", **options)
        return state(front), tour.x.tolist(), tour.nfev, tour.history.tobytes()

    solve(10, "broken")
    assert solve(20, "broken") == solve(20, "whole")
    with pytest.raises(cd.ArgumentError, match="cities or their distances differ"):
        cd.tsp(CITIES[::-1], checkpoint=tmp_path / "whole-tour")


@pytest.mark.skipif(len(cd.devices()) < 2, reason="there is only one device")
@pytest.mark.parametrize("algorithm", ["de", "ga", "anneal", "cmaes"])
def test_a_search_moves_between_devices(tmp_path, algorithm):
    options = {"algorithm": algorithm, "checkpoint": tmp_path / "search.cld"}
    left = None
    for device in [*cd.devices()[:2]] * 2:
        search = cd.Search(fenced, SPACE, DATA, device=device, **options)
        assert left is None or state(search.result()) == state(left)
        before, left = search.step(0), search.step(30)
        assert left.device == device.name
        assert left.nit == before.nit + 30
        assert (left.violation, left.fun) <= (before.violation, before.fun)
        assert left.fun == pytest.approx(fenced(**left.x, **DATA), rel=margin(1e-12))


def test_ask_and_tell_resume(tmp_path):
    def drive(generations, **options):
        search = cd.Search(None, [(-5, 5)] * 2, seed=1, max_generations=generations, **options)
        while not search.done:
            search.tell((search.ask() ** 2).sum(axis=1))
        return search.result()

    drive(4, checkpoint=tmp_path / "asked")
    broken, whole = drive(9, checkpoint=tmp_path / "asked"), drive(9)
    assert broken.history.tobytes() == whole.history.tobytes()
    assert broken.nit == 9
    assert drive(9, checkpoint=tmp_path / "asked").reason == "generations"


def test_restore_rolls_back_and_new_data_is_saved(tmp_path):
    path = tmp_path / "search.cld"
    search = saved(path, seed=1)
    later = state(search.step(5))
    search.step(7)
    search.restore(path)
    assert state(search.step(5)) == later

    search = cd.Search(fenced, SPACE, DATA, checkpoint=path)
    search.set_data(aim=[2.0, 2.0, 2.0])
    other = cd.Search(fenced, SPACE, {"aim": [2.0, 2.0, 2.0]})
    other.restore(path)
    assert state(other.step(4)) == state(search.step(4))

    started = cd.Search(fenced, SPACE, {"aim": [2.0, 2.0, 2.0]})
    started.step()
    with pytest.raises(cd.StateError, match="new Search"):
        started.restore(path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_latest_generation(tmp_path, number):
    path = tmp_path / "search.cld"
    code = f"""
def show(result):
    print(result.nit, flush=True)
options = dict(seed=1, max_time=200, checkpoint={str(path)!r}, callback=show, callback_every=10)
print(cd.minimize(fenced, SPACE, DATA, **options).reason)"""
    with start(code, stdout=subprocess.PIPE, text=True) as child:
        while int(child.stdout.readline()) < 100:
            pass
        child.send_signal(number)
        lines = ["100", *child.stdout.read().split()]
    if number == signal.SIGINT:
        assert (child.returncode, lines.pop()) == (0, "interrupted")
    else:
        assert child.returncode == -signal.SIGTERM
    left = cd.Search(fenced, SPACE, DATA, checkpoint=path).result()
    assert left.nit >= int(lines[-1])
    assert state(left) == state(cd.minimize(fenced, SPACE, DATA, seed=1, max_generations=left.nit))


def test_a_search_saves_as_it_runs(tmp_path):
    path = tmp_path / "search.cld"
    with start(
        f"cd.minimize(fenced, SPACE, DATA, max_time=200, checkpoint={str(path)!r})"
    ) as child:
        while child.poll() is None:
            time.sleep(0.05)
            search = cd.Search(fenced, SPACE, DATA)
            if path.exists() and (search.restore(path) or search.result().nit > 0):
                child.kill()
    assert child.returncode == -signal.SIGKILL


def test_what_is_refused_stays_untouched(tmp_path, monkeypatch):
    path = tmp_path / "search.cld"
    saved(path, seed=1)
    before = path.read_bytes()

    def refusal(objective=fenced, space=SPACE, data=DATA, **options):
        with pytest.raises(cd.ArgumentError, match=r"search\.cld cannot be restored") as caught:
            cd.minimize(objective, space, data, checkpoint=path, **options)
        assert path.read_bytes() == before
        return str(caught.value)

    assert "space differs" in refusal(space=SPACE | {"n": cd.Int(0, 98)})
    assert "data differs" in refusal(data={"aim": [1.0, -2.0, 0.6]})
    assert "objective differs" in refusal(lambda x, n, aim: x[0])
    assert "directions differ" in refusal(directions="max")
    if HAS_FLOAT64:
        assert "float64, and this one in float32" in refusal(dtype="float32")
    assert "seed 1, and this search has 2" in refusal(seed=2)
    assert "algorithm 'de', and this search has 'pso'" in refusal(algorithm="pso")
    with monkeypatch.context() as patch:
        patch.setattr(lasting, "PRICE", 0.5)
        assert "data differs" in refusal()
    before = pickle.dumps(DATA)
    path.write_bytes(before)
    assert "not a Cladist checkpoint" in refusal()
    with pytest.raises(cd.ArgumentError, match="a file of its own"):
        cd.Search(fenced, SPACE, DATA, checkpoint=tmp_path / "new", log=tmp_path / "new")
    with pytest.raises(cd.ArgumentError, match="path of a file"):
        cd.Search(fenced, SPACE, DATA, checkpoint=True)


def test_a_failing_save_costs_no_result(tmp_path):
    with pytest.raises(cd.WriteError, match="No such file"):
        cd.minimize(fenced, SPACE, DATA, checkpoint=tmp_path / "absent/search.cld")
    folder = tmp_path / "going"
    folder.mkdir()
    options = {"checkpoint": folder / "search.cld", "max_generations": 20, "seed": 1}
    with pytest.warns(RuntimeWarning, match="checkpoint is out of date") as caught:
        result = cd.minimize(
            fenced, SPACE, DATA, callback=lambda _: shutil.rmtree(folder, True), **options
        )
    assert len(caught) == 1
    assert result.nit == 20


@needs_float64
def test_a_file_of_version_1_opens(tmp_path):
    """It holds `saved(path, generations=10, seed=5)`, and is never made again."""
    path = tmp_path / "search.cld"
    fixture = ROOT / "tests/fixtures/checkpoint-1/python.gz"
    path.write_bytes(gzip.decompress(fixture.read_bytes()))
    search = cd.Search(fenced, SPACE, DATA, checkpoint=path, max_generations=300)
    found = search.result()
    assert (found.nit, found.seed, len(found.history)) == (10, 5, 11)
    assert found.fun == pytest.approx(fenced(**found.x, **DATA), rel=1e-12)
    assert search.run().fun == pytest.approx(18, rel=1e-6)


def test_emigrants_travel_by_pickle_and_are_weighed_anew():
    old, young = (cd.Search(fenced, SPACE, DATA, seed=seed) for seed in (1, 2))
    best = old.step(100)
    young.step(0)
    migrants = pickle.loads(pickle.dumps(old.take_emigrants(3)))
    assert len(migrants.fun) == 3
    assert migrants.fun[0] == best.fun
    young.give_immigrants(migrants)
    assert state(young.result())[:2] == state(best)[:2]

    # A claim that an infeasible candidate nearly passes is not believed.
    fresh = cd.Search(fenced, SPACE, DATA, seed=3, population=4, init={"x": [2, 2, 0], "n": 50})
    fresh.step(0)
    fresh.give_immigrants(({"x": [[-5, -5, 0]], "n": [0]}, [0.0], [1e-9]))
    assert 1e-9 not in fresh.population.violation
    with pytest.raises(cd.ArgumentError, match=r"fun needs the shape \(3,\)"):
        young.give_immigrants(migrants._replace(fun=[1.0]))
    with pytest.raises(cd.ArgumentError, match=r"outside 0\.\.99"):
        young.give_immigrants(({"x": [[0, 0, 0]], "n": [100]}, [0.0], [0.0]))


SOURCE = '''
import enum, functools, math, time, types
import numpy as np
import cladist as cd
import cladist.array as xp

TABLE = {"a": 1.5, "b": 2.5, "unread": 1}
ORDER = {"p": 1.0, "q": 2.0}
LIMITS = types.SimpleNamespace(top=3.0, started=time.time())
WAIT = cd.stats.gamma(2.0)
GRID = xp.asarray([1.0, 2.0])

class Mode(enum.Enum):
    FAST, SLOW = 1.0, 2.0

MODE = Mode.FAST

@functools.lru_cache
def twice(x):
    return 2 * x

class Model:
    def __init__(self):
        self.gain, self.started = 2.0, time.time()

    def helper(self, x):
        return self.gain * math.sin(x) + MODE.value + twice(x) + list(ORDER.values())[0]

    def cost(self, x, kind, rows):
        """Says what it does."""
        return self.helper(x) + TABLE[kind] + LIMITS.top + WAIT.cdf(x) + GRID[1] + rows[0][1]

objective = Model().cost
space = {"x": cd.Real(0, 1), "kind": cd.Choice(["a", "b"])}
data = {"rows": np.array([[1.0, 2.0]])}
'''


def search_of(folder, source):
    path = folder / f"model{len(os.listdir(folder))}.py"
    path.write_text(source)
    scope = {"__name__": "model"}
    exec(compile(source, path, "exec"), scope)
    return cd.Search(scope["objective"], scope["space"], scope["data"], seed=1)


@pytest.mark.parametrize("compiler", ["the same", "another"])
@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Says what it does.", "Says more.", True),
        ("def helper(self, x):", "def helper(self, x: float) -> float:  # a comment\n", True),
        ("TABLE = ", "\n\nUNUSED = 1\nTABLE = ", True),
        ("math.sin", "math.cos", False),
        ("+ TABLE", "- TABLE", False),
        ("= 2.0, time", "= 2.1, time", False),
        ('"b": 2.5', '"b": 2.6', False),
        ("top=3.0", "top=4.0", False),
        ("MODE = Mode.FAST", "MODE = Mode.SLOW", False),
        ("return 2 * x", "return 3 * x", False),
        ("gamma(2.0)", "gamma(3.0)", False),
        ("gamma(2.0)", "chi2(2.0)", False),
        ("asarray([1.0, 2.0])", "asarray([1.0, 3.0])", False),
        ("[[1.0, 2.0]]", "[[1.0, 2.5]]", False),
        ('Choice(["a", "b"])', 'Choice(["b", "a"])', False),
    ],
)
def test_an_objective_is_known_by_what_it_computes(
    tmp_path, monkeypatch, compiler, old, new, is_same
):
    assert SOURCE.count(old) == 1
    path, first = tmp_path / "search.cld", search_of(tmp_path, SOURCE)
    first.step(0)
    first.save(path)
    if compiler == "another":
        monkeypatch.setattr(_identity, "_compiler", lambda: compiler)
    second = search_of(tmp_path, SOURCE.replace(old, new))
    with nullcontext() if is_same else pytest.raises(cd.ArgumentError, match="another problem"):
        second.restore(path)
        assert state(second.result()) == state(first.result())


def test_the_same_compiler_sees_only_what_is_read_and_in_which_order(tmp_path):
    path, first = tmp_path / "search.cld", search_of(tmp_path, SOURCE)
    first.step(0)
    first.save(path)
    search_of(tmp_path, SOURCE.replace('"unread": 1', '"unread": 2')).restore(path)
    swapped = SOURCE.replace('{"p": 1.0, "q": 2.0}', '{"q": 2.0, "p": 1.0}')
    with pytest.raises(cd.ArgumentError, match="another problem"):
        search_of(tmp_path, swapped).restore(path)


def test_values_count_as_they_were_when_the_search_was_made(tmp_path):
    for make in np.array, xp.asarray:
        given = make(DATA["aim"])
        search = cd.Search(fenced, SPACE, {"aim": given})
        given[0] = 9
        search.step()
        search.save(tmp_path / "search.cld")
        same = cd.Search(fenced, SPACE, {"aim": make(DATA["aim"])})
        same.restore(tmp_path / "search.cld")
        assert state(same.result()) == state(search.result())

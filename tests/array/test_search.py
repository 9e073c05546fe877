"""Tensors as an objective's data, and a search's candidates as tensors."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from precision import FLOAT, margin, narrowed

import cladist as cd
import cladist.array as xp
from cladist.array import _host

RNG = np.random.default_rng(9)
LINE = {"slope": cd.Real(-5, 5), "k": cd.Int(0, 2)}
BATCH = {"slope": [0.5, -1.0, 2.0], "k": [0, 1, 2]}


@pytest.fixture
def sizes_read(monkeypatch):
    """The size of each tensor that Python copies to the host."""
    sizes, read = [], _host.read
    monkeypatch.setattr(_host, "read", lambda x: sizes.append(x.size) or read(x))
    return sizes


def plain(function, **data):
    return [function(slope, k, **data) for slope, k in zip(*BATCH.values(), strict=True)]


def test_the_standards_names_serve_in_an_objective():
    def summary(x):
        m = xp.reshape(x, (2, 2))
        running = xp.cumulative_sum(x, include_initial=True)[3], xp.cumulative_prod(m, axis=1)[1, 1]
        return *running, xp.std(x, correction=1), xp.vecdot(m, m)[1], xp.astype(x, xp.int64)[3]

    found = cd.compile(summary, [(0, 9)] * 4)([[1, 2, 3, 4.5]])
    np.testing.assert_allclose(found, [[6, 13.5, np.std([1, 2, 3, 4.5], ddof=1), 29.25, 4]], 1e-6)


def test_tensors_of_any_kind_and_place_serve_as_snapshots(sizes_read):
    def make(asarray):
        hidden = SimpleNamespace(offset=asarray(np.int16(3)))

        def cost(slope, k, grid, pair, named):
            counts, is_used = pair
            total = np.sum((slope * grid[:, k] - grid.mean()) ** 2) + hidden.offset
            for i in range(len(counts)):
                total += (counts[i] - 200) * is_used[i]
            return total + named["wide"][k] % 1000 + named["plain"] + grid.shape[1]

        rng = np.random.default_rng(1)
        data = {
            "grid": (asarray(rng.normal(size=(3, 50)).astype(np.float32)) * 2).T[::-2],
            "pair": [asarray(rng.integers(0, 99, 9, np.uint32)), asarray(rng.random(9) < 0.5)],
            "named": {"wide": asarray([2**62 + 1, -(2**40), 5]), "plain": 0.5},
        }
        return cost, data

    cost, data = make(xp.asarray)
    compiled = cd.compile(cost, LINE, data)
    data["grid"].fill(0)
    assert max(sizes_read) == 1
    cost, data = make(np.asarray)
    data |= {"grid": data["grid"].astype(float), "pair": [a.astype(int) for a in data["pair"]]}
    np.testing.assert_allclose(compiled(BATCH), plain(cost, **data), margin(1e-12))


def test_the_range_of_integers_decides_their_checks():
    def product(slope, k, n):
        return slope + n[k] * n[0] * n[1]

    small = cd.compile(product, LINE, {"n": xp.asarray([1000, 2000, 3000])})
    assert "Overflow" not in small.source
    with pytest.raises(OverflowError):
        cd.compile(product, LINE, {"n": xp.asarray([2**30, 2**30, 1])})(BATCH)


def test_a_c_objective_takes_a_tensor_without_a_read():
    source = """cld_real objective(cld_candidate c, cld_env env) {
        return c->slope * env->m[c->k * env->shape.m[1] + 1] + env->shift; }"""
    m = RNG.normal(size=(2, 3)).astype(FLOAT)
    data, reads = {"m": xp.asarray(m).T, "shift": xp.asarray(m)[0, 0]}, xp.device_stats().reads
    compiled = cd.compile(cd.CObjective(source), LINE, data)
    assert xp.device_stats().reads == reads
    np.testing.assert_array_equal(compiled(BATCH), np.array(BATCH["slope"], FLOAT) * m[1] + m[0, 0])


def test_a_search_fits_a_tensor_and_takes_a_new_one(sizes_read):
    def error(slope, t, y):
        return np.mean((slope * t - y) ** 2)

    t = xp.asarray(np.linspace(0, 1, 300), FLOAT)
    data = {"t": t, "y": 1.5 * t}
    search = cd.Search(error, {"slope": cd.Real(-5, 5)}, data, seed=1, max_generations=60)
    assert search.step(30).x["slope"] == pytest.approx(1.5, abs=1e-3)
    compilations = xp.device_stats().compilations
    search.set_data(y=1.5001 * t)
    assert search.run().x["slope"] == pytest.approx(1.5001, abs=1e-3)
    assert search.result().fun == pytest.approx(
        (search.result().x["slope"] - 1.5001) ** 2 * np.mean(np.linspace(0, 1, 300) ** 2),
        abs=margin(1e-18, 1e-10),
    )
    assert xp.device_stats().compilations == compilations
    assert sizes_read == []


def changes(k, t):
    t[k] = 1
    return t[0]


@pytest.mark.parametrize(
    ("function", "data", "text"),
    [
        (changes, lambda t: t, "t is shared by all candidates"),
        (lambda k, t: np.linalg.eigvalsh(t)[k], lambda t: t, "compute it beforehand"),
        (lambda k, t: t[k].x[0, 0], lambda t: [SimpleNamespace(x=t)] * 3, "stack them"),
    ],
)
def test_what_would_need_the_host_is_refused(function, data, text, sizes_read):
    with pytest.raises(cd.CompileError, match=text):
        cd.compile(function, LINE, {"t": data(xp.ones((3, 3)))})
    assert sizes_read == []


SPACE = {
    "w": cd.Real(-1, 1, size=(2, 3)),
    "n": cd.Int(-4, 4),
    "on": cd.Bool(),
    "big": cd.Choice([2**40, 7], size=2),
    "wood": cd.Choice(["oak", "ash", "elm"]),
}


def host_search():
    return cd.Search(None, SPACE, seed=1, algorithm=cd.GA(islands=2), population=12)


def assert_same(tensors, arrays):
    assert list(tensors) == list(arrays)
    for name in "w", "n", "on", "big":
        wanted = arrays[name].astype(narrowed(arrays[name].dtype))
        np.testing.assert_array_equal(np.asarray(tensors[name]), wanted, strict=True)
    assert [SPACE["wood"].values[at] for at in tensors["wood"].tolist()] == list(arrays["wood"])


def test_ask_and_tell_take_the_same_path_with_tensors(sizes_read):
    with_tensors, with_arrays = host_search(), host_search()
    for _ in range(4):
        x, wanted = with_tensors.ask(tensors=True), with_arrays.ask()
        assert sizes_read == []
        assert_same(x, wanted)
        x["n"].fill(0)
        x = with_tensors.ask(tensors=True)
        sizes_read.clear()
        with_tensors.tell(x["w"][:, 0, 0] * x["n"], x["w"][:, 1])
        with_arrays.tell(wanted["w"][:, 0, 0] * wanted["n"], wanted["w"][:, 1])
        assert max(sizes_read) <= 3 * 24
        sizes_read.clear()
    assert with_tensors.result().nfev == with_arrays.result().nfev

    x, fun, violation = with_tensors.tensor_population
    assert sizes_read == []
    wanted = with_arrays.population
    with_tensors.tell(np.zeros(len(with_tensors.ask()["n"])))
    assert_same(x, wanted.x)
    np.testing.assert_array_equal(fun, wanted.fun)
    np.testing.assert_array_equal(violation, wanted.violation)


def test_a_batch_can_be_asked_for_in_both_forms():
    search = host_search()
    with pytest.raises(cd.StateError, match="scored nothing"):
        search.tensor_population  # noqa: B018
    for _ in range(2):
        first = search.ask()
        assert_same(search.ask(tensors=True), first)
        np.testing.assert_array_equal(search.ask()["w"], first["w"])
        search.tell(first["n"])
    assert search.result().nit == 1


def test_tensors_spare_ask_the_read_of_the_candidates():
    def reads(tensors):
        search = cd.Search(None, [(0, 1)] * 3, seed=1, algorithm=cd.GA(islands=2), population=12)
        before = xp.device_stats().reads
        search.ask(tensors=tensors)
        return xp.device_stats().reads - before

    assert reads(False) - reads(True) == 2  # one for each island


def test_a_search_is_not_driven_from_a_trace():
    search = host_search()
    with pytest.raises(cd.StateError, match="inside a jit function"):
        xp.jit(lambda x: x + search.ask(tensors=True)["n"])(1)


def test_searches_do_not_import_the_tensors():
    program = "import sys, cladist; assert 'cladist.array' not in sys.modules"
    subprocess.run([sys.executable, *["-S"] * sys.flags.no_site, "-c", program], check=True)

"""What a loop over `minimize` costs, in counts that do not depend on the clock."""

import gc
import subprocess
import sys

import numpy as np
import pytest
from precision import FLOAT

import cladist as cd
import cladist.array as xp
from cladist import _progress
from cladist._compiler import cache

SPACE = {"slope": cd.Real(-5, 5)}
T = np.linspace(0, 1, 20)
IN_C = cd.CObjective("""
cld_real objective(cld_candidate c, cld_env env) {
    cld_real total = 0;
    for (int i = 0; i < env->shape.y[0]; i++)
        total += fabs(c->slope * env->t[i] - env->y[i]);
    return total;
}""")


def fit(slope, t, y):
    return np.sum(np.abs(slope * t - y))


def fit_within(slope, t, y):
    cd.require(slope < 20)
    cd.require(slope > -20)
    return fit(slope, t, y)


@pytest.fixture
def translations(monkeypatch):
    made, translate = [], cache.translate_entries
    monkeypatch.setattr(cache, "translate_entries", lambda *a: made.append(1) or translate(*a))
    return made


@pytest.mark.parametrize("objective", [fit, fit_within, IN_C])
def test_new_data_seeds_bounds_and_populations_compile_nothing(objective, translations):
    for turn in range(6):
        space, data = {"slope": cd.Real(-1, 6 + turn)}, {"t": T, "y": turn * T}
        options = {"seed": turn, "population": 32 + 24 * turn, "target": 1e-4}
        assert cd.minimize(objective, space, data, **options).x["slope"] == pytest.approx(
            turn, abs=1e-3
        )
        if turn == 0:
            compilations = xp.device_stats().compilations
            translations.clear()
    assert (xp.device_stats().compilations, translations) == (compilations, [])


def warm_call(objective):
    """Return its launches and reads."""
    for turn in range(3):
        before = xp.device_stats()
        cd.minimize(objective, SPACE, {"t": T, "y": turn * T}, population=2, max_generations=0)
    after = xp.device_stats()
    assert after.allocations == before.allocations
    return after.launches - before.launches, after.reads - before.reads


@pytest.mark.parametrize("objective", [fit, IN_C])
def test_a_warm_call_looks_three_times_and_reads_its_best(objective):
    launches, reads = warm_call(objective)
    assert launches <= 3 + 2  # One core scores each candidate in a launch of its own at first.
    assert reads == 3 + 1


def test_a_constraints_scale_takes_two_looks_and_one_read():
    assert warm_call(fit_within)[1] == 3 + 1 + 2 * (2 + 1)


def test_a_dropped_search_frees_its_memory_without_the_collector():
    def bowl(x):
        return np.sum(x * x)

    gc.collect()
    gc.disable()
    try:
        before = xp.device_stats().bytes_in_use
        cd.minimize(bowl, [(-1, 1)] * 3, max_generations=1)
        assert xp.device_stats().bytes_in_use == before
    finally:
        gc.enable()


def test_a_search_keeps_the_values_that_a_tensor_had():
    y = xp.asarray(2 * T, FLOAT)
    search = cd.Search(IN_C, SPACE, {"t": T, "y": y}, seed=1, target=1e-4)
    y[...] = 0
    y += 1
    assert (float(y.sum()), search.run().x["slope"]) == (20, pytest.approx(2, abs=1e-3))


@pytest.mark.parametrize(
    ("progress", "delay", "is_drawn"), [(None, 1e6, False), (None, 0, True), (True, 1e6, True)]
)
def test_a_bar_that_nobody_asked_for_waits(progress, delay, is_drawn, monkeypatch, capsys):
    monkeypatch.setattr(_progress, "is_watched", lambda: True)
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", delay)
    cd.minimize(fit, SPACE, {"t": T, "y": T}, max_generations=3, progress=progress)
    assert ("generation 0, best" in capsys.readouterr().err) == is_drawn


def test_importing_the_package_loads_no_more_than_a_search_needs():
    program = "import sys, cladist; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    later = "_compiler.ir", "array", "stats", "_scipy", "_tsp", "_identity"
    assert "cladist._search" in loaded
    assert not {"scipy", "tqdm", *(f"cladist.{name}" for name in later)} & set(loaded)

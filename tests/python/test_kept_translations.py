"""A kept translation is given only where a new one would be the same. No test needs a kernel."""

import collections
import dataclasses
import enum
import functools
import gc
import math
import types
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import cladist as cd
import cladist.array as xp
from cladist import _compiler
from cladist._compiler import cache
from cladist._space import Space

SPACE = {"x": cd.Real(-1, 1), "n": cd.Int(0, 2)}
LIMITS = _compiler.Limits(_compiler.MAX_TURNS, _compiler.MAX_LENGTH)
GAIN = 2.0
SETTINGS = types.ModuleType("settings")


def outcome(function, data, space, limits=LIMITS, on_gpu=False, **operators):
    try:
        made = _compiler.translate(function, operators, Space(space, False), data, limits, on_gpu)
    except cd.CompileError as error:
        return str(error)
    held = {name: (np.asarray(a).dtype, np.asarray(a).tolist()) for name, a in made.data.items()}
    return made._replace(data=held, call=None)


class Bench:
    """Translates through the cache, and checks that against an empty one."""

    def __init__(self, patch):
        self._patch, self._count = patch, 0
        translate = cache.translate_entries

        def counted(*arguments):
            self._count += 1
            return translate(*arguments)

        patch.setattr(cache, "translate_entries", counted)
        patch.setattr(cache, "_shelf", cache._Shelf())

    def is_kept(self, function, space=SPACE, how=None, **data):
        before = self._count
        given = outcome(function, data, space, **how or {})
        is_kept = self._count == before
        with self._patch.context() as patch:
            patch.setattr(cache, "_shelf", cache._Shelf())
            assert given == outcome(function, data, space, **how or {})
        return is_kept

    def follow(self, function, *values):
        """Return whether each value after the first found a translation."""
        return [self.is_kept(function, v=value) for value in values][1:]


@pytest.fixture
def bench(monkeypatch):
    return Bench(monkeypatch)


def floats(seed, shape=3):
    return np.random.default_rng(seed).uniform(1, 2, shape)


@dataclasses.dataclass
class Model:
    weights: np.ndarray
    offset: float = 1.0

    @property
    def gain(self):
        return GAIN * self.offset

    def __call__(self, x, n):
        return self.score(x) * n

    def score(self, x):
        return np.sum(self.weights * x) + self.gain


Pair = collections.namedtuple("Pair", "low high")


def written_copy(x, v):
    own = v.copy()
    own[0] = x
    return own.sum()


NEW_VALUES = {
    "array": (lambda x, v: np.sum((v - x) ** 2), floats),
    "float": (lambda x, v: x * v, lambda s: s + 0.5),
    "integer": (lambda x, v: x * v, lambda s: s + 1),
    "flag": (lambda x, v: x if v else -x, lambda s: s % 2 == 0),
    "list": (lambda x, v: sum(x * each for each in v) + v[0], lambda s: floats(s).tolist()),
    "indices": (lambda x, n, v: x * v[v[n]], lambda s: np.roll([0, 1, 2], s)),
    "rows": (lambda x, n, v: v[n] @ v[:, 0] * x, lambda s: floats(s, (3, 3))),
    "pairs": (
        lambda x, v: sum((a * x - b) ** 2 for a, b in v),
        lambda s: list(zip(floats(s).tolist(), floats(s + 9).tolist(), strict=True)),
    ),
    "ragged": (lambda x, n, v: sum(x * e for e in v[n]), lambda s: [[s / 2], [1.5, 2.5], [s / 3]]),
    "gaps": (lambda x, n, v: x * (v[n] or 1), lambda s: [s / 2, None, 1.5]),
    "table": (lambda x, n, v: x * v[n], lambda s: dict(enumerate(floats(s)))),
    "objects": (lambda x, n, v: v[n].score(x), lambda s: [Model(w) for w in floats(s, (3, 2))]),
    "host work": (lambda x, v: np.sum(x * (v - v.mean()) / np.std(v)), floats),
    "written copy": (written_copy, floats),
    "dict": (lambda x, v: v["a"][1] * x + v["b"], lambda s: {"a": floats(s), "b": s / 2}),
    "tuple": (lambda x, v: min(max(x, v.low), v[1]), lambda s: Pair(-s / 2, s / 3)),
    "method": (lambda x, v: v.score(x), lambda s: Model(floats(s), s / 2)),
    "callable": (lambda x, n, v: v(x, n), lambda s: Model(floats(s), s / 2)),
    "frozen": (lambda x, v: v.logpdf(x), lambda s: cd.stats.norm(s / 2, 1.0 + s)),
    "SciPy's": (lambda x, v: v.logpdf(x), lambda s: stats.norm(s / 2, 1.0 + s)),
    "tensor": (lambda x, v: np.sum(v * x), lambda s: xp.asarray(floats(s))),
}


@pytest.mark.parametrize("name", NEW_VALUES)
def test_new_values_need_no_translation(bench, name):
    function, make = NEW_VALUES[name]
    assert bench.follow(function, *map(make, range(3))) == [True, True]


@pytest.mark.parametrize(
    "make",
    [
        lambda w: lambda x: np.sum(w * x),
        lambda w: lambda x, own=w, *, more=w[0]: np.sum(own * x) + more,
        lambda w: functools.partial(lambda a, x, b: np.sum(a * x) + b, w, b=w[1]),
        lambda w: Model(w).score,
        Model,
    ],
)
def test_new_functions_over_new_arrays_need_none(bench, make):
    assert [bench.is_kept(make(floats(seed))) for seed in range(3)] == [False, True, True]


Colour = enum.Enum("Colour", "RED GREEN")
SAME = floats(0)

# Each value differs from those before it in something that the program depends on.
CHANGES = {
    "length": (lambda x, v: np.sum(v * x), [floats(0), floats(0, 4), floats(0, (2, 2))]),
    "type": (lambda n, v: n * v, [2.0, 2, True, np.float32(2), None, "two", 2**40, 2**70]),
    "dtype": (lambda n, v: n * v[n], [SAME, SAME.astype(int), SAME > 1, SAME.astype(complex)]),
    "width": (lambda n, v: v[n] + n, [np.array([1, 2, 3]), np.array([1, 2, 2**40])]),
    "overflow": (lambda n, v: v[n] ** 3, [np.array([1, 2, 3]), np.array([1, 2, 2**30])]),
    "items": (lambda x, n, v: v[n] * x, [[1.5, 2, 3], [1, 2, 3], [1, None, 3], (1.5, 2, 3)]),
    "shape": (lambda x, v: np.sum(np.full(v, x)), [2, 3]),
    "slice": (lambda x, v: np.sum((SAME * x)[:v]), [1, 2]),
    "mask": (lambda x, v: np.sum(v[v > 1] * x), [np.array([0, 2.0]), np.array([2, 2.0])]),
    "key": (lambda x, v: x * v["a"], [{"a": 1.5}, {"b": 1.5}, {"a": [1.5]}]),
    "table": (lambda x, n, v: x * v[n], [{0: 1.5, 1: 2, 2: 3}, {0: 2, 1: 2, 2: 3}, {0: 1.5}]),
    "rows": (lambda x, n, v: sum(x * e for e in v[n]), [[[1], [2], [3, 4]], [[1], [2, 3], [4]]]),
    "pairs": (lambda x, v: sum(a * x for a, b in v), [[(1, 2), (3, 4)], [(1, 2), (3, 4, 5)]]),
    "gaps": (lambda x, n, v: x * (v[n] or 1), [[1, None, 2], [1, 2, None], [1, 2, "three"]]),
    "zero": (lambda x, v: x + 1 / v, [2.0, 0.0]),
    "complex": (lambda x, v: x + v**0.5, [2.0, -2.0]),
    "sameness": (lambda x, v: v[0] @ (v[1] * x), [(SAME, SAME), (floats(1), floats(2))]),
    "function": (lambda x, v: v(x), [math.sin, math.cos, np.tan, lambda a: a, lambda a: -a]),
    "member": (lambda x, n, v: x * (list(Colour)[n % 2] is v), list(Colour)),
    "family": (lambda x, v: v.pdf(x), [stats.norm(0, 1), stats.cauchy(0, 1), cd.stats.norm(0, 1)]),
    "scale": (lambda x, v: cd.require(x > 0, scale=v) or x, [1.0, 2.0]),
    "tensor": (lambda n, v: v[n] ** 3, [xp.asarray([1, 2, 3]), xp.asarray([1, 2, 2**40])]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_other_data_gets_another_translation(bench, name):
    function, values = CHANGES[name]
    assert not any(bench.follow(function, *values))
    assert bench.is_kept(function, v=values[0])


def test_numbers_that_were_equal_once_stay_apart(bench):
    def function(x, a, b):
        return np.sum(np.full(3, a) * x + np.full(3, b)) + (a + 1) * x + (b + 1)

    assert [bench.is_kept(function, a=2.0, b=b) for b in (2.0, 3.0)] == [False, True]


def test_changes_in_place_are_seen(bench):
    array, rows, model = floats(0), [[1.0], [2.0], [3.0, 4.0]], Model(floats(1))

    def function(x, n):
        return array[n] * sum(x * e for e in rows[n]) + model.score(x)

    bench.is_kept(function)
    array[1], model.weights[0], model.offset = 7, 8, 9.0
    assert bench.is_kept(function)
    rows[2][0] = 5.0
    assert bench.is_kept(function)
    rows[1].append(rows[2].pop())
    assert not bench.is_kept(function)


def helper(x):
    return x * GAIN + SETTINGS.rate + abs(Model(SAME).gain)


def test_globals_and_helpers_are_read_again(bench, monkeypatch):
    def function(x):
        return helper(x)

    monkeypatch.setattr(SETTINGS, "rate", 1.0, raising=False)
    bench.is_kept(function)
    monkeypatch.setitem(globals(), "GAIN", 3.0)
    monkeypatch.setattr(SETTINGS, "rate", 4.0)
    assert bench.is_kept(function)
    changes = [
        lambda: monkeypatch.setitem(globals(), "abs", math.exp),
        lambda: monkeypatch.setattr(Model.__init__, "__defaults__", (5.0,)),
        lambda: monkeypatch.setattr(Model, "gain", property(lambda self: -self.offset)),
        lambda: monkeypatch.setattr(helper, "__code__", (lambda x: x - 1).__code__),
        lambda: monkeypatch.setitem(globals(), "helper", lambda x: x + 1),
        lambda: monkeypatch.delitem(globals(), "helper"),
    ]
    for change in changes:
        change()
        assert not bench.is_kept(function)


def test_a_replaced_special_method_is_seen(bench, monkeypatch):
    model = Model(SAME)
    bench.is_kept(model)
    monkeypatch.setattr(Model, "__call__", lambda self, x, n: x - n)
    assert not bench.is_kept(model)


def test_objects_behind_a_choice_are_read_again(bench):
    models = [Model(SAME, 1.0), Model(SAME, 2.0)]
    for offset in 3.0, 4.0:
        models[1].offset = offset
        assert not bench.is_kept(lambda model: model.gain, {"model": cd.Choice(models)})


def test_a_file_is_read_again(bench, tmp_path):
    path = str(tmp_path / "weights.npy")
    found = []
    for seed in range(2):
        np.save(path, floats(seed))
        found.append(bench.is_kept(lambda x: np.sum(np.load(path) * x)))
    assert found == [False, True]


def test_an_iterator_is_used_once(bench):
    def function(x, v):
        return x * sum(v)

    for values in [1.0, 2.0], [3.0, 4.0]:
        assert outcome(function, {"v": iter(values)}, SPACE).data["reals"][1] == [sum(values)]


def test_the_space_the_device_and_the_options_count(bench):
    def function(x, n):
        return x * n**3

    assert not bench.is_kept(function)
    assert bench.is_kept(function, SPACE | {"x": cd.Real(2, 3)})
    others = [cd.Int(0, 2**40), cd.Real(0, 2), cd.Choice([0, 2]), cd.Choice([0, 2.0]), cd.Bool()]
    assert not any(bench.is_kept(function, SPACE | {"n": n}) for n in others)
    options = {"on_gpu": True}, {"limits": _compiler.Limits(5, 5)}, {"mutate": lambda x: -x}
    assert not any(bench.is_kept(function, how=how) for how in options)
    assert not bench.is_kept(function, spare=1)


def test_no_object_of_the_user_is_kept_alive(bench):
    def make():
        model, array = Model(floats(0)), floats(1)

        def function(x, v):
            return model.score(x) + np.sum(np.stack([array, v]) * x) + np.sum({"a": v}["a"])

        return function, floats(2), model, array

    function, *others = make()
    bench.is_kept(function, v=others[0])
    references = list(map(weakref.ref, [function, *others]))
    del function, others
    gc.collect()
    assert [reference() for reference in references] == [None] * 4
    function, v, *_ = make()
    assert bench.is_kept(function, v=v)


def test_the_cache_is_bounded(bench, monkeypatch):
    def function(x, n, v):
        return x * v[n][0]

    monkeypatch.setattr(cache, "_MOST_KEPT", 2)
    a, b, c = (floats(0, (3, length)) for length in (1, 2, 3))
    assert bench.follow(function, a, b, a, c, a, b) == [False, True, False, True, False]
    monkeypatch.setattr(cache, "MOST_BYTES", 1000)
    rows = floats(0, (3, 200)).tolist()
    assert bench.follow(function, rows, rows) == [True]
    space = {"row": cd.Choice(rows)}
    assert not any(bench.is_kept(lambda row: sum(row), space) for _ in range(2))


def test_threads_get_their_own_data(bench):
    def reals(seed):
        v = floats(seed, 3 + seed % 3)
        return outcome(NEW_VALUES["array"][0], {"v": v}, SPACE).data["reals"][1] == v.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(reals, range(200)))

"""`map` against plain calls of the same functions."""

import math
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from precision import FLOAT, margin, needs_float64

import cladist as cd
import cladist.array as xp
from cladist.array import _map

RNG = np.random.default_rng(5)
X, Y = RNG.uniform(-3, 3, (2, 37)).astype(FLOAT)
GAIN = 2.0
WEIGHTS = np.array([0.5, 1.5, 2.5])


def counts():
    stats = xp.device_stats()
    return np.array([stats.compilations, stats.launches, stats.reads])


def plain(function, *operands):
    return np.vectorize(function)(*operands)


def line_of(function, offset):
    return function.__code__.co_firstlineno + offset


@pytest.fixture
def translations(monkeypatch):
    seen, translate = [], _map.translate_element
    monkeypatch.setattr(_map, "translate_element", lambda *a: seen.append(a) or translate(*a))
    return seen


def smooth(x):
    return x * x * (3 - 2 * x)


def rich(x, y, scale):
    terms = np.zeros(3)
    for i, weight in enumerate(WEIGHTS):
        terms[i] = weight * math.sin(x + i) if x > y else smooth(y) % 0.7
    return GAIN * np.sort(terms)[1] + xp.tanh(scale * 0.1) + round(x, 1)


def test_the_language_of_objectives_with_broadcasting():
    got = xp.map(rich, xp.asarray(X)[:, None], Y[::2], 3)
    assert got.dtype == FLOAT
    wanted = plain(lambda *a: float(np.asarray(rich(*a))), X[:2, None], Y[::2], 3)
    np.testing.assert_allclose(np.asarray(got)[:2], wanted, margin(1e-12), margin(0))


@needs_float64
def test_both_precisions_fuse_with_each_other_and_their_neighbours():
    def shape(x):
        return x * 0.1 + 0.7 if x > 0 else x // 0.25

    single, double = xp.asarray(X, dtype=xp.float32), xp.asarray(Y)
    before = counts()
    a, b = xp.map(shape, single), xp.map(shape, xp.roll(double, 1) * 2)
    total = a + b
    xp.evaluate(a, total)
    assert (counts() - before)[1:].tolist() == [1, 0]
    assert a.dtype == np.float32
    # Bit for bit, which a literal in double precision would spoil.
    x = X.astype(np.float32)
    wanted = np.where(x > 0, x * np.float32(0.1) + np.float32(0.7), x // np.float32(0.25))
    np.testing.assert_array_equal(a, wanted)
    np.testing.assert_array_equal(total, wanted + plain(shape, np.roll(Y, 1) * 2))


def test_a_tuple_of_exact_integers_bools_and_floats():
    def split(n, flag):
        return n // 3 + flag, n % 2 == 1 and not flag, math.sqrt(abs(n % 7)) + 0.1

    n = np.array([2**63 - 1, -(2**63), 2**53 + 1, -7, 0])
    flag = np.array([False, True, False, True, True])
    got = xp.map(split, n, flag)
    xp.evaluate(*got)
    assert [each.dtype for each in got] == [np.int64, np.bool_, FLOAT]
    *exact, roots = zip(*map(split, n.tolist(), flag.tolist()), strict=True)
    assert [each.tolist() for each in got[:2]] == list(map(list, exact))
    np.testing.assert_allclose(got[2], roots, margin(0))


@needs_float64
def test_dtype_sets_the_result_and_a_float_the_arithmetic():
    single = xp.asarray(X, dtype=xp.float32)
    wide = xp.map(math.exp, single, dtype=xp.float64)
    whole = xp.map(smooth, single, dtype=xp.int16)
    xp.evaluate(wide, whole)
    np.testing.assert_allclose(wide, np.exp(X.astype(np.float32).astype(float)), 1e-14)
    np.testing.assert_array_equal(whole, smooth(X.astype(np.float32)).astype(np.int16), strict=True)
    assert xp.map(smooth, xp.zeros((0, 3))).shape == (0, 3)


def risky(n):
    assert n != 4, "not four"
    while n == 5:
        pass
    return WEIGHTS[n % 1000 - 1] + 6 // n


@pytest.mark.parametrize(
    ("n", "kind", "offset", "text"),
    [
        (4, AssertionError, 1, "not four"),
        (5, cd.EvaluationError, 2, "passes 100 turns"),
        (-1, IndexError, 4, "out of range"),
        (0, ZeroDivisionError, 4, "by zero"),
    ],
)
def test_a_fault_names_its_line_and_its_element(n, kind, offset, text):
    with pytest.raises(kind, match=text) as caught:
        xp.map(risky, [[1, 2], [n, 7]], max_turns=100)
    error = caught.value
    assert (error.filename, error.lineno) == (__file__, line_of(risky, offset))
    assert error.candidate == (n,)
    assert "at (1, 0)" in str(error)


def test_unchecked_faults_are_nan_and_wait_for_nothing():
    before = counts()
    got = xp.map(risky, [1, 0, 4, 5, 2**62, 3], check=False, max_turns=100)
    assert (counts() - before)[1:].tolist() == [0, 0]
    np.testing.assert_array_equal(got, [risky(1), *[np.nan] * 4, risky(3)])
    with pytest.raises(cd.ArgumentError, match="give a float dtype"):
        xp.map(lambda n: 6 // n, [0], check=False)
    with pytest.raises(cd.ArgumentError, match="give a float dtype"):
        xp.map(risky, [0], check=False, dtype=xp.int32)


def test_an_unsigned_operand_past_int64_is_a_fault():
    got = xp.map(lambda n: n / 2, np.array([6, 2**63], np.uint64), check=False)
    np.testing.assert_array_equal(got, [3, np.nan])


def test_a_time_loop_translates_and_compiles_once(translations):
    def run(u, rate):
        for step in range(20):
            u = xp.map(lambda a, t: a + rate * math.cos(a + t), u, step / 10)
            xp.evaluate(u)
        return u

    run(xp.asarray(X), 0.5)
    before = counts()
    got, wanted = run(xp.asarray(X), 0.5), X
    assert (len(translations), (counts() - before)[0]) == (1, 0)
    for step in range(20):
        wanted = wanted + 0.5 * np.cos(wanted + step / 10)
    np.testing.assert_allclose(got, wanted, margin(1e-12), margin(0))


@dataclass
class Model:
    offset: float
    steps: list

    def __call__(self, x):
        return self.offset + self.steps[0]["size"] * helper(x)


def helper(x, shift=[0.0]):  # noqa: B006
    return GAIN * x + WEIGHTS.sum() + shift[0]


def test_every_kind_of_change_is_noticed_and_compiles_nothing(monkeypatch, translations):
    model, x, module = Model(1.0, [{"size": 2.0}]), xp.asarray(X), sys.modules[__name__]
    monkeypatch.setattr(module, "WEIGHTS", WEIGHTS.copy())
    monkeypatch.setattr(helper, "__defaults__", ([0.0],))
    changes = [
        lambda: None,
        lambda: monkeypatch.setattr(module, "GAIN", -0.25),
        lambda: WEIGHTS.fill(7),
        lambda: setattr(model, "offset", 5.0),
        lambda: model.steps[0].update(size=3.0),
        lambda: helper.__defaults__[0].insert(0, 4.0),
    ]
    compilations = []
    for change in changes:
        change()
        for _ in range(2):
            np.testing.assert_allclose(xp.map(model, x), model(X), margin(1e-14), margin(0))
        compilations.append(counts()[0])
    assert len(translations) == len(changes)
    assert len(set(compilations)) == 1


def test_tensors_in_a_closure_are_live_tables(translations):
    def look_up(index, table, extra):
        return xp.map(lambda i: table[i % 3, 1] + extra["bias"] + len(table), index)

    index = np.arange(7, dtype=np.int32)
    for turn in range(3):
        table = RNG.integers(-100, 100, (2, 3), dtype=np.int8)
        on_device, before = xp.asarray(table).T, counts()
        got = look_up(index, on_device, {"bias": xp.asarray(turn, dtype=xp.int16)})
        assert (counts() - before)[2] == 0
        on_device.fill(0)
        np.testing.assert_array_equal(got, table.T[index % 3, 1].astype(int) + turn + 3)
    assert len(translations) == 1


def test_each_element_has_a_stream_that_its_results_share():
    def draw(rng, scale):
        z = rng.normal(0, scale)
        return z, z > 0, rng.integers(6)

    scale = xp.full(20_000, 2.0, dtype=xp.float32)
    rng, again = xp.random.default_rng(3), xp.random.default_rng(3)
    draws = [xp.map(draw, scale, rng=each) for each in (rng, rng, again)]
    for each in draws:
        xp.evaluate(*each)
    (z, is_positive, die), later, repeated = (list(map(np.asarray, each)) for each in draws)
    np.testing.assert_array_equal(is_positive, z > 0)
    np.testing.assert_array_equal(repeated[0], z)
    error = 5 / math.sqrt(len(z))
    assert abs(z.mean()) < 2 * error
    assert abs(z.std() - 2) < 2 * error
    assert abs(np.corrcoef(z, later[0])[0, 1]) < error
    np.testing.assert_allclose(np.bincount(die) / len(z), np.full(6, 1 / 6), atol=error / 2)


def test_under_jit_numbers_and_draws_are_live():
    def kick(u, size, rng):
        return u + size * rng.random()

    rng, twin = xp.random.default_rng(1), xp.random.default_rng(1)
    step = xp.jit(lambda u, size: xp.map(kick, u, size, rng=rng))
    u = xp.asarray(X)
    for size in 0.5, 2.0:
        got = np.asarray(step(u, size))
        np.testing.assert_array_equal(got, xp.map(kick, u, size, rng=twin))
        assert 0 < (got - X).min() < size / 2 < (got - X).max() < size


def test_under_jit_each_replay_is_checked():
    def inverse(n):
        return WEIGHTS[0] * (60 // n)

    step = xp.jit(lambda n: xp.map(inverse, n))
    assert step(xp.asarray([1, 7])).tolist() == [30, 4]
    with pytest.raises(cd.EvaluationError, match=f":{line_of(inverse, 1)}: integer division"):
        step(xp.asarray([1, 0]))
    assert xp.map(inverse, xp.asarray([2, 3])).tolist() == [15, 10]


SOURCE = """
#define HALF { 0.5f }
static cld_real twice(cld_real x) { return 2 * x; }  // double later(double x) {
static inline cld_real __attribute__((always_inline))
jitter(const cld_real x, unsigned int n, global const short *table, cld_rng *rng) {
    const float half_[] = HALF;
    return twice(x) + table[n] + half_[0] * cld_rng_uniform(rng);
}
"""


def test_c_source_with_helpers_a_table_and_a_stream():
    x, n, table = X.astype(np.float32), np.arange(37) % 4, np.array([[10, 20], [30, 40]])
    got = xp.map(SOURCE, x, n, xp.asarray(table).T, rng=xp.random.default_rng(1))
    assert got.dtype == np.float32
    noise = np.asarray(got) - 2 * x - table.T.ravel()[n]
    assert -1e-5 < noise.min() < 0.1 < 0.4 < noise.max() < 0.5 + 1e-5


@pytest.mark.parametrize(
    ("source", "kind", "text"),
    [
        ("x + 1", cd.CompileError, "must define a function"),
        ("float f(float x) {\n return y; }", cd.CompileError, "source:2"),
        ("float4 f(float x) { return x; }", cd.CompileError, "cannot pass 'float4 f'"),
        ("int f(global const int *t, int i) { return 0; }", cd.CompileError, "before the tables"),
        ("int f(int a, int b) { return a; }", cd.ArgumentError, "takes 2 operands, not 1"),
        ("int f(int a, cld_rng *rng) { return a; }", cd.ArgumentError, "pass rng="),
    ],
)
def test_mistakes_in_c_source(source, kind, text):
    with pytest.raises(kind, match=text):
        xp.map(source, X)


def talks(x):
    print(x)
    return x


def hoards(x):
    pile = np.zeros(1000)
    pile[int(x)] = 1
    return pile.sum()


def wavers(x):
    if x > 0:
        return x, x
    return x


def writes(x):
    WEIGHTS[0] = x
    return x


@pytest.mark.parametrize(
    ("function", "offset", "text"),
    [
        (talks, 1, "remove it\n"),
        (hoards, 0, r"4096 bytes.*\(pile\)"),
        (wavers, 3, "same length"),
        (writes, 1, "shared by all elements"),
        (lambda x: None, 0, "returns nothing"),
        (lambda x, y: x, 0, "needs an argument for 'y'"),
        (lambda x, rng: x, 0, "pass rng="),
        (lambda x: np.ones(2) * x, 0, "one number is needed"),
    ],
)
def test_what_cannot_be_translated_names_its_line(function, offset, text):
    with pytest.raises(cd.CompileError, match=text) as caught:
        xp.map(function, X)
    assert (caught.value.filename, caught.value.lineno) == (__file__, line_of(function, offset))


def test_bad_arguments():
    with pytest.raises(ValueError, match=r"\(37,\).*\(2,\)"):
        xp.map(max, X, [1.0, 2.0])
    with pytest.raises(cd.ArgumentError, match="16 is the most"):
        xp.map(max, *[X] * 17)
    with pytest.raises(cd.ArgumentError, match="needs an operand"):
        xp.map(lambda: 1)
    with pytest.raises(cd.ArgumentError, match="no parameter named rng"):
        xp.map(smooth, X, rng=xp.random.default_rng(1))
    with pytest.raises(TypeError, match="default_rng"):
        xp.map(lambda x, rng: x, X, rng=RNG)
    with pytest.raises(TypeError, match="function or C source"):
        xp.map(X, smooth)

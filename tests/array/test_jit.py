"""A jit function does what the plain one does, without running its Python again."""

import collections
import dataclasses
import functools
import math
import weakref

import numpy as np
import pytest
from oracle import pair, same
from precision import FLOAT, HAS_FLOAT64

import cladist as cd
import cladist.array as xp


def counted(function, **options):
    """Return the jit function, and a list that grows with each trace."""
    traces = []

    @functools.wraps(function)
    def noting(*args, **kwargs):
        traces.append(1)
        return function(*args, **kwargs)

    return xp.jit(noting, **options), traces


def test_numbers_are_live_and_weak():
    scale, traces = counted(lambda x, k: x * k)
    x, array = pair(4, np.float32)
    for k in 2.0, -0.0, math.inf, 0.1:
        with np.errstate(invalid="ignore"):
            same(scale(x, k), array * k)
    assert len(traces) == 1
    for k in 3, -7:
        same(scale(x, k), array * k)
    assert len(traces) == 2
    same(scale(x, np.float64(2)), array * np.float64(2))
    same(scale(array, 2.0), array * 2.0)
    assert len(traces) == 3


def test_numbers_can_be_computed_and_fed_back():
    def advance(x, t, dt):
        dt *= 2
        return x * xp.sqrt(dt), t + dt

    step, traces = counted(advance)
    (x, array), t = pair(4, np.float32), 0.0
    for _ in range(3):
        x, t = step(x, t, 2.0)
    same(x, array * 8)
    assert (float(t), len(traces)) == (12, 1)
    assert advance(x, 0.0, 2.0)[0].dtype == np.float32


def test_new_shapes_types_and_static_values_trace_again():
    f, traces = counted(lambda x, flag=False, name=None: x * (3.0 if flag else 2.0))
    for _ in range(2):
        for shape, dtype in (
            (4, np.float32),
            (5, np.float32),
            (4, np.float64 if HAS_FLOAT64 else np.int32),
            (0, np.float32),
        ):
            x, array = pair(shape, dtype)
            same(f(x), array * 2.0)
            same(f(x, True), array * 3.0)
            same(f(x, flag=False, name="a"), array * 2.0)
    assert len(traces) == 12


@pytest.mark.parametrize("static", ["k", 1, ["k"]])
def test_static_numbers(static):
    f, traces = counted(lambda x, k: (x * k, repr(k)), static=static)
    x, array = pair(4, np.float32)
    for k in [1, 1.0, True, 0.0, -0.0] * 2:
        for y, seen in f(x, k), f(x, k=k):
            same(y, array * k)
            assert seen == repr(k)
    assert len(traces) == 10


def test_keywords_keep_their_meaning():
    f = xp.jit(lambda x, a=1.0, b=1.0: x * a - b)
    x, array = pair(4)
    for given in {"a": 2.0, "b": 3.0}, {"a": 4.0, "b": 5.0}, {"b": 4.0, "a": 5.0}, {"b": 7.0}:
        same(f(x, **given), array * given.get("a", 1) - given["b"])
    same(f(x, 7.0), array * 7 - 1)


def test_the_oldest_trace_is_dropped():
    f, traces = counted(lambda k: k, static="k")
    assert [f(k) for k in [*range(40), 39, 10]] == [*range(40), 39, 10]
    assert len(traces) == 40
    assert (f(0), len(traces)) == (0, 41)


def test_arguments_and_results_nest():
    Point = collections.namedtuple("Point", "x y")

    @xp.jit
    def f(state, *, rates):
        return {"point": Point(state["u"] * rates[0], [state["v"].y]), "none": None, "empty": ()}

    x, array = pair(4, np.float32)
    for rate in 2.0, 3.0:
        result = f({"u": x, "v": Point("label", array + rate)}, rates=[rate])
        assert (result["none"], result["empty"], type(result["point"].y)) == (None, (), list)
        same(result["point"].x, array * rate)
        same(result["point"].y[0], array + rate)
    assert xp.jit(lambda: None)() is None
    assert xp.jit(lambda: ())() == ()


def test_writes_happen_at_each_call():
    total = xp.zeros(4)

    @xp.jit
    def accumulate(x):
        x *= 2
        total[...] += x

    x, array = pair(4)
    earlier = x.copy()
    for _ in range(3):
        accumulate(x)
    same(x, array * 8)
    same(total, array * 14)
    same(earlier, array)


def test_generators_advance_at_each_call():
    def draw(rng):
        return rng.random(4)

    fast, traces = counted(draw)
    first, second = xp.random.default_rng(3), xp.random.default_rng(3)
    for _ in range(3):
        same(fast(first), np.asarray(draw(second)))
    same(draw(first), np.asarray(draw(second)))
    assert len(traces) == 1


def test_a_jit_function_within_another_is_inlined():
    double = xp.jit(lambda x: x * 2.0)
    x, array = pair(4)
    same(double(x), array * 2)
    outer = xp.jit(lambda x: double(double(x)))
    same(outer(x), array * 4)
    launches = xp.device_stats().launches
    outer(x)
    assert xp.device_stats().launches == launches + 1


def test_methods_have_traces_for_each_object_and_keep_none_alive():
    @dataclasses.dataclass
    class Model:
        u: xp.Tensor = dataclasses.field(compare=False)

        @xp.jit
        def grow(self, rate):
            self.u *= rate

    before = xp.device_stats().bytes_in_use
    first, second = Model(xp.asarray(np.ones(4, FLOAT))), Model(xp.asarray(np.ones(4, FLOAT)))
    for model in first, first, second:
        model.grow(2.0)
    assert (first.u.tolist(), second.u.tolist()) == ([4] * 4, [2] * 4)
    gone = weakref.ref(first)
    del first, second, model
    assert gone() is None
    assert xp.device_stats().bytes_in_use <= before


def test_replacing_an_attribute_is_refused_and_loses_nothing():
    class Model:
        def step(self, dt):
            self.u = self.u * dt
            self.t += dt

        @xp.jit
        def double(self):
            self.u *= 2.0
            return self

    model, (x, array) = Model(), pair(4)
    model.u, model.t = x, 0.0
    for step in xp.jit(model.step), functools.partial(xp.jit(Model.step), model):
        with pytest.raises(cd.StateError, match=r"Model\.u.*\.u\[\.\.\.\] = new"):
            step(0.5)
        assert model.u is x
        assert type(model.t) is float
    same(model.double().u, array * 2)


def test_a_result_within_a_new_object_is_refused():
    State = dataclasses.make_dataclass("State", ["u"])
    with pytest.raises(TypeError, match=r"State\.u"):
        xp.jit(lambda x: State(x * 2))(xp.ones(4))


def test_an_exception_in_the_trace_passes_through_and_changes_nothing():
    error = KeyboardInterrupt()

    @xp.jit
    def f(x):
        x += 1
        raise error

    x, array = pair(4)
    with pytest.raises(KeyboardInterrupt) as caught:
        f(x)
    assert caught.value is error
    same(x, array)


@pytest.mark.parametrize("use", [bool, math.sqrt, range, xp.zeros, lambda n: n > 1 or None])
def test_a_live_number_has_no_value_in_the_trace(use):
    with pytest.raises(cd.StateError, match="static="):
        xp.jit(lambda n: use(n))(3)


@pytest.mark.parametrize(
    "read", [np.asarray, xp.nonzero, lambda x: float(x[0]), lambda x: x[x > 0]]
)
def test_reading_in_the_trace_is_an_error(read):
    with pytest.raises(cd.StateError, match="captur"):
        xp.jit(lambda x: read(x))(xp.ones(4))


def test_a_traced_tensor_prints_its_shape():
    assert xp.jit(repr)(xp.ones(4)) == f"Tensor(<traced>, shape=(4,), dtype={FLOAT})"


def test_an_index_is_checked_at_each_call():
    pick = xp.jit(lambda x, i: x[i])
    x, array = pair(4)
    same(pick(x, -1), array[-1])
    with pytest.raises(IndexError):
        pick(x, 4)
    same(pick(x, 1), array[1])


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="did you mean 'steps'"):
        xp.jit(lambda steps: 0, static="step")
    with pytest.raises(TypeError, match="set is not hashable"):
        xp.jit(lambda x: x)({1})
    with pytest.raises(TypeError, match="Tensor is not hashable"):
        xp.jit(lambda x: x, static="x")(xp.ones(1))
    with pytest.raises(cd.StateError, match="outside"):
        xp.jit(lambda: xp.random.default_rng(1))()

"""A mistake gets a `cd.Error` that is also NumPy's exception, and that names the cause."""

import numpy as np
import pytest
from oracle import same
from precision import FLOAT

import cladist as cd
import cladist.array as xp

MISTAKES = {
    ValueError: [
        ("m + xp.ones(4)", r"\(2, 3\).*\(4,?\)"),
        ("m += xp.ones((5, 2, 3))", r"\(5, 2, 3\)"),
        ("m[0] = [1, 2]", r"\(2,?\)"),
        ("m @ m", r"\(2, 3\)"),
        ("m @= xp.ones((3, 1))", r"\(2, 3\).*\(2, 1\)"),
        ("xp.broadcast_shapes((2,), (3,))", r"\(2,\) and \(3,\)"),
        ("xp.broadcast_to(m[0], (2, 3))[0] = 1", "repeat"),
        ("m.reshape(4)", "4"),
        ("xp.reshape(m.T, -1, copy=False)", "copy|view"),
        ("xp.asarray([1], copy=False)", "copy=False"),
        ("xp.asarray(m, dtype=int, copy=False)", "copy=False"),
        ("np.asarray(m, copy=False)", "copy=False"),
        ("xp.asarray([[1], [2, 3]])", "inhomogeneous"),
        ("xp.zeros(-1)", "-1"),
        ("xp.zeros((1,) * 9)", "9"),
        ("xp.zeros(2**70)", "64-bit"),
        ("xp.zeros(1, device='no such thing')", "no such thing"),
        ("xp.arange(0, 5, 0)", "step"),
        ("m[::0]", "step"),
        ("bool(m)", "any"),
        ("m.item()", r"\(2, 3\)"),
        ("xp.max(m[:0])", "no elements|empty"),
        ("xp.sum(m, axis=(0, -2))", "twice"),
        ("xp.expand_dims(m, (0, 0))", "twice"),
        ("xp.permute_dims(m, (0,))", r"\(2, 3\)"),
        ("xp.moveaxis(m, (0, 1), 0)", "length"),
        ("xp.squeeze(m, 0)", "2"),
        ("xp.concat([])", "tensor"),
        ("xp.cumulative_sum(m)", "axis"),
        ("xp.roll(m, (1, 2, 3), axis=(0, 1))", "3 shifts for 2 axes"),
        ("xp.roll(m, 2**70, axis=0)", "64-bit"),
        ("xp.pad(m, 1, 'reflect')", "'periodic'.*'reflect'"),
        ("xp.pad(m, (1, 2, 3))", "pad_width"),
        ("xp.pad(m, -1)", "-1"),
        ("xp.convolve(m, xp.ones(4), 'valid')", r"\(4,\)"),
        ("xp.tensordot(m, m, axes=3)", "3 axes"),
        ("xp.searchsorted(k, 1, side='middle')", "middle"),
        ("xp.histogram(m, [2, 1])", "increase"),
        ("xp.meshgrid(k, indexing='yx')", "yx"),
        ("xp.isdtype(xp.int8, 'whole')", "whole"),
        ("xp.iinfo(xp.float32)", "integer"),
        ("m.__array_namespace__(api_version='1999.12')", "1999.12"),
        ("xp.random.default_rng(-1)", "negative"),
        ("xp.random.default_rng(1).normal(0, -1)", "scale"),
        ("xp.random.default_rng(1).normal(m, size=3)", r"\(2, 3\)"),
    ],
    IndexError: [
        ("m[2]", "2"),
        ("m[0, -4] = 1", "-4"),
        ("m[2**70]", str(2**70)),
        ("m[0, 0, 0]", "3"),
        ("m[[0, 5]]", "5"),
        ("m[k + 5] = 1", "range"),
        ("m[[True, False, True]]", "3"),
        ("m[1.0]", "index"),
        ("m['a']", "'a'"),
        ("m[m]", "floats"),
        ("xp.take(m, [6])", "6"),
    ],
    (IndexError, ValueError): [
        ("xp.sum(m, axis=2)", "axis 2"),
        ("xp.roll(m, 1, axis=-3)", "axis -3"),
        ("xp.roll(m, 1, axis=2**40)", str(2**40)),
        ("xp.unstack(m, axis=2)", "axis 2"),
    ],
    TypeError: [
        ("m & m", FLOAT.name),
        ("k += 0.5", "uint8"),
        ("m.sum(0, out=xp.zeros(3, dtype=int))", "int64"),
        ("xp.asarray(np.ones(2, np.float16))", "float16"),
        ("xp.asarray([1j])", "complex"),
        ("xp.asarray(np.ones(2, complex), dtype=float)", "complex"),
        ("m * 1j", "complex"),
        ("xp.asarray([None])", "None"),
        ("xp.asarray('text')", "U4"),
        ("xp.add(m, None)", "None"),
        ("xp.zeros(2, dtype='floaty')", "floaty"),
        ("xp.zeros(2.0)", "2.0"),
        ("xp.sum(m, axis=0.5)", "0.5"),
        ("m[0.5:]", "slice"),
        ("float(m)", r"\(2, 3\)"),
        ("m[0, 0].__index__()", FLOAT.name),
        ("len(m[0, 0])", "rank 0"),
        ("iter(m[0, 0])", "rank 0"),
        ("xp.Tensor([1])", "asarray"),
        ("xp.evaluate([m])", "list"),
        ("xp.scatter_add(np.ones(2), 0, 1)", "ndarray"),
        ("xp.random.default_rng(1).random(2, int)", "int64"),
    ],
    OverflowError: [
        ("k + 256", "256.*uint8"),
        ("k -= -1", "-1.*uint8"),
        ("k[0] = 256", "256"),
        ("k * 2**64", str(2**64)),
        ("m * 10**400", "too large"),
        ("xp.full(2, -1, dtype=xp.uint8)", "-1"),
        ("xp.asarray([2**64])", "64 bits"),
    ],
    MemoryError: [("xp.evaluate(xp.arange(2**45) + 1)", "memory")],
}


@pytest.mark.parametrize(
    ("kinds", "statement", "cause"),
    [pytest.param(kinds, *row, id=row[0]) for kinds, rows in MISTAKES.items() for row in rows],
)
def test_a_mistake(kinds, statement, cause):
    m, k = np.ones((2, 3), FLOAT), np.array([0, 1], np.uint8)
    names = {"m": xp.asarray(m), "k": xp.asarray(k)}
    with pytest.raises(cd.Error, match=cause) as caught:
        exec(statement, {"xp": xp, "np": np}, names)
    for kind in kinds if isinstance(kinds, tuple) else [kinds]:
        assert isinstance(caught.value, kind)
    same(names["m"], m)
    same(names["k"], k)


def test_a_name_from_numpy_points_to_the_standards():
    with pytest.raises(AttributeError, match="'concatenate': use concat"):
        _ = xp.concatenate
    assert not hasattr(xp, "linalg")

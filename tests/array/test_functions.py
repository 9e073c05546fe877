"""The functions and methods other than the elementwise ones, against NumPy and SciPy."""

import numpy as np
import pytest
from oracle import DTYPES, all_same, both, pair, same, sample
from precision import FLOAT, narrowed
from scipy import ndimage, signal

import cladist.array as xp

ARRAYS = {
    "s": sample(()),
    "e": sample((0, 3)),
    "v": sample(4, seed=1),
    "m": sample((3, 4), seed=2),
    "t": sample((2, 3, 4), seed=3),
    "i": np.array([2, -1, 0, 2]),
}


def test_views():
    both(
        *("xp.reshape(t, (4, -1))", "xp.reshape(t.T, (6, 4))", "xp.reshape(s, (1, 1))"),
        *("xp.reshape(e, (3, 0))", "xp.permute_dims(t, (-1, 0, 1))", "xp.permute_dims(s, ())"),
        *("xp.moveaxis(t, (0, 1), (-1, 0))", "xp.matrix_transpose(t)", "t.mT", "t.T", "s.T"),
        *("xp.expand_dims(m, axis=-1)", "xp.expand_dims(v, (2, 0))", "xp.squeeze(m[:1], 0)"),
        *("xp.squeeze(m[:1], ())", "xp.flip(m)", "xp.flip(m, axis=-1)", "xp.flip(m, axis=())"),
        *("xp.flip(s)", "xp.unstack(t, axis=0)", "xp.unstack(m, axis=-1)", "xp.unstack(e, axis=1)"),
        *("xp.broadcast_to(v, (3, 4))", "xp.broadcast_arrays(v, m, s)"),
        *("t.reshape(6, 4)", "t.reshape((6, 4), order='F')", "m.ravel()", "m.flatten('F')"),
        *("t.transpose()", "t.transpose(0, 2, 1)", "t.transpose((0, 2, 1))", "t.swapaxes(-1, 1)"),
        *("m[None].squeeze()", "np.reshape(m, (4, 3))", "np.transpose(m)", "np.squeeze(m[:1])"),
        **ARRAYS,
    )
    assert xp.unstack(xp.zeros((0, 3))) == xp.broadcast_arrays() == xp.broadcast_shapes() == ()


def test_joining():
    both(
        *("xp.concat([m, m[:1] + 1, e.reshape(0, 4)])", "xp.concat((m, m.astype('i1')), axis=-1)"),
        *("xp.concat([m, s, v], axis=None)", "xp.stack([v, i, v, v])", "xp.stack([s, s])"),
        *("xp.stack([v, i, v, v], axis=-1)", "xp.tile(v, (4, 1))", "xp.tile(m, (2,))"),
        *("xp.tile(m, (0, 1))", "xp.repeat(m, 2, axis=-1)", "xp.repeat(m, 0)", "xp.repeat(s, 2)"),
        "xp.repeat(m, xp.asarray([1, 0, 3]), axis=0)",
        **ARRAYS,
    )


def test_rolls_and_pads():
    both(
        *("xp.roll(m, 1, axis=0)", "xp.roll(m, -9, axis=-1)", "xp.roll(m, 5)", "xp.roll(s, 1)"),
        *("xp.roll(m, (1, 2), axis=(0, 1))", "xp.roll(m, 1, axis=(0, 1))", "xp.roll(e, 1, axis=0)"),
        *("xp.roll(m, (1, 2), axis=(1, 1))", "xp.roll(m, np.int8(1), axis=np.int64(1))"),
        *("xp.pad(m, 1)", "xp.pad(m, (2, 0), 'edge')", "xp.pad(m, [(1, 1), (0, 2)], mode='wrap')"),
        *("xp.pad(m, 1, constant_values=7)", "xp.pad(m, 1, constant_values=[(1, 2), (3, 4)])"),
        *("xp.pad(v, (9, 6), 'wrap')", "xp.pad(e, [(3, 0), (0, 1)])"),
        **ARRAYS,
    )


MODES = {"constant": "constant", "edge": "nearest", "periodic": "grid-wrap"}


def test_shifts_are_scipys():
    x, array = pair((3, 4))
    cases = [(xp.shift(x, 1, axis=-1), ndimage.shift(array, (0, 1), order=0))]
    for mode, theirs in MODES.items():
        for amounts in (1, -2), (-7, 0), 1:
            expected = ndimage.shift(array, amounts, order=0, mode=theirs, cval=9)
            cases.append((xp.shift(x, amounts, mode=mode, fill_value=9), expected, mode))
    all_same(cases)


@pytest.mark.parametrize("name", ["convolve", "correlate"])
def test_convolutions_are_scipys_and_numpys(name):
    (x, array), (w, weights) = pair((4, 5)), pair((3, 2), seed=1)
    f = getattr(xp, name)
    cases = [
        (f(x, w, mode, fill_value=2), getattr(ndimage, name)(array, weights, mode=theirs, cval=2))
        for mode, theirs in MODES.items()
    ]
    for mode in "full", "same", "valid":
        cases.append((f(x, w, mode), getattr(signal, name)(array, weights, mode, "direct"), mode))
        cases.append((f(x[0], w[0], mode), getattr(np, name)(array[0], weights[0], mode), mode))
    all_same(cases)


def test_reading_by_index():
    keys = "1", "-1, 2, 0", "..., ::-2", "None, 1:, ..., None", "5:", ":, -9:9, 3:0:-1", "()"
    keys += "np.int8(1)", "-(2**70) : 2**70", "[1, 0]", "[]", ":, i", "[0, 1], :, [[0], [3]]"
    keys += "0, :, i", "t > 2", ":, m > 2", "[True, False]", "True", "False", "np.array([1, 0])"
    both(*(f"t[{key}]" for key in keys), "s[()]", "s[..., None]", "v[i[0]]", "e[:, 1]", **ARRAYS)
    both(
        *("xp.take(m, i, axis=-1)", "xp.take(m, i)", "xp.take(v, [])", "xp.nonzero(m > 2)"),
        *("xp.take_along_axis(m, i[None], axis=0)", "e.nonzero()"),
        **ARRAYS,
    )


@pytest.mark.parametrize(
    "statement",
    [
        "m[1] = 7.5",
        "m[-1, 2] = s",
        "m[:, ::-2] = [1, 2]",
        "m[1:] = m[:-1]",
        "m[1:, 1:] += m[:-1, :-1]",
        "m.T[1][::2] = np.array([8, 9])",
        "m[m > 2] = 0",
        "m[m > 2] *= 2",
        "m[[0, 2, 0]] = t[0]",
        "m[...] = t[:1, 0]",
        "m[:, 1:] @= m[:, :3]",
        "m[1].fill(3); m[:0] = 1",
        "m[:, ::-1].sort()",
        "np.add.at(m, (i, 1), v)",
    ],
)
def test_writing_by_index(statement):
    ours = {name: xp.asarray(array) for name, array in ARRAYS.items()}
    numpys = {name: array.copy() for name, array in ARRAYS.items()}
    earlier = ours["m"].copy()
    for names in ours, numpys:
        exec(statement, {"np": np}, names)
    same(ours["m"], numpys["m"])
    same(earlier, ARRAYS["m"])


REDUCTIONS = "sum", "prod", "min", "max", "mean", "var", "std", "all", "any", "argmin", "argmax"


@pytest.mark.parametrize("name", [*REDUCTIONS, "count_nonzero"])
def test_reductions(name):
    texts = [f"xp.{name}(t, axis=-2, keepdims=True)", f"xp.{name}(s)", f"xp.{name}(e, axis=1)"]
    if name in REDUCTIONS:
        texts += [f"t.{name}(1)", f"np.{name}(t, axis=1)"]
    both(*texts, rounded=name in ("mean", "var", "std"), **ARRAYS)
    for dtype in DTYPES:
        x, array = pair((2, 3), dtype)
        for axis in (None, 0) if "arg" in name else (None, 0, (), (-1, 0)):
            found, expected = (getattr(m, name)(a, axis=axis) for m, a in ((xp, x), (np, array)))
            assert (found.shape, found.dtype) == (
                np.shape(expected),
                narrowed(np.asarray(expected).dtype),
            )


def test_the_options_of_reductions():
    both(
        *("xp.sum(t, axis=(0, -1))", "xp.sum(m, axis=())", "xp.sum(e, axis=0)", "xp.prod(e)"),
        *("xp.sum(b, dtype='u1')", "xp.sum(b)", "b.mean(dtype='f4')", "xp.var(v, correction=1)"),
        *("v.std(ddof=1)", "xp.max(n)", "xp.argmin(n)", "m.sum(0, out=v * 0)"),
        b=np.array([200, 100, 3, 1], np.uint8),
        n=np.array([1, np.nan, -1, np.nan], FLOAT),
        rounded=True,
        **ARRAYS,
    )


def test_running_totals_and_differences():
    both(
        *(
            "xp.cumulative_sum(v)",
            "xp.cumulative_sum(m, axis=0, include_initial=True)",
            "m.cumsum()",
        ),
        *("xp.cumulative_prod(m, axis=-1)", "xp.cumulative_sum(i, dtype=v.dtype)", "m.cumprod(1)"),
        *("xp.cumulative_sum(s)", "xp.cumulative_sum(e, axis=0, include_initial=True)"),
        *(
            "xp.diff(m, axis=0, n=2)",
            "xp.diff(m, prepend=0, append=m[:, :1], n=2)",
            "xp.diff(v > 0)",
        ),
        *("xp.diff(v, n=9)", "xp.diff(v, n=0, append=1)"),
        **ARRAYS,
    )


def test_rounding_and_clipping_methods():
    both(
        *("x.round()", "x.round(1)", "np.round(x, -1)", "k.round(-1)", "k.round(2)", "x.clip(0)"),
        *("np.clip(x, 0, 1)", "x.astype('i2')"),
        x=np.array([0.25, -17.35, 2.5], FLOAT),
        k=np.array([15, -26, 4], np.int16),
    )


def test_products():
    both(
        *("m @ v", "v @ v", "v @ t.mT", "t @ m.T", "xp.matmul(e.T, e)", "i @ i", "np.eye(3) @ m"),
        *("xp.tensordot(t, m)", "xp.tensordot(v, v, axes=0)", "xp.tensordot(m, t, axes=(0, 1))"),
        *("xp.tensordot(t, m.T, axes=([-1, 1], [0, 1]))", "xp.vecdot(t, v)", "m.dot(t.mT)"),
        *("xp.vecdot(m, t, axis=-2)", "m.dot(v)", "m.dot(2.0)"),
        **ARRAYS,
    )


def test_sorting_and_sets():
    both(
        *("xp.sort(m, axis=0)", "xp.sort(n)", "xp.argsort(m, stable=True)", "xp.sort(e)"),
        *("xp.searchsorted(xp.sort(v), m)", "xp.searchsorted(xp.sort(v), 4.0, side='right')"),
        *("xp.searchsorted(v, m, sorter=v.argsort())", "xp.isin(m, v)", "xp.isin(2, m)"),
        *("xp.isin(m, v, invert=True)", "xp.unique_all(m)", "xp.unique_counts(n)"),
        *("xp.unique_inverse(m)", "xp.sort(xp.unique_values(m))", "xp.unique_all(e)"),
        n=np.array([1, np.nan, -np.inf, 1, np.nan], FLOAT),
        **ARRAYS,
    )
    x, array = pair((3, 4))
    same(xp.sort(x, descending=True), -np.sort(-array))
    same(xp.argsort(x, descending=True), np.argsort(-array, stable=True))


def test_histograms():
    options = (
        "",
        "4, (0, 2)",
        "[-1, 0, 5]",
        "xp.sort(v)",
        "'auto'",
        "3, weights=m",
        "3, density=True",
    )
    both(*(f"xp.histogram(m, {text})" for text in options), rounded=True, **ARRAYS)
    both("xp.histogram(e, 2)", "xp.histogram(i, 3)", "xp.histogram(m * 0, 2)", **ARRAYS)


@pytest.mark.parametrize(
    "call", ["roll(x, 1, 0)", "sum(x, 1)", "flip(x, 1)", "stack([x, x], 1)", "zeros(2, 'f4')"]
)
def test_an_axis_or_a_dtype_may_come_by_position(call):
    array = np.arange(6, dtype=FLOAT).reshape(2, 3)
    result = eval(f"xp.{call}", {"xp": xp, "x": xp.asarray(array)})
    same(result, eval(f"np.{call}", {"np": np, "x": array}))

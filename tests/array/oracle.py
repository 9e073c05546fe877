"""Comparing tensors with NumPy's results, in few kernels."""

import collections

import numpy as np
from precision import FLOAT, narrowed

import cladist.array as xp

DTYPES = list(xp.__array_namespace_info__().dtypes().values())

# OpenCL allows its functions up to 16 units in the last place.
ULPS = 16


def sample(shape, dtype=FLOAT, seed=0):
    """Small whole numbers, so that sums and products are exact in any order."""
    values = np.random.default_rng(seed).integers(-4, 9, shape)
    return np.asarray(values > 1 if dtype == np.bool_ else values).astype(dtype)


def pair(shape, dtype=FLOAT, seed=0):
    array = sample(shape, dtype, seed)
    return xp.asarray(array), array


def same(tensor, expected, label="", rounded=False):
    """The shape, the type and the values agree."""
    assert isinstance(tensor, xp.Tensor), label
    found, expected = np.asarray(tensor), np.asarray(expected)
    if tensor.dtype == narrowed(expected.dtype):
        expected = expected.astype(tensor.dtype)
    assert (tensor.shape, tensor.dtype) == (expected.shape, expected.dtype), label
    if expected.dtype.kind == "f" and rounded:
        info = np.finfo(expected.dtype)
        slack = {"rtol": ULPS * info.eps, "atol": ULPS * info.smallest_subnormal}
        np.testing.assert_allclose(found, expected, **slack, err_msg=str(label))
    else:
        np.testing.assert_array_equal(found, expected, err_msg=str(label))


def all_same(cases, rounded=False):
    """Take (tensor, expected[, label]) for each case. Tensors of one shape share kernels."""
    cases = [(*case, number)[:3] for number, case in enumerate(cases)]
    assert cases
    by_shape = collections.defaultdict(list)
    for tensor, *_ in cases:
        by_shape[tensor.shape].append(tensor)
    for tensors in by_shape.values():
        xp.evaluate(*tensors)
    for case in cases:
        same(*case, rounded=rounded)


def both(*expressions, rounded=False, **arrays):
    """Evaluate each text with `xp` as this library and as NumPy, and compare."""
    ours = {"xp": xp, "np": np} | {name: xp.asarray(a) for name, a in arrays.items()}
    numpys = {"xp": np, "np": np} | arrays
    cases = []
    for text in expressions:
        found, expected = eval(text, ours), eval(text, numpys)
        if isinstance(found, tuple):
            cases += [(*results, text) for results in zip(found, expected, strict=True)]
        else:
            cases.append((found, expected, text))
    all_same(cases, rounded)

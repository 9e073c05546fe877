"""Making tensors, reading them back, and the protocols that other libraries use."""

import array as buffers
import copy
import inspect
import operator
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from oracle import DTYPES, all_same, both, pair, same, sample
from precision import FLOAT, narrowed

import cladist as cd
import cladist.array as xp


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("shape", [(0,), (2, 0, 3), (5,), (2, 3), (1, 2) * 4])
def test_a_round_trip(shape, dtype):
    x, array = pair(shape, dtype)
    same(x, array)
    for name in "ndim", "size", "itemsize", "nbytes", *["strides"] * bool(array.size):
        assert getattr(x, name) == getattr(array, name)
    assert x.tolist() == array.tolist()


def test_scalars_keep_every_bit():
    least = float(np.finfo(FLOAT).smallest_subnormal)
    values = [-0.0, np.nan, least, -(2**63), 2**64 - 1, True, np.float32(0.1), np.int8(-128)]
    tensors = [xp.asarray(value) for value in values]
    xp.evaluate(*tensors)
    for x, value in zip(tensors, values, strict=True):
        wanted = np.asarray(value, FLOAT if type(value) is float else None)
        assert (np.asarray(x).tobytes(), x.dtype) == (wanted.tobytes(), wanted.dtype)


def test_inputs_of_every_kind():
    array = sample((4, 6))
    for value in array.T, array[::-1, 1::2], np.broadcast_to(array[0], (2, 6)), range(3), []:
        same(xp.asarray(value), value)
    same(xp.asarray(array.astype(">f4")), array.astype(np.float32))
    same(xp.asarray(array, dtype=">i2"), array.astype(np.int16))
    same(xp.asarray(array.astype(np.float16), dtype=float), array.astype(float))
    same(xp.asarray(array.astype(object), dtype="float64"), array.astype(float))
    same(xp.asarray(buffers.array("h", [1, -2])), np.array([1, -2], np.int16))
    odd = np.array([0, 1, 2], np.uint8).view(bool)
    assert np.asarray(xp.asarray(odd)).view(np.uint8).tolist() == [0, 1, 1]


def test_tensors_in_lists_stay_on_the_device():
    x, array = pair(2)
    reads = xp.device_stats().reads
    nested = xp.asarray([x, [1, x[0]]])
    assert xp.device_stats().reads == reads
    same(nested, [array, [1, array[0]]])


def test_asarray_copies_only_when_it_must():
    x, array = pair(3)
    assert xp.asarray(x) is xp.asarray(x, dtype=FLOAT, device=x.device, copy=False) is x
    assert xp.astype(x, FLOAT, copy=False) is x
    copies = [xp.asarray(x, copy=True), xp.astype(x, FLOAT), copy.copy(x), copy.deepcopy([x])[0]]
    copies += [pickle.loads(pickle.dumps(x)), xp.asarray(array), x.flatten(), +x]
    expected = array.copy()
    x[...] = array[...] = 77
    all_same((y, expected) for y in copies)


def test_creation():
    both(
        *("xp.zeros(3)", "xp.ones((3,), dtype=bool)", "xp.full(3, 7)", "xp.full(3, True)"),
        *("xp.full(3, 2.5, dtype=int)", "xp.full([3], np.float32(2))", "xp.full(3, 2**64 - 1)"),
        *("xp.zeros_like(x)", "xp.ones_like(x, dtype='i1')", "xp.full_like(x, 2.5)"),
        *("xp.zeros(())", "xp.ones((0, 2))", "xp.full((3, 4), m[0])", "xp.arange(0)"),
        *("xp.arange(3)", "xp.arange(9, 0, -3)", "xp.arange(0.5, 2, 0.5)", "xp.arange(5, 1)"),
        *("xp.arange(3, dtype='f4')", "xp.arange(2**62, 2**62 + 3)", "xp.arange(np.int8(3), 6)"),
        *("xp.linspace(-1, 1, 3)", "xp.linspace(0, 3, num=3, endpoint=False, dtype='f4')"),
        *("xp.linspace(2, 5, 1)", "xp.linspace(2, 5, 0)", "xp.eye(0)", "xp.eye(3, 4, k=-1)"),
        *("xp.eye(3, 4, dtype=bool)", "xp.tril(m)", "xp.triu(m, k=2)", "xp.tril(m, k=-9)"),
        *("xp.meshgrid(m[0], x)", "xp.meshgrid(x, m[0], indexing='ij')", "xp.meshgrid(x)"),
        x=sample(3, np.int16),
        m=sample((3, 4)),
    )
    assert xp.meshgrid() == ()
    assert (xp.empty(3).shape, xp.empty_like(np.ones(2, "i1")).dtype) == ((3,), np.int8)
    assert [g.shape for g in xp.meshgrid([1, 2], [1, 2, 3], [1])] == [(3, 2, 1)] * 3


@pytest.mark.parametrize("source", [xp.bool, xp.int16, xp.uint64, xp.float32], ids=str)
def test_casts(source):
    array = np.array([0, 1, 2.75, 100]).astype(source)
    all_same((xp.astype(xp.asarray(array), dtype), array.astype(dtype)) for dtype in DTYPES)


def test_the_functions_on_types():
    for a in DTYPES:
        assert getattr(xp, a.name) == a
        for b in DTYPES:
            assert xp.result_type(a, xp.zeros(0, dtype=b)) == narrowed(np.result_type(a, b))
            assert xp.can_cast(a, b) == np.can_cast(a, b)
            assert xp.isdtype(a, b) == (a == b)
        for number in True, 1, 1.0, np.float32(1):
            assert xp.result_type(number, a) == narrowed(np.result_type(number, a))
        for kind in "bool", "integral", "numeric", ("real floating", "unsigned integer"):
            assert xp.isdtype(a, kind) == np.isdtype(a, kind)
    for name in "bits", "eps", "max", "min", "smallest_normal", "dtype":
        assert getattr(xp.finfo(xp.ones(1)), name) == getattr(np.finfo(FLOAT), name)
    assert type(xp.finfo(xp.float32).eps) is float
    assert xp.iinfo(xp.uint64).max == 2**64 - 1


def test_pythons_protocols():
    x = xp.asarray([[1, 2], [3, 0]])
    assert [row.tolist() for row in x] == [row.tolist() for row in reversed(x)][::-1] == x.tolist()
    assert (len(x), 3 in x, 7 in x) == (2, True, False)
    assert (int(x[1, 0]), float(x[1, 0]), complex(x[1, 0]), "abcd"[x[1, 0]]) == (3, 3, 3, "d")
    assert (bool(x[1, 1]), bool(x[:1, :1]), x.item(2), x.item((0, 1))) == (False, True, 3, 2)
    assert f"{xp.asarray(2.5):.2f} {x[0]}" == "2.50 [1 2]"
    assert operator.index(x[0, 1]) == 2


@pytest.mark.parametrize(
    "array",
    [
        np.array(1.5),
        np.array([True, False]),
        np.zeros((0, 3)),
        np.zeros(0, int),
        sample((2, 3), np.float32),
        sample((40, 50), np.int16),
        sample((2**11, 2, 2**11), np.int8),
    ],
    ids=lambda array: f"{array.shape}",
)
def test_printing_is_numpys(array):
    x = xp.asarray(array)
    assert repr(x).split() == repr(array).replace("array", "Tensor").split()
    assert str(x) == str(array)


def test_dlpack_goes_through_the_host():
    x, array = pair((2, 3), np.float32)
    np.testing.assert_array_equal(np.from_dlpack(x), array, strict=True)
    same(xp.from_dlpack(array.T), array.T)
    assert xp.from_dlpack(x) is x
    for refused in {"copy": False}, {"dl_device": (2, 0)}, {"stream": 1}:
        with pytest.raises(BufferError):
            x.__dlpack__(**refused)


def test_the_namespace_describes_itself():
    x = xp.zeros(1)
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2024.12") is cd.array is xp
    info = xp.__array_namespace_info__()
    assert x.device == info.default_device() == xp.zeros(1, device=x.device.index).device
    assert x.device in info.devices()
    assert info.default_dtypes()["real floating"] == x.dtype
    assert str(inspect.signature(xp.add)).count("/") == 1
    assert pickle.loads(pickle.dumps(xp.sin)) is xp.sin


def test_the_package_loads_tensors_only_on_use():
    program = (
        "import sys, cladist; assert 'cladist.array' not in sys.modules; cladist.array.zeros; "
        "assert 'libpocl' not in open('/proc/self/maps').read()"
    )
    assert (
        subprocess.run([sys.executable, *["-S"] * sys.flags.no_site, "-c", program]).returncode == 0
    )


def test_memory_is_freed_with_the_last_reference():
    before = xp.device_stats().bytes_in_use
    view = xp.asarray(np.zeros(10_000))[::2]
    assert xp.device_stats().bytes_in_use >= before + 80_000
    del view
    assert xp.device_stats().bytes_in_use <= before


def test_threads_share_tensors_and_jit_functions():
    shared, array = pair(64)
    step = xp.jit(lambda x, k: xp.roll(x, 1, axis=0) * k)
    results = {}

    def work(k):
        results[k] = [
            (
                np.asarray(xp.roll(shared, 1, axis=0) * (k + n / 4)),
                np.asarray(step(shared, k + n / 4)),
            )
            for n in range(100)
        ]

    threads = [threading.Thread(target=work, args=(k,)) for k in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    for k in range(4):
        expected = [[np.roll(array, 1) * (k + n / 4)] * 2 for n in range(100)]
        np.testing.assert_array_equal(results[k], expected)

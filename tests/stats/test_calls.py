"""The Python interface of the distributions on the host, against SciPy's."""

import copy
import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import scipy.stats
from families import ALL, example

import cladist as cd
from cladist._native import ffi, lib, text

gamma, norm, poisson = cd.stats.gamma, cd.stats.norm, cd.stats.poisson


def close(found, expected):
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12)


def test_the_objects_are_those_of_the_library():
    rows = {}
    while (row := lib.cld_distribution_at(len(rows))) != ffi.NULL:
        names = tuple(map(text, row.parameters[0 : row.parameter_count]))
        rows[text(row.name)] = row.is_discrete, names
    assert rows == {dist.name: (dist.is_discrete, dist.parameters) for dist in ALL}
    assert len(rows) == 42
    assert "stats" in dir(cd)


@pytest.mark.filterwarnings("ignore:::scipy")
@pytest.mark.parametrize("dist", ALL, ids=lambda dist: dist.name)
def test_every_method_means_what_it_does_in_scipy(dist):
    named = example(dist) | ({"loc": 2} if dist.is_discrete else {"loc": 2, "scale": 1.5})
    frozen, peer = dist(**named), getattr(scipy.stats, dist.name)(**named)
    q = np.array([0.11, 0.43, 0.87])
    x = peer.ppf(q)
    density = "pmf" if dist.is_discrete else "pdf"
    calls = [(name, [x]) for name in (density, f"log{density}", "cdf", "sf", "logcdf", "logsf")]
    calls += [("ppf", [q]), ("isf", [q]), ("interval", [0.83])]
    if dist.name != "vonmises":  # SciPy takes it to cover the whole line.
        calls += [(name, []) for name in ("mean", "var", "std", "median", "support", "stats")]
        close(frozen.stats("ks"), peer.stats("sk"))
    for name, arguments in calls:
        expected = getattr(peer, name)(*arguments)
        close(getattr(frozen, name)(*arguments), expected)
        close(getattr(dist, name)(*arguments, **named), expected)
        close(getattr(dist, name)(*arguments, *named.values()), expected)
    close((frozen.skewness(), frozen.kurtosis()), dist.stats(*named.values(), "sk"))


RANGE = np.linspace(0.5, 4, 1200)
LAYOUTS = {
    "strided": (RANGE[::3], RANGE[:400][::-1], 2.0),
    "long rows": (RANGE[:300], RANGE[:4, None], 2.0),
    "short rows": (RANGE[:3], np.linspace(1, 2, 50_000)[:, None], [1, 2, 3]),
    "one column": (RANGE.reshape(-1, 2)[:, :1], 2, RANGE[:1]),
    "transposed": (RANGE.reshape(30, 40).T, RANGE.reshape(40, 30), 1),
    "repeated": (np.broadcast_to(2.0, (5,)), np.ones((1, 1, 1)), 1),
    "big-endian": (RANGE.astype(">f8"), np.uint8(3), True),
    "unaligned": (np.frombuffer(b"?" + RANGE.tobytes(), offset=1), 2, 1),
    "empty": (np.empty((0, 3)), [1, 2, 3], 1),
    "rank 0": (np.array(2.0), np.array(3), 1),
}


@pytest.mark.parametrize(("x", "a", "scale"), LAYOUTS.values(), ids=LAYOUTS)
def test_arguments_broadcast_in_any_layout(x, a, scale):
    close(gamma.cdf(x, a, scale=scale), scipy.stats.gamma.cdf(x, a, scale=scale))


@pytest.mark.parametrize("shape", [(1000, 2000), (400_000, 5)])
def test_broadcasting_copies_no_whole_argument(shape):
    x, loc = np.zeros(shape[1]), np.zeros((shape[0], 1))
    tracemalloc.start()
    result = norm.logpdf(x, loc)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.3 * result.nbytes


def test_types_are_promoted_as_in_numpy():
    single = np.float32([0.5, 2])
    assert type(norm.cdf(1)) is type(norm.cdf(np.array(1.0))) is np.float64
    assert type(norm.cdf(np.float32(1))) is np.float32
    assert gamma.cdf(single, 2.5).dtype == gamma(np.float32(2)).cdf([np.int8(1)]).dtype == "f4"
    assert gamma.cdf(single, np.float64(2.5)).dtype == poisson.pmf([1], 2).dtype == "f8"
    assert np.array_equal(gamma.cdf(single, 2.5), gamma.cdf([0.5, 2], 2.5).astype("f4"))
    assert poisson.mean(10**30) == 1e30


def test_invalid_parameters_give_nan_until_they_are_frozen():
    assert np.isnan(gamma.cdf(1, [1, -1, np.nan])).tolist() == [False, True, True]
    assert np.isnan([*norm.support(scale=0), poisson.mean(-1), norm.ppf(2), norm.cdf(np.nan)]).all()
    for make, name in [
        (lambda: gamma(-1), "a"),
        (lambda: gamma(1, scale=0), "scale"),
        (lambda: norm(np.nan), "loc"),
        (lambda: cd.stats.binom(2.5, 0.5), "n"),
        (lambda: cd.stats.beta([1, 2], [[1], [-3]]), r"b\b.*-3.*index 1, 0"),
    ]:
        with pytest.raises(ValueError, match=rf"\b{name}\b") as caught:
            make()
        assert isinstance(caught.value, cd.Error)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: gamma.cdf(1), TypeError, r"gamma\(a, loc=0, scale=1\) needs a value for 'a'"),
        (lambda: gamma(1, 2, 3, 4), TypeError, "cannot take 4 parameters"),
        (lambda: gamma(1, a=2), TypeError, "two values for 'a'"),
        (lambda: gamma(1, scal=2), TypeError, "did you mean 'scale'"),
        (lambda: poisson.cdf(1, 2, scale=2), TypeError, "no parameter 'scale'"),
        (lambda: gamma.cdf("1", 2), ValueError, "x must be a number"),
        (lambda: gamma.cdf(1, 2j), ValueError, "a must be a number"),
        (lambda: gamma(None), ValueError, "a must be a number"),
        (lambda: gamma.cdf([1, 2], [1, 2, 3]), ValueError, r"x \(2,\), a \(3,\)"),
        (lambda: gamma([1, 2], [1, 2, 3]), ValueError, r"a \(2,\), loc \(3,\)"),
        (lambda: norm.cdf(10**400), OverflowError, "too large"),
        (lambda: norm.stats(moments="mx"), ValueError, "letters of 'mvsk'"),
        (lambda: norm.interval(95), ValueError, "confidence must be from 0 to 1"),
    ],
)
def test_a_bad_call_says_why(call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        call()
    assert isinstance(caught.value, cd.Error)


def test_a_frozen_distribution_keeps_its_own_parameters():
    shapes = np.array([1.0, 2.0])
    frozen = gamma(shapes, scale=3)
    shapes[0] = -1
    assert frozen.dist is gamma
    assert repr(frozen) == "gamma(a=array([1., 2.]), loc=0, scale=3)"
    for twin in frozen, pickle.loads(pickle.dumps(frozen)), copy.deepcopy(frozen):
        assert twin.dist is gamma
        assert twin.mean().tolist() == [3, 6]
    assert pickle.loads(pickle.dumps(gamma.mean))(2) == 2
    assert not hasattr(frozen, "pmf")
    assert not hasattr(poisson, "pdf")


def test_the_host_needs_no_device(tmp_path):
    program = """if True:
        import sys, pytest, cladist as cd
        frozen = cd.stats.poisson([3.0, 4.0])
        print(frozen.ppf(0.5), frozen.rvs((5, 2)).shape, cd.stats.norm.cdf(0))
        assert "cladist.array" not in sys.modules and "scipy" not in sys.modules
        pytest.raises(cd.DeviceError, cd.devices)
    """
    environment = {key: value for key, value in os.environ.items() if not key.startswith("OCL_")}
    environment["OCL_ICD_VENDORS"] = str(tmp_path)
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[3. 4.] (5, 2) 0.5\n", "")

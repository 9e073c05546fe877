"""Every row of the library's table of operations, on every type, against NumPy."""

import itertools
import operator

import numpy as np
import pytest
from oracle import DTYPES, all_same, both, pair, same, sample
from precision import FLOAT, HAS_FLOAT64, narrowed

import cladist as cd
import cladist.array as xp
from cladist._native import lib, text

TABLE = {
    text(lib.cld_op_name(op)): lib.cld_op_arity(op)
    for op in itertools.takewhile(lib.cld_op_arity, itertools.count())
}
# The rest are exact, and so are the signs of their zeros.
ROUNDED = {
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cos", "cosh", "exp", "expm1"),
    *("hypot", "log", "log10", "log1p", "log2", "logaddexp", "pow", "sin", "sinh", "tan", "tanh"),
}
# C leaves open which of two zeros these give.
EITHER_ZERO = {"maximum", "minimum", "clip"}


def special(dtype):
    """Sixteen values, among them those at which an operation is likeliest to go wrong."""
    if dtype.kind == "f":
        info = np.finfo(dtype)
        values = [0.0, -0.0, 0.5, -0.5, 1, -1, 1.5, -2.5, 3, 0.1, 40.25, info.tiny, -info.max]
        return np.array([*values, np.inf, -np.inf, np.nan], dtype)
    if dtype.kind == "b":
        return np.arange(16) % 3 == 0
    info = np.iinfo(dtype)
    ends = np.array([info.min, info.min + 1, info.max - 1, info.max], dtype)
    values = [0, 1, 2, 3, 7, -1, -2, -7, info.bits - 1, info.bits, info.bits + 1, 100]
    return np.concatenate([np.array(values).astype(dtype), ends])


def grid(*dtypes):
    """Every pair of special values; a third operand runs diagonally."""
    rows, columns = np.indices((16, 16))
    picks = rows, columns, (3 * rows + 5 * columns) % 16
    return [special(dtype)[pick].ravel() for dtype, pick in zip(dtypes, picks, strict=False)]


def by_numpy(name, *operands):
    """What NumPy gives, but for the differences that the manual states."""
    with np.errstate(all="ignore"):
        met = np.result_type(*operands)
        if name == "pow" and met.kind == "i":
            base, exponent = (np.asarray(x, met) for x in operands)
            inverse = np.where(np.abs(base) == 1, np.where(exponent % 2, base, 1), 0)
            return np.where(exponent < 0, inverse, base ** np.maximum(exponent, 0)).astype(met)
        if name == "reciprocal":
            return by_numpy("divide", 1, operands[0])
        if name == "round" and met.kind == "b":
            return operands[0]
        result = getattr(np, name)(*operands)
        has_floats = any(np.asarray(x).dtype.kind == "f" for x in (*operands, result))
        if not HAS_FLOAT64 and has_floats and np.float64 in (met, result.dtype):
            return getattr(np, name)(*(np.asarray(x, FLOAT) for x in operands))
        if met.kind != "f" and result.dtype.kind == "f" and name != "divide":
            dtype = narrowed(np.promote_types(met, np.float32))
            return getattr(np, name)(*(np.asarray(x, dtype) for x in operands))
        return result


def compare(name, *operands):
    """Return our result and NumPy's, or None if both refuse the types."""
    ours = [xp.asarray(x) if isinstance(x, np.ndarray) else x for x in operands]
    try:
        expected = by_numpy(name, *operands)
    except TypeError:
        with pytest.raises(TypeError) as refusal:
            getattr(xp, name)(*ours)
        assert isinstance(refusal.value, cd.Error)
        return None
    return getattr(xp, name)(*ours), expected


def test_the_namespace_has_the_whole_table():
    assert len(TABLE) > 60
    assert set(TABLE) <= set(xp.__all__)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_special_values(dtype):
    results = {name: compare(name, *grid(*[dtype] * arity)) for name, arity in TABLE.items()}
    results = {name: result for name, result in results.items() if result}
    if dtype.kind != "f" and dtype != np.int16:
        # Functions of floats only cast an integer first, and they are slow to compile.
        for name in ROUNDED - {"pow", "log"}:
            found, expected = results.pop(name)
            assert found.dtype == expected.dtype, name
    xp.evaluate(*(found for found, _ in results.values()))
    for name, (found, expected) in results.items():
        same(found, expected, name, rounded=name in ROUNDED)
        if expected.dtype.kind == "f" and name not in EITHER_ZERO:
            zeros = expected == 0
            assert (np.signbit(np.asarray(found)) == np.signbit(expected))[zeros].all(), name


@pytest.mark.parametrize("name", [name for name, arity in TABLE.items() if arity > 1])
def test_result_types_and_refusals(name):
    arrays = [np.ones(0, dtype) for dtype in DTYPES]
    first = [np.ones(0, bool)] if name == "where" else []
    for x, y in itertools.product(arrays, [*arrays, True, 2, 2.5]):
        orders = [(x, y, y)] if name == "clip" else [(*first, x, y), (*first, y, x)]
        for operands in orders:
            if result := compare(name, *operands):
                assert result[0].dtype == result[1].dtype, operands


def test_a_large_lane_leaves_its_neighbours_alone():
    array = np.array([1e-3, 2.0**23, 0.5, 1e30, -3, np.inf, 7e-5, 1], np.float32)
    results = {name: compare(name, array) for name in ("sin", "cos", "tan")}
    xp.evaluate(*(found for found, _ in results.values()))
    for name, (found, expected) in results.items():
        same(found, expected, name, rounded=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_remainders_are_exact_at_any_quotient(dtype):
    bits = np.random.default_rng(1).bytes(2 * 4000 * np.dtype(dtype).itemsize)
    same(*compare("remainder", *np.frombuffer(bits, dtype).reshape(2, -1)), "remainder")


def test_mixed_types_meet_without_loss():
    mixes = [("int64", "uint64"), ("uint64", "int8"), ("int8", "uint8"), ("int32", "float32")]
    all_same(
        (*compare(name, *grid(*map(np.dtype, mix))), (name, mix))
        for name in ("less", "equal", "subtract", "maximum")
        for mix in mixes
    )


BINARY = "add sub mul truediv floordiv mod pow and_ or_ xor lshift rshift"


def test_operators():
    array, other = np.array([1, 2, 3, 6]), np.array([3, 2, 1, 2])
    x, y = xp.asarray(array), xp.asarray(other)
    cases = [(f(x), f(array)) for f in (abs, operator.neg, operator.pos, operator.invert)]
    cases += zip(divmod(x, 4) + divmod(7, x), divmod(array, 4) + divmod(7, array), strict=True)
    for name in [*BINARY.split(), "eq", "ne", "lt", "le", "gt", "ge"]:
        f = getattr(operator, name)
        cases += [(f(x, y), f(array, other), name), (f(2, x), f(2, array), name)]
    all_same(cases)


def test_operators_in_place():
    cases = []
    for name in BINARY.split():
        f = getattr(operator, f"i{name.strip('_')}")
        array = np.array([1, 2, 3, 6], FLOAT if name == "truediv" else int)
        x = xp.asarray(array)
        view, before, old = x[...], x.copy(), array.copy()
        assert f(x, 2) is x
        cases += [(view, f(array, 2), name), (before, old, name)]
    all_same(cases)


def test_operands_of_every_kind_on_either_side():
    operands = "2", "2.5", "True", "np.float64(2)", "np.int8(2)", "np.arange(3)", "[1, 2, 3]"
    texts = [text for y in operands for text in (f"x - {y}", f"{y} - x")]
    both(*texts, "np.array(2.0) * x", "xp.maximum(2, x)", x=sample(3, np.float32))


def test_integers_of_any_size():
    both(
        *("u + (2**64 - 1)", "2**63 - u", "u == 2**64 - 1", "u > -1", "u < 2**64", "u / 2**70"),
        *("i + -(2**63)", "i < 2**63", "i != 2**70", "i > -(2**70)", "f * 2**70"),
        *("b < 300", "b == -1", "b / 512", "xp.clip(b, -5, 300)", "xp.clip(b, 5, 300)"),
        u=np.array([0, 5, 2**64 - 1], np.uint64),
        i=np.array([-(2**63), 5, 2**63 - 1]),
        f=np.array([0, 5, -1], np.float32),
        b=np.array([0, 44, 255], np.uint8),
    )


def test_kept_numbers_are_told_apart():
    x = xp.asarray([1, 1, 1])
    numbers = 0.0, -0.0, 0, 1.0, 1, True, 0.0, -0.0
    products = [x * number for number in numbers]
    assert [str(y.dtype) for y in products] == [
        narrowed(np.result_type(int, n)).name for n in numbers
    ]
    assert [bool(np.signbit(y.tolist()[0])) for y in products] == np.signbit(numbers).tolist()


def test_many_numbers_compile_once():
    x, array = pair(3)
    same(x * 0.5, array * 0.5)
    before = xp.device_stats().compilations
    for number in range(600):
        same(x * (number + 0.25), array * (number + 0.25))
    assert xp.device_stats().compilations == before


def test_shapes_broadcast():
    both(
        *("a + b", "xp.where(a > 0, b, s)", "xp.clip(a, b, None)", "xp.clip(a, None, b)"),
        *("s * s", "e + b", "xp.clip(a + b)", "xp.real(b)", "xp.imag(b)", "xp.conj(b)"),
        a=sample((2, 1)),
        b=sample(3, seed=1),
        s=sample(()),
        e=sample((0, 3)),
    )


def test_numpys_ufuncs_stay_on_the_device():
    x, array = pair(3)
    reads = xp.device_stats().reads
    out = xp.zeros(3)
    assert np.multiply(x, 2, out=out) is out
    results = [np.abs(x), np.arctan2(x, 1), np.power(x, 2), np.mod(array, x + 9), out]
    assert xp.device_stats().reads == reads
    expected = [abs(array), np.arctan2(array, 1), array**2, array % (array + 9), 2 * array]
    all_same(zip(results, expected, strict=True), rounded=True)


def test_other_ufuncs_run_on_the_host():
    x, array = pair(3)
    for f in np.cbrt, np.add.reduce, lambda x: np.add(x, 1, dtype=np.float32):
        assert type(f(x)) is type(f(array))
        np.testing.assert_array_equal(f(x), f(array))
    total = np.ones(3)
    total += x
    np.testing.assert_array_equal(total, array + 1)
    assert np.cbrt(x, out=x) is x
    np.multiply.at(x, [0, 0], 2)
    same(x, np.cbrt(array) * [4, 1, 1])


def test_other_classes_get_their_turn():
    class Other:
        def __radd__(self, _):
            return "theirs"

    x = xp.zeros(3)
    assert x + Other() == "theirs"
    assert operator.eq(x, None) is False
    x += Other()
    assert x == "theirs"

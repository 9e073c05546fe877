"""Each way of spreading the work agrees with CPython: by item, by work group and in lanes.

This file also runs under Oclgrind, which poses as a GPU and finds races and stray accesses.
"""

import math

import numpy as np
import pytest
from agreement import agree, batch, sample
from precision import FLOAT, HAS_FLOAT64, margin, needs_float64

import cladist as cd
from cladist import _devices

ON_GPU = _devices.open_device(None)[0].is_gpu
SPACE = {"x": cd.Real(-2, 2, 3), "n": cd.Int(-5, 5), "on": cd.Bool()}
T = np.linspace(0, 1, 300)
LABELS = np.arange(300) % 3


def shared(x, n):
    total, count, worst, least = 0.5, 2**55, -math.inf, 99
    sums, sizes = np.ones(3), [0] * 3
    for i in cd.prange(1, len(T)):
        gap = x[0] * T[i] - x[LABELS[i]]
        if gap < -1:
            continue
        total = total + gap**2 - 1
        count -= n * i
        worst = max(worst, gap)
        least = min(i + n, least)
        sums[LABELS[i]] += gap
        sizes[LABELS[i]] += 1
    tail = sum(T[i] * n for i in cd.prange(20))
    return total, count - 2**55, max(worst, -9), least, sums @ sizes, tail


def test_prange_accumulates_in_every_way():
    source = agree(shared, SPACE, count=3).source
    assert ("CLD_PARALLEL_FOR" in source) == ON_GPU


def test_a_fault_or_a_constraint_in_a_shared_loop():
    def reach(n):
        table = np.zeros(600)
        table[n] = 1
        total = 0
        for i in cd.prange(300):
            cd.require(i < 298)
            total += T[i + n] + table[i]
        return total

    compiled = cd.compile(reach, {"n": cd.Int(0, 1)})
    values, violations = compiled.evaluate({"n": [0]})
    assert (values[0], violations[0]) == (pytest.approx(T.sum() + 1), 1 + 2)
    with pytest.raises(IndexError) as caught:
        compiled({"n": [0, 1]})
    assert caught.value.candidate == {"n": 1}


def test_a_shared_sum_beyond_64_bits_is_a_fault():
    compiled = cd.compile(lambda n: sum(n << 55 for _ in cd.prange(255)), {"n": cd.Int(0, 2)})
    assert compiled({"n": [1]}) == [255 << 55]
    with pytest.raises(OverflowError):
        compiled({"n": [2]})


def test_a_long_reduction_is_shared_unasked():
    t = np.linspace(0, 1, 8192)
    source = agree(lambda x: np.max(x[0] * t) + np.mean(t * x[1]), SPACE, count=2).source
    assert ("CLD_PARALLEL_FOR" in source) == ON_GPU
    mostly_serial = cd.compile(lambda x: np.max(x[0] * t) + np.argmin(t * x[1]), SPACE)
    assert "CLD_PARALLEL_FOR" not in mostly_serial.source


GAINS = np.arange(256).reshape(16, 16) % 7 - 2
ORDER = {"order": cd.Permutation(16), "on": cd.Bool(size=16)}


def exact_sums(order, on):
    total, count = 2**31 - 9, int(order[0])
    for i in range(2, 16):
        if order[i] == 3:
            continue
        for j in range(i):
            total = GAINS[i, j] * order[j] + total - i
            count += 1 if on[j] else 0
    if on[0]:
        count -= np.sum(GAINS * GAINS[np.ix_(order, order)])
    cd.require(count <= 40)
    return total - 3 * count


def test_annealing_shares_sums_of_integers():
    assert ("CLD_PARALLEL_FOR" in agree(exact_sums, ORDER, count=3).source) == ON_GPU
    search = cd.Search(exact_sums, ORDER, seed=1, population=3)
    search.step(2)
    x, values, _ = search.population
    wanted, _ = cd.compile(exact_sums, ORDER).evaluate(x)
    assert values.tolist() == wanted.tolist()


def of_reals(order):
    return sum(order[i % 16] / 3 for i in range(500))


def read_on_the_way(order):
    total = area = 0
    for i in range(500):
        total += order[i % 16]
        area += total
    return area


def reflected(order):
    total = 0
    for i in range(500):
        total = order[i % 16] - total
    return total


def left_early(order):
    total = 0
    for i in range(500):
        if i > 9 * order[0]:
            break
        total += order[i % 16]
    return total


def with_its_last_term(order):
    total = term = 0
    for i in range(500):
        term = order[i % 16]
        total += term
    return total + term


@pytest.mark.parametrize(
    "function", [of_reals, read_on_the_way, reflected, left_early, with_its_last_term]
)
def test_a_loop_whose_order_matters_is_not_shared(function):
    space = {"order": ORDER["order"]}
    assert "CLD_PARALLEL_FOR" not in agree(function, space, count=2).source


@pytest.mark.parametrize("scale", [3.0, pytest.param(1e15, marks=needs_float64)])
def test_a_loop_of_sines_starts_again_after_a_huge_argument(scale):
    def waves(x, scales):
        total, last, kept = x[2], 0.0, np.zeros(19)
        for i in range(19):
            last = math.sin(x[0] * scales[i]) + last / 2
            total *= 1.5 + math.cos(x[1] * i)
            kept[i] = last
        return total, last, kept[::2].sum()

    scales = np.where(np.arange(19) == 11, scale, T[:19])
    assert ("cld_quick_sin" in agree(waves, SPACE, {"scales": scales}, count=3).source) == ON_GPU


@needs_float64
def test_a_loop_that_a_wrong_sine_could_lead_astray_is_not_tried():
    def astray(x):
        sums, total = np.ones(20), 0.0
        for i in range(20):
            sums[i] += math.cos(x[0] * i * 1e15)
        for i in range(20):
            total += sums[int(3 * abs(math.sin(x[1] * i * 1e15)))]
        return total

    assert "cld_quick" not in agree(astray, SPACE, count=3).source


def in_lanes(x, n, on):
    total, best = 0, -9
    seen = np.zeros(3)
    for i, v in enumerate(x):
        if v > 0 and on:
            total += math.sqrt(v) * n
            seen[i] = v
            if n > 0:
                cd.require(v <= 1)
            else:
                total -= T[i]
        elif n == i or not on:
            best = max(best, n - i)
    return total + (seen * x).sum() + abs(best) + (x[0] if i > 1 else 2) + (n < 2)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-12), ("float32", 1e-5)])
def test_branches_and_constraints_in_lanes(dtype, tolerance):
    compiled = agree(in_lanes, SPACE, dtype=dtype, tolerance=tolerance)
    assert ("cld_vreal objective" in compiled.source) != ON_GPU
    candidates = sample(SPACE)
    wanted = [np.maximum(c["x"] - 1, 0).sum() * (c["on"] and c["n"] > 0) for c in candidates]
    np.testing.assert_allclose(compiled.evaluate(batch(candidates))[1], wanted, atol=tolerance)


def leaves_early(x, n, on):
    if on and x[0] > 1:
        return 99.0, n
    cd.require(x[1] <= 1)
    total = cd.stats.norm.logpdf(T, x[0]).mean() / 100
    for i in range(10**9):
        total += abs(x[2]) + 0.1
        if total > 3:
            if n > 2:
                return total, i
            return -total, -i
    return 0.0, 0


def counts_and_likelihoods(x, n):
    path = np.zeros(600)  # more than a GPU keeps in private memory
    for i in range(1, len(path)):
        path[i] = 0.9 * path[i - 1] + x[0]
    wrong = np.sum((x[0] * T > x[1]) != (LABELS == 1))
    fit = cd.stats.norm.logpdf(T, x[0] * T, 3 + x[1]).sum() + cd.stats.norm.logpdf(T, *x[1:]).sum()
    chance = cd.stats.logistic.cdf(T[:9], x[0]).sum() + (x[1] % 0.3) % (x[2] % 0.7 + 0.1)
    return path.sum(), wrong, np.nan_to_num(fit), chance, (n + 5) // 3 + (n + 5) % 4 + (n & 6)


def test_candidates_in_lanes_return_at_different_places():
    compiled = agree(leaves_early, SPACE)
    assert ("cld_vreal objective" in compiled.source) != ON_GPU
    candidates = sample(SPACE)
    wanted = [max(c["x"][1] - 1, 0) * (not (c["on"] and c["x"][0] > 1)) for c in candidates]
    np.testing.assert_allclose(compiled.evaluate(batch(candidates))[1], wanted, atol=margin(1e-12))


@pytest.mark.skipif(ON_GPU, reason="a GPU has no lanes")
def test_long_arrays_counts_and_distributions_stay_in_lanes():
    assert "cld_vreal objective" in agree(counts_and_likelihoods, SPACE).source


FUNCTIONS = """sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh exp exp2
    expm1 log log2 log10 log1p sqrt cbrt floor ceil rint trunc""".split()  # noqa: SIM905


def test_neighbours_in_lanes_do_not_disturb_elementary_functions():
    functions = [getattr(np, name) for name in FUNCTIONS]
    functions += [
        lambda v: v**1.3,
        lambda v: 1.3**v,
        lambda v: np.arctan2(v, -2),
        lambda v: np.hypot(v, 3),
    ]

    def apply(v, case):
        result = 0.0
        for at, function in enumerate(functions):
            result = np.where(case == at, function(v), result)
        return result

    tiny, vast = (1e-300, 1e200) if HAS_FLOAT64 else (2.0**-80, 2.0**120)
    sizes = np.array([0.0, tiny, 1e-9, 0.3, 0.99, 1.0, 2.5, 50.5, 800.0, 1e9, vast], FLOAT)
    values = np.random.default_rng(1).permutation([*sizes, *np.negative(sizes)])
    compiled = cd.compile(apply, {"v": cd.Real(-vast, vast), "case": cd.Int(0, 99)})
    assert ("cld_vreal objective" in compiled.source) != ON_GPU
    for case, function in enumerate(functions):
        with np.errstate(all="ignore"):
            wanted = function(values)
        got = compiled({"v": values, "case": np.full(len(values), case)})
        np.testing.assert_allclose(
            got, wanted, margin(1e-14), margin(0, 1e-37), err_msg=str(function)
        )


def test_working_arrays_stay_within_their_memory():
    def sorts(x, n):
        kept = [v * t for v in x for t in T[:9] if v * t > n / 9]
        kept.append(n)
        return sorted(kept)[-1] + np.sort(np.outer(x, T).ravel()[::150])[n]

    agree(sorts, SPACE, count=5)


@pytest.mark.skipif(HAS_FLOAT64, reason="a device with doubles divides float32 for speed")
def test_quotients_are_exact_where_float32_is_all():
    whole = np.arange(1.0, 200)
    compiled = cd.compile(lambda a, b: a / b, dict.fromkeys("ab", cd.Real(1, 999)))
    assert set(compiled({"a": 3 * whole, "b": whole})) == {3}


def test_a_large_angle_leaves_the_other_lanes_alone():
    def waves(x):
        return np.sin(x) + 2 * np.tan(x) + np.cos(x) / 1000

    angles = np.tile(np.float32([1e-3, 2.0**24, 0.5, 7e-5]), 8).astype(float)
    compiled = cd.compile(waves, {"x": cd.Real(0, 2**24)}, dtype="float32")
    np.testing.assert_allclose(compiled({"x": angles}), waves(angles), rtol=1e-5)

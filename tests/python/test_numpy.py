"""Whole-array NumPy on the device agrees with NumPy."""

import re
import runpy

import numpy as np
import pytest
from agreement import agree, agree_all, in_eights
from precision import margin

import cladist as cd

RNG = np.random.default_rng(2)
A = RNG.normal(size=(4, 6))
FORTRAN = np.asfortranarray(RNG.normal(size=(6, 3, 2)))
STRIDED = RNG.normal(size=(12, 12))[::-2, 1::2]
BIG_ENDIAN = np.arange(6, dtype=">i2")
SINGLE = np.array([0.5, 1.25, -2, 8, 0.125, 3], np.float32)
INDICES = np.array([5, -1, 0, 2])
KNOTS = np.array([-1.5, -0.2, 0.4, 1.7])

VECTOR = [
    lambda x: x * 2 - x**2 / (3 + abs(x)),
    lambda x: (-x) // 0.3 + x % -0.7,
    lambda x: np.sin(x) * np.exp(-x) + np.arctan2(x, 0.5) + np.hypot(x, 2),
    lambda x: np.sqrt(x),
    lambda x: np.log(x[0] * 0) + np.zeros(2),
    lambda x: np.floor(x) + np.ceil(2 * x) + np.rint(3 * x) + np.trunc(5 * x) + np.sign(x),
    lambda x: np.round(x, 2) + x.round() + np.square(x) + np.reciprocal(x),
    lambda x: np.maximum(x, 0) + np.minimum(x[::-1], 0.3) + np.fmax(np.sqrt(x), -1),
    lambda x: x[1:] - x[:-1],
    lambda x: x[::2] * x[-1:0:-2],
    lambda x: x[-100:100][4:1],
    lambda x: x[INDICES] + x[[0, 1, -2, 3]],
    lambda x: x[:, None] * x[None, 1:4],
    lambda x: x.reshape(2, -1).T,
    lambda x: x.reshape(3, 2)[[2, 0], 1] + x.reshape(3, 2)[1, ...],
    lambda x: x.reshape(1, 2, 3)[0, :, [2, 0]],
    lambda x: x.reshape(2, 3)[:, [[0, 1], [2, 2]]],
    lambda x: x[x > 0],
    lambda x: (x[x > 0] ** 2).sum() + x[(x > -1) & ~(x > 1)].size,
    lambda x: x.reshape(3, 2)[x[:3] > 0],
    lambda x: x.reshape(3, 2)[x.reshape(3, 2) < 0],
    lambda x: np.where(x > 0, x, -2 * x) + np.where(x[0] > 0, 1, 2.5),
    lambda x: np.where(x > 0)[0],
    lambda x: np.nonzero(x.reshape(2, 3) > 0)[1],
    lambda x: [x.sum(), x.mean(), x.prod(), x.min(), x.max(), x.std(), x.var(ddof=1), np.ptp(x)],
    lambda x: [x.argmin(), np.argmax(x), np.argmax(np.sqrt(x)), np.argmin(x > 0)],
    lambda x: np.max(np.sqrt(x)),
    lambda x: (A * x).sum(axis=1) + (A * x).mean(1) + np.prod(A + x, axis=-1),
    lambda x: (A * x).min(axis=0) + np.max(A * x, 0) + np.std(A * x, axis=0),
    lambda x: (A * x).argmin(axis=0) + (A * x).argmax(0),
    lambda x: (FORTRAN * x[:, None, None]).sum(axis=(0, 2), keepdims=True),
    lambda x: [(x > 0).sum(), (x > 0).mean(), np.any(x > 1.5), (x > -1.5).all()],
    lambda x: A @ x + np.dot(A, x) + A.dot(x),
    lambda x: x @ STRIDED @ x + x.dot(x) + np.inner(x, SINGLE) + x @ BIG_ENDIAN,
    lambda x: x.reshape(2, 3) @ x.reshape(3, 2),
    lambda x: FORTRAN @ x.reshape(2, 3),
    lambda x: np.outer(x[:2], x) + np.subtract.outer(x[4:], x),
    lambda x: np.cross(x[:3], x[3:]) + np.trace(np.diag(x)),
    lambda x: np.clip(x, -0.5, 1) + x.clip(min=0) + np.clip(x, None, x[0]),
    lambda x: np.cumsum(x) + x.cumprod() + np.maximum.accumulate(x),
    lambda x: np.cumsum(A * x, axis=0) + np.cumsum(x < A, axis=1),
    lambda x: np.cumsum(x.reshape(2, 3)),
    lambda x: np.diff(x, 2),
    lambda x: np.diff(A * x, axis=0),
    lambda x: np.diff(x, prepend=0, append=[1, 2]),
    lambda x: np.roll(x, 1) + 2 * np.roll(x, -8) + 3 * np.roll(x, int(x[0] * 9)),
    lambda x: np.roll(A * x, 2, axis=1) + np.roll(A * x, 5) + np.roll(A * x, (1, 2), (0, 1)),
    lambda x: np.flip(A * x) + np.flip(A * x, 1),
    lambda x: np.sort(x) + np.argsort(x) + np.argsort(-x),
    lambda x: np.sort(A * x, axis=0) + np.argsort(A * x, axis=1),
    lambda x: np.sort(A * x, axis=None),
    lambda x: np.argsort(np.round(A * x).ravel(), kind="stable"),
    lambda x: np.argsort(np.sqrt(x), kind="stable"),
    lambda x: [np.median(x), np.median(x[1:]), np.percentile(x, 30), np.quantile(x, 1)],
    lambda x: np.unique(np.round(x)),
    lambda x: np.searchsorted(KNOTS, x) + np.interp(x, KNOTS, x[:4]),
    lambda x: [np.linalg.norm(x), np.linalg.norm(x, 1), np.linalg.norm(x, np.inf)],
    lambda x: np.linalg.norm(A - x, axis=1) + np.linalg.norm(A * x) + np.linalg.norm(x, ord=3),
    lambda x: np.concatenate(([0], x[x > 0], np.arange(2))),
    lambda x: np.vstack([x, A]) + np.append(x[1:], 1),
    lambda x: np.stack([x, 2 * x], axis=1) + np.column_stack((x, BIG_ENDIAN)),
    lambda x: np.hstack([x[0], x]) + np.tile(x[0], 7),
    lambda x: np.repeat(x, 2) * np.tile(x, 2),
    lambda x: np.array([[x[0], 1], [2, x[1] ** 2]]) @ [x[2], x[3]],
    lambda x: (x * 3).astype(int) // 2 + (x > 0).astype(float),
    lambda x: ((x > 0) + (x > 1)) * 1 + (x > 0) * (x < 1),
    lambda x: np.polyval(x, KNOTS) + np.polyval([1, 2, 3], x[0]),
    lambda x: np.convolve(x, x[:3], "same") + np.convolve(x, [1, 2])[1:],
    lambda x: np.linspace(x[0], x[1], 5) + np.arange(5) * np.linspace(0, 1, 5),
    lambda x: np.triu(np.outer(x, x), 1) - np.tril(STRIDED * x),
    lambda x: np.average(x, weights=BIG_ENDIAN) + np.add.reduce(x) + np.nansum(np.sqrt(x)),
    lambda x: np.logical_and(x > 0, x < 1) + 2 * np.isclose(x, x.round(1), atol=0.02),
    lambda x: np.nan_to_num(np.sqrt(x), nan=3) + np.logaddexp(x, 1) + np.heaviside(x, 0.5),
    lambda x: np.full_like(x, x[0]) + np.ones_like(x) + np.zeros((2, 1)) + np.take(x, [1]),
    lambda x: x[: int(abs(x[0]) * 3)],
    lambda x: x[int(x[0] * 4) : int(x[1] * 4)].sum() + x[int(x[2] * 4) :: -1].sum(),
    lambda x: [x[2 * i : 2 * (i + 1)] @ KNOTS[:2] for i in range(3)],
    lambda x: np.linalg.inv(STRIDED) @ x,
    lambda x: np.linalg.solve(STRIDED + np.diag(x), x) + np.linalg.det(STRIDED * x),
    lambda x: np.linalg.inv(np.array([[0, x[0]], [3, x[1]]])),
    lambda x: np.einsum("i,ij,j", x, STRIDED, x) + np.einsum("ij,kj->ki", A * x, STRIDED),
    lambda x: np.split(x, 2)[1] + np.split(x, [1, 4])[1] + np.einsum("ii->i", np.diag(x[3:])),
    lambda x: np.pad(x.reshape(2, 3), (1, 2), constant_values=x[0]),
    lambda x: np.gradient(x, 0.5) + np.insert(np.delete(x, x.argmin()), -2, 7),
    lambda x: np.quantile(x, [0.5, 0.9]) + np.percentile(x, (10, 100)),
    lambda x: np.quantile(A * x, [0.25, 1], axis=1),
    lambda x: np.histogram(x, KNOTS)[0] + np.histogram(x, 3, (-1, 1), weights=SINGLE)[0],
    lambda x: np.concatenate(np.histogram(A * x, 4, density=True)),
    lambda x: np.digitize(x, KNOTS) + np.digitize(np.round(x), [-1, 0, 1], right=True),
    lambda x: np.corrcoef(x, SINGLE) + np.cov(x.reshape(2, 3)) + np.cov(x, ddof=0),
    lambda x: np.nanmean(np.sqrt(np.append(x, 1))),
    lambda x: x + np.zeros(6, SINGLE.dtype) + np.ones(6, np.dtype(int)),
]

ORDER = [
    lambda p, k: STRIDED[p, np.roll(p, -1)].sum(),
    lambda p, k: STRIDED[p][:, p] * STRIDED[np.ix_(p, p)],
    lambda p, k: STRIDED[p[:-1], p[1:]] + STRIDED[p[0]][p[1]],
    lambda p, k: np.bincount(k + 2, minlength=5) + np.bincount(k + 2, SINGLE, 5),
    lambda p, k: k // 2 + k % 3 + (k << 2) + (k & p) + k**2 + p / 4,
    lambda p, k: [A.T[k == group].sum(axis=0) for group in range(-2, 3)],
    lambda p, k: np.isin(p, k) + np.count_nonzero(k) + np.array_equal(p, np.sort(p)),
    lambda p, k: np.sum(k) + k.prod() + k.mean() + np.cumsum(k) + k.max() + np.argsort(p),
]


@pytest.mark.parametrize("cases", in_eights(VECTOR))
def test_functions_of_a_vector(cases):
    agree_all(cases, {"x": cd.Real(-2, 2, 6)})


def test_functions_of_integers():
    agree_all(ORDER, {"p": cd.Permutation(6), "k": cd.Int(-2, 2, 6)})


def normalised(x):
    x /= x.sum()
    return x


def overlapping(x):
    x[1:] = x[:-1]
    x[:-1] += x[1:]
    x[::-1] = x
    return x


def computed_before_a_write(x):
    double = 2 * x
    view = x[2:]
    kept = x[x < 1]
    x[3] = 100
    view[0] = 7
    return double + x + kept.sum()


def masked_and_indexed_writes(x):
    y = np.zeros(6, int)
    y[[1, 1, 4]] += 2
    y[0] = x[0] * 3
    np.add.at(y, [5, 5], 1)
    x[x < 0] = 0
    x[x > 1] *= x[0]
    return x + y


def stepped(x):
    u = x
    for _ in range(5):
        u = u + 0.1 * (np.roll(u, 1) - 2 * u + np.roll(u, -1))
    return u + x


def double_buffered(x):
    now, then = x.copy(), np.empty(6)
    for _ in range(3):
        for i in range(6):
            then[i] = now[i - 1] - now[i] / 2
        now, then = then, now
    return now - 3 * then


def copy_of_data(x):
    grid = A.copy()
    grid[1] = x
    grid[:, 0] *= x[1]
    grid[[0, 1]] = grid[[1, 0]]
    grid.sort(axis=1)
    return grid


def chosen_by_a_branch(x):
    y = x * 2 if x[0] > 0 else np.arange(3)
    y[0] = 5
    return y


def swapped_by_a_branch(x):
    a, b = x * 2, x + 1
    for v in x:
        if v > 0:
            a, b = b, a
        a[0] += v
    if x[0] > 0:
        for _ in range(2):
            b[0] -= 1
            b = x + b
    return a - 2 * b


def rotated_with_a_jump(x):
    a, b = x * 2, x + 1
    for i in range(6):
        if x[i] > 0.5:
            b[i] = 3
            continue
        if x[i] < 0:
            a, b = a + 1, a
    return a - 2 * b


def part_of_what_the_host_made(x):
    whole = KNOTS * 2
    left, _ = np.split(whole, 2)
    left[0] = x[0]
    return whole


def test_writes_have_numpys_meaning():
    cases = [
        normalised,
        overlapping,
        computed_before_a_write,
        masked_and_indexed_writes,
        stepped,
        double_buffered,
        copy_of_data,
        chosen_by_a_branch,
        swapped_by_a_branch,
        rotated_with_a_jump,
        part_of_what_the_host_made,
    ]
    for case in cases:
        agree(lambda x, case=case: np.sum(np.cumsum(case(x))), {"x": cd.Real(-2, 2, 6)})


def test_arrays_too_large_for_private_memory():
    def smooth(x):
        grid = np.outer(x, np.linspace(0, 1, 500))
        grid[:, 1:] += grid[:, :-1]
        return np.sort(grid.ravel())[::7].sum()

    assert "CLD_SCRATCH" in agree(smooth, {"x": cd.Real(-2, 2, 3)}).source


def test_no_temporaries_where_none_is_needed():
    def chain(x):
        residual = np.tanh(A @ x) - KNOTS
        tail = (x[x > 0] ** 2).sum()
        return tail + np.sum(residual * residual) + np.abs(np.diff(x)).max() + (x[::2] @ x[1::2])

    source = agree(chain, {"x": cd.Real(-2, 2, 6)}).source
    assert not re.search(r"^ +\w+ \w+\[\d+\];", source, re.MULTILINE), source


def test_a_long_chain_of_arrays_gives_code_in_proportion(tmp_path):
    steps = ["x = np.tanh(STRIDED @ x) + x", "x = np.concatenate([x[1:], x[:1]]) - x / 2"] * 15
    file = tmp_path / "chain.py"
    file.write_text("def chain(x):\n    " + "\n    ".join([*steps, "return x.sum()"]))
    chain = runpy.run_path(str(file), globals())["chain"]
    source = agree(chain, {"x": cd.Real(-2, 2, 6)}, tolerance=margin(1e-8, 2e-3)).source
    assert len(source.splitlines()) < 20 * len(steps)

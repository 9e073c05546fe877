"""Random programs over lazy tensors agree with NumPy.

A program grows a pool of values, each held both as a tensor and as an array. Only its end reads
them, so the planner meets whole graphs. CLADIST_EXAMPLES sets the number of programs.
"""

import os

import numpy as np
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st
from oracle import all_same, sample
from precision import FLOAT

import cladist.array as xp

EXAMPLES = int(os.environ.get("CLADIST_EXAMPLES", 20))
MAX_SIZE = 400
STEPS = []


def step(function):
    """A step takes a way to draw, and a value's name and array. It returns a line of Python."""
    STEPS.append(function)
    return function


def some(draw, *choices):
    return draw(st.sampled_from(choices))


def slices(draw, shape):
    parts = []
    for n in shape:
        start = some(draw, "", "", 1, -2, n - 1)
        stop = some(draw, "", "", "", -1, n + 1)
        cut = f"{start}:{stop}:{some(draw, 1, 1, -1, 2, -2)}"
        parts.append(some(draw, cut, cut, ":", ":", *([0, -1] if n else [])))
    return ", ".join([*map(str, parts), "..."])


def partner(draw, pool, fits):
    return some(draw, *(name for name, array in pool.items() if fits(array.shape)), "3")


def broadcast(*shapes):
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        return None


@step
def combine(draw, x, array, pool):
    y = partner(draw, pool, lambda shape: broadcast(shape, array.shape) is not None)
    forms = (
        "{} + {}",
        "{} - 2 * {}",
        "{} * {} % 11",
        "xp.maximum({}, {})",
        "xp.where({0} > 1, {0}, {1})",
    )
    return some(draw, *forms).format(x, y)


@step
def combine_with_transpose(draw, x, array, pool):
    square = f"{x}[{', '.join([f':{min(array.shape, default=0)}'] * array.ndim + ['...'])}]"
    return f"{square} - 2 * {square}.T"


@step
def permute(draw, x, array, pool):
    return f"xp.permute_dims({x}, {tuple(draw(st.permutations(range(array.ndim))))})"


@step
def cut(draw, x, array, pool):
    return f"{x}[{some(draw, '', '', 'None, ')}{slices(draw, array.shape)}]"


@step
def reshape(draw, x, array, pool):
    n = array.size
    shapes = [(n,), (1, n), *((k, n // k) for k in (2, 3, 4) if n % k == 0)]
    shapes += [(2, n // 6, 3)] if n % 6 == 0 else []
    # Whether a reshape is a view depends on layouts, so none is left for a write to tell.
    forms = "xp.reshape({}, {}) + 1", "xp.reshape({} + 1, {})", "xp.reshape({}, {}, copy=True)"
    return some(draw, *forms).format(x, some(draw, *shapes))


@step
def stretch(draw, x, array, pool):
    return f"xp.broadcast_to({x}, {(2, *(3 if n == 1 else n for n in array.shape))}) + 0"


@step
def roll(draw, x, array, pool):
    return f"xp.roll({x}, {draw(st.integers(-7, 7))}, axis={some(draw, *range(array.ndim), None)})"


@step
def pad(draw, x, array, pool):
    widths = [(some(draw, 0, 1, 3), some(draw, 0, 1, 2)) for _ in array.shape]
    modes = "constant_values=5", *["mode='edge'", "mode='wrap'"] * bool(array.size)
    return f"xp.pad({x}, {widths}, {some(draw, *modes)})" if widths else x


@step
def join(draw, x, array, pool):
    return f"xp.stack([{x}, xp.flip({x}) + 1], axis={draw(st.integers(0, array.ndim))})"


@step
def reduce(draw, x, array, pool):
    name = some(draw, "sum", *["max", "argmin"] * bool(array.size))
    axis = some(draw, *range(array.ndim), None)
    return f"xp.{name}({x}, axis={axis}, keepdims={draw(st.booleans())}) % 13"


@step
def gather(draw, x, array, pool):
    axis = some(draw, *range(array.ndim), None)
    if not array.size:
        return x
    return f"xp.take({x}, xp.asarray([-1, 0, 0]), axis={axis})"


@step
def cast(draw, x, array, pool):
    return f"xp.astype({x} % 17, {some(draw, 'int32', 'int64', 'float32', FLOAT.name)!r})"


@step
def write(draw, x, array, pool):
    key = slices(draw, array.shape)
    target = eval(f"array[{key}]").shape
    y = partner(draw, pool, lambda shape: broadcast(shape, target) == target)
    source = y if y == "3" else f"xp.astype({y}, {x}.dtype, copy=False)"
    forms = f"= {source}", f"+= {source}", f"= xp.flip({x}[{key}])", f"-= xp.roll({x}[{key}], 1)"
    return f"{x}; {x}[{key}] {some(draw, *forms)}"


STEPS += [combine, write]


@settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.data())
def test_random_programs(data):
    draw = data.draw
    shape = draw(st.lists(st.sampled_from([3, 4, 1, 2, 19]), min_size=1, max_size=3))
    shape[:-1] = [min(n, 4) for n in shape[:-1]]
    dtype = some(draw, FLOAT.type, np.int32, np.float32)
    pool = {"a": sample(shape, dtype), "b": sample(shape[::-1], dtype, seed=1)}
    tensors = {name: xp.asarray(array) for name, array in pool.items()}
    note(f"a = sample({shape}, np.{dtype.__name__}); b = sample({shape[::-1]}, a.dtype, seed=1)")

    for number in range(draw(st.integers(4, 12))):
        small = [name for name, array in pool.items() if array.size <= MAX_SIZE and array.ndim < 6]
        x = some(draw, *small[::-1], *small[-2:] * 3)
        line = f"v{number} = {some(draw, *STEPS)(draw, x, pool[x], pool)}"
        note(line)
        exec(line, {"xp": np}, pool)
        exec(line, {"xp": xp}, tensors)
        pool[f"v{number}"] = np.asarray(pool[f"v{number}"])

    # A tensor that is still held may be stored, so most are let go.
    kept = {f"v{number}", some(draw, *pool), "a"}
    tensors = {name: tensors[name] for name in sorted(kept)}
    all_same((tensor, pool[name], name) for name, tensor in tensors.items())

"""Compares the device with CPython on random candidates."""

import inspect
import warnings

import numpy as np
from precision import FLOAT, margin

import cladist as cd
from cladist import _devices, _native

CANDIDATES = 23  # not a multiple of any lane width
TOLERANCE = margin(1e-11)


def draw(variable, rng):
    """Return a value as an objective gets it in a plain call."""
    size = variable.shape or None
    if isinstance(variable, cd.Real):
        value = np.asarray(rng.uniform(variable.low, variable.high, size), FLOAT)
        return value.astype(float) if size else float(value)
    if isinstance(variable, cd.Int):
        value = rng.integers(variable.low, variable.high, size, endpoint=True)
        return value if size else int(value)
    if isinstance(variable, cd.Bool):
        return rng.random(size) < 0.5
    if isinstance(variable, cd.Simplex):
        return rng.dirichlet(np.ones(variable.n))
    if isinstance(variable, cd.Choice):
        items, places = variable.values, rng.integers(len(variable.values), size=size)
    else:
        items, places = variable.items, rng.permutation(len(variable.items))
        places = np.sort(places[: variable.k]) if isinstance(variable, cd.Subset) else places
    chosen = np.fromiter(items, object)[places]
    if size is None:
        return chosen
    return np.array(chosen.tolist()) if isinstance(items[0], int | float) else chosen.tolist()


def sample(space, count=CANDIDATES):
    rng = np.random.default_rng(1)
    return [{name: draw(variable, rng) for name, variable in space.items()} for _ in range(count)]


def batch(candidates):
    return {name: [candidate[name] for candidate in candidates] for name in candidates[0]}


def call(function, values):
    """Call with fresh copies of the values that the function names."""
    spec = inspect.getfullargspec(function)
    given = {n: v for n, v in values.items() if spec.varkw or n in spec.args + spec.kwonlyargs}
    given |= {name: v.copy() for name, v in given.items() if isinstance(v, np.ndarray | list)}
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return function(**given)


def agree(function, space, data=None, *, tolerance=TOLERANCE, count=CANDIDATES, **options):
    candidates = sample(space, count)
    compiled = cd.compile(function, space, data, **options)
    wanted = np.array([call(function, one | (data or {})) for one in candidates], float)
    np.testing.assert_allclose(compiled(batch(candidates)), wanted, tolerance, tolerance)
    return compiled


def digest(value):
    """Reduce an array to a number that depends on its shape and on where each element is."""
    array = np.asarray(value)
    total = 0.0
    for length in np.shape(array):
        total = 7.0 * total + length
    for place, element in enumerate(np.ravel(array)):
        total += (float(element) if abs(element) < np.inf else 0.123) * (1 + place / 3)
    return total


def agree_all(cases, space, **options):
    """Check up to eight functions that each take all variables, in one program."""

    def together(**variables):
        return tuple([digest(case(**variables)) for case in (*cases,)])

    labels = [inspect.getsource(case) for case in cases]
    candidates = sample(space)
    got = cd.compile(together, space, **options)(batch(candidates)).reshape(len(candidates), -1)
    for case, label, ours in zip(cases, labels, got.T, strict=True):
        theirs = [digest(call(case, one)) for one in candidates]
        np.testing.assert_allclose(ours, theirs, TOLERANCE, TOLERANCE, err_msg=label)


def in_eights(cases):
    return [cases[start : start + 8] for start in range(0, len(cases), 8)]


def compilations():
    stats = _native.sized("cld_context_stats")
    _native.check(_native.lib.cld_context_get_stats(stats, _devices.open_device(None)[1]))
    return stats.compilations

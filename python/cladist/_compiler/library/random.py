"""The methods of `rng`, under the names of NumPy's `Generator`."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from cladist._compiler import ir
from cladist._compiler.infer import scalars
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import primitive, recipe
from cladist._compiler.infer.values import Value
from cladist._compiler.library.primitives import draws, fixed, same_length


def _draw(cx: Context, name: str, type: ir.Type, *args: ir.Expr) -> Value:
    return cx.wrap(cx.code.snapshot(ir.Op(f"draw {name}", type, *args), is_pure=False))


@primitive
def unit_draw(cx: Context) -> Value:
    """Draw strictly between 0 and 1."""
    return _draw(cx, "uniform", ir.REAL)


@primitive
def _gauss(cx: Context) -> Value:
    return _draw(cx, "normal", ir.REAL)


@primitive
def _below(cx: Context, count: Value) -> Value:
    bound = scalars.whole(cx, count, "a bound")
    cx.check(ir.compare(">", bound, 0), ValueError, "there is nothing to draw from")
    return _draw(
        cx, "below" if bound.type.is_narrow else "below64", ir.integer(0, bound.high - 1), bound
    )


def spread(scale: Any) -> Any:
    if scale < 0:
        raise ValueError("a scale is negative")
    return scale


@recipe(Generator.random)
def _random(rng: Any, size: Any = None) -> Any:
    return draws(size, unit_draw)


@recipe(Generator.uniform)
def _uniform(rng: Any, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
    return draws(size, lambda a, b: a + (b - a) * unit_draw(), low, high)


@recipe(Generator.standard_normal)
def _standard_normal(rng: Any, size: Any = None) -> Any:
    return draws(size, _gauss)


@recipe(Generator.normal)
def _normal(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return draws(size, lambda mean, width: mean + spread(width) * _gauss(), loc, scale)


@recipe(Generator.lognormal)
def _lognormal(rng: Any, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
    return np.exp(rng.normal(mean, sigma, size))


@recipe(Generator.exponential)
def _exponential(rng: Any, scale: Any = 1.0, size: Any = None) -> Any:
    return draws(size, lambda mean: -spread(mean) * math.log(unit_draw()), scale)


@recipe(Generator.standard_exponential)
def _standard_exponential(rng: Any, size: Any = None) -> Any:
    return rng.exponential(1.0, size)


@recipe(Generator.integers)
def _integers(
    rng: Any, low: Any, high: Any = None, size: Any = None, *, endpoint: Any = False
) -> Any:
    if high is None:
        low, high = 0, low
    return draws(size, lambda a, b: np.int64(a + _below(b - a + fixed(endpoint))), low, high)


def _shuffle_front(items: Any, count: Any) -> Any:
    """The method of Fisher and Yates, stopped after `count` places."""
    for i in range(count):
        j = i + _below(len(items) - i)
        if isinstance(items, np.ndarray) and items.ndim > 1:
            items[[i, j]] = items[[j, i]]
        else:
            items[i], items[j] = items[j], items[i]
    return items


@recipe(Generator.shuffle)
def _shuffle(rng: Any, x: Any) -> Any:
    _shuffle_front(x, len(x))


def _population(a: Any) -> Any:
    return np.array(a) if np.ndim(a) else np.arange(a)


@recipe(Generator.permutation)
def _permutation(rng: Any, x: Any) -> Any:
    items = _population(x)
    return _shuffle_front(items, len(items))


def _weighted(weights: Any) -> Any:
    left, place = unit_draw() * weights.sum(), None
    for at, weight in enumerate(weights):
        if weight > 0 and left > 0:
            left, place = left - weight, at
    if place is None:
        raise ValueError("too few of the probabilities are above 0")
    return place


@recipe(Generator.choice)
def _choice(rng: Any, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
    def draw_place() -> Any:
        if p is None:
            return _below(len(items))
        place = _weighted(weights)
        if not fixed(replace):
            weights[place] = 0
        return place

    items = _population(a)
    if p is not None:
        weights = np.array(p, float)
        same_length(len(items), len(weights), "the lengths of a and p must agree")
    elif size is not None and not fixed(replace):
        count = np.zeros(size).size
        return items[_shuffle_front(np.arange(len(items)), count)[:count].reshape(size)]
    return items[draws(size, draw_place)]

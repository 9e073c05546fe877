"""The methods of `rng` that draw vectors."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from cladist._compiler.infer import arrays
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import primitive, recipe
from cladist._compiler.infer.values import Items, Value, is_none
from cladist._compiler.library.primitives import beforehand, draws, forbid, refuse, same_length
from cladist._compiler.library.random import unit_draw
from cladist._compiler.library.variates import real_variate, whole_variate

# What rounding may leave of a zero, or add to a sum of 1, also in float32.
SLACK = 1e-5


@primitive
def _rows(cx: Context, size: Value, length: Value) -> Value:
    """Return the shape of `size` vectors."""
    outer = () if is_none(size) else arrays.lengths(cx, size)
    return Items((*map(cx.wrap, outer), length))


def vector(values: Any, name: Any) -> Any:
    if np.ndim(values) != 1:
        refuse(f"{name} must have one axis on a device: write a loop")
    return np.asarray(values)


def _log_gamma_variate(shape: Any) -> Any:
    """With a small shape the variate itself underflows, so one of shape + 1 is scaled down."""
    if shape == 0:
        return -math.inf
    is_small = shape < 1
    draw = math.log(real_variate("gamma", shape + 1.0 * is_small, 0.0, 1.0))
    return draw + math.log(unit_draw()) / shape if is_small else draw


def shares(alpha: Any, size: Any) -> Any:
    logs = draws(_rows(size, len(alpha)), _log_gamma_variate, alpha)
    weights = np.exp(logs - logs.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


@recipe(Generator.dirichlet)
def _dirichlet(rng: Any, alpha: Any, size: Any = None) -> Any:
    alpha = vector(alpha, "alpha")
    forbid(np.any(alpha < 0), "alpha is negative")
    return shares(alpha, size)


def _in_turn(size: Any, length: Any, fill: Any) -> Any:
    counts = np.zeros(_rows(size, length), int)
    for row in counts.reshape(-1, length):
        fill(row)
    return counts


@recipe(Generator.multinomial)
def _multinomial(rng: Any, n: Any, pvals: Any, size: Any = None) -> Any:
    """Each count is binomial, given those before. As in NumPy, the last takes what is left."""

    def fill(row: Any) -> Any:
        left, rest = int(n), 1.0
        for i in range(len(chances) - 1):
            if left > 0 and chances[i] > 0:
                chance = chances[i] / rest if chances[i] < rest else 1.0
                row[i] = whole_variate("binom", left, chance, 0.0)
                left, rest = left - int(row[i]), rest - float(chances[i])
        row[len(chances) - 1] = left

    if np.ndim(n):
        refuse("n must be one number on a device: write a loop")
    chances = vector(pvals, "pvals")
    forbid(n < 0, "n is negative")
    forbid(not np.all((chances >= 0) & (chances <= 1)), "pvals must lie from 0 to 1")
    forbid(chances[:-1].sum() > 1 + SLACK, "pvals add up to more than 1")
    return _in_turn(size, len(chances), fill)


@recipe(Generator.multivariate_hypergeometric)
def _multivariate_hypergeometric(rng: Any, colors: Any, nsample: Any, size: Any = None) -> Any:
    def fill(row: Any) -> Any:
        left, rest = int(nsample), int(urn.sum())
        for i in range(len(urn)):
            if left > 0:
                row[i] = whole_variate("hypergeom", rest, urn[i], left, 0.0)
                left, rest = left - int(row[i]), rest - int(urn[i])

    urn = vector(colors, "colors")
    forbid(np.any(urn < 0), "colors is negative")
    forbid(not 0 <= nsample <= urn.sum(), "nsample must lie from 0 to the sum of colors")
    return _in_turn(size, len(urn), fill)


def lower_factor(cov: Any) -> Any:
    """Cholesky's, with a column of zeros where a variable follows from the earlier ones.

    A matrix that is not positive semidefinite gets NaN on the diagonal.
    """
    n = len(cov)
    lower = np.zeros((n, n))
    for j in range(n):
        left = float(cov[j, j] - lower[j, :j] @ lower[j, :j])
        pivot = math.sqrt(left) if left > 0 else 0.0 if left >= -SLACK * cov[j, j] else math.nan
        for i in range(j + 1, n):
            shared = float(cov[i, j] - lower[i, :j] @ lower[j, :j])
            if pivot > 0:
                lower[i, j] = shared / pivot
            elif shared**2 > SLACK * cov[i, i] * cov[j, j]:
                pivot = math.nan
        lower[j, j] = pivot
    return lower


def square(matrix: Any, length: Any) -> Any:
    if np.ndim(matrix) != 2:
        refuse("cov must have two axes")
    for side in np.shape(matrix):
        same_length(side, length, "the lengths of cov and mean must agree")
    return np.asarray(matrix, float)


def correlated(rng: Any, mean: Any, lower: Any, size: Any) -> Any:
    return mean + rng.standard_normal(_rows(size, len(mean))) @ lower.T


@recipe(Generator.multivariate_normal)
def _multivariate_normal(rng: Any, mean: Any, cov: Any, size: Any = None) -> Any:
    mean = vector(mean, "mean")
    lower = beforehand(lower_factor, square(cov, len(mean)))
    forbid(np.isnan(np.trace(lower)), "cov is not positive semidefinite")
    return correlated(rng, mean, lower, size)

"""The categorical, multivariate normal and Dirichlet distributions.

Their headers take pointers, which lazy arrays do not have. So each is a record here, whose methods
are recipes. Invalid parameters give NaN.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

import cladist
from cladist._compiler.infer import host, iteration, tensors
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import claimant
from cladist._compiler.infer.values import NONE, Host, Pick, Value
from cladist._compiler.library import families, vectors
from cladist._compiler.library.elementary import each_element
from cladist._compiler.library.primitives import (
    beforehand,
    draws,
    fixed,
    forbid,
    pinned,
    refuse,
    same_length,
)
from cladist._compiler.library.random import unit_draw
from cladist._compiler.library.stats import each_choice, only_on_host, require_stream

Keywords = Mapping[str, Value]


def _squeezed(values: Any) -> Any:
    """As SciPy returns them."""
    return np.squeeze(values)[()] if np.ndim(values) else values


def _inverse(lower: Any) -> Any:
    inverse = np.zeros(lower.shape)
    for i in range(len(lower)):
        for j in range(i + 1):
            inverse[i, j] = (float(i == j) - lower[i, :i] @ inverse[:i, j]) / lower[i, i]
    return inverse


@dataclass
class MultivariateNormal:
    mean: Any
    cov: Any
    dim: Any
    lower: Any
    whitening: Any
    log_peak: Any

    def logpdf(self, x: Any) -> Any:
        points = np.asarray(x)
        if points.ndim == 0 or (points.ndim == 1 and fixed(self.dim) == 1):
            points = points[..., None] + np.zeros(self.dim)
        same_length(points.shape[-1], self.dim, "the lengths of a point and the mean must agree")
        white = (points - self.mean) @ self.whitening.T
        return _squeezed(self.log_peak - (white**2).sum(-1) / 2)

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        require_stream(random_state)
        return _squeezed(vectors.correlated(random_state, self.mean, self.lower, size))


def _normal(mean: Any = None, cov: Any = 1, allow_singular: Any = False, seed: Any = None) -> Any:
    if fixed(allow_singular):
        refuse("allow_singular is not supported on a device: cov must be positive definite")
    if mean is None:
        mean = np.zeros(np.shape(cov)[-1] if np.ndim(cov) > 1 else 1)
    mean = vectors.vector(mean if np.ndim(mean) else [mean], "mean") + 0.0
    dim = pinned(len(mean))
    cov = vectors.square(cov if np.ndim(cov) > 1 else np.diag(np.zeros(dim) + cov), dim)
    lower = beforehand(vectors.lower_factor, cov)
    log_peak = -np.log(np.diag(lower)).sum() - dim * math.log(2 * math.pi) / 2
    return MultivariateNormal(mean, cov, dim, lower, beforehand(_inverse, lower), log_peak)


@dataclass
class Dirichlet:
    alpha: Any
    total: Any

    def logpdf(self, x: Any) -> Any:
        """As a ratio of gamma densities, large concentrations give no large terms that cancel."""
        if np.ndim(x) == 0:
            refuse("x must have its shares along the first axis")
        points, count = np.moveaxis(np.asarray(x), 0, -1), len(self.alpha)
        if fixed(points.shape[-1] == count - 1):
            last = np.maximum(1 - points.sum(-1, keepdims=True), 0)
            points = np.concatenate([points, last], -1)
        same_length(points.shape[-1], count, "the lengths of a point and alpha must agree")
        is_off = np.any(points < 0) or np.any(abs(points.sum(-1) - 1) > vectors.SLACK)
        forbid(is_off, "the shares along the first axis of x must be at least 0, and sum to 1")
        gamma, total = cladist.stats.gamma, self.total
        joint = gamma.logpdf(total * points, self.alpha).sum(-1)
        return _squeezed(joint + (count - 1) * np.log(total) - gamma.logpdf(total, total))

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def mean(self) -> Any:
        return self.alpha / self.total

    def var(self) -> Any:
        return self.mean() * (1 - self.mean()) / (self.total + 1)

    def cov(self) -> Any:
        return (np.diag(self.mean()) - np.outer(self.mean(), self.mean())) / (self.total + 1)

    def rvs(self, size: Any = 1, random_state: Any = None) -> Any:
        require_stream(random_state)
        return vectors.shares(self.alpha, size) + 0 * self.total


def _dirichlet(alpha: Any, seed: Any = None) -> Any:
    alpha = vectors.vector(alpha, "alpha") + 0.0
    return Dirichlet(alpha, np.where(alpha > 0, alpha, math.nan).sum())


@dataclass
class Categorical:
    """`below` has the weights up to each category, and `above` those from it on."""

    weights: Any
    below: Any
    above: Any
    total: Any

    def _entry(self, table: Any, at: Any, before: Any, after: Any) -> Any:
        if 0 <= at < len(table):
            return table[int(at)] / self.total
        return (before if at < 0 else after if at > 0 else math.nan) + 0 * self.total

    def pmf(self, k: Any) -> Any:
        return each_element(lambda v: self._entry(self.weights, v, 0, 0) * (v == np.floor(v)), k)

    def logpmf(self, k: Any) -> Any:
        return np.log(self.pmf(k))

    def cdf(self, k: Any) -> Any:
        return each_element(lambda v: self._entry(self.below, v, 0, 1), k)

    def sf(self, k: Any) -> Any:
        return each_element(lambda v: self._entry(self.above, np.floor(v) + 1.0, 1, 0), k)

    def mean(self) -> Any:
        return self.weights @ np.arange(len(self.weights)) / self.total

    def var(self) -> Any:
        return self.weights @ (np.arange(len(self.weights)) - self.mean()) ** 2 / self.total

    def std(self) -> Any:
        return np.sqrt(self.var())

    def rvs(self, size: Any = None, random_state: Any = None) -> Any:
        require_stream(random_state)
        forbid(np.isnan(self.total), "p must be finite and at least 0, with a sum above 0")
        return draws(size, lambda: np.searchsorted(self.below, unit_draw() * self.total))


def _categorical(p: Any, seed: Any = None) -> Any:
    weights = vectors.vector(p, "p") + 0.0
    below = np.cumsum(np.where(weights >= 0, weights, math.nan))
    whole = below[len(below) - 1]
    total = whole if 0 < whole < math.inf else math.nan
    return Categorical(weights, below, np.cumsum(weights[::-1])[::-1], total)


class _Family(NamedTuple):
    record: type[Any]
    make: Callable[..., Any]
    parameters: tuple[str, ...]


_FAMILIES = {
    "categorical": _Family(Categorical, _categorical, ("p",)),
    "dirichlet": _Family(Dirichlet, _dirichlet, ("alpha",)),
    "multivariate_normal": _Family(MultivariateNormal, _normal, ("mean", "cov")),
}
_POINTS = {"pdf": "x", "logpdf": "x", "pmf": "k", "logpmf": "k", "cdf": "k", "sf": "k"}


def _split(
    family: _Family, method: str, args: Sequence[Value], keywords: Keywords
) -> tuple[Sequence[Value], Keywords, Sequence[Value], Keywords]:
    """Return the arguments that make the distribution, and then those of its method."""
    if method == "rvs":
        count = len(family.parameters)
        making, own, names = args[:count], args[count:], keywords.keys() - set(family.parameters)
    else:
        count = int(method in _POINTS)
        making, own, names = args[count:], args[:count], {_POINTS.get(method, "")}
    chosen = {name: value for name, value in keywords.items() if name in names}
    return making, {n: v for n, v in keywords.items() if n not in names}, own, chosen


@claimant
def _call(cx: Context, function: Value, args: Sequence[Value], keywords: Keywords) -> Value | None:
    if not isinstance(function, Host | Pick):
        return None
    if (callee := families.recognise_multivariate(function.example)) is None:
        return None
    if isinstance(function, Pick):
        return each_choice(cx, function, args, keywords)
    family, method = _FAMILIES[callee.label], callee.method
    if found := only_on_host(cx, function, method, args, keywords):
        return found
    if method == "__call__" and not callee.is_frozen:
        return cx.call(family.make, *args, **keywords)
    if method not in vars(family.record):
        cx.refuse(families.no_method(callee))
    if callee.is_frozen:
        held = host.apply(cx, families.frozen_arrays, [function, Host(callee.label)]) or NONE
        made = cx.call(family.make, *(tensors.opened(cx, p) for p in iteration.unpack(cx, held)))
    else:
        making, named, args, keywords = _split(family, method, args, keywords)
        made = cx.call(family.make, *making, **named)
    return cx.call(getattr(family.record, method), made, *args, **keywords)

"""The generator's methods for the distributions of `cladist.stats`, with NumPy's parameters."""

import inspect
import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

import cladist
import cladist.array as xp
from cladist._arguments import numeric
from cladist._errors import ArgumentError
from cladist._tensors import has_tensor
from cladist.array._arguments import Integers
from cladist.array._dtypes import dtype_of
from cladist.array._manipulation import broadcast_shapes
from cladist.array._operands import as_tensor, asarray
from cladist.array._place import Place
from cladist.array._tensor import Tensor

Size = Integers | None
Type = DTypeLike | None
Method = TypeVar("Method", bound=Callable[..., Tensor])

_REALS = """size, dtype
    As for `random.Generator.uniform`. Parameters are checked, unless they lie in a tensor."""
_COUNTS = """size : int or tuple of int, optional
dtype : dtype, optional
    By default int64, which saturates. If a parameter is a tensor the draws are floats, and NaN
    where it is invalid."""
_ENDING = """{options}

Returns
-------
Tensor

Examples
--------
>>> xp.random.default_rng(1).{name}({arguments}).shape
(2, 3)
"""


def _documented(example: str, options: str = _REALS) -> Callable[[Method], Method]:
    """Finish a docstring with what all of them share."""

    def finish(method: Method) -> Method:
        text = inspect.getdoc(method) or ""
        text += "\n" if example else "\n\nParameters\n----------\n"
        arguments = f"{example}, size=(2, 3)".removeprefix(", ")
        method.__doc__ = text + _ENDING.format(
            options=options, name=method.__name__, arguments=arguments
        )
        return method

    return finish


def _operand(name: str, value: Any) -> Any:
    """Return something with arithmetic: a Python number, an array or a tensor."""
    if type(value) in (int, float, Tensor):
        return value
    return as_tensor(value) if has_tensor([value]) else numeric(value, name).astype(np.float64)


def _require(name: str, value: Any, rule: str, breaks: Callable[..., Any], bound: Any) -> Any:
    """Check a parameter under NumPy's name for it. Tensors are not read."""
    value = _operand(name, value)
    if Tensor not in (type(value), type(bound)) and np.any(breaks(value, bound)):
        raise ArgumentError(f"{name} must be {rule}, and is {value!s:.80}")
    return value


def _positive(name: str, value: Any) -> Any:
    return _require(name, value, "above 0", np.less_equal, 0)


def _not_negative(name: str, value: Any) -> Any:
    return _require(name, value, "at least 0", np.less, 0)


def _sum(first: Any, second: Any) -> Any:
    """Add counts, which could wrap in a tensor of narrow integers."""
    if type(first) is Tensor and first.dtype.kind != "f":
        first = first.astype(np.int64)
    elif type(second) is Tensor and second.dtype.kind != "f":
        second = second.astype(np.int64)
    return first + second


class Distributions:
    """A part of `Generator`."""

    __slots__ = ()
    _place: Place

    def _sample(self, name: str, size: Size, dtype: Type, *parameters: Any) -> Tensor:
        dist = getattr(cladist.stats, name)
        named = dict(zip(dist.parameters, parameters, strict=False))
        dist._validate({key: value for key, value in named.items() if type(value) is not Tensor})
        if dtype is None and not dist.is_discrete:
            dtype = self._place.default_float
        draws: Tensor = dist.rvs(**named, size=size, random_state=self, dtype=dtype)
        return draws

    def _stretched(
        self, name: str, size: Size, dtype: Type, scale: Any, *shapes: Any, loc: Any = None
    ) -> Tensor:
        """Scale standard draws here, because NumPy allows a scale of 0."""
        placement = [
            _not_negative("scale", scale),
            *([] if loc is None else [_operand("loc", loc)]),
        ]
        natural = broadcast_shapes(*(np.shape(value) for value in [*placement, *shapes]))
        size = cladist.stats._draws.shape_of(size, natural)
        draws = self._sample(name, size, dtype, *shapes)
        factors: list[Tensor | float] = [
            float(x) if type(x) in (int, float) else asarray(x, draws.dtype, device=draws.device)
            for x in placement
        ]
        return draws * factors[0] if loc is None else draws * factors[0] + factors[1]

    @_documented("2, 5")
    def beta(self, a: ArrayLike, b: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a beta distribution.

        Parameters
        ----------
        a, b : float or Tensor
            Above 0.
        """
        return self._sample("beta", size, dtype, _positive("a", a), _positive("b", b))

    @_documented("10, 0.3", _COUNTS)
    def binomial(self, n: ArrayLike, p: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw the number of successes in n trials.

        Parameters
        ----------
        n : float or Tensor
            Whole, and at least 0.
        p : float or Tensor
            From 0 to 1.
        """
        return self._sample("binom", size, dtype, _not_negative("n", n), _operand("p", p))

    @_documented("4")
    def chisquare(self, df: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a chi-squared distribution.

        Parameters
        ----------
        df : float or Tensor
            Above 0.
        """
        return self._sample("chi2", size, dtype, _positive("df", df))

    @_documented("2.0")
    def exponential(self, scale: ArrayLike = 1.0, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from an exponential distribution.

        Parameters
        ----------
        scale : float or Tensor
            The mean, at least 0.
        """
        return self._stretched("expon", size, dtype, scale)

    @_documented("3, 8")
    def f(
        self, dfnum: ArrayLike, dfden: ArrayLike, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from an F distribution.

        Parameters
        ----------
        dfnum, dfden : float or Tensor
            Above 0.
        """
        return self._sample("f", size, dtype, _positive("dfnum", dfnum), _positive("dfden", dfden))

    @_documented("2.5, 4.0")
    def gamma(
        self, shape: ArrayLike, scale: ArrayLike = 1.0, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from a gamma distribution.

        Parameters
        ----------
        shape : float or Tensor
            Above 0.
        scale : float or Tensor
            At least 0.
        """
        return self._stretched("gamma", size, dtype, scale, _positive("shape", shape))

    @_documented("0.2", _COUNTS)
    def geometric(self, p: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw the number of trials up to and with the first success.

        Parameters
        ----------
        p : float or Tensor
            Above 0, and at most 1.
        """
        return self._sample("geom", size, dtype, _positive("p", p))

    @_documented("0.0, 2.0")
    def gumbel(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from the Gumbel distribution of maxima.

        Parameters
        ----------
        loc, scale : float or Tensor
            The scale is at least 0.
        """
        return self._stretched("gumbel_r", size, dtype, scale, loc=loc)

    @_documented("7, 13, 5", _COUNTS)
    def hypergeometric(
        self,
        ngood: ArrayLike,
        nbad: ArrayLike,
        nsample: ArrayLike,
        size: Size = None,
        dtype: Type = None,
    ) -> Tensor:
        """Draw the number of good items in a sample without replacement.

        Parameters
        ----------
        ngood, nbad, nsample : float or Tensor
            Whole, and at least 0. The sample is at most all items.
        """
        ngood, nbad = _not_negative("ngood", ngood), _not_negative("nbad", nbad)
        total = _sum(ngood, nbad)
        _require("nsample", nsample, "at most ngood + nbad", np.greater, total)
        return self._sample(
            "hypergeom", size, dtype, total, ngood, _not_negative("nsample", nsample)
        )

    @_documented("1, 7", _COUNTS)
    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Size = None,
        dtype: Type = None,
        endpoint: bool = False,
    ) -> Tensor:
        """Draw whole numbers uniformly.

        Parameters
        ----------
        low, high : int or Tensor
            The least value, and one more than the greatest. With no high, 0 and low. They and the
            range are at most 2**53 in size, or 2**24 in float32.
        endpoint : bool
            Whether high can occur too.
        """
        low, high = (0, low) if high is None else (low, high)
        is_single = dtype is not None and dtype_of(dtype) == np.float32
        digits = np.finfo(np.float32 if is_single else self._place.default_float).nmant + 1
        rule = f"within 2**{digits} of 0"
        low, high = (
            _require(name, value, rule, lambda x, limit: abs(x) > limit, 2**digits)
            for name, value in (("low", low), ("high", high))
        )
        high = _sum(high, 1) if endpoint else high
        rule = f"at most 2**{digits} above low"
        _require("high", high, rule, lambda x, least: x - 2.0**digits > least, low)
        return self._sample("randint", size, dtype, low, high)

    @_documented("0.0, 2.0")
    def laplace(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from a Laplace distribution.

        Parameters
        ----------
        loc, scale : float or Tensor
            The scale is at least 0.
        """
        return self._stretched("laplace", size, dtype, scale, loc=loc)

    @_documented("0.0, 2.0")
    def logistic(
        self, loc: ArrayLike = 0.0, scale: ArrayLike = 1.0, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from a logistic distribution.

        Parameters
        ----------
        loc, scale : float or Tensor
            The scale is at least 0.
        """
        return self._stretched("logistic", size, dtype, scale, loc=loc)

    @_documented("0.0, 0.5")
    def lognormal(
        self, mean: ArrayLike = 0.0, sigma: ArrayLike = 1.0, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw the exponential of a normal variable.

        Parameters
        ----------
        mean, sigma : float or Tensor
            Those of the normal variable. Sigma is at least 0.
        """
        return xp.exp(self._stretched("norm", size, dtype, _not_negative("sigma", sigma), loc=mean))

    @_documented("3, 0.4", _COUNTS)
    def negative_binomial(
        self, n: ArrayLike, p: ArrayLike, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw the number of failures before success number n.

        Parameters
        ----------
        n : float or Tensor
            Above 0.
        p : float or Tensor
            Above 0, and at most 1.
        """
        return self._sample("nbinom", size, dtype, _positive("n", n), _positive("p", p))

    @_documented("3, 1.5")
    def noncentral_chisquare(
        self, df: ArrayLike, nonc: ArrayLike, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from a noncentral chi-squared distribution.

        Parameters
        ----------
        df : float or Tensor
            Above 0.
        nonc : float or Tensor
            At least 0.
        """
        return self._sample("ncx2", size, dtype, _positive("df", df), _not_negative("nonc", nonc))

    @_documented("3.0")
    def pareto(self, a: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from the Lomax distribution, which is Pareto's shifted to start at 0.

        Parameters
        ----------
        a : float or Tensor
            Above 0.
        """
        inverse = 1 / _positive("a", a)
        return self._sample("genpareto", size, dtype, inverse, 0, inverse)

    @_documented("4.0", _COUNTS)
    def poisson(self, lam: ArrayLike = 1.0, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a Poisson distribution.

        Parameters
        ----------
        lam : float or Tensor
            The mean, at least 0.
        """
        return self._sample("poisson", size, dtype, _not_negative("lam", lam))

    @_documented("3.0")
    def power(self, a: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from 0 to 1 with the density `a * x**(a - 1)`.

        Parameters
        ----------
        a : float or Tensor
            Above 0.
        """
        return self._sample("beta", size, dtype, _positive("a", a), 1)

    @_documented("2.0")
    def rayleigh(self, scale: ArrayLike = 1.0, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a Rayleigh distribution.

        Parameters
        ----------
        scale : float or Tensor
            The mode, at least 0.
        """
        return self._stretched("rayleigh", size, dtype, scale)

    @_documented("")
    def standard_cauchy(self, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from the Cauchy distribution with its quartiles at -1 and 1."""
        return self._sample("cauchy", size, dtype)

    @_documented("")
    def standard_exponential(self, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from the exponential distribution with mean 1."""
        return self._sample("expon", size, dtype)

    @_documented("2.5")
    def standard_gamma(self, shape: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a gamma distribution with scale 1.

        Parameters
        ----------
        shape : float or Tensor
            Above 0.
        """
        return self._sample("gamma", size, dtype, _positive("shape", shape))

    @_documented("5")
    def standard_t(self, df: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from Student's t distribution.

        Parameters
        ----------
        df : float or Tensor
            Above 0.
        """
        return self._sample("t", size, dtype, _positive("df", df))

    @_documented("0.0, 1.0, 4.0")
    def triangular(
        self,
        left: ArrayLike,
        mode: ArrayLike,
        right: ArrayLike,
        size: Size = None,
        dtype: Type = None,
    ) -> Tensor:
        """Draw from a triangular distribution.

        Parameters
        ----------
        left, mode, right : float or Tensor
            In this order, and left is below right.
        """
        left, mode = _operand("left", left), _operand("mode", mode)
        right = _require("right", right, "above left", np.less_equal, left)
        _require("mode", mode, "at least left", np.less, left)
        _require("mode", mode, "at most right", np.greater, right)
        return self._sample(
            "triang", size, dtype, (mode - left) / (right - left), left, right - left
        )

    @_documented("1.0, 4.0")
    def vonmises(
        self, mu: ArrayLike, kappa: ArrayLike, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw angles from -pi to pi, from a von Mises distribution.

        Parameters
        ----------
        mu : float or Tensor
            The mode.
        kappa : float or Tensor
            The concentration, at least 0.
        """
        angles = self._sample(
            "vonmises", size, dtype, _not_negative("kappa", kappa), _operand("mu", mu)
        )
        return angles - math.tau * xp.round(angles / math.tau)

    @_documented("1.0, 3.0")
    def wald(
        self, mean: ArrayLike, scale: ArrayLike, size: Size = None, dtype: Type = None
    ) -> Tensor:
        """Draw from an inverse Gaussian distribution.

        Parameters
        ----------
        mean, scale : float or Tensor
            Above 0.
        """
        mean, scale = _positive("mean", mean), _positive("scale", scale)
        return self._sample("invgauss", size, dtype, mean / scale, 0, scale)

    @_documented("1.5")
    def weibull(self, a: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a Weibull distribution with scale 1.

        Parameters
        ----------
        a : float or Tensor
            Above 0.
        """
        return self._sample("weibull_min", size, dtype, _positive("a", a))

    @_documented("2.5", _COUNTS)
    def zipf(self, a: ArrayLike, size: Size = None, dtype: Type = None) -> Tensor:
        """Draw from a Zipf distribution.

        Parameters
        ----------
        a : float or Tensor
            Above 1.
        """
        return self._sample("zipf", size, dtype, _operand("a", a))

"""A family of distributions, whose methods take its parameters."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._arguments import numeric, suggestion
from cladist._devices import DeviceChoice
from cladist._errors import ArgumentError, OperandError
from cladist._native import Handle, c_string, check, ffi, lib
from cladist.stats import _draws, _host
from cladist.stats._docstrings import describe
from cladist.stats._draws import RandomState, Size
from cladist.stats._frozen import Frozen, FrozenContinuous, FrozenDiscrete

_DEFAULTS = {"loc": 0, "scale": 1}
_MOMENTS = {"m": lib.CLD_MEAN, "v": lib.CLD_VARIANCE, "s": lib.CLD_SKEWNESS, "k": lib.CLD_KURTOSIS}
# Whether one of their shapes is valid depends on the others.
_COUPLED = "hypergeom", "randint", "truncnorm"


class Distribution:
    """A family of distributions, such as `gamma`. Calling it fixes the parameters.

    Each method takes its own argument and then the parameters, by position or by name. All of
    them broadcast. Numbers and arrays are computed on the host, and a tensor among them sends the
    call to its device. Invalid parameters give NaN.

    Attributes
    ----------
    name : str
    is_discrete : bool
    parameters : tuple of str
        The shapes, then "loc", and then "scale" unless it is discrete.
    shapes : tuple of str

    Examples
    --------
    >>> cd.stats.gamma.parameters
    ('a', 'loc', 'scale')
    >>> cd.stats.gamma.mean([1, 2], scale=3)
    array([3., 6.])
    """

    is_discrete: bool

    def __init__(self, name: str, summary: str, formula: str, **shapes: tuple[str, float]) -> None:
        """Each shape has a description, and a valid value as an example."""
        placement = ("loc",) if self.is_discrete else ("loc", "scale")
        self.name = name
        self.shapes = tuple(shapes)
        self.parameters = (*shapes, *placement)
        self._defaults = tuple(_DEFAULTS[parameter] for parameter in placement)
        self._example = (*(value for _, value in shapes.values()), *self._defaults)
        self.__doc__ = describe(name, self.is_discrete, summary, formula, shapes)

    def __repr__(self) -> str:
        return f"<distribution {self._signature()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return named, (self.name,)

    def __call__(self, *args: ArrayLike, **kwds: ArrayLike) -> Frozen:
        """Fix the parameters. An invalid one is a ValueError, unless it lies in a tensor.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        Frozen

        Examples
        --------
        >>> cd.stats.norm(10, scale=2)
        norm(loc=10, scale=2)
        """
        return Frozen(self, self._checked(args, kwds))

    def cdf(self, x: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the probability of a value up to `x`.

        Parameters
        ----------
        x : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.uniform.cdf([1, 3], scale=4)
        array([0.25, 0.75])
        """
        return self._at(lib.CLD_CDF, "x", x, self._bind(args, kwds))

    def sf(self, x: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the probability of a value above `x`, which is accurate where the cdf is 1.

        Parameters
        ----------
        x : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.norm.sf([10, 20])
        array([7.61985302e-24, 2.75362412e-89])
        """
        return self._at(lib.CLD_SF, "x", x, self._bind(args, kwds))

    def logcdf(self, x: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the logarithm of the cdf, also where that underflows.

        Parameters
        ----------
        x : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.norm.logcdf([-100, 0]).round(2)
        array([-5.00552e+03, -6.90000e-01])
        """
        return self._at(lib.CLD_LOGCDF, "x", x, self._bind(args, kwds))

    def logsf(self, x: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the logarithm of the sf, also where that underflows.

        Parameters
        ----------
        x : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.expon.logsf([1, 1000])
        array([   -1., -1000.])
        """
        return self._at(lib.CLD_LOGSF, "x", x, self._bind(args, kwds))

    def ppf(self, q: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the least value whose cdf reaches `q`.

        Parameters
        ----------
        q : array_like or Tensor
            Probabilities. One outside 0 to 1 gives NaN.
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.binom.ppf([0.05, 0.95], n=100, p=0.5)
        array([42., 58.])
        """
        return self._at(lib.CLD_PPF, "q", q, self._bind(args, kwds))

    def isf(self, q: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the least value whose sf is at most `q`.

        Parameters
        ----------
        q : array_like or Tensor
            Probabilities. One outside 0 to 1 gives NaN.
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.norm.isf([0.025, 1e-50]).round(2)
        array([ 1.96, 14.93])
        """
        return self._at(lib.CLD_ISF, "q", q, self._bind(args, kwds))

    def mean(self, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the mean.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.binom.mean([10, 20], 0.25)
        array([2.5, 5. ])
        """
        return self._compute(lib.CLD_MEAN, self.parameters, self._bind(args, kwds))

    def var(self, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the variance.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.gamma.var([1, 2], scale=3)
        array([ 9., 18.])
        """
        return self._compute(lib.CLD_VARIANCE, self.parameters, self._bind(args, kwds))

    def std(self, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the standard deviation.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.poisson.std([4, 9])
        array([2., 3.])
        """
        return self._compute(lib.CLD_STD, self.parameters, self._bind(args, kwds))

    def skewness(self, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the skewness.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.gamma.skewness([1, 4])
        array([2., 1.])
        """
        return self._compute(lib.CLD_SKEWNESS, self.parameters, self._bind(args, kwds))

    def kurtosis(self, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the excess of the kurtosis over 3.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.gamma.kurtosis([1, 4])
        array([6. , 1.5])
        """
        return self._compute(lib.CLD_KURTOSIS, self.parameters, self._bind(args, kwds))

    def stats(self, *args: ArrayLike, moments: str = "mv", **kwds: ArrayLike) -> Any:
        """Return the mean, variance, skewness and kurtosis, as far as `moments` has their initials.

        They come in that order, and as a tuple if there are several.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.
        moments : str
            Some of the letters of "mvsk".

        Returns
        -------
        float, ndarray or Tensor, or a tuple of them

        Examples
        --------
        >>> cd.stats.gamma.stats([1, 4], moments="ms")
        (array([1., 4.]), array([2., 1.]))
        """
        if len(args) == len(self.parameters) + 1:
            args, moments = args[:-1], args[-1]  # type: ignore[assignment]
        if not (isinstance(moments, str) and moments and set(moments) <= set(_MOMENTS)):
            raise ArgumentError(f"moments is made of the letters of 'mvsk', not {moments!r:.80}")
        values = self._bind(args, kwds)
        quantities = [quantity for letter, quantity in _MOMENTS.items() if letter in moments]
        found = tuple(self._compute(quantity, self.parameters, values) for quantity in quantities)
        return found if len(found) > 1 else found[0]

    def support(self, *args: ArrayLike, **kwds: ArrayLike) -> tuple[Any, Any]:
        """Return the least and the greatest value, which may be infinite.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        low, high : float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.uniform.support(loc=[0, 10], scale=4)
        (array([ 0., 10.]), array([ 4., 14.]))
        """
        values = self._bind(args, kwds)
        return (
            self._compute(lib.CLD_SUPPORT_LOW, self.parameters, values),
            self._compute(lib.CLD_SUPPORT_HIGH, self.parameters, values),
        )

    def median(self, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the ppf of one half.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.uniform.median(loc=[0, 10], scale=4)
        array([ 2., 12.])
        """
        return self.ppf(0.5, *args, **kwds)

    def interval(
        self, confidence: ArrayLike, *args: ArrayLike, **kwds: ArrayLike
    ) -> tuple[Any, Any]:
        """Return the ends of the range that has the probability `confidence` and equal tails.

        Parameters
        ----------
        confidence : array_like or Tensor
            From 0 to 1.
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        low, high : float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.uniform.interval([0.5, 0.9], scale=100)
        (array([25.,  5.]), array([75., 95.]))
        """
        tail = _tail(confidence)
        return self.ppf(tail, *args, **kwds), self.isf(tail, *args, **kwds)

    def rvs(
        self,
        *args: ArrayLike,
        size: Size = None,
        random_state: RandomState = None,
        dtype: DTypeLike | None = None,
        **kwds: ArrayLike,
    ) -> Any:
        """Draw random values.

        Parameters
        ----------
        *args, **kwds : array_like or Tensor
            The parameters.
        size : int or tuple of int, optional
            The shape, to which the parameters must broadcast. By default theirs.
        random_state : int or generator, optional
            A seed, NumPy's `Generator` or `RandomState`, or `cladist.array.random.Generator`. A
            generator advances. By default NumPy's global one.
        dtype : dtype, optional
            float32 or float64, and by default that of the parameters. Discrete draws can be
            integers, and are int64 by default, unless a parameter is a tensor.

        Returns
        -------
        number, ndarray or Tensor
            A tensor if the generator draws tensors or a parameter is one.

        Raises
        ------
        ValueError
            If integers are drawn with invalid parameters, or one drawn on the host does not fit.

        Examples
        --------
        >>> cd.stats.poisson.rvs([1, 100], size=(3, 2), random_state=1).shape
        (3, 2)
        """
        if len(args) == len(self.parameters) + 1 and size is None:
            args, size = args[:-1], args[-1]  # type: ignore[assignment]
        return _draws.draw(self, self._bind(args, kwds), size, random_state, dtype)

    def fit(
        self,
        data: ArrayLike,
        *guesses: float,
        seed: int | None = 0,
        device: DeviceChoice = None,
        **kwds: float | None,
    ) -> tuple[float, ...]:
        """Find the parameters of the highest likelihood, by a search on a device.

        Parameters
        ----------
        data : array_like or Tensor
            Finite numbers, in any shape.
        *guesses : float
            Starting values for the shapes. None is needed.
        seed : int or None, default 0
            That of the search. With None it is random.
        device : str, int or Device, optional
            By default that of a tensor, or else as for `cladist.minimize`.
        **kwds : float
            A parameter's own name gives a starting value. `floc` and `fscale` hold those fixed, and
            so do `fa`, `fix_a` or `f0` for a first shape named `a`. A discrete distribution has its
            `loc` held at 0, unless it gets `floc=None` or a starting value. `vonmises` has its
            scale held, at 1 by default.

        Returns
        -------
        tuple
            The value of each of `parameters`. Those that must be whole are ints.

        Raises
        ------
        ValueError
            If the data is empty, not finite, or impossible with the parameters that are held.

        Notes
        -----
        Where a density can be infinite at an end of the support and that end is free, the
        likelihood has no bound. Such an end is kept a thousandth of the data's spacing there away
        from the data. Where the likelihood rises for ever towards another family, as gamma's does
        towards the normal, the parameters come out large.

        Examples
        --------
        >>> a, loc, scale = cd.stats.gamma.fit([1.2, 0.4, 3.1, 2.2, 0.9, 1.7], floc=0)
        >>> round(a, 3), loc, round(scale, 3)
        (2.773, 0.0, 0.571)
        """
        from cladist.stats._fit import fit

        return fit(self, data, guesses, kwds, seed, device)

    @functools.cached_property
    def _handle(self) -> Handle:
        found = ffi.new("const cld_distribution **")
        check(lib.cld_distribution_find(found, c_string(self.name)))
        return found[0]

    def _signature(self) -> str:
        names = [f"{p}={_DEFAULTS[p]}" if p in _DEFAULTS else p for p in self.parameters]
        return f"{self.name}({', '.join(names)})"

    def _bind(self, args: tuple[Any, ...], kwds: Mapping[str, Any]) -> tuple[Any, ...]:
        """Return the value of each parameter."""
        extra = len(args) - len(self.shapes)
        if not kwds and 0 <= extra <= len(self._defaults):
            return args + self._defaults[extra:]
        given = _DEFAULTS | self._by_name(args, kwds)
        try:
            return tuple([given[name] for name in self.parameters])
        except KeyError as missing:
            raise OperandError(f"{self._signature()} needs a value for {missing}") from None

    def _by_name(self, args: tuple[Any, ...], kwds: Mapping[str, Any]) -> dict[str, Any]:
        if len(args) > len(self.parameters):
            raise OperandError(f"{self._signature()} cannot take {len(args)} parameters")
        given = dict(zip(self.parameters, args, strict=False))
        for name, value in kwds.items():
            if name not in self.parameters:
                # What NumPy calls the shape is spelt much like `scale`.
                hint = "" if name == "shape" else suggestion(name, self.parameters)
                raise OperandError(f"{self._signature()} has no parameter {name!r}{hint}")
            if name in given:
                raise OperandError(f"{self._signature()} got two values for {name!r}")
            given[name] = value
        return given

    def _checked(self, args: tuple[Any, ...], kwds: Mapping[str, Any]) -> dict[str, Any]:
        """Validate the parameters. Arrays are copied, so that they stay valid."""
        given = dict(zip(self.parameters, self._bind(args, kwds), strict=True))
        on_host = {}
        for name, value in given.items():
            if type(value) in _host.NUMBERS:
                on_host[name] = value
            elif not _host.has_tensor([value]):
                on_host[name] = numeric(value, name).copy()[()]
        given |= on_host
        _host.common_shape(self.parameters, list(given.values()))
        self._validate(on_host)
        return given

    def _validate(self, known: Mapping[str, Any]) -> None:
        """Check some of the parameters, with the example standing in for the others."""
        if self.name in _COUPLED and not known.keys() >= set(self.shapes):
            known = {name: value for name, value in known.items() if name not in self.shapes}
        values = list(map(known.get, self.parameters, self._example))
        _host.validate(self._handle, self.parameters, values)

    def _at(self, quantity: int, name: str, point: Any, values: Iterable[Any]) -> Any:
        return self._compute(quantity, (name, *self.parameters), (point, *values))

    def _compute(self, quantity: int, names: Sequence[str], values: Sequence[Any]) -> Any:
        if _host.are_doubles(values):
            return _host.compute_one(self._handle, quantity, values)
        if not _host.has_tensor(values):
            return _host.compute(self._handle, quantity, names, values)
        from cladist.stats import _device

        return _device.compute(self._handle, quantity, names, values)


class Continuous(Distribution):
    """A `Distribution` with a density."""

    is_discrete = False

    def __call__(self, *args: ArrayLike, **kwds: ArrayLike) -> FrozenContinuous:
        """Fix the parameters. An invalid one is a ValueError, unless it lies in a tensor."""
        return FrozenContinuous(self, self._checked(args, kwds))

    def pdf(self, x: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the density at `x`.

        Parameters
        ----------
        x : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.uniform.pdf([1, 5], scale=4)
        array([0.25, 0.  ])
        """
        return self._at(lib.CLD_PDF, "x", x, self._bind(args, kwds))

    def logpdf(self, x: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the logarithm of the density, also where that underflows.

        Parameters
        ----------
        x : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.expon.logpdf([1, 1000])
        array([   -1., -1000.])
        """
        return self._at(lib.CLD_LOGPDF, "x", x, self._bind(args, kwds))


class Discrete(Distribution):
    """A `Distribution` over whole numbers."""

    is_discrete = True

    def __call__(self, *args: ArrayLike, **kwds: ArrayLike) -> FrozenDiscrete:
        """Fix the parameters. An invalid one is a ValueError, unless it lies in a tensor."""
        return FrozenDiscrete(self, self._checked(args, kwds))

    def pmf(self, k: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the probability of the value `k`.

        Parameters
        ----------
        k : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.binom.pmf([0, 1, 2], n=2, p=0.5)
        array([0.25, 0.5 , 0.25])
        """
        return self._at(lib.CLD_PDF, "k", k, self._bind(args, kwds))

    def logpmf(self, k: ArrayLike, *args: ArrayLike, **kwds: ArrayLike) -> Any:
        """Return the logarithm of the pmf, also where that underflows.

        Parameters
        ----------
        k : array_like or Tensor
        *args, **kwds : array_like or Tensor
            The parameters.

        Returns
        -------
        float, ndarray or Tensor

        Examples
        --------
        >>> cd.stats.poisson.logpmf([0, 1], mu=1000).round(2)
        array([-1000.  ,  -993.09])
        """
        return self._at(lib.CLD_LOGPDF, "k", k, self._bind(args, kwds))


def named(name: str) -> Distribution:
    from cladist import stats

    found: Distribution = getattr(stats, name)
    return found


def _tail(confidence: Any) -> Any:
    """Return the probability on each side of an interval."""
    if _host.has_tensor([confidence]):
        from cladist.array._operands import as_tensor
        from cladist.array._selection import where

        confidence = as_tensor(confidence)
        return where(confidence < 0, np.nan, (1 - confidence) / 2)
    (confidence,) = _host.converted(["confidence"], [confidence])
    if np.any((confidence < 0) | (confidence > 1)):
        raise ArgumentError(f"confidence must be from 0 to 1, not {confidence}")
    return (1 - confidence) / 2

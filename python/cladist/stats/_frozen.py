"""A distribution with its parameters fixed."""

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike, DTypeLike

from cladist._native import lib
from cladist.stats import _draws
from cladist.stats._draws import RandomState, Size

if TYPE_CHECKING:
    from cladist.stats._distribution import Distribution


class Frozen:
    """What calling a `Distribution` returns. It has the same methods, without the parameters.

    Attributes
    ----------
    dist : Distribution
    parameters : dict
        The value of each of `dist.parameters`, in that order.

    Examples
    --------
    >>> waiting = cd.stats.gamma(2, scale=3)
    >>> waiting
    gamma(a=2, loc=0, scale=3)
    >>> float(waiting.mean())
    6.0
    """

    def __init__(self, dist: "Distribution", parameters: dict[str, Any]) -> None:
        self.dist = dist
        self.parameters = parameters

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"{self.dist.name}({values})"

    def cdf(self, x: ArrayLike) -> Any:
        """Return the probability of a value up to `x`."""
        return self.dist._at(lib.CLD_CDF, "x", x, self.parameters.values())

    def sf(self, x: ArrayLike) -> Any:
        """Return the probability of a value above `x`, which is accurate where the cdf is 1."""
        return self.dist._at(lib.CLD_SF, "x", x, self.parameters.values())

    def logcdf(self, x: ArrayLike) -> Any:
        """Return the logarithm of the cdf, also where that underflows."""
        return self.dist._at(lib.CLD_LOGCDF, "x", x, self.parameters.values())

    def logsf(self, x: ArrayLike) -> Any:
        """Return the logarithm of the sf, also where that underflows."""
        return self.dist._at(lib.CLD_LOGSF, "x", x, self.parameters.values())

    def ppf(self, q: ArrayLike) -> Any:
        """Return the least value whose cdf reaches `q`."""
        return self.dist._at(lib.CLD_PPF, "q", q, self.parameters.values())

    def isf(self, q: ArrayLike) -> Any:
        """Return the least value whose sf is at most `q`."""
        return self.dist._at(lib.CLD_ISF, "q", q, self.parameters.values())

    def mean(self) -> Any:
        """Return the mean."""
        return self.dist.mean(*self.parameters.values())

    def var(self) -> Any:
        """Return the variance."""
        return self.dist.var(*self.parameters.values())

    def std(self) -> Any:
        """Return the standard deviation."""
        return self.dist.std(*self.parameters.values())

    def skewness(self) -> Any:
        """Return the skewness."""
        return self.dist.skewness(*self.parameters.values())

    def kurtosis(self) -> Any:
        """Return the excess of the kurtosis over 3."""
        return self.dist.kurtosis(*self.parameters.values())

    def stats(self, moments: str = "mv") -> Any:
        """Return those of the mean, variance, skewness and kurtosis whose initials are given."""
        return self.dist.stats(*self.parameters.values(), moments=moments)

    def support(self) -> tuple[Any, Any]:
        """Return the least and the greatest value, which may be infinite."""
        return self.dist.support(*self.parameters.values())

    def median(self) -> Any:
        """Return the ppf of one half."""
        return self.ppf(0.5)

    def interval(self, confidence: ArrayLike) -> tuple[Any, Any]:
        """Return the ends of the range that has the probability `confidence` and equal tails."""
        return self.dist.interval(confidence, *self.parameters.values())

    def rvs(
        self,
        size: Size = None,
        random_state: RandomState = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Any:
        """Draw random values, as `Distribution.rvs` does."""
        return _draws.draw(self.dist, [*self.parameters.values()], size, random_state, dtype)


class FrozenContinuous(Frozen):
    """A `Frozen` distribution with a density."""

    def pdf(self, x: ArrayLike) -> Any:
        """Return the density at `x`."""
        return self.dist._at(lib.CLD_PDF, "x", x, self.parameters.values())

    def logpdf(self, x: ArrayLike) -> Any:
        """Return the logarithm of the density, also where that underflows."""
        return self.dist._at(lib.CLD_LOGPDF, "x", x, self.parameters.values())


class FrozenDiscrete(Frozen):
    """A `Frozen` distribution over whole numbers."""

    def pmf(self, k: ArrayLike) -> Any:
        """Return the probability of the value `k`."""
        return self.dist._at(lib.CLD_PDF, "k", k, self.parameters.values())

    def logpmf(self, k: ArrayLike) -> Any:
        """Return the logarithm of the pmf, also where that underflows."""
        return self.dist._at(lib.CLD_LOGPDF, "k", k, self.parameters.values())

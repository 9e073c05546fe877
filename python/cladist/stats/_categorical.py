"""The categorical distribution."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._errors import NumberOverflowError, OperandError
from cladist._native import lib
from cladist.stats._draws import RandomState, Size
from cladist.stats._table import Table, Tabled, array_of, float_types, parsed_type


class FrozenCategorical(Tabled):
    """What calling `categorical` returns. It has the same methods, without `p`."""

    def __init__(self, p: ArrayLike, seed: RandomState = None) -> None:
        super().__init__(Table(lib.CLD_CATEGORICAL, {"p": array_of(p, "p")}, float_types(p)), seed)

    def __repr__(self) -> str:
        return f"<categorical over {self._table.dimension} categories>"

    def pmf(self, k: ArrayLike) -> Any:
        """Return the probability of the category `k`."""
        return self._at(lib.CLD_PDF, "k", k)

    def logpmf(self, k: ArrayLike) -> Any:
        """Return the logarithm of the pmf."""
        return self._at(lib.CLD_LOGPDF, "k", k)

    def cdf(self, k: ArrayLike) -> Any:
        """Return the probability of a category up to `k`."""
        return self._at(lib.CLD_CDF, "k", k)

    def sf(self, k: ArrayLike) -> Any:
        """Return the probability of a category above `k`, which is accurate where the cdf is 1."""
        return self._at(lib.CLD_SF, "k", k)

    def logcdf(self, k: ArrayLike) -> Any:
        """Return the logarithm of the cdf."""
        return self._at(lib.CLD_LOGCDF, "k", k)

    def logsf(self, k: ArrayLike) -> Any:
        """Return the logarithm of the sf."""
        return self._at(lib.CLD_LOGSF, "k", k)

    def ppf(self, q: ArrayLike) -> Any:
        """Return the first category whose cdf reaches `q`, or -1 for 0."""
        return self._at(lib.CLD_PPF, "q", q)

    def isf(self, q: ArrayLike) -> Any:
        """Return the first category whose sf is at most `q`, or -1 for 1."""
        return self._at(lib.CLD_ISF, "q", q)

    def mean(self) -> Any:
        """Return the mean."""
        return self._table.statistic(lib.CLD_MEAN)

    def var(self) -> Any:
        """Return the variance."""
        return self._table.statistic(lib.CLD_VARIANCE)

    def std(self) -> Any:
        """Return the standard deviation."""
        return self._table.statistic(lib.CLD_STD)

    def skewness(self) -> Any:
        """Return the skewness."""
        return self._table.statistic(lib.CLD_SKEWNESS)

    def kurtosis(self) -> Any:
        """Return the excess of the kurtosis over 3."""
        return self._table.statistic(lib.CLD_KURTOSIS)

    def support(self) -> tuple[Any, Any]:
        """Return the first and the last category."""
        table = self._table
        return table.statistic(lib.CLD_SUPPORT_LOW), table.statistic(lib.CLD_SUPPORT_HIGH)

    def rvs(
        self, size: Size = None, random_state: RandomState = None, *, dtype: DTypeLike | None = None
    ) -> Any:
        """Draw categories, like `Distribution.rvs`: int64 by default, unless `p` is a tensor."""
        table = self._table
        if dtype is None and table.place is not None:
            return self._draw(size, random_state, None)
        wanted = parsed_type(np.int64 if dtype is None else dtype, allows_integers=True)
        if wanted.kind == "f":
            return self._draw(size, random_state, wanted)
        if not table.is_checked:
            raise OperandError(
                "draws from weights that stay on the device are floats, so that invalid ones can "
                f"give NaN: convert them with .astype({wanted.name!r})"
            )
        if table.dimension - 1 > np.iinfo(wanted).max:
            raise NumberOverflowError(f"{table.dimension} categories do not fit {wanted}")
        return self._draw(size, random_state, None).astype(wanted)

    def _at(self, quantity: int, name: str, point: ArrayLike) -> Any:
        return self._table.at(quantity, array_of(point, name), float_types(point))


class Categorical:
    """The distribution of a category from 0 to ``len(p) - 1``, drawn from an alias table.

    Calling it prepares the table once, where each of its methods prepares it anew.

    Parameters
    ----------
    p : array_like or Tensor
        Weights of any positive sum, at most 2**24. A tensor may hold a batch in its leading axes.
    seed : int or generator, optional
        For draws that are given no `random_state`.

    Examples
    --------
    >>> loaded = cd.stats.categorical([1, 0, 3])
    >>> loaded.pmf([0, 1, 2])
    array([0.25, 0.  , 0.75])
    >>> np.unique(loaded.rvs(100, random_state=1))
    array([0, 2])
    """

    def __repr__(self) -> str:
        return "<distribution categorical(p)>"

    def __call__(self, p: ArrayLike, seed: RandomState = None) -> FrozenCategorical:
        """Fix the weights. An invalid one is a ValueError, unless it stays on the device."""
        return FrozenCategorical(p, seed)

    def pmf(self, k: ArrayLike, p: ArrayLike) -> Any:
        """Return the probability of the category `k`."""
        return self(p).pmf(k)

    def logpmf(self, k: ArrayLike, p: ArrayLike) -> Any:
        """Return the logarithm of the pmf."""
        return self(p).logpmf(k)

    def cdf(self, k: ArrayLike, p: ArrayLike) -> Any:
        """Return the probability of a category up to `k`."""
        return self(p).cdf(k)

    def sf(self, k: ArrayLike, p: ArrayLike) -> Any:
        """Return the probability of a category above `k`, which is accurate where the cdf is 1."""
        return self(p).sf(k)

    def logcdf(self, k: ArrayLike, p: ArrayLike) -> Any:
        """Return the logarithm of the cdf."""
        return self(p).logcdf(k)

    def logsf(self, k: ArrayLike, p: ArrayLike) -> Any:
        """Return the logarithm of the sf."""
        return self(p).logsf(k)

    def ppf(self, q: ArrayLike, p: ArrayLike) -> Any:
        """Return the first category whose cdf reaches `q`, or -1 for 0."""
        return self(p).ppf(q)

    def isf(self, q: ArrayLike, p: ArrayLike) -> Any:
        """Return the first category whose sf is at most `q`, or -1 for 1."""
        return self(p).isf(q)

    def mean(self, p: ArrayLike) -> Any:
        """Return the mean."""
        return self(p).mean()

    def var(self, p: ArrayLike) -> Any:
        """Return the variance."""
        return self(p).var()

    def std(self, p: ArrayLike) -> Any:
        """Return the standard deviation."""
        return self(p).std()

    def skewness(self, p: ArrayLike) -> Any:
        """Return the skewness."""
        return self(p).skewness()

    def kurtosis(self, p: ArrayLike) -> Any:
        """Return the excess of the kurtosis over 3."""
        return self(p).kurtosis()

    def support(self, p: ArrayLike) -> tuple[Any, Any]:
        """Return the first and the last category."""
        return self(p).support()

    def rvs(
        self,
        p: ArrayLike,
        size: Size = None,
        random_state: RandomState = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Any:
        """Draw categories, like `Distribution.rvs`: int64 by default, unless `p` is a tensor."""
        return self(p).rvs(size, random_state, dtype=dtype)


categorical = Categorical()

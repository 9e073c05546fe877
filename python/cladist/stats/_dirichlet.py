"""The Dirichlet distribution."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._errors import ArgumentError
from cladist._native import lib
from cladist._tensors import is_tensor
from cladist.stats._draws import RandomState, Size
from cladist.stats._host import Array
from cladist.stats._table import Table, Tabled, array_of, float_types, namespace

_SLACK = 1e-5  # CLD_DIRICHLET_SLACK, beyond which the library gives a density of 0


def _check_on_simplex(points: Array) -> None:
    """SciPy refuses such points too, which catches draws that were not transposed."""
    if np.any(points < 0):
        raise ArgumentError(f"the shares in x must be at least 0, and one is {np.nanmin(points)}")
    sums = np.asarray(points.sum(axis=-1, dtype=float))
    if (wrong := sums[abs(sums - 1) > _SLACK]).size:
        raise ArgumentError(f"the shares along the first axis of x must sum to 1, not {wrong[0]}")


class FrozenDirichlet(Tabled):
    """What calling `dirichlet` returns. It has the same methods, without `alpha`.

    Attributes
    ----------
    alpha : ndarray or Tensor
    """

    def __init__(self, alpha: ArrayLike, seed: RandomState = None) -> None:
        self.alpha = array_of(alpha, "alpha").copy()
        super().__init__(Table(lib.CLD_DIRICHLET, {"alpha": self.alpha}, float_types(alpha)), seed)

    def __repr__(self) -> str:
        return f"<dirichlet over {self._table.dimension} shares>"

    def pdf(self, x: ArrayLike) -> Any:
        """Return the density at points, whose shares lie along the first axis of `x`.

        The last share may be left out. A point off the simplex is a ValueError, or in a tensor has
        the density 0.
        """
        return self._at(lib.CLD_PDF, x)

    def logpdf(self, x: ArrayLike) -> Any:
        """Return the logarithm of `pdf`, also where that underflows."""
        return self._at(lib.CLD_LOGPDF, x)

    def mean(self) -> Any:
        """Return the mean of each share."""
        return self._table.squeezed(self._table.statistic(lib.CLD_MEAN))

    def var(self) -> Any:
        """Return the variance of each share."""
        return self._table.squeezed(self._table.statistic(lib.CLD_VARIANCE))

    def cov(self) -> Any:
        """Return the covariance matrix."""
        return self._table.squeezed(self._table.covariance())

    def rvs(
        self, size: Size = 1, random_state: RandomState = None, *, dtype: DTypeLike | None = None
    ) -> Any:
        """Draw points, like `Distribution.rvs`: of the shape ``(*size, len(alpha))``.

        A batch takes the default size as one draw for each member.
        """
        is_one_each = self._table.batch and isinstance(size, int) and size == 1
        return self._draw(None if is_one_each else size, random_state, dtype)

    def _at(self, quantity: int, x: ArrayLike) -> Any:
        points, count = array_of(x, "x"), self._table.dimension
        if points.ndim == 0 or points.shape[0] not in (count, count - 1):
            raise ArgumentError(
                f"x has the shape {points.shape}, but its first axis must hold {count} shares, or "
                "all but the last"
            )
        xp = namespace(points)
        points = xp.moveaxis(points, 0, -1)
        if points.shape[-1] < count:
            last = 1 - xp.sum(points, axis=-1, keepdims=True)
            last = xp.where(last < -_SLACK, last, xp.maximum(last, 0))
            points = xp.concat([points, last], axis=-1)
        results = self._table.at(quantity, points, float_types(x))
        if not is_tensor(points):
            # Only a point without density can be off the simplex.
            nothing = 0 if quantity == lib.CLD_PDF else -np.inf
            _check_on_simplex(points if is_tensor(results) else points[~(results > nothing)])
        return self._table.squeezed(results)


class Dirichlet:
    """The distribution of shares that sum to 1, as in `scipy.stats.dirichlet`.

    As there, a density takes the shares along the first axis, and draws have them along the last.

    Parameters
    ----------
    alpha : array_like or Tensor
        The concentrations, all above 0. A tensor may hold a batch in its leading axes.
    seed : int or generator, optional
        For draws that are given no `random_state`.

    Examples
    --------
    >>> shares = cd.stats.dirichlet([1, 2, 5])
    >>> shares.mean()
    array([0.125, 0.25 , 0.625])
    >>> shares.logpdf(shares.rvs(4, random_state=1).T).shape
    (4,)
    """

    def __repr__(self) -> str:
        return "<distribution dirichlet(alpha)>"

    def __call__(self, alpha: ArrayLike, seed: RandomState = None) -> FrozenDirichlet:
        """Fix the parameters. An invalid one is a ValueError, unless it stays on the device."""
        return FrozenDirichlet(alpha, seed)

    def pdf(self, x: ArrayLike, alpha: ArrayLike) -> Any:
        """Return the density at points, whose shares lie along the first axis of `x`."""
        return self(alpha).pdf(x)

    def logpdf(self, x: ArrayLike, alpha: ArrayLike) -> Any:
        """Return the logarithm of `pdf`, also where that underflows."""
        return self(alpha).logpdf(x)

    def mean(self, alpha: ArrayLike) -> Any:
        """Return the mean of each share."""
        return self(alpha).mean()

    def var(self, alpha: ArrayLike) -> Any:
        """Return the variance of each share."""
        return self(alpha).var()

    def cov(self, alpha: ArrayLike) -> Any:
        """Return the covariance matrix."""
        return self(alpha).cov()

    def rvs(
        self,
        alpha: ArrayLike,
        size: Size = 1,
        random_state: RandomState = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Any:
        """Draw points, like `Distribution.rvs`: of the shape ``(*size, len(alpha))``."""
        return self(alpha).rvs(size, random_state, dtype=dtype)


dirichlet = Dirichlet()

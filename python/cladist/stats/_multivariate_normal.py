"""The multivariate normal distribution."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._errors import ArgumentError
from cladist._native import lib
from cladist._tensors import is_tensor
from cladist.stats._draws import RandomState, Size
from cladist.stats._table import Table, Tabled, array_of, float_types, namespace


def _completed(mean: Any, cov: Any) -> tuple[Any, Any]:
    """Return the mean as vectors and the covariance as matrices, from SciPy's short forms."""
    cov = array_of(1 if cov is None else cov, "cov")
    if mean is None:
        mean = np.zeros(cov.shape[-1] if cov.ndim > 1 else 1)
    mean = array_of(mean, "mean")
    mean = mean.reshape(1) if mean.ndim == 0 else mean
    dim = mean.shape[-1]
    may_be_batch = is_tensor(mean) or is_tensor(cov)
    if cov.shape not in ((), (dim,), (dim, dim)):
        if not (may_be_batch and cov.shape[-2:] == (dim, dim)):
            raise ArgumentError(
                f"cov has the shape {cov.shape}, but with a mean of length {dim} it must be a "
                f"number, {dim} variances or a matrix of the shape {(dim, dim)}"
            )
    if cov.ndim < 2:
        cov = namespace(cov).where(np.eye(dim, dtype=bool), cov, 0)
    return mean.copy(), cov.copy()


class FrozenMultivariateNormal(Tabled):
    """What calling `multivariate_normal` returns. It has the same methods, without the parameters.

    Attributes
    ----------
    dim : int
    mean, cov : ndarray or Tensor
        The parameters, as a vector and a matrix.
    """

    def __init__(
        self, mean: ArrayLike | None = None, cov: ArrayLike = 1, seed: RandomState = None
    ) -> None:
        types = float_types(mean, cov)
        self.mean, self.cov = (
            x if is_tensor(x) or x.dtype.kind == "f" else x.astype(float)
            for x in _completed(mean, cov)
        )
        parameters = {"mean": self.mean, "cov": self.cov}
        super().__init__(Table(lib.CLD_MULTIVARIATE_NORMAL, parameters, types), seed)
        self.dim = self._table.dimension

    def __repr__(self) -> str:
        return f"<multivariate_normal in {self.dim} dimensions>"

    def pdf(self, x: ArrayLike) -> Any:
        """Return the density at points, whose coordinates lie along the last axis of `x`."""
        return self._at(lib.CLD_PDF, x)

    def logpdf(self, x: ArrayLike) -> Any:
        """Return the logarithm of the density, also where that underflows."""
        return self._at(lib.CLD_LOGPDF, x)

    def rvs(
        self, size: Size = None, random_state: RandomState = None, *, dtype: DTypeLike | None = None
    ) -> Any:
        """Draw points, like `Distribution.rvs`: of the shape ``(*size, dim)``, less axes of 1."""
        return self._table.squeezed(self._draw(size, random_state, dtype))

    def _at(self, quantity: int, x: ArrayLike) -> Any:
        points = array_of(x, "x")
        if points.ndim == 0 or (points.ndim == 1 and self.dim == 1):
            points = namespace(points).broadcast_to(points[..., None], (*points.shape, self.dim))
        if points.shape[-1] != self.dim:
            raise ArgumentError(
                f"x has the shape {points.shape}, but a point has {self.dim} coordinates"
            )
        return self._table.squeezed(self._table.at(quantity, points, float_types(x)))


class MultivariateNormal:
    """The normal distribution of a vector, as in `scipy.stats.multivariate_normal`.

    Calling it factors the covariance once, where each of its methods factors it anew.

    Parameters
    ----------
    mean : array_like or Tensor, optional
        By default zeros. Tensors may hold a batch in their leading axes.
    cov : array_like or Tensor, optional
        A symmetric, positive definite matrix, or its diagonal, or one variance for all.
    allow_singular : bool, optional
        Must be false: a singular covariance is not supported.
    seed : int or generator, optional
        For draws that are given no `random_state`.

    Examples
    --------
    >>> pair = cd.stats.multivariate_normal([0, 1], [[2, 0.5], [0.5, 1]])
    >>> round(float(pair.logpdf([0, 1])), 4)
    -2.1177
    >>> pair.rvs(5, random_state=1).shape
    (5, 2)
    """

    def __repr__(self) -> str:
        return "<distribution multivariate_normal(mean=None, cov=1)>"

    def __call__(
        self,
        mean: ArrayLike | None = None,
        cov: ArrayLike = 1,
        allow_singular: bool = False,
        seed: RandomState = None,
    ) -> FrozenMultivariateNormal:
        """Fix the parameters. An invalid one is a ValueError, unless it stays on the device."""
        if allow_singular:
            raise ArgumentError("allow_singular is not supported: cov must be positive definite")
        return FrozenMultivariateNormal(mean, cov, seed)

    def pdf(
        self,
        x: ArrayLike,
        mean: ArrayLike | None = None,
        cov: ArrayLike = 1,
        allow_singular: bool = False,
    ) -> Any:
        """Return the density at points, whose coordinates lie along the last axis of `x`."""
        return self(mean, cov, allow_singular).pdf(x)

    def logpdf(
        self,
        x: ArrayLike,
        mean: ArrayLike | None = None,
        cov: ArrayLike = 1,
        allow_singular: bool = False,
    ) -> Any:
        """Return the logarithm of the density, also where that underflows."""
        return self(mean, cov, allow_singular).logpdf(x)

    def rvs(
        self,
        mean: ArrayLike | None = None,
        cov: ArrayLike = 1,
        size: Size = None,
        random_state: RandomState = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Any:
        """Draw points, like `Distribution.rvs`: of the shape ``(*size, dim)``, less axes of 1."""
        return self(mean, cov).rvs(size, random_state, dtype=dtype)


multivariate_normal = MultivariateNormal()

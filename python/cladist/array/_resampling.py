"""A generator's draws from the rows of a tensor."""

import math
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

import cladist.array as xp
from cladist._devices import Device
from cladist._errors import ArgumentError
from cladist.array._arguments import Integers, lengths
from cladist.array._tensor import Tensor

if TYPE_CHECKING:
    from cladist.array.random import Generator


class Resampling:
    __slots__ = ()

    if TYPE_CHECKING:
        device: Device
        random: Any
        integers: Any
        standard_exponential: Any

    def permutation(self, x: ArrayLike) -> Tensor:
        """Put the rows of a tensor in a random order.

        Parameters
        ----------
        x : Tensor or int
            An int stands for ``arange(x)``.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.sort(xp.random.default_rng(1).permutation(4))
        Tensor([0, 1, 2, 3])
        """
        rows = self._rows(x)
        return rows[self._order(len(rows))]

    def choice(
        self,
        a: ArrayLike,
        size: Integers | None = None,
        replace: bool = True,
        p: ArrayLike | None = None,
    ) -> Tensor:
        """Draw rows of a tensor.

        Parameters
        ----------
        a : Tensor or int
            An int stands for ``arange(a)``.
        size : int or tuple of int, optional
            The shape of the draws. By default there is one.
        replace : bool
            Whether a row can be drawn again.
        p : array_like, optional
            A weight for each row, of any positive sum. They are read and checked on the host.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.random.default_rng(1).choice([5, 6, 7], 3, p=[0, 1, 0])
        Tensor([6, 6, 6])
        """
        from cladist.stats import categorical

        rows, shape = self._rows(a), () if size is None else tuple(lengths(size)[1])
        weights = None if p is None else np.asarray(p, float)
        if weights is not None and weights.shape != (len(rows),):
            raise ArgumentError(f"p needs a weight for each of {len(rows)} rows")
        family = None if weights is None else categorical(weights)
        if replace and family is not None:
            return rows[family.rvs(shape, cast("Generator", self))]
        if replace:
            return rows[self.integers(len(rows), size=shape)]

        count, most = math.prod(shape), len(rows) if weights is None else np.count_nonzero(weights)
        if count > most:
            raise ArgumentError(f"{count} rows cannot be drawn from {most} without replacement")
        if weights is None:
            order = self._order(len(rows))
        else:  # Efraimidis and Spirakis: the first to finish an exponential race
            times = self.standard_exponential(len(rows))
            rates = xp.asarray(weights / weights.max(), dtype=times.dtype, device=self.device)
            order = xp.argsort(times / rates)
        return rows[xp.reshape(order[:count], shape)]

    def _rows(self, a: Any) -> Tensor:
        if isinstance(a, int | np.integer):
            return xp.arange(int(a), device=self.device)
        return xp.asarray(a, device=self.device)

    def _order(self, count: int) -> Tensor:
        keys = self.random(count)
        order = xp.argsort(keys)
        # Among float32's few values there are ties, which a stable sort would leave in order.
        return order if keys.dtype == xp.float64 else order[xp.argsort(self.random(count))]

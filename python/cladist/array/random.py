"""Tensors of random numbers.

An element is a pure function of the seed, the count of earlier draws and its own position. So it is
the same however the tensor is shifted, read or fused, and a draw takes no memory of its own.
"""

import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cladist._devices import Device, DeviceChoice
from cladist._errors import ArgumentError, StateError
from cladist._native import Handle, create, lib
from cladist.array._arguments import Integers, lengths, numpy_errors
from cladist.array._distributions import Distributions
from cladist.array._dtypes import code_of
from cladist.array._manipulation import broadcast_shapes
from cladist.array._names import missing_draw
from cladist.array._operands import asarray
from cladist.array._place import is_tracing, place_of
from cladist.array._resampling import Resampling
from cladist.array._tensor import Tensor, make

__all__ = ["Generator", "default_rng"]


class Generator(Distributions, Resampling):
    """A stream of random tensors, with the method names of NumPy's `Generator` but other values.

    Parameters
    ----------
    seed, device
        As for `default_rng`.

    Attributes
    ----------
    device : Device

    Examples
    --------
    >>> rng = xp.random.Generator(1)
    >>> rng.random((2, 3)).shape
    (2, 3)
    """

    __slots__ = ("__weakref__", "_handle", "_place", "device")

    def __init__(self, seed: Any = None, *, device: DeviceChoice = None) -> None:
        if is_tracing():
            raise StateError(
                "a generator made in a jit function would not start afresh at each call: "
                "make it outside, and pass it in"
            )
        self._place = place_of(device)
        self._handle: Handle = create("generator", self._place.context, _key(seed))
        self.device: Device = self._place.device

    if not TYPE_CHECKING:
        __getattr__ = staticmethod(missing_draw)

    def __repr__(self) -> str:
        return f"Generator(device={self.device.name!r})"

    def random(self, size: Integers | None = None, dtype: DTypeLike | None = None) -> Tensor:
        """Draw uniformly between 0 and 1. Neither end occurs.

        Parameters
        ----------
        size : int or tuple of int, optional
            The shape. By default rank 0.
        dtype : {float32, float64}, optional
            By default float64, or float32 on a device without doubles.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> x = xp.random.default_rng(1).random(1000)
        >>> bool(xp.all((0 < x) & (x < 1)))
        True
        """
        return self._draw(lib.cld_tensor_uniform, size, dtype)

    def standard_normal(
        self, size: Integers | None = None, dtype: DTypeLike | None = None
    ) -> Tensor:
        """Draw from the normal distribution with mean 0 and variance 1.

        Parameters
        ----------
        size, dtype
            As for `random.Generator.random`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.random.default_rng(1).standard_normal(5, xp.float32).dtype
        dtype('float32')
        """
        return self._draw(lib.cld_tensor_normal, size, dtype)

    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: Integers | None = None,
        dtype: DTypeLike | None = None,
    ) -> Tensor:
        """Draw uniformly between two bounds.

        Parameters
        ----------
        low, high : float or Tensor
        size : int or tuple of int, optional
            The shape. By default that to which the parameters broadcast.
        dtype : {float32, float64}, optional
            The parameters are cast to it.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> xp.random.default_rng(1).uniform(0, xp.asarray([1.0, 10.0, 100.0])).shape
        (3,)
        """
        draws, (low, high) = self._with_parameters(self.random, size, dtype, low, high)
        return draws * (high - low) + low

    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Integers | None = None,
        dtype: DTypeLike | None = None,
    ) -> Tensor:
        """Draw from a normal distribution.

        Parameters
        ----------
        loc, scale : float or Tensor
            The mean and the standard deviation. A negative scale is an error, unless it lies in a
            tensor, which is not read.
        size, dtype
            As for `random.Generator.uniform`.

        Returns
        -------
        Tensor

        Examples
        --------
        >>> x = xp.random.default_rng(1).normal(5.0, 0.1, size=10_000)
        >>> round(float(xp.mean(x)), 1)
        5.0
        """
        if type(scale) in (int, float):
            negative = scale < 0  # type: ignore[operator]
        else:
            negative = isinstance(scale, np.number | np.ndarray) and np.any(np.less(scale, 0))
        if negative:
            raise ArgumentError(f"scale must not be negative, and is {scale!s}")
        draws, (loc, scale) = self._with_parameters(self.standard_normal, size, dtype, loc, scale)
        return draws * scale + loc

    def _draw(self, call: Any, size: Integers | None, dtype: DTypeLike | None) -> Tensor:
        return make(call, self._handle, code_of(dtype), *lengths(() if size is None else size))

    def _with_parameters(
        self,
        draw: Callable[..., Tensor],
        size: Integers | None,
        dtype: DTypeLike | None,
        *parameters: Any,
    ) -> tuple[Tensor, list[Tensor | float]]:
        """Return the draws and the parameters. A bad parameter uses up no draw."""
        dtype = self._place.default_float if dtype is None else dtype
        converted: list[Tensor | float] = [
            float(value)
            if type(value) in (int, float)
            else asarray(value, dtype=dtype, device=self.device)
            for value in parameters
        ]
        shapes = [value.shape for value in converted if isinstance(value, Tensor)]
        if size is None:
            size = broadcast_shapes(*shapes)
        elif shapes and broadcast_shapes(size, *shapes) != tuple(lengths(size)[1]):
            raise ArgumentError(f"parameters of the shapes {shapes} do not fit the size {size}")
        return draw(size, dtype), converted


def _key(seed: Any) -> int:
    if seed is None:
        return secrets.randbits(64)
    if isinstance(seed, int | np.integer) and 0 <= seed < 2**64:
        return int(seed)
    with numpy_errors():
        mixer = seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)
    return int(mixer.generate_state(1, np.uint64)[0])


def default_rng(seed: Any = None, *, device: DeviceChoice = None) -> Generator:
    """Make a generator of random tensors.

    Parameters
    ----------
    seed : int, sequence of int, numpy.random.SeedSequence or Generator, optional
        One below 2**64 gives the draws that it gives in C. By default it comes from the system. A
        generator is returned as it is.
    device : Device, str or int, optional

    Returns
    -------
    Generator

    Examples
    --------
    >>> first, second = xp.random.default_rng(7), xp.random.default_rng(7)
    >>> first.random(3) == second.random(3)
    Tensor([ True,  True,  True])
    """
    return seed if isinstance(seed, Generator) else Generator(seed, device=device)


def __dir__() -> list[str]:
    return __all__

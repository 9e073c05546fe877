"""Where tensors live: a device, its context, and the numbers last used there."""

import functools
import threading
from typing import Any

import numpy as np

from cladist._devices import Device, DeviceChoice, _contexts, open_device
from cladist._native import Handle, create
from cladist.array._dtypes import DType

INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1
NUMBERS_KEPT = 256


class Place:
    """There is one for each device in use."""

    __slots__ = ("context", "default_float", "device", "integers", "reals")

    def __init__(self, device: Device, context: Handle) -> None:
        self.device = device
        self.context = context
        self.default_float: DType = np.dtype(np.float64 if device.has_float64 else np.float32)
        # Apart, because 1 and 1.0 are one key.
        self.integers: dict[int, Handle] = {}
        self.reals: dict[float | str, Handle] = {}

    def real(self, value: float) -> Handle:
        key = value or str(value)  # So are 0.0 and -0.0.
        return self.reals.get(key) or self._keep(self.reals, key, value, "real")

    def integer(self, value: int) -> Handle:
        """The value must fit an int64."""
        return self.integers.get(value) or self._keep(self.integers, value, value, "integer")

    def _keep(self, numbers: dict[Any, Handle], key: object, value: float, kind: str) -> Handle:
        if len(numbers) >= NUMBERS_KEPT:
            numbers.clear()
        number = numbers[key] = create("tensor", self.context, value, by=kind)
        return number


_places: dict[Handle, Place] = {}


@functools.lru_cache(maxsize=64, typed=True)
def place_of(choice: DeviceChoice) -> Place:
    """Find the device. What a choice means, None too, is looked up only once."""
    device, context = open_device(choice)
    return _places.setdefault(context, Place(device, context))


def place_with(context: Handle) -> Place:
    """Find the place of a context that `open_device` gave."""
    return _places.get(context) or next(
        place_of(index) for index, opened in list(_contexts.items()) if opened == context
    )


# The threads that are within the trace of a jit function.
tracers: set[int] = set()


def is_tracing() -> bool:
    return threading.get_ident() in tracers

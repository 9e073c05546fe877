"""Forcing work, waiting for it, and counting it."""

from dataclasses import dataclass, fields

from cladist._devices import DeviceChoice
from cladist._errors import OperandError
from cladist._native import Handle, check, lib, sized
from cladist.array._place import Place, place_of
from cladist.array._tensor import Tensor


@dataclass(frozen=True)
class DeviceStats:
    """What a device has done in this process, as `device_stats` reports it.

    Attributes
    ----------
    bytes_in_use, peak_bytes : int
        Device memory that live objects hold, now and at its most.
    pooled_bytes : int
        Released, and kept for reuse.
    allocations : int
        Buffers that came from the driver, and not from that pool.
    compilations, launches : int
    reads : int
        Copies to the host, each of which waits for the device.

    Examples
    --------
    >>> used = xp.device_stats()
    >>> used.bytes_in_use <= used.peak_bytes
    True
    """

    bytes_in_use: int
    peak_bytes: int
    pooled_bytes: int
    allocations: int
    compilations: int
    launches: int
    reads: int


def evaluate(*tensors: Tensor) -> None:
    """Queue the work that tensors wait for, in as few kernels as it can, and return at once.

    Nothing needs this. It lets several results share a kernel, and marks where a timing starts.

    Parameters
    ----------
    *tensors : Tensor

    Examples
    --------
    >>> x = xp.asarray([1.0, 2.0, 3.0])
    >>> double, square = 2 * x, x * x
    >>> before = xp.device_stats().launches
    >>> xp.evaluate(double, square)
    >>> xp.device_stats().launches - before
    1
    """
    by_place: dict[Place, list[Handle]] = {}
    for x in tensors:
        if type(x) is not Tensor:
            raise OperandError(f"each argument must be a tensor, and one is {type(x).__name__}")
        by_place.setdefault(x._place, []).append(x._handle)
    for handles in by_place.values():
        check(lib.cld_tensor_evaluate(len(handles), handles))


def synchronize(device: DeviceChoice = None) -> None:
    """Wait for the work that is queued. Lazy results are not queued until `evaluate`.

    Parameters
    ----------
    device : Device, str or int, optional

    Examples
    --------
    >>> y = 2 * xp.asarray([1.0, 2.0, 3.0])
    >>> xp.evaluate(y)
    >>> xp.synchronize()
    """
    check(lib.cld_context_finish(place_of(device).context))


def device_stats(device: DeviceChoice = None) -> DeviceStats:
    """Count the memory, compilations and launches of a device.

    Parameters
    ----------
    device : Device, str or int, optional

    Returns
    -------
    DeviceStats

    Examples
    --------
    >>> before = xp.device_stats().launches
    >>> lazy = xp.tanh(xp.ones(1000)) + 1
    >>> xp.device_stats().launches - before
    0
    """
    counts = sized("cld_context_stats")
    check(lib.cld_context_get_stats(counts, place_of(device).context))
    return DeviceStats(*(getattr(counts, field.name) for field in fields(DeviceStats)))

"""The machine's devices, and the one context that the package keeps for each."""

import functools
import os
import threading
from contextlib import suppress
from dataclasses import dataclass

from cladist._errors import Error
from cladist._native import Handle, c_string, check, create, ffi, lib, sized, text


@dataclass(frozen=True)
class Device:
    """An OpenCL device, as `devices` lists it.

    Attributes
    ----------
    index : int
    name, platform : str
    is_gpu, has_float64 : bool
    compute_units : int
    memory : int
        In bytes.

    Examples
    --------
    >>> largest = max(cd.devices(), key=lambda device: device.memory)
    >>> largest.compute_units > 0
    True
    """

    index: int
    name: str
    platform: str
    is_gpu: bool
    has_float64: bool
    compute_units: int
    memory: int


DeviceChoice = Device | str | int | None

_contexts: dict[int, Handle] = {}
_lock = threading.Lock()


def _describe(index: int) -> Device:
    info = sized("cld_device_info")
    check(lib.cld_device_describe(info, index))
    names = text(info.name), text(info.platform)
    return Device(index, *names, info.is_gpu, info.has_float64, info.compute_units, info.memory)


def devices() -> list[Device]:
    """List the devices of all OpenCL platforms.

    Returns
    -------
    list of Device
        Any of them serves as the `device` of a search.

    Raises
    ------
    DeviceError
        If there is none. The message says what to install.

    Examples
    --------
    >>> cd.devices()[0].index
    0
    """
    count = ffi.new("int *")
    check(lib.cld_device_count(count))
    return [_describe(index) for index in range(count[0])]


def find_device(choice: DeviceChoice, process: int = 0) -> Device:
    """The processes of a job on one machine, numbered from 0, take the matching devices in turn."""
    wanted = choice.index if isinstance(choice, Device) else "" if choice is None else choice
    return _find(str(wanted), process, os.environ.get("CLADIST_DEVICE"))


@functools.lru_cache(maxsize=64)
def _find(wanted: str, process: int, default: str | None) -> Device:
    """The library reads the `default` itself. Asking a driver about its devices is slow."""
    found = ffi.new("int *")
    check(lib.cld_device_find(found, c_string(wanted), process))
    return _describe(found[0])


def context_of(device: Device) -> Handle:
    """Return the device's context, which holds the compiled programs and so is kept."""
    with _lock:
        if device.index not in _contexts:
            _contexts[device.index] = create("context", b"%d" % device.index)
        return _contexts[device.index]


def open_device(choice: DeviceChoice, process: int = 0) -> tuple[Device, Handle]:
    device = find_device(choice, process)
    return device, context_of(device)


def open_early(choice: DeviceChoice, process: int) -> None:
    """Have a thread open the first device, which takes a driver some tenths of a second."""

    def work() -> None:
        with suppress(Error):  # Whoever needs the device meets it again.
            open_device(choice, process)

    if not _contexts:  # It is no daemon, since a driver may crash if Python ends under it.
        threading.Thread(target=work, name="cladist", daemon=False).start()

"""The default device's precision, which is float32 if it has no doubles."""

import numpy as np
import pytest

from cladist import _devices

HAS_FLOAT64 = _devices.open_device(None)[0].has_float64
FLOAT = np.dtype(np.float64 if HAS_FLOAT64 else np.float32)

needs_float64 = pytest.mark.skipif(not HAS_FLOAT64, reason="the device has no doubles")


def margin(in_float64, in_float32=2e-5):
    """The default allows for a few hundred roundings, or for a few whose terms cancel."""
    return in_float64 if HAS_FLOAT64 else in_float32


def narrowed(dtype):
    """The type that the device gives where NumPy gives this one."""
    return FLOAT if dtype == np.float64 else np.dtype(dtype)

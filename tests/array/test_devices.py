"""Tensors on two devices. PoCL is asked for two before it loads."""

import os

import numpy as np
import pytest

import cladist as cd
import cladist.array as xp


@pytest.fixture(scope="module")
def other():
    os.environ.setdefault("POCL_DEVICES", "pthread pthread")
    others = [device for device in cd.devices() if device != xp.zeros(0).device]
    if not others:
        pytest.skip("there is one device")
    return others[0]


def test_a_tensor_moves_and_its_results_stay_with_it(other):
    array = np.array([1.0, 2.0], np.float32)
    here = xp.asarray(array)
    there = here.to_device(other)
    double = xp.jit(lambda x, k: x * k)
    assert double(here, 2.0).device == here.device != other
    results = [there * 2.0, array + there, double(there, 2.0), xp.full_like(there, 2) * array]
    xp.evaluate(here, *results)
    for result in results:
        assert result.device == other
        np.testing.assert_array_equal(np.asarray(result), array * 2, strict=True)
    assert xp.random.default_rng(1, device=other).normal(array).device == other
    assert xp.device_stats(other).bytes_in_use > 0


def test_devices_do_not_mix(other):
    here, there = xp.ones(2), xp.ones(2, device=other)
    for combine in xp.add, xp.jit(xp.add), lambda *parts: xp.concat(parts):
        with pytest.raises(cd.ArgumentError, match=r"context|device"):
            combine(here, there)
    with pytest.raises(ValueError, match="copy=False"):
        xp.asarray(here, device=other, copy=False)

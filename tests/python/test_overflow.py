"""Checks for overflow go where the data cannot fail them, and stay where it can."""

import numpy as np
import pytest
from precision import FLOAT

import cladist as cd

SPACE = {"n": cd.Int(0, 8)}


def products(n, data):
    return sum(data[i] * data[j] for i in range(n) for j in range(n))


def shared_products(n, data):
    total = 0
    for i in cd.prange(n):
        total += data[i] * data[i] * 8
    return total


def queues(n, data):
    free = [0, 0]
    for i in range(n):
        for _ in range(8):
            free[i % 2] = max(free) + data[i] * data[i]
    return max(free)


def countdown(n, data):
    total = 0
    for i in range(n, -n, -1):
        total -= data[i % 8] * data[0] * 4
    return total


def doubling(n, data):
    a = b = data[0]
    for _ in range(5 * n):
        a, b = a + b, a + b
    return a


def until(n, data):
    total = turns = 0
    while turns < 8 * n:
        total += data[0] * data[0]
        turns += 1
    return total


@pytest.mark.parametrize("function", [products, shared_products, queues, countdown])
def test_small_data_needs_no_check(function):
    sources = [cd.compile(function, SPACE, {"data": [top] * 8}).source for top in (1, 10**7)]
    assert "OverflowError" not in sources[0]
    assert sources[0] == sources[1]


@pytest.mark.parametrize(
    "function", [products, shared_products, queues, countdown, doubling, until]
)
def test_data_that_can_overflow_is_checked(function):
    data = [-400_000_000] * 8
    assert abs(function(8, data)) > 2**63
    compiled = cd.compile(function, SPACE, {"data": data})
    assert compiled({"n": np.array([6])})[0] == FLOAT.type(function(6, data))
    with pytest.raises(OverflowError):
        compiled({"n": np.array([8])})

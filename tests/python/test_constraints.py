"""`cd.require`: shortfalls, tolerances and scales."""

import numpy as np
import pytest
from precision import margin

import cladist as cd


def positive(x):
    return x > 0


def every_form(case, a, n, v):
    if case == 0:
        cd.require(a <= 1)
    elif case == 1:
        cd.require(2 <= a < 2 * n)
    elif case == 2:
        cd.require(n < 3)
    elif case == 3:
        cd.require(a == 1)
    elif case == 4:
        cd.require(a == n, tol=0.5)
    elif case == 5:
        cd.require(v >= a, scale=4)
    elif case == 6:
        for element in v:
            cd.require(positive(element - a) and n != 0)
    elif case == 7:
        cd.require(a > 1)
    elif case == 8:
        cd.require(np.sqrt(a) <= 9)
    elif case == 9:
        cd.require([element < a for element in v])
    return 0


@pytest.fixture(scope="module")
def compiled():
    space = {"case": cd.Int(0, 9), "a": cd.Real(-9, 9), "n": cd.Int(0, 9), "v": cd.Real(0, 9, 3)}
    return cd.compile(every_form, space)


@pytest.mark.parametrize(
    ("case", "a", "n", "violation"),
    [
        (0, 1, 0, 0),
        (0, 3.5, 0, 2.5),
        (1, 3, 2, 0),
        (1, 1.5, 0, 0.5 + 1.5),
        (2, 0, 2, 0),
        (2, 0, 3, 1),
        (3, 1.00009, 0, 0),
        (3, -1, 0, 2 - 1e-4),
        (4, 2.5, 2, 0),
        (4, 4, 2, 1.5),
        (5, 2.5, 0, (1.5 + 0.5) / 4),
        (6, 2.5, 1, 2),
        (7, 1, 0, 1e-38),
        (8, -1, 0, np.nan),
        (9, 1.5, 0, 2),
    ],
)
def test_violations(compiled, case, a, n, violation):
    _, got = compiled.evaluate({"case": [case], "a": [a], "n": [n], "v": [[1, 2, 3]]})
    np.testing.assert_allclose(got, violation, atol=1e-15)
    assert (got[0] == 0) == (violation == 0)


def conflicting(x, unit):
    """The two cannot both hold. If they weigh alike, the least violation is in the middle."""
    cd.require(unit * np.maximum(x[0], 0) ** 2 <= 0, name="left")
    cd.require(np.maximum(1 - x[0], 0) ** 2 <= 0)
    return x[0]


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_constraints_of_any_magnitude_weigh_alike(unit):
    result = cd.minimize(conflicting, [(0, 1)], {"unit": unit}, seed=1, max_generations=30)
    (x,) = result.x
    assert not result.feasible
    assert 0.35 < x < 0.65
    wanted = {"left": unit * x**2, "np.maximum(1 - x[0], 0) ** 2 <= 0": (1 - x) ** 2}
    assert result.violations == pytest.approx(wanted)
    assert "left" in repr(result)


def at_most(value, limit):
    cd.require(value <= limit)


def test_a_helper_called_twice_states_two_constraints():
    def volume(x):
        at_most(x[0] * 1e6, 2e6)
        at_most(x[1], 3)
        cd.require(x[0] + x[2] == 4, tol=1e-2)
        return x.prod()

    result = cd.maximize(volume, [(0, 9)] * 3, seed=1)
    assert result.feasible
    assert list(result.violations.values()) == [0, 0, 0]
    assert result.fun == pytest.approx(2 * 3 * 2.01, rel=margin(1e-12))


def test_a_plain_call_does_nothing():
    assert conflicting([5.0], 1) == 5

"""Problems for the tests of checkpoints and ranks, which other processes import too."""

import numpy as np

import cladist as cd

SPACE = {"x": cd.Real(-5, 5, size=3), "n": cd.Int(0, 99)}
DATA = {"aim": [1.0, -2.0, 0.5]}
PRICE = 0.25


def fenced(x, n, aim):
    """Has two constraints, so its search draws scales for them from its seed."""
    cd.require(x[0] + x[1] >= 3)
    cd.require(1000 * n >= 40_000)
    return np.sum((x - aim) ** 2) + PRICE * n


def both(x, n, aim):
    return np.sum((x - aim) ** 2) + n, np.sum(x**2) + n


def state(result):
    """All of a result that must not depend on how the search got there."""
    x = {name: np.asarray(value).tolist() for name, value in result.x.items()}
    counters = result.nit, result.nfev, result.nan_count, result.seed
    return x, np.asarray(result.fun).tolist(), counters, result.history.tobytes()

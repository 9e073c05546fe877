"""Recovering the coefficients of (x + y)^10 from samples of it: integers, with a target."""

import numpy as np

import cladist as cd

DEGREE = 10


def sample():
    """Return each term's value at each sample, and the polynomial's."""
    x, y = 1, np.linspace(-1, 1, 41)
    terms = np.column_stack([x ** (DEGREE - k) * y**k for k in range(DEGREE + 1)])
    return {"terms": terms, "values": (x + y) ** DEGREE}


def error(coefficients, terms, values):
    return np.linalg.norm(terms @ coefficients - values)


if __name__ == "__main__":
    space = {"coefficients": cd.Int(-1000, 1000, size=DEGREE + 1)}
    result = cd.minimize(error, space, data=sample(), target=1e-6, seed=1)
    print(f"error {result.fun:.2g}: coefficients", *result.x["coefficients"])

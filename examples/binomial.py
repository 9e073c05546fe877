"""Recovering the coefficients of (x + y)^10 from samples of it: integers, with a target."""

import numpy as np

import cladist as cd

DEGREE = 10


def sample():
    """Return each term's value at each sample, and the polynomial's.

    At real points the terms look so much alike that wrong coefficients cancel, and trap a search.
    With y at the roots of unity they are orthogonal.
    """
    x, y = 1, np.exp(2j * np.pi * np.arange(DEGREE + 1) / (DEGREE + 1))
    terms = np.column_stack([x ** (DEGREE - k) * y**k for k in range(DEGREE + 1)])
    values = (x + y) ** DEGREE
    # A device has no complex numbers, so each sample becomes two real ones.
    return {
        "terms": np.concatenate([terms.real, terms.imag]),
        "values": np.concatenate([values.real, values.imag]),
    }


def error(coefficients, terms, values):
    return np.linalg.norm(terms @ coefficients - values)


if __name__ == "__main__":
    space = {"coefficients": cd.Int(-1000, 1000, size=DEGREE + 1)}
    result = cd.minimize(error, space, data=sample(), target=1e-2, seed=1)
    print(f"error {result.fun:.2g}: coefficients", *result.x["coefficients"])

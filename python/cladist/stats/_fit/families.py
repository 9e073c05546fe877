"""What a fit needs to know of single distributions."""

import enum
from collections.abc import Callable
from typing import Any


class Kind(enum.Enum):
    """The values that a shape can have."""

    POSITIVE = enum.auto()
    NOT_NEGATIVE = enum.auto()
    ABOVE_ONE = enum.auto()
    PROBABILITY = enum.auto()
    REAL = enum.auto()
    COUNT = enum.auto()  # Whole, and no value can exceed it.
    END = enum.auto()  # An end of the support, which is best at the data's own.


# All other shapes are positive.
KINDS = {
    "bernoulli": {"p": Kind.PROBABILITY},
    "betabinom": {"n": Kind.COUNT},
    "binom": {"n": Kind.COUNT, "p": Kind.PROBABILITY},
    "genextreme": {"c": Kind.REAL},
    "genpareto": {"c": Kind.REAL},
    "geom": {"p": Kind.PROBABILITY},
    "hypergeom": {"M": Kind.COUNT, "n": Kind.COUNT, "N": Kind.COUNT},
    "johnsonsu": {"a": Kind.REAL},
    "nbinom": {"p": Kind.PROBABILITY},
    "ncx2": {"nc": Kind.NOT_NEGATIVE},
    "poisson": {"mu": Kind.NOT_NEGATIVE},
    "randint": {"low": Kind.END, "high": Kind.END},
    "triang": {"c": Kind.PROBABILITY},
    "truncnorm": {"a": Kind.END, "b": Kind.END},
    "vonmises": {"kappa": Kind.NOT_NEGATIVE},
    "zipf": {"a": Kind.ABOVE_ONE},
}

# The density never rises, so the support is best begun at the least value.
FALLING = "expon", "halfnorm", "pareto", "uniform"

# Whatever the shapes, the density can be positive at the lower end, and has no pole there.
CLOSED_BELOW = (*FALLING, "genpareto", "triang", "truncnorm")
CLOSED_ABOVE = "triang", "truncnorm", "uniform"

# No pole, but a peak so near the lower end that a regular maximum can lie within the margins.
PEAKED_AT_END = ("lognorm",)

# Their tails can be so heavy that the likelihood grows without bound as the scale shrinks about one
# value.
HEAVY = "cauchy", "genpareto", "johnsonsu", "pareto", "t"

PERIODIC = ("vonmises",)

# For starting values: one shape of a discrete distribution, from the mean and the other shapes.
BY_MEAN: dict[str, tuple[str, Callable[..., Any]]] = {
    "bernoulli": ("p", lambda mean: mean),
    "betabinom": ("b", lambda mean, n, a: a * (n - mean) / mean),
    "binom": ("p", lambda mean, n: mean / n),
    "geom": ("p", lambda mean: 1 / mean),
    "hypergeom": ("M", lambda mean, n, drawn: n * drawn / mean),
    "nbinom": ("p", lambda mean, n: n / (n + mean)),
    "poisson": ("mu", lambda mean: mean),
    "skellam": ("mu1", lambda mean, mu2: mean + mu2),
}


def kind_of(name: str, shape: str) -> Kind:
    return KINDS.get(name, {}).get(shape, Kind.POSITIVE)

"""Shapes for each distribution: an ordinary set first, and then small and large ones."""

from math import inf

PLAIN = "cauchy expon gumbel_r halfnorm laplace levy logistic maxwell norm rayleigh uniform"
SINGLE = {
    "bernoulli": [0.35, 0.002, 0.97],
    "chi": [3.5, 0.05, 3e4],
    "chi2": [7, 0.05, 3e4],
    "fisk": [5.5, 0.1, 300],
    "gamma": [3.25, 0.02, 0.8, 17, 4e4],
    "genextreme": [0.1, -0.2, 0, 1.5, 1e-5],
    "genpareto": [0.2, -0.3, 0, 4, -1],
    "geom": [0.2, 2e-5, 0.95],
    "invgamma": [5.5, 0.1, 3e4],
    "invgauss": [0.4, 2e-4, 300],
    "lognorm": [0.6, 0.01, 5],
    "nakagami": [1.7, 0.03, 2e3],
    "pareto": [4.5, 0.1, 300],
    "poisson": [6.5, 0.03, 10, 50, 3e4],
    "t": [6.5, 0.15, 3e4],
    "triang": [0.7, 0.002, 1],
    "vonmises": [3, 0.01, 15, 3e3],
    "weibull_min": [2.2, 0.1, 300],
    "zipf": [5.5, 1.2, 9],
}
SHAPES = {
    **{name: [()] for name in PLAIN.split()},
    **{name: [(value,) for value in values] for name, values in SINGLE.items()},
    "beta": [(3.5, 1.25), (0.3, 0.6), (0.05, 700), (2e4, 9e3), (40, 0.7)],
    "betabinom": [(30, 1.5, 6), (2000, 0.2, 0.4), (4000, 40, 7)],
    "betaprime": [(1.5, 6.5), (0.1, 0.2), (300, 2e4)],
    "binom": [(25, 0.2), (5000, 0.0004), (30, 0.6), (2e5, 0.65)],
    "f": [(7, 11), (0.2, 0.3), (2e4, 50)],
    "hypergeom": [(60, 25, 14), (900, 800, 500), (1e5, 40, 3000), (2e5, 7e4, 6e4)],
    "johnsonsu": [(-0.5, 1.5), (2, 0.2), (1, 300)],
    "nbinom": [(3.5, 0.3), (0.05, 0.01), (2e4, 0.8)],
    "ncx2": [(3, 1.5), (0.2, 0.4), (0.5, 70), (600, 200)],
    "randint": [(-4, 9), (0, 2), (5, 3e6)],
    "skellam": [(2.5, 4), (0.01, 0.2), (300, 120)],
    "truncnorm": [(-0.5, 1.5), (-inf, 1), (6, inf), (-30.01, -30), (-3, 4), (0.2, 2)],
}


def all_cases():
    return [(name, shapes) for name in sorted(SHAPES) for shapes in SHAPES[name]]

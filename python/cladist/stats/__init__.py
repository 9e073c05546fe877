"""Probability distributions, under the names and with the parameters of `scipy.stats`.

Numbers and NumPy's arrays are computed on the host, with no device, and tensors on their device.

Examples
--------
>>> round(float(cd.stats.poisson(1000).logcdf(5)), 6)
-970.243708
>>> cd.stats.norm.ppf([0.025, 0.975], loc=10, scale=2).round(2)
array([ 6.08, 13.92])
"""

from cladist.stats._categorical import categorical
from cladist.stats._continuous import (
    beta,
    betaprime,
    cauchy,
    chi,
    chi2,
    expon,
    f,
    fisk,
    gamma,
    genextreme,
    genpareto,
    gumbel_r,
    halfnorm,
    invgamma,
    invgauss,
    johnsonsu,
    laplace,
    levy,
    logistic,
    lognorm,
    maxwell,
    nakagami,
    ncx2,
    norm,
    pareto,
    rayleigh,
    t,
    triang,
    truncnorm,
    uniform,
    vonmises,
    weibull_min,
)
from cladist.stats._dirichlet import dirichlet
from cladist.stats._discrete import (
    bernoulli,
    betabinom,
    binom,
    geom,
    hypergeom,
    nbinom,
    poisson,
    randint,
    skellam,
    zipf,
)
from cladist.stats._distribution import Continuous, Discrete, Distribution
from cladist.stats._frozen import Frozen, FrozenContinuous, FrozenDiscrete
from cladist.stats._multivariate_normal import multivariate_normal

__all__ = [
    "Continuous",
    "Discrete",
    "Distribution",
    "Frozen",
    "FrozenContinuous",
    "FrozenDiscrete",
    "bernoulli",
    "beta",
    "betabinom",
    "betaprime",
    "binom",
    "categorical",
    "cauchy",
    "chi",
    "chi2",
    "dirichlet",
    "expon",
    "f",
    "fisk",
    "gamma",
    "genextreme",
    "genpareto",
    "geom",
    "gumbel_r",
    "halfnorm",
    "hypergeom",
    "invgamma",
    "invgauss",
    "johnsonsu",
    "laplace",
    "levy",
    "logistic",
    "lognorm",
    "maxwell",
    "multivariate_normal",
    "nakagami",
    "nbinom",
    "ncx2",
    "norm",
    "pareto",
    "poisson",
    "randint",
    "rayleigh",
    "skellam",
    "t",
    "triang",
    "truncnorm",
    "uniform",
    "vonmises",
    "weibull_min",
    "zipf",
]

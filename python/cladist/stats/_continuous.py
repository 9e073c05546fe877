"""The continuous distributions, and what their docstrings say."""

from cladist.stats._distribution import Continuous

beta = Continuous(
    "beta",
    "The beta distribution.",
    "x**(a - 1) * (1 - x)**(b - 1) / B(a, b),  0 <= x <= 1",
    a=("Above 0.", 2),
    b=("Above 0.", 5),
)
betaprime = Continuous(
    "betaprime",
    "The beta prime distribution, of the odds of a beta variable.",
    "x**(a - 1) * (1 + x)**(-a - b) / B(a, b),  x >= 0",
    a=("Above 0.", 5),
    b=("Above 0.", 6),
)
cauchy = Continuous(
    "cauchy",
    "The Cauchy distribution.",
    "1 / (pi * (1 + x**2))",
)
chi = Continuous(
    "chi",
    "The chi distribution, of the length of a standard normal vector.",
    "x**(df - 1) * exp(-x**2 / 2) / (2**(df/2 - 1) * Gamma(df/2)),  x >= 0",
    df=("The degrees of freedom, above 0.", 3),
)
chi2 = Continuous(
    "chi2",
    "The chi-squared distribution.",
    "x**(df/2 - 1) * exp(-x / 2) / (2**(df/2) * Gamma(df/2)),  x >= 0",
    df=("The degrees of freedom, above 0.", 5),
)
expon = Continuous(
    "expon",
    "The exponential distribution. Its rate is 1 / scale.",
    "exp(-x),  x >= 0",
)
f = Continuous(
    "f",
    "The F distribution, of a ratio of variances.",
    "(r * x)**(dfn/2) * (1 + r * x)**(-(dfn + dfd)/2) / (x * B(dfn/2, dfd/2)),\n"
    "x >= 0, with r = dfn / dfd",
    dfn=("The numerator's degrees of freedom, above 0.", 8),
    dfd=("The denominator's degrees of freedom, above 0.", 12),
)
fisk = Continuous(
    "fisk",
    "The Fisk or log-logistic distribution.",
    "c * x**(c - 1) / (1 + x**c)**2,  x >= 0",
    c=("Above 0.", 5),
)
gamma = Continuous(
    "gamma",
    "The gamma distribution. Its rate is 1 / scale.",
    "x**(a - 1) * exp(-x) / Gamma(a),  x >= 0",
    a=("Above 0.", 2.5),
)
genextreme = Continuous(
    "genextreme",
    "The generalised extreme value distribution.",
    "t**(1/c - 1) * exp(-t**(1/c)),  t = 1 - c * x >= 0",
    c=("Finite. It is minus the usual xi, and 0 gives `gumbel_r`.", -0.1),
)
genpareto = Continuous(
    "genpareto",
    "The generalised Pareto distribution.",
    "(1 + c * x)**(-1 - 1/c),  x >= 0 and 1 + c * x >= 0",
    c=("Finite. 0 gives `expon`.", 0.1),
)
gumbel_r = Continuous(
    "gumbel_r",
    "The Gumbel distribution, of maxima.",
    "exp(-x - exp(-x))",
)
halfnorm = Continuous(
    "halfnorm",
    "The half-normal distribution.",
    "sqrt(2 / pi) * exp(-x**2 / 2),  x >= 0",
)
invgamma = Continuous(
    "invgamma",
    "The inverse gamma distribution.",
    "x**(-a - 1) * exp(-1 / x) / Gamma(a),  x >= 0",
    a=("Above 0.", 5),
)
invgauss = Continuous(
    "invgauss",
    "The inverse Gaussian distribution.",
    "exp(-(x - mu)**2 / (2 * x * mu**2)) / sqrt(2 * pi * x**3),  x >= 0",
    mu=("Above 0. For the mean m and the shape lambda, it is m / lambda and scale is lambda.", 0.5),
)
johnsonsu = Continuous(
    "johnsonsu",
    "Johnson's SU distribution.",
    "b * norm.pdf(a + b * asinh(x)) / sqrt(1 + x**2)",
    a=("Finite.", 1),
    b=("Above 0.", 2),
)
laplace = Continuous(
    "laplace",
    "The Laplace distribution.",
    "exp(-abs(x)) / 2",
)
levy = Continuous(
    "levy",
    "The Levy distribution.",
    "exp(-1 / (2 * x)) / sqrt(2 * pi * x**3),  x >= 0",
)
logistic = Continuous(
    "logistic",
    "The logistic distribution.",
    "exp(-x) / (1 + exp(-x))**2",
)
lognorm = Continuous(
    "lognorm",
    "The log-normal distribution. The mean of its logarithm is log(scale).",
    "exp(-log(x)**2 / (2 * s**2)) / (s * x * sqrt(2 * pi)),  x >= 0",
    s=("The standard deviation of the logarithm, above 0.", 0.5),
)
maxwell = Continuous(
    "maxwell",
    "The Maxwell distribution.",
    "sqrt(2 / pi) * x**2 * exp(-x**2 / 2),  x >= 0",
)
nakagami = Continuous(
    "nakagami",
    "The Nakagami distribution.",
    "2 * nu**nu * x**(2*nu - 1) * exp(-nu * x**2) / Gamma(nu),  x >= 0",
    nu=("Above 0.", 2),
)
ncx2 = Continuous(
    "ncx2",
    "The noncentral chi-squared distribution.",
    "exp(-(x + nc) / 2) * (x / nc)**(df/4 - 1/2) * I(df/2 - 1, sqrt(nc * x)) / 2,\n"
    "x >= 0, with the modified Bessel function I",
    df=("The degrees of freedom, above 0.", 4),
    nc=("The noncentrality, at least 0.", 3),
)
norm = Continuous(
    "norm",
    "The normal distribution, with the mean loc and the standard deviation scale.",
    "exp(-x**2 / 2) / sqrt(2 * pi)",
)
pareto = Continuous(
    "pareto", "The Pareto distribution.", "b / x**(b + 1),  x >= 1", b=("Above 0.", 5)
)
rayleigh = Continuous(
    "rayleigh",
    "The Rayleigh distribution.",
    "x * exp(-x**2 / 2),  x >= 0",
)
t = Continuous(
    "t",
    "Student's t distribution.",
    "(1 + x**2 / df)**(-(df + 1)/2) / (sqrt(df) * B(1/2, df/2))",
    df=("The degrees of freedom, above 0.", 5),
)
triang = Continuous(
    "triang",
    "The triangular distribution, from loc to loc + scale.",
    "2 * x / c for 0 <= x <= c, and 2 * (1 - x) / (1 - c) for c <= x <= 1",
    c=("The mode, from 0 to 1.", 0.3),
)
truncnorm = Continuous(
    "truncnorm",
    "The truncated normal distribution.",
    "norm.pdf(x) / (norm.cdf(b) - norm.cdf(a)),  a <= x <= b",
    a=("The lower end, in units of scale from loc. It may be -inf.", -1),
    b=("The upper end likewise, above a. It may be inf.", 2),
)
uniform = Continuous(
    "uniform",
    "The uniform distribution, from loc to loc + scale.",
    "1,  0 <= x <= 1",
)
vonmises = Continuous(
    "vonmises",
    "The von Mises distribution, of an angle.",
    "exp(kappa * cos(x)) / (2 * pi * I(0, kappa)),  with the modified Bessel function I.\n"
    "The support is -pi <= x <= pi, and the density repeats beyond it",
    kappa=("The concentration, at least 0.", 2),
)
weibull_min = Continuous(
    "weibull_min",
    "The Weibull distribution.",
    "c * x**(c - 1) * exp(-x**c),  x >= 0",
    c=("Above 0.", 1.8),
)

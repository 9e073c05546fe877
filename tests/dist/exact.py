"""The distributions' definitions, in mpmath. Each gives a density and both tails, in standard form."""

import itertools

import mpmath as mp

mp.mp.dps = 60
HALF = mp.mpf(1) / 2


def continued(terms):
    """1 / (1 + t1 / (1 + t2 / ...)), from the front."""
    ratio = total = step = mp.mpf(1)
    for term in terms:
        ratio = 1 / (1 + term * ratio)
        step *= ratio - 1
        total += step
        if abs(step) < 1e-42 * abs(total):
            break
    return total


def gamma_tails(a, x):
    if x > a + 1:
        ratio = -(1 - a) / (x + 1 - a) / (x + 3 - a)
        rest = (n * (a - n) / (x + 2 * n - 1 - a) / (x + 2 * n + 1 - a) for n in itertools.count(2))
        upper = gamma_density(a, x) * x / (x + 1 - a) * continued(itertools.chain([ratio], rest))
        return 1 - upper, upper
    lower = gamma_density(a, x) * x / a * mp.hyp1f1(1, a + 1, x, maxterms=10**7)
    return lower, 1 - lower


def gamma_density(a, x):
    return mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a))


def beta_power(a, b, x, y):
    logs = a * (mp.log(x) if x < y else mp.log1p(-y)) + b * (mp.log(y) if y < x else mp.log1p(-x))
    return mp.exp(logs + mp.loggamma(a + b) - mp.loggamma(a) - mp.loggamma(b))


def beta_tails(a, b, x, y):
    if x * (b + 1) > y * (a + 1):
        return beta_tails(b, a, y, x)[::-1]

    def terms():
        for m in itertools.count():
            yield -(a + m) * (a + b + m) * x / (a + 2 * m) / (a + 2 * m + 1)
            yield (m + 1) * (b - m - 1) * x / (a + 2 * m + 1) / (a + 2 * m + 2)

    lower = beta_power(a, b, x, y) / a * continued(terms())
    return lower, 1 - lower


def normal(value, slope):
    return mp.npdf(value) * slope, mp.ncdf(value), mp.ncdf(-value)


def hazard(value, slope):
    return mp.exp(-value) * slope, -mp.expm1(-value), mp.exp(-value)


def gamma(a, value, slope):
    return gamma_density(a, value) * slope, *gamma_tails(a, value)


def odds(a, b, value, log_slope):
    x, y = value / (1 + value), 1 / (1 + value)
    return beta_power(a, b, x, y) * log_slope, *beta_tails(a, b, x, y)


def mirrored(density, lower, upper):
    return density, upper, lower


def symmetric(z, density, outer):
    return (density, outer, 1 - outer) if z < 0 else (density, 1 - outer, outer)


def power(c, z):
    """(1 + c z)^(1 / c), as a logarithm."""
    return mp.log1p(c * z) / c if c else z


def student(z, df):
    density, _, outer = odds(HALF, df / 2, z * z / df, 1 / abs(z))
    return symmetric(z, density, outer / 2)


def triangular(z, c):
    if z > c:
        return mirrored(*triangular(1 - z, 1 - c))
    return 2 * z / c, z * z / c, 1 - z * z / c


def truncated(z, a, b):
    def mass(low, high):
        return mp.ncdf(-low) - mp.ncdf(-high) if low > 0 else mp.ncdf(high) - mp.ncdf(low)

    with mp.workdps(50 + max(0, -int(mp.log10(min(z - a, b - z, 1))))):
        return mp.npdf(z) / mass(a, b), mass(a, z) / mass(a, b), mass(z, b) / mass(a, b)


def wald(z, mu):
    near, far = (z / mu - 1) / mp.sqrt(z), mp.exp(2 / mu) * mp.ncdf(-(z / mu + 1) / mp.sqrt(z))
    return mp.npdf(near) / z**1.5, mp.ncdf(near) + far, mp.ncdf(-near) - far


def circular(z, kappa):
    density = mp.exp(kappa * mp.cos(z)) / (2 * mp.pi * mp.besseli(0, kappa))
    length = 1 / (kappa * mp.sin(abs(z)) + mp.sqrt(kappa) + 1)
    cuts = [abs(z) + n * length for n in (0, 3, 10, 30, 100) if abs(z) + n * length < mp.pi]
    with mp.workdps(25):
        rest = mp.quad(lambda t: mp.exp(kappa * (mp.cos(t) - mp.cos(z))), [*cuts, mp.pi])
    return symmetric(z, density, density * rest)


def mixed_tails(shape, mean, y):
    """Of a gamma variable whose shape gains a Poisson variable, over the terms that count."""
    peak = (mp.sqrt(shape**2 + 4 * mean * y) - shape) / 2
    first = max(0, int(min(peak, mean) - 12 * mp.sqrt(min(peak, mean)) - 30))
    last = int(max(peak, mean) + 12 * mp.sqrt(max(peak, mean)) + 30)
    weights, steps = [gamma_density(first + 1, mean)], [gamma_density(shape + first + 1, y)]
    for j in range(first + 1, last + 1):
        weights.append(weights[-1] * mean / j)
        steps.append(steps[-1] * y / (shape + j))
    uppers = itertools.accumulate(steps[:-1], initial=gamma_tails(shape + first, y)[1])
    lowers = itertools.accumulate(steps[-2::-1], initial=gamma_tails(shape + last, y)[0])
    return mp.fdot(weights[::-1], list(lowers)), mp.fdot(weights, list(uppers))


def bessel_density(order, mean, y):
    series = mp.hyp0f1(order + 1, mean * y, maxterms=10**7, maxprec=10**5)
    return mp.exp(-mean) * gamma_density(order + 1, y) * series


def skellam(k, up, down):
    mass = bessel_density(k, down, up) if k >= 0 else bessel_density(-k, up, down)
    return mass, *(mixed_tails(-k, up, down) if k < 0 else mixed_tails(k + 1, down, up)[::-1])


def log_choose(n, k):
    return mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k + 1)


def summed(k, low, high, mass, ratio, is_unimodal=True):
    def side(start, end, way):
        total = term = mass * ratio(k) if way > 0 else mass
        for j in range(int(start), int(end), way):
            term *= ratio(j) if way > 0 else 1 / ratio(j - 1)
            total += term
            if is_unimodal and term < 1e-35 * total:
                break
        return total

    return mass, side(k, low, -1), side(k + 1, high, 1)


def hypergeometric(k, total, marked, drawn):
    rest = total - marked
    mass = mp.exp(log_choose(marked, k) + log_choose(rest, drawn - k) - log_choose(total, drawn))

    def ratio(j):
        return (marked - j) * (drawn - j) / (j + 1) / (rest - drawn + j + 1)

    return summed(k, max(0, drawn - rest), min(marked, drawn), mass, ratio)


def beta_binomial(k, n, a, b):
    mass = mp.exp(log_choose(n, k)) * mp.beta(k + a, n - k + b) / mp.beta(a, b)

    def ratio(j):
        return (n - j) * (a + j) / (j + 1) / (n - j - 1 + b) if j < n else 0

    return summed(k, 0, n, mass, ratio, max(a, b) >= 1)


def zeta(k, a):
    with mp.workdps(60 + int(a * mp.log10(k + 1))):
        upper = mp.zeta(a, k + 1) / mp.zeta(a)
    return k**-a / mp.zeta(a), 1 - upper, upper


# Points lie strictly inside the support, or for discrete ones below its upper end.
DEFINITIONS = {
    "bernoulli": lambda k, p: (1 - p, 1 - p, p),
    "beta": lambda z, a, b: odds(a, b, z / (1 - z), 1 / (z * (1 - z))),
    "betabinom": beta_binomial,
    "betaprime": lambda z, a, b: odds(a, b, z, 1 / z),
    "binom": lambda k, n, p: (
        mp.exp(log_choose(n, k) + k * mp.log(p) + (n - k) * mp.log1p(-p)),
        *beta_tails(n - k, k + 1, 1 - p, p),
    ),
    "cauchy": lambda z: symmetric(z, 1 / mp.pi / (1 + z * z), mp.acot(abs(z)) / mp.pi),
    "chi": lambda z, df: gamma(df / 2, z * z / 2, z),
    "chi2": lambda z, df: gamma(df / 2, z / 2, HALF),
    "expon": lambda z: hazard(z, 1),
    "f": lambda z, m, n: odds(m / 2, n / 2, z * m / n, 1 / z),
    "fisk": lambda z, c: odds(1, 1, z**c, c / z),
    "gamma": lambda z, a: gamma(a, z, 1),
    "genextreme": lambda z, c: mirrored(
        *hazard(mp.exp(-power(-c, z)), mp.exp(-power(-c, z)) / (1 - c * z))
    ),
    "genpareto": lambda z, c: hazard(power(c, z), 1 / (1 + c * z)),
    "geom": lambda k, p: hazard(-k * mp.log1p(-p), p / (1 - p)),
    "gumbel_r": lambda z: mirrored(*hazard(mp.exp(-z), mp.exp(-z))),
    "halfnorm": lambda z: gamma(HALF, z * z / 2, z),
    "hypergeom": hypergeometric,
    "invgamma": lambda z, a: mirrored(*gamma(a, 1 / z, z**-2)),
    "invgauss": wald,
    "johnsonsu": lambda z, a, b: normal(a + b * mp.asinh(z), b / mp.hypot(z, 1)),
    "laplace": lambda z: symmetric(z, mp.exp(-abs(z)) / 2, mp.exp(-abs(z)) / 2),
    "levy": lambda z: mirrored(*gamma(HALF, HALF / z, HALF / z**2)),
    "logistic": lambda z: odds(1, 1, mp.exp(z), 1),
    "lognorm": lambda z, s: normal(mp.log(z) / s, 1 / (s * z)),
    "maxwell": lambda z: gamma(3 * HALF, z * z / 2, z),
    "nakagami": lambda z, nu: gamma(nu, nu * z * z, 2 * nu * z),
    "nbinom": lambda k, n, p: (
        beta_power(n, k + 1, p, 1 - p) / (1 - p) / (n + k),
        *beta_tails(n, k + 1, p, 1 - p),
    ),
    "ncx2": lambda z, df, nc: (
        bessel_density(df / 2 - 1, nc / 2, z / 2) / 2,
        *mixed_tails(df / 2, nc / 2, z / 2),
    ),
    "norm": lambda z: normal(z, 1),
    "pareto": lambda z, b: hazard(b * mp.log(z), b / z),
    "poisson": lambda k, mu: mirrored(*gamma(k + 1, mu, 1)),
    "randint": lambda k, a, b: (1 / (b - a), (k - a + 1) / (b - a), (b - 1 - k) / (b - a)),
    "rayleigh": lambda z: hazard(z * z / 2, z),
    "skellam": skellam,
    "t": student,
    "triang": triangular,
    "truncnorm": truncated,
    "uniform": lambda z: (mp.mpf(1), z, 1 - z),
    "vonmises": circular,
    "weibull_min": lambda z, c: hazard(z**c, c * z ** (c - 1)),
    "zipf": zeta,
}


def at(name, z, shapes):
    """Return the density, the cdf and the sf."""
    return DEFINITIONS[name](mp.mpf(z), *map(mp.mpf, shapes))

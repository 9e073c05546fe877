"""The methods of `rng` that draw from the distributions in <cladist/math/>.

They take NumPy's parameters, and like NumPy's raise ValueError for those out of range.
"""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from cladist._compiler import ir
from cladist._compiler.infer import host, scalars
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import primitive, recipe
from cladist._compiler.infer.values import Value
from cladist._compiler.library.primitives import draws, forbid
from cladist._compiler.library.random import spread, unit_draw

_ZIPF_TRIES = 100_000


def _draw(cx: Context, name: str, parameters: tuple[Value, ...]) -> ir.Expr:
    args = [scalars.real(cx, parameter) for parameter in parameters]
    return cx.code.snapshot(ir.distribution(name, "rvs", *args), is_pure=False)


@primitive
def real_variate(cx: Context, name: Value, *parameters: Value) -> Value:
    return cx.wrap(_draw(cx, host.constant(cx, name, ""), parameters))


@primitive
def whole_variate(cx: Context, name: Value, *parameters: Value) -> Value:
    known = host.constant(cx, name, "")
    draw = _draw(cx, known, parameters)
    fits = ir.compare("<", ir.Op("fabs", ir.REAL, draw), ir.Const(2.0**63))
    cx.check(fits, ValueError, f"{known} has an invalid parameter, or its draw passes 64 bits")
    return cx.wrap(ir.Op("int", ir.INT, draw))


def _standard(name: Any, *shapes: Any) -> Any:
    return real_variate(name, *shapes, 0.0, 1.0)


def _positive(value: Any, name: Any) -> Any:
    forbid(value <= 0, f"{name} must be above 0")
    return value


def _not_negative(value: Any, name: Any) -> Any:
    forbid(value < 0, f"{name} is negative")
    return value


def _shifted(name: Any, loc: Any, scale: Any, size: Any) -> Any:
    """Unlike SciPy, NumPy allows a scale of 0."""
    return draws(size, lambda at, width: at + spread(width) * _standard(name), loc, scale)


def _one_gamma(shape: Any) -> Any:
    return 0.0 if _not_negative(shape, "shape") == 0 else _standard("gamma", shape)


@recipe(Generator.standard_gamma)
def _standard_gamma(rng: Any, shape: Any, size: Any = None) -> Any:
    return draws(size, _one_gamma, shape)


@recipe(Generator.gamma)
def _gamma(rng: Any, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
    return draws(size, lambda a, width: spread(width) * _one_gamma(a), shape, scale)


@recipe(Generator.beta)
def _beta(rng: Any, a: Any, b: Any, size: Any = None) -> Any:
    return draws(size, lambda a, b: _standard("beta", _positive(a, "a"), _positive(b, "b")), a, b)


@recipe(Generator.chisquare)
def _chisquare(rng: Any, df: Any, size: Any = None) -> Any:
    return draws(size, lambda df: _standard("chi2", _positive(df, "df")), df)


@recipe(Generator.noncentral_chisquare)
def _noncentral_chisquare(rng: Any, df: Any, nonc: Any, size: Any = None) -> Any:
    def one(df: Any, nonc: Any) -> Any:
        return _standard("ncx2", _positive(df, "df"), _not_negative(nonc, "nonc"))

    return draws(size, one, df, nonc)


@recipe(Generator.f)
def _f(rng: Any, dfnum: Any, dfden: Any, size: Any = None) -> Any:
    def one(dfnum: Any, dfden: Any) -> Any:
        return _standard("f", _positive(dfnum, "dfnum"), _positive(dfden, "dfden"))

    return draws(size, one, dfnum, dfden)


@recipe(Generator.noncentral_f)
def _noncentral_f(rng: Any, dfnum: Any, dfden: Any, nonc: Any, size: Any = None) -> Any:
    def one(dfnum: Any, dfden: Any, nonc: Any) -> Any:
        above = _standard("ncx2", _positive(dfnum, "dfnum"), _not_negative(nonc, "nonc"))
        return above / dfnum / (_standard("chi2", _positive(dfden, "dfden")) / dfden)

    return draws(size, one, dfnum, dfden, nonc)


@recipe(Generator.standard_t)
def _standard_t(rng: Any, df: Any, size: Any = None) -> Any:
    return draws(size, lambda df: _standard("t", _positive(df, "df")), df)


@recipe(Generator.standard_cauchy)
def _standard_cauchy(rng: Any, size: Any = None) -> Any:
    return draws(size, lambda: _standard("cauchy"))


@recipe(Generator.laplace)
def _laplace(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return _shifted("laplace", loc, scale, size)


@recipe(Generator.logistic)
def _logistic(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return _shifted("logistic", loc, scale, size)


@recipe(Generator.gumbel)
def _gumbel(rng: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return _shifted("gumbel_r", loc, scale, size)


@recipe(Generator.rayleigh)
def _rayleigh(rng: Any, scale: Any = 1.0, size: Any = None) -> Any:
    return draws(size, lambda width: spread(width) * _standard("rayleigh"), scale)


@recipe(Generator.weibull)
def _weibull(rng: Any, a: Any, size: Any = None) -> Any:
    def one(a: Any) -> Any:
        return 0.0 if _not_negative(a, "a") == 0 else _standard("weibull_min", a)

    return draws(size, one, a)


@recipe(Generator.pareto)
def _pareto(rng: Any, a: Any, size: Any = None) -> Any:
    """NumPy's starts at 0, where SciPy's starts at 1."""
    return draws(size, lambda a: math.expm1(-math.log(unit_draw()) / _positive(a, "a")), a)


@recipe(Generator.power)
def _power(rng: Any, a: Any, size: Any = None) -> Any:
    return draws(size, lambda a: math.exp(math.log(unit_draw()) / _positive(a, "a")), a)


@recipe(Generator.triangular)
def _triangular(rng: Any, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
    def one(left: Any, mode: Any, right: Any) -> Any:
        forbid((left > mode) | (mode > right), "mode must lie between left and right")
        width = _positive(float(right) - left, "right - left")
        return real_variate("triang", (float(mode) - left) / width, left, width)

    return draws(size, one, left, mode, right)


@recipe(Generator.wald)
def _wald(rng: Any, mean: Any, scale: Any, size: Any = None) -> Any:
    def one(mean: Any, scale: Any) -> Any:
        shape = float(_positive(mean, "mean")) / _positive(scale, "scale")
        return real_variate("invgauss", shape, 0.0, scale)

    return draws(size, one, mean, scale)


@recipe(Generator.vonmises)
def _vonmises(rng: Any, mu: Any, kappa: Any, size: Any = None) -> Any:
    def one(mu: Any, kappa: Any) -> Any:
        angle = mu + _standard("vonmises", _not_negative(kappa, "kappa"))
        return math.remainder(angle, 2 * math.pi)

    return draws(size, one, mu, kappa)


@recipe(Generator.poisson)
def _poisson(rng: Any, lam: Any = 1.0, size: Any = None) -> Any:
    return draws(size, lambda lam: whole_variate("poisson", lam, 0.0), lam)


@recipe(Generator.binomial)
def _binomial(rng: Any, n: Any, p: Any, size: Any = None) -> Any:
    return draws(size, lambda n, p: whole_variate("binom", np.trunc(n), p, 0.0), n, p)


@recipe(Generator.negative_binomial)
def _negative_binomial(rng: Any, n: Any, p: Any, size: Any = None) -> Any:
    return draws(size, lambda n, p: whole_variate("nbinom", n, p, 0.0), n, p)


@recipe(Generator.geometric)
def _geometric(rng: Any, p: Any, size: Any = None) -> Any:
    return draws(size, lambda p: whole_variate("geom", p, 0.0), p)


@recipe(Generator.hypergeometric)
def _hypergeometric(rng: Any, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
    def one(good: Any, bad: Any, taken: Any) -> Any:
        total = float(good) + bad
        # SciPy's has no empty urn.
        if (good == 0) & (bad == 0) & (taken == 0):
            return 0
        return whole_variate("hypergeom", total, good, taken, 0.0)

    return draws(size, one, ngood, nbad, nsample)


@recipe(Generator.zipf)
def _zipf(rng: Any, a: Any, size: Any = None) -> Any:
    """NumPy's is cut off where int64 ends."""

    def one(a: Any) -> Any:
        forbid(not a > 1, "a must be above 1")
        for _ in range(_ZIPF_TRIES):
            draw = real_variate("zipf", a, 0.0)
            if draw < 2.0**63:
                return int(draw)
        raise ValueError("a is so near 1 that the draws pass 64 bits")

    return draws(size, one, a)


@recipe(Generator.logseries)
def _logseries(rng: Any, p: Any, size: Any = None) -> Any:
    """A geometric variate whose ratio is itself drawn, after Kemp (1981)."""

    def one(p: Any) -> Any:
        forbid(not 0 <= p < 1, "p must be at least 0, and below 1")
        return whole_variate("geom", math.exp(unit_draw() * math.log1p(-p)), 0.0)

    return draws(size, one, p)

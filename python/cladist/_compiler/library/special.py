"""The common functions of `scipy.special`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import host, scalars
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import Special, primitive, recipe
from cladist._compiler.infer.values import Value
from cladist._compiler.library.elementary import each_element, offer, scalar_recipe
from cladist._compiler.library.primitives import fixed, forbid

# By header in <cladist/math/special/>, its functions and how many arguments each takes.
_HEADERS = {
    "log_gamma": {"gammaln": 1, "betaln": 2, "digamma": 1},
    "normal": dict.fromkeys("ndtr log_ndtr ndtri ndtri_exp erfcx erfinv erfcinv".split(), 1),  # noqa: SIM905
    "incomplete_gamma": {"gammainc": 2, "gammaincc": 2},
    "inverse_gamma": {"gammaincinv": 2, "gammainccinv": 2},
    "incomplete_beta": {"betainc": 3, "betaincc": 3},
    "inverse_beta": {"betaincinv": 3, "betainccinv": 3},
    "bessel": {"iv": 2, "ive": 2, "i0": 1, "i0e": 1, "i1": 1, "i1e": 1},
    "zeta": {"zeta": 2},
}
_HEADER_OF = {name: header for header, names in _HEADERS.items() for name in names}
# SciPy defines these on more arguments than the headers do, so they have recipes below.
_EXTENDED = {"iv", "ive", "zeta"}
_LONGEST_PRODUCT = 22  # Up to here a float64 holds a factorial exactly.
_ELEMENTARY = {
    "erf": math.erf, "erfc": math.erfc, "gamma": math.gamma, "log1p": np.log1p, "expm1": np.expm1,
    "exp2": np.exp2, "cbrt": np.cbrt,
}  # fmt: skip


def _lower(cx: Context, *args: Value, name: str) -> Value:
    return cx.wrap(ir.special(_HEADER_OF[name], name, *(scalars.real(cx, arg) for arg in args)))


@primitive
def _ours(cx: Context, name: Value, *args: Value) -> Value:
    return _lower(cx, *args, name=host.constant(cx, name, ""))


def _as_float(cx: Context, x: Value, function: Any) -> Value:
    """On the device even if x is on the host, where `math` raises at a pole."""
    return cx.call(function, cx.wrap(cx.code.snapshot(scalars.real(cx, x))))


def _offer_tables() -> None:
    for name in _HEADER_OF.keys() - _EXTENDED:
        offer(Special(name), _HEADERS[_HEADER_OF[name]][name], partial(_lower, name=name))
    offer(Special("psi"), 1, partial(_lower, name="digamma"))
    for name, function in _ELEMENTARY.items():
        offer(Special(name), 1, partial(_as_float, function=function))


_offer_tables()


def _special(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return scalar_recipe(*map(Special, names))


def _is_pole(x: Any) -> Any:
    """Of the gamma function."""
    return (x <= 0) & (x == np.floor(x))


@_special("loggamma")
def _loggamma(x: Any) -> Any:
    return math.nan if x < 0 else _ours("gammaln", x)


@_special("gammasgn")
def _gammasgn(x: Any) -> Any:
    if x >= 0:
        return math.copysign(1.0, x)
    return math.nan if _is_pole(x) | np.isnan(x) else 1 - 2 * (np.floor(float(x)) % 2)


@_special("rgamma")
def _rgamma(x: Any) -> Any:
    return 0.0 if _is_pole(x) else 1 / math.gamma(x)


@_special("beta")
def _beta(a: Any, b: Any) -> Any:
    size = math.exp(_ours("betaln", a, b))
    if ((a > 0) & (b > 0)) | (size == 0) | (size == math.inf):
        return size
    return size * _gammasgn(a) * _gammasgn(b) * _gammasgn(float(a) + b)


@_special("binom")
def _binom(n: Any, k: Any) -> Any:
    """A short product keeps small whole results exact."""
    n, k = float(n), float(k)
    if (n < 0) & _is_pole(n):
        return math.nan
    if (n == np.floor(n)) & (k == np.floor(k)):
        k = min(k, n - k)
    if (k == np.floor(k)) & (k < _LONGEST_PRODUCT):
        ways = float(k >= 0)
        for i in range(1, _LONGEST_PRODUCT):
            if i > k:
                break
            ways = ways * (n - (i - 1)) / i
        return ways
    return 1 / (n + 1) / _beta(1 + n - k, 1 + k)


def _integers_only(*values: Any) -> Any:
    for value in values:
        forbid(value != np.floor(value), "exact=True needs whole numbers")


@recipe(Special("comb"))
def _comb(N: Any, k: Any, *, exact: Any = False, repetition: Any = False) -> Any:
    def one(n: Any, k: Any) -> Any:
        if fixed(repetition):
            n = max(n + k - 1, 0) if n >= 0 else n
        is_possible = (k >= 0) & (k <= n)
        if not fixed(exact):
            return _binom(n, k) if is_possible else 0.0
        _integers_only(n, k)
        return math.comb(int(n), int(k)) if is_possible else 0

    return each_element(one, N, k)


@recipe(Special("perm"))
def _perm(N: Any, k: Any, exact: Any = False) -> Any:
    def one(n: Any, k: Any) -> Any:
        is_possible = (k >= 0) & (k <= n)
        if not fixed(exact):
            return _binom(n, k) * _one_factorial(k) if is_possible else 0.0
        _integers_only(n, k)
        return math.perm(int(n), int(k)) if is_possible else 0

    return each_element(one, N, k)


def _one_factorial(n: Any) -> Any:
    """A product keeps small whole results exact, which OpenCL's gamma function need not."""
    if (n != np.floor(n)) | (n > _LONGEST_PRODUCT):
        return 0.0 if n < 0 else math.gamma(n + 1.0)
    product = float(n >= 0)
    for i in range(2, _LONGEST_PRODUCT + 1):
        product *= i if i <= n else 1
    return product


@recipe(Special("factorial"))
def _factorial(n: Any, exact: Any = False) -> Any:
    if fixed(exact):
        return each_element(lambda v: 0 if v < 0 else math.factorial(v), n)
    return each_element(_one_factorial, n)


@recipe(Special("multigammaln"))
def _multigammaln(a: Any, d: Any) -> Any:
    def one(a: Any) -> Any:
        forbid(a <= (d - 1) / 2, "multigammaln() needs a above (d - 1) / 2")
        return d * (d - 1) / 4 * math.log(math.pi) + sum(
            _ours("gammaln", a - j / 2) for j in range(d)
        )

    return each_element(one, a)


@recipe(Special("zeta"))
def _zeta(x: Any, q: Any = None) -> Any:
    def one(s: Any, start: Any) -> Any:
        if q is None:
            forbid(s < 1, "on a device, zeta() needs x of at least 1")
        forbid((s > 1) & (start <= 0), "on a device, zeta() needs q above 0")
        return math.inf if s == 1 else _ours("zeta", s, start)

    return each_element(one, x, 1.0 if q is None else q)


@_special("polygamma")
def _polygamma(n: Any, x: Any) -> Any:
    if n == 0:
        return _ours("digamma", x)
    forbid(x <= 0, "on a device, polygamma() needs x above 0")
    return (2 * (n % 2) - 1) * _one_factorial(n) * _ours("zeta", n + 1.0, x)


def _bessel(name: Any, order: Any, x: Any) -> Any:
    """A whole order may have either sign, and so may x then."""
    is_whole = order == np.floor(order)
    forbid((order < 0) & ~is_whole, f"on a device, {name}() needs an order that is whole or >= 0")
    size = _ours(name, abs(float(order)), abs(float(x)))
    return size if x >= 0 else size * (1 - 2 * (order % 2)) if is_whole else math.nan


@_special("iv")
def _iv(order: Any, x: Any) -> Any:
    return _bessel("iv", order, x)


@_special("ive")
def _ive(order: Any, x: Any) -> Any:
    return _bessel("ive", order, x)


@_special("expit")
def _expit(x: Any) -> Any:
    return 1 / (1 + math.exp(-float(x)))


@_special("logit")
def _logit(p: Any) -> Any:
    """Near one half, the logarithm of the odds would lose its digits."""
    p = float(p)
    return 2 * math.atanh(2 * p - 1) if abs(p - 0.5) < 0.25 else math.log(p / (1 - p))


@_special("log_expit")
def _log_expit(x: Any) -> Any:
    return np.minimum(x, 0.0) - math.log1p(math.exp(-math.fabs(x)))


@recipe(Special("softplus"))
def _softplus(x: Any) -> Any:
    return np.logaddexp(0.0, x)


@_special("exp10")
def _exp10(x: Any) -> Any:
    return math.pow(10.0, x)


@_special("exprel")
def _exprel(x: Any) -> Any:
    return 1.0 if x == 0 else x if x == math.inf else np.expm1(x) / x


@_special("xlogy")
def _xlogy(x: Any, y: Any) -> Any:
    return 0.0 if (x == 0) & (y == y) else x * np.log(y)


@_special("xlog1py")
def _xlog1py(x: Any, y: Any) -> Any:
    return 0.0 if (x == 0) & (y == y) else x * np.log1p(y)


@_special("entr")
def _entr(x: Any) -> Any:
    return -math.inf if x < 0 else -_xlogy(x, x)


@_special("rel_entr")
def _rel_entr(x: Any, y: Any) -> Any:
    x, y = float(x), float(y)
    if (x > 0) & (y > 0):
        return x * (np.log1p((x - y) / y) if abs(x - y) < y / 2 else np.log(x) - np.log(y))
    return 0.0 if (x == 0) & (y >= 0) else math.nan if (x != x) | (y != y) else math.inf


@_special("kl_div")
def _kl_div(x: Any, y: Any) -> Any:
    return _rel_entr(x, y) - x + y


@_special("huber")
def _huber(delta: Any, r: Any) -> Any:
    size = math.fabs(r)
    return math.inf if delta < 0 else size**2 / 2 if size <= delta else delta * (size - delta / 2)


@_special("boxcox")
def _boxcox(x: Any, power: Any) -> Any:
    return np.log(x) if power == 0 else np.expm1(power * np.log(x)) / power


@_special("boxcox1p")
def _boxcox1p(x: Any, power: Any) -> Any:
    return np.log1p(x) if power == 0 else np.expm1(power * np.log1p(x)) / power


@_special("inv_boxcox")
def _inv_boxcox(y: Any, power: Any) -> Any:
    return np.exp(y if power == 0 else np.log1p(float(power) * y) / power)


def _peak(values: Any, axis: Any) -> Any:
    """Return what to subtract, so that no exponential overflows."""
    top = np.max(values, axis, keepdims=True)
    return np.where(np.isfinite(top), top, 0.0)


@recipe(Special("logsumexp"))
def _logsumexp(a: Any, axis: Any = None, b: Any = None, keepdims: Any = False) -> Any:
    a = np.asarray(a, float) if b is None else np.where(np.equal(b, 0), -math.inf, a)
    top = _peak(a, axis)
    terms = np.exp(a - top) if b is None else np.exp(a - top) * b
    total = np.log(np.sum(terms, axis, keepdims=keepdims))
    return total + (top if fixed(keepdims) else _without(top, axis))


def _without(values: Any, axis: Any) -> Any:
    """Drop the axes, of length 1, that a reduction kept."""
    return np.max(values, axis)


@recipe(Special("softmax"))
def _softmax(x: Any, axis: Any = None) -> Any:
    terms = np.exp(np.asarray(x, float) - np.max(x, axis, keepdims=True))
    return terms / np.sum(terms, axis, keepdims=True)


@recipe(Special("log_softmax"))
def _log_softmax(x: Any, axis: Any = None) -> Any:
    shifted = np.asarray(x, float) - _peak(x, axis)
    return shifted - np.log(np.sum(np.exp(shifted), axis, keepdims=True))

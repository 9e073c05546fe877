"""Write the two files of polynomials and tables. It needs mpmath and clang-format."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mpmath as mp
import numpy as np

ROOT = Path(__file__).parents[1]
Terms = Callable[[int], list[Any]]
# A name, what it holds, its terms, and their number in float64 and in float32.
Table = tuple[str, str, Terms, int, int]


def fit(function: Callable[[Any], Any], low: float, high: float) -> Terms:
    """Interpolate at Chebyshev's points, which come within a digit of the best polynomial."""

    def terms(count: int) -> list[Any]:
        turns = [mp.mpf(2 * i + 1) / (4 * count) for i in range(count)]
        points = [low + (high - low) * mp.cospi(turn) ** 2 for turn in turns]
        powers = mp.matrix([[x**n for n in range(count)] for x in points])
        return list(mp.lu_solve(powers, [function(x) for x in points]))

    return terms


def atanh_rest(square: Any) -> Any:
    return (mp.atanh(mp.sqrt(square)) / mp.sqrt(square) - 1) / square


def erfcx(t: Any) -> Any:
    share = (t + 1) / 2
    x = 4 * share / (1 - share)
    return ((1 + 2 * x) * mp.exp(x * x) * mp.erfc(x) - 1) / share


def erfinv(centred: Any) -> Any:
    y = mp.sqrt(-mp.expm1(-centred - mp.mpf(25) / 8))
    return mp.sqrt(2) * mp.erfinv(y) / y


def outer_quantile(centred: Any) -> Any:
    return mp.sqrt(2) * mp.erfinv(mp.sqrt(-mp.expm1(-((centred + mp.mpf(13) / 4) ** 2))))


def stirling(square: Any) -> Any:
    a = 1 / mp.sqrt(square)
    return a * (mp.loggamma(a + 1) - a * mp.log(a) + a - mp.log(2 * mp.pi * a) / 2)


def digamma(square: Any) -> Any:
    a = 1 / mp.sqrt(square)
    return (mp.log(a) - 1 / (2 * a) - mp.digamma(a)) / square


def temme(count: int) -> list[Any]:
    """With m = lambda - 1 as a series in eta, m m' = eta (1 + m). Divide eta by that series."""
    m = [mp.mpf(0), mp.mpf(1)]
    for n in range(2, count + 2):
        m.append(m[n - 1] / (n + 1) - sum(m[i] * m[n + 1 - i] for i in range(2, n)) / 2)
    d = [mp.mpf(1)]
    for n in range(1, count + 1):
        d.append(-sum(m[i + 1] * d[n - i] for i in range(1, n + 1)))
    return d[1:]


def legendre(count: int) -> list[Any]:
    rule = []
    for guess in np.polynomial.legendre.leggauss(count)[0]:
        x = mp.findroot(lambda x: mp.legendre(count, x), guess)
        rule += [(1 + x) / 2, (1 - x * x) / (count * mp.legendre(count - 1, x)) ** 2]
    return rule


def ziggurat(density: Callable[[Any], Any], inverse: Callable[[Any], Any]) -> Terms:
    """The widths of layers of equal area under a density. The lowest includes the tail."""

    def widths(edge: Any, count: int) -> list[Any]:
        area = edge * density(edge) + mp.quad(density, [edge, edge + 5, mp.inf])
        found = [area / density(edge), edge]
        while len(found) <= count and (height := density(found[-1]) + area / found[-1]) < 1:
            found.append(inverse(height))
        return found

    def terms(count: int) -> list[Any]:
        low, high = mp.mpf(1), mp.mpf(10)
        for _ in range(80 if count else 0):
            edge = (low + high) / 2
            low, high = (low, edge) if len(widths(edge, count)) > count else (edge, high)
        return [*widths(low, count), 0] if count else []

    return terms


def rest(function: Callable[[Any], Any], leading: list[Any]) -> Callable[[Any], Any]:
    """What follows the leading terms of a power series, divided by its lowest power."""
    return lambda x: (function(x) - mp.polyval(leading[::-1], x)) / x ** len(leading)


def twice_atanh(square: Any) -> Any:
    return 2 * atanh_rest(square)


def parts(value: Any, bits: list[int]) -> list[Any]:
    """Numbers of so many bits each, whose sum is nearest to the value."""
    found = []
    for count in bits:
        with mp.workprec(count):
            found.append(+value)
        value -= found[-1]
    return found


SPECIAL: list[Table] = [
    ("atanh", "(atanh(v) - v) / v^3 in v^2, up to 1/4", fit(atanh_rest, 0, 0.25), 16, 8),
    (
        "sine",
        "sin(pi v) / v in v^2, up to 1/4",
        fit(lambda s: mp.sinpi(mp.sqrt(s)) / mp.sqrt(s), 0, 0.25),
        12,
        8,
    ),
    (
        "erfcx",
        "((1 + 2x) erfcx(x) - 1) / u in 2u - 1, where u = x / (x + 4)",
        fit(erfcx, -1, 1),
        24,
        12,
    ),
    (
        "erfinv",
        "sqrt(2) erfinv(y) / y in w - 3.125, where w = -log(1 - y^2) is at most 6.25",
        fit(erfinv, -3.125, 3.125),
        24,
        12,
    ),
    (
        "outer_quantile",
        "sqrt(2) erfinv(y) in sqrt(w) - 3.25, for w from 6.25 to 16",
        fit(outer_quantile, -0.75, 0.75),
        20,
        8,
    ),
    (
        "near_atanh",
        "(2 atanh(v) / v - 2) / v^2 in v^2, for |v| <= 3 - sqrt(8)",
        fit(lambda square: 2 * atanh_rest(square), 0, 0.0295),
        8,
        0,
    ),
    (
        "log_gamma",
        "log gamma(2 + a) / a, for |a| <= 1/2",
        fit(lambda a: mp.loggamma(2 + a) / a, -0.5, 0.5),
        20,
        12,
    ),
    ("stirling", "a times Stirling's error in 1 / a^2, from 8", fit(stirling, 0, 1 / 64), 8, 4),
    (
        "stirling_factor",
        "sqrt(a) (a / e)^a / gamma(a + 1) in 1 / a, from 8",
        fit(lambda u: mp.exp(-u * stirling(u * u)) / mp.sqrt(2 * mp.pi), 0, 1 / 8),
        12,
        4,
    ),
    (
        "whole_factor",
        "(a / e)^a / a! for a = 0, 1...",
        lambda count: [(a / mp.e) ** a / mp.factorial(a) for a in range(count)],
        8,
        8,
    ),
    (
        "digamma",
        "a^2 (log a - 1 / 2a - digamma(a)) in 1 / a^2, from 8",
        fit(digamma, 0, 1 / 64),
        8,
        4,
    ),
    ("temme", "The series of eta / (lambda - 1), after its first term", temme, 28, 12),
    (
        "bernoulli",
        "B(2k) / (2k)!, from k = 1",
        lambda count: [mp.bernoulli(2 * k) / mp.factorial(2 * k) for k in range(1, count + 1)],
        10,
        5,
    ),
    ("legendre", "Gauss-Legendre nodes on 0..1, each with its weight", legendre, 28, 14),
    (
        "normal_layer",
        "The widths of the normal ziggurat's layers",
        ziggurat(lambda x: mp.exp(-x * x / 2), lambda y: mp.sqrt(-2 * mp.log(y))),
        256,
        0,
    ),
    (
        "exponential_layer",
        "The same for the exponential distribution",
        ziggurat(lambda x: mp.exp(-x), lambda y: -mp.log(y)),
        256,
        0,
    ),
]

# The ranges leave room for a reduction that rounds to the second nearest multiple.
ELEMENTARY: list[Table] = [
    (
        "sin_rest",
        "(sin(r) - r) / r^3 in r^2, to a little past pi / 4",
        fit(rest(lambda s: mp.sinc(mp.sqrt(s)), [1]), 0, 0.63),
        6,
        3,
    ),
    (
        "cos_rest",
        "(cos(r) - 1 + r^2 / 2) / r^4 in r^2, likewise",
        fit(rest(lambda s: mp.cos(mp.sqrt(s)), [1, -0.5]), 0, 0.63),
        6,
        3,
    ),
    (
        "exp_rest",
        "(exp(r) - 1 - r) / r^2, to a little past log(2) / 2",
        fit(lambda r: mp.hyp1f1(1, 3, r) / 2, -0.348, 0.348),
        11,
        6,
    ),
    (
        "log_rest",
        "(2 atanh(s) - 2s) / s^3 in s^2, for |s| <= 3 - sqrt(8)",
        fit(twice_atanh, 0, 0.0295),
        7,
        3,
    ),
    (
        "long_log_rest",
        "The same after one more term",
        fit(lambda square: (twice_atanh(square) - mp.mpf(2) / 3) / square, 0, 0.0295),
        8,
        4,
    ),
]

# A name, what it holds, its value, and the bits of each part in float64 and in float32.
CONSTANTS: list[tuple[str, str, Callable[[], Any], list[int], list[int]]] = [
    ("half_pi", "pi / 2", lambda: mp.pi / 2, [53] * 3, [24] * 3),
    ("short_half_pi", "pi / 2", lambda: mp.pi / 2, [33, 33, 33, 53], [12, 12, 12, 12, 24]),
    ("short_log_2", "log 2", lambda: mp.log(2), [42, 53], [16, 24]),
    ("short_log10_2", "log10(2)", lambda: mp.log10(2), [42, 53], [16, 24]),
    ("two_thirds", "2 / 3", lambda: mp.mpf(2) / 3, [53] * 2, [24] * 2),
]

Row = tuple[str, str, list[Any], list[Any]]


def rows(tables: list[Table]) -> list[Row]:
    return [(name, what, terms(wide), terms(narrow)) for name, what, terms, wide, narrow in tables]


def write(path: str, guard: str, content: list[Row]) -> None:
    lines = [
        "/* Written by scripts/coefficients.py. A polynomial's terms rise in degree. */",
        f"#ifndef {guard}",
        f"#define {guard}",
    ]
    for name, meaning, wide, narrow in content:
        doubles = ", ".join(repr(float(term)) for term in wide)
        floats = ", ".join(f"{np.float32(term)!s}F" for term in narrow)
        macro = f"#define CLD_{name.upper()}_TERMS"
        lines += ["", f"/* {meaning} */", f"{macro}_64 {doubles}"]
        lines += [f"{macro}_32 {floats}"] if floats else []
    (ROOT / path).write_text("\n".join([*lines, "", "#endif", ""]), encoding="utf-8")
    subprocess.run(["clang-format", "-i", ROOT / path], check=True)


def main() -> None:
    mp.mp.dps = 60
    sums: list[Row] = [
        (
            name,
            f"{what}, as a sum whose first part has {wide[0]} or {narrow[0]} bits",
            parts(value(), wide),
            parts(value(), narrow),
        )
        for name, what, value, wide, narrow in CONSTANTS
    ]
    write(
        "src/runtime/elementary/terms.cl",
        "CLD_RUNTIME_ELEMENTARY_TERMS_CL",
        rows(ELEMENTARY) + sums,
    )
    write(
        "include/cladist/math/special/coefficients.h",
        "CLADIST_MATH_SPECIAL_COEFFICIENTS_H",
        rows(SPECIAL),
    )


if __name__ == "__main__":
    main()

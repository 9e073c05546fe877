"""Measures errors against mpmath, in units of the condition number where that is above 1.

As a program, it prints each distribution's worst error on the host and on the default device.
"""

from typing import NamedTuple

import exact
import mpmath as mp
import numpy as np
from cases import all_cases
from places import METHODS, NAMES, Call, evaluate, is_discrete

import cladist as cd
import cladist.array as xp


class Expected(NamedTuple):
    call: Call
    value: float
    condition: float


def log_of(share, rest):
    return mp.log(share) if share < rest else mp.log1p(-rest)


def at_point(name, shapes, x, smallest):
    """The quantiles are those of the tails as rounded, to first order."""
    density, lower, upper = exact.at(name, x, shapes)
    values = [density, mp.log(density), lower, upper, log_of(lower, upper), log_of(upper, lower)]
    if is_discrete(name):
        slopes = [0] * 6
    else:
        nudge = mp.mpf(2) ** -70
        bend = (exact.at(name, x * (1 - nudge), shapes)[0] - density) / nudge
        rise = x * density
        slopes = [bend, bend / density, rise, rise, rise / lower, rise / upper]
    for method, value, slope in zip(METHODS, values, slopes, strict=False):
        # A density near 1 has a logarithm that is only as accurate as itself.
        least = 1 / abs(value) if method == "logpdf" and value else 1
        if smallest < abs(value) < 1 / smallest:
            condition = max(1, least, abs(slope / value))
            yield Expected(Call(name, method, shapes, x), float(value), float(condition))
    for method, tail, way in (("ppf", lower, -1), ("isf", upper, 1)):
        if is_discrete(name):
            share = tail + way * density / 2
            if smallest < share < 0.99 and density > 1e4 * share * smallest ** (1 / 20):
                yield Expected(Call(name, method, shapes, float(share)), x, 0)
        elif smallest < tail < 0.99:
            share = float(tail if smallest < 1e-50 else np.float32(tail))
            condition = float(max(1, abs(tail / (x * density))))
            if condition < smallest ** (-1 / 30):
                point = float(x + way * (tail - share) / density)
                yield Expected(Call(name, method, shapes, share), point, condition)


def expectations(cases, shares, dtype):
    """For points near the quantiles of these tails. Cladist only says where to look."""
    smallest = 1e-300 if dtype is np.float64 else 1e-35
    for name, given in cases:
        shapes = tuple(float(dtype(shape)) for shape in given)
        frozen = getattr(cd.stats, name)(*shapes)
        low, high = frozen.support()
        with np.errstate(over="ignore"):
            points = np.unique(dtype([*frozen.ppf(shares), *frozen.isf(shares)]))
        for x in map(float, points):
            is_inside = (
                low <= x < high if is_discrete(name) else low < x < high and abs(x) > smallest
            )
            if is_inside and abs(x) < (2**23 if is_discrete(name) else 1 / smallest):
                yield from at_point(name, shapes, x, smallest)


def errors(place, expected):
    found = np.concatenate(evaluate(place, [each.call for each in expected]))
    values, conditions = np.array([each[1:] for each in expected]).T
    with np.errstate(all="ignore"):
        scaled = np.where(found == values, 0, abs(found - values) / abs(values) / conditions)
    return np.nan_to_num(scaled, nan=np.inf, posinf=np.inf)


def main():
    print(f"On {xp.zeros(0).device.name}\n\n| Name | Host | Device | float32 |\n|---|---|---|---|")
    wide = list(expectations(all_cases(), [1e-250, 1e-30, 1e-7, 0.02, 0.4], np.float64))
    narrow = list(expectations(all_cases(), [1e-30, 1e-7, 0.02, 0.4], np.float32))
    columns = [
        (np.array([each.call.name for each in expected]), errors(place, expected))
        for place, expected in (("host", wide), ("device", wide), ("float32", narrow))
    ]
    for name in NAMES:
        cells = " | ".join(f"{found[names == name].max():.1e}" for names, found in columns)
        print(f"| {name} | {cells} |")
    print(f"\n{len(wide)} values in float64, and {len(narrow)} in float32")


if __name__ == "__main__":
    main()

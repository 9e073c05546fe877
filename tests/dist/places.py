"""Evaluates many calls of distributions at once, on the host or on the default device."""

import itertools
from typing import NamedTuple

import numpy as np

import cladist as cd
import cladist.array as xp

NAMES = sorted(
    name for name, value in vars(cd.stats).items() if isinstance(value, cd.stats.Distribution)
)
METHODS = "pdf logpdf cdf sf logcdf logsf ppf isf mean var skewness kurtosis rvs".split()  # noqa: SIM905
PLACES = ["host", "device", "float32"]

PROBE = """
cld_real probe(int family, int method, cld_real x, cld_real p0, cld_real p1, cld_real p2, cld_real p3,
               cld_rng *rng) {{
    cld_scaled{f} density;
    cld_tail{f} tail;
    cld_moments{f} moments;
    switch (family) {{ {cases} }}
    if (method < 2)
        return method == 0 ? cld_scaled_value{f}(density) : cld_scaled_log{f}(density);
    if (method < 6)
        return method < 4 ? cld_tail_value{f}(tail, method == 3) : cld_tail_log{f}(tail, method == 5);
    return method == 8 ? moments.mean : method == 9 ? moments.variance
         : method == 10 ? moments.skewness : moments.kurtosis;
}}"""
CASE = """
    case {number}: {{
        const cld_{name}_dist{f} d = cld_{name}_prepare{f}({parameters});
        if (method < 2)
            density = cld_{name}_dist_density{f}(&d, x);
        else if (method < 6)
            tail = cld_{name}_dist_tail{f}(&d, x);
        else if (method < 8)
            return cld_{name}_dist_quantile{f}(&d, x, method == 7);
        else if (method < 12)
            moments = cld_{name}_dist_moments{f}(&d);
        else
            return cld_{name}_dist_rvs{f}(&d, rng);
        break;
    }}"""


class Call(NamedTuple):
    """`parameters` may leave out loc and scale. `x` may be an array, and for rvs gives the size."""

    name: str
    method: str
    parameters: tuple
    x: object = 0.0


def is_discrete(name):
    return getattr(cd.stats, name).is_discrete


def in_full(call):
    names = getattr(cd.stats, call.name).parameters
    rest = [{"loc": 0.0, "scale": 1.0}[name] for name in names[len(call.parameters) :]]
    return [*call.parameters, *rest]


def on_host(call, seed):
    method = call.method.replace("pdf", "pmf") if is_discrete(call.name) else call.method
    function = getattr(getattr(cd.stats, call.name), method)
    if method == "rvs":
        return function(*call.parameters, size=np.size(call.x), random_state=seed, dtype=float)
    point = [call.x] if METHODS.index(call.method) < 8 else []
    return np.ravel(function(*point, *call.parameters))


def source(names, suffix):
    cases = ""
    for number, name in enumerate(names):
        parameters = ", ".join(f"p{i}" for i in range(len(getattr(cd.stats, name).parameters)))
        cases += CASE.format(number=number, name=name, parameters=parameters, f=suffix)
    includes = "".join(f"#include <cladist/math/{name}.h>\n" for name in names)
    return includes + PROBE.format(cases=cases, f=suffix)


def on_device(calls, names, dtype, seed):
    rows = [
        [names.index(call.name), METHODS.index(call.method), 0, *in_full(call), 0, 0, 0][:7]
        for call in calls
    ]
    sizes = [np.size(call.x) for call in calls]
    with np.errstate(over="ignore"):
        columns = list(np.repeat(np.array(rows, dtype), sizes, axis=0).T)
        columns[2] = np.concatenate([np.ravel(call.x) for call in calls]).astype(dtype)
    text = source(names, "_f32" if dtype is np.float32 else "")
    results = xp.map(text, *map(xp.asarray, columns), rng=xp.random.default_rng(seed))
    return np.split(np.asarray(results).astype(float), list(itertools.accumulate(sizes))[:-1])


def evaluate(place, calls, seed=1):
    """Return an array for each call."""
    if place == "host":
        return [on_host(call, seed + i) for i, call in enumerate(calls)]
    results = {}
    # PoCL takes long over each program, and NVIDIA's compiler over a large one.
    per_program = 1 if xp.zeros(0).device.is_gpu else 7
    for first in range(0, len(NAMES), per_program):
        names = NAMES[first : first + per_program]
        if chosen := {i: call for i, call in enumerate(calls) if call.name in names}:
            dtype = np.float32 if place == "float32" else np.float64
            found = on_device(list(chosen.values()), names, dtype, seed + first)
            results |= zip(chosen, found, strict=True)
    return [results[i] for i in range(len(calls))]

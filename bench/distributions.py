"""Time the distributions on a device, beside CuPy, PyTorch and JAX."""

import argparse
import math
import os
import sys
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.stats

import cladist as cd
import cladist.array as xp
from common.report import attempt, find_device, header, introduce, row, verdict
from common.timing import Function, seconds_a_call

DRAWS = 2**26  # in float32
POINTS = 2**24  # in float64
CHECKED = 2**14

# A distribution, its shapes, its function, and the speed wanted against the fastest peer.
CASES = {
    "normal draws": ("norm", (), "rvs", 1),
    "gamma draws": ("gamma", (2.5,), "rvs", 2),
    "beta draws": ("beta", (2, 5), "rvs", 2),
    "Poisson draws": ("poisson", (50,), "rvs", 4),
    "normal quantile": ("norm", (), "ppf", 1),
    "gamma cdf": ("gamma", (2.5,), "cdf", 1),
    "beta cdf": ("beta", (2, 5), "cdf", 1),
    "gamma quantile": ("gamma", (2.5,), "ppf", 3),
    "beta quantile": ("beta", (2, 5), "ppf", 3),
}


@dataclass(frozen=True)
class Library:
    name: str
    calls: dict[str, Function]  # by case; those of a point take it
    put: Function
    get: Function
    wait: Function


def load_cladist(device: cd.Device, draws: int) -> Library:
    rng = xp.random.default_rng(1, device=device)

    def queued(function: Function, *points: Any) -> Any:
        result = function(*points)
        xp.evaluate(result)
        return result

    calls: dict[str, Function] = {}
    for case, (name, shapes, method, _) in CASES.items():
        function = getattr(getattr(cd.stats, name)(*shapes), method)
        if method == "rvs":
            function = partial(function, size=draws, random_state=rng, dtype=xp.float32)
        calls[case] = partial(queued, function)
    put = partial(xp.asarray, device=device)
    return Library("cladist", calls, put, np.asarray, lambda _: xp.synchronize(device))


def load_cupy(draws: int) -> list[Library]:
    import cupy
    from cupyx.scipy import special

    def drawing(source: Any, poisson: dict[str, Any]) -> dict[str, Function]:
        single = {"size": draws, "dtype": cupy.float32}
        return {
            "normal draws": partial(source.standard_normal, **single),
            "gamma draws": partial(source.standard_gamma, 2.5, **single),
            "beta draws": partial(source.beta, 2, 5, **single),
            "Poisson draws": partial(source.poisson, 50, size=draws, **poisson),
        }

    functions = {
        "normal quantile": special.ndtri,
        "gamma cdf": partial(special.gammainc, 2.5),
        "beta cdf": partial(special.betainc, 2.0, 5.0),
        "gamma quantile": partial(special.gammaincinv, 2.5),
        "beta quantile": partial(special.betaincinv, 2.0, 5.0),
    }
    rest = cupy.asarray, cupy.asnumpy, lambda _: cupy.cuda.runtime.deviceSynchronize()
    return [
        Library("cupy", drawing(cupy.random.default_rng(1), {}) | functions, *rest),
        Library("cupy.random", drawing(cupy.random, {"dtype": cupy.int32}), *rest),
    ]


def load_torch(draws: int) -> list[Library]:
    import torch

    def full(value: float) -> Any:
        return torch.tensor(value, device="cuda").expand(draws)

    shape = torch.tensor(2.5, device="cuda", dtype=torch.float64)
    calls = {
        "normal draws": partial(torch.randn, draws, device="cuda"),
        "gamma draws": partial(torch._standard_gamma, full(2.5)),
        "beta draws": torch.distributions.Beta(full(2.0), full(5.0)).sample,
        "Poisson draws": partial(torch.poisson, full(50.0)),
        "normal quantile": torch.special.ndtri,
        "gamma cdf": partial(torch.special.gammainc, shape),
    }
    rest = lambda x: torch.from_numpy(x).cuda(), lambda x: x.cpu().numpy()
    return [Library("torch", calls, *rest, lambda _: torch.cuda.synchronize())]


def load_jax(draws: int) -> list[Library]:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax
    from jax.scipy import special

    jax.config.update("jax_enable_x64", True)

    def drawing(sampler: Function, *shapes: float, dtype: Any = np.float32) -> Function:
        draw = jax.jit(lambda key: sampler(key, *shapes, shape=(draws,), dtype=dtype))
        return partial(draw, jax.random.key(1))

    calls = {
        "normal draws": drawing(jax.random.normal),
        "gamma draws": drawing(jax.random.gamma, 2.5),
        "beta draws": drawing(jax.random.beta, 2.0, 5.0),
        "Poisson draws": drawing(jax.random.poisson, 50.0, dtype=np.int32),
        "normal quantile": jax.jit(special.ndtri),
        "gamma cdf": jax.jit(partial(special.gammainc, 2.5)),
        "beta cdf": jax.jit(partial(special.betainc, 2.0, 5.0)),
    }
    return [Library("jax", calls, jax.numpy.asarray, np.asarray, jax.block_until_ready)]


PEERS = {"cupy": load_cupy, "torch": load_torch, "jax": load_jax}


def time_case(library: Library, case: str, points: Any) -> float:
    """Time a call, after checking some of its results against SciPy."""
    name, shapes, method, _ = CASES[case]
    oracle = getattr(scipy.stats, name)(*shapes)
    call = partial(library.calls[case], *([] if method == "rvs" else [library.put(points)]))
    some = library.get(call()[:CHECKED])
    if method == "rvs":
        error = max(abs(some.mean() - oracle.mean()), abs(some.std() - oracle.std()))
        np.testing.assert_array_less(error, 5 * oracle.std() / math.sqrt(CHECKED))
    else:
        np.testing.assert_allclose(some, getattr(oracle, method)(points[:CHECKED]), rtol=1e-9)
    return seconds_a_call(call, library.wait)


def compare_on_device(options: argparse.Namespace) -> bool:
    device = find_device(options.device)
    shrink = 1 if device.is_gpu else 16
    if options.peers is None:
        options.peers = list(PEERS) if device.is_gpu else []
    libraries = [load_cladist(device, DRAWS // shrink)]
    for name in introduce("Distributions on the device", device, options.peers):
        libraries += attempt(name, PEERS[name], DRAWS // shrink) or []
    print(f"\nIn µs for {DRAWS // shrink:,} draws or {POINTS // shrink:,} points.")
    header("Case", *(each.name for each in libraries), "Speed-up", "Goal")
    rng = np.random.default_rng(1)
    has_failed = False
    for case, (name, shapes, method, goal) in CASES.items():
        source = getattr(cd.stats, name)(*shapes) if method == "cdf" else cd.stats.uniform()
        points = None if method == "rvs" else source.rvs(POINTS // shrink, random_state=rng)
        ours, *others = times = [
            case in each.calls and attempt(f"{case} in {each.name}", time_case, each, case, points)
            for each in libraries
        ]
        has_failed |= ours is None
        ratio = min(filter(None, others)) / ours if ours and any(others) else None
        cells = (
            "failed" if each is None else f"{each * 1e6:.0f}" if each else "-" for each in times
        )
        row(case, *cells, *verdict(ratio, goal))
    return has_failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, help="by default those installed")
    parser.add_argument("--device")
    sys.exit(compare_on_device(parser.parse_args()))


if __name__ == "__main__":
    main()

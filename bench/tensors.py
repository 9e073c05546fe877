"""Time cladist.array beside JAX, PyTorch and CuPy on a GPU, or beside NumPy on a CPU."""

import argparse
import os
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

import cladist as cd
import cladist.array as xp
from common.report import attempt, find_device, header, introduce, row, verdict
from common.timing import Function, timed

LONG = 2**26  # elements of a vector that streams through memory
SORTED = DRAWS = 2**24
SHAPE = 2.5  # of the gamma distribution
SIDE = 4096  # of a matrix
CHAIN = 100
TIMINGS = 5
TIMING_SECONDS = 0.1  # Calls are repeated to fill this,
MAX_CALLS = 500  # but not until a decaying field turns subnormal.
LEAST_STEPS = 20


def unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Library:
    """What differs between the array libraries."""

    name: str
    ops: Any  # has tanh, sum and matmul
    put: Function  # takes a NumPy array to the device
    wait: Function  # for a tuple of results
    copy: Function
    roll: Function
    sort: Function
    cumsum: Function
    normal: Function
    generator: Any = None  # like NumPy's
    get: Function = np.asarray
    queue: Function = unchanged  # makes a lazy library compute a tuple of results
    prepare: Function = unchanged  # compiles or captures a function
    fused_cases_only: bool = False


def like_numpy(name: str, ops: Any, **changes: Any) -> Library:
    fields: dict[str, Any] = {
        "put": ops.asarray,
        "wait": unchanged,
        "copy": lambda x: x.copy(),
        "roll": lambda x, shift, axis: ops.roll(x, shift, axis=axis),
        "sort": ops.sort,
        "cumsum": lambda x: ops.cumsum(x),
    }
    return Library(name, ops, **fields | changes)


def load_cladist(device: cd.Device) -> list[Library]:
    def wait(results: tuple[Any, ...]) -> None:
        xp.evaluate(*results)
        xp.synchronize(device)

    rng = xp.random.default_rng(1, device=device)
    plain = like_numpy(
        "cladist",
        xp,
        put=partial(xp.asarray, device=device),
        wait=wait,
        queue=lambda results: xp.evaluate(*results),
        copy=xp.negative,  # A true copy would move nothing.
        cumsum=xp.cumulative_sum,
        normal=partial(rng.standard_normal, dtype=xp.float32),
        generator=rng,
    )
    return [plain, replace(plain, name="captured", prepare=xp.jit, fused_cases_only=True)]


def load_numpy() -> list[Library]:
    rng = np.random.default_rng(1)
    normal = partial(rng.standard_normal, dtype=np.float32)
    return [like_numpy("numpy", np, normal=normal, generator=rng)]


def load_cupy() -> list[Library]:
    import cupy

    normal = partial(cupy.random.default_rng(1).standard_normal, dtype=cupy.float32)
    wait = cupy.cuda.runtime.deviceSynchronize
    return [like_numpy("cupy", cupy, get=cupy.asnumpy, wait=lambda _: wait(), normal=normal)]


def load_jax() -> list[Library]:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax
    import jax.numpy as jnp

    if jax.default_backend() == "cpu":
        raise RuntimeError("JAX sees no GPU")
    jax.config.update("jax_default_matmul_precision", "highest")
    key = jax.random.key(1)

    def put(array: Any) -> Any:
        # Only for doubles, since wider indices could slow the other cases.
        jax.config.update("jax_enable_x64", bool(array.dtype == np.float64))
        return jnp.asarray(array)

    return [
        like_numpy(
            "jax.jit",
            jnp,
            put=put,
            wait=jax.block_until_ready,
            prepare=jax.jit,
            copy=jnp.negative,
            normal=lambda count: jax.random.normal(key, (count,), jnp.float32),
        )
    ]


def load_torch() -> list[Library]:
    import torch

    torch.set_float32_matmul_precision("highest")
    eager = like_numpy(
        "torch",
        torch,
        put=lambda array: torch.from_numpy(array).cuda(),
        get=lambda x: x.cpu().numpy(),
        wait=lambda _: torch.cuda.synchronize(),
        copy=torch.clone,
        roll=torch.roll,
        sort=lambda x: torch.sort(x).values,
        cumsum=lambda x: torch.cumsum(x, 0),
        normal=partial(torch.randn, device="cuda"),
    )
    prepare = partial(torch.compile, dynamic=False)
    return [eager, replace(eager, name="torch.compile", prepare=prepare, fused_cases_only=True)]


PEERS = {"jax": load_jax, "torch": load_torch, "cupy": load_cupy, "numpy": load_numpy}


@dataclass(frozen=True)
class Case:
    formula: Callable[[Library], Function]  # Its function returns a tuple.
    inputs: Callable[[np.random.Generator], list[Any]]
    tolerance: float  # of the largest result
    is_fused: bool = False
    is_step: bool = False  # Its results are its next inputs.
    is_for_cpu: bool = False  # On a GPU, distributions.py has the draws.
    summary: Function = unchanged  # the part of a result that is checked
    expected: Function | None = None  # by default what NumPy gives in doubles


def uniform(count: int, *shape: int) -> Callable[[np.random.Generator], list[Any]]:
    return lambda rng: [rng.random(shape, np.float32) for _ in range(count)]


def centred(
    count: int, *shape: int, dtype: Any = np.float32
) -> Callable[[np.random.Generator], list[Any]]:
    return lambda rng: [rng.random(shape, dtype) - 0.5 for _ in range(count)]


def fused_sum(library: Library) -> Function:
    total, tanh = library.ops.sum, library.ops.tanh
    return lambda a, b, c, d: (total(tanh(a * b + c) * d),)


def gray_scott(library: Library) -> Function:
    roll = library.roll

    def laplacian(x: Any) -> Any:
        return roll(x, 1, 0) + roll(x, -1, 0) + roll(x, 1, 1) + roll(x, -1, 1) - 4 * x

    def step(u: Any, v: Any) -> Any:
        reaction = u * v * v
        return (
            u + 0.16 * laplacian(u) - reaction + 0.035 * (1 - u),
            v + 0.08 * laplacian(v) + reaction - 0.095 * v,
        )

    return step


def stepping(side: int) -> Case:
    def fields(rng: np.random.Generator) -> list[Any]:
        u, v = uniform(2, side, side)(rng)
        return [0.5 + u / 2, v / 4]

    return Case(gray_scott, fields, 1e-4, is_fused=True, is_step=True)


def product(dtype: Any, tolerance: float) -> Case:
    return Case(
        lambda library: lambda a, b: (library.ops.matmul(a, b),),
        centred(2, SIDE, SIDE, dtype=dtype),
        tolerance,
        summary=lambda c: c[::97],
        expected=lambda a, b: (a[::97].astype(float) @ b,),
    )


def draws(draw: Function, mean: float, deviation: float) -> Case:
    return Case(
        lambda library: lambda: (draw(library),),
        lambda rng: [],
        5e-3,
        summary=lambda x: np.array([x[::16].mean(), x[::16].std()]),
        expected=lambda: (np.array([mean, deviation]),),
    )


def generated(method: str, shapes: Any, dtype: Any, mean: float, deviation: float) -> Case:
    def draw(library: Library) -> Any:
        return getattr(library.generator, method)(*shapes, size=DRAWS, dtype=dtype)

    return replace(draws(draw, mean, deviation), is_for_cpu=True)


CASES = {
    "copy": Case(lambda library: lambda x: (library.copy(x),), uniform(1, LONG), 0, summary=np.abs),
    "fused-sum": Case(fused_sum, uniform(4, LONG), 1e-4, is_fused=True),
    "step-2048": stepping(2048),
    "step-256": stepping(256),
    "matmul": product(np.float32, 2e-5),  # TF32 would miss this.
    "matmul-float64": product(np.float64, 1e-12),
    "sort": Case(lambda library: lambda x: (library.sort(x),), centred(1, SORTED), 0),
    "cumulative-sum": Case(lambda library: lambda x: (library.cumsum(x),), centred(1, LONG), 1e-3),
    "column-sum": Case(
        lambda library: lambda x: (library.ops.sum(x, axis=0),), uniform(1, 8192, 8192), 1e-4
    ),
    "normal": draws(lambda library: library.normal(LONG), 0, 1),
    "normal-float64": generated("standard_normal", (), np.float64, 0, 1),
    "gamma": generated("standard_gamma", (SHAPE,), np.float32, SHAPE, SHAPE**0.5),
    "gamma-float64": generated("standard_gamma", (SHAPE,), np.float64, SHAPE, SHAPE**0.5),
}


def repeat(library: Library, case: Case, function: Function, inputs: Any, calls: int) -> Any:
    results = inputs
    for _ in range(calls):
        if case.is_step:
            results = function(*results)
        else:
            results = function(*inputs)
            library.queue(results)
    library.wait(results)
    return results


def expected_results(case: Case, arrays: list[Any]) -> list[Any]:
    if case.expected is not None:
        return list(case.expected(*arrays))
    (plain,) = load_numpy()
    doubles = [array.astype(float) for array in arrays]
    results = repeat(plain, case, case.formula(plain), doubles, LEAST_STEPS if case.is_step else 1)
    return [case.summary(result) for result in results]


def time_case(library: Library, case: Case, arrays: list[Any], expected: list[Any]) -> float:
    """Return the median seconds of a call, after checking its results."""
    function = case.formula(library)
    if arrays:  # Without inputs, a compiler might take the result for a constant.
        function = library.prepare(function)
    run = partial(repeat, library, case, function, tuple(map(library.put, arrays)))
    least = LEAST_STEPS if case.is_step else 1
    for result, wanted in zip(run(least), expected, strict=True):
        error = np.max(np.abs(case.summary(library.get(result)) - wanted))
        if not error <= case.tolerance * np.max(np.abs(wanted)):
            raise ArithmeticError(f"a result is wrong by {error:.3g}")

    def seconds(calls: int) -> float:
        return timed(run, calls).wall / calls

    trials = seconds(least), seconds(least)
    calls = min(int(TIMING_SECONDS / min(trials)), MAX_CALLS)
    if calls <= least:  # So slow a case needs few timings.
        return statistics.median([*trials, seconds(least)])
    run(calls)
    return statistics.median(seconds(calls) for _ in range(TIMINGS))


def chain_launches(device: cd.Device) -> int:
    wanted = np.linspace(-2, 2, 2**16, dtype=np.float32)
    x = xp.asarray(wanted, device=device)
    before = xp.device_stats(device).launches
    for _ in range(CHAIN):
        x, wanted = xp.tanh(x), np.tanh(wanted)
    xp.evaluate(x)
    launches = xp.device_stats(device).launches - before
    np.testing.assert_allclose(np.asarray(x), wanted, rtol=1e-4)
    return launches


def report_goals(times: dict[str, dict[str, float]], is_gpu: bool) -> None:
    copies = times.get("copy", {}).values()
    if copies:
        print(f"\nCopy speed: {2 * 4 * LONG / min(copies) / 1e9:.0f} GB/s, read plus written")
        # The sum reads four vectors, where a copy reads one and writes one.
        times.get("fused-sum", {})["copy speed"] = 2 * min(copies)
    products = times.get("matmul", {})
    if "cladist" in products:
        print(f"matmul: {2 * SIDE**3 / products['cladist'] / 1e12:.3g} TFLOP/s")
    if cublas := [seconds for name, seconds in products.items() if name != "cladist"]:
        products["cuBLAS"] = min(cublas)

    goals: list[tuple[str, str, str, float]] = [
        ("fused-sum", "cladist", "numpy", 3),
        ("step-2048", "captured", "numpy", 3),
        ("step-256", "captured", "numpy", 3),
        ("step-2048", "cladist", "numpy", 3),
        ("normal", "cladist", "numpy", 2),
        ("normal-float64", "cladist", "numpy", 2),
        ("gamma", "cladist", "numpy", 2),
        ("gamma-float64", "cladist", "numpy", 2),
    ]
    if is_gpu:
        goals = [
            ("fused-sum", "cladist", "copy speed", 0.95),
            ("step-2048", "captured", "jax.jit", 1.3),
            ("step-256", "captured", "jax.jit", 3),
            ("step-2048", "cladist", "torch", 3),
            ("matmul", "cladist", "cuBLAS", 0.8),
        ]
    header("Case", "Of", "Against", "Speed-up", "Goal")
    for name, ours, peer, goal in goals:
        found = times.get(name, {})
        if ours in found and peer in found:
            row(name, ours, peer, *verdict(found[peer] / found[ours], goal))


def over_best_peer(times: dict[str, float], ours: list[Library]) -> str:
    own = [times[library.name] for library in ours if library.name in times]
    peers = [times[name] for name in times.keys() - {library.name for library in ours}]
    return verdict(min(peers) / min(own) if own and peers else None, None)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*CASES, "chain"]
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--peers", nargs="*", choices=PEERS, help="by default those installed")
    parser.add_argument("--device")
    options = parser.parse_args()
    device = find_device(options.device)
    if options.peers is None:
        options.peers = ["jax", "torch", "cupy"] if device.is_gpu else ["numpy"]
    options.peers = introduce("Tensors", device, options.peers)
    if "fused-sum" in options.cases:
        options.cases = [*options.cases, "copy"]
    ours = load_cladist(device)
    libraries = ours + [each for name in options.peers for each in attempt(name, PEERS[name]) or []]

    print(f"\nIn µs a call. Draws number {DRAWS:,}, but {LONG:,} for `normal`.")
    header("Case", *(library.name for library in libraries), "Over the best peer")
    times: dict[str, dict[str, float]] = {}
    has_failed = False
    for name, case in CASES.items():
        if name not in options.cases or (name.endswith("float64") and not device.has_float64):
            continue
        if case.is_for_cpu and device.is_gpu:
            continue
        arrays = case.inputs(np.random.default_rng(1))
        expected = expected_results(case, arrays)
        times[name] = {}
        cells = []
        for library in libraries:
            if library.fused_cases_only and not case.is_fused:
                cells.append("-")
                continue
            seconds = attempt(
                f"{name} in {library.name}", time_case, library, case, arrays, expected
            )
            cells.append("failed" if seconds is None else f"{seconds * 1e6:.1f}")
            has_failed |= seconds is None and library in ours
            if seconds is not None:
                times[name][library.name] = seconds
        row(name, *cells, over_best_peer(times[name], ours))

    report_goals(times, device.is_gpu)
    if "chain" in options.cases:
        print(f"\nLaunches for {CHAIN} chained tanh: {chain_launches(device)} (the goal is 1)")
    sys.exit(has_failed)


if __name__ == "__main__":
    main()

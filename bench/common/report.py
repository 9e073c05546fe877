"""Markdown tables, and what they say about the machine and the peers."""

import importlib.metadata
import importlib.util
import math
import os
import platform
import sys
from collections.abc import Iterable
from typing import Any

import cladist as cd
import cladist.array as xp
from common.timing import Function


def find_device(choice: str | None = None) -> cd.Device:
    return xp.zeros(0, device=choice).device


def is_installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def version(package: str) -> str:
    # CuPy's distribution is named after its CUDA.
    is_cupy = package == "cupy"
    distribution = importlib.metadata.packages_distributions()[package][0] if is_cupy else package
    return f"{package} {importlib.metadata.version(distribution)}"


def introduce(title: str, device: cd.Device, packages: Iterable[str] = ()) -> list[str]:
    """Print a heading, the hardware and the versions. Return the packages that are installed."""
    wanted = dict.fromkeys(packages)
    found = [package for package in wanted if is_installed(package)]
    versions = [f"Cladist {cd.__version__}", f"Python {platform.python_version()}"]
    print(f"\n## {title}\n")
    print(f"{device.name} through {device.platform}; {len(os.sched_getaffinity(0))} host cores.")
    print(", ".join([*versions, *map(version, found)]) + ".")
    if missing := [package for package in wanted if package not in found]:
        print(f"Not installed, so skipped: {', '.join(missing)}.")
    return found


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|", flush=True)


def figure(value: float) -> str:
    """Give at least three significant digits, and no exponent."""
    if not math.isfinite(value) or value <= 0:
        return f"{value:g}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def verdict(ratio: float | None, goal: float | None) -> tuple[str, str]:
    """Return the cells for a speed-up and for its goal."""
    if ratio is None:
        return "-", f"{goal:g}" if goal else "-"
    cell = figure(ratio) + (", **slower**" if ratio < 1 else "")
    return cell, f"{goal:g}, {'met' if ratio >= goal else '**missed**'}" if goal else "-"


def attempt(what: str, function: Function, *arguments: Any) -> Any:
    """Return None after a failure, which must not cost the other figures."""
    try:
        return function(*arguments)
    except Exception as error:
        print(f"{what} failed: {type(error).__name__}: {error!s:.500}", file=sys.stderr)
        return None

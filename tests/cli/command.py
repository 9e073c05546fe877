"""Runs the built command, and computes distances independently of it."""

import csv
import json
import math
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("CLADIST_BUILD", ROOT / "build/test"))
CLADIST = BUILD / "cladist"
CAPITALS = ROOT / "examples/capitals.csv"
DIET = ROOT / "examples/diet/problem.json"
PAINT_LINE = ROOT / "examples/paint_line/problem.json"


def run(*arguments, **environment):
    return subprocess.run(
        [CLADIST, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | environment,
        timeout=300,
    )


def solve(file, *options, generations=5):
    done = run("tsp", file, "--json", "--seed", 1, "--generations", generations, *options)
    assert done.returncode == 0, done.stderr
    answer = json.loads(done.stdout)
    assert answer["tour"][0] == 1
    assert sorted(answer["tour"]) == list(range(1, len(answer["tour"]) + 1))
    return answer


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def answer_to(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return strict_json(done.stdout)


def timeless(answer):
    return answer | {"seconds": 0}


def wait_until(condition, process):
    deadline = time.monotonic() + 200
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def log_rows(path):
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def refusal(*arguments):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr


def edges(tour):
    return list(zip(tour, tour[1:] + tour[:1], strict=True))


def length(tour, distance):
    return sum(distance(a - 1, b - 1) for a, b in edges(tour))


def haversine(a, b, radius=6371.0088):
    (lat_a, lon_a), (lat_b, lon_b) = map(math.radians, a), map(math.radians, b)
    along = math.sin((lat_b - lat_a) / 2) ** 2
    across = math.cos(lat_a) * math.cos(lat_b) * math.sin((lon_b - lon_a) / 2) ** 2
    return 2 * radius * math.asin(math.sqrt(along + across))


def nint(x):
    return int(x + 0.5)


def gaps(a, b):
    return [abs(p - q) for p, q in zip(a, b, strict=True)]


def att(a, b):
    exact = math.sqrt(sum(gap**2 for gap in gaps(a, b)) / 10)
    return nint(exact) + (nint(exact) < exact)


def geo(a, b):
    def degrees(point):
        return [(int(x) + (x - int(x)) * 100 / 60) * 3.141592 / math.pi for x in point]

    return int(haversine(degrees(a), degrees(b), 6378.388) + 1)


def xray(a, b, speeds):
    phi, chi, theta = gaps(a, b)
    turns = min(phi, abs(phi - 360)), chi, theta
    return nint(100 * max(turn / speed for turn, speed in zip(turns, speeds, strict=True)))


METRICS = {
    "EUC_2D": lambda a, b: nint(math.dist(a, b)),
    "EUC_3D": lambda a, b: nint(math.dist(a, b)),
    "CEIL_2D": lambda a, b: math.ceil(math.dist(a, b)),
    "MAN_2D": lambda a, b: nint(sum(gaps(a, b))),
    "MAN_3D": lambda a, b: nint(sum(gaps(a, b))),
    "MAX_2D": lambda a, b: max(map(nint, gaps(a, b))),
    "MAX_3D": lambda a, b: max(map(nint, gaps(a, b))),
    "ATT": att,
    "GEO": geo,
    "XRAY1": lambda a, b: xray(a, b, (1, 1, 1)),
    "XRAY2": lambda a, b: xray(a, b, (1.25, 1.5, 1.15)),
}

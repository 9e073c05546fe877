"""The command refuses input past a stated limit before it takes much memory."""

import json
import os
import subprocess

import pytest
from command import CAPITALS, CLADIST, ROOT

MOST_BYTES = 256 << 20  # with the sanitizers' own, and a driver's
MATRIX = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2 3\n"
NUMBERS = "a candidate has at most 1048576 numbers"


def expect_refusal(message, *arguments):
    # AddressSanitizer then also fails a large block that stays untouched, and keeps no freed ones.
    strict = f":max_allocation_size_mb={MOST_BYTES >> 20}:quarantine_size_mb=0"
    with subprocess.Popen(
        [CLADIST, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + strict},
    ) as process:
        complaint = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 2, complaint
    assert message in complaint
    assert usage.ru_maxrss << 10 < MOST_BYTES


def write_rows(path, header, row, count):
    """In pieces, since a child's peak starts at its parent's."""
    with path.open("w") as out:
        out.write(header)
        for _ in range(count // 10_000):
            out.write(row * 10_000)
    return path


def problem(folder, **keys):
    (folder / "zero.cl").write_text("cld_real objective(cld_candidate c, cld_env env) {return 0;}")
    usual = {"objective": "zero.cl", "variables": {"x": {"type": "bool"}}}
    (folder / "problem.json").write_text(json.dumps(usual | keys))
    return folder / "problem.json"


def variable(kind, **keys):
    return {"variables": {"x": {"type": kind, **keys}}}


def names(count, value):
    return {f"x{i}": value for i in range(count)}


@pytest.mark.parametrize(
    ("cities", "message"),
    [
        (200_001, "past the limit of 200000"),
        (2**63, "past the limit of 200000"),
        (10_001, "past the limit of 10000 for a matrix"),
        (10_000, "ends in row 1 of a UPPER_ROW of 10000 cities"),
    ],
)
def test_a_dimension_is_only_a_promise(tmp_path, cities, message):
    (tmp_path / "a.tsp").write_text(f"DIMENSION: {cities}\n{MATRIX}")
    expect_refusal(message, "tsp", tmp_path / "a.tsp")


@pytest.mark.parametrize("size", [(64 << 20) + 1, 50 << 30])
@pytest.mark.parametrize(("command", "name"), [("tsp", "a.csv"), ("run", "a.json")])
def test_a_vast_file(tmp_path, command, name, size):
    (tmp_path / name).touch()
    os.truncate(tmp_path / name, size)
    expect_refusal("past the limit of 64 MiB", command, tmp_path / name)


def test_an_endless_file():
    expect_refusal("past the limit of 64 MiB", "run", "/dev/zero")
    expect_refusal("not plain text", "tsp", "/dev/zero")


def test_rows_are_read_only_as_far_as_their_limit(tmp_path):
    table = write_rows(tmp_path / "a.csv", "x,y\n", "1,2\n", 4_000_000)
    expect_refusal("a.csv:200002: the file is past the limit of 200000 cities", "tsp", table)
    column = {"file": "a.csv", "column": "x"}
    for keys, message in (
        (variable("permutation", items=column), "262144 values in a list"),
        (variable("bool", labels=column), "1048576 labels"),
    ):
        expect_refusal(f"past the limit of {message}", "run", problem(tmp_path, **keys))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (variable("bool", size=2**20 + 1), NUMBERS),
        (variable("real", low=0, high=1, size=[2**20, 2**62]), NUMBERS),
        (variable("bool", size=2**63), "too big integer"),
        (variable("bool", size=[1] * 9), "at most 8 axes"),
        (variable("permutation", items=2**18 + 1), "the limit is 262144"),
        (variable("subset", items=10**12, size=2), "the limit is 262144"),
        (variable("int", low=0, high=2**53), "less than 2^53 from zero"),
        ({"variables": names(16385, {"type": "bool"})}, "at most 16384 named variables"),
        ({"variables": {"x" * 64: {"type": "bool"}}}, "longer than 63 characters"),
        ({"goals": names(17, "min")}, "at most 16 goals"),
        ({"data": names(65, 1)}, "at most 64 named data"),
        (variable("bool", size=2**20) | {"start": [{}] * 1000}, "too few values"),
        ({"scratch": {"s": {"size": 10**12}}}, "GiB of memory"),
    ],
)
def test_a_problem_file(tmp_path, keys, message):
    expect_refusal(message, "run", problem(tmp_path, **keys))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--population", 2**40], "the limit is 1073741824"),
        (["--population", 2**63], "out of range"),
        (["--population", 2**30], "GiB of memory"),
        (["--population", 2**30, "--islands", 2**20], "the limit is 1073741824"),
        (["--islands", 10**9], "the limit is 1048576"),
    ],
)
def test_an_option(options, message):
    expect_refusal(message, "tsp", CAPITALS, *options)


def test_a_checkpoint_is_neither_unpacked_nor_awaited(tmp_path):
    path = tmp_path / "search.cld"
    path.write_bytes((ROOT / "tests/fixtures/checkpoint-1/tour-ga.gz").read_bytes())
    os.truncate(path, 50 << 30)
    expect_refusal("not a Cladist checkpoint", "tsp", CAPITALS, "--checkpoint", path)
    path.unlink()
    os.mkfifo(path)
    expect_refusal("not an ordinary file", "tsp", CAPITALS, "--checkpoint", path)

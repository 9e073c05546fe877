"""The distributions against a table of reference values."""

import csv
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from places import NAMES, Call, evaluate, is_discrete

TABLE = Path(os.environ.get("CLADIST_DATA", "absent")) / "distributions/reference.csv"
pytestmark = pytest.mark.skipif(not TABLE.exists(), reason="CLADIST_DATA holds no distributions")


def call_of(row):
    placing = [row["loc"]] if is_discrete(row["dist"]) else [row["loc"], row["scale"]]
    parameters = tuple(map(float, row["params"].split() + placing))
    return Call(row["dist"], row["func"].replace("pmf", "pdf"), parameters, float(row["x"]))


def is_right(row, found):
    expected = float(row["expected"])
    if np.isinf(expected) or (is_discrete(row["dist"]) and row["func"] in ("ppf", "isf")):
        return found == expected
    if expected == 0:
        return abs(found) < sys.float_info.min
    return abs(found - expected) <= 1e-12 * min(max(1, float(row["cond"])), 1e6) * abs(expected)


@pytest.mark.parametrize("place", ["host", "device"])
def test_every_row_is_met(place):
    rows = list(csv.DictReader(TABLE.read_text("utf-8").splitlines()))
    assert sorted({row["dist"] for row in rows}) == NAMES
    found = np.concatenate(evaluate(place, [call_of(row) for row in rows]))
    pairs = zip(rows, found.tolist(), strict=True)
    assert [(*row.values(), value) for row, value in pairs if not is_right(row, value)] == []

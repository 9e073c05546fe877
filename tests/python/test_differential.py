"""Generated programs give the same values, and the same errors, on the device and in CPython.

For a deeper run, with other programs:

    CLADIST_TEST_PROGRAMS=500 pytest tests/python/test_differential.py --hypothesis-seed=1
"""

import ast
import itertools
import os
import runpy
import traceback
from collections import Counter

import numpy as np
import pytest
from agreement import batch, call, sample
from hypothesis import HealthCheck, given, note, settings
from precision import needs_float64
from programs import DATA, SPACE, programs

import cladist as cd

DEEPER = os.environ.get("CLADIST_TEST_PROGRAMS")
PROGRAMS = int(DEEPER or 10)

# Sums and products of multiples of FINEST below LARGEST are exact, in whatever order they are made.
FINEST, LARGEST = 2.0**-12, 2.0**20
FAULTS = IndexError, ZeroDivisionError, OverflowError
FAIR_REFUSAL = "may have been changed under another name"


class Inexact(Exception):
    """A value has grown so long that the order of operations could change it."""


def within_64_bits(value):
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise OverflowError
    return value


def checked(value):
    if isinstance(value, float | np.number | np.ndarray):
        units = np.asarray(value) / FINEST
        if np.any(units % 1) or np.any(abs(units) >= LARGEST / FINEST):
            raise Inexact
    return within_64_bits(value)


class Checks(ast.NodeTransformer):
    """Passes the result of each operator and call through `checked`."""

    def __init__(self):
        self._check = "checked"

    def visit_AugAssign(self, node):
        if getattr(node.target, "id", None) == "rough":
            self._check = "within_64_bits"
        self.generic_visit(node)
        self._check = "checked"
        return node

    def visit_BinOp(self, node):
        check = ast.Call(ast.Name(self._check, ast.Load()), [self.generic_visit(node)], [])
        return ast.copy_location(check, node)

    visit_Call = visit_BinOp


def reference(path):
    """Return the objective for CPython, with the device's limit on integers."""
    tree = ast.fix_missing_locations(Checks().visit(ast.parse(path.read_text())))
    names = {"checked": checked, "within_64_bits": within_64_bits}
    exec(compile(tree, path, "exec"), names)
    return names["objective"]


def candidates():
    """Return candidates whose floats are multiples of 1/8."""
    return [
        one | {"x": np.round(one["x"] * 8) / 8, "r": round(one["r"] * 8) / 8}
        for one in sample(SPACE)
    ]


def outcomes(path):
    """Return the candidates that have values, with those, and the ones that fail, with how."""
    objective, scored, failed = reference(path), [], []
    for candidate in candidates():
        try:
            values = np.array(call(objective, candidate | DATA), float)
        except Inexact:
            continue
        except FAULTS as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(path)]
            failed.append((candidate, type(error), lines[-1]))
        else:
            scored.append((candidate, values * np.nan if np.isnan(values).any() else values))
    return scored, failed


def compare(path):
    """Check the program in a file, and count what the check has covered."""
    scored, failed = outcomes(path)
    try:
        compiled = cd.compile(runpy.run_path(str(path))["objective"], SPACE, DATA)
    except cd.CompileError as error:
        if FAIR_REFUSAL not in str(error):
            raise
        return Counter(refused=1)

    sound = [candidate for candidate, _ in scored]
    if sound:
        got, wanted = compiled(batch(sound)), np.array([values for _, values in scored])
        np.testing.assert_array_equal(got[:, 1:], wanted[:, 1:])
        np.testing.assert_allclose(got[:, 0], wanted[:, 0], 1e-11, 1e-11)
    for candidate, cause, line in failed:
        with pytest.raises(cd.EvaluationError) as caught:
            compiled(batch([*sound[:2], candidate, *sound[2:]]))
        assert isinstance(caught.value, cause)
        assert caught.value.lineno == line
        np.testing.assert_equal(caught.value.candidate, candidate)
    form = "lanes" if "cld_vreal objective" in compiled.source else "scalar"
    return Counter({form: 1, "scored": len(scored), "failed": len(failed)})


@needs_float64  # Values from FINEST to LARGEST take 32 bits.
@pytest.mark.parametrize("form", ["lanes", "scalar"])
def test_generated_programs(form, tmp_path):
    seen, numbers = Counter(), itertools.count()

    @settings(
        max_examples=PROGRAMS,
        derandomize=not DEEPER,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(programs(is_uniform=form == "lanes"))
    def agrees(source):
        path = tmp_path / f"program{next(numbers)}.py"
        path.write_text(source)
        note(source)
        seen.update(compare(path), programs=1)

    agrees()
    drawn = seen["programs"] * len(candidates())
    assert seen["refused"] <= 0.1 * seen["programs"], seen
    assert seen["scored"] + seen["failed"] >= 0.8 * drawn, seen
    assert seen["scored"] >= 0.5 * drawn, seen
    if form == "scalar":
        assert seen["scalar"] >= 0.5 * seen["programs"], seen
        assert seen["failed"], seen
    elif cd.compile(lambda r: r, {"r": SPACE["r"]}).source.count("cld_vreal objective"):
        assert seen["lanes"] >= 0.3 * seen["programs"], seen

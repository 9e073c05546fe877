"""What cannot run is refused with its line, and what fails on the device names its candidate."""

import importlib
import inspect
import math
import operator
import pickle
import random
import re
import subprocess
import sys

import numpy as np
import pytest

import cladist as cd

SPACE = {"x": cd.Real(-2, 2, 4), "n": cd.Int(-9, 9)}
DATA = np.arange(4.0)
PRICES = {0: 1, 1: 2}


def marked_line(function):
    lines, first = inspect.getsourcelines(function)
    return first + next((at for at, line in enumerate(lines) if "# here" in line), 0)


def tries(x):
    try:  # here
        return x[0]
    finally:
        pass


def recurses(n):
    return 1 if n < 2 else recurses(n - 1) + recurses(n - 2)  # here


def writes_a_global(x):
    DATA[0] = x[0]  # here
    return 0


def changes_rank(x, n):
    y = x if n else 0
    return np.sum(y)  # here


def aliases_in_a_branch(x, n):
    a, b = x.copy(), x * 2
    chosen = a if n else b
    chosen[0] = 1
    return a[0]  # here


def aliases_what_the_host_made(x, n):
    made = DATA * 2
    chosen = made if n else x
    chosen[0] = 7
    return made[0]  # here


def repeats_a_row(x, n):
    grid = [[0] * 2] * 2
    grid.append([n, n])
    grid[0][0] = n
    return grid[1][0]  # here


def reuses_an_iterator(x):
    pairs = zip(x, x, strict=True)
    total = sum(a for a, _ in pairs)
    return total + sum(b for _, b in pairs)  # here


def carries_in_prange(x):
    total = 0
    for i in cd.prange(4):  # here
        total = total * x[i] + 1
    return total


def writes_in_prange(x):
    y = np.zeros(4)
    for i in cd.prange(4):
        y[i] = x[i]  # here
    return y.sum()


def grows_a_list_in_prange(x):
    found = []
    for i in cd.prange(4):  # here
        found += [x[i]]
    return sum(found)


def peeks_in_prange(x):
    sums = alias = np.zeros(4)
    for i in cd.prange(4):
        sums[i] += alias[0] + x[i]  # here
    return sums[3]


def returns_nothing(x):
    x.sum()


def divides_integers_in_place(n):
    counts = np.arange(3) + n
    counts /= 2  # here
    return counts[0]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (tries, "'try' is not supported.*test the condition.*ask"),
        (recurses, "recursion.*write a loop"),
        (writes_a_global, "DATA is shared by all candidates.*copy"),
        (changes_rank, "is an array in one case and a number in another"),
        (aliases_in_a_branch, r"changed under another name.*copy\(\)"),
        (aliases_what_the_host_made, "changed under another name"),
        (repeats_a_row, "changed under another name"),
        (reuses_an_iterator, "used more than once"),
        (carries_in_prange, "only accumulate into 'total'.*use range"),
        (writes_in_prange, "side by side"),
        (grows_a_list_in_prange, "only adds to numbers.*use range"),
        (peeks_in_prange, "still adding"),
        (lambda x: operator.iadd(DATA, 1)[0], "cannot run"),
        (returns_nothing, "returns nothing"),
        (divides_integers_in_place, "make it of floats"),
        (lambda x: print(x), r"print\(\) cannot run.*callback"),
        (lambda x: x[0] + random.random(), "parameter named rng"),
        (lambda x: x[0] + np.random.rand(), "parameter named rng"),
        (lambda x: x[0] + np.random.default_rng(1).normal(), "parameter named rng"),
        (lambda x: np.linalg.eigvalsh(np.diag(x))[0], r"eigvalsh\(\) cannot run.*ask"),
        (lambda x: x[x[0]], r"must be an integer.*int\(\)"),
        (lambda x: x * 2, r"one number is needed.*\(4,\).*sum"),
        (lambda x: 1 if x > 0 else 0, r"any\(\) or all\(\)"),
        (lambda x: (x + x[1:]).sum(), r"\(4,\) and \(3,\) do not broadcast"),
        (lambda x: x @ x[1:], "inner lengths"),
        (lambda x: x.sum(axis=1), "axis 1 does not exist"),
        (lambda x: x.sum(where=x > 0), "does not take 'where'"),
        (lambda x: x[::"a"].sum(), "cannot be compiled.*plain Python"),
        (lambda x: x[0] * 1j, "complex"),
        (lambda x: x[0] + missing, "'missing' is not defined"),  # noqa: F821
        (lambda n: n + 2**70, "does not fit 64 bits"),
        (lambda n: len(str(n)), r"str\(\) cannot run"),
        (lambda y: y, "'y' is not a variable, data or rng"),
    ],
)
def test_refusals_name_the_file_the_line_and_a_way_out(function, message):
    with pytest.raises(cd.CompileError, match=message) as caught:
        cd.compile(function, SPACE)
    line = marked_line(function)
    assert (caught.value.filename, caught.value.lineno) == (__file__, line)
    assert f"{__file__}:{line}" in str(caught.value)


def element(values, at):
    return values[at]  # here


def faulty(x, n, case):
    if case == 0:
        return element(x, n)
    if case == 1:
        return 10 // n + 10 % n
    if case == 2:
        return n**40
    if case == 3:
        return int(math.sqrt(n))
    if case == 4:
        return PRICES[n]
    if case == 5:
        assert n > 0, "n must be positive"
    if case == 6:
        raise ValueError("no good")
    if case == 7:
        return max(v for v in x if v > n)
    if case == 8:
        while n != 0:
            n = -n
    if case == 9:
        return x[np.array([0, n])].sum()
    if case == 10:
        grown = []
        while len(grown) != n:
            grown.append(n)
    if case == 11:
        return 1 / n
    if case != 12:
        return 0


@pytest.fixture(scope="module")
def evaluate():
    compiled = cd.compile(faulty, SPACE | {"case": cd.Int(0, 12)}, max_turns=500, max_length=100)
    return lambda case, n: compiled({"x": np.ones((3, 4)), "n": [1, n, 1], "case": [5, case, 5]})


@pytest.mark.parametrize(
    ("case", "n", "kind", "message", "text"),
    [
        (0, 4, IndexError, "out of range for a length of 4", "values[at]"),
        (0, -5, IndexError, "called from", "values[at]"),
        (1, 0, ZeroDivisionError, "division by zero", "10 // n"),
        (2, -3, OverflowError, "64 bits", "n**40"),
        (3, -1, ValueError, "NaN", "int(math"),
        (4, 2, KeyError, "missing", "PRICES[n]"),
        (5, 0, AssertionError, "n must be positive", "assert n"),
        (6, 3, ValueError, "no good", "raise Value"),
        (7, 2, ValueError, "of nothing", "max(v"),
        (8, 2, cd.Error, "passes 500 turns.*max_turns", "while n"),
        (9, 7, IndexError, "out of range", "np.array"),
        (10, -1, ValueError, "capacity of 100.*max_length", "grown.append"),
        (11, 0, ZeroDivisionError, "division by zero", "1 / n"),
        (12, 5, cd.Error, "without returning", "def faulty"),
    ],
)
def test_faults_name_the_line_and_the_candidate(evaluate, case, n, kind, message, text):
    with pytest.raises(cd.EvaluationError, match=message) as caught:
        evaluate(case, n)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, kind)
    assert (error.candidate["case"], error.candidate["n"]) == (case, n)
    assert text in inspect.getsource(sys.modules[__name__]).splitlines()[error.lineno - 1]
    assert re.search(rf"{__file__}:{error.lineno}: (?s:.*)\bn +: {n}\n", str(error))


def test_what_is_just_within_the_limits_is_no_fault(evaluate):
    assert [evaluate(0, n)[1] for n in (-4, 3)] == [1, 1]
    assert evaluate(2, -2)[1] == 2**40


def test_a_fault_stops_a_search():
    with pytest.raises(IndexError, match=f":{marked_line(element)}:") as caught:
        cd.minimize(lambda x, n: element(x, n), SPACE, seed=1)
    assert not -4 <= caught.value.candidate["n"] < 4


def test_floating_point_faults_give_nan_or_infinity():
    compiled = cd.compile(
        lambda v, case: (1 / v, math.log(v), math.sqrt(v), v**0.3, v % 0.0)[case],
        {"v": cd.Real(-1, 1), "case": cd.Int(0, 4)},
    )
    values = compiled({"v": [0, 0, -1, -1, 1], "case": range(5)})
    np.testing.assert_equal(values, [np.inf, -np.inf, np.nan, np.nan, np.nan])


def test_checks_that_bounds_prove_needless_are_dropped():
    matrix = np.ones((6, 6))

    def safe(order, x, k):
        total = x[k] + 12 // (k + 7) + matrix[order, np.roll(order, 1)].sum()
        for i in range(len(order)):
            total += matrix[order[i - 1], order[(i + 1) % 6]] + x[i // 2]
            if i + k < 6 and i + k >= 0:
                total += x[i + k]
        return total + x[np.argmax(x)] + x[min(abs(k), 5)]

    space = {"order": cd.Permutation(6), "x": cd.Real(0, 1, 6), "k": cd.Int(-6, 5)}
    assert "fault" not in cd.compile(safe, space).source
    assert "IndexError" in cd.compile(safe, space | {"k": cd.Int(-6, 6)}).source


def test_a_function_without_source_is_refused():
    with pytest.raises(cd.CompileError, match=r"not kept the source.*ask\(\)"):
        cd.compile(eval("lambda x: x[0]"), SPACE)


def test_helpers_come_from_other_modules_unless_their_file_has_changed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    file = tmp_path / "physics.py"
    lines = "G = 9.5", "def fall(t):", "\treturn G * t**2 / 2  # é", "def rise(t):", "\treturn t"
    text = "\ufeff" + "\r\n".join(lines)
    file.write_bytes(text.encode())
    physics = importlib.import_module("physics")
    compiled = cd.compile(lambda n: physics.fall(n) + physics.G, SPACE)
    assert compiled({"n": [2], "x": [DATA / 2]}) == [28.5]
    file.write_bytes(text.replace("return t", "return -t").encode())
    with pytest.raises(cd.CompileError, match=r"physics\.py:4.*reload"):
        cd.compile(lambda n: physics.rise(n), SPACE)


def test_functions_from_ipython_cells(tmp_path):
    pytest.importorskip("IPython")
    cells = [
        "import cladist as cd\n%env UNUSED=1\ndef half(v):\n    return v / 2",
        "f = lambda n: half(n) + k\nk = 1",
        "def half(v):\n    return v / 4",
        "print(cd.compile(f, {'n': cd.Int(0, 9)})({'n': [8]}))",
    ]
    script = (
        "from IPython.core.interactiveshell import InteractiveShell\n"
        f"shell = InteractiveShell(ipython_dir={str(tmp_path)!r})\n"
        f"for cell in {cells!r}: shell.run_cell(cell, store_history=True).raise_error()"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120)
    assert output.endswith("[3.]\n")


@pytest.mark.parametrize(("name", "hint"), [("maxiter", "use max_generations"), ("sed", "'seed'")])
def test_an_unknown_option_points_to_the_right_one(name, hint):
    with pytest.raises(TypeError, match=hint):
        cd.minimize(lambda x: x[0], [(0, 1)], **{name: 1})

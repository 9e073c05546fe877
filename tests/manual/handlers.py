"""The blocks that do not run by themselves, and what is done with each.

Without an entry here, a block is a Python program, a C program with `main`, a shell script, or
`text` that the block before it prints. An entry names its block by a piece of text that no other
block of the page has. Its handler takes the `Reader` and the block.
"""

import dataclasses
import json
import re
from unittest import mock

import numpy as np
import pytest
from command import ROOT, answer_to, haversine, refusal, run
from reader import AROUND, is_as_shown
from scipy import stats

import cladist as cd
from cladist import _devices

HANDLERS = {}


def handles(page, *pieces):
    def register(handler):
        for piece in pieces:
            HANDLERS.setdefault(page, {})[piece] = handler
        return handler

    return register


def near(expected):
    return pytest.approx(expected, rel=1e-4)


# What CI cannot run. Each of these is parsed, and its scripts and benchmarks must exist.

BENCHMARK = "a benchmark takes minutes, and installs its peers"
NOT_RUN = [
    ("docs/install.md", "apt install", "it needs the network; test_packaging.py installs with pip"),
    ("docs/install.md", "cmake --install", "tests/install/ builds and installs so"),
    ("docs/distributions.md", "accuracy.py", "it takes minutes; tests/dist/ checks those bounds"),
    ("docs/islands.md", "scripts/bench", BENCHMARK),
    ("docs/performance.md", "scripts/bench", BENCHMARK),
    ("docs/tours.md", "scripts/bench", BENCHMARK),
]


def parse_only(reader, block):
    assert block.language == "sh"
    reader.run("bash", "-n", "-c", block.text)
    reader.printed = None
    for path in re.findall(r"\b(?:scripts|tests|examples)/[\w./]+", block.text):
        assert (ROOT / path).exists()
    for name, options in re.findall(r"scripts/bench ([a-z_]+)([^#\n]*)", block.text):
        source = (ROOT / f"bench/{name}.py").read_text("utf-8")
        source += "".join(path.read_text("utf-8") for path in ROOT.glob("bench/common/*.py"))
        for option in re.findall(r"--[\w-]+", options):
            assert f'"{option}"' in source


for page, piece, _reason in NOT_RUN:
    handles(page, piece)(parse_only)


@handles("README.md", "scripts/test")
def two_commands(reader, block):
    """The second is left out, since it is what runs this test."""
    parse_only(reader, block)
    first, second = block.text.splitlines()
    assert second.startswith("scripts/test ")
    reader.run_shell(first)
    assert "<svg" in (reader.folder / "tour.svg").read_text("utf-8")


@handles("README.md", "import cladist")
def first_example(reader, block):
    assert len(block.text.splitlines()) <= 10
    reader.run_python(block)
    # Earliest due date first is best, and then the fourth job needs 16 hours of work by hour 12.
    assert float(re.search(r"speed: (\S+)", reader.printed)[1]) == pytest.approx(4 / 3, abs=0.01)


# Blocks that go with others of their page.


@handles("docs/annealing.md", "def inversion")
@handles("docs/first-python.md", "space =", "cd.maximize", "itertools")
def continued(reader, block):
    reader.run_python(block, reader.names)


def part_of(name):
    def save(reader, block):
        with (reader.folder / name).open("a", encoding="utf-8") as file:
            file.write(block.text)
        reader.saved.add(name)

    return save


BAKERY = "source[]", "void check", "void add_data", "void solve", "int main"
handles("docs/first-c.md", *BAKERY)(part_of("bakery.c"))
handles("docs/from/clprobdist.md", "int main")(part_of("program.c"))
handles("docs/islands.md", "import MPI")(part_of("script.py"))
handles("docs/problem-files.md", '"version"')(part_of("can.json"))


# Functions in C, inside the programs in around/, which check what they give.


def inside(program):
    def run_inside(reader, block):
        reader.write("block.h", block.text)
        reader.write("common.h", (AROUND / "common.h.in").read_text())
        reader.run_c(reader.write("main.c", (AROUND / f"{program}.c.in").read_text()))

    return run_inside


handles("docs/search.md", "bool solve")(inside("solve"))
handles("docs/search.md", "int score")(inside("score"))
handles("docs/watching.md", "run_with_report")(inside("report"))


def draws_of(reader, kernel, name):
    """Launch a kernel of docs/kernels.md, and check that it draws from gamma(2.5)."""
    reader.write("common.h", (AROUND / "common.h.in").read_text())
    reader.run_c(reader.write("main.c", (AROUND / "kernel.c.in").read_text()), kernel, name)
    x, tail = np.loadtxt(reader.printed.splitlines(), unpack=True)
    assert stats.kstest(x, "gamma", (2.5,)).pvalue > 1e-4
    return x, tail


@handles("docs/kernels.md", "void draw(")
def own_kernel(reader, block):
    reader.write("block.h", "#define gamma_buffer(context, a, scale) NULL\n")
    x, tail = draws_of(reader, block.text, "draw")
    assert tail == near(stats.gamma.sf(x, 2.5))


@handles("docs/kernels.md", "gamma_buffer")
def host_of_the_next_kernel(reader, block):
    reader.write("block.h", block.text)


@handles("docs/kernels.md", "void draw_from(")
def kernel_with_an_object(reader, block):
    draws_of(reader, block.text, "draw_from")


# Source for a device.


def score(block, space, candidates, data=None, scoring="item"):
    return cd.compile(cd.CObjective(block.text, scoring=scoring), space, data).evaluate(candidates)


@handles("docs/objectives.md", "env->dist")
def tour(reader, block):
    dist, order = np.random.default_rng(1).random((52, 52)), np.arange(52)
    space = {"order": cd.Permutation(52), "speed": cd.Real(1, 5)}
    candidate = {"order": [order], "speed": [3.0]}
    values, violations = score(block, space, candidate, {"dist": dist, "limit": 2.0})
    assert (values[0], violations[0]) == near((3 * dist[order, np.roll(order, -1)].sum(), 1))


@handles("docs/objectives.md", "cld_gamma_prepare")
def likelihood(reader, block):
    space = {"shape": cd.Real(1, 5), "scale": cd.Real(1, 5)}
    candidates, hours = {"shape": [3.0] * 1000, "scale": [2.0] * 1000}, [1.0, 4.0, 9.0]
    values, _ = score(block, space, candidates, {"hours": hours}, "group")
    counts = values + stats.gamma.logpdf(hours, 3, scale=2).sum()
    assert counts == pytest.approx(counts.round(), abs=1e-3)
    assert counts.mean() == pytest.approx(3, abs=0.3)


@handles("docs/objectives.md", "cld_set_lane")
def draws_by_lane(reader, block):
    candidates = {"rate": [1.0, 50.0] * 500}
    values, _ = score(block, {"rate": cd.Real(1, 50)}, candidates, scoring="lanes")
    assert (values[::2].mean(), values[1::2].mean()) == pytest.approx((1, 50), rel=0.2)


@handles("docs/objectives.md", "c->slope")
def sum_by_group(reader, block):
    data = {"t": np.arange(1000.0), "y": 2 * np.arange(1000.0)}
    values, _ = score(block, {"slope": cd.Real(0, 9)}, {"slope": [2.0, 3.0]}, data, "group")
    assert values == near([0, np.sum(data["t"] ** 2)])


@handles("docs/objectives.md", "cld_to_vreal")
def lanes(reader, block):
    space = {"x": cd.Real(0, 9), "n": cd.Int(0, 9)}
    values, _ = score(block, space, {"x": [2.0, 3.0], "n": [1, 5]}, scoring="lanes")
    assert values == near([5, 14])


@handles("docs/python-objectives.md", "cd.compile(rastrigin")
def translated_for_a_cpu(reader, block):
    """Nothing is launched, so any device can pose as one."""
    cpu = dataclasses.replace(_devices.find_device(None), is_gpu=False)
    with mock.patch.object(_devices, "_find", return_value=cpu):
        reader.run_python(block)


@handles("docs/python-objectives.md", "cld_vreal objective")
def translation(reader, block):
    assert is_as_shown(reader.printed, block.text), reader.printed
    x = np.linspace(-5, 5, 32)
    values, _ = score(block, {"x": cd.Real(-5.12, 5.12, size=32)}, {"x": [x]}, scoring="lanes")
    assert values[0] == near(reader.names["rastrigin"](x))


def search_in_c(body, space, data, algorithm):
    objective = cd.CObjective(f"cld_real objective(cld_candidate c, cld_env env) {{ {body} }}")
    return cd.minimize(objective, space, data, algorithm=algorithm, seed=1, max_generations=30)


@handles("docs/algorithms.md", "void crossover")
def operators(reader, block):
    ga = cd.GA(**{re.match(r"void (\w+)", text)[1]: text for text in block.text.split("\n\n")})
    assert search_in_c("return fabs(c->x - 1.3);", {"x": cd.Real(0, 9)}, None, ga).x == {"x": 1.25}


@handles("docs/annealing.md", "cld_real delta")
def delta(reader, block):
    """A search stops with an error if its delta is wrong."""
    body = "return env->price[0] * c->count[0] + env->price[1] * c->count[1];"
    anneal = cd.Anneal(moves="change", delta=block.text)
    assert search_in_c(body, {"count": cd.Int(0, 5, 2)}, {"price": [2.0, -3.0]}, anneal).fun == -15


# The command and its files.


@handles("docs/command.md", "[options]")
def usage(reader, block):
    assert run("--help").stdout.startswith("Usage: " + "       ".join(block.text.splitlines(True)))


@handles("docs/command.md", "latitude")
def cities(reader, block):
    answer = answer_to("tsp", reader.write("three.csv", block.text), "--generations", 1)
    a, b, c = np.loadtxt(block.text.splitlines(), delimiter=",", skiprows=1, usecols=(1, 2))
    assert answer["length"] == near(haversine(a, b) + haversine(b, c) + haversine(c, a))


@handles("docs/problem-files.md", "cld_real objective")
def source_of_the_can(reader, block):
    reader.write("can.cl", block.text)


@handles("docs/problem-files.md", "hihg")
def misspelt_key(reader, block):
    text = (reader.folder / "can.json").read_text().replace('"high"', '"hihg"', 1)
    message = refusal("run", reader.write("hihg.json", text))
    assert message.replace(f"{reader.folder}/hihg.json", "can.json") == block.text


def solve_can(reader, block, **changes):
    """Solve the page's first problem with the keys of this block."""
    problem = json.loads((reader.folder / "can.json").read_text())
    del problem["direction"]
    problem |= json.loads(f"{{{block.text}}}") | changes
    return answer_to("run", reader.write("more.json", json.dumps(problem)), "--generations", 5)


@handles("docs/problem-files.md", '"goals"')
def goals(reader, block):
    source = (reader.folder / "can.cl").read_text()
    reader.write("two.cl", source.replace("return", "env->strength = c->radius; return"))
    answer = solve_can(reader, block, objective="two.cl", options={"seed": 1})
    assert answer["goals"] == ["cost", "strength"]
    assert [strength for _, strength in answer["fun"]] == near([x["radius"] for x in answer["x"]])


@handles("docs/problem-files.md", '"algorithm"')
def algorithm_and_options(reader, block):
    reader.write("repair.cl", "void repair(cld_child c, cld_env env) { c->radius = 4; }")
    answer = solve_can(reader, block)
    assert (answer["algorithm"], answer["seed"], answer["population"]) == ("ga", 1, 4096)
    assert answer["x"]["radius"] == 4

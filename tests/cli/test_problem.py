import csv
import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from command import DIET, PAINT_LINE, ROOT, answer_to, refusal, run, timeless
from scipy import optimize

VERSION_1 = Path(__file__).parent / "version1/problem.json"
PROBE = """cld_real objective(cld_candidate c, cld_env env) {
    cld_require_le(env, env->excess, 0);
    cld_fault_if(env, env->bug, 42);
    return c->x + env->top / env->bottom + env->noise * cld_normal(env);
}
"""
PROBLEM = {
    "objective": "probe.cl",
    "variables": {"x": {"type": "real", "low": 1, "high": 1}},
    "data": {"excess": 0, "bug": False, "top": 0, "bottom": 1, "noise": 0},
    "precision": "float32",
    "algorithm": "ga",
    "options": {"seed": 1, "generations": 0, "population": 8},
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "probe.cl").write_text(PROBE)
    return tmp_path / "problem.json"


def write(file, data=(), **changes):
    problem = PROBLEM | {"data": PROBLEM["data"] | dict(data)} | changes
    file.write_text(json.dumps({k: v for k, v in problem.items() if v is not None}, indent=1))
    return file


def numbers(path, skip=1):
    rows = list(csv.reader(path.read_text().splitlines()))[skip:]
    return [row[0] for row in rows], np.array([row[1:] for row in rows], float)


def test_the_diet_is_that_of_an_integer_program():
    names, foods = numbers(DIET.parent / "foods.csv")
    least, most = numbers(DIET.parent / "needs.csv")[1].T
    price, limit, content = foods[:, 0], foods[:, 1], foods[:, 2:].T
    exact = optimize.milp(
        price, integrality=1, bounds=(0, limit), constraints=(content, least, most)
    )
    answer = answer_to("run", DIET, "--seed", 1)
    servings = answer["x"]["servings"]
    assert answer["feasible"]
    assert np.all((least <= content @ servings) & (content @ servings <= most))
    assert answer["fun"] == pytest.approx(exact.fun) == price @ servings

    text = run("run", DIET, "--seed", 1).stdout
    lines = [line.rsplit(maxsplit=1) for line in text.splitlines()[: len(names)]]
    assert lines == [[f"servings[{n}]", str(s)] for n, s in zip(names, servings, strict=True)]
    assert "data     price[12], content[12][5], least[5], most[5]\ncost     3.31\n" in text


def test_the_paint_lines_front_is_that_of_enumeration():
    colours, batches = numbers(PAINT_LINE.parent / "batches.csv")
    change = numbers(PAINT_LINE.parent / "changes.csv", skip=3)[1]

    def goals(orders):
        cleaning = np.pad(change[orders[:, :-1], orders[:, 1:]], [(0, 0), (1, 0)])
        ends = np.cumsum(cleaning + batches[orders, 0], axis=1)
        return np.c_[cleaning.sum(1), np.maximum(ends - batches[orders, 1], 0).sum(1)].tolist()

    front = []
    for point in sorted(goals(np.array(list(itertools.permutations(range(8)))))):
        if not front or point[1] < front[-1][1]:
            front.append(point)
    answer = answer_to("run", PAINT_LINE, "--seed", 1)
    orders = [x["order"] for x in answer["x"]]
    assert answer["goals"] == ["cleaning", "lateness"]
    assert answer["fun"] == front == goals(np.vectorize(colours.index)(orders))
    assert "stderr" not in answer

    heading, *rows = run("run", PAINT_LINE, "--seed", 1).stdout.split("\n\n")[0].splitlines()
    assert heading.split() == ["cleaning", "lateness", "order"]
    assert [row.split(maxsplit=2) for row in rows] == [
        [f"{a:g}", f"{b:g}", " > ".join(order)] for (a, b), order in zip(front, orders, strict=True)
    ]


def version_1_score(x):
    mass = {"bolt": 1.25, "nut": 0.125, "washer": 3}
    links = [[0, 1, 2], [3, 0, 4], [9, 5, 0]]
    return (
        x["width"]
        + x["rate"]
        + (x["huge"] - 5_000_000_000)
        + (x["open"][0] - x["open"][1])
        + np.ravel(x["grid"]) @ np.arange(1, 7)
        + (1.25 * x["count"][0] + 3 * x["count"][2])
        + 0.5 * {"steel": 1, "Ærø <b>": 30, "tin": 2}[x["metal"]]
        + (x["gauge"][0] - x["gauge"][1] + x["teeth"][0] * x["teeth"][1] + x["primes"][0])
        + links[x["route"][0]][x["route"][1]]
        + (x["shifts"][0] == "night")
        + (x["mix"][1] + mass[x["team"][1]] + 2)
    )


def test_a_version_1_file_means_what_it_did():
    (start,) = json.loads(VERSION_1.read_text("utf-8"))["start"]
    answer = answer_to("run", VERSION_1, "--generations", 0)
    assert answer["x"] == start
    assert answer["fun"] == version_1_score(start)
    assert (answer["algorithm"], answer["seed"], answer["population"]) == ("ga", 7, 64)
    text = run("run", VERSION_1, "--generations", 0).stdout
    shown = dict(line.split(maxsplit=1) for line in text.split("\n\n")[0].splitlines())
    assert shown["grid"] == "[1, 11, 21], [2, 12, 22]"
    assert (shown["huge"], shown["open"], shown["mix[lime]"]) == (
        "5000000009",
        "true, false",
        "0.75",
    )
    assert (shown["shifts"], shown["team"]) == ("night > day > day", "bolt, washer")


def test_bred_candidates_stay_in_the_space_and_serve_as_a_start(tmp_path):
    file = shutil.copytree(VERSION_1.parent, tmp_path / "copy") / "problem.json"
    problem = json.loads(file.read_text("utf-8")) | {"start": []}
    file.write_text(json.dumps(problem))
    answer = answer_to("run", file)
    x = answer["x"]
    assert answer["generations"] == 10
    rounding = 1e-12 if answer["precision"] == "float64" else 1e-5
    assert answer["fun"] == pytest.approx(version_1_score(x), rel=rounding)
    grid = np.array(x["grid"]) - [0, 10, 20]
    assert np.all((grid >= 0) & (grid <= [[1], [2]]))
    assert 1e-6 <= x["rate"] <= 1
    assert x["count"][1] == 0
    assert x["teeth"][0] in (3, 5)
    assert x["teeth"][1] in (7, 11, 13)
    assert sorted(x["shifts"]) == ["day", "day", "night"]

    file.write_text(json.dumps(problem | {"start": x}))
    assert answer_to("run", file, "--generations", 0)["x"] == x


def test_the_command_line_overrides_the_file(file):
    options = PROBLEM["options"] | {"device": "abacus", "population": 0}
    write(file, options=options, algorithm={"name": "de"})
    assert "no device matches 'abacus'" in refusal("run", file)
    given = "--device", "", "--algorithm", "ga", "--population", 9, "--seed", 5, "--generations", 2
    answer = answer_to("run", file, *given)
    used = [answer[key] for key in ("algorithm", "population", "seed", "generations")]
    assert used == ["ga", 9, 5, 2]
    write(file, algorithm={"name": "nsga2", "sbx_index": 3})
    assert "leaves out the settings" in run("run", file, "--algorithm", "ga").stderr


def test_json_as_windows_saves_it(file):
    clean = answer_to("run", write(file, {"top": 3}))
    for path in file, file.with_name("probe.cl"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert timeless(answer_to("run", file)) == timeless(clean)
    assert clean["fun"] == 4
    file.write_bytes(file.read_bytes().replace(b'"low"', b'"lov"'))
    assert "problem.json:6: variables.x.lov: " in refusal("run", file)


def test_answers_that_are_infinite_or_infeasible(file):
    answer = answer_to("run", write(file, {"top": -1, "bottom": 0, "excess": 2.5}))
    assert (answer["fun"], answer["feasible"], answer["violation"]) == ("-Infinity", False, 2.5)
    assert "feasible no: the constraints are missed by 2.5" in run("run", file).stdout


@pytest.mark.parametrize(
    ("data", "message"), [({"bottom": 0}, "gave NaN for all"), ({"bug": True}, "fault 42")]
)
def test_an_objective_that_fails(file, data, message):
    report = file.with_name("report.html")
    done = run("run", write(file, data), "--json", "--report", report)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert message in report.read_text("utf-8")


def test_a_noisy_objective_in_single_precision(file):
    write(file, {"top": 9, "noise": 2})
    answer = answer_to("run", file)
    assert answer["precision"] == "float32"
    assert 0 < answer["stderr"] < 1
    assert abs(answer["fun"] - 10) < 4 * answer["stderr"]


def test_a_choice_of_a_columns_numbers_says_what_the_source_sees(file):
    file.with_name("pipes.csv").write_text("bore\n2.5\n4\n")
    bore = {"type": "choice", "values": {"file": "pipes.csv", "column": "bore"}}
    write(file, variables={"x": bore}, options={"device": "abacus"})
    assert "x: the source sees '2.5' as its row, 0" in refusal("run", file)


def test_a_compile_error_names_the_users_file_and_line(file):
    (file.parent / "src").mkdir()
    (file.parent / "src/déjà vu.cl").write_text(PROBE.replace("env->bug", "env->bugs"))
    assert "src/déjà vu.cl:3:" in refusal("run", write(file, objective="src/déjà vu.cl"))


def x(**keys):
    return {"variables": {"x": keys}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2, "novelty": 1}, "version: this file has version 2, and cladist"),
        ({"variabels": 1}, "variabels: unknown key 'variabels'; the nearest valid one is 'variab"),
        ({"objective": None}, ":1: objective: this key is missing"),
        ({"objective": "absent.cl"}, "absent.cl: No such file"),
        ({"direction": "maximum"}, "direction: unknown value 'maximum'; the nearest valid one is"),
        ({"direction": ["min", "max"]}, 'give several directions as "goals"'),
        ({"goals": {"a": "min", "top": "max"}}, "data.top: env->top exists already"),
        ({"noisy": "yes"}, 'noisy: expected true or false, found "yes"'),
        ({"variables": {}}, "at least one variable"),
        ({"variables": {"a b": {"type": "bool"}}}, "variables.a b: variable name 'a b' is not a C"),
        (x(typ="real"), ":5: variables.x.typ: unknown key 'typ'; the nearest valid one is 'type'"),
        (x(type="boolean"), "the nearest valid one is 'bool'"),
        (x(type="real", low=0), ":4: variables.x.high: this key is missing; it takes a number"),
        (x(type="real", low="0", high=1), ':6: variables.x.low: expected a number, found "0"'),
        (x(type="real", low=[0, 3], high=2), "'x[1]' has reversed bounds"),
        (
            x(type="real", low=[0, 0], high=1, size=3),
            "a list of 2, but the variable is a list of 3",
        ),
        (x(type="real", low=[], high=1), "the list is empty"),
        (x(type="real", low=0, high=1, log=True), "'x' is log-scaled"),
        (x(type="int", low=0.5, high=1), "low: expected a whole number"),
        (x(type="bool", size=[2**20, 2**50]), "size[1]: a candidate has at most 1048576 numbers"),
        (x(type="bool", size=-1), "a size is at least 1"),
        (x(type="bool", size=3, labels=["a"]), "there are 1 labels"),
        (
            x(type="choice", values=["a", "b", "a"]),
            ":9: variables.x.values[2]: 'a' is listed twice",
        ),
        (x(type="choice", values=["a", 1]), "values[1]: expected a text, found 1"),
        (x(type="choice", values=[]), "nothing to choose from"),
        (x(type="subset", items=3, size=4), "chooses 4 out of only 3"),
        (x(type="permutation", items=10**15), "passes the limit"),
        (x(type="simplex"), "size: this key is missing"),
        ({"data": {"top": [[1, 2], [3]]}}, "data.top[1]: expected a list of 2, found a list of 1"),
        ({"data": {"top": "top.csv"}}, 'or an object such as {"file": ...}'),
        ({"data": {"top": {"values": [2**31], "type": "int"}}}, "values[0]: expected a whole"),
        ({"data": {"top": 1e39}}, "too large for float32"),
        ({"scratch": {"w": {"size": 1, "typ": "int"}}}, "scratch.w.typ: unknown key"),
        ({"start": {"xx": 1}}, "start.xx: unknown variable 'xx'; the nearest valid one is 'x'"),
        ({"start": [{"x": 1}, {"x": 5}]}, "start: starting candidate 1"),
        (x(type="choice", values=["tin"]) | {"start": {"x": "Tin"}}, "nearest valid one is 'tin'"),
        ({"algorithm": "cma"}, "unknown algorithm 'cma'; the nearest valid one is 'cmaes'"),
        ({"algorithm": {"name": "ga", "mutation": 1}}, "nearest valid one is 'mutation_rate'"),
        ({"algorithm": {"name": "ga", "selection": "roulete"}}, "nearest valid one is 'roulette'"),
        ({"algorithm": {"name": "ga", "mutation_rate": 7}}, "algorithm.mutation_rate: mutation_r"),
        ({"options": {"max_generations": 1}}, "the nearest valid one is 'generations'"),
        ({"options": {"seed": 1.5}}, "options.seed: expected a whole number, found 1.5"),
        ({"options": {"population": 1}}, "options.population: population is 1"),
        ({"options": {"log": "out.csv"}}, "give --log there"),
    ],
)
def test_mistakes_are_named_with_their_place(file, changes, message):
    complaint = refusal("run", write(file, **changes))
    assert complaint.startswith(f"cladist: {file}:")
    assert message in complaint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'{"data": {"a": [1,\n{"b": 1,\n"b": 2}]}}', ":3: data.a[1].b: this key is given twice"),
        (b'{"name": "}\\"[",\n"a": [[]], "b": 1, "\\u0061": 2}', ":2: a: this key is given twice"),
        (b'{"options": {"seed": 1,\n}}', ":2: options: string or '}' expected near '}' (is there"),
        (b'{\n// why\n"a": 1}', "near '/' (JSON has no comments"),
        (b'{"data": {"a": [1, NaN]}}', ":1: data.a[1]: invalid token near 'NaN'"),
        (b'{"name": "Plze\xf2"}', "save the file as UTF-8"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
        (b"[1]", ":1: expected an object, found [1]"),
        (b'{"\\u001b[2J": 1}', "unknown key ' [2J'"),
        pytest.param(b"[" * 100_000, "maximum parsing depth", id="deep"),
    ],
)
def test_malformed_json(file, text, message):
    file.write_bytes(text)
    assert message in refusal("run", file)


def test_the_manuals_first_problem_works(tmp_path):
    blocks = (ROOT / "docs/problem-files.md").read_text("utf-8").split("```")[1::2]
    problem, source = (block.split("\n", 1)[1] for block in blocks[:2])
    (tmp_path / "can.json").write_text(problem)
    (tmp_path / "can.cl").write_text(source)
    answer = answer_to("run", tmp_path / "can.json", "--seed", 1)
    assert answer["x"]["radius"] == pytest.approx((330 / (2 * np.pi)) ** (1 / 3), rel=1e-4)
    assert answer["x"]["metal"] == "aluminium"

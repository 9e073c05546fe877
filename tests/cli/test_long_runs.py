"""Checkpoints, signals, the log and the report."""

import html
import json
import re
import resource
import shutil
import signal
import subprocess

import pytest
from command import (
    CAPITALS,
    CLADIST,
    DIET,
    PAINT_LINE,
    answer_to,
    log_rows,
    refusal,
    run,
    timeless,
    wait_until,
)

SEARCHES = {"tour": ("tsp", CAPITALS), "diet": ("run", DIET), "front": ("run", PAINT_LINE)}
ENDLESS = "--seed", 1, "--patience", 10**9


def start(*arguments, **keywords):
    command = [CLADIST, *map(str, arguments), "--json"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, **keywords)


@pytest.fixture
def diet(tmp_path):
    return shutil.copytree(DIET.parent, tmp_path / "diet") / "problem.json"


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_a_resumed_search_is_the_unbroken_one(tmp_path, search):
    log = tmp_path / "log.csv"
    kept = "--checkpoint", tmp_path / "saved", "--log", log
    assert run(*search, *kept, "--seed", 3, "--generations", 10).stderr == ""
    before = log_rows(log)
    resumed = run(*search, *kept, "--generations", 20, "--json")
    unbroken = answer_to(*search, "--seed", 3, "--generations", 20)
    assert resumed.stderr == f"cladist: resuming {tmp_path / 'saved'} from generation 10\n"
    assert timeless(json.loads(resumed.stdout)) == timeless(unbroken)
    rows = log_rows(log)
    assert rows[: len(before) - 1] == before[:-1]
    assert (rows[-1]["generation"], rows[-1]["evaluations"]) == ("20", str(unbroken["evaluations"]))


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_no_signal_loses_the_search(tmp_path, number, status):
    saved, log = tmp_path / "saved", tmp_path / "log.csv"
    search = "run", PAINT_LINE, *ENDLESS
    kept = "--checkpoint", saved, "--log", log
    with start(*search, *kept, "--checkpoint-every", 0 if status < 0 else 1000) as process:
        wait_until(lambda: len(log_rows(log)) > 3, process)
        process.send_signal(number)
        printed = process.communicate(timeout=200)[0]
    assert process.returncode == status

    limit = "--generations", int(log_rows(log)[-1]["generation"]) + 5
    resumed = run(*search, *kept, *limit, "--json")
    generation = int(re.search(r"from generation (\d+)", resumed.stderr)[1])
    if status > 0:
        answer = json.loads(printed)
        assert (answer["reason"], answer["generations"]) == ("interrupted", generation)
    assert timeless(json.loads(resumed.stdout)) == timeless(answer_to(*search, *limit))
    logged = [int(row["generation"]) for row in log_rows(log)]
    assert logged == sorted(logged)


def test_a_checkpoint_moves_with_its_problem_and_no_other(tmp_path, diet):
    saved, log = tmp_path / "saved", tmp_path / "log.csv"
    kept = "--checkpoint", saved, "--log", log, "--generations", 2
    answer_to("run", DIET, *kept)
    assert "resuming" in run("run", diet, *kept).stderr
    good, logged = saved.read_bytes(), log.read_bytes()

    def expect_refused(content, *search):
        saved.write_bytes(content)
        complaint = refusal(*search, *kept)
        assert str(saved) in complaint
        assert (saved.read_bytes(), log.read_bytes()) == (content, logged)
        return complaint

    assert "damaged" in expect_refused(good[:-9] + bytes([good[-9] ^ 1]) + good[-8:], "run", diet)
    expect_refused(good[: len(good) // 2], "run", diet)
    expect_refused(b"my notes", "run", diet)
    expect_refused(good, "tsp", CAPITALS)
    assert "population" in expect_refused(good, "run", diet, "--population", 7)
    needs = diet.with_name("needs.csv")
    needs.write_text(needs.read_text().replace("2200", "2100"))
    assert "data" in expect_refused(good, "run", diet)


def test_files_that_cannot_grow_do_not_lose_the_answer(tmp_path):
    files = [tmp_path / name for name in ("saved", "log.csv", "report.html")]
    options = "--checkpoint", files[0], "--log", files[1], "--report", files[2]
    with start("run", DIET, *ENDLESS, *options, "--checkpoint-every", 0) as process:
        wait_until(lambda: all(file.exists() for file in files) and log_rows(files[1]), process)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100, 100))
        warnings = [process.stderr.readline() for _ in files]
        process.terminate()
        printed, complaints = process.stdout.read(), process.stderr.read()
    assert process.returncode == 1
    assert len(json.loads(printed)["x"]["servings"]) == 12
    for file in files:
        assert sum(f"{file} " in line and "the search goes on" in line for line in warnings) == 1
        assert complaints.count(f"{file} ") == 1
    assert "resuming" in run("run", DIET, "--checkpoint", files[0], "--generations", 0).stderr


def test_the_report_shows_the_users_names_as_text(tmp_path, diet):
    markup = "<script>alert(1)</script>"
    foods, report = diet.with_name("foods.csv"), tmp_path / "report.html"
    foods.write_text(foods.read_text().replace("Oats", markup))
    answer = answer_to("run", diet, "--seed", 1, "--generations", 3, "--report", report)
    page = report.read_text("utf-8")
    shown = html.unescape(re.sub("<[^>]*>", " ", page)).split()
    assert markup not in page
    assert shown[shown.index(f"servings[{markup}]") + 1] == str(answer["x"]["servings"][0])
    assert "The cheapest day's diet" in " ".join(shown)
    assert "refresh" not in page

    answer_to("tsp", CAPITALS, "--generations", 1, "--report", report)
    assert "Amsterdam" in report.read_text("utf-8")
    answer_to("run", PAINT_LINE, "--generations", 1, "--report", report)
    assert "lateness" in report.read_text("utf-8")


def test_outputs_spare_the_inputs_and_one_another(diet):
    folder = diet.parent
    (folder / "link").symlink_to("needs.csv")
    (folder / "notes.csv").write_text("precious")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for option, name in [("--log", "link"), ("--report", "cost.cl"), ("--checkpoint", diet.name)]:
        assert "would overwrite an input" in refusal("run", diet, option, folder / name)
    for name in "../diet/a", "a.cladist-part":
        both = "--checkpoint", folder / "a", "--log", folder / name
        assert "both write" in refusal("run", diet, *both)
    assert "notes.csv" in refusal("run", diet, "--log", folder / "notes.csv")
    assert "No such file" in refusal("run", diet, "--checkpoint", folder / "absent/saved")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before

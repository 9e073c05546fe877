"""`report=` and `log=`: what the files hold, and what happens when they cannot be written."""

import csv
import gc
import locale
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from searches import bowl, fenced, host_search, score

import cladist as cd


def rows_of(log):
    with log.open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_log_follows_the_history(tmp_path):
    log = tmp_path / "log.csv"
    result = score(host_search(log=log, algorithm="cmaes"), bowl)
    rows, history = rows_of(log), result.history
    generations = [int(row["generation"]) for row in rows]
    assert generations == sorted(set(generations))
    assert (generations[0], generations[-1]) == (0, 60)
    assert [row["status"] for row in rows] == ["running"] * (len(rows) - 1) + ["generations"]
    for row, generation in zip(rows, generations, strict=True):
        assert float(row["best"]) == history.best[: generation + 1].min()
        assert float(row["generation_best"]) == history.best[generation]
        for name in "evaluations", "violation", "mean", "worst", "feasible":
            assert float(row[name]) == history[name][generation]
        assert (row["seed"], float(row["rate"]) > 0) == ("1", True)


def test_both_are_written_before_the_callback(tmp_path):
    log, report, seen = tmp_path / "log.csv", tmp_path / "report.html", []

    def look(result):
        seen.append((rows_of(log)[-1], report.read_text()))
        return True

    cd.minimize(*fenced(least=5), log=log, report=report, callback=look, seed=1)
    ((row, page),) = seen
    assert (row["generation"], row["status"], row["mean"]) == ("0", "running", "")
    assert "<title>Running: cost" in page
    assert rows_of(log)[-1]["status"] == "callback"
    assert "its callback asked it to stop" in report.read_text()
    assert sorted(tmp_path.iterdir()) == [log, report]


def test_watching_does_not_change_the_search(tmp_path):
    options = {"seed": 1, "max_generations": 30}
    plain = cd.minimize(*fenced(least=5), **options)
    watched = cd.minimize(*fenced(least=5), **options, log=tmp_path / "a", report=tmp_path / "b")
    assert (watched.x, watched.history.tobytes()) == (plain.x, plain.history.tobytes())


@pytest.mark.parametrize(
    ("error", "state"), [(KeyboardInterrupt, "Stopped"), (ZeroDivisionError, "Failed")]
)
def test_an_exception_ends_the_page(tmp_path, error, state):
    def fail(result):
        raise error

    report = tmp_path / "report.html"
    search = cd.Search(*fenced(least=0), report=report, callback=fail, seed=1)
    with pytest.raises(error):
        search.step(5)
    assert f"<title>{state}: cost" in report.read_text()


def test_an_old_search_leaves_a_newer_ones_files_alone(tmp_path):
    files = {"log": tmp_path / "log.csv", "report": tmp_path / "report.html"}
    old = host_search(**files, seed=2)
    old.tell(bowl(old.ask()))
    score(host_search(**files, max_generations=2), bowl)
    before = [path.read_bytes() for path in files.values()]
    del old
    gc.collect()
    assert [path.read_bytes() for path in files.values()] == before
    assert {row["seed"] for row in rows_of(files["log"])} == {"1"}


@pytest.mark.parametrize("kind", ["report", "log"])
def test_a_bad_path_is_refused_before_the_search(tmp_path, kind):
    with pytest.raises(OSError, match=r"absent/file cannot be written: No such") as caught:
        host_search(**{kind: tmp_path / "absent/file"})
    assert isinstance(caught.value, cd.Error)
    with pytest.raises(cd.WriteError, match="not an ordinary file"):
        host_search(**{kind: tmp_path})
    with pytest.raises(cd.ArgumentError, match=f"{kind} is the path of a file, not True"):
        host_search(**{kind: True})


def test_other_files_are_not_replaced(tmp_path):
    file = tmp_path / "square.tsp"
    text = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 3\n3 4 0\n"
    file.write_text(text)
    with pytest.raises(cd.ArgumentError, match="the report needs a file of its own"):
        cd.tsp(file, report=file)
    with pytest.raises(cd.ArgumentError, match="does not start with a log's header"):
        host_search(log=file)
    with pytest.raises(cd.ArgumentError, match="the log needs a file of its own"):
        host_search(log=tmp_path / "both", report=f"{tmp_path}/./both")
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], text)


def test_a_later_failure_is_one_warning_for_each_file(tmp_path):
    folder = tmp_path / "gone"
    folder.mkdir()
    search = host_search(report=folder / "report.html", log=folder / "log.csv")
    folder.rmdir()
    with pytest.warns(RuntimeWarning, match="is out of date.*No such file") as caught:
        result = score(search, bowl)
    assert (len(caught), result.nit) == (2, 60)


def test_a_change_of_folder_does_not_move_the_files(tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path)
    search = host_search(report="report.html", log="log.csv", max_generations=1)
    monkeypatch.chdir("other")
    score(search, bowl)
    assert {path.name for path in tmp_path.rglob("*")} == {"other", "report.html", "log.csv"}
    assert not any((tmp_path / "other").iterdir())


def test_numbers_have_a_point_in_any_locale(tmp_path, monkeypatch):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "comma"]
    if not shutil.which("localedef") or subprocess.run(command).returncode:
        pytest.skip("the sources of locales are not installed")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    log, report = tmp_path / "log.csv", tmp_path / "report.html"
    search = host_search(log=log, report=report, max_generations=1)
    score(host_search(max_generations=1), bowl)  # The compiler is not under test.
    usual = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        result = score(search, bowl)
        assert locale.localeconv()["decimal_point"] == ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, usual)
    assert np.loadtxt(log, delimiter=",", skiprows=1, usecols=3)[-1] == result.fun
    assert f">{result.fun:.10g}<" in report.read_text()


def test_the_manuals_program(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/watching.md").read_text("utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    Path("program.py").write_text(program)
    runpy.run_path("program.py")
    assert "<title>Finished: rosenbrock" in Path("search.html").read_text("utf-8")
    for column in rows_of(Path("search.csv"))[0]:
        assert f"`{column}`" in manual

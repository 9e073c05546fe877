import json
import os
import pty
import re
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from command import CAPITALS, CLADIST, DIET, ROOT, refusal, run, solve

SVG = "{http://www.w3.org/2000/svg}"


def test_devices_lists_one_default():
    done = run("devices")
    assert done.returncode == 0
    assert done.stdout.startswith("0: ")
    assert done.stdout.count("[default]") == 1


def test_the_default_is_a_gpu_if_there_is_one():
    listing = run("devices", CLADIST_DEVICE="").stdout
    default = next(line for line in listing.splitlines() if "[default]" in line)
    assert (", GPU," in default) == (", GPU," in listing)


def test_without_a_platform_it_says_what_to_install(tmp_path):
    done = run("tsp", CAPITALS, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")
    assert done.returncode == 1
    assert "pocl-opencl-icd" in done.stderr


def test_the_device_option_overrides_the_variable():
    limit = "tsp", CAPITALS, "--generations", 0
    assert "'abacus' (from CLADIST_DEVICE)" in run(*limit, CLADIST_DEVICE="abacus").stderr
    assert run(*limit, "--device", "cpu", CLADIST_DEVICE="abacus").returncode == 0


def test_the_reported_seed_repeats_a_run():
    first = json.loads(run("tsp", CAPITALS, "--json", "--population", 3).stdout)
    again = run("tsp", CAPITALS, "--json", "--population", 3, "--seed", first["seed"])
    assert first["reason"] == "stagnation"
    assert {"device", "generations", "evaluations", "seconds", "length", "tour"} <= first.keys()
    assert json.loads(again.stdout) | {"seconds": 0} == first | {"seconds": 0}
    assert again.stderr == ""


@pytest.mark.parametrize(
    ("option", "value", "reason"),
    [
        ("--time", 0, "time"),
        ("--evaluations", 1, "evaluations"),
        ("--target", 1e9, "target"),
        ("--patience", 1, "stagnation"),
    ],
)
def test_limits_name_themselves(option, value, reason):
    assert solve(CAPITALS, option, value, generations=999)["reason"] == reason


@pytest.mark.parametrize(("asked", "used"), [("auto", "eax"), ("aco", "aco"), ("ga", "ga")])
def test_the_answer_names_the_algorithm(asked, used):
    options = "--algorithm", asked, "--population", 5
    assert solve(CAPITALS, *options)["algorithm"] == used
    assert f"{used}, population 5\n" in run("tsp", CAPITALS, "--generations", 0, *options).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a command"),
        (["solve"], "unknown command 'solve'"),
        (["tsp"], "needs a file"),
        (["tsp", "absent.tsp"], "absent.tsp: No such file"),
        (["tsp", ROOT], "Is a directory"),
        (["tsp", CAPITALS, "more"], "also got 'more'"),
        (["tsp", CAPITALS, "--fast"], "unknown or ambiguous option '--fast'"),
        (["tsp", CAPITALS, "-xy"], "unknown option '-x'"),
        (["tsp", CAPITALS, "--json=1"], "--json takes no value"),
        (["tsp", CAPITALS, "--time"], "--time needs a value"),
        (["tsp", CAPITALS, "--time", "5s"], "--time takes a number, not '5s'"),
        (["tsp", CAPITALS, "--time", "-1"], "--time"),
        (["tsp", CAPITALS, "--seed", "9" * 30], "out of range"),
        (["tsp", CAPITALS, "--population", "1"], "at least 2"),
        (["tsp", CAPITALS, "--population", "1000000000"], "GiB of memory"),
        (["tsp", CAPITALS, "--algorithm", "magic"], "choose from: auto, eax, aco, ga"),
        (["tsp", CAPITALS, "--device", "abacus"], "no device matches 'abacus'"),
        (["tsp", CAPITALS, "--checkpoint-every", "5"], "needs --checkpoint FILE"),
        (["tsp", CAPITALS, "--topology", "star"], "--topology: topology is 'star'"),
        (["tsp", CAPITALS, "--report", ROOT], "is a folder"),
        (["run", DIET, "--plot", "out.svg"], "are for tsp"),
        (["tsp", CAPITALS, "--tour", "absent/out.tour"], "absent/out.tour: No such file"),
    ],
)
def test_bad_usage(arguments, message):
    assert message in refusal(*arguments)


def test_no_file_is_lost_to_a_mistake(tmp_path):
    cities, old = tmp_path / "cities.csv", tmp_path / "old.tour"
    cities.write_bytes(CAPITALS.read_bytes())
    old.write_text("precious")
    assert "would overwrite an input" in refusal("tsp", cities, "--plot", cities)
    assert "both write" in refusal(
        "tsp", cities, "--tour", tmp_path / "a", "--plot", tmp_path / "a"
    )
    refusal("tsp", cities, "--tour", old, "--plot", tmp_path / "new.svg", "--population", 0)
    assert cities.read_bytes() == CAPITALS.read_bytes()
    assert old.read_text() == "precious"
    assert sorted(tmp_path.iterdir()) == [cities, old]


def test_a_full_disk_still_prints_the_tour():
    done = run("tsp", CAPITALS, "--generations", 1, "--tour", "/dev/full")
    assert done.returncode == 1
    assert "No space left" in done.stderr
    assert "Amsterdam > " in done.stdout


def test_the_tour_file_and_the_picture_match_the_answer(tmp_path):
    names = ["</text><script>alert(1)</script>", 'A & "B"', "\x1b[2JÆrø", "north-east"]
    corners = [(0, 0), (0, 1), (2, 0), (2, 1)]
    rows = [
        f'"{n.replace(chr(34), 2 * chr(34))}",{x},{y}'
        for n, (x, y) in zip(names, corners, strict=True)
    ]
    cities, tour, plot = tmp_path / "<b>&.csv", tmp_path / "out.tour", tmp_path / "out.svg"
    cities.write_text("name,x,y\n" + "\n".join(rows), encoding="utf-8")
    answer = solve(cities, "--tour", tour, "--plot", plot)

    header, _, section = tour.read_text().partition("TOUR_SECTION")
    assert "TYPE : TOUR\nDIMENSION : 4" in header
    assert section.split() == [*map(str, answer["tour"]), "-1", "EOF"]
    picture = ElementTree.parse(plot)
    dots = picture.findall(f"{SVG}circle")
    assert [dot.findtext(f"{SVG}title") for dot in dots] == [n.replace("\x1b", " ") for n in names]
    assert picture.find(f".//{SVG}script") is None
    places = [f"{dot.get('cx')},{dot.get('cy')}" for dot in dots]
    assert picture.find(f"{SVG}polygon").get("points").split() == [
        places[c - 1] for c in answer["tour"]
    ]
    assert float(dots[3].get("cx")) > float(dots[0].get("cx"))
    assert float(dots[3].get("cy")) < float(dots[0].get("cy"))


def test_a_matrix_is_drawn_to_scale(tmp_path):
    file, plot = tmp_path / "rectangle.tsp", tmp_path / "out.svg"
    file.write_text(
        "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
        "EDGE_WEIGHT_SECTION\n3 5 4\n4 5\n3\n"
    )
    solve(file, "--plot", plot)
    dots = ElementTree.parse(plot).findall(f"{SVG}circle")
    a, b, c, _ = (complex(float(dot.get("cx")), float(dot.get("cy"))) for dot in dots)
    assert abs(a - b) / abs(b - c) == pytest.approx(3 / 4, abs=1e-3)


def test_a_terminal_shows_progress_and_ctrl_c_prints_the_best(tmp_path):
    ours, theirs = pty.openpty()
    tour = tmp_path / "out.tour"
    command = [CLADIST, "tsp", CAPITALS, "--json", "--time", "200", "--tour", tour]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while not re.search(rb"generation [1-9]\d*  best \d+", shown):
            shown += os.read(ours, 1024)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=100)[0])
    os.close(ours)
    assert process.returncode == 130
    assert answer["reason"] == "interrupted"
    assert sorted(answer["tour"]) == list(range(1, 45))
    assert "TOUR_SECTION" in tour.read_text()

"""The command under mpirun, with all ranks on this machine."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from command import (
    BUILD,
    CAPITALS,
    CLADIST,
    DIET,
    PAINT_LINE,
    log_rows,
    strict_json,
    timeless,
    wait_until,
)
from launcher import ENVIRONMENT, MPIRUN, needs_mpi


def start(ranks, *arguments):
    command = [*MPIRUN, "-n", ranks, CLADIST, *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(map(str, command), stdout=pipe, stderr=pipe, text=True, env=ENVIRONMENT)


def finish(job):
    try:
        return *job.communicate(timeout=200), job.returncode
    finally:
        job.terminate()


def job_answer(ranks, *arguments):
    printed, complaints, status = finish(start(ranks, *arguments, "--json"))
    assert status == 0, complaints
    return strict_json(printed)


def rank_process(job, rank):
    for task in Path(f"/proc/{job.pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            variables = Path(f"/proc/{child}/environ").read_bytes().split(b"\0")
            if b"OMPI_COMM_WORLD_RANK=%d" % rank in variables:
                return int(child)
    raise AssertionError(f"there is no rank {rank}")


@needs_mpi
def test_rank_0_alone_prints_and_writes_a_tour(tmp_path):
    tour, log, report = tmp_path / "out.tour", tmp_path / "log.csv", tmp_path / "report.html"
    outputs = "--tour", tour, "--log", log, "--report", report
    search = "tsp", CAPITALS, "--generations", 6, "--migration-every", 2, "--topology", "all"
    printed, complaints, status = finish(start(4, *search, *outputs))
    assert (status, complaints) == (0, "")
    assert printed.count("Amsterdam") == 1
    ranks = re.findall(r"^rank (\d) +\S.*, (\d+) evaluations$", printed, re.MULTILINE)
    total = sum(int(evaluations) for _, evaluations in ranks)
    assert [rank for rank, _ in ranks] == list("0123")
    assert f" {total} evaluations and" in printed
    assert log_rows(log)[-1]["evaluations"] == str(total)
    assert re.search(r"length   (.*)", printed)[1] in tour.read_text()
    assert "Amsterdam" in report.read_text("utf-8")


@needs_mpi
def test_a_resumed_job_is_the_unbroken_one(tmp_path):
    search = "run", PAINT_LINE, "--seed", 1, "--population", 8, "--migration-every", 3
    kept = "--checkpoint", tmp_path / "saved"
    job_answer(2, *search, *kept, "--generations", 10)
    resumed = job_answer(2, *search, *kept, "--generations", 20)
    assert timeless(resumed) == timeless(job_answer(2, *search, "--generations", 20))
    assert [rank["device"] for rank in resumed["ranks"]] == [resumed["device"]] * 2
    cleaning, lateness = zip(*resumed["fun"], strict=True)
    assert list(cleaning) == sorted(set(cleaning))
    assert list(lateness) == sorted(set(lateness), reverse=True)


@needs_mpi
@pytest.mark.parametrize(
    ("number", "mode"), [(signal.SIGKILL, "--migrants=1"), (signal.SIGTERM, "--async")]
)
def test_a_job_outlives_a_rank_on_another_number_of_ranks(tmp_path, number, mode):
    saved, log = tmp_path / "saved", tmp_path / "log.csv"
    search = "run", DIET, mode, "--checkpoint", saved, "--log", log, "--patience", 10**9, "--json"
    job = start(3, *search, "--seed", 1, "--checkpoint-every", 0)
    try:
        wait_until(lambda: saved.exists() and len(log_rows(log)) > 2, job)
        os.kill(rank_process(job, 2), number)
    finally:
        printed, _, status = finish(job)
    assert status == 128 + number
    if number == signal.SIGTERM:
        assert json.loads(printed)["reason"] == "interrupted"

    rows = log_rows(log)
    limit = int(rows[-1]["generation"]) + 50
    printed, complaints, status = finish(start(2, *search, "--generations", limit))
    assert status == 0, complaints
    (generation,) = re.findall(r"resuming .* from generation (\d+)", complaints)
    answer = json.loads(printed)
    assert int(generation) < answer["generations"] == limit
    assert len(answer["ranks"]) == 2
    kept = [row for row in rows if int(row["generation"]) <= int(generation)][-1]
    assert (answer["violation"], answer["fun"]) <= (float(kept["violation"]), float(kept["best"]))


@needs_mpi
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "rank 2: absent.csv: No such file"),
        ([CAPITALS, "--device", "abacus"], "no device matches 'abacus'"),
        ([CAPITALS, "--population", 1], "rank 2: --population"),
    ],
)
def test_one_rank_that_fails_ends_all(arguments, message):
    job = start(2, "tsp", CAPITALS, ":", "-n", 1, CLADIST, "tsp", *arguments)
    printed, complaints, status = finish(job)
    assert (status, printed) == (2, "")
    assert complaints.count("cladist: ") == complaints.count(message) == 1


@needs_mpi
def test_what_all_ranks_meet_is_said_once(tmp_path):
    saved = tmp_path / "saved"
    saved.write_text("my notes")
    printed, complaints, status = finish(start(3, "tsp", CAPITALS, "--checkpoint", saved))
    assert (status, printed, saved.read_text()) == (2, "", "my notes")
    assert complaints.count("cladist: ") == complaints.count(str(saved)) == 1


@pytest.mark.parametrize(
    ("variable", "value", "status"),
    [("OMPI_COMM_WORLD_SIZE", 2, 2), ("PMI_SIZE", 4, 2), ("PMIX_RANK", 1, 2), ("PMI_SIZE", 1, 0)],
)
def test_without_mpi_several_ranks_are_refused(variable, value, status):
    command = [BUILD / "cli/cladist_without_mpi", "tsp", CAPITALS, "--generations", "0"]
    environment = os.environ | {variable: str(value)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=200)
    assert done.returncode == status
    assert ("built without MPI" in done.stderr) == (status == 2)

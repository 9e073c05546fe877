"""Scripts and a C program under mpirun, with all ranks on this machine."""

import math
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command import BUILD, edges
from lasting import DATA, SPACE, both, fenced, state
from launcher import ENVIRONMENT, MPIRUN, needs_mpi
from precision import margin

import cladist as cd

SCRIPT = sys.executable, "-W", "error", "-m", "mpi4py", Path(__file__).with_name("on_ranks.py")


def launch(ranks, *command):
    command = [*MPIRUN, "-n", ranks, *command]
    return subprocess.run(
        map(str, command), capture_output=True, text=True, env=ENVIRONMENT, timeout=300
    )


def returned_by(ranks, *arguments):
    done = launch(ranks, *SCRIPT, *arguments)
    assert done.returncode == 0, done.stderr
    return pickle.loads(bytes.fromhex(done.stdout))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ranks")


@pytest.fixture(scope="module")
def found(folder):
    ranks = returned_by(3, "everything", folder)
    return {name: [rank[name] for rank in ranks] for name in ranks[0]}


def agreed(results):
    """All but the history is the same on every rank."""
    first = results[0]
    for result in results:
        assert state(result)[:3] == state(first)[:3]
        assert result.reason == first.reason
        assert result.nfev == sum(rank.nfev for rank in result.ranks)
    return first


@needs_mpi
def test_a_job_is_reproducible_and_all_ranks_have_its_best(found):
    for first, second in found["seeded"]:
        assert state(first) == state(second)
    assert len({first.history.tobytes() for first, _ in found["seeded"]}) == 3
    result = agreed([first for first, _ in found["seeded"]])
    assert result.reason == "stagnation"
    assert result.fun == pytest.approx(18, rel=margin(1e-9))
    assert result.fun == pytest.approx(fenced(**result.x, **DATA), rel=margin(1e-12))
    assert f"3 of the ranks on {result.device}" in repr(result)


@needs_mpi
def test_limits_and_stops_hold_for_the_whole_job(found):
    spent = agreed(found["unseeded"])
    assert spent.reason == "evaluations"
    assert 20_000 - spent.population < spent.nfev <= 20_000
    assert agreed(found["free"]).reason == "target"
    assert found["free"][0].fun <= 18.001
    assert agreed(found["stopped"]).reason == "callback"
    assert [len(result.ranks) for result in found["split"]] == [2, 2, 0]


@needs_mpi
def test_the_front_is_that_of_all_populations(found):
    result = agreed([result for result, _ in found["front"]])
    values = np.unique(np.vstack([population.fun for _, population in found["front"]]), axis=0)
    front = [row for row in values if np.sum(np.all(values <= row, axis=1)) == 1]
    assert result.fun.tolist() == np.array(front).tolist()
    middle = len(front) // 2
    candidate = {name: column[middle] for name, column in result.x.items()}
    assert both(**candidate, **DATA) == pytest.approx(front[middle], rel=margin(1e-12))


@needs_mpi
def test_a_tour_is_shared_and_rank_0_writes_the_files(found, folder):
    cities, first = found["tour"][0]
    assert all(result.x.tolist() == first.x.tolist() for _, result in found["tour"])
    length = sum(math.dist(cities[a], cities[b]) for a, b in edges(first.x.tolist()))
    assert first.fun == pytest.approx(length, rel=margin(1e-12))
    assert (folder / "report.html").read_text().count(first.device) >= 3
    assert f",{first.nfev}," in (folder / "log.csv").read_text().splitlines()[-1]


@needs_mpi
def test_a_failure_on_one_rank_is_raised_on_all(found):
    wanted = "rank 2: .*data differs", "seed is -1", "log cannot be written|absent", r"ask\(\)"
    assert found["fault"] == [50, 50, 50]
    for messages in found["failures"]:
        for message, pattern in zip(messages, wanted, strict=True):
            assert re.search(pattern, message)


@needs_mpi
def test_a_job_resumes_after_a_rank_is_killed_also_on_other_ranks(tmp_path):
    path, copy = tmp_path / "job.cld", tmp_path / "copy.cld"
    assert launch(3, *SCRIPT, "until", path, 40, 23).returncode != 0
    copy.write_bytes(path.read_bytes())
    whole = returned_by(3, "until", tmp_path / "whole.cld", 40)
    broken = returned_by(3, "until", path, 40)
    assert 15 <= broken[0][0] <= 25
    assert [state(result) for _, result in broken] == [state(result) for _, result in whole]

    left = cd.Search(fenced, SPACE, DATA, checkpoint=copy).result()
    fewer = returned_by(2, "until", copy, 40)
    result = agreed([result for _, result in fewer])
    assert result.nit == 40
    assert result.fun < left.fun
    assert result.nfev > left.nfev


@needs_mpi
def test_the_example_in_c_finds_the_icosahedron(tmp_path):
    for ranks in 2, 3:
        done = launch(ranks, BUILD / "examples/islands", tmp_path / "atoms.cld")
        assert done.returncode == 0, done.stderr
        energy = re.fullmatch(
            rf"energy (\S+) after \d+ evaluations on {ranks} ranks\n", done.stdout
        )
        assert -44.326802 <= float(energy[1]) <= -44.3268


def test_only_a_communicator_serves():
    with pytest.raises(cd.ArgumentError, match="COMM_WORLD"):
        cd.minimize(fenced, SPACE, DATA, comm=4)

"""Released interfaces are kept, and new ones are put on record."""

import subprocess

import pytest
from command import BUILD, run

from interface import c_facts, record
from interface.command_facts import options
from interface.product import FOLDER, current_facts


@pytest.fixture(scope="module")
def facts():
    return current_facts(BUILD)


@pytest.mark.parametrize("name", ["c.txt", "python.txt", "command.txt"])
def test_the_interface_is_the_recorded_one(name, facts):
    record.check(FOLDER / name, facts[name])


@pytest.mark.parametrize(
    ("library", "prefix"),
    [("libcladist", "cld_"), ("libcladist_mpi", "cld_mpi_"), ("libclProbDist", "clprobdist")],
)
def test_a_library_exports_what_its_headers_declare(library, prefix):
    path = BUILD / f"{library}.so"
    if library == "libcladist_mpi" and not path.exists():
        pytest.skip("the build found no MPI")
    listing = subprocess.check_output(["nm", "-D", "--defined-only", path], encoding="utf-8")
    exported = {line.split()[-1] for line in listing.splitlines()}
    declarations = [d for header in c_facts.libraries()[library] for d in header.declarations]
    assert exported == {d.name for d in declarations if c_facts.is_function(d)}
    assert {name for name in exported if not name.startswith(prefix)} == set()


@pytest.mark.parametrize("command", ["tsp", "run"])
def test_the_command_takes_the_options_that_its_help_lists(command):
    usage = run("--help").stdout
    listed = options(usage)
    del listed["--version"]  # It stands in place of a command.
    done = run(command, *(f"{name}=1" if value else name for name, value in listed.items()))
    assert (done.returncode, done.stdout) == (0, usage), done.stderr

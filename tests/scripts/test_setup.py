"""scripts/setup.sh on pretend systems: a PATH that holds only the commands given."""

import shutil
import subprocess
from pathlib import Path

SETUP = Path(__file__).parents[2] / "scripts/setup.sh"
PACKAGES = (
    "# a comment\nhere run command grep\nabsent run command abacus\nlater test file /absent\n"
)


def install(folder, commands, user_id=0, packages=PACKAGES):
    """Returns the outcome of installing the group `run`, and the commands that this ran."""
    (folder / "scripts").mkdir()
    shutil.copy(SETUP, folder / "scripts")
    (folder / "scripts/packages.txt").write_text(packages)
    path, log = folder / "bin", folder / "log"
    path.mkdir()
    log.touch()
    for name in "dirname", "grep", "tr", "env":
        (path / name).symlink_to(shutil.which(name))
    bodies = {name: f'echo {name} "$@" >>"{log}"' for name in commands} | {"id": f"echo {user_id}"}
    for name, body in bodies.items():
        (path / name).write_text(f"#!/bin/sh\n{body}\n")
        (path / name).chmod(0o755)
    script = "set -euo pipefail; source scripts/setup.sh; install_packages run"
    done = subprocess.run(
        [shutil.which("bash"), "-c", script],
        cwd=folder,
        env={"PATH": str(path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.stdout == ""
    return done, log.read_text().splitlines()


def test_root_installs_only_what_is_missing_and_says_so(tmp_path):
    done, ran = install(tmp_path, ["apt-get", "sudo"])
    assert "installing absent" in done.stderr
    assert [line.split()[:2] for line in ran] == [["apt-get", "update"], ["apt-get", "install"]]
    assert ran[1].endswith("--no-install-recommends absent")


def test_a_user_goes_through_sudo(tmp_path):
    done, ran = install(tmp_path, ["apt-get", "sudo"], user_id=1000)
    assert done.returncode == 0
    assert [line.split()[0] for line in ran] == ["sudo", "sudo"]


def test_nothing_runs_when_nothing_is_missing(tmp_path):
    done, ran = install(tmp_path, ["apt-get", "sudo"], 1000, "here run command grep\n")
    assert (done.returncode, done.stderr, ran) == (0, "", [])


def test_without_sudo_it_names_the_command(tmp_path):
    done, ran = install(tmp_path, ["apt-get"], user_id=1000)
    assert (done.returncode, ran) == (1, [])
    assert "apt-get install absent" in done.stderr


def test_another_system_is_told_what_to_install(tmp_path):
    done, ran = install(tmp_path, ["sudo"])
    assert (done.returncode, ran) == (1, [])
    assert "equivalents of these Debian packages, then try again: absent" in done.stderr

"""Each way to install gives a package that works with its sources gone. Nothing is downloaded."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
from pathlib import Path

import pytest
from command import CAPITALS, ROOT

SEARCH = """\
import cladist as cd


def bowl(x, n):
    cd.require(n >= -3)
    return (x - 1.5) ** 2 + n


result = cd.minimize(bowl, {"x": cd.Real(-5, 5), "n": cd.Int(-9, 9)}, seed=1)
print(round(result.x["x"], 2), result.x["n"], cd.stats.norm.cdf(0), cd.array.arange(4).sum().item())
"""

WITHOUT_DEVICES = """\
import cladist as cd

try:
    cd.devices()
except cd.DeviceError:
    print("refused")
"""

MAPPED_FILES = "import cladist; print(open('/proc/self/maps').read())"


def run(*command, cwd, status=0, **variables):
    # Git's variables, which a hook sets, would point it at the checkout.
    hidden = "PYTHONPATH", "LD_LIBRARY_PATH", "GIT_"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(hidden)}
    environment = inherited | variables
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


# Only the packaging is under test, and optimising would be most of the time. Ninja may be absent.
QUICK_BUILD = {"SKBUILD_CMAKE_BUILD_TYPE": "None", "CMAKE_GENERATOR": "Unix Makefiles"}


class Environment:
    """A fresh virtual environment with only the declared dependencies. It borrows those from this
    one, and while it installs, the tools too."""

    def __init__(self, folder):
        self.folder = folder
        venv.create(folder, symlinks=True)
        (site,) = folder.glob("lib/*/site-packages")
        self.package = site / "cladist"

        declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
        needed = "|".join(re.match(r"\w+", requirement)[0] for requirement in declared)
        self.tools = folder / "tools"
        self.tools.mkdir()
        for entry in Path(sysconfig.get_path("purelib")).iterdir():
            if "cladist" not in entry.name:
                is_needed = re.match(rf"_?({needed})(\b|_backend)", entry.name)
                ((site if is_needed else self.tools) / entry.name).symlink_to(entry)

    def run(self, *command, cwd=None, **options):
        path = f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return run(*command, cwd=cwd or self.folder, PATH=path, **options)

    def install(self, requirement, cwd=None):
        offline = "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"
        pip = "python", "-m", "pip", "install", *offline, requirement
        self.run(*pip, cwd=cwd, PYTHONPATH=str(self.tools), **QUICK_BUILD)


def copy_checkout(folder):
    """Copy the sources, with a stand-in for the large folder that a build leaves among them."""
    hidden = [path.name for path in ROOT.glob(".*") if path.is_dir()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns("build", ".git", *hidden))
    (folder / "build").mkdir()
    (folder / "build/CMakeCache.txt").write_text("stale\n")
    return folder


def commit_tracked_files(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("the checkout has no git, so its tracked files are unknown")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    for command in ["init"], ["add", "."], ["commit", "-m", "Add the sources"]:
        run("git", *author, *command, cwd=folder, GIT_CONFIG_GLOBAL=os.devnull)
    return folder


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The folder of an sdist, and of the wheel that `build` makes from that sdist."""
    folder = tmp_path_factory.mktemp("dist")
    sources = copy_checkout(folder / "sources")
    run(sys.executable, "-m", "build", "--no-isolation", "-o", folder, cwd=sources, **QUICK_BUILD)
    shutil.rmtree(sources)
    return folder


@pytest.fixture(scope="module", params=["folder", "wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    environment = Environment(folder / "venv")
    sources = folder / "sources"
    if request.param == "wheel":
        (wheel,) = request.getfixturevalue("dist").glob("*.whl")
        environment.install(wheel)
        return environment
    if request.param == "folder":
        environment.install(".", cwd=copy_checkout(sources))
    else:
        environment.install(f"git+{commit_tracked_files(sources).as_uri()}")
    shutil.rmtree(sources)
    return environment


def test_the_sdist_holds_nothing_built(dist):
    (sdist,) = dist.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = [name.partition("/")[2] for name in archive.getnames()]
    assert "CMakeLists.txt" in names
    assert not [name for name in names if re.search(r"^build/|\.(so|o|pyc)$", name)]


def test_the_package_holds_its_data_files(installed):
    for name in "py.typed", "_compiler/emit/support.cl", "stats/_fit/likelihood.cl":
        assert (installed.package / name).is_file()


def test_the_build_option_finds_the_math_headers_inside_the_package(installed):
    option = installed.run("python", "-c", "import cladist; print(cladist.build_option())")
    folder = Path(option.strip().removeprefix("-I"))
    assert folder.parent == installed.package
    headers = [path.relative_to(ROOT / "include") for path in ROOT.glob("include/*/math/**/*.h")]
    assert {path.relative_to(folder) for path in folder.rglob("*.h")} == set(headers)
    assert not list(installed.package.rglob("*clProbDist*"))


def test_python_loads_the_library_inside_the_package(installed):
    mapped = re.findall(r"/.*libcladist.*", installed.run("python", "-c", MAPPED_FILES))
    assert set(mapped) == {str(installed.package / "libcladist.so")}


@pytest.mark.parametrize("name", ["libcladist.so", "cladist"])
def test_binaries_look_for_libraries_only_beside_themselves(installed, name):
    binary = installed.package / name
    assert not binary.is_symlink()
    dynamic = installed.run("readelf", "--dynamic", binary, LC_ALL="C")
    assert set(re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", dynamic)) <= {"$ORIGIN"}
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)
    assert needed
    assert not any("/" in library for library in needed)


def test_a_search_runs_with_only_the_declared_dependencies(installed):
    (installed.folder / "search.py").write_text(SEARCH)
    assert installed.run("python", "-W", "error", "search.py") == "1.5 -3 0.5 6\n"
    installed.run("python", "-c", "import scipy", status=1)


def test_the_command_works(installed):
    found = installed.run("sh", "-c", "command -v cladist").strip()
    assert found == str(installed.folder / "bin/cladist")
    name = installed.run("python", "-c", "import cladist; print(cladist.devices()[0].name)")
    assert name.strip() in installed.run("cladist", "devices")
    assert "length" in installed.run("cladist", "tsp", CAPITALS, "--json", "--generations", "5")
    assert installed.run("cladist", "--no-such-option", status=2) == ""


def test_importing_needs_no_device(installed, tmp_path):
    no_drivers = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    assert installed.run("python", "-c", WITHOUT_DEVICES, **no_drivers) == "refused\n"


def test_importing_loads_no_driver(installed):
    assert not re.search("libpocl|libnvidia", installed.run("python", "-c", MAPPED_FILES))

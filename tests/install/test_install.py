"""An installed prefix that was then moved, and the user's own kernels."""

import os
import re
import shutil

import numpy as np
import pytest
from command import BUILD, ROOT
from launcher import needs_mpi
from prefix import build_project, compile_program, install, library_folder, pkg_config, run
from scipy import special

PRINT_OPTION = """\
#include <cladist/cladist.h>
#include <stdio.h>

int main(void) {
    const char *folder, *option;
    cld_status status = cld_include_folder(&folder);
    if (status != cld_build_option(&option))
        return 100;
    if (status == CLD_OK)
        printf("%s\\n%s\\n", folder, option);
    else
        fputs(cld_last_error(), stderr);
    return (int)status;
}
"""

PROJECT = """\
cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES C)
find_package(cladist REQUIRED)
get_target_property(type cladist::clProbDist TYPE)
add_executable(asian_option asian_option.c)
target_link_libraries(asian_option cladist::cladist OpenCL::OpenCL)
"""

CLD_ERROR_FILE = 3


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("plain") / "prefix")


@pytest.fixture(scope="module")
def print_option(prefix):
    source = prefix.with_name("option.c")
    source.write_text(PRINT_OPTION)
    return compile_program(source.with_suffix(""), source, *pkg_config(prefix, "cladist"))


@pytest.fixture(scope="module")
def prices(tmp_path_factory):
    """What the example prints, as a CMake project of its own over a prefix that holds a space."""
    folder = tmp_path_factory.mktemp("project")
    prefix = install(folder / "my tools")
    (folder / "CMakeLists.txt").write_text(PROJECT)
    for source in ROOT.glob("examples/asian_option.*"):
        shutil.copy(source, folder)
    build_project(folder, folder / "build", prefix)
    return run("build/asian_option", cwd=folder)


def test_a_program_built_with_pkg_config_finds_the_installed_headers(prefix, print_option):
    assert run(print_option).splitlines() == [f"{prefix}/include", f"-I{prefix}/include"]


@needs_mpi
def test_cmake_finds_the_library_for_mpi(prefix, tmp_path):
    project = f"""cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES C)
find_package(cladist REQUIRED COMPONENTS mpi)
add_executable(islands "{ROOT}/examples/islands.c")
target_link_libraries(islands cladist::mpi)
"""
    (tmp_path / "CMakeLists.txt").write_text(project)
    build_project(tmp_path, tmp_path / "build", prefix)
    assert f"{library_folder(prefix)}/libcladist_mpi" in run("ldd", tmp_path / "build/islands")
    assert "libmpi" not in run("ldd", library_folder(prefix) / "libcladist.so")


def test_the_build_folder_serves_like_a_prefix(print_option):
    folder, option = run(print_option, LD_LIBRARY_PATH=str(BUILD)).splitlines()
    assert os.path.samefile(f"{folder}/cladist", ROOT / "include/cladist")
    assert os.path.samefile(f"{folder}/clProbDist", ROOT / "compat/include/clProbDist")
    assert option.startswith("-I/")


def test_pkg_config_serves_clprobdist(prefix, tmp_path):
    source = tmp_path / "root.c"
    source.write_text(
        "#include <clProbDist/clProbDist.h>\n#include <stdio.h>\n"
        "int main(void) { puts(clprobdistGetLibraryRoot()); }\n"
    )
    program = compile_program(tmp_path / "root", source, *pkg_config(prefix, "clProbDist"))
    assert run(program) == f"{prefix}\n"


def test_missing_headers_are_named(prefix, print_option, tmp_path):
    for library in library_folder(prefix).glob("libcladist.so.?"):
        shutil.copy(library, tmp_path)
    message = run(print_option, status=CLD_ERROR_FILE, LD_LIBRARY_PATH=str(tmp_path))
    assert f"headers are missing: cannot read {tmp_path}/cladist-include/" in message


def test_a_program_linked_with_the_archive_looks_beside_itself(prefix, tmp_path):
    source = prefix.with_name("static.c")
    source.write_text(PRINT_OPTION)
    archive = library_folder(prefix) / "libcladist.a"
    compile_program(tmp_path / "static", source, f"-I{prefix}/include", archive)
    (tmp_path / "cladist-include").symlink_to(prefix / "include")
    assert run("static", PATH=str(tmp_path)).splitlines()[0] == f"{prefix}/include"


def test_the_command_uses_the_library_beside_it(prefix):
    assert run(prefix / "bin/cladist", "--version") == run(BUILD / "cladist", "--version")
    found = re.search(r"libcladist\S* => (.*) \(", run("ldd", prefix / "bin/cladist"))[1]
    assert os.path.samefile(os.path.dirname(found), library_folder(prefix))


def test_no_file_names_the_sources_or_the_first_prefix(prefix):
    texts = [path.read_text() for path in prefix.rglob("*") if path.suffix in (".cmake", ".pc")]
    texts += [run("readelf", "--dynamic", path) for path in prefix.rglob("*.so")]
    assert len(texts) == (12 if list(prefix.rglob("libcladist_mpi.so")) else 8)
    for folder in ROOT, BUILD, prefix.with_name("first"):
        assert not any(f"{folder}/" in text for text in texts)


def test_the_asian_options_have_their_prices(prices):
    spot, strike, rate, volatility = 100, 100, 0.05, 0.2
    times = np.arange(1, 13) / 12
    discount = np.exp(-rate)
    means = np.log(spot) + (rate - volatility**2 / 2) * times
    covariance = volatility**2 * np.minimum.outer(times, times)

    # The geometric average is lognormal, so Black's formula holds.
    mean, deviation = means.mean(), np.sqrt(covariance.mean())
    d = (mean - np.log(strike)) / deviation
    forward = np.exp(mean + deviation**2 / 2)
    geometric = discount * (forward * special.ndtr(d + deviation) - strike * special.ndtr(d))

    # With that as a control variate, NumPy's paths give the other to about 0.001.
    logs = np.random.default_rng(1).multivariate_normal(means, covariance, 100_000)
    payoffs = np.maximum(np.array([np.exp(logs).mean(1), np.exp(logs.mean(1))]) - strike, 0)
    arithmetic = geometric + discount * (payoffs[0] - payoffs[1]).mean()

    for name, expected in ("arithmetic", arithmetic), ("geometric", geometric):
        price, error = map(float, re.search(rf"{name} (\S+) \+- (\S+)", prices).groups())
        assert 0.01 < error < 0.02
        assert abs(price - expected) < 3 * error

"""What an installed prefix holds, and the ways to build against it."""

import re
import shlex

import pytest
from command import BUILD, ROOT
from prefix import build_project, compile_program, install, library_folder, pkg_config, run

VERSION = re.search(r'CLD_VERSION "(.*)"', (ROOT / "include/cladist/version.h").read_text())[1]
WARNINGS = "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"

PROJECT = f"""\
cmake_minimum_required(VERSION 3.16)
project(user LANGUAGES C)
find_package(cladist {VERSION.partition(".")[0]}.0 REQUIRED)
add_executable(vessel "{ROOT}/examples/pressure_vessel.c")
target_link_libraries(vessel cladist::cladist_static)
"""

PRODUCT = """\
#include <cladist/cladist.h>
#include <stdio.h>

int main(void) {
    cld_context *context = NULL;
    cld_tensor *twos = NULL, *product = NULL;
    float corner = 0;
    if (cld_context_create(&context, NULL) ||
        cld_tensor_full(&twos, context, CLD_FLOAT32, 2, (int64_t[]){200, 200}, &(float){2}) ||
        cld_tensor_matmul(&product, twos, twos) ||
        cld_tensor_get(&corner, product, (int64_t[]){0, 0}))
        puts(cld_last_error());
    printf("%g\\n", corner);
    cld_tensor_release(product);
    cld_tensor_release(twos);
    cld_context_release(context);
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("whole") / "prefix")


def finds_the_best_vessel(program):
    return "6059.7" in run(program)


def test_libraries_are_versioned_and_have_archives(prefix):
    for link in BUILD.glob("lib*.so"):
        shared = library_folder(prefix) / link.name
        soname = f"{shared.name}.{VERSION.partition('.')[0]}"
        assert shared.resolve().name == f"{shared.name}.{VERSION}"
        assert shared.with_name(soname).samefile(shared)
        assert f"[{soname}]" in run("readelf", "--dynamic", shared)
        assert shared.with_suffix(".a").is_file()


def test_the_archive_takes_no_name_from_the_program(prefix):
    listing = run("nm", "-g", "--defined-only", library_folder(prefix) / "libcladist.a")
    names = re.findall(r"^\w+ \w (?:__odr_asan\.)?(.*)", listing, re.MULTILINE)
    assert len(names) > 300
    assert [name for name in names if not name.startswith("cld_")] == []


def test_the_man_page_and_the_manual_are_there(prefix):
    assert (prefix / "share/man/man1/cladist.1").read_text().count("\n.SH ") > 3
    for name in "LICENSE", "README.md", "docs/reference/c.md":
        assert (prefix / "share/doc/cladist" / name).read_bytes() == (ROOT / name).read_bytes()


def test_the_installed_examples_build_and_run(prefix, tmp_path):
    built = build_project(prefix / "share/doc/cladist/examples", tmp_path, prefix)
    assert finds_the_best_vessel(built / "pressure_vessel")
    assert (built / "islands").exists() == (BUILD / "libcladist_mpi.so").exists()


def test_cmake_links_the_archive(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    program = build_project(tmp_path, tmp_path / "build", prefix) / "vessel"
    assert "libcladist" not in run("ldd", program)
    assert finds_the_best_vessel(program)


@pytest.mark.parametrize("is_static", [False, True])
def test_pkg_config_links_either_library(prefix, tmp_path, is_static):
    flags = shlex.join(pkg_config(prefix, "cladist", *["--static"] * is_static))
    if is_static:
        flags = flags.replace("-lcladist", "-l:libcladist.a")
    source = ROOT / "examples/pressure_vessel.c"
    program = compile_program(tmp_path / "vessel", source, *shlex.split(flags))
    assert ("libcladist" in run("ldd", program)) != is_static
    assert finds_the_best_vessel(program)


@pytest.mark.parametrize(
    "compiler", [("cc", "-xc", "-std=c99"), ("c++", "-xc++", "-std=c++17")], ids=["C99", "C++"]
)
def test_each_header_compiles_alone(prefix, tmp_path, compiler):
    """The distributions' headers share their includes, so all.h stands for them."""
    folder = prefix / "include"
    in_all = re.findall(r"<(.*)>", (folder / "cladist/math/all.h").read_text())
    patterns = "*/*.h", "cladist/tensor/*.h", "cladist/math/*.h", "cladist/math/special/*.h"
    names = {str(path.relative_to(folder)) for each in patterns for path in folder.glob(each)}
    names -= {*in_all, "cladist/math/generic.h", "cladist/mpi.h"}
    assert len(names) > 50
    sources = [tmp_path / name.replace("/", "_") for name in sorted(names)]
    for source, name in zip(sources, sorted(names), strict=True):
        source.write_text(f"#include <{name}>\n#include <{name}>\nint something;\n")
    opencl = "-DCL_TARGET_OPENCL_VERSION=120"
    run(*compiler, *WARNINGS, "-fsyntax-only", opencl, f"-I{folder}", *sources)


def test_the_api_compiles_as_cxx11(prefix):
    source = "#include <cladist/cladist.h>\n#include <cladist/opencl.h>\n"
    flags = "-xc++", "-std=c++11", "-fsyntax-only", f"-I{prefix}/include"
    assert run("c++", *flags, *WARNINGS, "-", stdin=source) == ""


def test_a_build_with_nothing_optional_works(tmp_path):
    build, prefix = tmp_path / "build", tmp_path / "prefix"
    options = [f"-DCLADIST_{part}=OFF" for part in ("COMMAND", "MPI", "CLBLAST", "CBLAS")]
    options += ["-DCLADIST_WERROR=ON", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib/deep"]
    run("cmake", "-S", ROOT, "-B", build, *options)
    run("cmake", "--build", build)
    run("cmake", "--install", build, "--prefix", prefix)
    library = (prefix / "lib/deep/libcladist.so").read_bytes()
    assert not re.search(rb"lib(openblas|blis|clblast|mpi|jansson)", library)

    (tmp_path / "product.c").write_text(PRODUCT)
    flags = pkg_config(prefix, "cladist")
    assert run(compile_program(tmp_path / "product", tmp_path / "product.c", *flags)) == "800\n"

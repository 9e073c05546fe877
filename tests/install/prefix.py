"""Installs the build folder, and builds and runs programs against it as a user would."""

import os
import shlex
import subprocess

from command import BUILD

IS_SANITIZED = "CLADIST_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
SANITIZERS = ["-fsanitize=address,undefined"] if IS_SANITIZED else []

# What the drivers and the sanitizers need. Nothing here leads to the project.
KEPT = "HOME", "PATH", "XDG_", "OCL_", "POCL_", "CUDA_", "ASAN_", "LSAN_", "CLADIST_DEVICE"


def run(*command, cwd="/", status=0, stdin="", **variables):
    kept = {name: value for name, value in os.environ.items() if name.startswith(KEPT)}
    done = subprocess.run(
        command,
        cwd=cwd,
        env=kept | variables,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=500,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stderr


def install(prefix):
    """Install somewhere else, and move the result to `prefix`."""
    first = prefix.with_name("first")
    run("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(prefix)


def library_folder(prefix):
    (library,) = prefix.rglob("libcladist.so")
    return library.parent


def pkg_config(prefix, *arguments):
    path = str(library_folder(prefix) / "pkgconfig")
    return shlex.split(run("pkg-config", "--cflags", "--libs", *arguments, PKG_CONFIG_PATH=path))


def build_project(sources, folder, prefix):
    options = [f"-DCMAKE_{language}_FLAGS={' '.join(SANITIZERS)}" for language in ("C", "CXX")]
    run("cmake", "-S", sources, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    run("cmake", "--build", folder)
    return folder


def compile_program(program, *arguments, compiler="cc"):
    run(compiler, "-Wall", "-Wextra", "-Werror", *SANITIZERS, "-o", program, *arguments)
    return program

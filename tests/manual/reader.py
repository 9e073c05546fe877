"""Does with a page's blocks what a reader would, in order and in one folder."""

import ast
import contextlib
import io
import math
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from command import BUILD, CAPITALS, CLADIST, DIET, ROOT
from launcher import ENVIRONMENT, MPIRUN

IS_SANITIZED = "CLADIST_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
COMPILER = [shutil.which("cc"), "-std=c11", "-Wall", "-Wextra", "-Werror"]
COMPILER += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if IS_SANITIZED else []
LIBRARY = [f"-I{ROOT}/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lcladist", "-lOpenCL", "-lm"]
AROUND = Path(__file__).parent / "around"

LAUNCHER = shlex.join([shutil.which("mpirun") or "false", *MPIRUN[1:]])
TWO_RANKS = f"ASAN_OPTIONS={shlex.quote(ENVIRONMENT['ASAN_OPTIONS'])} exec {LAUNCHER} -n 2"
# The launcher would look in its own folder first.
TWO_RANKS += ' env PATH="$PATH"'
# What a shell block finds under these names: the real programs, kept short and seeded.
COMMANDS = {
    "bin/cladist": f"""[ "$1" = devices ] || set -- "$@" --seed 1 --generations 20
exec {shlex.quote(str(CLADIST))} "$@" """,
    "bin/cc": f'exec {shlex.join(COMPILER)} "$@"',
    "bin/python": f'exec {shlex.quote(sys.executable)} "$@"',
    "bin/mpirun": f'[ "$1" = -n ] && shift 2 && {TWO_RANKS} "$@"',
    "bin/srun": f'while [ "${{1#--}}" != "$1" ]; do shift; done; {TWO_RANKS} "$@"',
    "scripts/run": 'exec cladist "$@"',
}
INSTALLS = re.compile(r"\b(sudo|apt|apt-get|pip|venv|cmake)\b")
NUMBER = r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)"


def is_as_shown(printed, shown):
    """Spacing is free, `...` is the rest of a line, and a number needs only its first digits."""
    printed, shown = (
        "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
        for text in (printed, shown)
    )
    parts = re.split(NUMBER, shown)
    pattern = NUMBER.join(re.escape(words).replace(r"\.\.\.", ".*") for words in parts[::2])
    match = re.fullmatch(pattern, printed)
    return bool(match) and all(map(is_near, match.groups(), parts[1::2]))


def is_near(printed, shown):
    decimals = re.fullmatch(r"-?\d+\.(\d+)", shown)
    last_digit = 10 ** -len(decimals[1]) if decimals else 0
    return math.isclose(float(printed), float(shown), rel_tol=1e-5, abs_tol=1.5 * last_digit)


def unused_functions(source):
    tree = ast.parse(source)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef)} - used


class Reader:
    """The folder looks like a built checkout, with a few inputs that pages take as given."""

    def __init__(self, folder):
        self.folder = folder
        self.printed = None  # by the latest block, until a block of text is compared with it
        self.names = {}  # that the latest Python block left
        self.python = ""  # all of the page's so far
        self.saved = set()  # files that no command has named yet

        shutil.copytree(DIET.parent, folder, dirs_exist_ok=True)
        shutil.copy(CAPITALS, folder / "cities.csv")
        shutil.copytree(ROOT / "examples", folder / "examples")
        for name in "bin", "scripts", "build", "prefix":
            (folder / name).mkdir()
        for name, script in COMMANDS.items():
            self.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)
        for path in CLADIST, *BUILD.glob("lib*.so*"):
            (folder / "build" / path.name).symlink_to(path)
        (folder / "include").symlink_to(ROOT / "include")
        (folder / "build/cladist-include").symlink_to(BUILD / "cladist-include")
        (folder / "prefix/include").symlink_to(BUILD / "cladist-include")
        (folder / "prefix/lib").symlink_to(BUILD)

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def run(self, *command):
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | {"PATH": path, "P": f"{self.folder}/prefix"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        self.printed = done.stdout

    def follow(self, block):
        """Run a block that needs no entry in `handlers.py`."""
        if block.language == "python":
            self.run_python(block)
        elif block.language == "sh":
            self.run_shell(block.text)
        elif block.language == "c" and "int main(" in block.text:
            self.run_c(self.write("main.c", block.text))
        elif block.language == "text" and self.printed is not None:
            assert is_as_shown(self.printed, block.text), f"it printed:\n{self.printed}"
            self.printed = None
        else:
            raise AssertionError("give this block an entry in tests/manual/handlers.py")

    def run_python(self, block, names=None):
        file = self.write(f"line_{block.line}.py", block.text)
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(io.StringIO()) as output:
            self.names = runpy.run_path(str(file), names, "__main__")
        self.printed = output.getvalue()
        self.python += block.text

    def run_shell(self, script):
        commands = re.sub(r"#.*", "", script)
        assert not INSTALLS.search(commands), "list what installs in tests/manual/handlers.py"
        self.run("bash", "-euo", "pipefail", "-c", script)
        self.saved -= set(commands.split())

    def run_c(self, source, *arguments):
        self.run(*COMPILER, source, f"-I{self.folder}", *LIBRARY, "-o", "main")
        self.run("./main", *arguments)

    def finish(self):
        assert not self.saved, "no command uses these files"
        assert not unused_functions(self.python), "nothing calls or compiles these functions"

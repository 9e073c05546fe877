"""Each layer uses only those above it in the table of docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TABLE = (
    (ROOT / "docs/architecture.md").read_text("utf-8").partition("## Layers")[2].split("\n## ")[0]
)
LAYERS = re.findall(r"^\| `src/(\w+)/` ", TABLE, re.MULTILINE)
FRONT_ENDS = "src/mpi", "compat", "cli", "examples"

# The layer that implements each public header. Those not named are the runtime's, or need none.
PUBLIC = {
    "tensor": r"tensor\b.*",
    "dist": "distribution|multivariate",
    "evolve": "space|objective|search|front|checkpoint|migration|job",
    "tsp": "tsp|metric",
    "watch": "report|log",
    "mpi": "mpi|cladist",
}


def sources(folder):
    return [
        path
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".c", ".h", ".cl", ".clh", ".cpp")
    ]


def includes(text):
    """Also those in the strings from which kernels are made."""
    return re.findall(r'#\s*include\s*\\?["<]([\w/.]+)', text)


def layer_of(header):
    """None for a header of the system, or one beside the file."""
    folder, _, rest = header.partition("/")
    if folder == "cladist":
        name = rest.removesuffix(".h")
        return next((layer for layer in PUBLIC if re.fullmatch(PUBLIC[layer], name)), "runtime")
    return folder if folder in LAYERS else None


def breaches(layer, text):
    below = LAYERS[LAYERS.index(layer) + 1 :]
    return [header for header in includes(text) if layer_of(header) in below or ".." in header]


def test_the_table_names_every_layer():
    assert sorted(LAYERS) == sorted(path.name for path in ROOT.glob("src/*") if path.is_dir())


def test_a_breach_is_found():
    text = '#include "evolve/space.h"\n#include <cladist/tsp.h>\n"#include \\"dist/a.cl\\"\\n"\n'
    text += '#include "runtime/util.h"\n#include <cladist/tensor/views.h>\n#include <sys/stat.h>'
    assert breaches("tensor", text) == ["evolve/space.h", "cladist/tsp.h", "dist/a.cl"]


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "mpi"])
def test_a_layer_includes_nothing_below_it(layer):
    found = {
        path.name: breaches(layer, path.read_text("utf-8")) for path in sources(f"src/{layer}")
    }
    assert found
    assert {name: headers for name, headers in found.items() if headers} == {}


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "mpi"])
def test_a_layer_calls_nothing_below_it(layer):
    """A declaration of its own would need no include."""
    definition = re.compile(r"^(?!static|typedef)\w[\w *]*\b(cld_\w+)\([^;{]*\{", re.MULTILINE)
    below = [
        path for lower in LAYERS[LAYERS.index(layer) + 1 :] for path in sources(f"src/{lower}")
    ]
    theirs = {
        name
        for path in below
        if path.suffix == ".c"
        for name in definition.findall(path.read_text("utf-8"))
    }
    assert theirs
    for path in sources(f"src/{layer}"):
        if path.suffix != ".cl":
            assert theirs.isdisjoint(re.findall(r"\b(cld_\w+)\(", path.read_text("utf-8"))), path


@pytest.mark.parametrize("folder", ["include", *FRONT_ENDS])
def test_only_the_public_api_is_used(folder):
    for path in sources(folder):
        for header in includes(path.read_text("utf-8")):
            assert header.partition("/")[0] not in (*LAYERS, "..", "src"), path


def test_the_math_headers_need_no_library():
    for path in sources("include/cladist/math"):
        for header in includes(path.read_text("utf-8")):
            assert header.startswith("cladist/math/") or "/" not in header, path


def test_only_the_runtime_calls_opencl():
    callers = {
        str(path.parent.relative_to(ROOT))
        for path in sources("src") + sources("cli")
        if re.search(r"\bcl[A-Z]\w+\(", path.read_text("utf-8"))
    }
    assert callers == {"src/runtime"}


@pytest.mark.parametrize("folder", ["examples", "bench"])
def test_python_programs_import_nothing_private(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and "cladist" in ast.unparse(node):
                assert not re.search(r"\b_", ast.unparse(node)), path

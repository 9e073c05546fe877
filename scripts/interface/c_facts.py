"""The facts of the C libraries, from their headers."""

import copy
from collections.abc import Iterator
from typing import Any

from pycparser import c_ast
from pycparser.c_generator import CGenerator

from reference import ROOT, headers
from reference.headers import Declaration, Header

# Their values are meant to change.
_VERSIONS = "CLD_VERSION", "CLD_CHECKPOINT_VERSION"


def libraries() -> dict[str, list[Header]]:
    ours = headers.public_headers()
    return {
        "libcladist": [header for header in ours if header.name != "cladist/mpi.h"],
        "libcladist_mpi": [header for header in ours if header.name == "cladist/mpi.h"],
        "libclProbDist": headers.read(
            ROOT / "compat/include", "clProbDist/*.h", "clProbDist/private/status.h"
        ),
    }


def is_function(declaration: Declaration) -> bool:
    return isinstance(declaration.node, c_ast.Decl)


def _erase_names(node: Any) -> None:
    if isinstance(node, c_ast.TypeDecl):
        node.declname = None
    for _, child in node.children():
        _erase_names(child)


def _spelled(node: Any) -> str:
    """A declaration's type, without its own name or those of any parameters."""
    bare = copy.deepcopy(node.type)
    _erase_names(bare)
    return str(CGenerator().visit(c_ast.Typename(None, [], None, bare)))


def _enum(name: str, node: Any) -> Iterator[str]:
    yield f"type {name}: enum"
    value = -1
    for item in node.values.enumerators:
        value = value + 1 if item.value is None else int(CGenerator().visit(item.value), 0)
        yield f"value {item.name}: {value} in {name}"


def _struct(name: str, node: Any) -> Iterator[str]:
    is_tagged = (node.decls[0].name, _spelled(node.decls[0])) == ("size", "size_t")
    yield f"type {name}: struct " + (
        "that may grow" if is_tagged else f"of {len(node.decls)} fields"
    )
    for place, field in enumerate(node.decls):
        yield f"field {name}.{field.name}: place {place}, {_spelled(field)}"


def _declared(declaration: Declaration, library: str) -> Iterator[str]:
    name, node = declaration.name, declaration.node
    if node is None:
        yield f"constant {name}" + ("" if name in _VERSIONS else f": {declaration.value}")
    elif is_function(declaration):
        yield f"function {name}: {_spelled(node)} in {library}"
    elif isinstance(node.type.type, c_ast.Enum):
        yield from _enum(name, node.type.type)
    elif isinstance(node.type.type, c_ast.Struct) and node.type.type.decls:
        yield from _struct(name, node.type.type)
    else:
        yield f"type {name}: {_spelled(node)}"


def facts(library: str, its_headers: list[Header]) -> Iterator[str]:
    for header in its_headers:
        if "/private/" not in header.name:
            yield f"header {header.name}"
        for declaration in header.declarations:
            yield from _declared(declaration, library)


def of_libraries() -> Iterator[str]:
    for library, its_headers in libraries().items():
        yield from facts(library, its_headers)

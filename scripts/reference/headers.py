"""Reads C headers into their declarations, each with the comment above it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from pycparser import CParser

from reference import ROOT

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)

# The system's headers are not read, and the parser only has to know that these are types.
_FOREIGN_TYPES = re.compile(r"\b(?:bool|FILE|MPI_\w+|cl_\w+|size_t|u?int\d+_t)\b")
_MARKS = re.compile(r"\b(?:CLD|CLPROBDIST)_API ")
_CONSTANT = re.compile(r"#define (CLD_(?!API\b)\w+) +(\S.*)")
_PIECE = re.compile(
    r"""(?P<gap>\n\n+)
      | (?P<comment>/\*.*?\*/)
      | (?P<directive>\#[^\n]*)
      | (?P<code>\w(?:/\*.*?\*/|\{.*?\n\}|[^;])*+;(?:[ ]+/\*.*?\*/)?)""",
    re.DOTALL | re.VERBOSE,
)


@dataclass
class Declaration:
    """A constant, which has a `value`, or else a type or a function, with pycparser's `node`."""

    source: str
    name: str = ""
    value: str | None = None
    node: Any = None


@dataclass
class Block:
    """A comment and the declarations that follow it without a gap. Either may be missing."""

    comment: str
    declarations: list[Declaration]


@dataclass
class Header:
    name: str  # as it is included
    comment: str
    blocks: list[Block]

    @property
    def declarations(self) -> list[Declaration]:
        return [declaration for block in self.blocks for declaration in block.declarations]


def _prose(comment: str) -> str:
    return re.sub(r"\n \* ?", "\n", comment[2:-2]).strip()


def _blocks(text: str) -> Iterator[Block]:
    block = Block("", [])
    for piece in _PIECE.finditer(text + "\n\n"):
        if piece["gap"] or piece["comment"]:
            if block.comment or block.declarations:
                yield block
            block = Block(_prose(piece["comment"] or ""), [])
        elif piece["code"]:
            block.declarations.append(Declaration(piece["code"]))
        elif constant := _CONSTANT.match(COMMENT.sub("", piece["directive"]).strip()):
            block.declarations.append(Declaration(piece["directive"], *constant.groups()))


def unmarked(source: str) -> str:
    """Drop the mark of an exported function, and keep its later lines aligned."""
    mark = _MARKS.match(source)
    return source[mark.end() :].replace("\n" + " " * mark.end(), "\n") if mark else source


def parse(texts: Mapping[str, str]) -> list[Header]:
    """Take headers by the names under which they are included. Each opens with a comment."""
    headers = {}
    for name, text in texts.items():
        first, *blocks = _blocks(text)
        opening = [Block("", first.declarations)] if first.declarations else []
        headers[name] = Header(name, first.comment, opening + blocks)

    includes = {name: re.findall(r"#include <(\S+)>", text) for name, text in texts.items()}
    order = [name for name in TopologicalSorter(includes).static_order() if name in texts]
    found = [d for name in order for d in headers[name].declarations if d.value is None]
    code = "\n".join(COMMENT.sub("", unmarked(declaration.source)) for declaration in found)
    prelude = [f"typedef int {name};" for name in set(_FOREIGN_TYPES.findall(code))]
    nodes = CParser().parse("".join(prelude) + code).ext[len(prelude) :]
    for declaration, node in zip(found, nodes, strict=True):
        declaration.name, declaration.node = node.name, node
    return list(headers.values())


def read(folder: Path, *patterns: str) -> list[Header]:
    paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    return parse({str(path.relative_to(folder)): path.read_text("utf-8") for path in paths})


def public_headers() -> list[Header]:
    """Those of libcladist and libcladist_mpi."""
    return read(ROOT / "include", "cladist/*.h", "cladist/tensor/*.h")

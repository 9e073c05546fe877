"""Reads the name and the types of the C function that `map` is given."""

import functools
import re
from typing import NamedTuple

import numpy as np

from cladist._compiler.elementwise import Node
from cladist._compiler.emit.element import RNG_HEADER, precision
from cladist._errors import CompileError
from cladist.array._dtypes import DType

_TYPES = {
    "bool": "bool", "char": "int8", "short": "int16", "int": "int32", "long": "int64",
    "uchar": "uint8", "ushort": "uint16", "uint": "uint32", "ulong": "uint64",
    "float": "float32", "double": "float64",
}  # fmt: skip
_QUALIFIERS = {"static", "inline", "CLD_INLINE", "const", "restrict", "private", "__private"}
_GLOBAL = {"global", "__global", "CLD_DATA"}
# Comments, literals and directives, any of which may hold a brace.
_NOISE = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[ \t]*\#(?:.*\\\n)*.*"""
    r"|__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)",
    re.MULTILINE,
)
_HEAD = re.compile(r"([^(=]*)\(([^()]*)\)\s*")
_FORM = "as in float f(float x, int n, global const float *table, cld_rng *rng)"


class Signature(NamedTuple):
    node: Node
    dtypes: tuple[DType, ...]  # of the operands, and then of the tables
    tables: int
    is_random: bool


def _last_head(source: str) -> re.Match[str]:
    """Find what comes before the body of the last function."""
    found, depth, before = None, 0, ""
    for part in re.split(r"([{};])", _NOISE.sub(" ", source)):
        if part == "{" and depth == 0:
            found = _HEAD.fullmatch(before) or found
        depth += (part == "{") - (part == "}")
        before = part
    if found is None:
        raise CompileError(f"the source must define a function, {_FORM}")
    return found


def _words(declaration: str) -> list[str]:
    return [word for word in re.findall(r"\w+|\S", declaration) if word not in _QUALIFIERS]


def _dtype(words: list[str], real: DType, declaration: str) -> DType:
    name = " ".join(words).removeprefix("signed ").replace("unsigned ", "u")
    if name == "cld_real":
        return real
    if name not in _TYPES:
        raise CompileError(f"map cannot pass {declaration.strip()!r}: use plain types, {_FORM}")
    return np.dtype(_TYPES[name])


def _with_definitions(source: str, real: DType, is_random: bool) -> str:
    """Define the names that the source knows from objectives."""
    used = {name: text for name, text in precision(real == np.float32).items() if name in source}
    defined = "".join(f"#define {name} {text}\n" for name, text in used.items())
    undefined = "".join(f"#undef {name}\n" for name in used)
    return f'{RNG_HEADER * is_random}{defined}#line 1 "source"\n{source}\n{undefined}'


@functools.lru_cache(maxsize=128)
def parse_source(source: str, real: DType) -> Signature:
    head, listed = _last_head(source).groups()
    *result, name = _words(head) or [""]
    parameters = [] if listed.strip() in ("", "void") else listed.split(",")
    is_random = bool(parameters) and _words(parameters[-1])[:2] == ["cld_rng", "*"]
    dtypes, tables = [], 0
    for parameter in parameters[: len(parameters) - is_random]:
        words = _words(parameter)[:-1]
        if words[-1:] == ["*"] and not _GLOBAL.isdisjoint(words):
            words, tables = [word for word in words[:-1] if word not in _GLOBAL], tables + 1
        elif tables:
            raise CompileError(f"{parameter.strip()!r} must come before the tables, {_FORM}")
        dtypes.append(_dtype(words, real, parameter))
    node = Node(name, _with_definitions(source, real, is_random), _dtype(result, real, head))
    return Signature(node, tuple(dtypes), tables, is_random)

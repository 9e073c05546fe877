"""Finds the headers that a program needs, so that it compiles no others."""

from collections.abc import Iterable

from cladist._compiler import ir

_FOLDERS = {"distribution": "cladist/math", "special": "cladist/math/special"}


def includes(bodies: Iterable[list[ir.Stmt]]) -> str:
    operands = (expr for body in bodies for line in ir.walk(body) for expr in ir.operands(line))
    names = {op.name for expr in operands for op in expr.walk() if isinstance(op, ir.Op)}
    paths = {f"{_FOLDERS[w[0]]}/{w[1]}.h" for w in map(str.split, names) if w[0] in _FOLDERS}
    return "".join(f"#include <{path}>\n" for path in sorted(paths)) + "\n" * bool(paths)

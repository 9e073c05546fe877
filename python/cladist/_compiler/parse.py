"""The first stage: from a function object to its syntax tree."""

import __future__

import ast
import dis
import functools
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from cladist._compiler.flow import Definition, Flow
from cladist._compiler.where import ON_THE_HOST, Where


@functools.lru_cache(maxsize=64)
def _definitions(source: str) -> dict[tuple[str, int], list[Definition]]:
    """Index a file's functions as their code objects know them: by name and first line."""
    found: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            found.setdefault((node.name, first), []).append(node)
    return found


def _covers(node: Definition, code: CodeType) -> bool:
    """Tell apart lambdas on one line, by the columns that their instructions came from."""
    assert isinstance(node, ast.Lambda)
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans: list[Any] = [
        i.positions
        for i in dis.get_instructions(code)
        if i.opname != "RETURN_VALUE" and i.positions and i.positions.end_col_offset
    ]
    return all(
        start <= (span.lineno, span.col_offset) and (span.end_lineno, span.end_col_offset) <= end
        for span in spans
    )


def _fingerprint(code: CodeType) -> Iterator[object]:
    """Yield what an edit would change, and no way of compiling a module or a cell does."""
    yield code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    for instruction in dis.get_instructions(code):
        name, value = instruction.opname, instruction.argval
        if isinstance(value, CodeType):
            yield from _fingerprint(value)
        elif name.startswith(("BINARY_", "COMPARE_", "UNARY_", "CONTAINS_", "IS_")):
            yield name, instruction.argrepr
        elif "JUMP_" in name and "_IF_" in name:
            yield name
        elif name.startswith(("LOAD_", "STORE_", "RETURN_")) and isinstance(value, str):
            yield value.rpartition("__")[2]  # without the class's name, if it is private
        elif name.startswith(("LOAD_", "RETURN_")) and not name.startswith(
            ("LOAD_FAST", "LOAD_SUPER")
        ):
            yield value if isinstance(value, frozenset) else repr(value)


def _is_current(node: Definition, code: CodeType) -> bool:
    """Whether the file still has the text that the code was compiled from."""
    if any(isinstance(part, ast.Assert) for part in ast.walk(node)):
        return True  # Test runners rewrite these.
    # In a scope like its own, where its name is global unless it is in the closure.
    own = (
        f"global {code.co_name}" if code.co_name not in (*code.co_freevars, "<lambda>") else "pass"
    )
    module = ast.parse(f"def scope({', '.join(code.co_freevars)}): {own}")
    statement = ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else node
    module.body[0].body.append(statement)  # type: ignore[attr-defined]
    flags = code.co_flags & __future__.annotations.compiler_flag
    again = compile(module, "", "exec", flags, dont_inherit=True)
    for _ in range(2):
        again = [const for const in again.co_consts if isinstance(const, CodeType)][-1]
    is_generic = again.co_name != code.co_name
    return is_generic or list(_fingerprint(again)) == list(_fingerprint(code))


# Code objects from different files can be equal, so the file is part of the key.
_parsed: dict[tuple[str, CodeType], Flow] = {}
_MOST_PARSED = 1024


def parse(function: FunctionType) -> Flow:
    code = function.__code__
    key = code.co_filename, code
    if key not in _parsed:
        if len(_parsed) == _MOST_PARSED:
            _parsed.clear()
        _parsed[key] = Flow(_find(function))
    return _parsed[key]


def _find(function: FunctionType) -> Definition:
    code = function.__code__
    where = Where(code.co_filename, code.co_firstlineno)
    try:
        source = "".join(inspect.findsource(function)[0])
    except OSError:
        raise where.error(
            f"Python has not kept the source of {code.co_name}(): define it in a file, a notebook "
            f"or IPython, {ON_THE_HOST}"
        ) from None
    try:
        nodes = _definitions(source).get((code.co_name, code.co_firstlineno), [])
    except SyntaxError:
        nodes = []
    if len(nodes) > 1:
        # Of nested lambdas that cover the code, the walk meets the innermost last.
        nodes = [node for node in reversed(nodes) if _covers(node, code)]
    for node in nodes:
        if _is_current(node, code):
            return node
    raise where.error(
        f"{code.co_name}() is not a plain def or lambda at this line. If the file has changed "
        "since it was imported, reload it"
    )

"""Decides whether a whole work group should score each candidate."""

from collections.abc import Container

from cladist._compiler import ir
from cladist._compiler.emit.memory import buffers_of, in_scratch

_TYPICAL_TURNS = 64  # of a `while`
_MOST_TURNS = 2**20  # of a `for`
_SHARED_RATIO = 32


def work(body: list[ir.Stmt], without: Container[ir.Stmt] = ()) -> int:
    """Estimate the statements that run."""
    total = 0
    for statement in body:
        turns = _TYPICAL_TURNS if isinstance(statement, ir.Forever) else 1
        if isinstance(statement, ir.For):
            span = statement.counter.high - statement.counter.low + 1
            turns = 0 if statement in without else min(span, _MOST_TURNS)
        total += 1 + turns * sum(work(inner, without) for inner in ir.bodies(statement))
    return total


def wants_group(body: list[ir.Stmt]) -> bool:
    """Every item of a group repeats what is not shared, and has its own working arrays."""
    shared = [s for s in ir.walk(body) if isinstance(s, ir.For) and s.sharing]
    sharing = max((loop.sharing for loop in shared), default=0)
    if sharing != ir.Sharing.IF_USEFUL:
        return sharing == ir.Sharing.ASKED
    is_mostly_shared = work(body) > _SHARED_RATIO * work(body, without=shared)
    return is_mostly_shared and not in_scratch(buffers_of(body))

"""Decides whether a whole work group should score each candidate."""

from cladist.compiler import ir
from cladist.compiler.emit.memory import buffers_of, in_scratch

_TYPICAL_TURNS = 64  # of a `while`
_MOST_TURNS = 2**20  # of a `for`
_SHARED_RATIO = 32


def _work(body: list[ir.Stmt], counts_shared: bool) -> int:
    """Estimate the statements that run."""
    total = 0
    for statement in body:
        turns = _TYPICAL_TURNS if isinstance(statement, ir.Forever) else 1
        if isinstance(statement, ir.For):
            span = statement.counter.high - statement.counter.low + 1
            turns = 0 if statement.sharing and not counts_shared else min(span, _MOST_TURNS)
        total += 1 + turns * sum(_work(inner, counts_shared) for inner in ir.bodies(statement))
    return total


def wants_group(body: list[ir.Stmt]) -> bool:
    """Every item of a group repeats what is not shared, and has its own working arrays."""
    sharing = max((s.sharing for s in ir.walk(body) if isinstance(s, ir.For)), default=0)
    if sharing != ir.Sharing.IF_USEFUL:
        return sharing == ir.Sharing.ASKED
    is_mostly_shared = _work(body, True) > _SHARED_RATIO * _work(body, False)
    return is_mostly_shared and not in_scratch(buffers_of(body))

"""Compares facts with their record, which only ever grows."""

from collections.abc import Mapping, Set
from pathlib import Path

COMMAND = "build/venv/bin/python scripts/interface"


class RecordError(Exception):
    """The facts are not those on record."""


def _read(path: Path) -> set[str]:
    return set(path.read_text("utf-8").splitlines())


def _listed(sign: str, facts: Set[str]) -> str:
    return "".join(f"\n{sign} {fact}" for fact in sorted(facts))


def _refuse_losses(path: Path, facts: Set[str]) -> None:
    recorded = _read(path)
    if lost := recorded - facts:
        raise RecordError(
            f"released interfaces are kept, but these lines of {path.name} no longer hold. "
            "Restore them, and give what is new a name of its own:"
            + _listed("-", lost)
            + _listed("+", facts - recorded)
        )


def check(path: Path, facts: Set[str]) -> None:
    _refuse_losses(path, facts)
    if new := facts - _read(path):
        raise RecordError(
            f"{path.name} lacks these lines. If they are to be public for good, run `{COMMAND}`:"
            + _listed("+", new)
        )


def extend(records: Mapping[Path, Set[str]]) -> list[str]:
    """Record the new facts, and return them. If any record would lose one, write nothing."""
    for path, facts in records.items():
        _refuse_losses(path, facts)
    added = []
    for path, facts in records.items():
        added += sorted(facts - _read(path))
        path.write_text("".join(f"{fact}\n" for fact in sorted(facts)), encoding="utf-8")
    return added

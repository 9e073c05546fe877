"""Reads docstrings in NumPy's style."""

import re
from typing import NamedTuple


class Item(NamedTuple):
    """A line `names : kind`, and the indented text below it."""

    names: str
    kind: str
    text: str


def sections(doc: str) -> dict[str, str]:
    """The text under each title. What comes before the first has the title ""."""
    parts = ["", *re.split(r"\n+(\w[\w ]*)\n-{3,}\n", doc)]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def items(section: str) -> list[Item]:
    found = []
    for item in re.split(r"\n(?=\S)", section) if section else []:
        first, _, rest = item.partition("\n")
        names, _, kind = first.partition(" : ")
        found.append(Item(names, kind, " ".join(rest.split())))
    return found


def described(doc: str, title: str) -> set[str]:
    """The names that a section of parameters or attributes describes."""
    section = sections(doc).get(title, "")
    return {name.strip("* ") for item in items(section) for name in item.names.split(",")}

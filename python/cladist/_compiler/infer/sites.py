"""What passes learn about the places of a program."""

from collections.abc import Hashable
from typing import Any


class Site:
    """A place in the program after inlining. Sites form a tree that outlives the passes.

    Attributes
    ----------
    is_marked : bool
        The optimistic treatment failed here: most often, an array must be held in memory.
    form : Form
        What is held here.
    """

    __slots__ = ("_children", "form", "is_marked")

    def __init__(self) -> None:
        self._children: dict[Hashable, Site] = {}
        self.is_marked = False
        self.form: Any = None

    def at(self, key: Hashable) -> "Site":
        if key not in self._children:
            self._children[key] = Site()
        return self._children[key]

"""Each peer's searches to a target, in a module that imports only that peer.

A module has `CONTENDERS`: for each family of problems, the algorithms, populations and settings
that came first in trials. Its `prepare(problem, algorithm, population, **settings)`
compiles one of them, and returns its `Steps`.
"""

from collections.abc import Callable, Iterator
from typing import Any

SPREAD = 0.25  # the first deviation of an evolution strategy, as a share of the bounds

# Starts a search from a seed. After every few generations it yields the best cost so far, and a
# function that fetches that candidate.
Steps = Callable[[int], Iterator[tuple[float, Callable[[], Any]]]]
Contenders = dict[str, list[tuple[str, int, dict[str, Any]]]]

"""Scored candidates on their way out of a search, or into one."""

from typing import Any, NamedTuple

import numpy as np

from cladist._arguments import numeric, whole
from cladist._errors import ArgumentError
from cladist._native import Floats, Handle, check, doubles, ffi, lib, sized
from cladist._objective import Objective


class Population(NamedTuple):
    """A generation. Each array or tensor has one row a candidate.

    Attributes
    ----------
    x : dict of arrays, or array
    fun : array
        With several goals, a column for each.
    violation : array

    Examples
    --------
    >>> search = cd.Search(lambda x: x @ x, [(-1, 1)] * 3, population=32, seed=1)
    >>> _ = search.step(5)
    >>> x, fun, violation = search.population
    >>> np.allclose(fun, np.sum(x * x, axis=1))
    True
    """

    x: Any
    fun: Any
    violation: Any


def _room(objective: Objective, count: int) -> tuple[Floats, Floats, Floats]:
    values = np.empty((count, objective.goals) if objective.goals > 1 else count)
    return np.empty((count, objective.problem.space.dimension)), values, np.empty(count)


def read_population(search: Handle, objective: Objective, rank: int) -> Population:
    share = sized("cld_rank_info")
    check(lib.cld_search_get_rank(share, search, rank))
    rows, *scores = arrays = _room(objective, share.population)
    check(lib.cld_search_get_population(*map(doubles, arrays), search))
    return Population(objective.problem.space.decode_batch(rows), *scores)


def read_emigrants(search: Handle, objective: Objective, most: int) -> Population:
    most, count = whole(most, "count"), ffi.new("int64_t *")
    arrays = _room(objective, min(max(most, 0), lib.CLD_MAX_MIGRANTS))
    check(lib.cld_search_get_emigrants(count, *map(doubles, arrays), search, most))
    rows, *scores = (array[: count[0]] for array in arrays)
    return Population(objective.problem.space.decode_batch(rows), *scores)


def add_immigrants(search: Handle, objective: Objective, migrants: Any) -> None:
    if not isinstance(migrants, tuple | list) or len(migrants) != len(Population._fields):
        raise ArgumentError(f"immigrants are (x, fun, violation), not {migrants!r:.80}")
    rows = objective.problem.space.encode_batch(migrants[0])
    _, values, violations = _room(objective, len(rows))
    for name, given, array in zip(
        ("fun", "violation"), migrants[1:], (values, violations), strict=True
    ):
        numbers = numeric(given, name)
        if numbers.shape != array.shape:
            raise ArgumentError(f"{name} needs the shape {array.shape}, not {numbers.shape}")
        array[:] = numbers
    # Each search weighs its constraints by scales of its own.
    if len(objective.scales) > 1 and np.any(broken := violations > 0):
        violations[broken] = objective.evaluate(rows[broken], 0)[1]
    check(
        lib.cld_search_add_immigrants(search, *map(doubles, (rows, values, violations)), len(rows))
    )

"""The few problems that these tests share, since each new one takes seconds to compile."""

import cladist as cd


def bowl(x):
    return ((x - 0.3) ** 2).sum(axis=1)


def host_search(**options):
    return cd.Search(None, [(0, 1)] * 6, **{"seed": 1, "max_generations": 60} | options)


def score(search, function):
    while not search.done:
        search.tell(function(search.ask()))
    return search.result()


def cost(size, grade, least):
    assert least >= 0
    cd.require(size <= 2)
    cd.require(size >= least, name="<b>large</b>")
    return 3 + size + (grade == "alloy")


def fenced(least):
    """An objective, its space and its data. It is infeasible above 1, and fails below 0."""
    space = {"size": cd.Real(0, 1), "grade": cd.Choice(["mild", "alloy"])}
    return cost, space, {"least": float(least)}

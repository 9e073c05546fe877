"""Input past a stated limit is refused before it takes much memory."""

import gzip
import itertools
import os
import resource
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import cladist as cd
import cladist.array as xp

SPARE_BYTES = 256 << 20
BOX = [(0, 1)] * 3
SOURCE = "cld_real objective(cld_candidate c, cld_env env) { return 0; }"
NUMBERS = "passes the limit of 1048576 numbers"
ITEMS = "must number from 1 to 262144"


@pytest.fixture(scope="module", autouse=True)
def _open_device():
    """A driver maps far more than any refusal may."""
    xp.zeros(1)


@contextmanager
def refused(message):
    """With so little address space, a large allocation would be a MemoryError instead."""
    usual = resource.getrlimit(resource.RLIMIT_AS)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + SPARE_BYTES, usual[1]))
    try:
        with pytest.raises(cd.ArgumentError, match=message):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)


def view(*shape):
    return np.broadcast_to(1.0, shape)


def search(space=BOX, data=None, objective=None, **options):
    objective = objective or cd.CObjective(SOURCE)
    return cd.minimize(objective, space, data, seed=1, max_generations=1, **options)


def names(count, variable):
    return {f"x{i}": variable for i in range(count)}


@pytest.mark.parametrize("size", [2**20 + 1, 10**9, 10**12])
@pytest.mark.parametrize(
    "make",
    [
        lambda n: cd.Real(0, 1, size=n),
        lambda n: cd.Real(0, 1, size=(n, n)),
        lambda n: cd.Real(0, view(n)),
        lambda n: cd.Int(range(n), n),
        lambda n: cd.Choice("ab", size=n),
        lambda n: cd.Subset(5, n),
        lambda n: search(view(n, 2)),
        cd.Bool,
        cd.Simplex,
    ],
)
def test_the_size_of_a_variable(make, size):
    with refused(NUMBERS):
        make(size)


@pytest.mark.parametrize("count", [200_001, 10**9, 10**12])
def test_cities_with_coordinates(count):
    with refused(f"{count} cities are past the limit of 200000 for coordinates"):
        cd.tsp(view(count, 2))


@pytest.mark.parametrize("count", [10_001, 10**9])
def test_cities_with_a_matrix(count):
    with refused(f"{count} cities are past the limit of 10000 for a matrix"):
        cd.tsp(view(count, count))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cd.Permutation(2**18 + 1), ITEMS),
        (lambda: cd.Permutation(10**10), ITEMS),
        (lambda: cd.Choice(itertools.count()), ITEMS),
        (lambda: cd.Permutation(2**63), "does not fit a 64-bit integer"),
        (lambda: cd.Bool(itertools.repeat(1)), "at most 31 axes"),
        (lambda: search({"a": cd.Bool(2**20), "b": cd.Bool()}), NUMBERS),
        (lambda: search(names(16385, cd.Bool())), "limit of 16384 names"),
        (lambda: search(names(65, cd.Choice(range(2**18)))), "more than 16777216 values"),
        (lambda: search({"x" * 64: cd.Bool()}), "longer than 63 characters"),
        (lambda: search({"x": cd.Int(0, 2**53)}), r"2\^53 or more from zero"),
        (lambda: search(data=names(65, 1)), "at most 64 named data"),
        (
            lambda: search(objective=cd.CObjective(SOURCE, scratch=names(65, (float, 1)))),
            "at most 64 scratch arrays",
        ),
        (
            lambda: search(objective=cd.CObjective(SOURCE, scratch={"s": (float, 10**12)})),
            "GiB of memory",
        ),
        (
            lambda: search(objective=cd.CObjective(SOURCE, goals=list(names(16, 0)))),
            "at most 16 goals",
        ),
        (lambda: search(population=2**30 + 1), "the limit is 1073741824"),
        (lambda: search(population=2**40), "the limit is 1073741824"),
        (lambda: search([(0, 1)] * 1000, population=2**30), "GiB of memory"),
        (lambda: search(init=view(2**30 + 1, 3)), "past the limit of 1073741824"),
        (lambda: search(migrants=4097), "the limit is 4096"),
        (lambda: search(max_length=2**30), r"max_length from 1 to 2\*\*30 - 1"),
        (lambda: search([(0, 1)] * 4097, algorithm=cd.CMAES(covariance="full")), "at most 4096"),
        (lambda: cd.tsp(view(10**5, 10**4)), "takes 2 or 3 coordinates"),
        (lambda: cd.tsp(view(1000, 1000, 1000)), "needs a row for each city"),
        (lambda: cd.tsp(view(4, 2), fixed_edges=view(10**9, 2)), "the limit is 400000"),
        (lambda: cd.tsp(view(4, 2), init=view(2**30 + 1, 4)), "the limit is 1073741824"),
        (lambda: cd.tsp(view(4, 2), population=2**30), "GiB of memory"),
        (lambda: cd.stats.categorical(view(10**10)), "from 1 to 16777216 numbers"),
        (lambda: cd.hypervolume(view(10**9, 17), np.ones(17)), r"outside 1\.\.16"),
        (lambda: xp.zeros((1,) * 9), r"outside 0\.\.8"),
        (lambda: xp.zeros((2**40, 2**40)), r"more than 2\^56 elements"),
    ],
)
def test_other_limits(attempt, message):
    with refused(message):
        attempt()


def test_a_vast_file_is_refused_by_its_start(tmp_path):
    path = tmp_path / "vast"
    path.write_bytes(gzip.compress(bytes(1 << 20)))
    os.truncate(path, 50 << 30)
    with refused("not plain text"):
        cd.tsp(path)
    with refused("not a Cladist checkpoint"):
        search(checkpoint=path)
    with refused("does not start with a log's header"):
        search(log=path)

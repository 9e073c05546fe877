"""Travelling-salesman tours."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cladist._algorithms.base import Algorithm
from cladist._arguments import PathLike, numeric
from cladist._devices import DeviceChoice, open_device
from cladist._driver import Attendance, Driver, unpack
from cladist._errors import ArgumentError
from cladist._job import Job, migration_settings
from cladist._native import Handle, c_string, check, create, doubles, ffi, lib, sized
from cladist._result import Result

# The library's metric for each name and number of coordinates.
_METRICS = {
    "euclidean": {2: "PLANE", 3: "SPACE"},
    "earth": {2: "EARTH"},
    **{name: {2: name.upper()} for name in ("euc_2d", "ceil_2d", "man_2d", "max_2d", "att", "geo")},
    **{name: {3: name.upper()} for name in ("euc_3d", "man_3d", "max_3d", "xray1", "xray2")},
}
_MAX_EDGES = 2 * lib.CLD_MAX_CITIES  # those of the longest tour, in both directions


def _is_matrix(array: NDArray[Any]) -> bool:
    rows, columns = array.shape
    if rows == columns and columns in _METRICS["euclidean"]:
        return np.array_equal(np.sign(array.astype(float)), 1 - np.eye(rows))
    return bool(rows == columns)


def _as_doubles(array: NDArray[Any], limit: int, kind: str) -> Any:
    """A view or a mapped file can be far larger than memory, so the limit comes first."""
    if len(array) > limit:
        raise ArgumentError(f"{len(array)} cities are past the limit of {limit} for {kind}")
    return doubles(np.ascontiguousarray(array, np.float64))


def _from_array(cities: object, metric: str | None) -> Handle:
    array = numeric(cities, "cities")
    if array.ndim != 2:
        raise ArgumentError(f"cities needs a row for each city, but has the shape {array.shape}")
    rows, columns = array.shape
    if metric == "matrix" or (metric is None and _is_matrix(array)):
        if rows != columns:
            raise ArgumentError(f"a matrix of distances is square, not {rows} by {columns}")
        distances = _as_doubles(array, lib.CLD_MAX_MATRIX_CITIES, "a matrix")
        return create("tsp", rows, distances, by="from_matrix")

    name = "euclidean" if metric is None else str(metric).lower()
    if name not in _METRICS:
        known = ", ".join(["matrix", *_METRICS])
        raise ArgumentError(f"there is no metric {metric!r}; choose from: {known}")
    if columns not in _METRICS[name]:
        wanted = " or ".join(map(str, _METRICS[name]))
        raise ArgumentError(
            f"cities is {rows} by {columns}, but the metric {name!r} takes {wanted} coordinates a "
            "city, and a matrix of distances is square"
        )
    code = getattr(lib, f"CLD_METRIC_{_METRICS[name][columns]}")
    coordinates = _as_doubles(array, lib.CLD_MAX_CITIES, "coordinates")
    return create("tsp", code, rows, coordinates, by="from_coordinates")


def _pose(cities: object, metric: str | None) -> Handle:
    if not isinstance(cities, str | os.PathLike):
        return _from_array(cities, metric)
    if metric is not None:
        raise ArgumentError("a TSPLIB file names its own metric")
    path = os.fsencode(cities)
    if b"\0" in path:
        raise ArgumentError(f"{cities!r} holds a NUL character")
    return create("tsp", path, by="read")


def _rows_of_cities(value: object, what: str, width: int, most: int) -> NDArray[np.int64]:
    """Accept one row of city numbers, or a list of them."""
    array = numeric(value, what)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != width):
        raise ArgumentError(f"{what} needs rows of {width} cities, not the shape {array.shape}")
    if array.size > most * width:
        raise ArgumentError(f"{what} has {len(array)} rows, and the limit is {most}")
    if not np.all((np.floor(array) == array) & (np.abs(array) < 2**53)):
        raise ArgumentError(f"{what} must hold the cities' numbers, which are whole")
    return array.astype(np.int64).reshape(-1, width)


class _TourSearch(Driver):
    def __init__(self, cities: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._cities = cities

    def _best(self, summary: Any) -> dict[str, Any]:
        tour = np.empty(self._cities)
        check(lib.cld_search_get_best(doubles(tour), self._handle))
        return {"x": np.roll(tour, -np.argmin(tour)).astype(np.int64)}


def tsp(
    cities: ArrayLike | str | os.PathLike[str],
    *,
    metric: str | None = None,
    fixed_edges: ArrayLike = (),
    algorithm: str | Algorithm = "auto",
    seed: int | None = None,
    population: int | None = None,
    device: DeviceChoice = None,
    init: ArrayLike | None = None,
    max_generations: int | None = None,
    max_evaluations: int | None = None,
    max_time: float | None = None,
    target: float | None = None,
    patience: int | None = None,
    callback: Callable[[Result], object] | None = None,
    callback_every: int = 1,
    progress: bool | None = None,
    report: PathLike | None = None,
    log: PathLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: float | None = None,
    comm: Any = None,
    migration_every: int | None = None,
    migrants: int | None = None,
    topology: str | None = None,
    asynchronous: bool = False,
) -> Result:
    """Search for the shortest closed tour through all cities, on a GPU if there is one.

    The first limit met stops the search. With no limit on generations, evaluations, time or
    patience, it stops when it stalls. Ctrl-C stops it too, and the best so far is returned.

    Parameters
    ----------
    cities : array_like or path
        A row of two or three coordinates for each city; or a square matrix of distances from row
        to column, which need not be symmetric; or a TSPLIB file.
    metric : str, optional
        "euclidean"; "earth", for kilometres from latitudes and longitudes in degrees; one of
        TSPLIB's whole-number metrics, such as "euc_2d"; or "matrix". By default a square array is
        a matrix and any other is "euclidean". With two or three rows, it counts as a matrix only
        if it is zero on the diagonal and positive elsewhere.
    fixed_edges : array_like, optional
        Pairs of cities that the tour must join; in an asymmetric problem, in that direction.
    algorithm : {"auto", "eax", "aco", "ga"}, EAX or ACO
        Edge assembly crossover, an ant colony, or a memetic GA. "auto" chooses from the number of
        cities and the device.
    init : array_like, optional
        A starting tour, or a list of them.
    seed, population, device, max_generations, max_evaluations, max_time, target, patience
        As for `minimize`.
    callback, callback_every, progress, report, log, checkpoint, checkpoint_every
        Likewise.
    comm, migration_every, migrants, topology, asynchronous
        Likewise.

    Returns
    -------
    Result
        `x` lists the cities in the order of the visit, numbered from 0 and starting there. `fun` is
        the tour's length, with the way back.

    Examples
    --------
    >>> cd.tsp([(0, 0), (3, 4), (3, 0), (0, 4)], seed=1).fun
    14.0
    >>> cd.tsp([[0, 9, 1], [1, 0, 9], [9, 1, 0]], seed=1).x
    array([0, 2, 1])
    """
    job = Job(comm)
    with job.together():
        name, settings = unpack(algorithm)
        problem = _pose(cities, metric)
        for edge in _rows_of_cities(fixed_edges, "fixed_edges", 2, _MAX_EDGES).tolist():
            check(lib.cld_tsp_fix_edge(problem, *edge))
        info = sized("cld_tsp_info")
        check(lib.cld_tsp_describe(info, problem))

        found, context = open_device(device, job.place)
        made = ffi.new("cld_search **")
        check(lib.cld_tsp_search_create(made, context, problem, c_string(name)))
        handle = ffi.gc(made[0], lib.cld_search_release)
        if init is not None:
            rows = _rows_of_cities(init, "init", info.cities, lib.CLD_MAX_POPULATION)
            tours = rows.astype(np.float64, order="C")
            check(lib.cld_search_set_start(handle, doubles(tours), len(tours)))
    settings |= {
        "seed": seed,
        "population": population,
        "max_generations": max_generations,
        "max_evaluations": max_evaluations,
        "max_time": max_time,
        "target": target,
        "patience": patience,
        "checkpoint_every": checkpoint_every,
        **migration_settings(migration_every, migrants, topology, asynchronous),
    }
    attendance = Attendance(callback, callback_every, progress, report, log, checkpoint)
    return _TourSearch(info.cities, handle, found.name, settings, attendance, job, cities).run()

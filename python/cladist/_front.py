"""The Pareto front of several goals: reading it, measuring it and drawing it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cladist._arguments import numeric
from cladist._errors import ArgumentError, Error
from cladist._native import Floats, Handle, check, doubles, ffi, lib, sized

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_DIRECTIONS = {"min": lib.CLD_MINIMIZE, "max": lib.CLD_MAXIMIZE}
_MOST_LINES = 2000  # more parallel coordinates than these show nothing new


class Front(NamedTuple):
    """One row a candidate, from the best in the first goal to the worst."""

    rows: Floats
    values: Floats
    errors: Floats
    violations: Floats


def read_front(search: Handle, dimension: int, goals: int, draws: int) -> Front:
    """Return the latest generation's front. With 0 draws a noisy objective is not called."""
    summary = sized("cld_result")
    check(lib.cld_search_get_result(summary, search))
    arrays = [np.empty((summary.population, *row)) for row in ([dimension], [goals], [goals], [])]
    count = ffi.new("int64_t *")
    check(lib.cld_search_get_front(count, *map(doubles, arrays), search, draws))
    return Front(*(array[: count[0]].copy() for array in arrays))


def _direction_codes(directions: str | Sequence[str], goals: int) -> list[int]:
    each = list(directions) if isinstance(directions, Sequence | np.ndarray) else [directions]
    if isinstance(directions, str):
        each = [directions] * goals
    for direction in each:
        if not isinstance(direction, str) or direction not in _DIRECTIONS:
            raise ArgumentError(f"a direction is 'min' or 'max', not {direction!r}")
    if len(each) != goals:
        raise ArgumentError(f"there are {len(each)} directions, but {goals} goals")
    return [_DIRECTIONS[direction] for direction in each]


def hypervolume(
    points: ArrayLike, reference: ArrayLike, *, directions: str | Sequence[str] = "min"
) -> float:
    """Return the exact volume that points dominate, up to a reference point. More is better.

    Parameters
    ----------
    points : array_like
        One row a point, with a value for each goal. One that is not better than the reference in
        every goal adds nothing.
    reference : array_like
        A value for each goal, somewhat worse than any of interest.
    directions : {"min", "max"}, or one for each goal

    Returns
    -------
    float

    Raises
    ------
    ArgumentError
        If a value is NaN, or if there are more than 3 goals and so many points that it would take
        more than a few seconds.

    Examples
    --------
    >>> cd.hypervolume([(1, 3), (2, 1)], reference=(4, 4))
    7.0
    >>> cd.hypervolume([(5, 2)], reference=(1, 4), directions=("max", "min"))
    8.0
    """
    limit = np.array(numeric(reference, "the reference"), float, order="C")
    if limit.size > lib.CLD_MAX_GOALS:
        raise ArgumentError(
            f"a point has {limit.size} goals, which is outside 1..{lib.CLD_MAX_GOALS}"
        )
    rows = np.array(numeric(points, "the points"), float, order="C", ndmin=2)
    if limit.ndim != 1:
        raise ArgumentError(f"the reference needs one value for each goal, not {reference!r:.80}")
    if rows.shape == (1, 0):
        rows = np.empty((0, len(limit)))
    if rows.shape[1:] != limit.shape:
        raise ArgumentError(
            f"the reference has {len(limit)} goals, but the points have the shape {rows.shape}"
        )
    volume = ffi.new("double *")
    codes = _direction_codes(directions, len(limit))
    check(lib.cld_hypervolume(volume, doubles(rows), *rows.shape, doubles(limit), codes))
    return float(volume[0])


def new_axes(goals: int) -> "Axes":
    try:
        from matplotlib import pyplot
    except ImportError:
        raise Error("plotting needs matplotlib: pip install matplotlib") from None
    return pyplot.figure().add_subplot(projection="3d" if goals == 3 else None)


def _plot_parallel(ax: "Axes", values: Floats, labels: list[str]) -> None:
    finite = np.ma.masked_invalid(values)
    low, high = (finite.min(0), finite.max(0)) if len(values) else np.zeros((2, len(labels)))
    # A constant goal lies in the middle.
    heights = np.ma.filled((finite - low) / (high - low), 0.5)
    heights[np.isinf(values)] = np.nan
    shown = heights[:: 1 + len(values) // _MOST_LINES]
    ax.plot(shown.T, color="C0", linewidth=0.8, alpha=min(1, 4 / np.sqrt(len(shown) + 1)))
    ranges = zip(labels, np.ma.filled(low, np.nan), np.ma.filled(high, np.nan), strict=True)
    ax.set_xticks(range(len(labels)), [f"{name}\n{a:.3g}\nto {b:.3g}" for name, a, b in ranges])
    ax.set_yticks([0, 1], ["least", "greatest"])
    ax.grid(axis="x")


def plot_front(
    values: Floats, ax: "Axes | None" = None, directions: str | Sequence[str] = "min"
) -> "Axes":
    """Draw two goals as points, three in space, and more as parallel coordinates.

    Three goals are also drawn as parallel coordinates if `ax` is not three-dimensional.
    """
    goals = values.shape[1]
    codes = _direction_codes(directions, goals)
    labels = [
        f"goal {goal + 1} ({'max' if code == lib.CLD_MAXIMIZE else 'min'})"
        for goal, code in enumerate(codes)
    ]
    axes: Any = new_axes(goals) if ax is None else ax
    if goals == (3 if axes.name == "3d" else 2):
        axes.scatter(*values[np.isfinite(values).all(1)].T, s=12)
        axes.set(**{f"{axis}label": label for axis, label in zip("xyz", labels, strict=False)})
    elif axes.name == "3d":
        raise ArgumentError(f"three-dimensional axes cannot show {goals} goals")
    else:
        _plot_parallel(axes, values, labels)
    return axes  # type: ignore[no-any-return]

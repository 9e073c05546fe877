"""Calls that mean something to the compiler, and nothing special in plain Python."""


def require(
    condition: object,
    *,
    name: str | None = None,
    scale: float | None = None,
    tol: float | None = None,
) -> None:
    """State a constraint inside an objective. A plain call does nothing.

    A feasible candidate beats an infeasible one, and among infeasible ones the lower sum of scaled
    violations wins.

    Parameters
    ----------
    condition : bool or array of bool
        A comparison written in the call is violated by its shortfall, and any other false
        condition by 1. The violations of an array's elements, and of a loop's turns, add up.
    name : str, optional
        The key in `Result.violations`. By default the condition's text.
    scale : float, optional
        A shortfall of this size counts as 1. By default, if there are several constraints, it is
        the typical gap between the two sides over random candidates, fixed for the search.
    tol : float, optional
        A shortfall that still counts as met. By default 1e-4 for ``==`` between floats, else 0.

    Examples
    --------
    >>> def area(width, height):
    ...     cd.require(2 * (width + height) <= 20, name="fence")
    ...     return width * height
    >>> result = cd.maximize(area, {"width": cd.Int(1, 9), "height": cd.Int(1, 9)}, seed=1)
    >>> result.fun, result.violations
    (25.0, {'fence': 0.0})
    """


def prange(*bounds: int) -> range:
    """Return a `range` whose turns a GPU shares out among many threads.

    Use it for a long loop over data when the population is too small to fill the device. The body
    may only accumulate into names from outside it: with ``+=`` or ``-=``, also on arrays and their
    elements, or as ``m = max(m, ...)`` or ``min``. It cannot ``break`` or ``return``.

    Parameters
    ----------
    *bounds : int
        As for `range`.

    Returns
    -------
    range

    Examples
    --------
    >>> def error(slope, t, y):
    ...     total = 0
    ...     for i in cd.prange(len(t)):
    ...         total += (slope * t[i] - y[i]) ** 2
    ...     return total
    >>> error(2, [1, 2, 3], [2, 4, 7])
    1
    """
    return range(*bounds)

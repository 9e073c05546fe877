"""Runs on the host what depends on no candidate, or only on which of some objects was picked.

That is how a dict of strings or a dataclass serves on a device: the operation is applied to every
object that could be meant, and the results become a table.
"""

import itertools
import math
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cladist.compiler import ir
from cladist.compiler.infer import data
from cladist.compiler.infer.context import Context
from cladist.compiler.infer.values import Array, Host, Items, Pick, Slice, Table, Value

MAX_TABLE = 2**22
_LARGE_TABLE = 2**16

# What a correct program can meet on a path that no candidate takes.
_FAULTS = (LookupError, ArithmeticError, ValueError)

Build = Callable[[Iterator[Any]], Any]


class NotOnHost(Exception):
    pass


def _template(value: Value, leaves: list[Host | Pick]) -> tuple[Hashable, Build]:
    """Describe how to build a value from its leaves, which are appended."""
    if isinstance(value, Host | Pick):
        leaves.append(value)
        return None, next
    make: Callable[..., Any]
    parts: Sequence[Value]
    if isinstance(value, Items) and not value.fields:
        kind: Any = value.flavor
        parts, make = value.items, lambda *items: value.flavor(items)
    elif isinstance(value, Slice):
        kind, parts, make = slice, (value.start, value.stop, value.step), slice
    elif isinstance(value, Table):
        kind, parts = value.keys, [value.values]
        make = lambda values: dict(zip(value.keys, values, strict=True))  # noqa: E731
    elif isinstance(value, Array) and value.twin is not None:
        make, parts = value.twin
        kind = make
    else:
        raise NotOnHost
    inner = [_template(part, leaves) for part in parts]
    key = kind, *(key for key, _ in inner)
    return key, lambda found: make(*[build(found) for _, build in inner])


def _identity(thing: object) -> Hashable:
    is_plain = thing is None or isinstance(thing, int | float | str | np.generic | range)
    return (type(thing).__name__, repr(thing)) if is_plain else id(thing)


def _finish(result: Any) -> Any:
    if isinstance(result, Iterator):
        result = list(itertools.islice(result, MAX_TABLE + 1))
        if len(result) > MAX_TABLE:
            raise TypeError(f"this gives more than {MAX_TABLE} values: loop over a range")
    return result


def _run(call: Callable[[Sequence[Any]], Any], cases: Any) -> tuple[list[Any], Any, Any]:
    """Return each case's result, whether it had one unless all did, and the first error."""
    results, succeeded, first_error = [], [], None
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        for case in cases:
            try:
                results.append(_finish(call(case)))
                succeeded.append(True)
            except Exception as error:
                results.append(None)
                succeeded.append(False)
                first_error = first_error or error
    if first_error is None or not any(succeeded):
        return results, None, first_error
    filler = results[succeeded.index(True)]
    results = [result if ok else filler for result, ok in zip(results, succeeded, strict=True)]
    return results, succeeded, first_error


def _describe(error: Exception) -> str:
    return f"the key {error} is missing" if isinstance(error, KeyError) else str(error)


def apply(
    cx: Context,
    function: Callable[..., Any],
    args: Sequence[Value],
    keywords: Mapping[str, Value] | None = None,
    *,
    is_part: bool = False,
    is_shape: bool = False,
    has_fallback: bool = False,
    can_compute: bool = False,
) -> Value | None:
    """Apply a pure function on the host, or return None if an argument lives on the device.

    With `is_part` the result belongs to the first argument. With `is_shape` it may become source
    text. If the device `can_compute` it, a large table is not made; with `has_fallback` the device
    also takes over from a floating-point fault.
    """
    names = tuple(keywords or ())
    leaves: list[Host | Pick] = []
    try:
        shape, build = _template(Items((*args, *(keywords or {}).values())), leaves)
    except NotOnHost:
        return None
    # Picks with one index come from one choice, and vary together.
    choices = {(p.index.key, len(p.objects)): p for p in leaves if isinstance(p, Pick)}
    axes = {choice: axis for axis, choice in enumerate(choices)}
    sizes = [len(chosen.objects) for chosen in choices.values()]
    if math.prod(sizes) > _LARGE_TABLE and (has_fallback or can_compute):
        return None
    if math.prod(sizes) > MAX_TABLE:
        cx.refuse(f"this needs a table of over {MAX_TABLE} entries: index an array by numbers")
    plan = [
        (leaf.objects, axes[leaf.index.key, len(leaf.objects)])
        if isinstance(leaf, Pick)
        else ([leaf.value], -1)
        for leaf in leaves
    ]

    def call(case: Sequence[int]) -> Any:
        built = build(iter([objects[case[axis]] for objects, axis in plan]))
        return function(*built[: len(args)], **dict(zip(names, built[len(args) :], strict=True)))

    identities = [
        (id(objects) if axis >= 0 else _identity(objects[0]), axis) for objects, axis in plan
    ]

    def run() -> tuple[list[Any], Any, Any]:
        return _run(call, itertools.product(*map(range, sizes), [0]))

    key = function, shape, names, *identities
    results, succeeded, error = cx.remember(key, plan, run)
    cx.unit.reads.calls[key] = plan, (results, succeeded), lambda: run()[:2]
    if error is not None and has_fallback and not isinstance(error, LookupError):
        return None
    if error is not None and succeeded is None:
        if isinstance(error, _FAULTS):
            cx.fail(type(error), _describe(error))
        cx.refuse(f"{type(error).__name__}: {error}")
    if has_fallback and any(isinstance(result, complex) for result in results[:1]):
        return None

    is_fixed = is_shape or all(leaf.is_fixed for leaf in leaves)
    name = next((leaf.name for leaf in leaves if leaf.name), "")
    owners = [leaf.owner for leaf in leaves if _holds(leaf, results[0], is_part)]
    is_fresh = not owners and isinstance(results[0], np.ndarray | list | tuple | dict)
    owner = cx.site("made on the host") if is_fresh else next(iter(owners), None)
    result: Value = Host(results[0], name, is_fixed, owner)
    if choices:
        index = data.offset(data.constants(sizes), tuple(p.index for p in choices.values()))
        if succeeded is not None:
            is_fine = data.look_up(cx, succeeded, index, "is_defined", is_fixed=False)
            cx.check(is_fine, type(error), f"this fails for some values: {_describe(error)}")
        result = data.pick(cx, Pick(results, index, name, is_fixed, owner))
    if not (is_fresh and owner and owner.is_marked):
        return result
    parts = results[0].values() if isinstance(results[0], dict) else results[0]
    if not isinstance(parts, np.ndarray) and any(isinstance(p, np.ndarray | list) for p in parts):
        # These may belong to the arguments, so a write must reach those too.
        for leaf in leaves:
            cx.mark(leaf.owner or owner)
    return cx.unit.hold(cx, owner, result)


def _holds(leaf: Host | Pick, result: object, is_part: bool) -> bool:
    """Whether a write to the result would be a write to the leaf."""
    source = leaf.example
    if isinstance(result, np.ndarray) and isinstance(source, np.ndarray):
        return bool(np.may_share_memory(result, source))
    return is_part or result is source


def constant(cx: Context, value: Value, what: str) -> Any:
    """Return the Python object of a value that must be known before the search starts."""
    leaves: list[Host | Pick] = []
    try:
        _, build = _template(value, leaves)
    except NotOnHost:
        leaves = [Pick([], ir.ZERO)]
    if any(isinstance(leaf, Pick) for leaf in leaves):
        cx.refuse(f"{what} must be the same for every candidate and every turn of a loop")
    return build(leaf.value for leaf in leaves if isinstance(leaf, Host))


def is_constant(value: Value) -> bool:
    leaves: list[Host | Pick] = []
    try:
        _template(value, leaves)
    except NotOnHost:
        return False
    return all(isinstance(leaf, Host) for leaf in leaves)

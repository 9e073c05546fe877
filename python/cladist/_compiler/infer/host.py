"""Runs on the host what depends on no candidate, or only on which of some objects was picked.

That is how a dict of strings or a dataclass serves on a device: the operation is applied to every
object that could be meant, and the results become a table.
"""

import itertools
import math
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from types import ModuleType, NoneType
from typing import Any, NamedTuple

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import data
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.values import Array, Host, Items, Pick, Slice, Table, Value
from cladist._compiler.trail import Origin

MAX_TABLE = 2**22
_LARGE_TABLE = 2**16

# What a correct program can meet on a path that no candidate takes.
_FAULTS = (LookupError, ArithmeticError, ValueError)

# What the library's own code computes from these is always the same.
_SETTLED = int, float, str, ModuleType, NoneType

Build = Callable[[Iterator[Any]], Any]
Outcome = tuple[list[Any], Any, Any]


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
        parts, make = value.items, lambda *items: kind(items)
    elif isinstance(value, Slice):
        kind, parts, make = slice, (value.start, value.stop, value.step), slice
    elif isinstance(value, Table):
        kind, parts = value.keys, [value.values]
        make = lambda values: dict(zip(kind, values, strict=True))  # noqa: E731
    elif isinstance(value, Array) and value.twin is not None:
        make, parts = value.twin
        kind = make
    else:
        raise NotOnHost
    inner = [_template(part, leaves) for part in parts]
    key = kind, *(key for key, _ in inner)
    return key, lambda found: make(*[build(found) for _, build in inner])


def _identity(leaf: Host | Pick) -> Hashable:
    if isinstance(leaf, Pick):
        return id(leaf.held)
    if leaf.origin is not None:  # Objects that are equal now may differ in the next search.
        return leaf.origin
    thing = leaf.value
    is_plain = thing is None or isinstance(thing, int | float | str | np.generic | range)
    return (type(thing).__name__, repr(thing)) if is_plain else id(thing)


def _finish(result: Any) -> Any:
    if isinstance(result, Iterator):
        result = list(itertools.islice(result, MAX_TABLE + 1))
        if len(result) > MAX_TABLE:
            raise TypeError(f"this gives more than {MAX_TABLE} values: loop over a range")
    return result


def _run(call: Callable[[Sequence[Any]], Any], cases: Any) -> Outcome:
    """Return each case's result, whether it had one unless all did, and the first error."""
    results, succeeded, first_error = [], [], None
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        for case in cases:
            try:
                results.append(call(case))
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


class _Call(NamedTuple):
    """A function over leaves, of which it holds none. A pick's leaf lies `along` an axis."""

    function: Callable[..., Any]
    build: Build
    positional: int
    names: tuple[str, ...]
    along: list[int | None]
    sizes: list[int]

    def once(self, *leaves: Any) -> Any:
        built, split = self.build(iter(leaves)), self.positional
        keywords = dict(zip(self.names, built[split:], strict=True))
        return _finish(self.function(*built[:split], **keywords))

    def _cases(self, leaves: Sequence[Any]) -> Iterator[list[Any]]:
        pairs = list(zip(leaves, self.along, strict=True))
        for case in itertools.product(*map(range, self.sizes)):
            yield [leaf if axis is None else leaf[case[axis]] for leaf, axis in pairs]

    def table(self, *leaves: Any) -> list[Any]:
        return [self.once(*case) for case in self._cases(leaves)]

    def for_all(self, *leaves: Any) -> Outcome:
        """Make the table, and go on after errors."""
        return _run(lambda case: self.once(*case), self._cases(leaves))


def _summary(outcome: Outcome) -> object:
    results, succeeded, error = outcome
    return results, succeeded, type(error), str(error)


def _record(
    cx: Context, key: Hashable, call: _Call, leaves: list[Host | Pick], outcome: Outcome
) -> Origin | None:
    """Put a call on the trail. Return the origin of its result, or of its table if it has picks."""
    trail, (results, _, error) = cx.unit.trail, outcome
    if cx.is_trusted and all(
        isinstance(leaf, Host) and leaf.origin is None and isinstance(leaf.value, _SETTLED)
        for leaf in leaves
    ):
        return None
    parents = [
        x.origin or trail.constant(x.objects if isinstance(x, Pick) else x.value) for x in leaves
    ]
    if error is None and call.sizes:
        return trail.choices(trail.add(key, results, call.table, *parents))
    if error is None:
        return trail.add(key, results[0], call.once, *parents)
    table = trail.add(key, _summary(outcome), lambda *new: _summary(call.for_all(*new)), *parents)
    table.is_pinned = True
    return None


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
    choices = {(p.index.key, len(p.held)): p for p in leaves if isinstance(p, Pick)}
    axes = {choice: axis for axis, choice in enumerate(choices)}
    sizes = [len(chosen.held) for chosen in choices.values()]
    if math.prod(sizes) > _LARGE_TABLE and (has_fallback or can_compute):
        return None
    if math.prod(sizes) > MAX_TABLE:
        cx.refuse(f"this needs a table of over {MAX_TABLE} entries: index an array by numbers")
    along = [axes[p.index.key, len(p.held)] if isinstance(p, Pick) else None for p in leaves]
    call = _Call(function, build, len(args), names, along, sizes)
    given = [leaf.held if isinstance(leaf, Pick) else leaf.example for leaf in leaves]
    key = function, shape, names, *zip(map(_identity, leaves), along, strict=True)
    results, succeeded, error = cx.remember(key, given, lambda: call.for_all(*given))
    cx.unit.reads.calls[key] = given, (results, succeeded), lambda: call.for_all(*given)[:2]
    origin = _record(cx, key, call, leaves, (results, succeeded, error))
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
    result: Value = Host(results[0], name, is_fixed, owner, origin=None if choices else origin)
    if choices:
        index = data.offset(data.constants(sizes), tuple(p.index for p in choices.values()))
        if succeeded is not None:
            is_fine = data.look_up(cx, succeeded, index, "is_defined", is_fixed=False)
            cx.check(is_fine, type(error), f"this fails for some values: {_describe(error)}")
        result = data.pick(cx, Pick(results, index, name, is_fixed, owner, origin))
    if not (is_fresh and owner and owner.is_marked):
        return result
    if origin is not None and not isinstance(results[0], np.ndarray):
        origin.is_pinned = True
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

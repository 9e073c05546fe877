"""Nested tuples, lists and dicts, taken apart into a structure and the values that vary."""

from collections.abc import Callable, Iterator
from typing import Any

# A structure is LIVE, (FIXED, type, identity, value), or (type, keys, structures of the items).
Structure = tuple[Any, ...]
LIVE: Structure = ("live",)
FIXED = "fixed"


def is_branch(value: object) -> bool:
    kind = type(value)
    return kind in (tuple, list, dict) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def flatten(value: Any, is_live: Callable[[Any], bool], leaves: list[Any]) -> Structure:
    """Append the live values to `leaves`. Equal structures mean equal fixed values of one type."""
    if is_branch(value):
        keys, items = (tuple(value), value.values()) if type(value) is dict else ((), value)
        return type(value), keys, tuple([flatten(item, is_live, leaves) for item in items])
    if is_live(value):
        leaves.append(value)
        return LIVE
    return FIXED, type(value), repr(value) if isinstance(value, float) else None, value


def rebuild(structure: Structure, leaves: Iterator[Any]) -> Any:
    if structure is LIVE:
        return next(leaves)
    if structure[0] is FIXED:
        return structure[-1]
    kind, keys, parts = structure
    items = [rebuild(part, leaves) for part in parts]
    if kind is dict:
        return dict(zip(keys, items, strict=True))
    return kind(items) if kind in (tuple, list) else kind(*items)

"""Recognises tensors without importing `cladist.array`, which most searches never need."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    from cladist.array import Tensor


def _tensor_class() -> type | None:
    return getattr(sys.modules.get("cladist.array._tensor"), "Tensor", None)


def is_tracing() -> bool:
    """Whether this thread is within the trace of a `jit` function."""
    module = sys.modules.get("cladist.array._place")
    return module is not None and bool(module.is_tracing())


def is_tensor(thing: object) -> TypeGuard["Tensor"]:
    return type(thing) is _tensor_class()


def has_tensor(things: Iterable[object]) -> bool:
    """Whether one is among the things, or among the lists, tuples and dicts that they nest."""
    tensor = _tensor_class()
    pending, seen = [things] if tensor else [], set[int]()
    while pending:
        items = pending.pop()
        items = items.values() if isinstance(items, dict) else items
        kinds = set(map(type, items))
        if tensor in kinds:
            return True
        if any(issubclass(kind, list | tuple | dict) for kind in kinds):
            inner = {id(item): item for item in items if isinstance(item, list | tuple | dict)}
            pending += [inner[key] for key in inner.keys() - seen]
            seen.update(inner)
    return False

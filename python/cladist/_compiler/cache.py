"""Keeps translations, and gives one again only if translating anew would give the same.

A kept translation has its `Trail` as a list of steps. To use it, the steps are taken again from the
new functions and data: every global, attribute and host computation. Each object must have the
print that it had. The arrays and numbers that come out fill the pools of data.
"""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from cladist._compiler.infer.entry import Entry
from cladist._compiler.limits import Limits
from cladist._compiler.prints import MOST_BYTES, Opaque, Prints, is_immutable
from cladist._compiler.trail import Origin, Trail
from cladist._compiler.translation import (
    Made,
    Translation,
    bind,
    pools,
    translate_entries,
    translating,
)
from cladist._space import Space

_MOST_KEPT = 256
_MOST_ALIKE = 32  # that share a key, and so are tried in turn

Data = dict[str, Any]


class _Step(NamedTuple):
    place: int
    compute: Callable[..., Any] | None
    parents: tuple[int, ...]
    is_pinned: bool
    expected: object


class _Kept:
    """A translation without its data. It raises Opaque if a change could go unnoticed."""

    def __init__(self, made: Made, trail: Trail) -> None:
        origins = [*trail.roots, *trail.steps.values()]
        places = {origin: at for at, origin in enumerate(origins)}
        prints = Prints()
        self.size = 0
        self._constants: list[Any] = []
        self._steps: list[_Step] = []
        for origin, at in places.items():
            is_constant = origin.compute is None and at >= len(trail.roots)
            if not is_constant or not is_immutable(origin.found):
                parents = tuple(places[parent] for parent in origin.parents)
                expected = (prints.contents if origin.is_pinned else prints.outline)(origin.found)
                self._steps.append(_Step(at, origin.compute, parents, origin.is_pinned, expected))
            if is_constant:
                self.size += _size_of(origin.found)
            if at >= len(trail.roots):
                self._constants.append(origin.found if is_constant else None)

        self.size += prints.kept

        def source_of(origin: Origin | None, values: Any) -> Any:
            self.size += values.nbytes if origin is None else 0
            return values.copy() if origin is None else places[origin]

        self._pools = {
            name: [source_of(buffer.origin, buffer.values) for buffer in buffers]
            for name, buffers in made.pools.items()
        }
        met = {id(tensor): at for at, tensor in enumerate(prints.tensors)}
        if any(id(tensor) not in met for tensor, _ in made.tensors.values()):
            raise Opaque
        self._tensors = {name: (met[id(t)], dtype) for name, (t, dtype) in made.tensors.items()}
        self.bare = made.bare

    def data(self, roots: Sequence[object]) -> Data | None:
        """Follow the trail, and return the translation's data if nothing else has changed."""
        found, prints = [*roots, *self._constants], Prints()
        try:
            for place, compute, parents, is_pinned, expected in self._steps:
                if compute is not None:
                    found[place] = compute(*[found[parent] for parent in parents])
                if (prints.contents if is_pinned else prints.outline)(found[place]) != expected:
                    return None
        except Exception:  # The translation will meet it too, and explain it.
            return None
        parts = {
            name: [found[source] if isinstance(source, int) else source for source in sources]
            for name, sources in self._pools.items()
        }
        tensors = {name: (prints.tensors[at], dtype) for name, (at, dtype) in self._tensors.items()}
        return pools(parts, tensors)


def _size_of(constant: object) -> int:
    prints = Prints()
    prints.contents(constant)
    return prints.size


class _Shelf:
    """The latest translations by key, of which the most recently used come last."""

    def __init__(self) -> None:
        self._keys: dict[_Kept, Hashable] = {}
        self._alike: dict[Hashable, list[_Kept]] = {}
        self._size = 0

    def find(self, key: Hashable, roots: Sequence[object]) -> tuple[Translation, Data] | None:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            for kept in self._alike.get(key, [])[::-1]:
                if (data := kept.data(roots)) is not None:
                    self.put(key, kept)
                    return kept.bare, data
        return None

    def put(self, key: Hashable, kept: _Kept) -> None:
        self._remove(kept)
        self._keys[kept] = key
        alike = self._alike.setdefault(key, [])
        alike.append(kept)
        self._size += kept.size
        if len(alike) > _MOST_ALIKE:
            self._remove(alike[0])
        while len(self._keys) > _MOST_KEPT or self._size > MOST_BYTES:
            self._remove(next(iter(self._keys)))

    def _remove(self, kept: _Kept) -> None:
        if kept in self._keys:
            key = self._keys.pop(kept)
            self._size -= kept.size
            self._alike[key].remove(kept)
            if not self._alike[key]:
                del self._alike[key]


_shelf = _Shelf()


def _space_key(space: Space) -> Hashable:
    """The bounds of reals are no part of a translation."""
    prints = Prints()
    return space.is_vector, *(
        (
            *(gene.name, gene.member, type(gene.variable), gene.shape, gene.low, gene.high),
            prints.contents(gene.options) if gene.options else None,
        )
        for gene in space.genes
    )


def _translate(
    key: Hashable, entries: list[Entry], roots: Sequence[object], limits: Limits, on_gpu: bool
) -> tuple[Translation, Data]:
    trail = Trail(*roots)
    made = translate_entries(entries, trail, limits, on_gpu)
    with suppress(Exception):  # Users' objects can raise anything when they are looked at.
        if key is not None and (kept := _Kept(made, trail)).size <= MOST_BYTES:
            _shelf.put(key, kept)
    parts = {name: [buffer.values for buffer in buffers] for name, buffers in made.pools.items()}
    return made.bare, pools(parts, made.tensors)


def translate(
    function: Callable[..., Any],
    operators: Mapping[str, Callable[..., Any]],
    space: Space,
    data: Mapping[str, Any],
    limits: Limits,
    on_gpu: bool,
) -> Translation:
    """Compile for a GPU's work groups, or for a CPU's vector lanes if the function allows."""
    roles = {"objective": function, **operators}
    entries = [Entry(role, each, space, data) for role, each in roles.items()]
    roots = [root for entry in entries for root in entry.roots]
    key: Hashable = None
    with suppress(Exception):
        shapes = (value.shape for value in roots if type(value) is np.ndarray)
        uses = ((entry.role, entry.parameters.key) for entry in entries)
        wanted = _space_key(space), limits, on_gpu, tuple(data), *uses, *shapes
        hash(wanted)
        key = wanted
    with translating:
        bare, pooled = _shelf.find(key, roots) or _translate(key, entries, roots, limits, on_gpu)
    return bind(bare, pooled, entries[0], data)

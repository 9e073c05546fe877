"""A user's space: its C twin, and the way between candidates and C's rows of doubles."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cladist._arguments import numeric, suggestion
from cladist._errors import ArgumentError
from cladist._genes import Gene
from cladist._names import Names
from cladist._native import Floats, Handle, c_string, create, lib
from cladist._variables import Choice, Permutation, Real, Subset, Variable

if TYPE_CHECKING:
    from cladist.array import Tensor

SpaceLike = Mapping[str, Variable] | Sequence[tuple[float, float]] | ArrayLike

_FORMS = "a space is a dict such as {'x': cd.Real(0, 1)}, or a list of (low, high) pairs"
_MAX_LISTED = 1 << 24  # as in the library


def _vector(bounds: object) -> Real:
    try:
        pairs = numeric(bounds, "the bounds")
    except ArgumentError as error:
        raise ArgumentError(f"{_FORMS}: {error}") from None
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ArgumentError(f"{_FORMS}, not {bounds!r:.80}")
    return Real(pairs[:, 0], pairs[:, 1])


def _check_lists(variables: Collection[object]) -> None:
    """The library would refuse them only once they were coded, which takes a gigabyte."""
    count = sum(len(v.values) for v in variables if isinstance(v, Choice))
    count += sum(len(v.items) for v in variables if isinstance(v, Permutation | Subset))
    if count > _MAX_LISTED:
        raise ArgumentError(f"the space lists more than {_MAX_LISTED} values in all")


class Space:
    """With `exact_names`, as for an objective in C, members are named just as the variables are."""

    def __init__(self, space: SpaceLike, exact_names: bool) -> None:
        self.is_vector = not isinstance(space, Mapping)
        variables = space if isinstance(space, Mapping) else {"x": _vector(space)}
        _check_lists(variables.values())
        self.handle = create("space")
        self.genes: list[Gene] = []
        names = Names()
        for name, variable in variables.items():
            if not isinstance(name, str) or not isinstance(variable, Variable):
                raise ArgumentError(f"{_FORMS}, but it has {name!r}: {variable!r:.80}")
            gene = Gene(name, name if exact_names else names.claim(name), variable)
            gene.declare(self.handle)
            self.genes.append(gene)
        self.dimension: int = lib.cld_space_dimension(self.handle)
        if not self.genes:
            raise ArgumentError("the space has no variables")

    def _split(self, rows: Floats) -> Iterator[tuple[Gene, Floats]]:
        offset = 0
        for gene in self.genes:
            yield gene, rows[..., offset : offset + gene.size]
            offset += gene.size

    def _shaped(self, values: dict[str, Any]) -> Any:
        return values["x"] if self.is_vector else values

    def decode(self, row: Floats) -> Any:
        return self._shaped({gene.name: gene.decode(part) for gene, part in self._split(row)})

    def decode_batch(self, rows: Floats) -> Any:
        return self._shaped({g.name: g.decode_batch(part) for g, part in self._split(rows)})

    def fetch_tensors(self, get: Callable[..., int], source: Handle) -> list["Tensor"]:
        """Take each variable as the device holds it, by a call like `cld_search_get_variable`."""
        from cladist.array._tensor import make

        return [make(get, source, c_string(gene.member)) for gene in self.genes]

    def decode_tensors(self, held: Sequence["Tensor"]) -> Any:
        pairs = zip(self.genes, held, strict=True)
        return self._shaped({gene.name: gene.decode_tensor(part) for gene, part in pairs})

    def _by_name(self, given: Any) -> Mapping[str, Any]:
        names = [gene.name for gene in self.genes]
        if not isinstance(given, Mapping):
            if self.is_vector:
                return {"x": given}
            raise ArgumentError(f"candidates are dicts with the keys {names}, not {given!r:.80}")
        for name in given.keys() - set(names):
            raise ArgumentError(f"the space has no variable {name!r}{suggestion(str(name), names)}")
        for name in set(names) - given.keys():
            raise ArgumentError(f"there is no value for the variable {name!r}")
        return given

    def encode_batch(self, batch: Any) -> Floats:
        """Encode a dict of arrays that have one row for each candidate."""
        columns = self._by_name(batch)
        parts = {gene.name: gene.encode_batch(columns[gene.name]) for gene in self.genes}
        counts = {name: len(part) for name, part in parts.items()}
        if len(set(counts.values())) > 1:
            raise ArgumentError(f"the variables have different numbers of candidates: {counts}")
        return np.ascontiguousarray(np.hstack(list(parts.values())))

    def encode(self, candidates: Any) -> Floats:
        """Encode one candidate, a list of them, or a dict of arrays such as a Pareto front."""
        if self.is_vector and not isinstance(candidates, Mapping):
            array = numeric(candidates, "a candidate")
            return self.encode_batch(np.atleast_2d(array) if array.size else array)
        many = candidates if isinstance(candidates, list | tuple) else [candidates]
        named = [self._by_name(candidate) for candidate in many]
        try:
            return self.encode_batch({g.name: [one[g.name] for one in named] for g in self.genes})
        except ArgumentError:
            if isinstance(candidates, Mapping):
                with suppress(ArgumentError):
                    return self.encode_batch(candidates)
            raise

"""What all algorithms' settings share."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, ClassVar

Operator = Callable[..., Any] | str


@dataclass(frozen=True, kw_only=True, repr=False)
class Algorithm:
    """The base of `GA`, `DE` and the other algorithms. A setting that is None keeps its default.

    Attributes
    ----------
    name : str
        The `algorithm` that means the same with all settings at their defaults.

    Examples
    --------
    >>> cd.DE(scale=0.7).name
    'de'
    """

    name: ClassVar[str]

    def _settings(self) -> dict[str, Any]:
        # The library takes a switch as 0 or 1. Elsewhere a bool is a mistake, which it refuses.
        switches = {field.name for field in fields(self) if field.type == bool | None}
        return {
            name: int(value) if name in switches and isinstance(value, bool) else value
            for name, value in self._given().items()
        }

    def _given(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self._given().items())
        return f"{type(self).__name__}({given})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Breeding(Algorithm):
    """An algorithm that makes children by crossover and mutation."""

    crossover_rate: float | None = None
    real_crossover: str | None = None
    sbx_index: float | None = None
    blend_alpha: float | None = None
    discrete_crossover: str | None = None
    mutation_rate: float | None = None
    real_mutation: str | None = None
    polynomial_index: float | None = None
    gaussian_scale: float | None = None
    permutation_mutation: str | None = None
    crossover: Operator | None = None
    mutate: Operator | None = None
    repair: Operator | None = None

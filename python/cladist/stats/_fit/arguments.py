"""Sorts the arguments of `fit` into parameters that are held and starting values."""

from collections.abc import Mapping, Sequence
from typing import Any

from cladist._arguments import numeric, suggestion
from cladist._errors import ArgumentError, OperandError
from cladist.stats._distribution import Distribution
from cladist.stats._fit import families


def _number(value: Any, what: str) -> float:
    array = numeric(float(value) if type(value) is int else value, what)
    if array.ndim:
        raise ArgumentError(f"{what} must be one number, and has the shape {array.shape}")
    return float(array)


def _holders(dist: Distribution) -> dict[str, str]:
    """Return the parameter that each keyword holds."""
    found = {f"f{name}": name for name in dist.parameters}
    found |= {f"fix_{name}": name for name in dist.shapes}
    return found | {f"f{place}": name for place, name in enumerate(dist.shapes)}


def parse(
    dist: Distribution, shapes: Sequence[Any], options: Mapping[str, Any]
) -> tuple[dict[str, float], dict[str, float]]:
    """Return the held parameters and the guesses, by name."""
    if len(shapes) > len(dist.shapes):
        raise OperandError(
            f"{dist.name}.fit takes guesses for the shapes {dist.shapes} by position, and got "
            f"{len(shapes)}: give others by name"
        )
    holders = _holders(dist)
    for key in options:
        if key not in holders and key not in dist.parameters:
            hint = suggestion(key, [*holders, *dist.parameters, "seed", "device"])
            raise OperandError(f"{dist.name}.fit has no option {key!r}{hint}")

    named = dist._by_name(tuple(shapes), {k: v for k, v in options.items() if k not in holders})
    guesses = {name: _number(value, name) for name, value in named.items() if value is not None}
    held: dict[str, float] = {}
    for key, value in options.items():
        if key in holders and value is not None:
            if holders[key] in held:
                raise ArgumentError(f"{holders[key]} is held twice, the second time by {key}")
            held[holders[key]] = _number(value, key)
    if dist.is_discrete and "floc" not in options and "loc" not in guesses:
        held["loc"] = 0.0
    if dist.name in families.PERIODIC:
        held.setdefault("scale", 1.0)

    dist._validate(guesses | held)
    if len(held) == len(dist.parameters):
        raise ArgumentError(f"every parameter of {dist.name} is held, so there is nothing to fit")
    return held, {name: value for name, value in guesses.items() if name not in held}

"""Lays out the docstring of a distribution."""

from collections.abc import Mapping

_PAGE = """\
{summary}

{form}

    {formula}

Parameters
----------
{parameters}

See Also
--------
Distribution : The methods, which take the parameters after their own argument.
Frozen : What a call with the parameters returns.

Examples
--------
>>> frozen = cd.stats.{name}({example})
>>> x = frozen.rvs(size=5, random_state=1)
>>> np.array_equal(frozen.cdf(x), cd.stats.{name}.cdf({arguments}))
True
"""

_DENSITY = "The density at y is f((y - loc) / scale) / scale, where f(x) is::"
_MASS = "The probability of loc + k, for a whole number k, is::"
_LOC = "loc : array_like or Tensor, default 0\n    The shift."
_SCALE = "scale : array_like or Tensor, default 1\n    The stretch, above 0."


def describe(
    name: str,
    is_discrete: bool,
    summary: str,
    formula: str,
    shapes: Mapping[str, tuple[str, float]],
) -> str:
    entries = [f"{shape} : array_like or Tensor\n    {text}" for shape, (text, _) in shapes.items()]
    example = [f"{shape}={value}" for shape, (_, value) in shapes.items()]
    return _PAGE.format(
        name=name,
        summary=summary,
        form=_MASS if is_discrete else _DENSITY,
        formula=formula.replace("\n", "\n    "),
        parameters="\n".join([*entries, _LOC] if is_discrete else [*entries, _LOC, _SCALE]),
        example=", ".join(example),
        arguments=", ".join(["x", *example]),
    )

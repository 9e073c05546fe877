"""The distributions of `cladist.stats`, and those of `scipy.stats` that have the same names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, iteration, scalars, tensors
from cladist._compiler.infer.branches import switch
from cladist._compiler.infer.calls import MOST_ALTERNATIVES
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.registry import claimant, primitive
from cladist._compiler.infer.values import NONE, Host, Items, Method, Pick, Random, Value
from cladist._compiler.library import families
from cladist._compiler.library.elementary import each_element
from cladist._compiler.library.families import Callee
from cladist._compiler.library.primitives import draws, forbid
from cladist._compiler.library.variates import real_variate, whole_variate
from cladist._compiler.where import ON_THE_HOST
from cladist._native import lib

if TYPE_CHECKING:
    from cladist.stats import Distribution

Keywords = Mapping[str, Value]

_MOMENTS = {"m": "mean", "v": "var", "s": "skewness", "k": "kurtosis"}
# Each method's argument before the parameters, and its options after them.
_POINTS = dict.fromkeys(ir.AT_A_POINT, "x") | {"ppf": "q", "isf": "q", "interval": "confidence"}
_OPTIONS: dict[str, dict[str, Any]] = {
    "stats": {"moments": "mv"},
    "rvs": {"size": None, "random_state": None, "dtype": None},
}
_METHODS = {*_POINTS, *_OPTIONS, *_MOMENTS.values(), "std", "median", "support", "__call__"}

# A distribution that the function froze is a record of its family and parameters. All have as many
# fields, so that one variable can hold any of them.
_Frozen = type("frozen distribution", (), dict.fromkeys(_METHODS - {"__call__"}))
_FIELDS = ("dist", *(f"_{at}" for at in range(lib.CLD_MAX_PARAMETERS)))


def _freeze(family: "Distribution", parameters: Sequence[Value]) -> Value:
    padding = [Host(0.0)] * (lib.CLD_MAX_PARAMETERS - len(parameters))
    return Items((Host(family), *parameters, *padding), _Frozen, None, _FIELDS)


def _on_host(family: "Distribution", method: str, *args: Any) -> Any:
    if method.startswith("support"):
        return family.support(*args)[method == "support_high"]
    return getattr(family, method)(*args)


def _quantity(cx: Context, family: "Distribution", method: str, *args: Value) -> Value:
    """Compute one of the headers' functions, of a point if it takes one and the parameters."""
    given = [Host(family), Host(method), *args]
    if found := host.apply(cx, _on_host, given, can_compute=True):
        return found

    def one(*each: Value) -> Value:
        reals = (scalars.real(cx, value) for value in each)
        return cx.wrap(ir.distribution(family.name, method, *reals))

    return arrays.elementwise(cx, one, *args)


def _tail(confidence: Any) -> Any:
    def one(inside: Any) -> Any:
        forbid((inside < 0) | (inside > 1), "confidence must be from 0 to 1")
        return (1 - inside) / 2

    return each_element(one, confidence)


def _stats(cx: Context, family: "Distribution", moments: Value, *parameters: Value) -> Value:
    letters = host.constant(cx, moments, "moments")
    if not (isinstance(letters, str) and letters and set(letters) <= set(_MOMENTS)):
        cx.refuse(f"moments is made of the letters of 'mvsk', not {letters!r:.80}")
    found = [_quantity(cx, family, m, *parameters) for key, m in _MOMENTS.items() if key in letters]
    return Items(tuple(found)) if len(found) > 1 else found[0]


def _variates(draw: Any, name: Any, size: Any, *parameters: Any) -> Any:
    return draws(size, lambda *each: draw(name, *each), *parameters)


@primitive
def require_stream(cx: Context, random_state: Value) -> None:
    if not isinstance(scalars.solid(cx, random_state), Random):
        cx.refuse(
            "rvs() needs random_state=rng on a device, where rng is a parameter of the objective"
        )


def _rvs(cx: Context, family: "Distribution", options: Keywords, *parameters: Value) -> Value:
    require_stream(cx, options["random_state"])
    dtype = host.constant(cx, options["dtype"], "dtype")
    is_whole = family.is_discrete if dtype is None else np.dtype(dtype).kind in "iu"
    if is_whole and not family.is_discrete:
        cx.refuse(f"draws from {family.name} are floats, not {np.dtype(dtype)}")
    draw = whole_variate if is_whole else real_variate
    return cx.call(_variates, draw, family.name, options["size"], *parameters)


def _apply(
    cx: Context, family: "Distribution", method: str, given: Keywords, parameters: Sequence[Value]
) -> Value:
    def quantity(name: str, *point: Value) -> Value:
        return _quantity(cx, family, name, *point, *parameters)

    match method:
        case "__call__":
            return _freeze(family, parameters)
        case "rvs":
            return _rvs(cx, family, given, *parameters)
        case "stats":
            return _stats(cx, family, given["moments"], *parameters)
        case "support":
            return Items((quantity("support_low"), quantity("support_high")))
        case "median":
            return quantity("ppf", Host(0.5))
        case "interval":
            tail = cx.call(_tail, given["confidence"])
            return Items((quantity("ppf", tail), quantity("isf", tail)))
    return quantity(method, given[_POINTS[method]]) if method in _POINTS else quantity(method)


def _bind(
    cx: Context, callee: Callee, names: Sequence[str], args: Sequence[Value], keywords: Keywords
) -> dict[str, Value]:
    """Return the method's arguments by name, with the parameters in `names`."""
    method = callee.method
    required = [_POINTS[method]] if method in _POINTS else []
    defaults = {name: families.default_of(name) for name in names}
    required += [name for name, default in defaults.items() if default is None]
    optional = {n: d for n, d in defaults.items() if n not in required} | _OPTIONS.get(method, {})
    kind = Parameter.POSITIONAL_OR_KEYWORD
    signature = Signature(
        [Parameter(name, kind) for name in required]
        + [Parameter(name, kind, default=Host(default)) for name, default in optional.items()]
    )
    if "k" in keywords and "x" not in keywords and callee.family and callee.family.is_discrete:
        keywords = {"x" if name == "k" else name: value for name, value in keywords.items()}
    try:
        bound = signature.bind(*args, **keywords)
    except TypeError as error:
        cx.refuse(f"{callee.label}{'' if method == '__call__' else '.' + method}(): {error}")
    bound.apply_defaults()
    return bound.arguments


def _unsupported(callee: Callee) -> str | None:
    family, method = callee.family, callee.method
    if family is None:
        return (
            f"SciPy's distribution {callee.label} cannot run on a device: use one that "
            f"cladist.stats has, write its formula, {ON_THE_HOST}"
        )
    if method == "__call__" and callee.is_frozen:
        return "a frozen distribution cannot be called: call one of its methods"
    if method not in _METHODS:
        return families.no_method(callee)
    own, other = ("pmf", "pdf") if family.is_discrete else ("pdf", "pmf")
    if method.endswith(other):
        return f"{callee.label} has no {method}(): use {method.replace(other, own)}()"
    return None


def _call_function(function: Any, /, *args: Any, **keywords: Any) -> Any:
    return function(*args, **keywords)


def only_on_host(
    cx: Context, function: Value, method: str, args: Sequence[Value], keywords: Keywords
) -> Value | None:
    """Make a call as it is, if it draws nothing and depends on no candidate."""
    return None if method == "rvs" else host.apply(cx, _call_function, [function, *args], keywords)


def each_choice(cx: Context, function: Pick, args: Sequence[Value], keywords: Keywords) -> Value:
    """Make a branch for each of the functions that may be meant."""
    choices = [Host(choice, function.name, is_fixed=False) for choice in function.objects]
    if len(choices) > MOST_ALTERNATIVES:
        cx.refuse(f"a call can choose among at most {MOST_ALTERNATIVES} such distributions")
    return switch(
        cx, function.index, len(choices), lambda at: cx.call(choices[at], *args, **keywords)
    )


def _call_known(
    cx: Context, callee: Callee, function: Host | Pick, args: Sequence[Value], keywords: Keywords
) -> Value:
    if (reason := _unsupported(callee)) is not None:
        return only_on_host(cx, function, callee.method, args, keywords) or cx.refuse(reason)
    family = callee.family
    assert family is not None
    given = _bind(cx, callee, () if callee.is_frozen else family.parameters, args, keywords)
    if callee.is_frozen:
        held = host.apply(cx, families.frozen_parameters, [function, Host(family.parameters)])
        parameters = [
            tensors.opened(cx, replace(each, name=name) if isinstance(each, Host) else each)
            for name, each in zip(
                family.parameters, iteration.unpack(cx, held or NONE), strict=True
            )
        ]
    else:
        parameters = [given[name] for name in family.parameters]
    if callee.method == "__call__" and not callee.is_scipys:
        # Unlike SciPy's, it rejects invalid parameters, and keeps copies of arrays.
        host.apply(cx, family, parameters, can_compute=True)
        parameters = [p if arrays.is_scalar(p) else cx.call(np.array, p) for p in parameters]
    return _apply(cx, family, callee.method, given, parameters)


def _call_record(
    cx: Context, frozen: Items, method: str, args: Sequence[Value], keywords: Keywords
) -> Value:
    dist, *parameters = frozen.items

    def call(family: "Distribution") -> Value:
        callee = Callee(family.name, family, method, is_frozen=True, is_scipys=False)
        if (reason := _unsupported(callee)) is not None:
            cx.refuse(reason)
        given = _bind(cx, callee, (), args, keywords)
        return _apply(cx, family, method, given, parameters[: len(family.parameters)])

    if isinstance(dist, Pick):
        return switch(cx, dist.index, len(dist.objects), lambda at: call(dist.objects[at]))
    return call(host.constant(cx, dist, "a distribution"))


@claimant
def _call(cx: Context, function: Value, args: Sequence[Value], keywords: Keywords) -> Value | None:
    if isinstance(function, Method) and isinstance(function.receiver, Items):
        if function.receiver.flavor is _Frozen:
            return _call_record(cx, function.receiver, function.name, args, keywords)
    if not isinstance(function, Host | Pick):
        return None
    if (callee := families.recognise(function.example)) is None:
        return None
    # Among frozen distributions of one family, the parameters come from tables.
    if isinstance(function, Host) or all(families.recognise(f) == callee for f in function.objects):
        return _call_known(cx, callee, function, args, keywords)
    return each_choice(cx, function, args, keywords)

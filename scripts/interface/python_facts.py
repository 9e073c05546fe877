"""The facts of a Python module."""

import inspect
from collections.abc import Iterator
from inspect import Parameter, Signature
from types import ModuleType

from reference import objects
from reference.objects import Entry

_KINDS = {
    Parameter.POSITIONAL_ONLY: "only at position {}",
    Parameter.POSITIONAL_OR_KEYWORD: "by name or at position {}",
    Parameter.VAR_POSITIONAL: "any more from position {}",
    Parameter.KEYWORD_ONLY: "only by name",
    Parameter.VAR_KEYWORD: "any more by name",
}
_VARIADIC = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD

# These have facts of their own, or are a matter of how the class is written.
_UNRECORDED = {
    "__init__",
    "__new__",
    "__call__",
    "__repr__",
    "__reduce__",
    "__getattr__",
    "__setattr__",
}


def _call(name: str, signature: Signature) -> Iterator[str]:
    parameters = signature.parameters.values()
    # A new parameter without a default changes this line.
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in _VARIADIC]
    yield f"{name}(): needs {', '.join(sorted(needed)) or 'nothing'}"
    for place, p in enumerate(parameters):
        default = "" if p.default is p.empty else f", default {p.default!r}"
        yield f"{name}({p.name}): {_KINDS[p.kind].format(place)}{default}"


def _classes(name: str, relation: str, classes: tuple[type, ...]) -> Iterator[str]:
    """Of the package's own classes, users can name only those that it exports."""
    for cls in classes:
        if cls is not object and (cls.__module__ == "builtins" or objects.is_exported(cls)):
            yield f"{name}: {relation} {cls.__name__}"


def _class(name: str, cls: type) -> Iterator[str]:
    yield from _classes(name, "derives from", cls.__mro__[1:])
    if issubclass(cls, tuple):  # Users unpack it, so it cannot grow.
        yield f"{name}: unpacks as {', '.join(objects.fields(cls))}"
    yield from (f"{name}.{field}: attribute" for field in objects.fields(cls))
    for special, thing in objects.namespace(cls).items():
        if special.endswith("__") and special not in _UNRECORDED and inspect.isfunction(thing):
            # Which methods a dataclass or a named tuple is given depends on Python's version.
            if thing.__module__ != "collections" and thing.__code__.co_filename != "<string>":
                yield f"{name}.{special}: method"


def _entry(entry: Entry) -> Iterator[str]:
    # To its users, a field and a property are alike.
    yield f"{entry.name}: {'attribute' if entry.kind == 'property' else entry.kind}"
    if entry.signature is not None:
        yield from _call(entry.name, entry.signature)
    if entry.kind == "class":
        yield from _class(entry.name, entry.thing)
    elif entry.kind == "object":
        yield from _classes(entry.name, "is a", type(entry.thing).__mro__)
    for part in filter(None, [*objects.members(entry), objects.returned(entry)]):
        yield from _entry(part)


def facts(module: ModuleType) -> Iterator[str]:
    yield f"{module.__name__}: module"
    if hasattr(module, "__version__"):
        yield f"{module.__name__}.__version__: constant"
    for entry in objects.exports(module, f"{module.__name__}."):
        yield from _entry(entry)

"""Calls: inlines users' functions, and finds what stands for all others."""

import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from types import FunctionType, MethodType
from typing import Any, NoReturn

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, purity, records, registry, scalars
from cladist._compiler.infer.branches import Junction, switch
from cladist._compiler.infer.context import Context, Diverted
from cladist._compiler.infer.frames import Closure, Frame, is_library
from cladist._compiler.infer.statements import Statements
from cladist._compiler.infer.values import (
    NONE,
    Host,
    Items,
    Method,
    Pick,
    Stream,
    Table,
    Value,
    describe,
    is_number,
    python_type,
)
from cladist._compiler.parse import parse
from cladist._compiler.trail import Origin
from cladist._compiler.where import ON_THE_HOST
from cladist._errors import CompileError

_DEEPEST_REENTRY = 6  # of one call within itself, as through a helper that takes a function
MOST_ALTERNATIVES = 256

Keywords = Mapping[str, Value]


class Recursion(Exception):
    """Carries an error past the branches, which would otherwise each go on to meet it again."""

    def __init__(self, error: CompileError) -> None:
        self.error = error


def _defaults(function: FunctionType) -> dict[str, Any]:
    code = function.__code__
    names = code.co_varnames[: code.co_argcount][::-1]
    defaults = dict(zip(names, (function.__defaults__ or ())[::-1], strict=False))
    return defaults | (function.__kwdefaults__ or {})


def _default(function: FunctionType, name: str) -> Any:
    return _defaults(function)[name]


def _closure(cx: Context, function: FunctionType, origin: Origin | None = None) -> Closure:
    is_fixed, trail = is_library(function), cx.unit.trail
    if not is_fixed:
        cx.unit.reads.objects[id(function)] = function
    origin = None if is_fixed else trail.of_function(function, origin)
    defaults = {
        name: Host(value, name, is_fixed, origin=trail.derive(origin, _default, name))
        for name, value in _defaults(function).items()
    }
    return Closure(parse(function), function, defaults)


def _bind(
    cx: Context, closure: Closure, args: Sequence[Value], keywords: Keywords, label: str
) -> dict[str, Value]:
    spec = closure.flow.node.args
    positional = [arg.arg for arg in spec.posonlyargs + spec.args]
    by_keyword = [arg.arg for arg in spec.args + spec.kwonlyargs]
    names = dict(zip(positional, args, strict=False))
    if len(args) > len(positional) and spec.vararg is None:
        cx.refuse(f"{label}() takes {len(positional)} positional arguments here, not {len(args)}")
    others = {name: value for name, value in keywords.items() if name not in by_keyword}
    for name in (keywords.keys() - others.keys()) & names.keys():
        cx.refuse(f"{label}() gets {name!r} twice")
    for name in others if spec.kwarg is None else ():
        cx.refuse(
            f"{label}() does not take {name!r} here, only {', '.join(by_keyword)}"
            if by_keyword
            else f"{label}() takes no keywords here"
        )
    names = {**closure.defaults, **names, **{k: v for k, v in keywords.items() if k not in others}}
    for name in positional + by_keyword:
        if name not in names:
            cx.refuse(f"{label}() needs an argument for {name!r}")
    if spec.vararg is not None:
        names[spec.vararg.arg] = Items(tuple(args[len(positional) :]))
    if spec.kwarg is not None:
        names[spec.kwarg.arg] = Table(tuple(others), Items(tuple(others.values())))
    return names


def _run(cx: Context, frame: Frame, finish: Callable[[Value], NoReturn] | None) -> Value:
    if not is_library(frame.function) and cx.calls.count(cx.node) > _DEEPEST_REENTRY:
        raise Recursion(
            cx.where._replace(caller=None).error(
                f"recursion is not supported: write a loop, {ON_THE_HOST}"
            )
        )
    returned = Junction(cx)
    with cx.code.block() as block, cx.arm(block.body), cx.within(cx.site(frame.flow.node)):

        def leave(value: Value) -> NoReturn:
            returned.arrive(value)
            cx.code.add(ir.Leave(block))
            raise Diverted

        cx.calls += (cx.node,)
        frame.leave = finish or leave
        frame.leave(Statements(cx, frame).run(frame.flow.body))
    return returned.merge()


def _inline(
    cx: Context, closure: Closure, args: Sequence[Value], keywords: Keywords, label: str = ""
) -> Value:
    flow = closure.flow
    names = _bind(cx, closure, args, keywords, label or flow.name)
    finish, cx.finish = cx.finish, None
    is_outermost = finish is not None and not is_library(closure.function)
    frame = Frame(
        flow,
        closure.function,
        flow.locals,
        None if is_outermost else cx.where,
        closure.scope,
        names,
    )
    if not flow.is_generator:
        return _run(cx, frame, finish)

    def produce(body: Callable[[Value], None], sharing: ir.Sharing) -> None:
        _run(cx, dataclasses.replace(frame, names=dict(names), give=body), None)

    return Stream(produce, made_in=cx.loops)


def _call_entry(
    cx: Context, entry: registry.Entry, args: Sequence[Value], keywords: Keywords, label: str
) -> Value:
    if entry.is_recipe:
        assert isinstance(entry.function, FunctionType)
        return _inline(cx, _closure(cx, entry.function), args, keywords, label)
    try:
        _signature(entry.function).bind(cx, *args, **keywords)
    except TypeError as error:
        cx.refuse(f"{label}() is not supported with these arguments: {error}")
    cx.finish = None
    return entry.function(cx, *args, **keywords) or NONE


@functools.cache
def _signature(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function)


def _method(receiver: Any, name: str, /, *args: Any, **keywords: Any) -> Any:
    return getattr(receiver, name)(*args, **keywords)


def _call_method(cx: Context, method: Method, args: list[Value], keywords: Keywords) -> Value:
    receiver, name = method.receiver, method.name
    cls, args = python_type(receiver), [receiver, *args]
    if purity.is_pure_method(cls, name) and "out" not in keywords:
        is_part = issubclass(cls, dict) and name != "copy"
        if found := host.apply(
            cx, _method, [receiver, Host(name), *args[1:]], keywords, is_part=is_part
        ):
            return found
    if isinstance(receiver, Host) and cls is np.random.Generator:
        cx.refuse(purity.advice(receiver.value))
    for owner in (cls, np.ndarray) if is_number(receiver) else (cls,):
        if entry := registry.find(getattr(owner, name, None)):
            return _call_entry(cx, entry, args, keywords, name)
    if isinstance(function := getattr(cls, name, None), FunctionType):
        return cx.call(function, *args, **keywords)
    advice = purity.advice(receiver.value if isinstance(receiver, Host) else None)
    cx.refuse(f"the method {name}() of {describe(receiver)} is not supported on a device: {advice}")


def _shared_method(callees: Sequence[Any]) -> Any:
    functions = {getattr(callee, "__func__", None) for callee in callees}
    return functions.pop() if len(functions) == 1 and isinstance(callees[0], MethodType) else None


def _call_pick(cx: Context, chosen: Pick, args: list[Value], keywords: Keywords) -> Value:
    cx.unit.trail.rely_on(chosen.origin, _shared_method)
    if (method := _shared_method(chosen.held)) is not None:
        receiver = host.apply(cx, getattr, [chosen, Host("__self__")], is_part=True)
        return cx.call(method, receiver, *args, **keywords)
    objects = chosen.objects
    if len(objects) > MOST_ALTERNATIVES:
        cx.refuse(f"a call can choose among at most {MOST_ALTERNATIVES} functions")
    return switch(
        cx,
        chosen.index,
        len(objects),
        lambda at: invoke(cx, Host(objects[at], "", False), args, keywords),
    )


def _is_taken_apart(function: Any) -> bool:
    """Whether all that a call takes from it has an origin, so that it may be a new object."""
    if type(function) is functools.partial:
        return True
    if purity.is_foreign(function) or purity.is_pure(function) or registry.find(function):
        return False
    if isinstance(function, FunctionType | MethodType):
        return True
    is_wrapper = hasattr(function, "cache_info") or hasattr(function, "py_func")
    return not isinstance(function, type | np.vectorize | functools.partial) and not is_wrapper


def _call_host(cx: Context, callee: Host, args: list[Value], keywords: Keywords) -> Value:
    function = purity.numpy_twin(
        callee.example if _is_taken_apart(callee.example) else callee.value
    )
    label = getattr(function, "__name__", callee.name)

    def part(name: str, *keys: Hashable, label: str = "") -> Host:
        thing = functools.reduce(operator.getitem, keys, getattr(function, name))
        origin = cx.unit.trail.attribute(callee.origin, name, *keys)
        return Host(thing, label, is_fixed=False, origin=origin)

    entry = registry.find(function)
    # An empty set is made to be added to.
    is_eager = (entry is not None and entry.is_eager) or (function is set and not args)
    if purity.is_pure(function) and not is_eager and "out" not in keywords:
        is_shape = purity.gives_shape(function)
        can_compute = entry is not None and len(args) > 1
        has_fallback = entry is not None and all(map(is_number, args))
        if found := host.apply(
            cx,
            function,
            args,
            keywords,
            is_shape=is_shape,
            has_fallback=has_fallback,
            can_compute=can_compute,
        ):
            return found
    if entry is not None:
        return _call_entry(cx, entry, args, keywords, label)
    if isinstance(function, functools.partial):
        fixed = {name: part("keywords", name, label=name) for name in function.keywords}
        first = [part("args", at) for at in range(len(function.args))]
        return invoke(cx, part("func"), [*first, *args], {**fixed, **keywords})
    if isinstance(function, np.vectorize):
        if keywords or function.otypes or function.signature or function.excluded:
            cx.refuse("np.vectorize is supported without options and keywords: write a loop")
        return arrays.elementwise(cx, lambda *each: cx.call(function.pyfunc, *each), *args)
    if isinstance(function, type):
        if records.is_record(function):
            return records.construct(cx, function, args, keywords)
    elif not purity.is_foreign(function):
        if isinstance(function, FunctionType):
            return _inline(cx, _closure(cx, function, callee.origin), args, keywords)
        if isinstance(function, MethodType):
            return invoke(cx, part("__func__"), [part("__self__"), *args], keywords)
        # Caches and just-in-time compilers keep the plain function.
        is_wrapper = hasattr(function, "cache_info") or hasattr(function, "py_func")
        if plain := is_wrapper and getattr(function, "__wrapped__", None):
            return invoke(cx, Host(plain, is_fixed=False), args, keywords)
        if method := purity.written_method(type(function), "__call__"):
            return invoke(cx, Host(method, is_fixed=False), [callee, *args], keywords)
    if not callable(function):
        cx.refuse(f"{describe(callee)} cannot be called")
    cx.refuse(f"{purity.full_name(function)}() cannot run on a device: {purity.advice(function)}")


def invoke(cx: Context, callee: Value, args: list[Value], keywords: Keywords) -> Value:
    callee = scalars.solid(cx, callee)
    for claim in registry.claimants:
        if isinstance(found := claim(cx, callee, args, keywords), Value):
            return found
    match callee:
        case Closure():
            return _inline(cx, callee, args, keywords)
        case Method():
            return _call_method(cx, callee, args, keywords)
        case Pick():
            return _call_pick(cx, callee, args, keywords)
        case Host():
            return _call_host(cx, callee, args, keywords)
    cx.refuse(f"{describe(callee)} cannot be called")

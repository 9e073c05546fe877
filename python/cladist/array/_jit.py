"""Functions that are traced once and then replayed, over `cld_capture`."""

import contextlib
import functools
import inspect
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ParamSpec, TypeVar, overload

import numpy as np

from cladist._arguments import suggestion
from cladist._devices import DeviceChoice
from cladist._errors import ArgumentError, Error, OperandError, StateError
from cladist._native import Handle, create, failure, ffi, lib
from cladist.array._operands import operands
from cladist.array._place import INT64_MAX, INT64_MIN, Place, is_tracing, place_of, tracers
from cladist.array._tensor import Tensor, blank, new, own, release, wrap
from cladist.array._trees import FIXED, LIVE, Structure, flatten, rebuild
from cladist.array.random import Generator

P = ParamSpec("P")
R = TypeVar("R")
Static = str | int | Iterable[str | int]

TRACES_KEPT = 32
MAX_OUTPUTS = 1024
MISMATCH = lib.CLD_ERROR_MISMATCH
NO_RESULT = object()

_replay = lib.cld_capture_replay


class Identity:
    """Stands for `self`, which need not be hashable, and which its traces must not keep alive."""

    def __init__(self, value: object, forget: Callable[[Any], None]) -> None:
        self.get: Callable[[], object]
        try:
            self.get = weakref.ref(value, forget)
        except TypeError:
            self.get = lambda: value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other.get() is self.get()

    def __hash__(self) -> int:
        return id(self.get())


def _is_live(value: Any) -> bool:
    kind = type(value)
    if kind is Tensor or kind is float or isinstance(value, np.ndarray | np.number | np.bool_):
        return True
    return (kind is int and INT64_MIN <= value <= INT64_MAX) or _fixed(value)


def _fixed(value: Any) -> bool:
    """Refuse what could change unnoticed between calls. Nothing else is live."""
    try:
        hash(value)
    except TypeError:
        raise OperandError(
            f"an argument of type {type(value).__name__} is not hashable, so it cannot be static. "
            "Pass tensors, arrays and numbers as they are, or in tuples, lists and dicts"
        ) from None
    return False


def _is_output(given: list[Any], value: Any) -> bool:
    """Refuse a new object with tensors: each call would return the trace's, with no values."""
    for name, held in _attributes(value).items():
        if type(held) is Tensor and all(value is not argument for argument in given):
            raise OperandError(
                f"a jit function cannot return a tensor as {type(value).__name__}.{name}: return "
                "it as it is, or in a tuple, a named tuple, a list or a dict"
            )
    return type(value) is Tensor


def _attributes(value: object) -> dict[str, Any]:
    found = getattr(value, "__dict__", None)
    return found if type(found) is dict else {}


@contextlib.contextmanager
def _attributes_kept(objects: list[Any]) -> Iterator[None]:
    """Undo and refuse `self.u = new`, which would lose the state and which no replay repeats."""
    before = [(owner, dict(_attributes(owner))) for owner in objects]
    replaced = []
    try:
        yield
    finally:
        for owner, attributes in before:
            now = _attributes(owner)
            for name, old in attributes.items():
                if type(now.get(name)) is Tensor and now[name] is not old:
                    now[name] = old
                    replaced.append((type(owner).__name__, name))
    if replaced:
        kind, name = replaced[0]
        raise StateError(
            f"a jit function cannot replace {kind}.{name}, since its Python runs only once: keep "
            f"a tensor there and write to it, as in `.{name}[...] = new`, or return the new value"
        )


class Trace:
    """One capture, and how its inputs and outputs lie among the arguments and in the result."""

    __slots__ = (
        "arguments",
        "handle",
        "keywords",
        "outputs",
        "pattern",
        "place",
        "result",
        "spare",
    )

    def __init__(
        self, function: Callable[..., Any], arguments: Structure, inputs: list[Handle], place: Place
    ) -> None:
        self.arguments, self.place = arguments, place
        self.spare: list[Handle] = []
        raised: list[BaseException] = []

        def step(outputs: Any, stand_ins: Any, _: Any) -> int:
            tracers.add(threading.get_ident())
            try:
                self._record(function, stand_ins[0 : len(inputs)], outputs)
            except BaseException as error:
                raised.append(error)
                return int(lib.CLD_ERROR_FAULT)
            finally:
                tracers.discard(threading.get_ident())
            return int(lib.CLD_OK)

        callback = ffi.callback("cld_step_function", step)
        try:
            counts = len(inputs), inputs, MAX_OUTPUTS
            self.handle = create("capture", place.context, callback, ffi.NULL, *counts)
        except Error:
            if not raised:
                raise
        if raised:
            raise raised.pop()

        # If no argument is nested: the keywords, and LIVE or the fixed value for each argument.
        (_, _, positional), (_, names, named) = arguments[2]
        parts = positional + named
        self.keywords = names if all(part is LIVE or part[0] is FIXED for part in parts) else None
        self.pattern = [part if part is LIVE else part[-1] for part in parts]

    def _record(self, function: Callable[..., Any], stand_ins: Any, outputs: Any) -> None:
        leaves = (wrap(lib.cld_tensor_retain(pointer)) for pointer in stand_ins)
        args, kwargs = rebuild(self.arguments, leaves)
        args = [_bare(argument) for argument in args]
        results: list[Tensor] = []
        given = [getattr(function, "__self__", None), *args, *kwargs.values()]
        with _attributes_kept(given):
            returned = function(*args, **kwargs)
        self.result = flatten(returned, functools.partial(_is_output, given), results)
        if len(results) > MAX_OUTPUTS:
            raise ArgumentError(
                f"a jit function may return {MAX_OUTPUTS} tensors, not {len(results)}"
            )
        self.outputs = len(results)
        for index, result in enumerate(results):
            outputs[index] = lib.cld_tensor_retain(result._handle)
        if self.result == (tuple, (), (LIVE,) * len(results)):
            self.result = ()  # The usual case needs no rebuilding.

    def is_orphan(self) -> bool:
        positional = self.arguments[2][0][2]
        first = positional[0][-1] if positional else None
        return type(first) is Identity and first.get() is None

    def replay(self, inputs: list[Handle]) -> Any:
        """Return the function's result, or NO_RESULT for inputs of other shapes or types."""
        try:
            out = self.spare.pop()
        except IndexError:
            out = new("cld_tensor *[]", self.outputs)
        if status := _replay(out, self.handle, inputs):
            if status == MISMATCH:
                return NO_RESULT
            raise failure(status)
        results = []
        for pointer in out:
            result = blank(Tensor)
            result._handle, result._place = own(pointer, release), self.place
            results.append(result)
        self.spare.append(out)
        if self.result is LIVE:
            return results[0]
        return rebuild(self.result, iter(results)) if self.result else tuple(results)


def _bare(value: Any) -> Any:
    return value.get() if type(value) is Identity else value


class Traces:
    """The traces of one function, the latest first."""

    def __init__(self, function: Callable[..., Any], static: Static, device: DeviceChoice) -> None:
        self.function, self.device = function, device
        self.kept: tuple[Trace, ...] = ()
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except ValueError:  # A function written in C may have no signature.
            parameters = []
        positional = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        self.is_method = positional[:1] == ["self"]

        # An argument can come by position or by name.
        self.static = {static} if isinstance(static, str | int) else set(static)
        named = [p.name for p in parameters]
        kinds = {p.kind for p in parameters}
        for which in self.static:
            if isinstance(which, str):
                known = which in named or inspect.Parameter.VAR_KEYWORD in kinds
            else:
                known = which >= 0 and (
                    which < len(positional) or inspect.Parameter.VAR_POSITIONAL in kinds
                )
            if not known:
                hint = suggestion(str(which), named)
                raise ArgumentError(f"static names {which!r}, which is not a parameter{hint}")
        for position, name in enumerate(positional):
            if position in self.static or name in self.static:
                self.static |= {position, name}

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if is_tracing():
            return self.function(*args, **kwargs)
        leaves: list[Any] = []
        arguments = self._flatten(args, kwargs, leaves)
        place = self._place(leaves, [*args, *kwargs.values()])
        inputs = [x._handle for x in operands(*leaves, place=place)]
        for trace in self.kept:
            if trace.place is place and trace.arguments == arguments:
                if (result := trace.replay(inputs)) is not NO_RESULT:
                    break
        else:
            trace = Trace(self.function, arguments, inputs, place)
            result = trace.replay(inputs)
        self.kept = (trace, *(old for old in self.kept if old is not trace))[:TRACES_KEPT]
        return result

    def _flatten(
        self, args: tuple[Any, ...], kwargs: dict[str, Any], leaves: list[Any]
    ) -> Structure:
        def part(which: str | int, value: Any) -> Structure:
            return flatten(value, _fixed if which in self.static else _is_live, leaves)

        if self.is_method and args:
            args = Identity(args[0], self._forget), *args[1:]
        positional = tuple, (), tuple([part(*item) for item in enumerate(args)])
        keywords = dict, tuple(kwargs), tuple([part(*item) for item in kwargs.items()])
        return tuple, (), (positional, keywords)

    def _forget(self, _: object) -> None:
        """Drop the traces of an object that has died, and so the tensors that they hold."""
        self.kept = tuple(trace for trace in self.kept if not trace.is_orphan())

    def _place(self, leaves: list[Any], arguments: list[Any]) -> Place:
        if self.device is None:
            for value in leaves + arguments:
                if isinstance(value, Tensor | Generator):
                    return value._place
        return place_of(self.device)


@overload
def jit(
    function: Callable[P, R], /, *, static: Static = (), device: DeviceChoice = None
) -> Callable[P, R]: ...
@overload
def jit(
    *, static: Static = (), device: DeviceChoice = None
) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def jit(
    function: Callable[..., Any] | None = None,
    /,
    *,
    static: Static = (),
    device: DeviceChoice = None,
) -> Any:
    """Trace a function once, and then replay its kernels without running its Python.

    Arguments and results may be nested in tuples, lists and dicts. Tensors, NumPy's arrays and
    scalars, and Python's ints and floats are live: a new value is used without a new trace. Other
    arguments must be hashable, and are static. New shapes, types or static values trace the
    function again, and the latest 32 traces are kept.

    Parameters
    ----------
    function : callable
        It may write to tensors and draw from generators, and each call does so again. It cannot
        read a value, or use an operation whose result's shape depends on values.
    static : str, int, or a sequence of them
        The names or positions of arguments whose numbers the function needs as Python's own: for a
        shape, a shift, an axis, an `if` or a `range`.
    device : Device, str or int, optional
        By default that of the first tensor or generator among the arguments.

    Returns
    -------
    callable
        Its results share storage with nothing. Within another's trace it is simply called.

    Notes
    -----
    Whatever else the function uses, such as a global or an attribute of `self`, is looked up
    only in the trace. A number found so is fixed. A tensor found so stays that tensor, and each
    call sees what has been written to it: update it with `self.u[...] = new`, not `self.u = new`.
    The function gets copies of the lists, dicts and NumPy arrays among its arguments, so return
    what changes. A tensor that it writes cannot share storage with another argument.
    A live int is an int64: it wraps, and its negative powers are truncated.

    Examples
    --------
    >>> @xp.jit(static="steps")
    ... def diffuse(u, rate, steps):
    ...     for _ in range(steps):
    ...         u = u + rate * (xp.roll(u, 1) + xp.roll(u, -1) - 2 * u)
    ...     return u
    >>> u = xp.asarray([0.0, 8.0, 0.0, 0.0])
    >>> diffuse(u, 0.25, 1), diffuse(u, 0.125, 1)
    (Tensor([2., 4., 2., 0.]), Tensor([1., 6., 1., 0.]))
    """
    if function is None:
        return functools.partial(jit, static=static, device=device)
    if not callable(function):
        raise OperandError(f"jit takes a function, not {function!r:.80}; options need their names")
    traces = Traces(function, static, device)

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        # Most calls are like the last. The library checks the shapes and types.
        if (kept := traces.kept) and not tracers:
            trace = kept[0]
            pattern, place = trace.pattern, trace.place
            values, keywords = ((*args, *kwargs.values()), (*kwargs,)) if kwargs else (args, ())
            if keywords == trace.keywords and len(values) == len(pattern):
                inputs = []
                for argument, expected in zip(values, pattern):  # noqa: B905 (strict is slow)
                    if expected is not LIVE:
                        if argument is not expected and argument is not _bare(expected):
                            break
                    elif type(argument) is Tensor and argument._place is place:
                        inputs.append(argument._handle)
                    elif type(argument) is float:
                        inputs.append(place.real(argument))
                    elif type(argument) is int and INT64_MIN <= argument <= INT64_MAX:
                        inputs.append(place.integer(argument))
                    else:
                        break
                else:
                    if (result := trace.replay(inputs)) is not NO_RESULT:
                        return result
        return traces.call(args, kwargs)

    return call

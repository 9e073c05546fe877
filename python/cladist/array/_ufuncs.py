"""NumPy's ufuncs on tensors: on the device if it has the operation, and else on the host."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cladist.array import _elementwise
from cladist.array._indexing import scatter_add
from cladist.array._linalg import matmul, vecdot
from cladist.array._names import RENAMED
from cladist.array._operands import is_foreign, store
from cladist.array._selection import conj
from cladist.array._tensor import Tensor

_OTHERS: dict[str, Callable[..., Tensor]] = {"conjugate": conj, "matmul": matmul, "vecdot": vecdot}


def _counterpart(ufunc: np.ufunc) -> Callable[..., Tensor] | None:
    name = ufunc.__name__
    if getattr(np, name, None) is not ufunc:  # SciPy has ufuncs of the same names.
        return None
    return _OTHERS.get(name) or getattr(_elementwise, RENAMED.get(name, name), None)


def dispatch(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    outs = options.get("out", ())
    if any(map(is_foreign, inputs)):
        return NotImplemented
    if ufunc is np.add and method == "at" and isinstance(inputs[0], Tensor):
        return scatter_add(*inputs)
    function = _counterpart(ufunc) if method == "__call__" else None
    if function and not options:
        return function(*inputs)
    if function and list(options) == ["out"] and isinstance(outs[0], Tensor):
        return store(outs[0], function(*inputs))
    return _on_host(ufunc, method, inputs, options)


def _on_host(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Run NumPy on copies, and write back those that it changes."""

    def copied(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(copied, value))
        return np.asarray(value) if isinstance(value, Tensor) else value

    arrays, settings = copied(inputs), {name: copied(value) for name, value in options.items()}
    result = getattr(ufunc, method)(*arrays, **settings)
    targets = inputs[:1] if method == "at" else options.get("out", ())
    written = arrays[:1] if method == "at" else settings.get("out", ())
    for target, array in zip(targets, written, strict=True):
        if isinstance(target, Tensor):
            target[...] = array
            if result is array:
                result = target
    return result

"""Products of vectors and matrices, polynomials and quadrature."""

from typing import Any

import numpy as np

from cladist.compiler.infer.registry import recipe
from cladist.compiler.library.elementary import each_element
from cladist.compiler.library.primitives import fixed, refuse, same_length, tabulate


def _sum_of_products(products: Any, axis: Any) -> Any:
    return products.any(axis) if products.dtype.kind == "b" else products.sum(axis)


@recipe(np.matmul)
def _matmul(a: Any, b: Any, /) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        refuse("@ needs arrays on both sides: multiply a number with *")
    same_length(a.shape[-1], b.shape[-min(b.ndim, 2)], "the inner lengths of a product must agree")
    if b.ndim == 1:
        return _sum_of_products(a * b, -1)
    if a.ndim == 1:
        return _sum_of_products(a[:, None] * b, -2)
    return _sum_of_products(a[..., None] * b[..., None, :, :], -2)


@recipe(np.dot, np.ndarray.dot)
def _dot(a: Any, b: Any) -> Any:
    if np.ndim(a) > 1 and np.ndim(b) > 2:
        refuse("np.dot() of a stack of matrices is not supported: use @")
    return np.matmul(a, b) if np.ndim(a) and np.ndim(b) else np.multiply(a, b)


@recipe(np.vdot)
def _vdot(a: Any, b: Any, /) -> Any:
    return np.ravel(a) @ np.ravel(b)


@recipe(np.inner)
def _inner(a: Any, b: Any, /) -> Any:
    return np.dot(a, np.transpose(b) if np.ndim(a) else b)


@recipe(np.outer)
def _outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


@recipe(np.trace, np.ndarray.trace)
def _trace(a: Any) -> Any:
    return np.diagonal(a).sum()


@recipe(np.cross)
def _cross(a: Any, b: Any) -> Any:
    for vectors in a, b:
        same_length(np.shape(vectors)[-1], 3, "the lengths in a cross product must be 3")
    return np.roll(a, -1, -1) * np.roll(b, 1, -1) - np.roll(a, 1, -1) * np.roll(b, -1, -1)


@recipe(np.polyval)
def _polyval(p: Any, x: Any) -> Any:
    def horner(at: Any) -> Any:
        value = 0
        for coefficient in coefficients:
            value = value * at + coefficient
        return value

    coefficients = np.array(p)
    return each_element(horner, x)


@recipe(np.convolve)
def _convolve(a: Any, v: Any, mode: Any = "full") -> Any:
    a, v = np.array(a), np.array(v)
    short, long = min(len(a), len(v)), max(len(a), len(v))
    if short == 0:
        raise ValueError("np.convolve() takes no empty array")

    def term(k: Any) -> Any:
        return sum(a[i] * v[k - i] for i in range(max(k - len(v) + 1, 0), min(k + 1, len(a))))

    skipped = {"full": 0, "same": (short - 1) // 2, "valid": short - 1}[fixed(mode)]
    length = {"full": long + short - 1, "same": long, "valid": long - short + 1}[fixed(mode)]
    return tabulate(length, lambda k: term(k + skipped))


@recipe(*(getattr(np, name) for name in ("trapezoid", "trapz") if name in dir(np)))
def _trapezoid(y: Any, x: Any = None, dx: Any = 1.0) -> Any:
    y = np.asarray(y)
    return np.sum((dx if x is None else np.diff(x)) * (y[..., 1:] + y[..., :-1]) / 2.0, -1)

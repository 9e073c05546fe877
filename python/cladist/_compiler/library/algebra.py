"""Linear algebra, polynomials and calculus."""

import functools
from typing import Any

import numpy as np

from cladist._compiler import ir
from cladist._compiler.infer import arrays, host, operators
from cladist._compiler.infer.context import Context
from cladist._compiler.infer.lazy import lazy
from cladist._compiler.infer.registry import intrinsic, recipe
from cladist._compiler.infer.values import Index, Value
from cladist._compiler.library.elementary import each_element
from cladist._compiler.library.primitives import fixed, refuse, same_length, tabulate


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


def _eliminate(matrix: Any, sides: Any) -> Any:
    """Solve for the columns of `sides` in place, with partial pivoting. Return the determinant."""
    if np.ndim(matrix) != 2:
        refuse("only one matrix at a time is supported: write a loop")
    a, n, determinant = np.array(matrix, float), len(matrix), 1.0
    same_length(n, a.shape[1], "a matrix must have two equal lengths")
    same_length(n, len(sides), "the lengths of the matrix and the right side must agree")
    for k in range(n):
        pivot = k + np.argmax(np.abs(a[k:, k]))
        if pivot != k:
            determinant = -determinant
            for rows in a, sides:
                for j in range(rows.shape[1]):
                    rows[k, j], rows[pivot, j] = rows[pivot, j], rows[k, j]
        determinant *= a[k, k]
        for i in range(k + 1, n):
            factor = a[i, k] / a[k, k] if a[i, k] else 0.0
            for rows in a, sides:
                for j in range(rows.shape[1]):
                    rows[i, j] -= factor * rows[k, j]
    for i in reversed(range(n)):
        for j in range(sides.shape[1]):
            sides[i, j] = (sides[i, j] - sum(a[i, k] * sides[k, j] for k in range(i + 1, n))) / a[
                i, i
            ]
    return determinant


@recipe(np.linalg.solve)
def _solve(a: Any, b: Any) -> Any:
    solution = np.array(b, float)
    _eliminate(a, solution[:, None] if solution.ndim == 1 else solution)
    return solution


@recipe(np.linalg.inv)
def _inv(a: Any) -> Any:
    return np.linalg.solve(a, np.diag(np.ones(len(a))))


@recipe(np.linalg.det)
def _det(a: Any) -> Any:
    return np.float64(_eliminate(a, np.zeros((len(a), 0))))


@intrinsic(np.einsum)
def _einsum(cx: Context, subscripts: Value, *operands: Value) -> Value:
    text = str(host.constant(cx, subscripts, "the subscripts")).replace(" ", "")
    inputs, arrow, output = text.partition("->")
    terms, factors = inputs.split(","), [arrays.ndarray(cx, operand) for operand in operands]
    if not arrow:
        output = "".join(sorted(c for c in inputs if c != "," and inputs.count(c) == 1))
    is_plain = all(c.isalpha() and c in inputs for c in "".join(terms) + output)
    if not is_plain or list(map(len, terms)) != [factor.rank for factor in factors]:
        cx.refuse("np.einsum() needs one letter for each axis of each array, and no ...")
    letters = list(dict.fromkeys(output + "".join(terms)))
    lengths: dict[str, ir.Expr] = {}
    for letter, length in zip("".join(terms), (n for f in factors for n in f.shape), strict=True):
        is_same = ir.compare("==", lengths.setdefault(letter, length), length)
        arrays.require_shapes(cx, is_same, f"the axes named {letter} differ in length")

    def product(index: Index) -> Value:
        at = dict(zip(letters, index, strict=True))
        parts = (f.get(tuple(at[c] for c in term)) for f, term in zip(factors, terms, strict=True))
        return functools.reduce(functools.partial(operators.binary, cx, "*"), parts)

    products = lazy(cx, tuple(lengths[letter] for letter in letters), product)
    return cx.call(_sum_of_products, products, tuple(range(len(output), len(letters))))


@recipe(np.gradient)
def _gradient(f: Any, spacing: Any = 1.0, /) -> Any:
    if np.ndim(f) != 1 or np.ndim(spacing) != 0:
        refuse("np.gradient() is supported for a vector with an even spacing: use np.diff()")
    f = np.asarray(f, float)
    return np.concatenate((f[1:2] - f[:1], (f[2:] - f[:-2]) / 2, f[-1:] - f[-2:-1])) / spacing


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

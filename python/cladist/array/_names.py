"""NumPy's names for what the array API standard calls otherwise."""

RENAMED = {
    "absolute": "abs",
    "arccos": "acos",
    "arccosh": "acosh",
    "arcsin": "asin",
    "arcsinh": "asinh",
    "arctan": "atan",
    "arctan2": "atan2",
    "arctanh": "atanh",
    "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
}

_INSTEAD = {
    **RENAMED,
    "amax": "max",
    "amin": "min",
    "array": "asarray",
    "asnumpy": "numpy.asarray",
    "concatenate": "concat",
    "copy": "Tensor.copy",
    "cumprod": "cumulative_prod",
    "cumsum": "cumulative_sum",
    "dot": "matmul or Tensor.dot",
    "hstack": "concat",
    "mod": "remainder",
    "ndarray": "Tensor",
    "ravel": "Tensor.ravel",
    "swapaxes": "Tensor.swapaxes",
    "transpose": "permute_dims or Tensor.T",
    "unique": "unique_values",
    "vstack": "concat or stack",
    **{
        name: f"numpy.{name}, which takes a tensor and computes on the host"
        for name in ("average", "bincount", "corrcoef", "cov", "median", "percentile", "quantile")
    },
}

_DRAWN_INSTEAD = {
    "dirichlet": "cd.stats.dirichlet.rvs(alpha, size, random_state=rng)",
    "multinomial": "choice and histogram",
    "multivariate_normal": "cd.stats.multivariate_normal.rvs(mean, cov, size, random_state=rng)",
    "shuffle": "permutation",
}


def missing_draw(name: str) -> object:
    """Serve as a generator's `__getattr__`."""
    hint = f": use {_DRAWN_INSTEAD[name]}" if name in _DRAWN_INSTEAD else ""
    raise AttributeError(f"a generator of tensors has no attribute {name!r}{hint}")


def missing(name: str) -> object:
    """Serve as the package's `__getattr__`."""
    hint = f": use {_INSTEAD[name]}" if name in _INSTEAD else ""
    raise AttributeError(f"module 'cladist.array' has no attribute {name!r}{hint}")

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
}


def missing(name: str) -> object:
    """Serve as the package's `__getattr__`."""
    hint = f": use {_INSTEAD[name]}" if name in _INSTEAD else ""
    raise AttributeError(f"module 'cladist.array' has no attribute {name!r}{hint}")

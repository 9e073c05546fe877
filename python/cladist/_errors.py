"""The exceptions and warnings of Cladist."""

from typing import Any


class Error(Exception):
    """The base of every error that Cladist raises."""


class ArgumentError(Error, ValueError):
    """An argument is wrong, or past a stated limit.

    Examples
    --------
    >>> cd.Bool(size=0)
    Traceback (most recent call last):
    cladist.ArgumentError: a size must be at least 1, not 0
    """


class StateError(Error, RuntimeError):
    """A call comes at the wrong time."""


class DeviceError(Error, RuntimeError):
    """There is no device, its memory is full, or its driver failed."""


class OutOfMemoryError(DeviceError, MemoryError):
    """The memory of the host or the device is full."""


class OutOfRangeError(ArgumentError, IndexError):
    """An index or an axis is out of range, or is not an index at all."""


class OperandError(Error, TypeError):
    """An operation on tensors does not take a value of this type."""


class NumberOverflowError(ArgumentError, OverflowError):
    """A number does not fit the type of the tensor that it meets."""


class ExportError(Error, BufferError):
    """A tensor cannot be handed to another library in the way asked for."""


class WriteError(Error, OSError):
    """A file cannot be written."""


class CompileError(Error):
    """A function cannot run on the device. The message says why, and what to write instead.

    Attributes
    ----------
    filename : str or None
    lineno : int or None
        Where the cause lies, for a Python function.
    """

    filename: str | None = None
    lineno: int | None = None


class EvaluationError(Error):
    """The objective or an operator failed for a candidate, or gave NaN for all.

    Where Python would have raised `IndexError`, `KeyError`, `ZeroDivisionError`, `OverflowError`,
    `ValueError` or `AssertionError`, the error is an instance of that class too.

    Attributes
    ----------
    candidate : dict, ndarray or None
        Shaped like `Result.x`.
    filename : str or None
    lineno : int or None
        Where it failed, for a Python function.
    """

    candidate: Any = None
    filename: str | None = None
    lineno: int | None = None


class MismatchWarning(RuntimeWarning):
    """Plain Python and the device disagree on the value of the best candidate."""


# Tracebacks and pickles then give the names by which users know these.
for _public in (
    Error,
    ArgumentError,
    StateError,
    DeviceError,
    WriteError,
    CompileError,
    EvaluationError,
    MismatchWarning,
):
    _public.__module__ = "cladist"

"""Evaluation errors that are also the exception which plain Python would have raised."""

from cladist._errors import EvaluationError


class IndexFault(EvaluationError, IndexError):
    """An index was out of range."""


class KeyFault(EvaluationError, KeyError):
    """A dict lacked a key."""

    __str__ = Exception.__str__  # KeyError would quote the message.


class ZeroDivisionFault(EvaluationError, ZeroDivisionError):
    """An integer was divided by zero."""


class OverflowFault(EvaluationError, OverflowError):
    """An integer did not fit 64 bits."""


class ValueFault(EvaluationError, ValueError):
    """A value or a length did not suit an operation."""


class AssertionFault(EvaluationError, AssertionError):
    """An `assert` failed."""


def fault_class(cause: type[BaseException]) -> type[EvaluationError]:
    """Return the kind of `EvaluationError` that stands for a Python exception."""
    for fault in IndexFault, KeyFault, ZeroDivisionFault, OverflowFault, ValueFault, AssertionFault:
        if issubclass(cause, fault.__bases__[1]):
            return fault
    return EvaluationError

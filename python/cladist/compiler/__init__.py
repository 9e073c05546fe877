"""The compiler from Python to OpenCL C: `parse`, then `infer`, then `emit`."""

from cladist.compiler.cache import translate
from cladist.compiler.limits import MAX_LENGTH, MAX_TURNS, Limits
from cladist.compiler.translation import WEIGHTS, Translation

__all__ = ["MAX_LENGTH", "MAX_TURNS", "WEIGHTS", "Limits", "Translation", "translate"]

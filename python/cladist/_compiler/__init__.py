"""The compiler from Python to OpenCL C: `parse`, then `infer`, then `emit`."""

import importlib
from typing import TYPE_CHECKING

from cladist._compiler.limits import MAX_LENGTH, MAX_TURNS, Limits

WEIGHTS = "weights"  # the data that holds one for each constraint

if TYPE_CHECKING:
    from cladist._compiler.cache import translate
else:

    def __getattr__(name: str) -> object:
        """Load the stages when they are first used, which can be while a device opens."""
        if name != "translate":
            raise AttributeError(f"module 'cladist._compiler' has no attribute {name!r}")
        globals()[name] = importlib.import_module("cladist._compiler.cache").translate
        return globals()[name]


__all__ = ["MAX_LENGTH", "MAX_TURNS", "WEIGHTS", "Limits", "translate"]

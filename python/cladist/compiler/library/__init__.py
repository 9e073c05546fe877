"""The functions of Python and NumPy that an objective may call. Importing a module registers it."""

from cladist.compiler.library import (  # noqa: F401
    algebra,
    builtin,
    collections,
    creation,
    elementary,
    ordering,
    random,
    reductions,
    shapes,
)

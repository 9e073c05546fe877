"""What an objective may call of Python, NumPy and SciPy. Importing a module registers it."""

from cladist._compiler.library import (  # noqa: F401
    algebra,
    builtin,
    collections,
    creation,
    elementary,
    multivariate,
    ordering,
    random,
    reductions,
    samples,
    shapes,
    special,
    standard,
    stats,
    variates,
    vectors,
)

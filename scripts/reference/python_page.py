"""The page of `cladist` itself."""

import cladist as cd
from reference import markdown
from reference.objects import entries

_ALGORITHMS = "anneal", "base", "cmaes", "de", "ga", "nsga", "pso", "tours"

# Each topic holds what these modules of cladist define. The errors give the package as theirs.
TOPICS = {
    "Searching": ["._optimize", "._tsp", "._scipy.evolution"],
    "Variables": ["._variables"],
    "Objectives": ["._markers", "._objective", "._compiled"],
    "Results": ["._result", "._front"],
    "Driving a search": ["._search", "._population"],
    "Algorithms": [f"._algorithms.{name}" for name in _ALGORITHMS],
    "Devices and kernels": ["._devices", "._kernels"],
    "Errors and warnings": [""],
}

PREFACE = """\
Every public name of the package. [The Python package](../python.md) introduces them, and
[`cladist.stats`](stats.md) and [`cladist.array`](array.md) have pages of their own.
`cd.__version__` is the release. The examples assume:

```python
import numpy as np

import cladist as cd
```

A class that is shown without a signature is not for you to call."""


def page() -> str:
    blocks = [PREFACE, *markdown.by_module(entries(cd), "cladist", TOPICS)]
    return markdown.document("`cladist`", "docstrings", blocks)

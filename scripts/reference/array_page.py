"""The page of `cladist.array`."""

import cladist.array as xp
from reference import markdown
from reference.objects import entries

VERSION = xp.__array_api_version__

# Each topic holds what these modules of cladist.array define. The tensor gives the package.
TOPICS = {
    "The tensor": [""],
    "Creation": ["._operands", "._creation"],
    "Elementwise functions": ["._elementwise", "._selection", "._map"],
    "Views": ["._manipulation"],
    "Joining and repeating": ["._joining"],
    "Shifts and borders": ["._borders"],
    "Indexing": ["._indexing"],
    "Reductions": ["._reductions"],
    "Sorting and sets": ["._sorting"],
    "Products": ["._linalg"],
    "Data types": ["._types"],
    "Random numbers": [".random"],
    "Evaluation": ["._jit", "._queue"],
}

PREFACE = f"""\
The main namespace of the Python array API standard, version {VERSION}, without complex types, and
some additions. [Tensors](../tensors.md) explains how they are evaluated. The examples assume:

```python
import numpy as np

import cladist as cd
import cladist.array as xp
```

- The types are `bool`, `int8` to `int64`, `uint8` to `uint64`, `float32` and `float64`. They are
  NumPy's dtypes, so `np.float32`, `"float32"` and `float` serve too. The default float is float64,
  or float32 on a device without doubles.
- The constants are `e`, `inf`, `nan`, `pi` and `newaxis`.
- Where a tensor is asked for, anything that `asarray` takes will do. Python's ints and floats take
  the type of the tensor that they meet, as in NumPy 2, and so does an elementwise function of
  nothing but such numbers.
- An `axis` or a `dtype` may come by position where the signature shows it, as in NumPy's
  `roll(x, 1, 0)`. The standard asks for its name.
- A NumPy ufunc with a counterpart here, such as `np.sin(x)`, gives a tensor, and so do NumPy's
  functions that call a method, such as `np.sum(x)`. The rest of NumPy works on a copy on the host.
- Each error is a `cd.Error`, and also the `ValueError`, `IndexError`, `TypeError`, `OverflowError`
  or `MemoryError` that NumPy would raise."""


def page() -> str:
    found = [*entries(xp), *entries(xp.random, "random.")]
    blocks = [PREFACE, *markdown.by_module(found, "cladist.array", TOPICS)]
    return markdown.document("`cladist.array`", "docstrings", blocks)

"""Write docs/array.md from the docstrings of the installed package. Usage: reference.py"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cladist.array as xp

PAGE = Path(__file__).parents[1] / "docs/array.md"

# Each section lists what these modules of cladist.array define.
SECTIONS = {
    "The tensor": ["_tensor"],
    "Creation": ["_operands", "_creation"],
    "Elementwise functions": ["_elementwise", "_selection", "_map"],
    "Views": ["_manipulation"],
    "Joining and repeating": ["_joining"],
    "Shifts and borders": ["_borders"],
    "Indexing": ["_indexing"],
    "Reductions": ["_reductions"],
    "Sorting and sets": ["_sorting"],
    "Products": ["_linalg"],
    "Data types": ["_types"],
    "Random numbers": ["random"],
    "Evaluation": ["_jit", "_queue"],
}

PREFACE = """\
# Reference: `cladist.array`

<!-- scripts/reference.py writes this page from the docstrings. -->

The main namespace of the Python array API standard, version {version}, without complex types, and
some additions. [Tensors](tensors.md) explains how they are evaluated. The examples assume:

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
  or `MemoryError` that NumPy would raise.
"""


def entries() -> Iterator[tuple[str, Any]]:
    """Yield each public function and class by name, and after a class its public members."""
    things = {name: getattr(xp, name) for name in xp.__all__}
    things |= {f"random.{name}": getattr(xp.random, name) for name in xp.random.__all__}
    for name in sorted(things, key=str.lower):
        thing = things[name]
        if inspect.isfunction(thing) or inspect.isclass(thing):
            yield name, thing
        if inspect.isclass(thing):
            for member, value in inspect.getmembers(thing):
                if not member.startswith("_"):
                    if inspect.isfunction(value) or isinstance(value, property):
                        yield f"{name}.{member}", value


def heading(name: str) -> str:
    return f"[`{name}`](#{name.replace('.', '').lower()})"


def call(name: str, function: Any) -> str:
    """Show the signature without annotations, which the parameters' entries give."""
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    plain = inspect.Signature([p for p in parameters if p.name != "self"])
    return textwrap.fill(f"{name}{plain}", 100, subsequent_indent="    ")


def fields(text: str) -> str:
    """Turn `name : type` lines, and the indented lines below each, into a list."""
    items = []
    for item in re.split(r"\n(?=\S)", text):
        first, _, rest = item.partition("\n")
        names, colon, kind = first.partition(" : ")
        title = f"`{names}`: {kind}" if colon else first
        items.append(" ".join(f"- {title}{'. ' if rest else ''}{rest}".split()))
    return "\n".join(textwrap.fill(item, 100, subsequent_indent="  ") for item in items)


def entry(name: str, thing: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if inspect.isfunction(thing):
        yield f"```text\n{call(name, thing)}\n```"
    purpose, *sections = re.split(r"\n+(\w+)\n-{3,}\n", inspect.getdoc(thing) or "")
    yield purpose
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        if title == "Examples":
            yield f"```pycon\n{text}\n```"
        else:
            yield f"**{title}**"
            yield text if title == "Notes" else fields(text)


def page() -> str:
    found = dict(entries())
    section_of = {module: title for title, modules in SECTIONS.items() for module in modules}
    sections: dict[str, list[str]] = {title: [] for title in SECTIONS}
    for name in found:
        owner = found.get(name.rpartition(".")[0], found[name])
        module = "_tensor" if owner is xp.Tensor else owner.__module__.rpartition(".")[2]
        sections[section_of[module]].append(name)

    parts = [PREFACE.format(version=xp.__array_api_version__), "| Topic | Entries |\n|---|---|"]
    parts += [
        f"| {title} | {', '.join(map(heading, names))} |" for title, names in sections.items()
    ]
    blocks = ["\n".join(parts)]
    for title, names in sections.items():
        blocks.append(f"## {title}")
        for name in names:
            blocks += entry(name, found[name])
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

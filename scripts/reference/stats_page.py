"""The page of `cladist.stats`: the methods once, and each distribution briefly."""

from collections.abc import Iterator

from cladist import stats
from reference import docstrings, markdown
from reference.objects import Entry, exports, members, returned

PREFACE = """\
Probability distributions, under the names and with the parameters of `scipy.stats`.
[Distributions in Python](../stats.md) introduces them, and [the table](../distributions.md) gives
their accuracy. The examples assume:

```python
import numpy as np

import cladist as cd
```"""

_PLACEMENT = "Besides its shapes, each takes `loc`, a shift"
_OPENINGS = {
    "Continuous distributions": f"{_PLACEMENT}, and `scale`, a stretch above 0.",
    "Discrete distributions": f"{_PLACEMENT}.",
}


def _own_members(entry: Entry) -> list[Entry]:
    return [member for member in members(entry) if member.thing in vars(entry.thing).values()]


def methods() -> list[Entry]:
    """The classes of the families, each with the methods that it adds."""
    found = {entry.thing: entry for entry in exports(stats) if entry.kind == "class"}
    listed = [found[stats.Distribution], *members(found[stats.Distribution])]
    for entry in found[stats.Continuous], found[stats.Discrete]:
        listed += [entry, *(m for m in _own_members(entry) if m.thing.__name__ != "__call__")]
    return listed


def _summaries(some: list[Entry]) -> str:
    rows = []
    for member in some:
        name = member.name.rpartition(".")[2]
        shown = name if member.signature is None else markdown.call(name, member.signature)
        rows.append((f"`{shown}`", " ".join(member.doc.split())))
    return markdown.table(["Method", "Purpose"], rows)


def _frozen(entry: Entry) -> Iterator[str]:
    yield from markdown.in_full(entry)
    yield _summaries(_own_members(entry))


def _family(entry: Entry) -> Iterator[str]:
    yield from markdown.opening(entry)
    items = docstrings.items(docstrings.sections(entry.doc)["Parameters"])
    yield "\n".join(f"- `{i.names}`: {i.text}" for i in items if i.names in entry.thing.shapes)


def _multivariate(entry: Entry) -> Iterator[str]:
    yield from markdown.in_full(entry)
    yield _summaries(list(members(entry)))
    if frozen := returned(entry):
        yield docstrings.sections(frozen.doc)[""]
        yield from markdown.details(frozen.doc)
        yield _summaries(list(members(frozen)))


def page() -> str:
    found = list(exports(stats))
    classes = [entry for entry in found if entry.kind == "class"]
    objects = [entry for entry in found if entry.kind == "object"]
    topics = {
        "Methods": (methods(), markdown.in_full),
        "With fixed parameters": (
            [e for e in classes if issubclass(e.thing, stats.Frozen)],
            _frozen,
        ),
        "Continuous distributions": (
            [e for e in objects if isinstance(e.thing, stats.Continuous)],
            _family,
        ),
        "Discrete distributions": (
            [e for e in objects if isinstance(e.thing, stats.Discrete)],
            _family,
        ),
        "With arrays as parameters": (
            [e for e in objects if not isinstance(e.thing, stats.Distribution)],
            _multivariate,
        ),
    }
    blocks = [PREFACE, markdown.index({title: some for title, (some, _) in topics.items()})]
    for title, (some, layout) in topics.items():
        blocks += [f"## {title}", _OPENINGS.get(title, "")]
        blocks += [block for entry in some for block in layout(entry)]
    return markdown.document("`cladist.stats`", "docstrings", blocks)

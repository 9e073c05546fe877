"""Lays out entries, and the parts that all pages share, as Markdown."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from inspect import Signature

from reference import docstrings
from reference.objects import Entry

WIDTH = 100

# The items of these sections start with names, and those of the others with a type.
_NAMED = "Parameters", "Attributes", "Raises", "Warns", "See Also"


def link(text: str, heading: str) -> str:
    """Link to a heading on the same page, by the anchor that GitHub gives it."""
    anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    return f"[`{text}`](#{anchor})"


def fenced(language: str, code: str) -> str:
    return f"```{language}\n{code}\n```"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in [titles, *rows])
    return "\n".join([head, "|---" * len(titles) + "|", *body])


def document(title: str, sources: str, blocks: Iterable[str]) -> str:
    notice = f"<!-- scripts/reference writes this page from the {sources}. -->"
    return "\n\n".join([f"# Reference: {title}", notice, *filter(None, blocks)]) + "\n"


def call(name: str, signature: Signature) -> str:
    """Show a signature without annotations, which the parameters' entries give."""
    plain = Signature([p.replace(annotation=p.empty) for p in signature.parameters.values()])
    owner, is_call, _ = name.partition(".__call__")
    return f"{owner.lower() if is_call else name}{plain}"


def bullets(items: Iterable[docstrings.Item], are_named: bool = True) -> str:
    lines = []
    for names, kind, text in items:
        title = f"`{names}`" if kind or are_named else names
        line = f"- {title}{': ' if kind else ''}{kind}{'. ' if text else ''}{text}"
        lines.append(textwrap.fill(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False))
    return "\n".join(lines)


def examples(section: str) -> Iterator[str]:
    for paragraph in section.split("\n\n"):
        yield fenced("pycon", paragraph) if paragraph.startswith(">>>") else paragraph


def opening(entry: Entry) -> Iterator[str]:
    """The heading, the signature and the purpose."""
    yield f"### `{entry.name}`"
    if entry.signature is not None:
        shown = textwrap.fill(call(entry.name, entry.signature), WIDTH, subsequent_indent="    ")
        yield fenced("text", shown)
    yield docstrings.sections(entry.doc)[""].replace("::\n", ":\n")


def details(doc: str) -> Iterator[str]:
    """All that follows the purpose."""
    for title, text in docstrings.sections(doc).items():
        if title == "Examples":
            yield from examples(text)
        elif title:
            yield f"**{title}**"
            yield text if title == "Notes" else bullets(docstrings.items(text), title in _NAMED)


def in_full(entry: Entry) -> Iterator[str]:
    yield from opening(entry)
    if entry.kind == "class" and issubclass(entry.thing, Exception):
        bases = " and ".join(f"`{base.__name__}`" for base in entry.thing.__bases__)
        yield f"It derives from {bases}."
    yield from details(entry.doc)


def index(topics: Mapping[str, Sequence[Entry]]) -> str:
    rows = [
        (title, ", ".join(link(e.name, e.name) for e in some)) for title, some in topics.items()
    ]
    return table(["Topic", "Entries"], rows)


def by_module(
    entries: Iterable[Entry], package: str, topics: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    """An index and then the entries. A topic holds what the modules that it lists define."""
    topic_of = {package + name: title for title, names in topics.items() for name in names}
    found: dict[str, list[Entry]] = {title: [] for title in topics}
    module = ""
    for entry in entries:
        if entry.kind not in ("method", "property"):  # Those follow their class.
            module = entry.thing.__module__
        if module not in topic_of:
            raise LookupError(f"{entry.name} comes from {module}, which no topic of its page lists")
        found[topic_of[module]].append(entry)
    yield index(found)
    for title, some in found.items():
        yield f"## {title}"
        for entry in some:
            yield from in_full(entry)

"""The page of the C headers."""

import re
from collections.abc import Iterator, Mapping

from reference import markdown
from reference.headers import Block, Header, public_headers, unmarked

UMBRELLA = "cladist/cladist.h"

PREFACE = """\
Every constant, type and function of `libcladist` and `libcladist_mpi`. `<cladist/cladist.h>` states
the rules that all calls share, and [`examples/`](../../examples) has whole programs.
[Objectives in C](../objectives.md) lists what an objective's source can call, and
[Distributions](../distributions.md) the functions in `<cladist/math/>`."""

_MENTION = re.compile(
    r"""(?P<code>`[^`]*`|^[ ]{4}.*)
      | (?P<header><[\w/.]+>)
      | docs/(?P<page>[\w-]+\.md)
      | \b(?P<name>(?:cld|CLD)_\w+)(?:\(\)|\.\w+)?""",
    re.MULTILINE | re.VERBOSE,
)


def _heading(block: Block) -> str:
    return ", ".join(f"`{declaration.name}`" for declaration in block.declarations)


def _prose(comment: str, headings: Mapping[str, str]) -> str:
    """Set names as code, and link those that the page or the manual explains."""

    def marked(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if found["page"]:
            return f"[{found[0]}](../{found['page']})"
        heading = headings.get(found["name"] or found["header"])
        return markdown.link(found[0], heading) if heading else f"`{found[0]}`"

    return _MENTION.sub(marked, comment)


def _section(header: Header, headings: Mapping[str, str]) -> Iterator[str]:
    yield f"## `<{header.name}>`"
    yield _prose(header.comment, headings)
    for block in header.blocks:
        if block.declarations:
            yield f"### {_heading(block)}"
            yield markdown.fenced("c", "\n".join(unmarked(d.source) for d in block.declarations))
        elif block.comment:
            yield "---"  # The comment is about what follows, and not about the entry above.
        yield _prose(block.comment, headings)


def page() -> str:
    headers = [header for header in public_headers() if header.blocks or header.name == UMBRELLA]
    headers.sort(key=lambda header: header.name != UMBRELLA)
    headings = {f"<{header.name}>": f"<{header.name}>" for header in headers}
    for header in headers:
        headings |= {d.name: _heading(block) for block in header.blocks for d in block.declarations}
    rows = [
        (
            markdown.link(header.name.removeprefix("cladist/"), f"<{header.name}>"),
            ", ".join(markdown.link(d.name, headings[d.name]) for d in header.declarations),
        )
        for header in headers
        if header.declarations
    ]
    blocks = [PREFACE, markdown.table(["Header", "Entries"], rows)]
    blocks += [block for header in headers for block in _section(header, headings)]
    return markdown.document("the C library", "headers", blocks)

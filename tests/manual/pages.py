"""Finds the manual's pages, and their fenced blocks, headings and links."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass

from command import ROOT

PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]
# The reference is generated, and its examples run as the docstrings' tests.
WRITTEN_PAGES = [page for page in PAGES if not page.startswith("docs/reference/")]

OPENING = r"^[ \t]*(?P<fence>`{3,}|~{3,})"
FENCED = re.compile(OPENING + r"(?P<language>[^\n]*)\n(?P<text>.*?)^[ \t]*(?P=fence)$", re.M | re.S)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str


def read(page):
    return (ROOT / page).read_text("utf-8")


def prose(text):
    rest = FENCED.sub("", text)
    assert not re.search(r"^[ \t>]*(```|~~~)", rest, re.M), "a fence is unclosed, or in a quote"
    return rest


def blocks(text):
    return [
        Block(
            text.count("\n", 0, match.start()) + 1,
            match["language"].strip(),
            textwrap.dedent(match["text"]),
        )
        for match in FENCED.finditer(text)
    ]


def anchors(text):
    """Those that GitHub gives the headings. It numbers one that repeats."""
    seen = Counter()
    found = set()
    for heading in re.findall(r"^#+ (.*)", prose(text), re.M):
        words = re.sub(r"\]\([^)]*\)", "", heading).lower()
        slug = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return found


def links(text):
    """The relative targets of links and pictures."""
    text = re.sub(r"`[^`]*`", "code", prose(text))
    forms = r"\]\(([^)\s]+)", r'(?:src|href)="([^"]+)"', r"(?m)^\[[^\]]+\]: (\S+)"
    targets = [target for form in forms for target in re.findall(form, text)]
    return [target for target in targets if not re.match(r"[a-z]+:", target)]

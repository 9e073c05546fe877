"""Every link in the manual leads somewhere, and the README leads to every page."""

import functools

import pytest
from command import ROOT
from pages import PAGES, anchors, links, read


@functools.cache
def anchors_of(path):
    return anchors(path.read_text("utf-8"))


def resolves(page, link):
    name, _, anchor = link.partition("#")
    path = ((ROOT / page).parent / name if name else ROOT / page).resolve()
    if not path.exists() or not path.is_relative_to(ROOT.resolve()):
        return False
    return not anchor or anchor in anchors_of(path)


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    assert [link for link in links(read(page)) if not resolves(page, link)] == []


def test_the_readmes_table_has_every_page():
    table = "\n".join(line for line in read("README.md").splitlines() if line.startswith("|"))
    assert set(PAGES) - set(links(table)) == {"README.md"}


def test_a_broken_link_would_be_found():
    text = '[`a`](a.md#b) `x[i](y)` <img src="c.svg"> [d](https://e)\n```c\nf[0](g)\n```\n'
    assert links(text) == ["a.md#b", "c.svg"]
    assert anchors("# `a.b`, c\n## D\n## D\n```sh\n# e\n```\n") == {"ab-c", "d", "d-1"}
    assert resolves("docs/search.md", "../README.md#limits")
    assert not resolves("docs/search.md", "README.md")
    assert not resolves("docs/search.md", "#nowhere")

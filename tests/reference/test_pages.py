"""Every public name is documented, and the pages say what the headers and docstrings do."""

import ast
import inspect
import re

import pytest
from documented import with_examples

import cladist as cd
import cladist.array as xp
from cladist._optimize import Options
from reference import ROOT, headers, stats_page
from reference.docstrings import described, sections
from reference.objects import MODULES, entries, exports, fields, members, returned
from reference.pages import FOLDER, PAGES

# The other methods of cladist.stats repeat those that its page shows in full.
IN_FULL = [
    *entries(cd, "cd."),
    *entries(xp, "xp."),
    *entries(xp.random, "xp.random."),
    *stats_page.methods(),
    *(entry for entry in exports(cd.stats) if entry.kind == "object"),
]


def parameters(entry):
    names = described(entry.doc, "Parameters")
    return names | set(Options.__annotations__) if "options" in names else names


def lacking(condition):
    return [entry.name for entry in IN_FULL if not condition(entry)]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_current(name):
    is_current = (FOLDER / name).read_text("utf-8") == PAGES[name]()
    assert is_current, "run build/venv/bin/python scripts/reference"


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_links_lead_somewhere(name):
    text = re.sub(r"```.*?```", "", (FOLDER / name).read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
    anchors = {"#" + re.sub(r"[^\w\- ]", "", heading).replace(" ", "-") for heading in headings}
    targets = set(re.findall(r"\]\((\S+?)\)", text))
    assert targets
    assert [target for target in targets - anchors if not (FOLDER / target).exists()] == []


def test_everything_in_c_has_a_comment():
    found = headers.public_headers()
    bare = [
        declaration.name
        for header in found
        for block in header.blocks
        for declaration in block.declarations
        if not (block.comment or declaration.source.endswith("*/"))
    ]
    assert bare + [header.name for header in found if not header.comment] == []


def test_everything_in_python_has_a_docstring():
    found = [entry for module in MODULES for entry in entries(module)]
    found += [member for entry in found if (made := returned(entry)) for member in members(made)]
    assert [entry.name for entry in found if not entry.doc] == []


def test_the_parameters_described_are_the_real_ones():
    def holds(entry):
        real = set(entry.signature.parameters) if entry.signature else set()
        return parameters(entry) - {"options"} == real

    assert lacking(holds) == []


def test_minimize_declares_the_keywords_of_a_search():
    keywords = inspect.signature(cd.Search).parameters.values()
    names = {keyword.name for keyword in keywords if keyword.kind == keyword.KEYWORD_ONLY}
    assert set(Options.__annotations__) == names - {"goals"}


def test_a_result_is_described_where_there_is_one():
    def holds(entry):
        if entry.kind not in ("function", "method"):
            return True
        has_result = entry.signature.return_annotation not in (None, "None")
        return ("Returns" in sections(entry.doc)) == has_result

    assert lacking(holds) == []


def test_the_attributes_are_described():
    def holds(entry):
        if entry.kind != "class":
            return True
        docs = [inspect.getdoc(cls) or "" for cls in entry.thing.__mro__]
        names = [described(doc, title) for doc in docs for title in ("Attributes", "Parameters")]
        return set(fields(entry.thing)) <= set().union(*names)

    assert lacking(holds) == []


def test_what_users_call_or_read_has_an_example():
    def holds(entry):
        is_never_called = entry.kind == "class" and entry.signature is None
        return is_never_called or sections(entry.doc).get("Examples", "").startswith(">>> ")

    assert lacking(holds) == []


def test_no_example_in_the_package_is_left_unrun():
    are_run = {inspect.cleandoc(doc) for doc in with_examples(*MODULES).values()}
    texts = [path.read_text("utf-8") for path in (ROOT / "python/cladist").rglob("*.py")]
    written = {
        ast.get_docstring(node) or ""
        for text in texts
        if ">>> " in text
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
    }
    assert written & are_run
    assert {doc for doc in written if ">>> " in doc} - are_run == set()

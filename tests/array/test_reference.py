"""Every entry is documented, its example runs as shown, and the reference page is current."""

import doctest
import inspect
import runpy
from pathlib import Path

import numpy as np
import pytest

import cladist as cd
import cladist.array as xp

REFERENCE = runpy.run_path(str(Path(__file__).parents[2] / "scripts/reference.py"))
ENTRIES = dict(REFERENCE["entries"]())
ROWS = [
    name for name, thing in ENTRIES.items() if "_elementwise" in getattr(thing, "__module__", "")
]


def examples(text, name):
    return doctest.DocTestParser().get_doctest(text, {"cd": cd, "np": np, "xp": xp}, name, None, 0)


@pytest.mark.parametrize("name", ENTRIES)
def test_an_entry_has_its_sections(name):
    thing = ENTRIES[name]
    text = inspect.getdoc(thing)
    assert "\nExamples\n--------\n>>> " in text
    if inspect.isfunction(thing):
        signature = inspect.signature(thing)
        for parameter in set(signature.parameters) - {"self"}:
            assert parameter in text.partition("\nParameters\n")[2].partition("\nExamples\n")[0]
        assert ("\nReturns\n" in text) == (signature.return_annotation not in (None, "None"))


@pytest.mark.parametrize("name", ["", *(name for name in ENTRIES if name not in ROWS)])
def test_an_example_runs_as_shown(name):
    failed, tried = doctest.DocTestRunner().run(examples(ENTRIES.get(name, xp).__doc__, name))
    assert tried
    assert not failed


def test_the_elementwise_examples_run_as_shown():
    """Each is one expression, so they can share kernels."""
    shown = [examples(ENTRIES[name].__doc__, name).examples[0] for name in ROWS]
    results = [eval(example.source, {"xp": xp}) for example in shown]
    xp.evaluate(*results)
    assert [f"{result!r}\n" for result in results] == [example.want for example in shown]


def test_the_page_is_current():
    assert REFERENCE["PAGE"].read_text("utf-8") == REFERENCE["page"](), "run scripts/reference.py"

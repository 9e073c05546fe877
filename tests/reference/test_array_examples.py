"""The examples of cladist.array run as shown."""

import pytest
from documented import parsed, run, with_examples
from precision import HAS_FLOAT64

import cladist.array as xp
from reference.objects import entries

DOCS = with_examples(xp, xp.random)
ROWS = [
    entry.name
    for entry in entries(xp, "cladist.array.")
    if entry.kind == "function" and entry.thing.__module__ == "cladist.array._elementwise"
]


@pytest.mark.parametrize("name", [name for name in DOCS if name not in ROWS])
def test_an_example_runs_as_shown(name):
    run(name, DOCS[name])


def test_the_elementwise_examples_run_as_shown():
    """Each is one expression, so they can share kernels."""
    shown = [example for name in ROWS for example in parsed(name, DOCS[name]).examples]
    results = [eval(example.source, {"xp": xp}) for example in shown]
    xp.evaluate(*results)
    assert results
    printed = [f"{result!r}\n" for result in results]
    assert not HAS_FLOAT64 or printed == [example.want for example in shown]

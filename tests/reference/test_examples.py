"""The examples of cladist and cladist.stats run as shown."""

import pytest
from documented import run, with_examples

import cladist as cd

DOCS = with_examples(cd, cd.stats)


@pytest.mark.parametrize("name", DOCS)
def test_an_example_runs_as_shown(name, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    run(name, DOCS[name])

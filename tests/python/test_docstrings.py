"""The examples in the docstrings and the manual run as shown."""

import doctest
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import cladist as cd

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["", *cd.__all__])
def test_examples_and_presence(name):
    thing = getattr(cd, name, cd)
    assert thing.__doc__
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(thing, globs={"cd": cd, "np": np}):
        runner.run(example)
    assert runner.failures == 0


@pytest.mark.parametrize(
    "page",
    ["README.md"]
    + [
        f"docs/{name}.md"
        for name in (
            "python",
            "python-objectives",
            "algorithms",
            "goals",
            "tours",
            "tensors",
            "stats",
            "checkpoints",
            "islands",
        )
    ],
)
def test_the_manuals_programs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    programs = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert programs
    for number, program in enumerate(programs):
        file = tmp_path / f"program_{number}.py"
        file.write_text(program)
        runpy.run_path(str(file))

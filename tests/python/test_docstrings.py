"""The examples in the docstrings run as shown."""

import doctest

import numpy as np
import pytest

import cladist as cd


@pytest.mark.parametrize("name", ["", *cd.__all__])
def test_examples_and_presence(name):
    thing = getattr(cd, name, cd)
    assert thing.__doc__
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(thing, globs={"cd": cd, "np": np}):
        runner.run(example)
    assert runner.failures == 0

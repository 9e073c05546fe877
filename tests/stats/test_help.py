"""The docstrings of the distributions are true."""

import doctest
import inspect

import numpy as np
import pytest
from families import ALL

import cladist as cd

DOCUMENTED = [cd.stats, cd.stats.Distribution, cd.stats.Distribution.fit, cd.stats.Frozen, *ALL]


@pytest.mark.parametrize("thing", DOCUMENTED, ids=lambda x: getattr(x, "name", None) or x.__name__)
def test_an_example_runs_as_shown(thing):
    names = {"cd": cd, "np": np}
    examples = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), names, "", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried
    assert not failed

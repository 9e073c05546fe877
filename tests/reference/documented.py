"""The docstrings of all public names, each once, and how their examples are run."""

import doctest

import numpy as np
from precision import HAS_FLOAT64

import cladist as cd
import cladist.array as xp
from reference.objects import entries


def with_examples(*modules):
    """By name. A docstring that several classes inherit goes to the first of them."""
    first = {}
    for module in modules:
        first[module.__doc__] = module.__name__
        for entry in entries(module, f"{module.__name__}."):
            first.setdefault(entry.doc, entry.name)
    return {name: doc for doc, name in first.items() if ">>> " in doc}


def parsed(name, doc):
    return doctest.DocTestParser().get_doctest(doc, {"cd": cd, "np": np, "xp": xp}, name, None, 0)


class Checker(doctest.OutputChecker):
    """Examples show the digits and types of doubles. Without those, they only have to run."""

    def check_output(self, want, got, optionflags):
        return not HAS_FLOAT64 or super().check_output(want, got, optionflags)


def run(name, doc):
    failed, tried = doctest.DocTestRunner(Checker()).run(parsed(name, doc))
    assert tried
    assert not failed

"""On doctored interfaces: compatible growth only adds facts, and any other change loses one."""

import sys
from types import ModuleType

import pytest

from interface import c_facts, command_facts, kernel_facts, python_facts, record
from reference import headers

HEADER = """/* A header. */
#define CLD_MOST 8 /* items */
#define CLD_VERSION "1.0.0"

typedef enum cld_kind {
    CLD_PLAIN = 0,
    CLD_FANCY
} cld_kind;

typedef struct cld_info {
    size_t size;
    int low, high;
} cld_info;

typedef struct cld_pair {
    double first;
} cld_pair;

typedef bool (*cld_watch)(void *user);

CLD_API int cld_find(cld_info *info, const char *name);
"""

MODULE = """
from dataclasses import dataclass
from typing import NamedTuple

__all__ = ["Box", "Failure", "Pair", "find"]

def find(name, /, limit=8, *, exact=False): ...

class Failure(ValueError): ...

class Pair(NamedTuple):
    first: int

@dataclass
class Box:
    low: int
    high: int = 9

    def __len__(self): ...

    def clip(self, x): ...

    @property
    def width(self): ...
"""

USAGE = """Usage: cladist devices
       cladist tsp FILE [options]

  --time S   seconds
  --json     one object
"""


def of_header(text):
    return set(c_facts.facts("libcladist", headers.parse({"cladist/a.h": text})))


def of_module(text):
    module = ModuleType("doctored")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "doctored", module)
        exec(compile(text, "doctored.py", "exec"), vars(module))
    return set(python_facts.facts(module))


def of_usage(text):
    return set(command_facts.facts(text))


def before_and_after(old, new):
    """The facts of the one input that holds `old`, as it is and with `new` in that place."""
    inputs = {HEADER: of_header, MODULE: of_module, USAGE: of_usage}
    (text,) = (text for text in inputs if old in text)
    return inputs[text](text), inputs[text](text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("const char *name", "const char *title"),
        ("/* items */", "/* entries */"),
        ('"1.0.0"', '"1.1.0"'),
        ("int low, high;", "int low;\n    int high;"),
        ("def clip(self, x)", "def _help(self): ...\n    def clip(self, x: int)"),
        ("S   seconds", "T   seconds of search"),
    ],
)
def test_what_users_cannot_tell_changes_no_fact(old, new):
    before, after = before_and_after(old, new)
    assert before == after != set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("CLD_FANCY", "CLD_FANCY,\n    CLD_NEW"),
        ("int low, high;", "int low, high;\n    double mean;"),
        ("CLD_API", "CLD_API void cld_new(void);\nCLD_API"),
        ("#define CLD_MOST", "#define CLD_LEAST 1\n#define CLD_MOST"),
        ("exact=False", "exact=False, quiet=True"),
        ("exact=False", "quiet=True, exact=False"),
        ("limit=8", "limit=8, start=0"),
        ("high: int = 9", "high: int = 9\n    step: int = 1"),
        ("def clip(self, x)", "def grow(self, by): ...\n    def clip(self, x)"),
        ("(ValueError)", "(ValueError, IndexError)"),
        ("  --json", "  --quiet    no progress\n  --json"),
        ("cladist devices", "cladist devices\n       cladist run FILE"),
    ],
)
def test_compatible_growth_only_adds_facts(old, new):
    before, after = before_and_after(old, new)
    assert before < after


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("cld_find", "cld_look_up"),
        ("const char *name", "char *name"),
        ("const char *name", "const char *name, int flags"),
        ("CLD_API int", "CLD_API int64_t"),
        ("CLD_MOST 8", "CLD_MOST 4"),
        ("CLD_FANCY", "CLD_NEW,\n    CLD_FANCY"),
        ("int low, high", "int high, low"),
        ("int low, high", "int low, middle, high"),
        ("int low, high", "int64_t low, high"),
        ("double first;", "double first, second;"),
        ("void *user", "void *user, int step"),
        (', "find"', ""),
        ("exact=False", "exact=False, where"),
        ("exact=False", "exact=True"),
        ("exact=False", "exact"),
        ("exact=False", "strict=False"),
        ("limit=8", "start=0, limit=8"),
        ("limit=8, *", "*, limit=8"),
        ("clip(self, x)", "clip(self, x, y)"),
        ("low: int", "low: int\n    middle: int"),
        ("first: int", "first: int\n    second: int = 0"),
        ("(ValueError)", "(Exception)"),
        ("def __len__", "def _length"),
        ("@property", ""),
        ("  --time S ", "  --time   "),
        ("--json", "--as-json"),
        ("cladist devices", "cladist devices FILE"),
    ],
)
def test_any_other_change_loses_a_fact(old, new):
    before, after = before_and_after(old, new)
    assert before - after


def lost(facts, code, *changes):
    doctored = code
    for old, new in changes:
        doctored = doctored.replace(old, new)
    return {fact.partition(":")[0] for fact in set(facts(code)) - set(facts(doctored))}


def test_a_change_to_what_objectives_call_loses_its_fact():
    changes = [
        ("cld_require_le(", "cld_require_at_most("),
        ("cld_group_sum(env, x)", "cld_group_sum(x)"),
        ("cld_child;", "cld_offspring;"),
        ("cld_violate(", "cld_add_violation("),  # It is internal.
    ]
    assert lost(kernel_facts.of_objective, kernel_facts.objective_source(), *changes) == {
        "objective cld_require_le",
        "objective cld_group_sum",
        "objective cld_child",
    }


def test_a_change_to_one_distribution_or_precision_loses_its_fact():
    changes = [
        ("cld_gamma_sf(", "cld_gamma_tail("),
        ("cld_zipf_dist_ppf_f32(", "cld_zipf_dist_inverse_f32("),
        ("cld_ndtri(double", "cld_ndtri(float"),
    ]
    found = lost(kernel_facts.of_math, kernel_facts.preprocessed_math(), *changes)
    assert found == {
        "every continuous cld_NAME_sf",
        "every discrete cld_NAME_dist_ppf",
        "math cld_ndtri",
    }


@pytest.fixture
def path(tmp_path):
    (tmp_path / "c.txt").write_text("b\nd\n")
    return tmp_path / "c.txt"


def test_a_lost_fact_fails_and_cannot_be_recorded_away(path):
    with pytest.raises(record.RecordError, match=r"(?s)released interfaces are kept.*\n- d\n\+ e"):
        record.check(path, {"b", "e"})
    other = path.with_name("python.txt")
    other.write_text("a\n")
    with pytest.raises(record.RecordError, match="released interfaces are kept"):
        record.extend({other: {"a", "z"}, path: {"b", "e"}})
    assert (other.read_text(), path.read_text()) == ("a\n", "b\nd\n")


def test_a_new_fact_fails_until_it_is_recorded(path):
    facts = {"d", "c", "b", "a"}
    with pytest.raises(record.RecordError, match=r"scripts/interface`:\n\+ a\n\+ c$"):
        record.check(path, facts)
    assert record.extend({path: facts}) == ["a", "c"]
    assert path.read_text() == "a\nb\nc\nd\n"
    record.check(path, facts)

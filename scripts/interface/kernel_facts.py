"""The facts of what users write in objectives and kernels.

Those sources hold internal names beside the public ones, so the public ones are listed here.
"""

import re
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from reference import ROOT

_OBJECTIVE = """
    cld_real cld_candidate cld_env cld_child cld_parent CLD_VAR CLD_DATA CLD_SCRATCH
    cld_require cld_require_le cld_require_ge cld_require_eq cld_fault_if cld_has_fault
    cld_uniform cld_normal cld_rng_of cld_rng_uniform cld_rng_normal cld_quick_sin cld_quick_cos
    CLD_PARALLEL_FOR cld_group_sum cld_group_min cld_group_max cld_group_sync cld_group_item
    cld_group_sum_long cld_group_min_long cld_group_max_long
    CLD_LANES cld_vcandidate cld_vreal cld_vint cld_vwhole cld_to_vreal cld_to_vwhole cld_any
    cld_lane cld_set_lane cld_rng_of_lane
"""
_OBJECTIVE_SOURCES = "env.cl", "quick.cl", "stage.cl", "evaluator_source.c"

_MOMENTS = "mean|var|std|skewness|kurtosis|support_low|support_high"
_UNIVARIATE = f"(log)?(pdf|pmf|cdf|sf)|ppf|isf|rvs|{_MOMENTS}"
_FAMILY = rf"prepare|(dist_)?({_UNIVARIATE})"

# Patterns for the public functions of each header in <cladist/math/>, without `cld_` or `_f32`.
_FUNCTIONS = {
    "philox.h": "philox",
    "philox_lanes.h": "philox_lanes",
    "rng.h": "rng_(start|u32|u64|below|below64|(uniform|normal)_f(32|64))",
    "special/log_gamma.h": "gammaln|betaln|digamma",
    "special/normal.h": "(log_)?ndtr|ndtri(_exp)?|erfcx|erfc?inv",
    "special/incomplete_gamma.h": "(log_)?gammaincc?",
    "special/inverse_gamma.h": "gammaincc?inv",
    "special/incomplete_beta.h": "(log_)?betaincc?",
    "special/inverse_beta.h": "betaincc?inv",
    "special/bessel.h": "i[v01]e?",
    "special/zeta.h": "zeta",
    "categorical.h": f"categorical_({_FAMILY})",
    "multivariate_normal.h": f"multivariate_normal_({_FAMILY}|dist_cov)",
    "dirichlet.h": f"dirichlet_({_FAMILY}|dist_cov)",
}
_MACROS = (
    "CLD_(?:CATEGORICAL|MULTIVARIATE_NORMAL|DIRICHLET)_LENGTH"
    "|CLD_(?:TABLE|PARAMETER|POINT|RESULT)_SPACE"
)

_DEFINITION = re.compile(
    r"^static inline (?:__attribute__\S+ )?([\w *]+?) ?\b(cld_\w+)\(([^()]*)\) *\{", re.MULTILINE
)


class Function(NamedTuple):
    result: str
    types: list[str]
    names: list[str]

    def __str__(self) -> str:
        return f"{self.result} ({', '.join(self.types)})"


def _functions(code: str) -> dict[str, Function]:
    found = {}
    for result, name, listed in _DEFINITION.findall(code):
        parameters = re.findall(r" ?([^,]*?) ?(\w+)(\[\w*\])?(?:,|$)", " ".join(listed.split()))
        types = [kind + length for kind, _, length in parameters]
        found[name] = Function(result, types, [name for _, name, _ in parameters])
    return found


def of_objective(code: str) -> Iterator[str]:
    """Whether a call is a macro or a function is no part of the interface."""
    for name in _OBJECTIVE.split():
        if call := re.search(rf"^(?:#define|CLD_INLINE .*?) {name}\(([^)]*)\)", code, re.MULTILINE):
            yield f"objective {name}: takes {call[1].count(',') + 1}"
        elif re.search(rf'#define {name} |typedef .*\b{name};|_define\(text, "{name}"', code):
            yield f"objective {name}"


def _in_both_precisions(name: str, functions: dict[str, Function]) -> str:
    """The function's type, and whether it has the twin that computes in float."""
    narrow = re.sub(r"\b(cld_\w+_dist)\b", r"\1_f32", str(functions[name])).replace(
        "double", "float"
    )
    has_twin = str(functions.get(f"{name}_f32")) == narrow
    return f"{functions[name]}{', also _f32' if has_twin else ''}"


def _patterns(family: str, functions: dict[str, Function]) -> set[str]:
    """A distribution's functions, with its name and its parameters left open."""
    parameters = functions[f"cld_{family}_prepare"].names
    patterns = set()
    for name, function in functions.items():
        if re.fullmatch(f"cld_{family}_({_FAMILY})", name):
            line = f"{name}: {_in_both_precisions(name, functions)}"
            if function.names[-len(parameters) :] == parameters:
                line = line.replace(", ".join(["double"] * len(parameters)) + ")", "PARAMETERS)")
            patterns.add(line.replace(f"cld_{family}_", "cld_NAME_"))
    return patterns


def _distributions(functions: dict[str, Function]) -> Iterator[str]:
    listing = (ROOT / "include/cladist/math/all.h").read_text("utf-8")
    patterns: dict[str, list[set[str]]] = {}
    for family in re.findall(r"#include <cladist/math/(\w+)\.h>", listing):
        kind = "discrete" if f"cld_{family}_pmf" in functions else "continuous"
        parameters = ", ".join(functions[f"cld_{family}_prepare"].names)
        yield f"distribution {family}: {kind} ({parameters})"
        patterns.setdefault(kind, []).append(_patterns(family, functions))
    for kind, each in patterns.items():
        yield from (f"every {kind} {pattern}" for pattern in set.intersection(*each))


def preprocessed_math() -> str:
    source = "".join(f"#include <cladist/math/{name}>\n" for name in ["all.h", *_FUNCTIONS])
    command = ["cc", "-E", "-P", "-dD", "-I", str(ROOT / "include"), "-x", "c", "-"]
    return subprocess.check_output(command, input=source, encoding="utf-8")


def of_math(code: str) -> Iterator[str]:
    functions = _functions(code)
    yield "header cladist/math/all.h"
    yield from _distributions(functions)
    yield from (f"math {name}" for name in re.findall(rf"#define ({_MACROS})\b", code))
    for header, pattern in _FUNCTIONS.items():
        yield f"header cladist/math/{header}"
        for name in filter(re.compile(f"cld_({pattern})").fullmatch, functions):
            yield f"math {name}: {_in_both_precisions(name, functions)}"


def objective_source() -> str:
    return "".join((ROOT / "src/evolve" / name).read_text("utf-8") for name in _OBJECTIVE_SOURCES)


def facts() -> Iterator[str]:
    yield from of_objective(objective_source())
    yield from of_math(preprocessed_math())

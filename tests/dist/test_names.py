"""An objective's program holds the math headers and the engine's kernels side by side."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def found(pattern, *globs):
    texts = [path.read_text("utf-8") for glob in globs for path in ROOT.glob(glob)]
    return {name for text in texts for name in re.findall(pattern, text)}


def test_the_math_headers_define_no_name_that_a_kernel_does():
    headers = "include/cladist/math/**/*.h"
    ours = {f"cld_{name}" for name in found(r"CLD_\((\w+)\)", headers)} - {"cld_name"}
    ours |= found(r"#define (CLD_\w+)", headers) - {"CLD_PHILOX_LANES", "CLD_UNROLLED"}
    sources = ["src/evolve/**/*.cl", "src/evolve/*/*.h", "src/evolve/abi.h", "src/tensor/fuse/*.cl"]
    theirs = found(r"\bcld_\w+", *sources) | found(r"(?:#define |\n    )(CLD_\w+)[ ,(\n]", *sources)
    assert len(ours) > 200
    assert ours & theirs == set()

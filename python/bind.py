"""Write the cffi module for the public headers. Usage: bind.py INCLUDE_FOLDER OUTPUT"""

import re
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from cffi import FFI

# The first only marks symbols, and the others need OpenCL's or MPI's own types.
UNBOUND = {"export.h", "opencl.h", "mpi.h"}


def main(folder: str, output: str) -> None:
    paths = [*Path(folder).glob("*.h"), *Path(folder).glob("tensor/*.h")]
    headers = {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in paths}
    includes = {
        name: re.findall(r"#include <cladist/(\S+)>", headers[name]) for name in sorted(headers)
    }
    order = TopologicalSorter(includes).static_order()
    text = "".join(headers[name] for name in order if name not in UNBOUND)
    text = text.replace("CLD_API", "")
    # Of the preprocessor, cffi knows only integer constants, and those without brackets.
    text = re.sub(r"^(#define \w+) \((-\d+)\)", r"\1 \2", text, flags=re.MULTILINE)
    text = re.sub(r"^#(?!define \w+ -?\d).*", "", text, flags=re.MULTILINE)
    ffi = FFI()
    ffi.cdef(text)
    ffi.set_source("_ffi", None)
    ffi.emit_python_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])

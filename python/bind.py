"""Write the cffi module for the public headers. Usage: bind.py INCLUDE_FOLDER OUTPUT"""

import re
import sys
from pathlib import Path

from cffi import FFI

# Each after those that it includes.
HEADERS = ["version", "status", "context", "tensor", "space", "objective", "search"]


def main(folder: str, output: str) -> None:
    text = "".join(Path(folder, f"{name}.h").read_text(encoding="utf-8") for name in HEADERS)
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

"""What the user's own OpenCL kernels need in order to include Cladist's headers."""

import os

from cladist._native import check, ffi, lib


def build_option() -> str:
    """Give the build option with which a kernel can `#include <cladist/math/gamma.h>`.

    Returns
    -------
    str
        One word, for `pyopencl.Program.build` or `clBuildProgram` in this process.

    Raises
    ------
    Error
        If the headers are missing from the package.

    Examples
    --------
    >>> cd.build_option()[:3]
    '-I/'
    """
    option = ffi.new("const char **")
    check(lib.cld_build_option(option))
    return os.fsdecode(ffi.string(option[0]))

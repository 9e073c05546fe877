"""NumPy's dtype for each of the library's element types."""

from typing import Any, Final

import numpy as np
from numpy.typing import DTypeLike

from cladist._errors import OperandError
from cladist._native import lib, text

DType = np.dtype[Any]

DTYPES: Final[dict[int, DType]] = {
    code: np.dtype(text(lib.cld_dtype_name(code)))
    for code in range(lib.CLD_BOOL, lib.CLD_FLOAT64 + 1)
}
CODES: Final = {dtype: code for code, dtype in DTYPES.items()}


def code_of(dtype: DTypeLike | None) -> int:
    """Return the `cld_dtype`. None is the device's default float."""
    if dtype is None:
        return int(lib.CLD_DEFAULT_FLOAT)
    try:
        parsed = np.dtype(dtype)
    except (TypeError, ValueError):
        raise OperandError(f"{dtype!r:.80} is not a data type") from None
    code = CODES.get(parsed if parsed.isnative else parsed.newbyteorder("="))
    if code is None:
        raise OperandError(
            f"a tensor cannot hold {parsed}: its types are bool, integers of 8 to 64 bits, "
            "float32 and float64"
        )
    return code


def dtype_of(dtype: DTypeLike) -> DType:
    """Return the native dtype, if a tensor can hold it."""
    if dtype is None:
        raise OperandError("None is not a data type")
    return DTYPES[code_of(dtype)]

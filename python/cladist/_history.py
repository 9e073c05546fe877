"""A search's history as an array, read a little at a time so that callbacks stay cheap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cladist._native import Handle, check, ffi, lib

_COUNTS = "generation", "evaluations", "feasible"
_VALUES = "best", "violation", "mean", "worst"
_DTYPE = np.dtype([(name, np.int64) for name in _COUNTS] + [(name, float) for name in _VALUES])

# A `cld_record`, with its fields in that order.
_RAW = np.dtype(
    {
        "names": [*_COUNTS, *_VALUES],
        "formats": [_DTYPE[name] for name in _COUNTS + _VALUES],
        "offsets": [ffi.offsetof("cld_record", name) for name in _COUNTS + _VALUES],
        "itemsize": ffi.sizeof("cld_record"),
    }
)
_RECORD = np.dtype((np.record, _DTYPE))


class History:
    def __init__(self, search: Handle) -> None:
        self._search = search
        self._records = np.empty(0, _RECORD)

    def _read(self, first: int, count: int) -> NDArray[Any]:
        records = ffi.new("cld_record[]", max(count, 1))
        records[0].size = _RAW.itemsize
        check(lib.cld_search_get_records(records, self._search, first, count))
        return np.frombuffer(ffi.buffer(records), _RAW, count)

    def current(self) -> "np.recarray[Any, Any]":
        length = lib.cld_search_history_length(self._search)
        # The last record may have been replaced, and thinning moves all of them.
        kept = max(min(len(self._records), length) - 1, 0)
        if (
            kept
            and self._read(kept - 1, 1)[0]["generation"] != self._records[kept - 1]["generation"]
        ):
            kept = 0
        earlier, self._records = self._records, np.empty(length, _RECORD)
        self._records[:kept] = earlier[:kept]
        self._records[kept:] = self._read(kept, length - kept)
        return self._records.copy().view(np.recarray)

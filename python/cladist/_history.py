"""A search's history as an array, read a little at a time so that callbacks stay cheap."""

from typing import Any

import numpy as np

from cladist._native import Handle, check, lib, sized

_COUNTS = "generation", "evaluations", "feasible"
_VALUES = "best", "violation", "mean", "worst"
_DTYPE = np.dtype([(name, np.int64) for name in _COUNTS] + [(name, float) for name in _VALUES])


class History:
    def __init__(self, search: Handle) -> None:
        self._search = search
        self._records = np.empty(0, _DTYPE)
        self._record = sized("cld_record")

    def _read(self, index: int) -> tuple[Any, ...]:
        check(lib.cld_search_get_record(self._record, self._search, index))
        return tuple(getattr(self._record, name) for name in _COUNTS + _VALUES)

    def current(self) -> "np.recarray[Any, Any]":
        length = lib.cld_search_history_length(self._search)
        # The last record may have been replaced, and thinning moves all of them.
        kept = max(min(len(self._records), length) - 1, 0)
        if kept and self._read(kept - 1)[0] != self._records[kept - 1]["generation"]:
            kept = 0
        fresh = np.array([self._read(index) for index in range(kept, length)], _DTYPE)
        self._records = np.concatenate([self._records[:kept], fresh])
        return self._records.copy().view(np.recarray)

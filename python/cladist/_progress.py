"""The progress bar."""

import shutil
import sys
import time
import warnings
from collections.abc import Mapping
from typing import Any

_KNOWN_END = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}  {desc}"
_OPEN_END = "{elapsed}  {desc}"
_DELAY_SECONDS = 0.1


def is_watched() -> bool:
    """Whether a person is likely to see standard error."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Bar:
    """Shows the share of whichever budget is nearest its end.

    Unless it `is_asked_for`, it waits a moment, so that a loop of short searches draws none.
    """

    def __init__(self, limits: Mapping[str, float | None], is_asked_for: bool) -> None:
        self._limits = {name: limit for name, limit in limits.items() if limit}
        self._due = time.monotonic() + (0 if is_asked_for else _DELAY_SECONDS)
        self._bar: Any = None
        self._text, self._share = "compiling", 0.0
        self.appear()

    def appear(self) -> None:
        """Draw it if it is due, and not there yet."""
        if self._bar is not None or time.monotonic() < self._due:
            return
        with warnings.catch_warnings():
            # Without ipywidgets a notebook gets the text bar, which needs no apology.
            warnings.simplefilter("ignore")
            from tqdm.auto import tqdm
        layout = _KNOWN_END if self._limits else _OPEN_END
        # tqdm shows nothing on a terminal that reports no size, as those of containers do.
        columns, rows = shutil.get_terminal_size()
        size: dict[str, Any] = (
            {} if "ipykernel" in sys.modules else {"ncols": columns - 1, "nrows": rows}
        )
        self._bar = tqdm(
            total=1.0, bar_format=layout, desc=self._text, leave=False, miniters=0, **size
        )
        self._bar.n = self._share

    def show(self, result: Any) -> None:
        shares = [getattr(result, name) / limit for name, limit in self._limits.items()]
        text = f"generation {result.generations:,}, best {result.value:.10g}"
        if not result.feasible:
            text += f", violation {result.violation:.3g}"
        self._text, self._share = text, min(max(shares, default=0), 1)
        self.appear()
        if self._bar is not None:
            self._bar.set_description_str(text, refresh=result.generations == 0)
            self._bar.n = self._share
            self._bar.update(0)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

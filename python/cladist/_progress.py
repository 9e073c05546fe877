"""The progress bar."""

import shutil
import sys
import warnings
from collections.abc import Mapping
from typing import Any

_KNOWN_END = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}  {desc}"
_OPEN_END = "{elapsed}  {desc}"


def is_watched() -> bool:
    """Whether a person is likely to see standard error."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Bar:
    """Shows the share of whichever budget is nearest its end."""

    def __init__(self, limits: Mapping[str, float | None]) -> None:
        with warnings.catch_warnings():
            # Without ipywidgets a notebook gets the text bar, which needs no apology.
            warnings.simplefilter("ignore")
            from tqdm.auto import tqdm
        self._limits = {name: limit for name, limit in limits.items() if limit}
        layout = _KNOWN_END if self._limits else _OPEN_END
        # tqdm shows nothing on a terminal that reports no size, as those of containers do.
        columns, rows = shutil.get_terminal_size()
        size: dict[str, Any] = (
            {} if "ipykernel" in sys.modules else {"ncols": columns - 1, "nrows": rows}
        )
        self._bar = tqdm(
            total=1.0, bar_format=layout, desc="compiling", leave=False, miniters=0, **size
        )

    def show(self, result: Any) -> None:
        shares = [getattr(result, name) / limit for name, limit in self._limits.items()]
        text = f"generation {result.generations:,}, best {result.value:.10g}"
        if not result.feasible:
            text += f", violation {result.violation:.3g}"
        self._bar.set_description_str(text, refresh=result.generations == 0)
        self._bar.n = min(max(shares, default=0), 1)
        self._bar.update(0)

    def close(self) -> None:
        self._bar.close()

"""Places in users' source, for messages."""

import linecache
from typing import NamedTuple, Optional

from cladist._errors import CompileError


class Where(NamedTuple):
    file: str
    line: int
    caller: Optional["Where"] = None

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()

    def report(self, message: str) -> str:
        lines = [f"{self.file}:{self.line}: {message}"]
        if self.text:
            lines.append(f"    {self.text}")
        caller = self.caller
        while caller is not None:
            lines.append(f"  called from {caller.file}:{caller.line}")
            caller = caller.caller
        return "\n".join(lines)

    def error(self, message: str, kind: type[CompileError] = CompileError) -> CompileError:
        error = kind(self.report(message))
        error.filename, error.lineno = self.file, self.line
        return error


ON_THE_HOST = "or score on the host with cd.Search(None, space), ask() and tell()"

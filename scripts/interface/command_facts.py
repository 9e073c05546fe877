"""The facts of the command, from what `cladist --help` prints."""

import re
from collections.abc import Iterator


def commands(usage: str) -> dict[str, int]:
    """Each command, with the number of files that it needs."""
    lines = re.findall(r"^(?:Usage:)? +cladist (\w+)([^[\n]*)", usage, re.MULTILINE)
    return {name: len(files.split()) for name, files in lines}


def options(usage: str) -> dict[str, str]:
    """Each option, with the word that stands for its value, or "" if it takes none."""
    return dict(re.findall(r"(?:^  |, )(--[\w-]+)(?: (\S+))?", usage, re.MULTILINE))


def facts(usage: str) -> Iterator[str]:
    for name, files in commands(usage).items():
        yield f"command {name}: takes {files} {'file' if files == 1 else 'files'}"
    for name, value in options(usage).items():
        yield f"option {name}: takes {'a' if value else 'no'} value"

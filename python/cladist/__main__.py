"""Starts the `cladist` command, which is a C program inside the package."""

import os
import signal
import sys

from cladist._native import FOLDER


def main() -> None:
    if not (FOLDER / "cladist").exists():
        sys.exit(
            "cladist: the command needs the libraries jansson and csv when the package is built. "
            "Install them (apt install libjansson-dev libcsv-dev), and then the package again."
        )
    # Python ignores these, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(FOLDER / "cladist", ["cladist", *sys.argv[1:]])


if __name__ == "__main__":
    main()

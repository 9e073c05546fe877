"""The facts that each record should hold today."""

import subprocess
from pathlib import Path

from interface import c_facts, command_facts, kernel_facts, python_facts
from reference import ROOT
from reference.objects import MODULES

FOLDER = ROOT / "tests/interface"


def current_facts(build: Path) -> dict[str, set[str]]:
    usage = subprocess.check_output([build / "cladist", "--help"], encoding="utf-8")
    return {
        "c.txt": {*c_facts.of_libraries(), *kernel_facts.facts()},
        "python.txt": {fact for module in MODULES for fact in python_facts.facts(module)},
        "command.txt": set(command_facts.facts(usage)),
    }

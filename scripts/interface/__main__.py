"""Add new facts to tests/interface/. Usage, after scripts/test: python scripts/interface

CLADIST_BUILD names the folder that holds the command, by default build/test.
"""

import os
import sys
from pathlib import Path

# Python puts this folder on the path, where the package needs its parent.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from interface import record
from interface.product import FOLDER, current_facts
from reference import ROOT

build = Path(os.environ.get("CLADIST_BUILD", ROOT / "build/test"))
if not (build / "cladist").exists():
    sys.exit(f"{build}/cladist is missing: run scripts/test, or set CLADIST_BUILD")
try:
    added = record.extend({FOLDER / name: facts for name, facts in current_facts(build).items()})
except record.RecordError as error:
    sys.exit(str(error))
for fact in added:
    print(f"+ {fact}")

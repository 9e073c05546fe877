"""Write docs/reference/. Usage, with the package installed: python scripts/reference"""

import sys
from pathlib import Path

# Python puts this folder on the path, where the package needs its parent.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from reference.pages import FOLDER, PAGES

for name, page in PAGES.items():
    (FOLDER / name).write_text(page(), encoding="utf-8")

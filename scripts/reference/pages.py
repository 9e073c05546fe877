"""Each page's file, and the function that makes its text."""

from reference import ROOT, array_page, c_page, python_page, stats_page

FOLDER = ROOT / "docs/reference"

PAGES = {
    "c.md": c_page.page,
    "python.md": python_page.page,
    "stats.md": stats_page.page,
    "array.md": array_page.page,
}

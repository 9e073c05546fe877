"""Reads the public headers and docstrings, and makes the pages in docs/reference/ of them."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

"""Calls with the signatures and results of SciPy's."""

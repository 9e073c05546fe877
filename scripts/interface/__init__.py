"""Derives the public interfaces as facts, one a line, for the records in tests/interface/.

Compatible growth only adds facts. Any other change loses one.
"""

"""What the benchmarks share: problems, timing and tables."""

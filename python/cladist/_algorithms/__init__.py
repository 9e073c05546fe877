"""Algorithms with their settings."""

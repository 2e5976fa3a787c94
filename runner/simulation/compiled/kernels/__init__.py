"""The numba code."""

"""Strategies into arrays, which the kernels play."""

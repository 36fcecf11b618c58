"""Least squares with no starting values. Arrays in, arrays out; no family is known by name."""

"""Straightening data with logarithms and reciprocals, and the working that goes with it."""

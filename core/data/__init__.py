"""From bytes to a table, and from a table to the x and y of a fit."""

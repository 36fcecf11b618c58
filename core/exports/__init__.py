"""Work that leaves Leastwise: tables, charts, a script and the contents of a report."""

"""Results in plain words, worded once for the pages, the API and the report."""

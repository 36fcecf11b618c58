"""Charts as Vega-Lite, shared by the pages, notebooks and the report."""

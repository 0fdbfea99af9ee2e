"""The aggregated and the tabular test: many small tests, through a list of views."""

"""The aggregated test's cells, grouped by the view of the pooled rows that they look through."""

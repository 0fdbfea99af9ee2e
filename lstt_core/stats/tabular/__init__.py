"""The tabular test: the aggregated one, plus views for the ways in which real tables break."""

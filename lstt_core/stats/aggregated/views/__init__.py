"""The ways of looking at the pooled rows. Each view is a function from a pool to its cells."""

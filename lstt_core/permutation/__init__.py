"""The permutation engine: seeded splits, the resumable run, the p-value and the result."""

"""Comparing two tables: whether they differ, in which columns, where, and by how much."""

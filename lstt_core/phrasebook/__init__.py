"""The one place where findings, which are numbers, become sentences."""

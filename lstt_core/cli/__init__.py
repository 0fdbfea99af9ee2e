"""The `lstt` command."""

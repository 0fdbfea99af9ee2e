"""Everything that decides what the workbench shows, as plain values, a link, or Python code."""

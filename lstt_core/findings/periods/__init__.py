"""Change over time, judged by what the whole series knows of its own memory."""

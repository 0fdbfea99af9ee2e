"""The cards of the Learn screen, and their frame."""

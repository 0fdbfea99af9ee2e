"""The pictures of the Learn screen."""

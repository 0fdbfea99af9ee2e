"""Widgets, state and browser components that the screens share."""

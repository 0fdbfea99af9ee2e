"""Widgets and state that every screen may use."""

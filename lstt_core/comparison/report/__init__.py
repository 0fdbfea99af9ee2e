"""A comparison as sentences, terminal text, JSON and HTML."""

"""The classic test in the browser, for one and two columns."""

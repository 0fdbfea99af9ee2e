"""One renderer for each medium: the terminal, the page, the notebook, JSON and spreadsheets."""

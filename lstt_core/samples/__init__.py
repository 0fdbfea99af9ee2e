"""Two samples as one checked array, with their typed columns and their design."""

"""Which columns and pairs of columns differ, and how."""

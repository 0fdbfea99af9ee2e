"""How much the tables differ, and in which rows."""

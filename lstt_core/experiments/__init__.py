"""Studies of power and level: many tests on fresh samples, and how often they reject."""

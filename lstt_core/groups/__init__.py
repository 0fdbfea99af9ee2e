"""Many groups, or periods of time: one verdict, and which differ from which."""

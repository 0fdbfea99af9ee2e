"""The animated null histogram: a small browser player, and the data that it plays."""

"""The stage: a small browser player that shows a run's shuffles, and the data that it plays."""

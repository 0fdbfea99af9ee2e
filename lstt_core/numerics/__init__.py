"""Kernels, scalings and seeded random streams: arithmetic that knows nothing of two samples."""

"""The choice of samples, which all screens share."""

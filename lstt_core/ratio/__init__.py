"""uLSIF: kernels, the least-squares fit, cross-validation and the fitted ratio."""

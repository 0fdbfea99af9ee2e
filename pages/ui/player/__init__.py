"""The live permutation run, and the component that plays it."""

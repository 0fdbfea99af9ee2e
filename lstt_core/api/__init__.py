"""The public functions, and their results, which are put together above all that draws them."""

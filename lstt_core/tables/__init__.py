"""From two DataFrames to `Samples`: the column plan and the encoding."""

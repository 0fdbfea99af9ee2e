"""From files to two arrays: reading, the column plan and encoding."""

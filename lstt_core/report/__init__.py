"""What is said and shown of a result, as plain values that every medium draws alike."""
